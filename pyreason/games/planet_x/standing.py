"""Where the rule files put a player after a log: their time, and the moves and theories that are open to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, name_term
from pyreason.errors import LogError
from pyreason.games.planet_x.board import object_name
from pyreason.games.planet_x.events import PlanetEvent, Theory
from pyreason.games.planet_x.excerpts import PLAYING, excerpt
from pyreason.games.planet_x.facts import entry_facts, seat_facts
from pyreason.games.planet_x.rulebook import HIDDEN_MOVES, Turn, in_sky_order, rulebook_of

_LOG = {("logged", 3), ("by", 2), ("to_move", 1), ("player", 1), ("seat", 2)}
_TURN = (("now", 1), ("targets_made", 1), ("just_researched", 0))
TRACK = (
    *_TURN,
    ("time", 2),
    ("in_line", 2),
    ("turn_of", 1),
    ("rearmost", 1),
    ("in_play", 1),
    ("finder", 1),
    ("endless", 0),
)
"""The referee asks for the same, so one grounding serves both where a player is alone."""
_WANTED = ("wanted", 1)


@dataclass(frozen=True, eq=False)
class Standing:
    setup: Setup
    players: Sequence[str]
    player: str
    events: Sequence[PlanetEvent]
    """This player's log."""
    placed: Sequence[Theory] = ()
    """In this theory phase, and not yet in the log."""

    @cached_property
    def turn(self) -> Turn:
        times, targets = self._clock.facts("now", 1), self._clock.facts("targets_made", 1)
        if len(times) != 1 or len(targets) != 1 or not all(isinstance(each, int) for each in (*times[0], *targets[0])):
            raise LogError("the rules must give the player to move one now/1 and one targets_made/1, whatever the map")
        return Turn(times[0][0], targets[0][0], "just_researched" in self._clock.literals)

    @cached_property
    def placeable(self) -> set[tuple[int, str]]:
        """(sector, object) of each theory that may be placed."""
        return {(sector, object_name(term)) for sector, term in self._theories.facts("may_place", 2)}

    def bars(self, sector: int, name: str) -> list[Term]:
        """Why a theory may not be placed."""
        return [each[2] for each in self._theories.facts("barred", 3) if each[:2] == (sector, name_term(name))]

    def after(self, theories: Sequence[Theory]) -> "Standing":
        """For the next theory of the same phase."""
        return replace(self, placed=(*self.placed, *theories)) if theories else self

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """For each of the rulebook's moves. They are looked up where a `Turn` decides them."""
        rulebook = rulebook_of(self.setup)
        if not moves_read_log(self.setup) and rulebook.covers(self.turn):
            return rulebook.allowed(self.turn)
        return self.allowed_by_grounding()

    def allowed_by_grounding(self) -> NDArray[np.bool_]:
        legal = self._whole.atoms("may_make", 1)
        if set(legal.values()) - {TRUE}:
            raise LogError(HIDDEN_MOVES)
        return np.array([(move,) in legal for move in rulebook_of(self.setup).moves], dtype=np.bool_)

    def objections(self, move: Function) -> list[Term]:
        """Why a move may not be made."""
        reasons = [reason for each, reason in self._whole.facts("forbidden", 2) if each == move]
        return reasons + ["someone_elses"] * ((move,) in self._whole.facts("someone_elses", 1))

    @cached_property
    def sky(self) -> list[int]:
        program = excerpt(self.setup, (("visible", 1),), (PLAYING, _WANTED)).ground(self._facts)
        return in_sky_order({sector for (sector,) in program.facts("visible", 1)})

    @cached_property
    def _facts(self) -> list[Term]:
        events, me = (*self.events, *self.placed), name_term(self.player)
        entries = (fact for step, event in enumerate(events, 1) for fact in entry_facts(step, event))
        placed = (("just_placed", theory.sector) for theory in self.placed)
        return [*seat_facts(self.players), *entries, *placed, ("to_move", me), ("me", me)]

    @cached_property
    def _whole(self) -> Program:
        return self.setup.ground(self._facts)

    @cached_property
    def _clock(self) -> Program:
        return excerpt(self.setup, TRACK, (PLAYING, _WANTED)).ground(self._facts)

    @cached_property
    def _theories(self) -> Program:
        return excerpt(self.setup, (("may_place", 2), ("barred", 3)), (PLAYING, _WANTED)).ground(self._facts)


@lru_cache(maxsize=4)
def moves_read_log(setup: Setup) -> bool:
    """Other than through a `Turn`."""
    outline = outline_of(setup.rules)
    anyones = [] if ("mover", 2) in outline.defined else [("someone_elses", 1)]
    return bool(_LOG & outline.needed_for([("may_make", 1)], but=[*_TURN, PLAYING, _WANTED, *anyones]))


@lru_cache(maxsize=4)
def answers_read_log(setup: Setup) -> bool:
    return bool(_LOG & outline_of(setup.rules).needed_for([("answer", 2)], but=[_WANTED, ("range", 2)]))
