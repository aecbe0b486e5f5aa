% What every game of the Clue family shares. A variant's own file includes this one and names its defaults.
#include "decks.lp".
#include "deal.lp".
#include "replies.lp".
#include "evidence.lp".
#include "moves.lp".
#include "answers.lp".
#include "asking_order.lp".
#include "hints.lp".
#include "sight.lp".
#include "turns.lp".

#show holds/2.
