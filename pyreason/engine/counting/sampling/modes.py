"""Modes of the weights: worlds in which many heavy ones hold at once, found by randomised greedy MaxSAT.

Such worlds can have most of the weight and yet be far too rare to be drawn by chance, and a sample cannot tell that it
missed them. Each search wishes for the heavy weights in another order, and keeps each wish that fits the earlier ones.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf, log
from statistics import fmean

import numpy as np

from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.layers import Layout
from pyreason.engine.program import Program
from pyreason.engine.solver import OutOfBudgetError, Solver

_MODES = 30
_CHANGES = 4
_FIRST_CONFLICTS, _CONFLICTS = 50_000, 1_000


class WorldFinder:
    """clingo's worlds, as the value of each layer."""

    def __init__(self, program: Program, assumptions: list[int], layout: Layout) -> None:
        self._layers, self._places = layout.layers, layout.places()
        self._solver = Solver(program, self._places)
        self._solver.require(assumptions)

    def world(self, wishes: list[int], conflicts: int = _FIRST_CONFLICTS) -> list[int]:
        """Raises OutOfBudgetError unless it finds one."""
        true = self._solver.model(wishes, conflicts)
        if true is None:
            raise OutOfBudgetError
        values = dict(map(self._places.__getitem__, true))
        return [values.get(depth, layer.values - 1) for depth, layer in enumerate(self._layers)]


class ModeSearch(WorldFinder):
    def __init__(self, program: Program, assumptions: list[int], layout: Layout) -> None:
        super().__init__(program, assumptions, layout)
        self._cores: dict[int, list[set[int]]] = defaultdict(list)
        """For each wish, sets of others that rule it out."""
        self._worlds = [self.world([])]

    def find(
        self, heavy: Mapping[int, float], families: Iterable[Sequence[int]], random: np.random.Generator
    ) -> Choices:
        """It also wishes that some `families` of later layers stay closed, which makes worlds plain and varied."""
        picks = ([variable for depth in family for variable in self._layers[depth].variables] for family in families)
        closed = [-self._solver.define(1, own) for own in picks]
        usual = fmean(map(log, heavy.values())) if heavy else 1.0
        turns: Counter[int] = Counter()
        kept: list[int] = []
        for number in range(_MODES):
            urges = {literal: log(factor) * random.uniform(0.3, 1) for literal, factor in heavy.items()}
            urges |= {literal: usual * random.uniform(-2.5, 1) for literal in closed}
            if number % 2 and (rivals := [literal for literal in kept if literal in heavy]):
                # Lighter weights may together outweigh one that rules them out, so that one waits until last.
                urges[max(rivals, key=lambda literal: urges[literal] * random.random())] = -inf
            if heavy:  # the most neglected goes first
                urges[min(heavy, key=lambda literal: (turns[literal], -heavy[literal]))] = inf
            wishes = sorted(urges, key=urges.__getitem__, reverse=True)
            kept = self._grant([*wishes, *self._changes(random)])
            turns.update({*kept, *wishes[:1]})
        return np.array(self._worlds, dtype=np.int16).T

    def _changes(self, random: np.random.Generator) -> list[int]:
        """Wishes to differ from the last world, since clingo would otherwise meet a constraint the same way again."""
        pairs = zip(self._layers, self._worlds[-1], strict=True)
        true = [layer.variables[value] for layer, value in pairs if value < len(layer.variables)]
        return [-true[index] for index in random.permutation(len(true))[:_CHANGES]]

    def _grant(self, wishes: list[int]) -> list[int]:
        """Find a world with each wish that fits the earlier ones, and return those.

        All are tried at once, less those that a known core rules out, since a failure costs far less than a model.
        """
        while True:
            kept: dict[int, None] = {}
            for wish in wishes:
                if not any(kept.keys() >= others for others in self._cores[wish]):
                    kept[wish] = None
            try:
                self._worlds.append(self.world(list(kept), _CONFLICTS))
                return list(kept)
            except OutOfBudgetError:
                if not kept:
                    return []
                if not (core := kept.keys() & self._solver.core):  # it ran out of conflicts
                    wishes = list(kept)[: len(kept) // 2]
                for wish in core:
                    self._cores[wish].append(core - {wish})
