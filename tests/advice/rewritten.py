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

COURTIERS = """
#defined player/1.
copies(1, 5; 2..5, 2; 6..8, 1).
cell(P, 1..8) :- player(P).
holds(P, R) :- true_now(has(P, R, _)).
at_start(pile(R, N)) :- copies(R, N).
at_start(active(P)) :- seat(P, 1).
foe(P, Q) :- player(P), player(Q), P != Q.
bare(P) :- player(P), not true_now(has(P, _, old)).
full :- true_now(has(_, _, new)).

mover(take(P), P) :- bare(P).
mover(take(P), P) :- true_now(active(P)), not bare(_), not full.
chance(take(P), R, N) :- asked(take(P)), true_now(pile(R, N)), N > 0.
becomes_false(pile(R, N)) :- happened(take(_), R), true_now(pile(R, N)).
becomes_true(pile(R, N - 1)) :- happened(take(_), R), true_now(pile(R, N)), N > 0.
becomes_true(has(P, R, old)) :- happened(take(P), R), R = 1..8, bare(P).
becomes_true(has(P, R, new)) :- happened(take(P), R), R = 1..8, not bare(P).
becomes_false(shield(P)) :- asked(take(P)), not bare(P).

attack(name(P, 2..8), P, 1; peek(P), P, 2; duel(P), P, 3; oust(P, Q), P, 5; trade(P), P, 6) :- foe(P, Q).
quiet(drop(P, R), P, R) :- player(P), R = (4; 7; 8).
quiet(oust(P, P), P, 5) :- player(P).
futile(drop(P, R), P, R) :- player(P), R = (1; 2; 3; 6).
uses(M, P, R) :- attack(M, P, R). uses(M, P, R) :- quiet(M, P, R). uses(M, P, R) :- futile(M, P, R).
barred(M) :- attack(M, P, _), foe(P, Q), true_now(shield(Q)).
barred(M) :- futile(M, P, _), foe(P, Q), not true_now(shield(Q)).
barred(M) :- uses(M, P, 5..6), holds(P, 7).
mover(M, P) :- uses(M, P, R), holds(P, R), true_now(has(P, _, new)), not barred(M).
move(M) :- mover(M, _).

by(M, P) :- asked(M), uses(M, P, _).
keeps(P, K) :- asked(M), uses(M, P, R), true_now(has(P, R, S)), true_now(has(P, K, T)), S != T.
keeps(Q, K) :- by(_, P), foe(P, Q), true_now(has(Q, K, old)).
pair(M, K, L) :- by(M, P), foe(P, Q), keeps(P, K), keeps(Q, L).
answer(name(P, R), fell(Q)) :- pair(name(P, R), _, R), foe(P, Q).
answer(name(P, R), no) :- pair(name(P, R), _, L), L != R.
answer(peek(P), L) :- pair(peek(P), _, L).
answer(duel(P), fell(Q)) :- pair(duel(P), K, L), K > L, foe(P, Q).
answer(duel(P), fell(P)) :- pair(duel(P), K, L), K < L.
answer(duel(P), no) :- pair(duel(P), K, K).
answer(oust(P, Q), shed(K)) :- asked(oust(P, Q)), keeps(Q, K), K < 8.
answer(oust(P, Q), fell(Q)) :- asked(oust(P, Q)), keeps(Q, 8).
answer(trade(P), (K, L)) :- pair(trade(P), K, L).
answer(drop(P, 8), fell(P)) :- asked(drop(P, 8)).
heard(M, A, A) :- answer(M, A), by(M, P), M != peek(P).

becomes_false(F) :- by(_, _), true_now(F), F = (has(_, _, _); active(_)).
becomes_true(has(P, K, old)) :- keeps(P, K), not asked(oust(_, P)), not asked(trade(_)).
becomes_true(has(Q, K, old)) :- keeps(P, K), foe(P, Q), asked(trade(_)).
becomes_true(active(Q)) :- by(_, P), foe(P, Q).
becomes_true(shield(P)) :- asked(drop(P, 4)).
becomes_true(fallen(P)) :- happened(_, fell(P)).
game_over :- true_now(fallen(_)).
game_over :- not bare(_), not full, #sum { N, R : true_now(pile(R, N)) } <= 1.
final_score(P, R) :- game_over, holds(P, R), not true_now(fallen(P)).
"""

PURSUIT = """
#defined seat/2.
road(slow, X, (X + (1; 11)) \\ 12) :- X = 0..11.
rail(0, 4; 4, 8; 8, 0; 2, 6; 6, 10).
road(fast, X, Y; fast, Y, X) :- rail(X, Y).
cell(fox, 0..11).
holds(fox, X) :- true_now(fox(X)).
1 { at_start(fox(2..3; 5..7; 9..10)) } 1.
at_start(hound(0); left(8)).
sees_at_start(P, X) :- seat(P, 1), true_now(fox(X)).
mover(run(K, Y), P) :- seat(P, 1), true_now(fox(X)), road(K, X, Y), not true_now(hound(Y)).
mover(hunt(Y), P) :- seat(P, 2), true_now(hound(X)), road(_, X, Y).
move(M) :- mover(M, _).
seen_as(P, run(K, Y), K) :- asked(run(K, Y)), seat(P, 2), not true_now(left(6)), not true_now(left(3)).
winning(hunt(Y)) :- asked(hunt(Y)), true_now(fox(Y)).
answer(M, found) :- winning(M).
losing(hunt(Y)) :- asked(hunt(Y)), true_now(left(1)), not true_now(fox(Y)).
becomes_false(fox(0..11)) :- asked(run(_, _)).
becomes_true(fox(Y)) :- asked(run(_, Y)).
becomes_false(hound(0..11); left(0..8)) :- asked(hunt(_)).
becomes_true(hound(Y); left(N - 1)) :- asked(hunt(Y)), true_now(left(N)), N > 0.
game_over :- true_now(left(0)).
final_score(P, 1) :- seat(P, 1), true_now(left(0)).
"""
