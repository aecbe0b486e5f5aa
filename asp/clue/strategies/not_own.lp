% Cards that are not in my hand.
#include "drawing.lp".

fits(Card) :- card(Card, _), me(Me), not certain(Me, Card).
