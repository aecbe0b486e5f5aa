% Kripke Clue: a small deck without rooms, and only the next player answers.
#include "common.lp".
#include "knowing.lp".

default_deck(kripke).
default_answering(next).
player_range(2, 6).

#show holds/2.
