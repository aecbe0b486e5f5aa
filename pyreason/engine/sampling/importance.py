"""Importance sampling, for worlds that are too many to count.

Candidates are drawn from a proposal, tested by the whole circuit, and weighted by their own weight over their
chance of being drawn. Before that, the proposal is tilted towards where the weight lies (the cross-entropy method).
"""

from math import exp, log
from typing import NamedTuple

import numpy as np

from pyreason.engine.counting.automata import automata
from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.weighing import Weigher
from pyreason.engine.ground.program import Program
from pyreason.engine.sampling.proposal import Proposal
from pyreason.engine.sampling.regions import Region, stratified
from pyreason.engine.sampling.sample import FEWEST, WANTED, Sample, effective, log_sum, resampled, tempered
from pyreason.engine.sampling.sampled import Sampled
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Worlds, unpack

_BATCH = 1 << 14
_USUAL_TILTS, _MOST_TILTS = 8, 24
_FIRST_CHANGES = 4
_MOST_WORK = 1_500_000_000
_CLINGO_WORK = 15_000  # what it costs to put one candidate to clingo
_BROKEN = 4.0  # while tilting, each broken constraint takes this much off a candidate's log weight
_FORBIDDEN = 100.0


class _Batch(NamedTuple):
    worlds: Worlds
    """The candidates that passed."""
    log_weights: Floats
    choices: Choices
    """All candidates."""
    scores: Floats
    """For all candidates, how near they came to being a likely world."""


class ImportanceSampler:
    """Raises OutOfBudgetError where the proposal is too far off to be of use."""

    def __init__(
        self,
        program: Program,
        assumptions: list[int],
        test: RejectionFilter,
        seed: int = 0,
        within: Region | None = None,
    ) -> None:
        machines = automata(test.layout)
        if machines is None:
            raise OutOfBudgetError
        self._filter, self._weigher = test, Weigher(program, assumptions)
        self._proposal = Proposal(test.layout, machines)
        self._cost = self._proposal.cost + len(program.circuit.gates) // 16 + len(program.weights)
        self._random = np.random.default_rng(seed)
        self._work = 0
        self._size = _BATCH if test.decisive else _BATCH // 8
        self.about = 0.0
        """Roughly how many worlds there are."""
        self._within = within
        if within:
            self._start_near(within.starts(test.layout))
        self._last = self._tilt()

    @property
    def promising(self) -> bool:
        """Whether the work that is left should be enough, at the rate of the last batch."""
        batches = (_MOST_WORK - self._work) / (self._size * self._cost)
        return effective(self._last.log_weights) * batches >= WANTED

    def _start_near(self, worlds: Choices) -> None:
        """So near that a draw differs from them in only a few layers. The tilts then widen as far as they may."""
        others = min(0.5, _FIRST_CHANGES / len(worlds))
        pairs = zip(worlds, self._proposal.tilts, strict=True)
        self._proposal.tilt(
            [np.bincount(own, minlength=len(tilt)) / len(own) + others / len(tilt) for own, tilt in pairs]
        )

    def _tilt(self) -> _Batch:
        batch = self._batch()
        for done in range(_MOST_TILTS):
            good = 1 / 4 if done < _USUAL_TILTS or self._within else 1 / 50
            if effective(batch.log_weights) > self._size * good or not len(batch.scores) or self._work > _MOST_WORK / 3:
                break
            weights = tempered(batch.scores)
            factors = []
            for values, tilt in zip(batch.choices, self._proposal.tilts, strict=True):
                drawn = (np.bincount(values, minlength=len(tilt)) + 1) / len(values)
                wanted = np.bincount(values, weights, len(tilt)) + 0.02 / len(tilt)  # keeps rare values in play
                factors.append(np.clip(wanted / drawn, 0.1, 10) ** 0.7)
            self._proposal.tilt(factors)
            batch = self._batch()
        return batch

    def _batch(self) -> _Batch:
        choices, log_chances = self._proposal.draw(self._size, self._random)
        self._work += self._size * self._cost
        candidates, passing, failures = self._filter(choices)
        scores = self._weigher.log_weights(candidates) - log_chances
        if self._within:
            passing &= (inside := self._within.column(candidates))
            scores -= _FORBIDDEN * ~unpack(inside, candidates.size)
        passed = np.flatnonzero(unpack(passing, candidates.size))
        shares = np.ones(len(passed))
        if not self._filter.decisive:
            self._work += _CLINGO_WORK * len(passed)
            shares = self._filter.shares(candidates.take(passed), choices[:, passed])
            scores[passed] += np.log(np.where(shares > 0, shares, exp(-_BROKEN)))
            passed, shares = passed[shares > 0], shares[shares > 0]
        self.about = float((shares * np.exp(np.minimum(-log_chances[passed], 600))).sum() / self._size)
        broken = unpack(failures, candidates.size).sum(axis=0)
        penalty = _BROKEN if len(passed) < self._size / 50 else _FORBIDDEN
        return _Batch(candidates.take(passed), scores[passed], choices, scores - penalty * broken)

    def sample(self) -> Sample:
        """Raises OutOfBudgetError if no draw is a world."""
        parts, log_weights = [self._last.worlds], self._last.log_weights
        while (worth := effective(log_weights)) < WANTED and self._work < _MOST_WORK:
            if len(parts) >= 4 and worth * _MOST_WORK / self._work < FEWEST:
                break
            batch = self._batch()
            parts.append(batch.worlds)
            log_weights = np.concatenate([log_weights, batch.log_weights])
        if not worth:
            raise OutOfBudgetError
        return resampled(parts, log_weights, log_sum(log_weights) - log(len(parts) * self._size), self._random)


def with_missed_regions(knowledge: Sampled, test: RejectionFilter) -> Sampled:
    """Sample what its sample missed, and join the two."""

    def sample_of(region: Region) -> Sample:
        return ImportanceSampler(knowledge.program, knowledge.assumptions, test, within=region).sample()

    knowledge.use(stratified(knowledge.sample, Region.missed_by(knowledge), sample_of))
    return knowledge
