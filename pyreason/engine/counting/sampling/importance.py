"""Importance sampling, for worlds that are too many to count.

Candidates are drawn from a proposal, screened by the whole circuit, and weighted by their own weight over their
chance of being drawn. Before that, the proposal is tilted towards where the weight lies (the cross-entropy method).
"""

from dataclasses import replace
from math import exp, inf, log, sqrt
from typing import NamedTuple

import numpy as np

from pyreason.engine.counting.automata import automata
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.sampling.proposal import Proposal
from pyreason.engine.counting.screening import Screen
from pyreason.engine.program import Program
from pyreason.engine.solver import OutOfBudgetError
from pyreason.engine.weighing import Scales
from pyreason.engine.worlds import Worlds, unpack

KEPT = 1 << 16
_WANTED = 12_000  # effective samples: three standard errors are then under 0.015
_BATCH = 1 << 14
_MOST_TILTS = 8
_MOST_WORK = 1_500_000_000
_CLINGO_WORK = 15_000  # what it costs to put one candidate to clingo
_BROKEN = 4.0  # while tilting, each broken constraint takes this much off a candidate's log weight


class Sample(NamedTuple):
    worlds: Worlds
    """Equally weighted."""
    error: float
    """Three standard errors of odds near one half."""


class _Batch(NamedTuple):
    worlds: Worlds
    """The candidates that passed."""
    log_weights: Floats
    choices: Choices
    """All candidates."""
    scores: Floats
    """For all candidates, how near they came to being a likely world."""


class Sampler:
    """Raises OutOfBudgetError where the proposal is too far off to be of use."""

    def __init__(self, program: Program, assumptions: list[int], screen: Screen) -> None:
        machines = automata(screen.layout)
        if machines is None:
            raise OutOfBudgetError
        self._screen, self._scales = screen, Scales(program, assumptions)
        self._proposal = Proposal(screen.layout, machines)
        self._cost = self._proposal.cost + len(program.circuit.gates) // 16 + len(program.weights)
        self._random = np.random.default_rng(0)
        self._work = 0
        self._size = _BATCH if screen.decisive else _BATCH // 8
        self.about = 0.0
        """Roughly how many worlds there are."""
        self._batches = [self._tilt()]

    @property
    def promising(self) -> bool:
        """Whether the work that is left should be enough, at the rate of the last batch."""
        batches = (_MOST_WORK - self._work) / (self._size * self._cost)
        return effective(self._batches[-1].log_weights) * batches >= _WANTED

    def _tilt(self) -> _Batch:
        batch = self._batch()
        for _ in range(_MOST_TILTS):
            if effective(batch.log_weights) > self._size / 4 or not len(batch.scores) or self._work > _MOST_WORK / 3:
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
        candidates, passing, failures = self._screen(choices)
        scores = self._scales.log_weights(candidates) - log_chances
        passed = np.flatnonzero(unpack(passing, candidates.size))
        shares = np.ones(len(passed))
        if not self._screen.decisive:
            self._work += _CLINGO_WORK * len(passed)
            shares = self._screen.shares(candidates.take(passed), choices[:, passed])
            scores[passed] += np.log(np.where(shares > 0, shares, exp(-_BROKEN)))
            passed, shares = passed[shares > 0], shares[shares > 0]
        self.about = float((shares * np.exp(np.minimum(-log_chances[passed], 600))).sum() / self._size)
        broken = unpack(failures, candidates.size).sum(axis=0)
        penalty = _BROKEN if len(passed) < self._size / 50 else 100.0
        return _Batch(candidates.take(passed), scores[passed], choices, scores - penalty * broken)

    def sample(self) -> Sample:
        kept = [(batch.worlds, batch.log_weights) for batch in self._batches]
        log_weights = kept[0][1]
        while (worth := effective(log_weights)) < _WANTED and self._work < _MOST_WORK:
            if len(kept) >= 4 and worth * _MOST_WORK / self._work < _WANTED / 30:
                break
            kept.append(self._batch()[:2])
            log_weights = np.concatenate([log_weights, kept[-1][1]])
        if worth < _WANTED / 30:
            raise OutOfBudgetError
        worlds = replace(Worlds.joined([part for part, _ in kept]), weights=np.exp(log_weights - log_weights.max()))
        return Sample(worlds.draw(KEPT, self._random), 1.5 * sqrt(1 / worth + 1 / KEPT))


def effective(log_weights: Floats) -> float:
    """How many equally weighted samples these are worth (Kish)."""
    weights = np.exp(log_weights - log_weights.max(initial=-inf))
    return float(weights.sum() ** 2 / (weights @ weights)) if len(weights) else 0.0


def tempered(scores: Floats, say: float = 1 / 40) -> Floats:
    """Weights that sum to 1, flattened until this share of the candidates has a say."""
    while effective(scores) < len(scores) * say:
        scores = scores * 0.8
    weights: Floats = np.exp(scores - scores.max() - log(np.exp(scores - scores.max()).sum()))
    return weights
