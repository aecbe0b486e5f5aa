"""A layered decision diagram: every path from top to bottom is one solution. Sweeps of it count, weigh and list."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.layers import MOST_GATES, Choices, Layout, by_blocks
from pyreason.engine.counting.linear import System
from pyreason.engine.counting.product import Edges, product_edges
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats

SMALL = 600_000  # budgets, in edges
LARGE = 26_000_000
_MOST_EDGES_IF_LONG = 8_000_000  # the longest counts are swept as Python integers, which are ten times slower


def diagram_of(system: System, most_edges: int) -> "Diagram":
    """Raises as `build` does."""
    if len(system.gates) > MOST_GATES:
        raise OutOfBudgetError(f"the constraints hang on {len(system.gates):,} derived atoms; it takes {MOST_GATES:,}")
    return build(by_blocks(system), most_edges)


def build(layout: Layout, most_edges: int = SMALL) -> "Diagram":
    """Raises NoWorldError if there is no solution, and OutOfBudgetError past `most_edges`."""
    if prod(layer.values for layer in layout.layers) > 2**128:
        most_edges = min(most_edges, _MOST_EDGES_IF_LONG)
    return Diagram(layout, product_edges(layout, most_edges))


@dataclass(frozen=True, eq=False)
class Diagram:
    layout: Layout
    edges: list[Edges]
    factors: list[Floats] | None = None
    """The weight of each edge, if they have any."""

    def weighted(self, log_weights: Iterable[tuple[int, float]]) -> "Diagram":
        """The same paths, each weighted by the factors of its true literals, and scaled to a total of 1.

        An edge's factor is its chance, given its state. Those come from a sweep in logarithms, which cannot overflow.
        """
        added = self.layout.added_by(each for each in log_weights if abs(each[0]) != TRUE)
        below = np.array([-np.inf, 0.0])
        factors = []
        for depth, edges in reversed(list(enumerate(self.edges))):
            reached = below.take(edges) + np.vstack(added.get(depth, [0]))
            below = np.logaddexp.reduce(reached)
            factors.append(np.exp(reached - np.nan_to_num(below)))
        return replace(self, factors=factors[::-1])

    def given(self, literal: int) -> "Diagram":
        """The paths on which this literal of a variable is true. The diagram must have no factors."""
        edges = self.edges.copy()
        for depth, allowed in self.layout.added_by([(literal, 1)]).items():
            edges[depth] = edges[depth] * np.vstack(allowed)
        return replace(self, edges=edges)

    def along(self, depth: int, weights: NDArray[Any], values: Any = ...) -> NDArray[Any]:
        """Multiply what has come along a layer's edges, or along those of some values, by their factors."""
        return weights if self.factors is None else weights * self.factors[depth][values]

    @property
    def total(self) -> float:
        """Infinite where the paths are too many for a float."""
        return float(self._below[0][1])

    def mass(self, literal: int) -> Any:
        """The weight of the solutions in which a literal is true. Without factors it is an exact int."""
        return self._masses[literal] if literal > 0 else self._masses[TRUE] - self._masses[-literal]

    @cached_property
    def _masses(self) -> dict[int, Any]:
        if self.total > 2**100:
            return self._sweep_down(self._sweep_up(object))
        rough = self._sweep_down(self._below)
        if self.total < 2**53:
            return rough if self.factors else {atom: int(mass) for atom, mass in rough.items()}
        # Floats give a count's leading digits, and arithmetic that wraps at 2**64 its last ones.
        wrapped = self._sweep_down(self._sweep_up(np.uint64))
        return {atom: low + (round((rough[atom] - low) / 2**64) << 64) for atom, low in wrapped.items()}

    @cached_property
    def _below(self) -> list[Floats]:
        with np.errstate(over="ignore"):
            return self._sweep_up(np.float64)

    def _sweep_up(self, number: Any) -> list[NDArray[Any]]:
        """For each layer, the weight of the paths from each state to the bottom."""
        below = [np.array([0, 1], dtype=number)]
        for depth, edges in reversed(list(enumerate(self.edges))):
            below.append(self.along(depth, below[-1].take(edges)).sum(axis=0))
        return below[::-1]

    def _sweep_down(self, below: list[NDArray[Any]]) -> dict[int, Any]:
        """For each variable, and for TRUE, the weight of the paths on which it is true."""
        above = below[-1]
        masses = {TRUE: below[0].item(1)}
        for depth, (layer, stored) in enumerate(zip(self.layout.layers, self.edges, strict=True)):
            edges = stored.astype(np.intp, copy=False)
            after = below[depth + 1]
            masses.update(zip(layer.variables, (self.along(depth, after.take(edges)) @ above).tolist(), strict=False))
            flow = self.along(depth, above[None].repeat(layer.values, axis=0))
            above = np.zeros_like(after)
            np.add.at(above, edges.ravel(), flow.ravel())
            above[0] = 0
        return masses

    def paths(self, ranks: Floats, random: "np.random.Generator | None" = None) -> Choices:
        """The solutions at these points between 0 and `total`.

        A float cannot name one of very many paths, so `random`, where given, takes over once its digits run out.
        """
        choices = np.zeros((len(self.edges), len(ranks)), dtype=np.int16)
        states = np.ones(len(ranks), dtype=np.intp)
        scale = self.total
        for depth, (edges, values) in enumerate(zip(self.edges, choices, strict=True)):
            here = self._below[depth].take(states)
            if random and (self.factors or here.min(initial=scale) < scale / 2**32):
                ranks = random.random(len(ranks)) * here
                scale = here.max(initial=0)
            masses = self.along(depth, self._below[depth + 1].take(edges))
            ends = masses.cumsum(axis=0)
            starts = ends - masses
            ends[ends >= ends[-1]] = np.inf  # rounding must not push a rank past the last live value
            for end in ends[:-1]:
                values += ranks >= end.take(states)
            edge = values.astype(np.intp) * edges.shape[1] + states
            ranks = np.maximum(ranks - starts.take(edge), 0)
            states = edges.take(edge)
        return choices
