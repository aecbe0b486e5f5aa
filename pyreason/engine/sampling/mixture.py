"""A mixture proposal. Each component draws candidates with its own tilt on every value of every layer."""

import numpy as np

from pyreason.engine.counting.candidates import CLOSED, Candidates, Indices
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.sampling.picks import PickModel, Singles
from pyreason.engine.sampling.sampled import drawn_rows


class Mixture:
    """`tilts` has a row for each value of each layer, and a column for each component.

    The diagram keeps the opening choices within their rows, and gives each component's total exactly. A later layer
    on which a component has no tilt is left to the `model`.
    """

    def __init__(self, candidates: Candidates, tilts: Singles, model: PickModel) -> None:
        self._candidates, self._model = candidates, model
        self._tilts = np.split(tilts, np.cumsum([layer.values for layer in candidates.layout.layers]))[:-1]
        self._modelled = {}
        for depth, (_, picks) in candidates.later.items():
            self._modelled[depth] = np.ptp(self._tilts[depth], axis=0) == 0
            self._tilts[depth] = self._tilts[depth][:picks] / self._tilts[depth][:picks].sum(axis=0)
        self._below = [np.array([[0.0], [1.0]]).repeat(tilts.shape[1], axis=1)]
        """For each opening layer, from the bottom: the weight below each state, by [state, component], rescaled."""
        self._log_totals = np.zeros(tilts.shape[1])
        for depth, edges in zip(candidates.opening[::-1], candidates.diagram.edges[::-1], strict=True):
            here = np.zeros((edges.shape[1], tilts.shape[1]))
            for targets, tilt in zip(edges, self._tilts[depth], strict=True):
                live = targets.nonzero()[0]
                here[live] += self._below[-1][targets[live]] * tilt
            self._log_totals += np.log(scale := here.max(axis=0))
            self._below.append(here / scale)

    def draw(self, counts: Indices, random: np.random.Generator) -> Choices:
        """So many from each component."""
        candidates, components = self._candidates, np.arange(len(counts)).repeat(counts)
        opening = np.empty((len(candidates.opening), len(components)), dtype=np.int16)
        states, draws = np.ones(len(components), dtype=np.intp), np.arange(len(components))
        steps = zip(opening, candidates.opening, candidates.diagram.edges, self._below[-2::-1], strict=True)
        for values, depth, edges, below in steps:
            targets = edges.take(states, axis=1)
            odds = below.take(targets * len(counts) + components) * self._tilts[depth].repeat(counts, axis=1)
            values[:] = drawn_rows(odds, random)
            states = targets[values, draws]
        traits = self._model.traits(opening)

        def pick(depth: int, at: Indices) -> Choices:
            own, odds = components[at], self._model.odds(depth, traits[:, at])
            return drawn_rows(np.where(self._modelled[depth][own], odds, self._tilts[depth][:, own]), random)

        return candidates.completed(opening, pick)

    def chances(self, choices: Choices) -> tuple[Singles, Floats]:
        """Each candidate's chance under each component, as a share of its best; and the logarithm of that best."""
        logs = np.tile(-self._log_totals.astype(np.float32), (choices.shape[1], 1))
        traits = self._model.traits(choices[self._candidates.opening])
        for depth in self._candidates.opening:
            logs += np.log(self._tilts[depth]).take(choices[depth], axis=0)
        for depth, modelled in self._modelled.items():
            at = np.flatnonzero(choices[depth] != CLOSED)
            picks, odds = choices[depth, at], self._model.odds(depth, traits[:, at])
            by_model = np.log(odds[picks, np.arange(len(at))])
            logs[at] += np.where(modelled, by_model[:, None], np.log(self._tilts[depth]).take(picks, axis=0))
        logs -= (best := logs.max(axis=1))[:, None]
        return np.exp(logs.clip(-60, out=logs), out=logs), best.astype(np.float64)
