% The moves that a player may make, for advice and simulated games.
% Input:  proposed(Move) with names(Cards, Card) for each move to consider, and logged/3.
% Output: move(Move). A house rule forbids one by deriving forbidden(Move).
#defined proposed/1.
#defined forbidden/1.

% A suggestion names one card of each category. One's own cards are allowed.
forbidden(suggest(Asker, Cards)) :-
    proposed(suggest(Asker, Cards)), category(Category), #count { Card : names(Cards, Card), card(Card, Category) } != 1.
forbidden(ask(Asker, Asker, Cards)) :- proposed(ask(Asker, Asker, Cards)).

% Whoever accuses wrongly makes no more moves, but still answers. In Generalized Clue a guesser leaves the table.
forbidden(Move) :- proposed(Move), Move = (suggest(Player, _); ask(Player, _, _)), logged(_, accuse(Player, _), wrong).
forbidden(ask(Asker, Player, Cards)) :- proposed(ask(Asker, Player, Cards)), logged(_, accuse(Player, _), _), hidden(_).

move(Move) :- proposed(Move), not forbidden(Move).

#show move/1.
