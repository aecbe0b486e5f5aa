% The day of a simulated game: who speaks when, what they may do, and who hears it.
% Input:  speaking_lot(Player, Nth), drawn at random; turns_taken(Number), and logged/3 for those turns;
%         asked(Move) and answer(Move, Answer) for the move being made; put_out(Player) after a losing/1 move.
%         A Move is claim(Player), whose Answer is the claim, accuse(Player, Target), vote(Player, Target) or pass(Player).
% Output: next_turn/1, move/1, mover/2 and heard/3. What a house rule derives for next_turn or heard takes the place of
%         the usual, and forbidden(Move) takes a move away. The day ends when nobody has the next turn.
#defined speaking_lot/2.
#defined turns_taken/1.
#defined asked/1.
#defined answer/2.
#defined put_out/1.
#defined forbidden/1.
#defined heard/4.
#defined seat/2.

#const claim_rounds = 3.
day_round(1..claim_rounds, claim).
day_round(claim_rounds + 1, accuse).
day_round(claim_rounds + 2, vote).

% Define: whose turn it is. Everyone has one a round: they speak by lot, and vote by seat.
speaker(Nth, Player) :- speaking_lot(Player, Nth).
table_size(Players) :- turns_taken(_), Players = #count { Player : player(Player) }.
current_round(Round, Stage) :-
    turns_taken(Turns), table_size(Players), day_round(Round, Stage), Round = Turns / Players + 1.
turn_in_round(Turns \ Players + 1) :- turns_taken(Turns), table_size(Players).

usual_turn(Player) :- current_round(_, Stage), Stage != vote, turn_in_round(Nth), speaker(Nth, Player).
usual_turn(Player) :- current_round(_, vote), turn_in_round(Nth), seat(Player, Nth).
next_turn(Player) :- usual_turn(Player).

out_of_turn(Player) :- next_turn(Player), player(Player), not usual_turn(Player).
to_move(Player) :- out_of_turn(Player).
to_move(Player) :- next_turn(Player), player(Player), not out_of_turn(_).

% Define: the legal moves. A player who has none is passed over.
may_name(accuse, Player, Target) :- other(Player, Target).
may_name(vote, Player, Target) :- other(Player, Target).
mover(claim(Player), Player) :- current_round(_, claim), player(Player).
mover(accuse(Player, Target), Player) :- current_round(_, accuse), may_name(accuse, Player, Target).
mover(vote(Player, Target), Player) :- current_round(_, vote), may_name(vote, Player, Target).
mover(pass(Player), Player) :- current_round(_, Stage), Stage != vote, player(Player).
move(Move) :- turns_taken(_), mover(Move, Player), to_move(Player), not put_out(Player), not forbidden(Move).

% Define: who hears what. The votes are cast at once, so nobody hears one before casting their own.
aloud(claim(Player)) :- asked(claim(Player)).
aloud(accuse(Player, Target)) :- asked(accuse(Player, Target)).
heard(Move, Answer, Answer) :- aloud(Move), answer(Move, Answer).

garbled(Move, Answer) :- answer(Move, Answer), heard(Move, Answer, Heard), Heard != Answer.
all_hear(Move, Answer, Heard) :- answer(Move, Answer), heard(Move, Answer, Heard), Heard != Answer.
all_hear(Move, Answer, Answer) :- answer(Move, Answer), heard(Move, Answer, Answer), not garbled(Move, Answer).
one_hears(Player, Move, Answer, Heard) :- player(Player), answer(Move, Answer), heard(Player, Move, Answer, Heard).
