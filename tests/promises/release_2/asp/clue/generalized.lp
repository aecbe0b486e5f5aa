% Generalized Clue: numbered cards without categories. A player asks one opponent about any list of them.
#include "common.lp".
#include "guessing.lp".

default_answering(next).
player_range(2, 12).

#show holds/2.
