% A card whose place I cannot tell, and then cards whose place I can.
#include "drawing.lp".

fits(Card) :- certain(_, Card).
fits_first(Card) :- card(Card, _), not fits(Card).
