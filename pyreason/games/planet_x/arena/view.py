"""What one player of Planet X may see. A strategy gets this and nothing else."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

import numpy as np

from pyreason.engine.worlds import Worlds
from pyreason.games.planet_x.advice.catalogue import Catalogue
from pyreason.games.planet_x.advice.situation import Situation
from pyreason.games.planet_x.events import Action, PlanetEvent, Theory
from pyreason.games.planet_x.facts import action_of
from pyreason.games.planet_x.rulebook import Rulebook, Turn
from pyreason.games.planet_x.standing import Standing


class View:
    def __init__(self, catalogue: Catalogue, players: Sequence[str], player: str, random: Random) -> None:
        self.catalogue, self._players, self.player, self.random = catalogue, players, player, random
        self.atlas = catalogue
        """The name that strategies written for release 1 know it by."""
        self.opponents = tuple(other for other in players if other != player)
        self.events: list[PlanetEvent] = []
        """This player's log."""
        self._standing: Standing | None = None
        self._everything = _Narrowing(catalogue, lambda event: True)
        self._own = _Narrowing(catalogue, lambda event: not isinstance(event, Theory) or event.player == player)

    @property
    def standing(self) -> Standing:
        """What the rules make of the log."""
        if self._standing is None or len(self._standing.events) != len(self.events):
            self._standing = Standing(self.catalogue.setup, self._players, self.player, tuple(self.events))
        return self._standing

    @property
    def turn(self) -> Turn:
        return self.standing.turn

    @property
    def maps(self) -> Worlds:
        """Those that fit the log."""
        return self._everything(self.events)

    @property
    def own_maps(self) -> Worlds:
        """Those that fit the log, leaving out the reviews of other players' theories."""
        return self._own(self.events)

    @property
    def situation(self) -> Situation:
        return Situation.of(self.turn, self.events, self.catalogue.board)

    def legal(self, *kinds: str) -> list[Action]:
        """The moves of these kinds that may be made now: "survey", "target", "research", "locate"; all if none."""
        rulebook = self.catalogue.rulebook
        actions, wanted = _actions(rulebook, self.player), rulebook.of_kind(*kinds) if kinds else True
        return [actions[index] for index in np.flatnonzero(self.standing.allowed & wanted).tolist()]


@lru_cache(maxsize=16)
def _actions(rulebook: Rulebook, player: str) -> list[Action]:
    return [action_of(move, player) for move in rulebook.moves]


class _Narrowing:
    """The maps that fit the entries it heeds. It reads each entry once, and only when it is asked."""

    def __init__(self, catalogue: Catalogue, heeds: Callable[[PlanetEvent], bool]) -> None:
        self._catalogue, self._heeds = catalogue, heeds
        self._maps, self._read = catalogue.all_maps, 0

    def __call__(self, events: list[PlanetEvent]) -> Worlds:
        self._maps = self._catalogue.narrowed(self._maps, filter(self._heeds, events[self._read :]))
        self._read = len(events)
        return self._maps
