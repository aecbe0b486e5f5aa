% All that an ASP user needs for a Clue sheet without odds. Our speed is measured against it.
% Input: card(Card, Category), hand_size(Player, Size), and a constraint for each thing that was seen.

{ holds(envelope, Card) : card(Card, Category) } = 1 :- card(_, Category).
{ holds(Player, Card) : card(Card, _) } = Size :- hand_size(Player, Size).
:- card(Card, _), #count { Place : holds(Place, Card) } != 1.

#show holds/2.
