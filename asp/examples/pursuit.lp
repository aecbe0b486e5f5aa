% Pursuit: a thief rides round a town of twelve stops, and shows only whether by bus or by tram, but for every third
% ride, which is seen whole. After each ride a guard takes one too. The guard has eight to get to the thief's stop.
% Entries: thief takes bus, or thief takes bus to 7. guard goes to 5: empty, or caught.
% Header:  `players: Ann, Bob`, of whom the first is the thief. The thief's log begins with the stop, as in `I see: 9`.
#const rides = 8.
#defined seat/2. #defined asked/1. #defined happened/2. #defined true_now/1.

stop(1..12).
line(bus, Stop, Stop \ 12 + 1) :- stop(Stop).
line(tram, 1, 5; tram, 5, 9; tram, 9, 1; tram, 3, 7; tram, 7, 11).
link(Kind, From, To; Kind, To, From) :- line(Kind, From, To).

cell((thief; guard), Stop) :- stop(Stop).
holds(Who, Stop) :- true_now(at(Who, Stop)).
secret(Stop) :- true_now(at(thief, Stop)).

% Generate: the guard starts at stop 1, and the thief anywhere that is not next to it.
{ at_start(at(thief, Stop)) : stop(Stop), Stop != 1, not link(_, 1, Stop) } = 1.
at_start(at(guard, 1); ride(1)).
sees_at_start(Player, Stop) :- seat(Player, 1), true_now(at(thief, Stop)).

% Define: the moves. The thief keeps away from the guard's stop.
mover(ride(Kind, To), Player) :-
    seat(Player, 1), true_now(at(thief, From)), link(Kind, From, To), not true_now(at(guard, To)).
mover(go(To), Player) :- seat(Player, 2), true_now(at(guard, From)), link(_, From, To).
move(Move) :- mover(Move, _).
seen_as(ride(Kind, To), ride(Kind)) :- asked(ride(Kind, To)), true_now(ride(N)), N \ 3 != 0.

answer(go(To), caught) :- asked(go(To)), true_now(at(thief, To)).
answer(go(To), empty) :- asked(go(To)), not true_now(at(thief, To)).

% Define: what a move changes.
arrives(thief, To) :- happened(ride(_, To), _).
arrives(guard, To) :- happened(go(To), _).
becomes_false(at(Who, From)) :- arrives(Who, _), true_now(at(Who, From)).
becomes_true(at(Who, To)) :- arrives(Who, To).
becomes_false(ride(N)) :- happened(go(_), _), true_now(ride(N)).
becomes_true(ride(N + 1)) :- happened(go(_), _), true_now(ride(N)), N < rides.

% Define: the end.
caught :- true_now(at(thief, Stop)), true_now(at(guard, Stop)).
game_over :- caught.
game_over :- not true_now(ride(_)).
final_score(Player, 1) :- seat(Player, 2), caught.
final_score(Player, 1) :- seat(Player, 1), game_over, not caught.

% Show: the moves as they are said.
wording(move, ride(Kind), ("thief takes ", Kind); move, ride(Kind, To), ("thief takes ", Kind, " to ", To)) :-
    link(Kind, _, To).
wording(move, go(To), ("guard goes to ", To)) :- stop(To).

#show at_start/1.
