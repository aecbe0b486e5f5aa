% Master Detective: a larger deck, and everyone who can answer a suggestion shows a card.
#include "common.lp".

default_deck(master).
default_answering(everyone).
player_range(3, 10).

#show holds/2.
