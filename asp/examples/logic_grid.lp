% A logic-grid puzzle: in a row of houses, each has one thing of every kind, and no two have the same.
% Header:  four lines such as `fact: thing(drink, tea)` add a kind.
% Entries: a clue each, as in `given: together(ada, cello)`, `given: not together(ben, owl)` or `given: beside(cy, drum)`.
house(1..4).
thing(person, (ada; ben; cy; di)).
thing(instrument, (cello; drum; flute; harp)).
thing(pet, (cat; dog; fish; owl)).
cell(House, Thing) :- house(House), thing(_, Thing).

% Generate: every house has one thing of each kind.
{ holds(House, Thing) : thing(Kind, Thing) } = 1 :- house(House), thing(Kind, _).

% Test: every thing is in one house.
:- thing(_, Thing), #count { House : holds(House, Thing) } != 1.

% Define: the words of the clues. House 1 is on the left.
together(A, B) :- holds(House, A), holds(House, B).
just_left_of(A, B) :- holds(House, A), holds(House + 1, B).
left_of(A, B) :- holds(Left, A), holds(Right, B), Left < Right.
beside(A, B; B, A) :- just_left_of(A, B).

wording(place, House, ("house ", House)) :- house(House).

#show holds/2.
