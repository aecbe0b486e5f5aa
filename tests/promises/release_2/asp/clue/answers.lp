% The answers that a move can get in this world, for advice and simulated games.
% Input:  asked(Move), and `overhearing` if what the other players hear is wanted too.
% Output: answer(Move, Answer), where one player's reply ends the move: shows(Player, Card), yes(Player) or nobody.
%         answer(Move, Player, Answer), where everyone replies: shows(Player, Card), yes(Player) or no(Player).
%         heard(Move, Answer, Heard), what the others get of that answer; overheard(Move, Heard), of any.
#defined asked/1.
#defined overhearing/0.
#defined on_board/0.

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

% An accusation is checked against the envelope.
answer(accuse(Player, Cards), right) :- asked(accuse(Player, Cards)), holds(envelope, Card) : names(Cards, Card).
answer(accuse(Player, Cards), wrong) :- asked(accuse(Player, Cards)), names(Cards, Card), not holds(envelope, Card).

% The others notice who shows a card, but not which. Of a question that takes a key they hear no answer at all.
may_get(Move, Answer) :- overhearing, answer(Move, Answer).
may_get(Move, Answer) :- overhearing, answer(Move, _, Answer).
in_private(ask(Asker, Player, Cards)) :- overhearing, asked(ask(Asker, Player, Cards)), on_board.
concealed(shows(Player, Card), yes(Player)) :- overhearing, player(Player), card(Card, _).
heard(Move, Answer, Heard) :- may_get(Move, Answer), concealed(Answer, Heard), not in_private(Move).
heard(Move, Answer, Answer) :- may_get(Move, Answer), not concealed(Answer, _), not in_private(Move).
overheard(Move, Heard) :- heard(Move, _, Heard).

#show answer/2.
#show answer/3.
#show heard/3.
