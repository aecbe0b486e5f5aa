% The ring of sectors, numbered clockwise from 1.
% Input:  ring_size(Size).
% Output: sector(S), clockwise(S, Steps, T), next(S, T), distance(S, T, Steps), adjacent(S, T), opposite(S, T).

sector(1..Size) :- ring_size(Size).
clockwise(From, (To - From + Size) \ Size, To) :- sector(From), sector(To), ring_size(Size).
next(From, To) :- clockwise(From, 1, To).

% Distance runs the shorter way round, between two different sectors.
distance(From, To, Steps) :- clockwise(From, Steps, To), ring_size(Size), 0 < Steps, 2 * Steps <= Size.
distance(To, From, Steps) :- distance(From, To, Steps).
adjacent(From, To) :- distance(From, To, 1).
opposite(From, To) :- ring_size(Size), Size \ 2 = 0, distance(From, To, Size / 2).

#show sector/1.
