"""What one seat knows: its log, and where the worlds are few enough to list, which of them still fit it."""

from dataclasses import dataclass
from functools import cached_property

from pyreason.analysis.sheet import Sheet
from pyreason.engine.knowledge import Listed
from pyreason.engine.worlds import Bits, Worlds, popcount
from pyreason.errors import LogError
from pyreason.games.custom.turns import MOST_WORLDS
from pyreason.model.entries import Turn
from pyreason.model.log import Log


@dataclass(frozen=True, eq=False)
class Belief:
    """It holds nothing that its player may not know, so a strategy can be handed it."""

    log: Log
    listing: Worlds | None
    """Every world of the public header, unweighted."""
    fitting: Bits | None
    """A column over the listing, which spares the seat from grounding and counting its log after every move."""

    def after(self, turn: Turn, fitting: Bits | None) -> "Belief":
        """`fitting` are the worlds in which this could have been the entry, if they are known."""
        both = None if fitting is None or self.fitting is None else self.fitting & fitting
        return Belief(self.log.add_events([turn]), self.listing, both)

    @cached_property
    def sheet(self) -> Sheet:
        log = self.log
        if self.listing and self.fitting is not None and 0 < popcount(self.fitting) <= MOST_WORLDS:
            return Sheet(log, Listed(log.program, (), self.listing.where(self.fitting)))
        if log.knowledge is None:
            what = f'their own answer "{log.entries[-1].text}"' if log.entries else "what a player sees at the start"
            raise LogError(f"the rules rule out {what}", source=log.game.name)
        return Sheet(log, log.knowledge)
