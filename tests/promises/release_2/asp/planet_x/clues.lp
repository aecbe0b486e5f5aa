% What the clues of research and conferences mean.
% Input:  wanted(clue(Clue)), where a Clue is one of
%           no(A, Relation, B), some(A, Relation, B), every(A, Relation, B)   Relation: adjacent, opposite or within(N)
%           band(A, N)        all the As are in a band of N sectors or less
%           consecutive(A)    all the As are in consecutive sectors
%           run(A, N)         there are N As in consecutive sectors
% Output: is_true(Clue). In a clue, `empty` is truly empty.

clue(Clue) :- wanted(clue(Clue)).

% Define: the sectors that stand in a relation to some B. No sector is related to itself, hence "another".
compared(Relation, B) :- clue(no(_, Relation, B); some(_, Relation, B); every(_, Relation, B)).
related(adjacent, Sector, Other) :- compared(adjacent, _), adjacent(Sector, Other).
related(opposite, Sector, Other) :- compared(opposite, _), opposite(Sector, Other).
related(within(N), Sector, Other) :- compared(within(N), _), distance(Sector, Other, Steps), Steps <= N.
reaches(Sector, Relation, B) :- compared(Relation, B), related(Relation, Sector, Other), holds(Other, B).

% Define: whether some A does, and whether some A does not.
one_does(A, Relation, B) :-
    clue(no(A, Relation, B); some(A, Relation, B)), holds(Sector, A), reaches(Sector, Relation, B).
one_does_not(A, Relation, B) :- clue(every(A, Relation, B)), holds(Sector, A), not reaches(Sector, Relation, B).

is_true(no(A, Relation, B)) :- clue(no(A, Relation, B)), not one_does(A, Relation, B).
is_true(some(A, Relation, B)) :- clue(some(A, Relation, B)), one_does(A, Relation, B).
is_true(every(A, Relation, B)) :- clue(every(A, Relation, B)), not one_does_not(A, Relation, B).

% Define: bands and runs, which may pass the end of the ring.
band_size(band(A, N), A, N) :- clue(band(A, N)).
band_size(consecutive(A), A, Count) :- clue(consecutive(A)), supply(A, Count).
is_true(Clue) :-
    band_size(Clue, A, N), sector(First), not holds(Outside, A) : clockwise(First, Steps, Outside), Steps >= N.
is_true(run(A, N)) :- clue(run(A, N)), sector(First), holds(Inside, A) : clockwise(First, Steps, Inside), Steps < N.

#show is_true/1.
