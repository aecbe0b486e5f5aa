% The order of play: whoever is furthest behind on the time track moves.
% Input:  seat(Player, N); time/2 and spent/3, from time.lp; outcome(Step, winning) or outcome(Step, losing), for
%         each logged move that was so.
% Output: next_turn(Player), turn_of(Player), in_line(Player, Place), rearmost(Time), finder(Player), may_make(Move).
#defined seat/2.
#defined time/2.
#defined spent/3.
#defined by/2.
#defined outcome/2.
#defined to_move/1.
#defined move/1.
#defined mover/2.

% Define: who was first to make a winning move, and who is still playing.
finder(Player) :- outcome(Step, winning), by(Step, Player), Step <= Other : outcome(Other, winning).
put_out(Player) :- outcome(Step, losing), by(Step, Player).
in_play(Player) :- seat(Player, _), not put_out(Player).

% Define: the pawns, from the rear. Of two at one time, the first to arrive is behind; at the start, the first seat.
pawn(Player, (Time, Arrival, Seat)) :-
    in_play(Player), seat(Player, Seat), time(Player, Time),
    Arrival = #max { 0; Step : spent(Step, Player, Cost), Cost > 0 }.
in_line(Player, Place) :- pawn(Player, Pawn), Place = #count { Other : pawn(Other, Behind), Behind <= Pawn }.
rearmost(Time) :- in_line(Player, 1), time(Player, Time).

next_turn(Player) :- in_line(Player, 1).

% A house rule that derives next_turn/1 for another player overrules the track.
out_of_turn(Player) :- next_turn(Player), in_line(Player, Place), Place > 1.
turn_of(Player) :- out_of_turn(Player).
turn_of(Player) :- next_turn(Player), in_play(Player), not out_of_turn(_).

% Edited rules may let the time stand still. Under these, no game comes near so many entries.
endless :- seat(_, 1), by(Step, _), Step > 2000.

% Anyone may make any move, unless a house rule gives it to some players by mover(Move, Player).
someone_elses(Move) :- mover(Move, Owner), seat(Owner, _), to_move(Player), not mover(Move, Player).
may_make(Move) :- move(Move), not someone_elses(Move).

#show next_turn/1.
