"""Worlds that a blind draw would miss, found by clingo: those with many heavy weights, and those with a rare cell.

Such worlds can have most of the weight and yet be far too rare to be drawn by chance, and a sample cannot tell that it
missed them. So the samplers start from them too.
"""

from collections.abc import Iterator, Sequence
from math import inf, log

import numpy as np
from clingo import HeuristicType

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.candidates import Candidates
from pyreason.engine.counting.diagram import Choices
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError, Solver

MOST_REGIONS = 64
_HEAVY = 4.0
_SEARCHES = 50
_CONFLICTS, _SCATTERING = 3_000, 60


class WorldFinder(Solver):
    """Gives clingo's worlds as the value of each layer."""

    def __init__(self, candidates: Candidates, random: np.random.Generator) -> None:
        program, self._random = candidates.program, random
        self._layers, self._places = candidates.layout.layers, candidates.layout.places()
        self._heavy = {literal: log(factor) for literal, factor in program.weights if factor > _HEAVY}
        self._later = candidates.later
        super().__init__(program, [TRUE, *self._places, *self._heavy], ["--heuristic=Domain"])
        self.require(candidates.assumptions)
        self._wishes: list[int] = []
        self._searches = 0

    def modes(self) -> Choices:
        """Randomised greedy MaxSAT: each search keeps each wish for a heavy weight that fits the earlier ones."""
        if (true := self.model()) is None:
            raise NoWorldError
        found, uniform, heavy = [self._values(true)], self._random.uniform, self._heavy
        # Wishing that a family of later layers stays closed makes the worlds plain and varied.
        families: dict[int, list[int]] = {}
        for depth, later in self._later.items():
            families.setdefault(later.picks, []).extend(self._layers[depth].variables)
        closed = [-self.define(1, variables) for variables in families.values()]
        usual, turns = np.mean([*heavy.values()] or 1), dict.fromkeys(sorted(heavy, key=lambda each: -heavy[each]), 0)
        for number in range(_SEARCHES):
            urges = {literal: amount * uniform(0.3, 1) for literal, amount in heavy.items()}
            urges |= {literal: usual * uniform(-2.5, 1) for literal in closed}
            if number % 2 and (rivals := sorted(true & heavy.keys())):
                # Lighter weights may together outweigh one that rules them out, so that one waits until last.
                urges[max(rivals, key=lambda literal: urges[literal] * uniform())] = -inf
            if heavy:  # the most neglected goes first
                urges[min(turns, key=turns.__getitem__)] = inf
            wishes = sorted(urges, key=urges.__getitem__, reverse=True)
            # Without wishes to differ from the last world, clingo would meet a constraint the same way again.
            wishes += (-self._random.permutation(sorted(true & self._places.keys()))[:4]).tolist()
            found.append(self._values(true := self._wished(wishes)))
            for literal in turns.keys() & {*true, *wishes[:1]}:
                turns[literal] += 1
        return np.column_stack(found)

    def scattered(self, count: int) -> Choices:
        """Worlds that meet random wishes. They are far apart, and no fair sample."""
        found = []
        for _ in range(count):
            variables = self._random.permutation(list(self._places))[:_SCATTERING]
            found.append(
                self._values(self._wished((variables * self._random.choice([1, -1], len(variables))).tolist()))
            )
        return np.column_stack(found)

    def covering(self, literals: Sequence[int]) -> Iterator[Choices]:
        """Worlds that each have some of these literals for the first time, until no other is possible."""
        self.shown, missing = [*self.shown, *literals], list(literals)
        while missing and (true := self._wished(missing[:_SCATTERING], self.define(1, missing))):
            yield self._values(true)
            missing = [literal for literal in missing if literal not in true]

    def _wished(self, wishes: list[int], *required: int) -> set[int]:
        """Where all the wishes make the search too hard, it gives up the later ones. Empty if there is no world."""
        self._prefer(wishes)
        try:
            return self.model(required, _CONFLICTS if wishes else None) or set()
        except OutOfBudgetError:
            return self._wished(wishes[: len(wishes) // 4], *required)

    def _values(self, true: set[int]) -> Choices:
        values = dict(map(self._places.__getitem__, true & self._places.keys()))
        return np.array([values.get(depth, layer.values - 1) for depth, layer in enumerate(self._layers)], np.int16)

    def _prefer(self, wishes: list[int]) -> None:
        """clingo decides on these first, in this order, and so gives one up only where the earlier ones forbid it."""
        levels = dict.fromkeys(self._wishes, 0) | {wish: len(wishes) - rank for rank, wish in enumerate(wishes)}
        self._wishes, self._searches = wishes, self._searches + 1
        with self._control.backend() as backend:
            for wish, level in levels.items():
                for kind, bias in ((HeuristicType.Level, level), (HeuristicType.Sign, wish // abs(wish) * bool(level))):
                    backend.add_heuristic(abs(wish), kind, bias, self._searches, [])
