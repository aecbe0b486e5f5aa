"""A defensive mixture proposal for staged choices, which can favour causes: atoms that matter only together.

Each of its `Components` forces some causes. It leaves the other opening choices to a diagram with a tilt on each value,
and the other later ones to a `LogLinear` model. The diagram gives each component's mass exactly, so a draw is weighted
by the whole mixture (the balance heuristic).
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.stages import Indices, Stages
from pyreason.engine.sampling.causes import holds
from pyreason.engine.sampling.components import FREE, Aims, Components
from pyreason.engine.sampling.log_linear import LogLinear
from pyreason.engine.sampling.sample import drawn_rows
from pyreason.engine.worlds import group
from pyreason.limits import check_time

_SWEEPS = 3
_FLATTER = 0.85  # a proposal that is too narrow costs far more than one that is too wide
_RAREST = 0.02  # this share of the draws is spread over the values that seem to have no weight
_LONGEST_STEP = 8.0
_FEWEST_DRAWS = 8.0  # what fewer draws say of a value counts for less


class Opened(NamedTuple):
    """Of a later layer: the draws in which it was open, their traits at that time, and which no cause forced."""

    at: Indices
    traits: Choices
    free: NDArray[np.bool_]


class Draws(NamedTuple):
    choices: Choices
    components: Indices
    opened: dict[int, Opened]
    log_chances: Floats


class Mixture:
    """A change to the tilts counts from the next call of `aim`, which must come before the next draw."""

    def __init__(self, stages: Stages, later: LogLinear) -> None:
        self._stages, self._later = stages, later
        layers = stages.layout.layers
        self._tilts = {depth: np.full(layers[depth].values, 1 / layers[depth].values) for depth in stages.opening}
        self.aim(Aims({}, {}))

    def favour(self, depth: int, value: int, factor: float) -> None:
        if depth in self._tilts:
            self._tilts[depth][value] *= factor
            self._tilts[depth] /= self._tilts[depth].sum()
        else:
            self._later.favour(depth, value, factor)

    def aim(self, aims: Aims) -> None:
        self.components = Components(self._stages.layout, aims)
        forced = self.components.forced
        # Components that force the same opening choices share a column of the sweep.
        distinct, columns = np.unique(forced[self._stages.opening], axis=1, return_inverse=True)
        self._columns, (self._factors, self._below) = columns.ravel(), self._swept(distinct)
        masses = self._below[0][1].take(self._columns)
        for depth, later in self._stages.later.items():
            masses[forced[depth] != FREE] /= later.picks
        self._shares = self.components.boosted(masses)
        self._boosts = self._shares / np.where(masses > 0, masses, 1)  # some sets of causes cannot hold together

    def _swept(self, forced: Choices) -> tuple[list[Floats], list[Floats]]:
        """For each opening layer: its factors by [value, column], and the weight below by [state, column]."""
        stages = self._stages
        factors, below = [], [np.array([[0.0], [1.0]]).repeat(forced.shape[1], axis=1)]
        for depth, edges, own in zip(stages.opening[::-1], stages.diagram.edges[::-1], forced[::-1], strict=True):
            check_time("sampling")
            values = np.arange(len(edges))[:, None]
            factors.append(self._tilts[depth][:, None] * ((own == FREE) | (own == values)))
            here = np.zeros((edges.shape[1], len(own)))
            for targets, factor in zip(edges, factors[-1], strict=True):
                live = targets.nonzero()[0]
                here[live] += below[-1][targets[live]] * factor
            below.append(here)
        return factors[::-1], below[::-1]

    def draw(self, count: int, random: np.random.Generator) -> Draws:
        components = np.arange(len(self._shares)).repeat(random.multinomial(count, self._shares))
        choices = np.empty((len(self._stages.layout.layers), count), dtype=np.int16)
        draws = Draws(choices, components, {}, np.zeros(count))
        self._draw_opening(draws, random)
        draws.log_chances[:] += np.log(self._boost(*self._draw_later(draws, random), count))
        return draws

    def _draw_opening(self, draws: Draws, random: np.random.Generator) -> None:
        choices, components, _, log_chances = draws
        stages, count, columns = self._stages, len(components), self._columns.take(components)
        states = np.ones(count, dtype=np.intp)
        steps = zip(stages.opening, stages.diagram.edges, self._factors, self._below[1:], strict=True)
        for depth, edges, factor, after in steps:
            check_time("sampling")
            targets = edges.take(states, axis=1)
            ends = after.take(targets * after.shape[1] + columns) * factor.take(columns, axis=1)
            choices[depth] = drawn_rows(ends, random.random(count))
            states = targets[choices[depth], np.arange(count)]
            log_chances += np.log(self._tilts[depth]).take(choices[depth])

    def _draw_later(self, draws: Draws, random: np.random.Generator) -> tuple[dict[int, Choices], dict[int, Floats]]:
        """For the layers of causes: their picks, and the logarithm of a flat pick's chance over the model's."""
        choices, components, opened, log_chances = draws
        stages, forced, features, count = self._stages, self.components.forced, self._later.features, len(components)
        # A cause holds or not by its picks, whether or not their layers are open, so those are drawn everywhere. A pick
        # for a layer that is not open is no part of the world: its chance is on both sides of the ratio.
        picks = {depth: choices[depth] for depth in stages.opening}
        flatness = {depth: np.zeros(count) for depth in stages.later if forced[depth].max() != FREE}
        for depth in flatness:
            own, flat = forced[depth].take(components), random.integers(stages.later[depth].picks, size=count)
            picks[depth] = np.where(own == FREE, flat, own).astype(np.int16)
        traits = features.traits_in(choices)

        def pick(depth: int, at: Indices) -> Choices:
            own = forced[depth].take(components[at])
            opened[depth] = Opened(at, traits.take(at, axis=1), own == FREE)
            odds = self._later.odds(depth, opened[depth].traits)
            drawn = np.where(own == FREE, drawn_rows(odds.copy(), random.random(len(at))), own)
            features.mark(traits, at, depth, drawn)
            logs = np.log(odds[drawn, np.arange(len(at))])
            log_chances[at] += logs
            if depth in flatness:
                picks[depth][at], flatness[depth][at] = drawn, -np.log(len(odds)) - logs
            return drawn

        stages.settle(choices, pick, features.families.__getitem__)
        return picks, flatness

    def _boost(self, picks: dict[int, Choices], flatness: dict[int, Floats], count: int) -> Floats:
        """The sum over the components that could have made a draw, beside the tilts' and the model's chances."""
        held = np.array([holds(cause, picks) for cause in self.components.causes], dtype=np.bool_).reshape(-1, count)
        examples, cases = group(held)
        boosts = self.components.within(held[:, examples]) * self._boosts[:, None]
        alike = defaultdict(list)
        for component, forced in enumerate(self.components.forced.T.tolist()):
            alike[tuple(depth for depth in flatness if forced[depth] != FREE)].append(component)
        total = np.zeros(count)
        for depths, components in alike.items():
            part = boosts[components].sum(axis=0).take(cases)
            at = np.flatnonzero(part)
            total[at] += part[at] * np.exp(sum(flatness[depth][at] for depth in depths))
        return total

    def fit(self, draws: Draws, wanted: Floats) -> None:
        """Move the tilts towards the free choices as weighted by `wanted`, by iterative proportional fitting."""
        components = draws.components
        doubt = max(_FEWEST_DRAWS / len(wanted), float(np.square(wanted).sum()) / 2)
        totals = np.bincount(components, wanted).take(components)
        have = np.ones(len(wanted))  # the draws, reweighted as if they came from the tilts as they now are
        for depth, tilt in [*self._tilts.items()] * _SWEEPS:
            have *= totals / (np.bincount(components, have).take(components) + 1e-300)
            values, free = draws.choices[depth], self.components.forced[depth].take(components) == FREE
            shares, aims = np.bincount(values, have * free, len(tilt)), np.bincount(values, wanted * free, len(tilt))
            if not aims.any():
                continue
            aims = (aims**_FLATTER / (aims**_FLATTER).sum() + _RAREST / len(tilt) * (shares > 0)) * aims.sum()
            steps = np.clip((aims + doubt) / (shares + doubt), 1 / _LONGEST_STEP, _LONGEST_STEP)
            steps /= tilt @ steps
            tilt *= steps
            have *= steps.take(values)
