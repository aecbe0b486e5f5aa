"""The example games as someone else might have written them: with other names, helpers and forms of answer."""

MASTERMIND = """
hue(red; green; blue; white). slot(a; b; c).
cell(S, H) :- slot(S), hue(H).
1 { hidden(S, H) : hue(H) } 1 :- slot(S).
holds(S, H) :- hidden(S, H).
row(try(X, Y, Z)) :- hue(X), hue(Y), hue(Z).
move(R) :- row(R), not logged(_, R, _).
shows(try(X, Y, Z), a, X) :- asked(try(X, Y, Z)).
shows(try(X, Y, Z), b, Y) :- asked(try(X, Y, Z)).
shows(try(X, Y, Z), c, Z) :- asked(try(X, Y, Z)).
exact(R, S) :- shows(R, S, H), hidden(S, H).
spare(R, H, N) :- asked(R), hue(H), N = #count { S : hidden(S, H), not exact(R, S) }.
rank(R, S, H, N) :- shows(R, S, H), not exact(R, S), N = #count { T : shows(R, T, H), not exact(R, T), T <= S }.
near(R, S) :- rank(R, S, H, N), spare(R, H, M), N <= M.
answer(R, black, N) :- asked(R), N = #count { S : exact(R, S) }.
answer(R, white, N) :- asked(R), N = #count { S : near(R, S) }.
winning(R) :- answer(R, black, 3).
"""

BULLS_AND_COWS = """
#const top = 4.
d(0..top). cell(0..3, D) :- d(D).
{ holds(P, D) } :- cell(P, D).
:- cell(P, _), not 1 { holds(P, D) : d(D) } 1.
:- holds(P, D), holds(Q, D), P < Q.
number(((A * 10 + B) * 10 + C) * 10 + D) :- d(A), d(B), d(C), d(D), #count { A; B; C; D } = 4.
move(say(N)) :- number(N).
digit(say(N), P, N / 10 ** P \\ 10) :- asked(say(N)), P = 0..3.
points(M, P, 10) :- digit(M, P, D), holds(P, D).
points(M, P, 1) :- digit(M, P, D), holds(Q, D), Q != P.
answer(M, N) :- asked(M), N = #sum { X, P : points(M, P, X) }.
winning(M) :- answer(M, 40).
"""

BATTLESHIPS = """
#const n = 5.
boat(big, 3; small, 2).
cell(1..n, 1..n).
span(B, 0..L - 1) :- boat(B, L).
1 { bow(B, 1..n - L + 1, 1..n, 1, 0); bow(B, 1..n, 1..n - L + 1, 0, 1) } 1 :- boat(B, L).
detail(bow(B, X, Y, U, V)) :- bow(B, X, Y, U, V).
on(B, X + K * U, Y + K * V) :- bow(B, X, Y, U, V), span(B, K).
holds(X, Y) :- on(_, X, Y).
:- on(B, X, Y), on(C, X, Y), B < C.
move(bomb(X, Y)) :- cell(X, Y).
struck(M, X, Y) :- asked(M), logged(_, bomb(X, Y), _).
struck(bomb(X, Y), X, Y) :- asked(bomb(X, Y)).
afloat(M, B) :- asked(M), on(B, X, Y), not struck(M, X, Y).
answer(bomb(X, Y), splash) :- asked(bomb(X, Y)), not holds(X, Y).
answer(bomb(X, Y), boom) :- asked(bomb(X, Y)), on(B, X, Y), afloat(bomb(X, Y), B).
answer(bomb(X, Y), down(B)) :- asked(bomb(X, Y)), on(B, X, Y), not afloat(bomb(X, Y), B).
winning(M) :- asked(M), not afloat(M, _).
"""

MINESWEEPER = """
#const n = 4.
#const bombs = 3.
cell(1..n, 1..n).
bombs { holds(X, Y) : cell(X, Y) } bombs.
:- holds(1, 1).
move(probe(X, Y)) :- cell(X, Y).
touches(X, Y, U, V) :- cell(X, Y), cell(U, V), |X - U| <= 1, |Y - V| <= 1.
answer(probe(X, Y), count(N)) :-
    asked(probe(X, Y)), not holds(X, Y), N = #count { U, V : touches(X, Y, U, V), holds(U, V) }.
answer(probe(X, Y), bang) :- asked(probe(X, Y)), holds(X, Y).
losing(probe(X, Y)) :- asked(probe(X, Y)), holds(X, Y).
unfinished(M) :- asked(M), cell(X, Y), not holds(X, Y), not logged(_, probe(X, Y), _), M != probe(X, Y).
winning(M) :- asked(M), not unfinished(M), not losing(M).
"""

LIARS_DICE = """
#defined player/1.
cell(P, 1..6) :- player(P).
{ at_start(cup(P, 1..6)) } = 1 :- player(P).
at_start(level(0)).
holds(P, N) :- true_now(cup(P, N)).
sees_at_start(P, N) :- true_now(cup(P, N)).
move(claim(L)) :- true_now(level(K)), L = K + 1..12.
move(doubt) :- true_now(level(K)), K > 0.
at_start(up(P)) :- seat(P, 1).
mover(M, P) :- move(M), true_now(up(P)).
becomes_false(F) :- asked(claim(_)), true_now(F), F = (level(_); up(_)).
becomes_true(level(L); up(P)) :- asked(claim(L)), player(P), not true_now(up(P)).
honest :- true_now(level(L)), #count { P : holds(P, ((L - 1) \\ 6 + 1; 6)) } > (L - 1) / 6.
winning(doubt) :- asked(doubt), not honest.
becomes_true(shown) :- asked(doubt).
game_over :- true_now(shown).
final_score(P, 1) :- game_over, not honest, true_now(up(P)).
final_score(P, 1) :- game_over, honest, player(P), not true_now(up(P)).
"""
