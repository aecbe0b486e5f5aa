% Battleships: sink a hidden fleet in as few shots as you can. Ships may touch, and a sunk ship's length is told.
% Entries: B4: miss, or hit, or sunk 3. In terms, that is fire(2,4): sunk(3).
% Header:  `const size: 7` makes the sea smaller.
#const size = 10.
#defined asked/1.
#defined logged/3.

ship(carrier, 5; battleship, 4; cruiser, 3; submarine, 3; destroyer, 2).
square((1..size, 1..size)).
cell(Square, ship) :- square(Square).

% Define: the berths of a ship, each by its first square, and the squares that they cover.
berth(Ship, across(1..size - Length + 1, 1..size); Ship, down(1..size, 1..size - Length + 1)) :- ship(Ship, Length).
covers(Ship, across(X, Y), (X..X + Length - 1, Y)) :- berth(Ship, across(X, Y)), ship(Ship, Length).
covers(Ship, down(X, Y), (X, Y..Y + Length - 1)) :- berth(Ship, down(X, Y)), ship(Ship, Length).

% Generate: every ship lies in one berth. Two fleets on the same squares are still two worlds.
{ lies(Ship, Berth) : berth(Ship, Berth) } = 1 :- ship(Ship, _).
detail(lies(Ship, Berth)) :- lies(Ship, Berth).
holds(Square, ship) :- lies(Ship, Berth), covers(Ship, Berth, Square).

% Test: no two ships share a square.
:- square(Square), #count { Ship, Berth : lies(Ship, Berth), covers(Ship, Berth, Square) } > 1.

% Define: a shot sinks a ship if all its other squares were shot before.
shot((X, Y)) :- logged(_, fire(X, Y), _).
move(fire(X, Y)) :- square((X, Y)), not shot((X, Y)).
sinks(fire(X, Y), Length) :-
    asked(fire(X, Y)), lies(Ship, Berth), covers(Ship, Berth, (X, Y)), ship(Ship, Length),
    shot(Other) : covers(Ship, Berth, Other), Other != (X, Y).

answer(fire(X, Y), miss) :- asked(fire(X, Y)), not holds((X, Y), ship).
answer(fire(X, Y), hit) :- asked(fire(X, Y)), holds((X, Y), ship), not sinks(fire(X, Y), _).
answer(Shot, sunk(Length)) :- sinks(Shot, Length).

% Define: the shot that sinks the last ship wins.
fleet(Ships) :- Ships = #count { Ship : ship(Ship, _) }.
winning(Shot) :- sinks(Shot, _), fleet(Ships), #count { Step : logged(Step, _, sunk(_)) } = Ships - 1.

% Show: the sheet is the sea, with a letter for each column.
letter(1,"A"; 2,"B"; 3,"C"; 4,"D"; 5,"E"; 6,"F"; 7,"G"; 8,"H"; 9,"I"; 10,"J"; 11,"K"; 12,"L"; 13,"M"; 14,"N").
letter(15,"O"; 16,"P"; 17,"Q"; 18,"R"; 19,"S"; 20,"T"; 21,"U"; 22,"V"; 23,"W"; 24,"X"; 25,"Y"; 26,"Z").
wording(sign, ship, "■"; sign, miss, "≈"; sign, hit, "✕"; sign, sunk(Length), ("✕", Length)) :- ship(_, Length).
sheet_square((X, Y), X, Y) :- square((X, Y)).
wording(column, X, Letter) :- letter(X, Letter).
wording(place, (X, Y), (Letter, Y); move, fire(X, Y), (Letter, Y)) :- square((X, Y)), letter(X, Letter).
wording(answer, sunk(Length), ("sunk ", Length)) :- ship(_, Length).

#show lies/2.
