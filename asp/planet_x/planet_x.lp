% The Search for Planet X: one answer set for each map of the sky.
#include "boards.lp".
#include "ring.lp".
#include "map.lp".
#include "objects.lp".
#include "clues.lp".
#include "answers.lp".
#include "evidence.lp".
#include "time.lp".
#include "moves.lp".
#include "theories.lp".
#include "scoring.lp".
#include "tokens.lp".
#include "turns.lp".
#include "phases.lp".
#include "hearing.lp".
#include "result.lp".
#include "play.lp".

#show holds/2.
