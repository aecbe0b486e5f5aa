% The answers that a move can get in this world, for advice and simulated games.
% Input:  asked(Move).
% Output: answer(Move, Answer), where one player's reply ends the move: shows(Player, Card), yes(Player) or nobody.
%         answer(Move, Player, Answer), where everyone replies: shows(Player, Card), yes(Player) or no(Player).
#defined asked/1.

% Define: whom a move may reach, and in which turn.
may_reach(suggest(Asker, Cards), Cards, Player, Turn) :- asked(suggest(Asker, Cards)), answers(Asker, Player, Turn).
may_reach(ask(Asker, Player, Cards), Cards, Player, 1) :- asked(ask(Asker, Player, Cards)).
put_to(Player, Cards) :- may_reach(_, Cards, Player, _).
everyone_replies(suggest(Asker, Cards)) :- asked(suggest(Asker, Cards)), answering(everyone).

% Define: what the asker gets from a player who does not pass.
refutes(Player, Cards, shows(Player, Card)) :-
    may_reach(_, Cards, Player, _), may_show(Player, Cards, Card), not no_card_is_shown.
refutes(Player, Cards, yes(Player)) :- may_reach(_, Cards, Player, _), may_show(Player, Cards, _), no_card_is_shown.

% A move goes round until someone refutes it.
answer(Move, Refutation) :-
    may_reach(Move, Cards, Player, Turn), not everyone_replies(Move), refutes(Player, Cards, Refutation),
    may_pass(Earlier, Cards) : may_reach(Move, Cards, Earlier, Before), Before < Turn.
answer(Move, nobody) :-
    may_reach(Move, Cards, _, 1), not everyone_replies(Move), may_pass(Player, Cards) : may_reach(Move, Cards, Player, _).

% Or every player adds a part to the answer.
answer(Move, Player, Refutation) :-
    everyone_replies(Move), may_reach(Move, Cards, Player, _), refutes(Player, Cards, Refutation).
answer(Move, Player, no(Player)) :- everyone_replies(Move), may_reach(Move, Cards, Player, _), may_pass(Player, Cards).
