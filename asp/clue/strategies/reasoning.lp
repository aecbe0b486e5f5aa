% A card that may be the next player's and may be in the envelope, and then known ones that they cannot show.
#include "drawing.lp".

% Where everyone answers, any opponent counts as the next player.
theirs(Card) :- me(Me), answers(Me, Player, Turn), possible(Player, Card), Turn = 1 : not answering(everyone).
doubtful(Card) :- nameable(Card), theirs(Card), not certain(_, Card).
telling(Card) :- doubtful(Card), possible(envelope, Card).

fits_first(Card) :- telling(Card).
fits_first(Card) :- doubtful(Card), not telling(_).
fits_first(Card) :- nameable(Card), not doubtful(_).
fits(Card) :- certain(_, Card), not theirs(Card).
