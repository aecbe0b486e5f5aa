% Generalized Clue's questions, guesses and ranks. The game goes on until everyone has guessed.
% Input:  as for turns.lp, and for each player who made a finishing/1 move, has_finished(Player) and
%         finished_as(Player, Nth), where the first to finish is 1.
% Output: forbidden(Move), finishing(Move), hand_is_shown(Player), usual_score(Player, Score), round_limit(Rounds).
#defined refereeing/0.
#defined finished_as/2.

guessers_are_ranked :- refereeing.

% A question names at least one card, and goes to someone who is still at the table. A guess names all that are hidden.
forbidden(ask(Asker, Player, Cards)) :- refereeing, proposed(ask(Asker, Player, Cards)), not names(Cards, _).
forbidden(ask(Asker, Player, Cards)) :- refereeing, proposed(ask(Asker, Player, Cards)), not still_playing(Player).
forbidden(accuse(Player, Cards)) :-
    refereeing, proposed(accuse(Player, Cards)), hidden(Count), #count { Card : names(Cards, Card) } != Count.

% A guess is private. Right or wrong, the guesser leaves the table and shows their hand.
in_private(accuse(Player, Cards)) :- refereeing, asked(accuse(Player, Cards)).
finishing(accuse(Player, Cards)) :- refereeing, answer(accuse(Player, Cards), right).
hand_is_shown(Player) :- refereeing, player(Player), not still_playing(Player).

% Right guessers rank in the order of guessing, below anyone whom a house rule lets win. The rest have no score.
usual_score(Player, Players + 1 - Nth) :- refereeing, finished_as(Player, Nth), players(Players).
usual_score(Player, Players + 1) :- refereeing, has_won(Player), players(Players).

round_limit(20 * Cards) :- refereeing, Cards = #count { Card : card(Card, _) }.

#show finishing/1.
#show hand_is_shown/1.
