% A card in my hand, and then cards that are not.
#include "drawing.lp".

fits_first(Card) :- me(Me), certain(Me, Card).
fits(Card) :- card(Card, _), not fits_first(Card).
