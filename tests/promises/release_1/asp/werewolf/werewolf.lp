% One Night Ultimate Werewolf. A world is a deal, and what the players did with it at night.
#include "deal.lp".
#include "actions.lp".
#include "night.lp".
#include "vote.lp".
#include "evidence.lp".
#include "claims.lp".
#include "lying.lp".
#include "exposure.lp".
#include "roles.lp".

player_range(3, 10).
