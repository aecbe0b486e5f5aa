"""The regions that a sample missed: worlds with a literal that clingo finds possible, and that was hardly ever drawn.

A sample cannot tell whether such a region is light, or is heavy and cut off from the rest. So it is sampled by itself,
starting from worlds that clingo finds in it, and the parts are joined by their weights (stratified sampling).
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from math import log, sqrt

import numpy as np

from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.layers import Layout
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.sampling.modes import WorldFinder
from pyreason.engine.sampling.sample import KEPT, Sample, log_sum
from pyreason.engine.sampling.sampled import Sampled
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Bits, Worlds, popcount

_RARE, _RARE_TOGETHER = 1e-4, 0.01
_MOST_STRATA = 6
_NEGLIGIBLE = 1e-5  # of the weight: even a poor estimate of so light a stratum does no harm
_MOST_STARTS = 16


class Region:
    """The worlds in which any of these literals is true."""

    def __init__(self, program: Program, assumptions: list[int], literals: Sequence[int]) -> None:
        self._program, self._assumptions, self.literals = program, assumptions, literals
        self._evaluator = Evaluator(program, literals, assumptions)

    @classmethod
    def missed_by(cls, knowledge: Sampled) -> "Region":
        program = knowledge.program
        atoms = [*program.world_atoms.values(), *(literal for literal, _ in program.weights)]
        tallies = zip(atoms, knowledge.tally(atoms), strict=True)
        possible = [sign * atom for atom, tally in tallies if tally.state == "open" for sign in (1, -1)]
        return cls(program, knowledge.assumptions, possible).rare_in(knowledge.sample.worlds)

    def rare_in(self, worlds: Worlds) -> "Region":
        shares = popcount(self._evaluator(worlds)) / worlds.size
        # Where a cell has thousands of values, each is rare, and only those that were never drawn can have been missed.
        rare = shares <= (_RARE if shares[shares <= _RARE].sum() < _RARE_TOGETHER else 0)
        return Region(self._program, self._assumptions, list(compress(self.literals, rare)))

    def column(self, worlds: Worlds) -> Bits:
        column: Bits = np.bitwise_or.reduce(self._evaluator(worlds), axis=0)
        return column

    def starts(self, layout: Layout) -> Choices:
        """A world for each of a few literals, which are spread over them all."""
        finder = WorldFinder(self._program, self._assumptions, layout)
        some = self.literals[:: -(-len(self.literals) // _MOST_STARTS)]
        return np.array([finder.world([literal]) for literal in some], dtype=np.int16).T


def stratified(sample: Sample, missed: Region, sample_of: Callable[[Region], Sample]) -> Sample:
    """Of samples that know their mass. Each stratum is what the one before it missed."""
    strata: list[Sample] = []
    while missed.literals and len(strata) < _MOST_STRATA:
        try:
            inner = sample_of(missed)
        except OutOfBudgetError:
            break
        assert sample.log_mass is not None
        outer = sample.worlds.where(~missed.column(sample.worlds))
        strata.append(sample._replace(worlds=outer, log_mass=sample.log_mass + log(outer.size / sample.worlds.size)))
        sample, missed = inner, missed.rare_in(inner.worlds)
    if not strata:
        return sample._replace(trusted=sample.trusted and not missed.literals)
    strata.append(sample)
    masses = np.array([stratum.log_mass for stratum in strata], dtype=np.float64)
    shares = list(zip(strata, np.exp(masses - log_sum(masses)).tolist(), strict=True))
    parts = [
        replace(each.worlds, weights=np.full(each.worlds.size, share / each.worlds.size)) for each, share in shares
    ]
    # The variance of any odds is at most a quarter of the largest share over its stratum's effective size.
    error = sqrt(max(each.error**2 * share for each, share in shares) + 1.5**2 / KEPT)
    trusted = not missed.literals and all(each.trusted or share < _NEGLIGIBLE for each, share in shares)
    return Sample(Worlds.joined(parts).draw(KEPT, np.random.default_rng(0)), error, trusted, log_sum(masses))
