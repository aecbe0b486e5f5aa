"""Where the rule files put a player after a log: their time, and the moves and theories that are open to them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.outline import outline_of
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, name_term
from pyreason.errors import LogError
from pyreason.games.planet_x.advice.rulebook import HIDDEN_MOVES, Rulebook, Turn, in_sky_order
from pyreason.games.planet_x.board import object_name
from pyreason.games.planet_x.events import PlanetEvent
from pyreason.games.planet_x.facts import entry_facts

_LOG = {("logged", 3), ("by", 2), ("to_move", 1)}
_TURN = (("now", 1), ("targets_made", 1), ("just_researched", 0))
_PLAYING, _WANTED = ("playing", 0), ("wanted", 1)


class Standing:
    """From one grounding of all the rules with the log."""

    def __init__(self, rulebook: Rulebook, player: str, events: Sequence[PlanetEvent]) -> None:
        self._rulebook = rulebook
        entries = (fact for step, event in enumerate(events, 1) for fact in entry_facts(step, event))
        self._facts: list[Term] = [*entries, ("to_move", name_term(player))]

    @cached_property
    def turn(self) -> Turn:
        times, targets = self._clock.facts("now", 1), self._clock.facts("targets_made", 1)
        if len(times) != 1 or len(targets) != 1 or not all(isinstance(each, int) for each in (*times[0], *targets[0])):
            raise LogError("the rules must give the player to move one now/1 and one targets_made/1, whatever the map")
        return Turn(times[0][0], targets[0][0], "just_researched" in self._clock.literals)

    def time_of(self, player: str) -> int:
        times: dict[Any, int] = dict(self._whole.facts("time", 2))
        return times.get(name_term(player), 0)

    @cached_property
    def placeable(self) -> set[tuple[int, str]]:
        """(sector, object) of each theory that may be placed."""
        return {(sector, object_name(term)) for sector, term in self._clock.facts("may_place", 2)}

    def bars(self, sector: int, name: str) -> list[Term]:
        """Why a theory may not be placed."""
        return [each[2] for each in self._clock.facts("barred", 3) if each[:2] == (sector, name_term(name))]

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """For each of the rulebook's moves."""
        legal = self._whole.atoms("move", 1)
        if set(legal.values()) - {TRUE}:
            raise LogError(HIDDEN_MOVES)
        return np.array([(move,) in legal for move in self._rulebook.moves], dtype=np.bool_)

    def objections(self, move: Function) -> list[Term]:
        """Why a move may not be made."""
        return [reason for each, reason in self._whole.facts("forbidden", 2) if each == move]

    @cached_property
    def sky(self) -> list[int]:
        return in_sky_order({sector for (sector,) in self._whole.facts("visible", 1)})

    @cached_property
    def _whole(self) -> Program:
        return self._rulebook.setup.ground(self._facts)

    @property
    def _clock(self) -> Program:
        return self._whole


class QuickStanding(Standing):
    """The same, for whole games: it grounds only the clock, and looks the moves up where a `Turn` decides them."""

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        by_turn = not reading_of(self._rulebook.setup).moves_read_log and self._rulebook.covers(self.turn)
        return self._rulebook.allowed(self.turn) if by_turn else super().allowed

    @cached_property
    def _clock(self) -> Program:
        return reading_of(self._rulebook.setup).clock.ground(self._facts)


class Reading(NamedTuple):
    """How the rules depend on the log."""

    clock: Setup
    """Only the rules that the time and the theories need."""
    moves_read_log: bool
    """Other than through a `Turn`."""
    answers_read_log: bool


@lru_cache(maxsize=4)
def reading_of(setup: Setup) -> Reading:
    rules = setup.rules
    outline = outline_of(rules)
    needed = outline.needed_for([*_TURN, ("may_place", 2), ("barred", 3)], but=[_PLAYING, _WANTED])
    spare = (each for each in outline.statements if each.kind in ("rule", "choice", "constraint"))
    cut = rules.without(each.span for each in spare if not each.derives & needed)
    sources = (replace(part, shipped=whole.shipped) for part, whole in zip(cut.sources, rules.sources, strict=True))
    return Reading(
        Setup(replace(cut, sources=tuple(sources)), setup.facts),
        bool(_LOG & outline.needed_for([("move", 1)], but=[*_TURN, _PLAYING, _WANTED])),
        bool(_LOG & outline.needed_for([("answer", 2)], but=[_WANTED, ("range", 2)])),
    )
