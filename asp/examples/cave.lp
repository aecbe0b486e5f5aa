% The cave: map a hollow under a hill by drilling. All of it can be reached from its mouth, at (1,1).
% "Can be reached" is a recursive rule, and there are hundreds of millions of caves. So no exact form can count them:
% the odds on the sheet are sampled, while what it marks as proved or ruled out is still exact.
% Entries: drill 3, 4: rock, or "hollow 2" for a hollow square with 2 hollow squares beside it.
% Header:  `const size: 4` makes a hill that is small enough for exact odds.
#const size = 6.

% A place is a column and an item is a row, so the sheet is a map of the hill.
cell(1..size, 1..size).
beside((X, Y), (X + DX, Y + DY)) :- cell(X, Y), (DX, DY) = ((0, 1); (0, -1); (1, 0); (-1, 0)), cell(X + DX, Y + DY).

% Generate: the mouth is hollow, and any other square may be.
holds(1, 1).
{ holds(X, Y) } :- cell(X, Y).

% Define: where one can walk from the mouth.
reached((1, 1)).
reached((X, Y)) :- reached(Square), beside(Square, (X, Y)), holds(X, Y).

% Test: no hollow is sealed off.
:- holds(X, Y), not reached((X, Y)).

move(drill(X, Y)) :- cell(X, Y).
answer(drill(X, Y), rock) :- asked(drill(X, Y)), not holds(X, Y).
answer(drill(X, Y), hollow(Ways)) :-
    asked(drill(X, Y)), holds(X, Y), Ways = #count { NextX, NextY : beside((X, Y), (NextX, NextY)), holds(NextX, NextY) }.

% Show: a square is its column, and then its row.
wording(move, drill(X, Y), ("drill ", X, ", ", Y)) :- cell(X, Y).
wording(answer, hollow(Ways), ("hollow ", Ways)) :- Ways = 0..4.

#defined asked/1.
#show holds/2.
