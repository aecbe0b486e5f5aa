"""What the rule files allow and charge on any turn, and how they score, from one grounding."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.evaluation import Plan, UndeterminedError
from pyreason.engine.ground.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, sort_key
from pyreason.errors import LogError

_KINDS = {"survey": 3, "target": 1, "research": 1, "locate": 3}
_MOST_TARGETS, _LAPS = 12, 6
HIDDEN_MOVES = "the rules make move/1 depend on the map, which a player cannot see"


class Turn(NamedTuple):
    """All that limits a player's next move under the shipped rules."""

    time: int = 0
    targets: int = 0
    just_researched: bool = False

    def after(self, move: Function, cost: int) -> "Turn":
        """A forecast, for looking ahead. A move that is really made is timed by the rules: see `Standing`."""
        return Turn(self.time + cost, self.targets + (move[0] == "target"), move[0] == "research")


@dataclass(frozen=True)
class Scoring:
    """The figures of `time.lp` and `scoring.lp`, for advice to plan with."""

    interval: int
    wrong_theory_cost: int
    theories_a_phase: int
    first_theory: int
    late_locate: int
    last_theories: Mapping[int, int]
    """By the steps that a player is behind."""
    starting_facts: tuple[int, ...]

    @classmethod
    def of(cls, program: Program) -> "Scoring":
        bonus: dict[Any, Any] = dict(program.facts("bonus", 2))
        try:
            ((interval, delay, penalty),) = program.facts("theory_phases", 3)
            ((at_once,),) = program.facts("theories_a_phase", 1)
            bonuses = bonus["first_theory"], bonus["late_locate"]
        except (ValueError, KeyError):
            raise LogError("the rules must give one theory_phases/3, one theories_a_phase/1 and each bonus/2") from None
        numbers = (interval, delay, penalty, at_once, *bonuses)
        if not all(isinstance(number, int) and number >= 0 for number in numbers) or interval == 0:
            raise LogError("the rules must give whole numbers for theories and bonuses, and a theory_interval above 0")
        handicaps = tuple(sorted(count for (count,) in program.facts("starting_facts", 1)))
        return cls(interval, penalty, at_once, *bonuses, dict(program.facts("last_theories", 2)), handicaps)


class Rulebook:
    """Each part of a `Turn` stands behind a guard, so asking about another turn needs no grounding."""

    def __init__(self, setup: Setup) -> None:
        self._size = len(setup.catalogue(()).facts("sector", 1))
        self._states: list[Term] = [
            *(("now", time) for time in range(_LAPS * self._size)),
            *(("targets_made", count) for count in range(_MOST_TARGETS + 1)),
            "just_researched",
        ]
        self._program = setup.ground(["playing"], {key: [state] for key, state in enumerate(self._states)})
        offered = (move for (move,) in self._program.atoms("offered", 1) if isinstance(move, tuple))
        self.moves: list[Function] = sorted((m for m in offered if _KINDS.get(m[0]) == len(m) - 1), key=sort_key)
        self.index = {move: index for index, move in enumerate(self.moves)}
        self._kinds = np.array([move[0] for move in self.moves], dtype=np.str_)
        prices: dict[Any, Any] = dict(self._program.facts("cost", 2))
        costs = [prices.get(move, 1) for move in self.moves]
        if not all(isinstance(cost, int) and cost > 0 for cost in costs):
            raise LogError("every move must cost a whole number above 0, or the time would stand still")
        self.costs = np.array(costs, dtype=np.intp)
        self.scoring = Scoring.of(self._program)
        self._allowed: dict[Turn, NDArray[np.bool_]] = {}

    def cost(self, move: Function) -> int:
        return int(self.costs[self.index[move]])

    def of_kind(self, *kinds: str) -> NDArray[np.bool_]:
        return np.isin(self._kinds, kinds)

    def covers(self, turn: Turn) -> bool:
        return 0 <= turn.time < _LAPS * self._size and 0 <= turn.targets <= _MOST_TARGETS

    def allowed(self, turn: Turn) -> NDArray[np.bool_]:
        """For each of `moves`, as if the log were empty. A turn that it does not cover is taken as the nearest."""
        if turn not in self._allowed:
            self._allowed[turn] = self._run(turn)
        return self._allowed[turn]

    @cached_property
    def comet_sectors(self) -> list[int]:
        return sorted(sector for (sector,) in self._program.facts("comet_sector", 1) if sector <= self._size)

    @cached_property
    def _plan(self) -> Plan:
        guards = [self._program.guards[key] for key in range(len(self._states))]
        try:
            return Plan(self._program.circuit, guards, [self._program.literal(("move", move)) for move in self.moves])
        except UndeterminedError:
            raise LogError(HIDDEN_MOVES) from None

    def _run(self, turn: Turn) -> NDArray[np.bool_]:
        time = min(turn.time, (_LAPS - 1) * self._size + turn.time % self._size)
        true = {("now", time), ("targets_made", min(turn.targets, _MOST_TARGETS))}
        given = [[state in true or (state == "just_researched" and turn.just_researched)] for state in self._states]
        return self._plan.run(np.array(given, dtype=np.uint64), np.ones(1, dtype=np.uint64))[:, 0].astype(np.bool_)


@lru_cache(maxsize=4)
def rulebook_of(setup: Setup) -> Rulebook:
    return Rulebook(setup)


def in_sky_order(visible: Collection[int]) -> list[int]:
    """Clockwise, from the first sector after those that are out of sight."""
    ordered = sorted(visible)
    first = max((at for at, sector in enumerate(ordered) if sector - 1 not in visible), default=0)
    return ordered[first:] + ordered[:first]
