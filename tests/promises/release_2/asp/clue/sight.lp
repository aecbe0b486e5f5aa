% What one player sees and hears that the others do not. answers.lp says what everyone hears.
% Input:  `refereeing`, without which nothing here is grounded, and may_get(Move, Answer) from answers.lp.
% Output: sees_at_start(Player, Term); heard(Player, Move, Answer, Heard), which for that player replaces heard/3;
%         overheard(Player, Move, Heard), the same of any answer.
#defined refereeing/0.

% Everyone looks at their own hand.
sees_at_start(Player, holds(Player, Card)) :- refereeing, player(Player), holds(Player, Card).

% Whoever shows a card knows which, and whoever is asked in private knows the answer.
heard(Player, suggest(Asker, Cards), shows(Player, Card), shows(Player, Card)) :-
    refereeing, may_get(suggest(Asker, Cards), shows(Player, Card)).
heard(Player, ask(Asker, Player, Cards), Answer, Answer) :- refereeing, may_get(ask(Asker, Player, Cards), Answer).

overheard(Player, Move, Heard) :- refereeing, heard(Player, Move, _, Heard).

#show sees_at_start/2.
#show heard/4.
