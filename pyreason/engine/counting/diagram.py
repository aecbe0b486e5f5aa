"""A layered decision diagram: every path from top to bottom is one solution. Sweeps of it count, weigh and list."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.layers import Layout, by_blocks, by_rows
from pyreason.engine.counting.linear import System
from pyreason.engine.counting.product import Edges, product_edges
from pyreason.engine.solving.solver import OutOfBudgetError

Floats = NDArray[np.float64]
Choices = NDArray[np.int16]
"""Solutions as the value of each layer: [layer, solution]."""

_EXACT_FLOATS = 2.0**53
_EXACT_WITH_RESIDUES = 2.0**100
# Longer counts are swept as Python integers, which are ten times slower.
_LIKELY_TOO_LONG, _MOST_EDGES_IF_LONG = 2**128, 8_000_000
SMALL, LARGE = 600_000, 26_000_000
"""Budgets, in edges."""
_MOST_EDGES_BY_ROWS, _MOST_GATES = 6_000_000, 300


def diagram_of(system: System, most_edges: int) -> "Diagram | None":
    """Build the diagram in the first of two variable orders that fits. None when there is no solution."""
    if len(system.gates) > _MOST_GATES:
        raise OutOfBudgetError(f"the constraints hang on {len(system.gates):,} derived atoms; it takes {_MOST_GATES:,}")
    for layout, most in ((by_blocks, most_edges), (by_rows, min(most_edges, _MOST_EDGES_BY_ROWS))):
        with suppress(OutOfBudgetError):
            return build(layout(system), most)
    raise OutOfBudgetError("too many constraints are half decided at once, so that it would be too wide")


def build(layout: Layout, most_edges: int) -> "Diagram | None":
    """None when there is no solution. Raises OutOfBudgetError past `most_edges`."""
    if prod(layer.values for layer in layout.layers) > _LIKELY_TOO_LONG:
        most_edges = min(most_edges, _MOST_EDGES_IF_LONG)
    edges = product_edges(layout, most_edges)
    return None if edges is None else Diagram(layout, edges)


class Diagram:
    def __init__(self, layout: Layout, edges: list[Edges], factors: list[Floats] | None = None) -> None:
        self.layout = layout
        self.edges = edges
        self.factors = factors
        """For each layer, by [value, state]."""
        self._places = layout.places()

    def weighted(self, log_weights: Iterable[tuple[int, float]]) -> "Diagram":
        """The same paths, each weighted by the factors of its true literals, and scaled to a total of 1.

        An edge's factor is its chance, given its state. Those come from a sweep in logarithms, which cannot overflow.
        """
        below, factors = np.array([-np.inf, 0.0]), []
        for edges, logs in zip(self.edges[::-1], _value_logs(self.layout, log_weights)[::-1], strict=True):
            reached = below.take(edges) + logs[:, None]
            below = np.logaddexp.reduce(reached, axis=0)
            factors.append(np.exp(reached - np.where(below > -np.inf, below, 0)))
        return Diagram(self.layout, self.edges, factors[::-1])

    def given(self, literal: int) -> "Diagram":
        """The paths on which this literal of a variable is true. Of a diagram without factors."""
        depth, value = self._places[abs(literal)]
        edges = list(self.edges)
        edges[depth] = edges[depth] * ((np.arange(len(edges[depth])) == value) == (literal > 0))[:, None]
        return Diagram(self.layout, edges)

    def through(self, depth: int, value: int, below: Floats) -> Floats:
        """Weights by [next state, column] to weights by [state, column], along the edges of one value."""
        reached: Floats = below.take(self.edges[depth][value], axis=0)
        if self.factors is not None:
            reached *= self.factors[depth][value, :, None]
        return reached

    @property
    def total(self) -> float:
        """Infinite where the paths are too many for a float."""
        return float(self._below[0][1])

    def masses(self, literals: Iterable[int]) -> tuple[Any, list[Any]]:
        """The weight of all solutions, and of those in which each literal is true. Unweighted, these are exact ints."""
        total, by_value = self._by_value
        masses = []
        for literal in literals:
            if abs(literal) == TRUE:
                mass = total
            else:
                depth, value = self._places[abs(literal)]
                mass = by_value[depth][value]
            masses.append(mass if literal > 0 else total - mass)
        return total, masses

    @cached_property
    def _by_value(self) -> tuple[Any, list[list[Any]]]:
        if self.factors is not None:
            return self.total, self._sweep_down(self._below)
        if self.total < _EXACT_FLOATS:
            by_value = [list(map(int, masses)) for masses in self._sweep_down(self._below)]
        elif self.total < _EXACT_WITH_RESIDUES:
            # Floats give a count's leading digits, and arithmetic that wraps at 2**64 its last ones.
            pairs = zip(self._sweep_down(self._below), self._sweep_down(self._sweep_up(np.uint64)), strict=True)
            by_value = [
                [low + (round((rough - low) / 2**64) << 64) for rough, low in zip(*pair, strict=True)] for pair in pairs
            ]
        else:
            by_value = self._sweep_down(self._sweep_up(object))
        return sum(by_value[0]) if by_value else 1, by_value

    @cached_property
    def _below(self) -> list[Floats]:
        with np.errstate(over="ignore"):
            return self._sweep_up(np.float64)

    def _sweep_up(self, number: Any) -> list[NDArray[Any]]:
        """For each layer, the weight of the paths from each state to the bottom."""
        below = [np.array([0, 1], dtype=number)]
        for depth in reversed(range(len(self.edges))):
            reached = below[-1].take(self.edges[depth])
            below.append((reached if self.factors is None else reached * self.factors[depth]).sum(axis=0))
        return below[::-1]

    def _sweep_down(self, below: list[NDArray[Any]]) -> list[list[Any]]:
        """For each layer, the weight of the paths through each value."""
        above, by_value = below[-1], []
        for depth, stored in enumerate(self.edges):
            edges = stored.astype(np.intp, copy=False)
            masses = below[depth + 1].take(edges) @ above
            flow = np.empty(edges.shape, dtype=above.dtype)
            flow[:] = above
            if self.factors is not None:
                flow *= self.factors[depth]
                masses = flow.sum(axis=1)
            by_value.append(masses.tolist())
            above = np.zeros(len(below[depth + 1]), dtype=above.dtype)
            np.add.at(above, edges.ravel(), flow.ravel())
            above[0] = 0
        return by_value

    def paths(self, ranks: Floats, random: "np.random.Generator | None" = None) -> Choices:
        """The solutions at these points between 0 and `total`.

        A float cannot name one of very many paths, so `random`, where given, takes over once its digits run out.
        """
        choices = np.zeros((len(self.edges), len(ranks)), dtype=np.int16)
        states = np.ones(len(ranks), dtype=np.intp)
        scale = self.total
        for depth, edges in enumerate(self.edges):
            if random is not None:
                here = self._below[depth].take(states)
                if self.factors is not None or here.min(initial=scale) < scale / 2**32:
                    ranks, scale = random.random(len(ranks)) * here, here.max(initial=0)
            masses = self._below[depth + 1].take(edges)
            if self.factors is not None:
                masses *= self.factors[depth]
            ends = masses.cumsum(axis=0)
            starts = ends - masses
            ends[ends >= ends[-1]] = np.inf  # rounding must not push a rank past the last live value
            values = choices[depth]
            for end in ends[:-1]:
                values += ranks >= end.take(states)
            edge = values.astype(np.intp) * edges.shape[1] + states
            ranks = np.maximum(ranks - starts.take(edge), 0)
            states = edges.take(edge)
        return choices


def _value_logs(layout: Layout, log_weights: Iterable[tuple[int, float]]) -> list[Floats]:
    """For each layer, what each value adds to the logarithm of a solution's weight."""
    logs, places = [np.zeros(layer.values) for layer in layout.layers], layout.places()
    for literal, amount in log_weights:
        if abs(literal) != TRUE:
            depth, value = places[abs(literal)]
            logs[depth][(np.arange(len(logs[depth])) == value) == (literal > 0)] += amount
    return logs


def truth_of(layout: Layout, choices: Choices, literals: Sequence[int]) -> NDArray[np.bool_]:
    """[literal, solution]."""
    places = layout.places()
    truth = np.empty((len(literals), choices.shape[1]), dtype=np.bool_)
    for row, literal in zip(truth, literals, strict=True):
        if abs(literal) == TRUE:
            row[:] = literal == TRUE
        else:
            depth, value = places[abs(literal)]
            (np.equal if literal > 0 else np.not_equal)(choices[depth], value, out=row)
    return truth
