"""A proposal for later picks, given the choices before them: a log-linear model, fitted by iterative scaling.

Items only guide the draws. Where they mean nothing, nothing is learnt, and the importance weights are still right.
"""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.stages import Indices, Stages
from pyreason.engine.sampling.features import ITSELF, KINDS, PickFeatures

# What was learnt may be too sure, so these shares of the picks take it half as seriously, and not at all.
_SOFT, _BLIND = 0.2, 0.05
_FEWEST_DRAWS = 2.0  # what fewer draws say of a feature counts for less
_SWEEPS = 2
_STEP, _LONGEST_STEP = 0.7, 2.0  # a pick may have several features of one kind, so a whole step overshoots
_STEEPEST = 30.0

Singles = NDArray[np.float32]


class Examples(NamedTuple):
    """Picks that were made in one layer, each after a column of traits, and with a weight."""

    depth: int
    traits: Choices
    picks: Choices
    weights: Floats


class _Options(NamedTuple):
    """All picks that could have been made in the examples, end to end. An item ties a parameter to an option."""

    item_parameters: Indices
    item_options: Indices
    made: Indices
    weights: Floats
    sizes: Indices


class LogLinear:
    def __init__(self, stages: Stages, features: PickFeatures) -> None:
        self._sizes = {depth: later.picks for depth, later in stages.later.items()}
        self.features = features
        self._logs = np.zeros((len(features.kinds), features.versions))
        self._tables: dict[int, dict[int, Singles]] = {}
        """By layer and trait: what it adds to the log odds, as [version, pick]."""

    def favour(self, depth: int, pick: int, factor: float) -> None:
        picks, numbers, _ = self.features.layers[depth]
        self._logs[numbers[(picks == pick) & (self.features.kinds[numbers] == ITSELF)]] += log(factor)
        self._tables.clear()

    def _tables_of(self, depth: int) -> dict[int, Singles]:
        if depth not in self._tables:
            picks, numbers, traits = self.features.layers[depth]
            table = np.zeros((self.features.traits, self._sizes[depth], self.features.versions))
            np.add.at(table, (traits, picks), self._logs[numbers])
            by_version = table.swapaxes(1, 2).astype(np.float32, order="C")
            self._tables[depth] = {trait: by_version[trait] for trait in sorted(set(traits.tolist()))}
        return self._tables[depth]

    def odds(self, depth: int, traits: Choices) -> Singles:
        """[pick, column of traits]."""
        size = self._sizes[depth]
        logs = np.zeros((traits.shape[1], size), dtype=np.float32)
        for trait, table in self._tables_of(depth).items():
            logs += table.take(traits[trait], axis=0)
        sharp = np.exp(logs.T.clip(-_STEEPEST, _STEEPEST), order="C")
        soft = np.sqrt(sharp)
        odds: Singles = sharp * ((1 - _SOFT - _BLIND) / sharp.sum(axis=0)) + soft * (_SOFT / soft.sum(axis=0))
        return odds + _BLIND / size

    def fit(self, examples: Iterable[Examples], one_draw: float) -> None:
        """Move towards the examples by iterative scaling. `one_draw` is the weight of an independent one."""
        if not (made_in := [each for each in examples if len(each.picks)]):
            return
        parameters, options, made, weights, sizes = self._options(made_in)
        logs, total, doubt = self._logs.reshape(-1), int(sizes.sum()), _FEWEST_DRAWS * one_draw
        scores = np.bincount(options, logs[parameters], total)
        seen = np.bincount(parameters, np.bincount(made, weights, total)[options], len(logs))
        kinds = self.features.kinds.repeat(self.features.versions)
        of_items = kinds.astype(np.int8).take(parameters)
        items = [(kind, parameters[of_items == kind], options[of_items == kind]) for kind in KINDS]
        for kind, own_parameters, own_options in items * _SWEEPS:
            odds = np.exp(scores.clip(-_STEEPEST, _STEEPEST))
            odds *= (weights / np.add.reduceat(odds, sizes.cumsum() - sizes)).repeat(sizes)
            expected = np.bincount(own_parameters, odds[own_options], len(logs))
            steps = np.log((seen + doubt) / (expected + doubt)).clip(-_LONGEST_STEP, _LONGEST_STEP)
            steps *= _STEP * (kinds == kind)
            logs += steps
            scores += np.bincount(own_options, steps[own_parameters], total)
        self._tables.clear()

    def _options(self, examples: list[Examples]) -> _Options:
        parts, start = [], 0
        for depth, traits, picks, weights in examples:
            items, size = self.features.layers[depth], self._sizes[depth]
            firsts = start + size * np.arange(len(picks))
            parameters = items.features * self.features.versions + traits.T[:, items.traits]
            options = firsts[:, None] + items.picks
            parts.append((parameters.ravel(), options.ravel(), firsts + picks, weights, np.full(len(picks), size)))
            start += size * len(picks)
        return _Options(*map(np.concatenate, zip(*parts, strict=True)))
