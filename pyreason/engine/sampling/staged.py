"""Listing or sampling a program whose choices come in stages, or whose weights hang on several atoms at once."""

from collections.abc import Iterable
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from pyreason.engine.diagram import Floats
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.knowledge import Knowledge, listed
from pyreason.engine.linear import System
from pyreason.engine.program import Program
from pyreason.engine.sampling.causes import Cause, Causes
from pyreason.engine.sampling.importance import KEPT, Sample, effective, tempered
from pyreason.engine.sampling.mixture import Draws, Mixture
from pyreason.engine.sampling.stages import Stages
from pyreason.engine.sampling.witnesses import Witnessed
from pyreason.engine.screening import Screen
from pyreason.engine.solver import OutOfBudgetError
from pyreason.engine.weighing import Scales
from pyreason.engine.worlds import Worlds, popcount, unpack

# Work is counted in candidates times gates.
_MOST_LISTED, _MOST_LISTING_WORK, _MOST_SAMPLING_WORK = 2_000_000, 3_000_000_000, 5_000_000_000
_WANTED = 15_000  # effective samples: three standard errors are then under 0.015
_MOST_FOR_CLINGO = 60_000
_MOST_DRAWS = 600_000
_TRIAL, _BATCH = 1 << 13, 1 << 15
_LEAST_FITS, _MOST_FITS = 4, 9
_MOST_COMPONENTS = {0: 96, 2: 384}
"""By the round of fitting before which causes are sought. The second search knows which atoms are likely."""
_HEAVY = 2.0
_LEAST_GAIN = 0.01
_REQUIRED = 3.0  # the first odds for a cause of something that must hold
_BROKEN = 5.0


class _Batch(NamedTuple):
    draws: Draws
    worlds: Worlds
    broken: Floats
    """How many constraints each candidate breaks."""
    log_weights: Floats


def reason_in_stages(program: Program, assumptions: list[int], system: System, screen: Screen) -> Knowledge | None:
    """Raises OutOfBudgetError for a program that is better left to the other forms."""
    if not (screen.decisive and program.circuit.tight):
        raise OutOfBudgetError
    stages = Stages(program, assumptions, screen, system.fixed)
    if not (stages.later or program.weights):
        raise OutOfBudgetError
    about = stages.about()
    if about <= min(_MOST_LISTED, _MOST_LISTING_WORK / len(program.circuit.gates)):
        return listed(program, assumptions, stages.all_worlds(about))
    sampler = StagedSampler(program, assumptions, stages)
    return Witnessed(program, assumptions, sampler.sample(), sampler.witnesses)


class StagedSampler:
    def __init__(self, program: Program, assumptions: list[int], stages: Stages, seed: int = 0) -> None:
        self._program, self._assumptions, self._stages = program, assumptions, stages
        self._scales, self._mixture = Scales(program, assumptions), Mixture(stages)
        self._random = np.random.default_rng(seed)
        layers = stages.layout.layers
        chances = {variable: 1 / (layer.values + 0.01) for layer in layers for variable in layer.variables}
        # First meet the constraints alone, which gives worlds of every kind. Only then lean towards the weights.
        trial = self._batch(_TRIAL)
        constraints = self._often_broken(trial)
        if constraints:
            self._add_causes(constraints, (), chances, _MOST_COMPONENTS[0], first=True)
            trial = self._batch(_TRIAL)
        self.witnesses = trial.worlds.take(np.flatnonzero(trial.broken == 0))
        self._fit(constraints, chances)

    def sample(self, wanted: int = _WANTED) -> Sample:
        most = min(_MOST_DRAWS, _MOST_SAMPLING_WORK / len(self._program.circuit.gates)) * wanted / _WANTED
        parts: list[Worlds] = []
        log_weights, about = np.zeros(0), 0.0
        while effective(log_weights) < wanted and len(parts) * _BATCH < most:
            batch = self._batch(_BATCH)
            parts.append(batch.worlds)
            about += np.exp(np.minimum(-batch.draws.log_chances[batch.broken == 0], 600)).sum() / _BATCH
            log_weights = np.concatenate([log_weights, np.where(batch.broken > 0, -np.inf, batch.log_weights)])
            if log_weights.max() == -np.inf:
                raise OutOfBudgetError
        # A poor sample is kept, with its large error, only where clingo could not list the worlds instead.
        if effective(log_weights) < wanted / 50 and about / len(parts) < _MOST_FOR_CLINGO:
            raise OutOfBudgetError
        # A batch fills whole words, so the columns can be laid end to end.
        bits = np.concatenate([part.bits for part in parts], axis=1)
        worlds = replace(parts[0], bits=bits, size=len(log_weights), weights=np.exp(log_weights - log_weights.max()))
        return Sample(worlds.draw(KEPT, self._random), min(1.0, 1.5 * sqrt(1 / effective(log_weights) + 1 / KEPT)))

    def _batch(self, size: int) -> _Batch:
        draws = self._mixture.draw(size, self._random)
        worlds, _, failures = self._stages.screen(draws.choices)
        broken = unpack(failures, size).sum(axis=0, dtype=np.float64)
        return _Batch(draws, worlds, broken, self._scales.log_weights(worlds) - draws.log_chances)

    def _fit(self, constraints: list[int], chances: dict[int, float]) -> None:
        for done in range(_MOST_FITS):
            if done in _MOST_COMPONENTS:
                sought = constraints if done else []
                self._add_causes(sought, self._program.weights, chances, _MOST_COMPONENTS[done], first=not done)
            draws, _, broken, log_weights = self._batch(_TRIAL)
            scores = log_weights - broken * (_BROKEN if (broken == 0).mean() < 0.02 else 100)
            if effective(scores) > _TRIAL * (0.3 if done >= _LEAST_FITS else 0.7) and (broken == 0).mean() > 0.3:
                break
            weights = tempered(scores)
            self._mixture.fit(draws, weights)
            chances = self._mixture.chances(draws, weights)

    def _often_broken(self, trial: _Batch) -> list[int]:
        if not trial.broken.any():
            return []
        constraints = [*self._program.circuit.required, *self._assumptions]
        kept = popcount(Evaluator(self._program, constraints, self._assumptions)(trial.worlds))
        return [constraints[index] for index in np.flatnonzero(kept < trial.worlds.size / 2)]

    def _add_causes(
        self,
        constraints: list[int],
        weights: Iterable[tuple[int, float]],
        chances: dict[int, float],
        most: int,
        first: bool,
    ) -> None:
        """The causes of heavy weights and of constraints, those that promise most first."""
        causes = Causes(self._program.circuit, self._stages, chances)
        boosts: dict[Cause, float] = {}
        for literal, factor in weights:
            for cause in causes.of(literal) if factor > _HEAVY else ():
                boosts[cause] = max(boosts.get(cause, 0), factor)
        for literal in constraints:
            found = causes.of(literal)
            for cause in (cause for cause in found if len(cause) > 1):
                boosts[cause] = _REQUIRED / sum(map(causes.chance, found))
        if first:
            for cause in (cause for cause in boosts if len(cause) == 1):
                self._mixture.favour(min(cause), boosts[cause])
        gains = {cause: boost * causes.chance(cause) for cause, boost in boosts.items() if len(cause) > 1}
        best = [cause for cause in sorted(gains, key=gains.__getitem__, reverse=True) if gains[cause] > _LEAST_GAIN]
        self._mixture.add(((cause, boosts[cause] if first else 1.0) for cause in best), causes.fit, most)
