% Kripke Clue's goal: after every suggestion, whoever knows the envelope may name it and win, the lowest seat first.
% Input:  `refereeing`, and still_playing/1 from turns.lp.
% Output: may_accuse_after(Player, Order).
#defined refereeing/0.

knowing_wins :- refereeing.
may_accuse_after(Player, Seat) :- still_playing(Player), seat(Player, Seat).

#show may_accuse_after/2.
