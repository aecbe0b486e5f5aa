% Black Box, written plainly: find the atoms in a box, from where rays that are sent into it come out.
% A ray that runs into an atom is absorbed. One that is about to pass beside an atom turns away from it.
#const size = 8.
#const atoms = 4.
#defined asked/1.

cell(1..size, 1..size).
{ holds(X, Y) : cell(X, Y) } = atoms.

% A port is a square just outside the box, with the direction that leads in.
port(0, Y, 1, 0; size + 1, Y, -1, 0) :- Y = 1..size.
port(X, 0, 0, 1; X, size + 1, 0, -1) :- X = 1..size.
move(ray(X, Y)) :- port(X, Y, _, _).

% What lies before a ray, and before it to either side.
way(X, Y, DX, DY) :- cell(X, Y), port(_, _, DX, DY).
way(X, Y, DX, DY) :- port(X, Y, DX, DY).
ahead(X, Y, DX, DY) :- way(X, Y, DX, DY), holds(X + DX, Y + DY).
left(X, Y, DX, DY) :- way(X, Y, DX, DY), holds(X + DX + DY, Y + DY - DX), not ahead(X, Y, DX, DY).
right(X, Y, DX, DY) :- way(X, Y, DX, DY), holds(X + DX - DY, Y + DY + DX), not ahead(X, Y, DX, DY).

at(ray(X, Y), X, Y, DX, DY) :- asked(ray(X, Y)), port(X, Y, DX, DY).
at(Ray, X + DX, Y + DY, DX, DY) :-
    at(Ray, X, Y, DX, DY), way(X, Y, DX, DY), not ahead(X, Y, DX, DY), not left(X, Y, DX, DY), not right(X, Y, DX, DY).
at(Ray, X, Y, -DY, DX) :- at(Ray, X, Y, DX, DY), cell(X, Y), left(X, Y, DX, DY), not right(X, Y, DX, DY).
at(Ray, X, Y, DY, -DX) :- at(Ray, X, Y, DX, DY), cell(X, Y), right(X, Y, DX, DY), not left(X, Y, DX, DY).

answer(Ray, hit) :- at(Ray, X, Y, DX, DY), ahead(X, Y, DX, DY).
answer(Ray, out(X, Y)) :- at(Ray, X, Y, DX, DY), port(X, Y, -DX, -DY), Ray != ray(X, Y).
answer(Ray, back) :- asked(Ray), not answer(Ray, hit), not answer(Ray, out(_, _)).

#show holds/2.
