"""A proposal for staged choices that can favour whole causes: several atoms that matter only together.

Its density is a product: a tilt for each pick, and a boost of 1 + b for each cause that holds. Multiplied out, that is
a mixture with a component for each set of causes, whose mass the diagram gives exactly. So draws need no rejection.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.diagram import Choices, Floats
from pyreason.engine.sampling.causes import Cause
from pyreason.engine.sampling.stages import Indices, Stages
from pyreason.limits import check_time

_SWEEPS = 3
_RAREST = 0.02  # this share of the draws is spread over the values that seem to have no weight
_SUREST = 0.97
_LONGEST_STEP = 8.0
_FEWEST_DRAWS = 8.0  # what fewer draws say of a value counts for less


class Draws(NamedTuple):
    choices: Choices
    opened: Mapping[int, Indices]
    """For each later layer, the draws in which it is open."""
    holding: list[NDArray[np.bool_]]
    """For each cause."""
    log_chances: Floats


class Mixture:
    def __init__(self, stages: Stages) -> None:
        self._stages, self._places = stages, stages.layout.places()
        sizes = [layer.values for layer in stages.layout.layers]
        for depth, later in stages.later.items():
            sizes[depth] = later.picks
        self._tilts = [np.full(size, 1 / size) for size in sizes]
        self.causes: list[Cause] = []
        self._boosts: list[float] = []
        self._components: list[tuple[tuple[int, ...], Cause]] = [((), frozenset())]
        """(its causes, all their variables)."""
        self._sweep: tuple[Choices, list[Floats], list[Floats], Floats] | None = None

    def add(self, causes: Iterable[tuple[Cause, float]], fit: Callable[[Cause, Cause], bool], most: int) -> None:
        """Each with its first boost, as long as there are at most `most` components."""
        for cause, boost in causes:
            grown = [((*held, len(self.causes)), cause | all_) for held, all_ in self._components if fit(cause, all_)]
            if cause not in self.causes and len(self._components) + len(grown) <= most:
                self._components += grown
                self.causes.append(cause)
                self._boosts.append(boost)
        self._sweep = None

    def favour(self, variable: int, factor: float) -> None:
        depth, value = self._places[variable]
        self._tilts[depth][value] *= factor
        self._tilts[depth] /= self._tilts[depth].sum()
        self._sweep = None

    def _swept(self) -> tuple[Choices, list[Floats], list[Floats], Floats]:
        """For each component: the picks that it forces, its factors, the weight below each state, and its mass."""
        stages = self._stages
        forced = np.full((len(self._tilts), len(self._components)), -1, dtype=np.int16)
        masses = np.ones(len(self._components))
        for index, (held, variables) in enumerate(self._components):
            for depth, value in map(self._places.__getitem__, variables):
                forced[depth, index] = value
                masses[index] *= self._tilts[depth][value] if depth in stages.later else 1
            masses[index] *= np.prod([self._boosts[each] for each in held])
        factors, below = [], [np.array([[0.0], [1.0]]).repeat(len(masses), axis=1)]
        for depth, edges in zip(reversed(stages.opening), reversed(stages.diagram.edges), strict=True):
            check_time("sampling")
            values = np.arange(len(edges))[:, None]
            factors.append(self._tilts[depth][:, None] * ((forced[depth] < 0) | (forced[depth] == values)))
            here = np.zeros((edges.shape[1], len(masses)))
            for targets, factor in zip(edges, factors[-1], strict=True):
                live = targets.nonzero()[0]
                here[live] += below[-1][targets[live]] * factor
            below.append(here)
        return forced, factors[::-1], below[::-1], masses * below[-1][1]

    def draw(self, count: int, random: np.random.Generator) -> Draws:
        stages = self._stages
        forced, factors, below, masses = self._sweep = self._sweep or self._swept()
        components = np.arange(len(masses)).repeat(random.multinomial(count, masses / masses.sum()))
        picks = np.empty((len(self._tilts), count), dtype=np.int16)
        states = np.ones(count, dtype=np.intp)
        for depth, edges, factor, after in zip(stages.opening, stages.diagram.edges, factors, below[1:], strict=True):
            check_time("sampling")
            targets = edges.take(states, axis=1)
            ends = after.take(targets * len(masses) + components) * factor.take(components, axis=1)
            for value in range(1, len(ends)):
                ends[value] += ends[value - 1]
            picks[depth] = (ends <= random.random(count) * ends[-1]).sum(axis=0)
            states = targets[picks[depth], np.arange(count)]

        def pick(depth: int, size: int) -> Indices:
            return np.cumsum(self._tilts[depth])[:-1].searchsorted(random.random(size), side="right")

        # A cause holds or not by its picks, whether or not their layers are open, so those are drawn everywhere.
        caused = {depth for depth in stages.later if forced[depth].max() >= 0}
        for depth in sorted(caused):
            own = forced[depth].take(components)
            picks[depth] = np.where(own >= 0, own, pick(depth, count))
        holding = [self._holding(cause, picks) for cause in self.causes]
        early = {depth: picks[depth].copy() for depth in caused}
        opened = stages.settle(picks, lambda depth, at: early[depth][at] if depth in early else pick(depth, len(at)))
        # A pick for a layer that is not open is no part of the world: its chance is on both sides of the ratio.
        log_chances = np.full(count, -np.log(masses.sum()))
        for depth, tilt in enumerate(self._tilts):
            at = opened.get(depth, slice(None))
            log_chances[at] += np.log(tilt).take(picks[depth, at])
        for holds, boost in zip(holding, self._boosts, strict=True):
            log_chances += holds * np.log1p(boost)
        return Draws(picks, opened, holding, log_chances)

    def _holding(self, cause: Cause, picks: Choices) -> NDArray[np.bool_]:
        holds: NDArray[np.bool_] = np.logical_and.reduce(
            [picks[depth] == value for depth, value in map(self._places.__getitem__, cause)]
        )
        return holds

    def fit(self, draws: Draws, wanted: Floats) -> None:
        """Move towards the draws as weighted by `wanted`, which sums to 1, by iterative proportional fitting."""
        count = len(wanted)
        doubt = _FEWEST_DRAWS / count
        have = np.full(count, 1 / count)  # the draws, reweighted as if they came from the mixture as it now is
        for _ in range(_SWEEPS):
            for index, holds in enumerate(draws.holding):
                share, aim = have[holds].sum() / have.sum(), min(wanted[holds].sum(), _SUREST)
                step = (aim + doubt) / (1 - aim + doubt) * (1 - share + doubt) / (share + doubt)
                old = 1 + self._boosts[index]
                self._boosts[index] = max(old * float(np.clip(step, 1 / _LONGEST_STEP, _LONGEST_STEP)) - 1, 0.0)
                have[holds] *= (1 + self._boosts[index]) / old
            for depth, tilt in enumerate(self._tilts):
                at = draws.opened.get(depth, slice(None))
                values = draws.choices[depth, at]
                shares, aims = np.bincount(values, have[at], len(tilt)), np.bincount(values, wanted[at], len(tilt))
                if not (shares.any() and aims.any()):
                    continue
                size = min(shares.sum() / have.sum(), aims.sum())
                shares, aims = shares / shares.sum(), aims / aims.sum() + _RAREST / len(tilt) * (shares > 0)
                steps = np.clip((aims * size + doubt) / (shares * size + doubt), 1 / _LONGEST_STEP, _LONGEST_STEP)
                steps /= tilt @ steps
                tilt *= steps
                have[at] *= steps.take(values)
                have /= have.sum()
        self._sweep = None

    def chances(self, draws: Draws, weights: Floats) -> dict[int, float]:
        """Of each variable, given that its layer is open."""
        found: dict[int, float] = {}
        for depth, layer in enumerate(self._stages.layout.layers):
            at = draws.opened.get(depth, slice(None))
            shares = np.bincount(draws.choices[depth, at], weights[at], layer.values) + 1 / len(weights)
            found |= dict(zip(layer.variables, (shares / (shares.sum() * 1.001)).tolist(), strict=False))
        return found
