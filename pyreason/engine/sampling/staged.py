"""Sampling a program whose choices come in stages, or whose weights hang on several atoms at once."""

from math import log
from typing import NamedTuple

import numpy as np

from pyreason.engine.counting.diagram import Floats
from pyreason.engine.counting.stages import Indices, Stages
from pyreason.engine.counting.weighing import Weigher
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.sampling.cross_entropy import CrossEntropyFit
from pyreason.engine.sampling.importance import with_missed_regions
from pyreason.engine.sampling.mixture import Draws
from pyreason.engine.sampling.modes import ModeSearch
from pyreason.engine.sampling.sample import WANTED, Sample, effective, log_sum, resampled
from pyreason.engine.sampling.sampled import Sampled
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Worlds, popcount, unpack

# Work is counted in candidates times gates.
_MOST_SAMPLING_WORK = 3_500_000_000
_MOST_FOR_CLINGO = 60_000
_MOST_GATES_FOR_REGIONS = 1_000
_MOST_DRAWS = 600_000
_TRIAL, _BATCH = 8_192, 24_576
_LEAST_FITS, _MOST_FITS = 3, 5
_GOOD = 0.15  # a batch that is worth this share of its size leaves little to learn


class _Batch(NamedTuple):
    draws: Draws
    worlds: Worlds
    """All candidates."""
    log_weights: Floats
    """Minus infinity for a candidate that breaks a constraint."""

    @property
    def passing(self) -> Indices:
        return np.flatnonzero(self.log_weights > -np.inf)

    @property
    def good(self) -> bool:
        return effective(self.log_weights[self.passing]) > _GOOD * self.worlds.size


def sampled_in_stages(program: Program, assumptions: list[int], stages: Stages, seed: int = 0) -> Knowledge:
    sampler = StagedSampler(program, assumptions, stages, seed)
    sample = sampler.sample()
    knowledge = Sampled(program, assumptions, sample, sampler.witnesses)
    # The sampler for regions does not know of stages, so a large program with some relies on the search for modes.
    if not stages.later or len(program.circuit.gates) <= _MOST_GATES_FOR_REGIONS:
        return with_missed_regions(knowledge, stages.filter)
    knowledge.use(sample._replace(trusted=sample.trusted and sampler.lost_share(sample) < sample.error))
    return knowledge


class StagedSampler:
    def __init__(self, program: Program, assumptions: list[int], stages: Stages, seed: int = 0) -> None:
        self._program, self._assumptions, self._stages = program, assumptions, stages
        modes = ModeSearch(program, assumptions, stages.layout)
        self._weigher, self._fit = Weigher(program, assumptions), CrossEntropyFit(program, stages)
        self._random = np.random.default_rng(seed)
        blind = self._batch(_TRIAL // 2)
        self._fit.start(modes, self._often_broken(blind), self._random)
        early = [blind]
        for done in range(1, _MOST_FITS + 1):
            trial = self._batch(_TRIAL)
            if sum(len(batch.passing) for batch in early) < _TRIAL // 2:
                early.append(trial)
            self._fit.learn(trial.draws, trial.log_weights)
            if done >= _LEAST_FITS and trial.good:
                break
        self.witnesses = Worlds.joined([batch.worlds.take(batch.passing) for batch in early])
        logs = np.concatenate([batch.log_weights[batch.passing] for batch in early])
        self._witness_log_masses = logs - log(sum(batch.worlds.size for batch in early))

    def lost_share(self, sample: Sample) -> float:
        """The most weight that the early draws put on something that the fitted mixture no longer draws."""
        shares = np.exp(np.minimum(self._witness_log_masses - (sample.log_mass or 0), 0))
        heavy = np.flatnonzero(shares > sample.error / 10 / len(shares))
        counts, witnesses = popcount(sample.worlds.bits), self.witnesses.take(heavy)
        lost = np.vstack([witnesses.bits[counts == 0], ~witnesses.bits[counts == sample.worlds.size]])
        return float((unpack(lost[lost.any(axis=1)], witnesses.size) @ shares[heavy]).max(initial=0))

    def sample(self, wanted: int = WANTED) -> Sample:
        most = min(_MOST_DRAWS, _MOST_SAMPLING_WORK / (len(self._program.circuit.gates) or 1)) * wanted / WANTED
        parts: list[Worlds] = []
        log_weights, about, masses = np.zeros(0), 0.0, []
        while True:
            batch = self._batch(_BATCH)
            if not len(passing := batch.passing):
                raise OutOfBudgetError("its draws find no world")
            parts.append(batch.worlds)
            masses.append(log_sum(batch.log_weights))
            about += np.exp(np.minimum(-batch.draws.log_chances[passing], 600)).sum() / _BATCH
            log_weights = np.concatenate([log_weights, _levelled(batch.log_weights)])
            if effective(log_weights) >= wanted or len(parts) * _BATCH >= most:
                break
            if not batch.good:
                self._fit.learn(batch.draws, batch.log_weights)
        # A poor sample is kept, with its large error, only where clingo could not list the worlds instead.
        if effective(log_weights) < wanted / 50 and about / len(parts) < _MOST_FOR_CLINGO:
            raise OutOfBudgetError("its draws are poor, and there seem to be few worlds")
        return resampled(parts, log_weights, log_sum(np.array(masses)) - log(len(log_weights)), self._random)

    def _batch(self, size: int) -> _Batch:
        draws = self._fit.mixture.draw(size, self._random)
        worlds, passing, _ = self._stages.filter(draws.choices)
        log_weights = self._weigher.log_weights(worlds) - draws.log_chances
        return _Batch(draws, worlds, np.where(unpack(passing, size), log_weights, -np.inf))

    def _often_broken(self, trial: _Batch) -> list[int]:
        if len(trial.passing) > trial.worlds.size / 2:
            return []
        constraints = [*self._program.circuit.required, *self._assumptions]
        kept = popcount(Evaluator(self._program, constraints, self._assumptions)(trial.worlds))
        return [constraints[index] for index in np.flatnonzero(kept < trial.worlds.size / 2)]


def _levelled(log_weights: Floats) -> Floats:
    """Scaled so that each batch brings the same variance. One from a better mixture then counts for more."""
    shifted = log_weights - log_weights.max()
    levelled: Floats = shifted - np.log(np.exp(2 * shifted).sum()) / 2
    return levelled
