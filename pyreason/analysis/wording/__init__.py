"""An argument in a game's own words. A module named after a family gives its `WORDING`; others get the generic one."""

from pyreason.analysis.wording.generic import Wording
from pyreason.games.log import Log
from pyreason.games.registry import family_module


def wording_of(log: Log) -> Wording:
    own = family_module(__name__, log.game)
    wording: Wording = (own.WORDING if own else Wording)(log)
    return wording
