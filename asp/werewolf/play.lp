% How the game moves on: what each move changes, and from that, who decides what. day.lp has the rounds and the moves.
% Input:  asked(Move), the move being made, and true_now(Fact), the state of the game. A Fact is one of these:
%           lot(Player, Nth)        the player's lot, which is drawn at random in a simulated game
%           taken(Turn)             that turn of the day is over
%           voted(Player, Target)   won(Player)   out(Player)
%           unwritten(Player, What) the keeper of a log has yet to write down this part of their night
% Output: due(Player, Decision), legal(Player, Move), game_over/0, becomes_true(Fact), becomes_false(Fact),
%         seen_as(Move, Seen) and seen_as(Player, Move, Seen).
%         For day.lp, vote.lp and score.lp: turns_taken/1, speaking_lot/2, votes/2, put_out/1 and won_outright/1.
#defined true_now/1.
#defined asked/1.
#defined winning/1.
#defined losing/1.

at_start(taken(0)).
day_turn(Round, Nth, (Round - 1) * Players + Nth) :-
    day_round(Round, _), Players = #count { Player : player(Player) }, Nth = 1..Players.
fluent(taken(Turn)) :- day_turn(_, _, Turn).
fluent(lot(Player, Nth)) :- player(Player), day_turn(_, Nth, _).
fluent(voted(Player, Target)) :- may_name(vote, Player, Target).

% Define: the state, in the words of the other files. Where no lots were drawn, the players speak by seat.
reached(0) :- true_now(taken(0)).
reached(Turn) :- reached(Turn - 1), true_now(taken(Turn)).
turns_taken(Turn) :- reached(Turn), not reached(Turn + 1).
speaking_lot(Player, Nth) :- true_now(lot(Player, Nth)).
speaking_lot(Player, Nth) :- true_now(taken(0)), seat(Player, Nth), not true_now(lot(_, _)).
votes(Player, Target) :- true_now(voted(Player, Target)).
put_out(Player) :- true_now(out(Player)).
won_outright(Player) :- true_now(won(Player)).

% Define: who decides. The decision is the stage of the round, unless my night is still to be written down.
night_due(Player) :- true_now(unwritten(Player, _)), not true_now(daylight).
due(Player, night) :- night_due(Player).
due(Player, Stage) :- to_move(Player), current_round(_, Stage), not night_due(_).
game_over :- won_outright(_).

% Define: what they may do. A move that a house rule adds is anyone's, unless it has a mover. Whoever has no move passes.
usual_move(claim(Player), Player, claim) :- player(Player).
usual_move(accuse(Player, Target), Player, accuse) :- player(Player), player(Target).
usual_move(vote(Player, Target), Player, vote) :- player(Player), player(Target).
open_move(Player, Move) :- to_move(Player), move(Move), mover(Move, Player).
open_move(Player, Move) :- to_move(Player), move(Move), not mover(Move, _), not usual_move(Move, _, _).
may_make(Player, Move) :- open_move(Player, Move), current_round(_, _), not forbidden(Move), not put_out(Player).
legal(Player, Move) :- may_make(Player, Move).
legal(Player, pass(Player)) :- to_move(Player), not may_make(Player, _).

% Define: what the others notice. Of a claim, an accusation or a vote that they do not hear, it is nothing.
answer(Move, done) :- asked(Move), usual_move(Move, _, Stage), Stage != claim.
answer(pass(Player), done) :- asked(pass(Player)).
seen_as(Move, unheard) :- asked(Move), usual_move(Move, _, _), not all_hear(Move, _, _).
seen_as(Player, Move, Move) :- asked(Move), one_hears(Player, Move, _, _).

% Define: what a move changes.
in_turn(Player) :- asked(Move), legal(Player, Move).
made_by(Player) :- in_turn(Player).
made_by(Player) :- asked(Move), usual_move(Move, Player, _).
becomes_true(taken(Turn + 1)) :- in_turn(_), turns_taken(Turn).
becomes_true(voted(Player, Target)) :- asked(vote(Player, Target)).
becomes_false(voted(Player, Target)) :- asked(vote(Player, _)), player(Target).
becomes_true(won(Player)) :- made_by(Player), asked(Move), winning(Move).
becomes_true(out(Player)) :- made_by(Player), asked(Move), losing(Move), not winning(Move).
becomes_true(taken(Turn)) :- becomes_true(out(Player)), own_turn(Player, _, Turn).

% Define: at a real table, people speak in any order and seldom say that they pass. So a move out of turn counts as its
% player's turn in this round, or else in the next round of its stage, and then all have passed until that round.
% An accusation in the first round is only talk, since others may have a claim to make.
own_turn(Player, Round, Turn) :- day_round(Round, Stage), Stage != vote, speaker(Nth, Player), day_turn(Round, Nth, Turn).
own_turn(Player, Round, Turn) :- day_round(Round, vote), seat(Player, Nth), day_turn(Round, Nth, Turn).
fits_round(Player, Round) :-
    asked(Move), usual_move(Move, Player, Stage), not in_turn(Player),
    current_round(Now, Due), day_round(Round, Stage), Round >= Now, (Now, Due, Stage) != (1, claim, accuse).
fits_round(Player, Round) :- asked(pass(Player)), not in_turn(Player), current_round(Round, Stage), Stage != vote.
counts_in(Player, Round) :- fits_round(Player, Round), not fits_round(Player, Earlier) : day_round(Earlier, _), Earlier < Round.
becomes_true(taken(Turn)) :- counts_in(Player, Round), own_turn(Player, Round, Turn).
becomes_true(taken(Turn)) :- counts_in(_, Round), day_turn(Earlier, _, Turn), Earlier < Round.

% Define: a log begins with the move keep_log(Me). My night is then due, until it is all there or somebody speaks.
becomes_true(unwritten(Player, deal)) :- asked(keep_log(Player)).
becomes_true(unwritten(Player, wake)) :- asked(keep_log(Player)), looks_for(Player, _).
becomes_true(unwritten(Player, Turn)) :- asked(keep_log(Player)), acts(Player, Turn).
becomes_false(unwritten(Player, deal)) :- asked(deal(Player)).
becomes_false(unwritten(Player, wake)) :- asked(wake(Player)).
becomes_false(unwritten(Player, Turn)) :-
    asked(act(Player, Deed)), turn(Turn, Role, _), option(Role, Player, Action), deed(Action, Deed).
becomes_false(unwritten(Player, Turn)) :- asked(decline(Player, _)), turn(Turn, Role, _), may_decline(Role).
becomes_true(daylight) :- made_by(_).

% Define: what a seat is told beside its observations, and which claims it weighs.
sees_at_start(Player, hiding) :- hides(Player).
stands(Claim, true) :- weighed(Claim), claim(Claim, Player, _), changed_role(Player).
stands(Claim, false) :- weighed(Claim), not stands(Claim, true).

% Define: advice tries out a whole ballot by asking all its votes at once. Any of them may win or lose outright.
cast(Player, vote(Player, Target)) :- asked(vote(Player, Target)), true_now(voted(Player, Target)).
won_outright(Player) :- cast(Player, Vote), winning(Vote).
put_out(Player) :- cast(Player, Vote), losing(Vote), not winning(Vote).
