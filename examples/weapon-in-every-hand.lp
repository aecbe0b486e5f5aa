% A house rule for the Clue family: the cards are dealt again until every hand has a weapon.
:- player(Player), not holds(Player, Card) : card(Card, weapon).
