% What one player sees and hears that the others do not. answers.lp says what everyone hears.
% Input:  true_now/1, and may_get(Move, Answer) from answers.lp.
% Output: sees_at_start(Player, Term); heard(Player, Move, Answer, Heard), which for that player replaces heard/3.
#defined true_now/1.

% Everyone looks at their own hand.
sees_at_start(Player, holds(Player, Card)) :- true_now(at_table(Player)), holds(Player, Card).

% Whoever shows a card knows which, and whoever is asked in private knows the answer.
heard(Player, suggest(Asker, Cards), shows(Player, Card), shows(Player, Card)) :-
    may_get(suggest(Asker, Cards), shows(Player, Card)).
heard(Player, ask(Asker, Player, Cards), Answer, Answer) :- may_get(ask(Asker, Player, Cards), Answer).

#show sees_at_start/2.
#show heard/4.
