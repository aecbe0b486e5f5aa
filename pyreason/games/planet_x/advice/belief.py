"""What a player knows of the map, and what they have reason to suspect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.worlds import Worlds, group, unpack
from pyreason.games.planet_x.advice.catalogue import Catalogue, Floats
from pyreason.games.planet_x.advice.opponents import tells, weights_by_tells
from pyreason.games.planet_x.advice.outlook import Outlook
from pyreason.games.planet_x.events import Conference, PlanetEvent, Survey, Target

MOST_WEIGHED = 30_000
_UNPLAYABLE = 0.05
"""The weight that is left to a map on which the game could not be solved."""


@dataclass(frozen=True, eq=False)
class Belief:
    catalogue: Catalogue
    player: str
    events: Sequence[PlanetEvent]
    fitting: Worlds
    """The maps that the entries leave. Only these prove anything."""
    watchful: bool = True
    """Whether to learn from where opponents place theories, and from their locates."""
    trusting: bool = True
    """Whether to expect, as of any playable game, that its conferences tell Planet X from every empty sector."""

    @cached_property
    def hints(self) -> list[str]:
        """In words, what makes `likely` differ from `fitting`."""
        found = {"what your opponents' theories and locates give away": self._has_tells}
        found["the conferences being enough to solve the game"] = self._weights_if_playable is not None
        return [hint for hint, used in found.items() if used]

    @cached_property
    def likely(self) -> Worlds:
        if not self.hints:
            return self.fitting
        maps = self._weighable
        weights = np.ones(maps.size) if maps.weights is None else maps.weights
        if self._has_tells:
            weights = weights * weights_by_tells(self.catalogue, maps, self.events, self.player)
        if self._weights_if_playable is not None:
            weights = weights * self._weights_if_playable
        return replace(maps, weights=weights)

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook.of(self.catalogue, self.likely, self.fitting.size)

    def prudent(self, allowed: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The allowed moves that cannot put the player out, where a house rule has `losing/1`; or all, if each can."""
        safe: NDArray[np.bool_] = allowed & ~self.catalogue.may_lose(self.fitting)
        return safe if safe.any() else allowed

    @cached_property
    def _has_tells(self) -> bool:
        return self.watchful and bool(tells(self.events, self.player)) and self.catalogue.has_table

    @cached_property
    def _weighable(self) -> Worlds:
        maps = self.fitting
        return maps if maps.size <= MOST_WEIGHED else maps.draw(MOST_WEIGHED, np.random.default_rng(0))

    @cached_property
    def _weights_if_playable(self) -> Floats | None:
        """None until every conference is heard, and where they would change nothing."""
        catalogue, maps = self.catalogue, self._weighable
        heard = {event.name for event in self.events if isinstance(event, Conference) and event.clue}
        if not (self.trusting and heard and heard == catalogue.board.conferences.keys() and catalogue.has_table):
            return None
        # Scans cannot part lookalikes, so narrowing by them loses none, and saves time.
        rivals = catalogue.narrowed(
            catalogue.all_maps, [e for e in self.events if isinstance(e, Conference | Survey | Target)]
        )
        if rivals.size > MOST_WEIGHED:
            return None
        looks = group(np.hstack([unpack(catalogue.looks(each), each.size) for each in (rivals, maps)]))[1]
        ambiguous = np.bincount(looks[: rivals.size], minlength=looks.max() + 1)[looks[rivals.size :]] > 1
        return np.where(ambiguous, _UNPLAYABLE, 1.0) if 0 < ambiguous.sum() < maps.size else None
