"""What one player of Planet X may see. A strategy gets this and nothing else."""

from collections.abc import Callable
from random import Random

import numpy as np

from pyreason.engine.worlds import Worlds
from pyreason.games.planet_x.advice.atlas import Atlas
from pyreason.games.planet_x.advice.rulebook import Turn
from pyreason.games.planet_x.advice.situation import Situation
from pyreason.games.planet_x.advice.standing import QuickStanding, Standing
from pyreason.games.planet_x.events import Action, PlanetEvent, Theory
from pyreason.games.planet_x.facts import action_of


class View:
    def __init__(self, atlas: Atlas, player: str, opponents: tuple[str, ...], random: Random) -> None:
        self.atlas, self.player, self.opponents, self.random = atlas, player, opponents, random
        self.events: list[PlanetEvent] = []
        """This player's log."""
        self._standing: tuple[int, Standing] | None = None
        self._everything = _Narrowing(atlas, lambda event: True)
        self._own = _Narrowing(atlas, lambda event: not isinstance(event, Theory) or event.player == player)

    @property
    def standing(self) -> Standing:
        """What the rules make of the log."""
        if self._standing is None or self._standing[0] != len(self.events):
            self._standing = len(self.events), QuickStanding(self.atlas.rulebook, self.player, self.events)
        return self._standing[1]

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
        return Situation.of(self.turn, self.events, self.atlas.board)

    def legal(self, *kinds: str) -> list[Action]:
        """The moves of these kinds that may be made now: "survey", "target", "research", "locate"; all if none."""
        rulebook = self.atlas.rulebook
        moves = (rulebook.moves[index] for index in np.flatnonzero(self.standing.allowed))
        return [action_of(move, self.player) for move in moves if not kinds or move[0] in kinds]


class _Narrowing:
    """The maps that fit the entries it heeds. It reads each entry once, and only when it is asked."""

    def __init__(self, atlas: Atlas, heeds: Callable[[PlanetEvent], bool]) -> None:
        self._atlas, self._heeds = atlas, heeds
        self._maps, self._read = atlas.all_maps, 0

    def __call__(self, events: list[PlanetEvent]) -> Worlds:
        self._maps = self._atlas.narrowed(self._maps, filter(self._heeds, events[self._read :]))
        self._read = len(events)
        return self._maps
