% Minesweeper: clear every square that has no mine. An opened square tells how many mines are round it.
% A 0 clears its neighbours. They need not be opened to win, but may be, to read their numbers.
% Entries: B4: 2, or mine. In terms, that is open(2,4): 2.
% Header:  `const columns: 16`, `const rows: 16` and `const mines: 40` change the field;
%          `const start: (5,5)` is the square that is opened first, which is safe.
#const columns = 9.
#const rows = 9.
#const mines = 10.
#const start = (1, 1).
#defined asked/1.
#defined logged/3.

square((1..columns, 1..rows)).
cell(Square, mine) :- square(Square).
near((X, Y), (X + DX, Y + DY)) :- square((X, Y)), DX = -1..1, DY = -1..1, square((X + DX, Y + DY)).

% Generate: the mines lie anywhere but at the start.
{ holds(Square, mine) : square(Square), Square != start } = mines.

% Define: play begins at the start, and no square is opened twice.
opened((X, Y)) :- logged(_, open(X, Y), _).
move(open(X, Y)) :- (X, Y) = start, not opened(_).
move(open(X, Y)) :- square((X, Y)), opened(_), not opened((X, Y)).

answer(open(X, Y), mine) :- asked(open(X, Y)), holds((X, Y), mine).
answer(open(X, Y), Mines) :-
    asked(open(X, Y)), not holds((X, Y), mine),
    Mines = #count { Square : near((X, Y), Square), holds(Square, mine), Square != (X, Y) }.
losing(Move) :- answer(Move, mine).

% Define: the move that clears the last safe squares wins.
cleared(Square) :- opened(Square).
cleared(Square) :- logged(_, open(X, Y), 0), near((X, Y), Square).
left(columns * rows - mines - Cleared) :- Cleared = #count { Square : cleared(Square) }.
winning(open(X, Y)) :- asked(open(X, Y)), left(1), not cleared((X, Y)), not holds((X, Y), mine).
winning(open(X, Y)) :-
    answer(open(X, Y), 0), left(Left), Left = #count { Square : near((X, Y), Square), not cleared(Square) }.

% Show: the sheet is the field, with its columns named as in a spreadsheet.
letter(1,"A"; 2,"B"; 3,"C"; 4,"D"; 5,"E"; 6,"F"; 7,"G"; 8,"H"; 9,"I"; 10,"J"; 11,"K"; 12,"L"; 13,"M"; 14,"N").
letter(15,"O"; 16,"P"; 17,"Q"; 18,"R"; 19,"S"; 20,"T"; 21,"U"; 22,"V"; 23,"W"; 24,"X"; 25,"Y"; 26,"Z").
sheet_square((X, Y), X, Y) :- square((X, Y)).
column(X, "", Letter) :- letter(X, Letter).
column(26 * M + N, First, Second) :- letter(M, First), letter(N, Second), 26 * M + N <= columns.
wording(column, X, (First, Second)) :- column(X, First, Second).
wording(place, (X, Y), (A, B, Y); move, open(X, Y), (A, B, Y)) :- square((X, Y)), column(X, A, B).
wording(sign, mine, "✹").

#show holds/2.
