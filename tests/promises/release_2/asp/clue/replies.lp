% Who is asked about a suggestion, and what one player may say about a list of cards.
% Input:  put_to(Player, Cards), names(Cards, Card) for each card in the list, and stated_answering(Who) if the
%         header has `answers:`.
% Output: answering(Who), answers(Asker, Player, Turn), may_show(Player, Cards, Card), may_pass(Player, Cards).
#defined names/2.
#defined stated_answering/1.
#defined no_card_is_shown/0.

% Who is `first` (in seat order until a card is shown), `everyone`, or `next` (the next player alone).
answering(Who) :- stated_answering(Who).
answering(Who) :- default_answering(Who), not stated_answering(_).

% Turn 1 is the player seated after the asker.
answers(Asker, Player, Turn) :-
    seat(Asker, From), seat(Player, To), players(Players), Turn = (To - From + Players) \ Players,
    Turn > 0, Turn = 1 : answering(next).

% A player who holds a named card must show one, and may choose which.
may_show(Player, Cards, Card) :- put_to(Player, Cards), names(Cards, Card), holds(Player, Card).
may_pass(Player, Cards) :- put_to(Player, Cards), not holds(Player, Card) : names(Cards, Card).

#show answers/3.
