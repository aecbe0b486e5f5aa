"""Knowledge whose odds come from a sample. States stay exact: clingo settles what the sample shows only one way."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Secrets, Tally
from pyreason.engine.worlds import Worlds, popcount

KEPT = 1 << 16
GOOD_ERROR = 0.018
FEWEST = 400
"""Below this many effective draws, a few have all the weight, and say little about those that were not made."""


class Sampled(Knowledge):
    """The worlds of the `sample` are equally weighted. `witnesses` are further ones, whatever their weights.

    A weighted sample seldom holds an unlikely world, and clingo is slow to find each one. They spare it most of that.
    """

    def __init__(
        self, program: Program, assumptions: Sequence[int], sample: Worlds, error: float, *witnesses: Worlds
    ) -> None:
        super().__init__(program, assumptions)
        self.worlds, self.sample, self.error, self._witnesses = None, sample, min(1.0, error), witnesses
        self.states |= {TRUE: "yes", FALSE: "no"}

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        size, counts = self.sample.size, popcount(self.evaluate(literals, self.sample))
        seen = counts + sum(popcount(self.evaluate(literals, each)) for each in self._witnesses)
        varied = (seen > 0) & (seen < size + sum(each.size for each in self._witnesses))
        self.states |= dict.fromkeys(compress(literals, varied), "open")
        # Each of the others has been seen one way, so only the other way has to be searched for.
        others = (-literal if times else literal for literal, times in zip(literals, seen, strict=True))
        if unseen := {each: other for each, other in zip(literals, others, strict=True) if each not in self.states}:
            possible = self._solver(list(unseen.values())).possible()
            for literal, other in unseen.items():
                self.states[literal] = "open" if other in possible else "no" if other == literal else "yes"
        odds = zip(map(self.states.__getitem__, literals), (counts.clip(0.5, size - 0.5) / size).tolist(), strict=True)
        return [Tally(state, p if state == "open" else float(state == "yes"), None) for state, p in odds]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self.sample.draw(most, np.random.default_rng(seed))

    def secrets(self) -> Secrets:
        return self._numbered(self.sample, self._witnesses)


def normalised(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max(initial=-np.inf))
    return weights / (weights.sum() or 1)


def effective(log_weights: Floats) -> float:
    """How many equally weighted draws these are worth (Kish)."""
    return 1 / float(np.square(normalised(log_weights)).sum() or np.inf)


def drawn_rows(odds: NDArray[Any], random: np.random.Generator) -> Choices:
    """A row for each column, by these odds, which are used up."""
    for row in range(1, len(odds)):
        odds[row] += odds[row - 1]
    points = (1 - random.random(odds.shape[1], dtype=np.float32)) * odds[-1]
    rows: Choices = (odds[:-1] < points).sum(axis=0, dtype=np.int16)
    return rows
