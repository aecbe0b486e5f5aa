% Clue: the first player who can answer a suggestion shows one card, in private.
#include "common.lp".

default_deck(classic).
default_answering(first).
player_range(2, 6).

#show holds/2.
