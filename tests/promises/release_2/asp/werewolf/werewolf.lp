% One Night Ultimate Werewolf. A world is a deal, and what the players did with it at night.
% In plain clingo, add facts such as: player(ann; bob; cat). cards(werewolf, 2). cards(villager, 3). cards(robber, 1).
#include "deal.lp".
#include "actions.lp".
#include "night.lp".
#include "declining.lp".
#include "observations.lp".
#include "day.lp".
#include "vote.lp".
#include "score.lp".
#include "evidence.lp".
#include "claims.lp".
#include "lying.lp".
#include "exposure.lp".
#include "roles.lp".

player_range(3, 10).

#show dealt/2.
#show does/3.
#show holds/2.
