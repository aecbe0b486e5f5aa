% Hot and cold: dig for a treasure, and hear only whether you are nearer to it than you were at the last hole.
% Its moves, costs and answers all depend on the earlier entries, which it reads from logged/3.
% Entries: dig 3, 4: warmer, or colder, same or found. The search starts from the gate, at (1,1).
% Header:  `const size: 8` changes the field.
#const size = 6.

% A place is a column and an item is a row, so the sheet is a map of the field.
cell(1..size, 1..size).

% Generate: the treasure lies under one square.
{ holds(X, Y) : cell(X, Y) } = 1.
secret(at(X, Y)) :- holds(X, Y).

% Define: I stand at my last hole.
last(Step) :- Step = #max { Earlier : logged(Earlier, _, _) }.
stand(X, Y) :- last(Step), logged(Step, dig(X, Y), _).
stand(1, 1) :- not logged(_, _, _).

% Define: no hole is dug twice, and a dig takes four times as long as a step on the way to it.
move(dig(X, Y)) :- cell(X, Y), not logged(_, dig(X, Y), _).
cost(dig(X, Y), 4 + |X - FromX| + |Y - FromY|) :- move(dig(X, Y)), stand(FromX, FromY).

% Define: by how many steps a move that misses brings me nearer.
gain(dig(X, Y), |FromX - AtX| + |FromY - AtY| - |X - AtX| - |Y - AtY|) :-
    asked(dig(X, Y)), stand(FromX, FromY), holds(AtX, AtY), (X, Y) != (AtX, AtY).

answer(dig(X, Y), found) :- asked(dig(X, Y)), holds(X, Y).
answer(Move, warmer) :- gain(Move, Steps), Steps > 0.
answer(Move, colder) :- gain(Move, Steps), Steps < 0.
answer(Move, same) :- gain(Move, 0).

% Show: a square is its column, and then its row.
wording(move, dig(X, Y), ("dig ", X, ", ", Y); item, at(X, Y), ("column ", X, ", row ", Y)) :- cell(X, Y).

#defined asked/1.
#defined logged/3.
#show holds/2.
