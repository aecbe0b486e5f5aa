"""Modes of the weights: worlds in which many heavy ones hold at once, found by randomised greedy MaxSAT.

Such worlds can have most of the weight and yet be far too rare to be drawn by chance, and a sample cannot tell that it
missed them. Each search wishes for the heavy weights in another order, and keeps each wish that fits the earlier ones.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import inf, log
from statistics import fmean
from typing import Any

import numpy as np
from clingo import HeuristicType

from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.layers import Layout
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError, Solver

_MODES = 30
_CHANGES = 4
_FIRST_CONFLICTS, _CONFLICTS = 50_000, 3_000


class WorldFinder(Solver):
    """clingo's worlds, as the value of each layer."""

    def __init__(self, program: Program, assumptions: list[int], layout: Layout) -> None:
        self._layers, self._places = layout.layers, layout.places()
        super().__init__(program, [*self._places, *(literal for literal, _ in program.weights)])
        self.require(assumptions)
        self._true: set[int] = set()

    def world(self, assumptions: Sequence[int] = (), conflicts: int = _FIRST_CONFLICTS) -> list[int]:
        """Raises OutOfBudgetError unless it finds one."""
        true = self.model(assumptions, conflicts)
        if true is None:
            raise OutOfBudgetError
        self._true, values = true, dict(map(self._places.__getitem__, true & self._places.keys()))
        return [values.get(depth, layer.values - 1) for depth, layer in enumerate(self._layers)]


class ModeSearch(WorldFinder):
    def __init__(self, program: Program, assumptions: list[int], layout: Layout) -> None:
        super().__init__(program, assumptions, layout)
        options: Any = self._control.configuration.solver
        options.heuristic = "Domain"
        self._wishes: list[int] = []
        self._searches = 0
        self._worlds = [self.world()]

    def find(
        self, heavy: Mapping[int, float], families: Iterable[Sequence[int]], random: np.random.Generator
    ) -> Choices:
        """It also wishes that some `families` of later layers stay closed, which makes worlds plain and varied."""
        picks = ([variable for depth in family for variable in self._layers[depth].variables] for family in families)
        closed = [-self.define(1, own) for own in picks]
        usual = fmean(map(log, heavy.values())) if heavy else 1.0
        turns: Counter[int] = Counter()
        for number in range(_MODES):
            urges = {literal: log(factor) * random.uniform(0.3, 1) for literal, factor in heavy.items()}
            urges |= {literal: usual * random.uniform(-2.5, 1) for literal in closed}
            if number % 2 and (rivals := [literal for literal in heavy if literal in self._true]):
                # Lighter weights may together outweigh one that rules them out, so that one waits until last.
                urges[max(rivals, key=lambda literal: urges[literal] * random.random())] = -inf
            if heavy:  # the most neglected goes first
                urges[min(heavy, key=lambda literal: (turns[literal], -heavy[literal]))] = inf
            wishes = [*sorted(urges, key=urges.__getitem__, reverse=True), *self._changes(random)]
            for some in (wishes, wishes[: len(wishes) // 4]):
                with suppress(OutOfBudgetError):
                    self._prefer(some)
                    self._worlds.append(self.world((), _CONFLICTS))
                    break
            turns.update({*self._true, *wishes[:1]})
        return np.array(self._worlds, dtype=np.int16).T

    def _changes(self, random: np.random.Generator) -> list[int]:
        """Wishes to differ from the last world, since clingo would otherwise meet a constraint the same way again."""
        true = sorted(self._true & self._places.keys())
        return [-true[index] for index in random.permutation(len(true))[:_CHANGES]]

    def _prefer(self, wishes: list[int]) -> None:
        """clingo decides on these first, in this order, and so gives one up only where the earlier ones forbid it."""
        levels = dict.fromkeys(self._wishes, 0) | {wish: len(wishes) - rank for rank, wish in enumerate(wishes)}
        self._wishes, self._searches = wishes, self._searches + 1
        with self._control.backend() as backend:
            for wish, level in levels.items():
                backend.add_heuristic(abs(wish), HeuristicType.Level, level, self._searches, [])
                backend.add_heuristic(
                    abs(wish), HeuristicType.Sign, wish // abs(wish) * bool(level), self._searches, []
                )
