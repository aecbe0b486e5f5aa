% Ultimate Detective: everyone answers a suggestion aloud, yes or no, and keys buy private questions.
#include "common.lp".
#include "ring.lp".

default_deck(classic).
default_answering(everyone).
player_range(3, 6).
no_card_is_shown.

#show holds/2.
