"""The cross-entropy method: fits a `Mixture` first to the modes that clingo found, and then to its own draws."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from math import prod

import numpy as np

from pyreason.engine.counting.diagram import Floats
from pyreason.engine.counting.stages import Indices, Stages
from pyreason.engine.ground.program import Program
from pyreason.engine.sampling.causes import Cause, Tracer, holds
from pyreason.engine.sampling.components import Aims
from pyreason.engine.sampling.features import PickFeatures
from pyreason.engine.sampling.log_linear import Examples, LogLinear
from pyreason.engine.sampling.mixture import Draws, Mixture
from pyreason.engine.sampling.modes import ModeSearch
from pyreason.engine.sampling.sample import tempered

_HEAVY = 4.0
_LEAST_GAIN = 0.003  # a weight times the chance of its cause; there may be a hundred more like that cause
_STUDIED, _TRACED, _HEAVIEST = 1024, 128, 3
_MOST_CAUSES = 40
_LEAST_SHARE = 0.006
# Of the weight in which a cause holds, this much is drawn by forcing it.
_COMBINED, _LONE = 0.7, 0.3
# Lone causes share so many of the draws between them, whatever they seem to weigh.
_FIRST_EXPLORING, _EXPLORING = 0.5, 0.1
_EARLY_ROUNDS = 2


class CrossEntropyFit:
    def __init__(self, program: Program, stages: Stages) -> None:
        self._program, self._stages = program, stages
        self._heavy = {literal: factor for literal, factor in program.weights if factor > _HEAVY}
        self._later = LogLinear(stages, PickFeatures(program, stages))
        self.mixture = Mixture(stages, self._later)
        self._known: dict[Cause, None] = {}
        """The causes that have been seen. One of a single atom needs only a tilt."""
        self._lone: list[Cause] = []
        self._rounds = 0

    def start(self, modes: ModeSearch, constraints: Iterable[int], random: np.random.Generator) -> None:
        """`constraints` are those that blind draws often break."""
        families = defaultdict(list)
        for depth, family in self._later.features.families.items():
            families[family].append(depth)
        self._tracer = Tracer(self._program.circuit, self._stages, [*constraints, *self._heavy])
        traced = self._tracer(modes.find(self._heavy, families.values(), random))
        factors: dict[Cause, float] = {}
        for literal, cause in (pair for causes in traced for pair in causes.items()):
            factors[cause] = max(factors.get(cause, 0), self._heavy.get(literal, 0))
        for cause, factor in factors.items():
            if len(cause) == 1 and factor:
                self.mixture.favour(*min(cause), factor)
        self._favour_needs(traced)
        gains = {cause: factor * self._chance(cause) for cause, factor in factors.items() if len(cause) > 1}
        self._known, self._lone = dict.fromkeys(gains), self._wholes(traced)
        best = sorted((cause for cause in gains if gains[cause] > _LEAST_GAIN), key=gains.__getitem__, reverse=True)
        combined = {cause: float(np.clip(gains[cause] / (2 + gains[cause]), 0.02, 0.5)) for cause in best}
        self.mixture.aim(Aims(combined, {cause: _FIRST_EXPLORING / len(self._lone) for cause in self._lone}))

    def _favour_needs(self, traced: list[dict[int, Cause]]) -> None:
        """Free draws should come near to what meets the constraints, where they may find further ways to meet them."""
        needs = ({*chain(*(own for literal, own in causes.items() if literal not in self._heavy))} for causes in traced)
        for (depth, value), count in sorted(Counter(chain(*needs)).items()):
            self.mixture.favour(depth, value, 1 + self._stages.layout.layers[depth].values * count / len(traced))

    def _chance(self, cause: Cause) -> float:
        return prod(1 / self._stages.layout.layers[depth].values for depth, _ in cause)

    def _wholes(self, traced: Iterable[Mapping[int, Cause]]) -> list[Cause]:
        """For each world, all its causes in one, but for the weights that are not worth their own atoms."""
        wholes = []
        for causes in map(dict, traced):
            for literal in sorted(causes.keys() & self._heavy.keys(), key=self._heavy.__getitem__):
                own = causes[literal].difference(*(cause for other, cause in causes.items() if other != literal))
                if self._heavy[literal] * self._chance(own) < _LEAST_GAIN:
                    del causes[literal]
            wholes.append(Cause().union(*causes.values()))
        return list(dict.fromkeys(filter(None, wholes)))

    def learn(self, draws: Draws, log_weights: Floats) -> None:
        """From the mixture's last draws. One that is no world has a weight of 0."""
        worlds = np.flatnonzero(log_weights > -np.inf)
        if not len(worlds):
            return
        # At first a mode stands for many like it that are not drawn yet, so its weight says little.
        wanted = np.zeros(len(log_weights))
        wanted[worlds] = tempered(log_weights[worlds], 1 / 40 if self._rounds else 1 / 6)
        studied = worlds[wanted[worlds].cumsum()[:-1].searchsorted((np.arange(_STUDIED) + 0.5) / _STUDIED)]
        heaviest = worlds[np.argsort(-log_weights[worlds], kind="stable")[:_HEAVIEST]]
        traced = self._tracer(draws.choices[:, [*heaviest, *studied[:: _STUDIED // _TRACED]]])
        self._known |= dict.fromkeys(cause for causes in traced for cause in causes.values() if len(cause) > 1)
        aims = Aims(self._combined_aims(draws, studied), self._lone_aims(draws, wanted, traced[: len(heaviest)]))
        self._fit_later(draws, np.bincount(studied, minlength=len(wanted)) / _STUDIED)
        self.mixture.fit(draws, wanted)
        self.mixture.aim(aims)
        self._rounds += 1

    def _combined_aims(self, draws: Draws, studied: Indices) -> dict[Cause, float]:
        choices = draws.choices[:, studied]
        shares = {cause: float(holds(cause, choices).mean()) for cause in self._known}
        # Tilts alone serve a cause that nearly always holds.
        best = sorted(shares, key=lambda cause: shares[cause] * (1.1 - shares[cause]), reverse=True)[:_MOST_CAUSES]
        return {cause: _COMBINED * shares[cause] + _LEAST_SHARE / 2 for cause in best if shares[cause] > _LEAST_SHARE}

    def _lone_aims(self, draws: Draws, wanted: Floats, heaviest: list[dict[int, Cause]]) -> dict[Cause, float]:
        """The heaviest draws show what the mixture neglects most, so they join the modes."""
        sets = self.mixture.components.sets
        shares = dict(
            zip(self._lone, np.bincount(draws.components, wanted, sets + len(self._lone))[sets:], strict=True)
        )
        self._lone = list(dict.fromkeys([*self._lone, *self._wholes(heaviest)]))
        return {cause: _LONE * shares.get(cause, 0.0) + _EXPLORING / len(self._lone) for cause in self._lone}

    def _fit_later(self, draws: Draws, weights: Floats) -> None:
        """Early on it learns from forced picks too, which leads it from a mode to all that are like it."""
        examples = []
        for depth, (at, traits, free) in draws.opened.items():
            used = (weights[at] > 0) & (free | (self._rounds < _EARLY_ROUNDS))
            examples.append(Examples(depth, traits[:, used], draws.choices[depth, at[used]], weights[at[used]]))
        self._later.fit(examples, float(np.square(weights).sum()))
