"""Knowledge whose odds come from a sample. States stay exact: clingo settles what the sample shows only one way."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.counting.layers import Choices
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.worlds import Floats, Truth, Worlds, popcount
from pyreason.limits import MAX_SECRETS

KEPT = 1 << 16


class Sampled(Knowledge):
    """The worlds of the `sample` are equally weighted. `witnesses` are further ones, whatever their weights.

    A weighted sample seldom holds an unlikely world, and clingo is slow to find each one. They spare it most of that.
    """

    def __init__(self, program: Program, sample: Worlds, error: float, *witnesses: Worlds) -> None:
        super().__init__(program)
        self.sample = sample
        self.error = min(1.0, error)
        self._seen = Worlds.joined([sample, *witnesses])
        self.states |= {TRUE: "yes", FALSE: "no"}

    def _count(self, literals: Sequence[int]) -> Iterable[tuple[None, float]]:
        columns = self._evaluate(literals, self._seen)
        unseen = {}
        for literal, times in zip(literals, popcount(columns).tolist(), strict=True):
            if 0 < times < self._seen.size:
                self.states[literal] = "open"
            elif literal not in self.states:  # it has been seen one way, so only the other has to be searched for
                unseen[literal] = -literal if times else literal
        possible = self._solver(list(unseen.values())).possible() if unseen else ()
        for literal, other in unseen.items():
            self.states[literal] = "open" if other in possible else "no" if other == literal else "yes"
        size = self.sample.size
        drawn = self.sample.everything()
        return [(None, p) for p in (popcount(columns[:, : len(drawn)] & drawn).clip(0.5, size - 0.5) / size).tolist()]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self.sample.draw(most, np.random.default_rng(seed))

    def _count_secrets(self, seen: Truth) -> int:
        seen = self._distinct_secrets(self._seen)[0]
        return seen.shape[1] if seen.shape[1] > MAX_SECRETS else super()._count_secrets(seen)


def normalised(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max(initial=-np.inf))
    return weights / (weights.sum() or 1)


def effective(log_weights: Floats) -> float:
    """How many equally weighted draws these are worth (Kish)."""
    return 1 / float(np.square(normalised(log_weights)).sum() or np.inf)


def drawn_rows(odds: NDArray[Any], random: np.random.Generator) -> Choices:
    """A row for each column, by these odds, which are left as running totals."""
    for row in range(1, len(odds)):
        odds[row] += odds[row - 1]
    points = (1 - random.random(odds.shape[1], dtype=np.float32)) * odds[-1]
    rows: Choices = (odds[:-1] < points).sum(axis=0, dtype=np.int16)
    return rows
