% Cards whose place I cannot tell.
#include "drawing.lp".

fits(Card) :- card(Card, _), not certain(_, Card).
