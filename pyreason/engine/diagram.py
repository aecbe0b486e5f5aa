"""A layered decision diagram: every path from top to bottom is one solution. Sweeps of it count, weigh and list."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.automata import DEAD, Automaton, automata
from pyreason.engine.circuit import TRUE
from pyreason.engine.layers import Layout
from pyreason.engine.solver import OutOfBudgetError
from pyreason.limits import check_time

Floats = NDArray[np.float64]
Choices = NDArray[np.int16]
"""Solutions as the value of each layer: [layer, solution]."""

_EXACT_FLOATS = 2.0**53
_EXACT_WITH_RESIDUES = 2.0**100
_COST_OF_A_LONG_KEY = 12  # how much slower a key is that needs more than a machine word


def build(layout: Layout, most_edges: int) -> "Diagram | None":
    """None when there is no solution. A state is the states of all automata, packed into one number."""
    machines = automata(layout)
    if machines is None:
        return None
    readers: list[list[tuple[NDArray[Any], int, int]]] = [[] for _ in layout.layers]
    fields, key_bits = _fields(machines)
    key_type = np.int64 if key_bits < 63 else object
    most_edges //= 1 if key_bits < 63 else _COST_OF_A_LONG_KEY
    for machine, (shift, mask) in zip(machines, fields, strict=True):
        for depth, table in zip(machine.depths, machine.tables, strict=True):
            readers[depth].append((table.T.astype(key_type, order="C") << shift, shift, mask))

    # State 0 of every layer is the dead one. Its key is negative, as is any key that a dead automaton is or-ed into.
    keys: NDArray[Any] = np.array([DEAD, 0], dtype=key_type)
    edges = []
    for depth, (layer, reading) in enumerate(zip(layout.layers, readers, strict=True)):
        most_edges -= len(keys) * layer.values
        # A diagram that is wide with most of its layers still to come is hopeless, so it is given up early.
        if most_edges < len(keys) * layer.values * max(0, len(readers) / 2 - depth):
            raise OutOfBudgetError
        check_time("counting")
        kept = keys & ~sum(mask << shift for _, shift, mask in reading)
        following = kept[None].repeat(layer.values, axis=0)  # a value at a time: long sorted runs, which merge fast
        for table, shift, mask in reading:
            following |= table.take((keys >> shift & mask).astype(np.intp, copy=False), axis=1, mode="clip")
        keys, targets = _distinct(following.ravel())
        if len(keys) == 1:
            return None
        edges.append(targets.reshape(layer.values, -1))
    return Diagram(layout, edges)


def _distinct(keys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The dead key, then the distinct live ones; and where each of `keys` is among them."""
    live = (keys >= 0).nonzero()[0]
    live = live[keys[live].argsort(kind="stable" if len(live) > 50_000 else None)]
    ordered = np.empty(len(live) + 1, dtype=keys.dtype)
    ordered[0], ordered[1:] = DEAD, keys[live]
    first = np.empty(len(ordered), dtype=np.bool_)
    first[0], first[1:] = True, ordered[1:] != ordered[:-1]
    targets = np.zeros(len(keys), dtype=np.intp)
    targets[live] = first[1:].cumsum()
    return ordered[first], targets


def _fields(machines: Sequence[Automaton]) -> tuple[list[tuple[int, int]], int]:
    """(shift, mask) for each automaton's state, and the bits that a key needs. A finished one leaves its bits free."""
    fields = [(0, 0)] * len(machines)
    busy: list[tuple[int, int]] = []  # (last depth, bits)
    key_bits = 0
    for index in sorted(range(len(machines)), key=lambda index: machines[index].depths[0]):
        depths, tables = machines[index]
        busy = [(last, bits) for last, bits in busy if last >= depths[0]]
        used, mask, shift = sum(bits for _, bits in busy), (1 << (max(map(len, tables)) - 1).bit_length()) - 1, 0
        while used >> shift & mask:
            shift += 1
        fields[index] = (shift, mask)
        busy.append((depths[-1], mask << shift))
        key_bits = max(key_bits, (mask << shift).bit_length())
    return fields, key_bits


class Diagram:
    def __init__(self, layout: Layout, edges: list[NDArray[np.intp]], factors: list[Floats] | None = None) -> None:
        self.layout = layout
        self.edges = edges
        """For each layer, the next state by [value, state]."""
        self._factors = factors
        self._places = layout.places()

    def weighted(self, weights: Iterable[tuple[int, float]]) -> "Diagram":
        """The same paths, each weighted by the factors of its true literals."""
        return Diagram(self.layout, self.edges, value_factors(self.layout, weights))

    @property
    def total(self) -> float:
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
        if self._factors is not None:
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
        return self._sweep_up(np.float64)

    def _sweep_up(self, number: Any) -> list[NDArray[Any]]:
        """For each layer, the weight of the paths from each state to the bottom."""
        below = [np.array([0, 1], dtype=number)]
        for depth in reversed(range(len(self.edges))):
            reached = below[-1].take(self.edges[depth])
            below.append(reached.sum(axis=0) if self._factors is None else self._factors[depth] @ reached)
        return below[::-1]

    def _sweep_down(self, below: list[NDArray[Any]]) -> list[list[Any]]:
        """For each layer, the weight of the paths through each value."""
        above, by_value = below[-1], []
        for depth, edges in enumerate(self.edges):
            masses = (below[depth + 1].take(edges) * above).sum(axis=1)
            flow = np.empty(edges.shape, dtype=above.dtype)
            flow[:] = above
            if self._factors is not None:
                masses *= self._factors[depth]
                flow *= self._factors[depth][:, None]
            by_value.append(masses.tolist())
            above = np.zeros(len(below[depth + 1]), dtype=above.dtype)
            np.add.at(above, edges.ravel(), flow.ravel())
            above[0] = 0
        return by_value

    def patterns(self, variables: Iterable[int], most: int, most_work: int) -> dict[tuple[int, ...], float]:
        """The weight of each setting of these variables that has a solution, keyed by its true ones.

        Raises OutOfBudgetError past `most_work` additions, and OverflowError past `most` settings.
        """
        wanted = set(variables)
        settings: list[tuple[int, ...]] = [()]
        edges_left = sum(edges.size for edges in self.edges)
        below = np.array([[0.0], [1.0]])  # [state, setting of the layers below]
        for depth in reversed(range(len(self.edges))):
            edges, own = self.edges[depth], self.layout.layers[depth].variables
            # Settings only multiply on the way up, so the work still to come is at least this.
            if edges_left * len(settings) > most_work or edges.shape[1] * len(settings) > 1 << 23:
                raise OutOfBudgetError
            most_work -= edges.size * len(settings)
            edges_left -= edges.size
            parts: dict[tuple[int, ...], Floats] = {}
            for value, targets in enumerate(edges):
                part = below.take(targets, axis=0)
                if self._factors is not None:
                    part *= self._factors[depth][value]
                true = own[value : value + 1] if value < len(own) and own[value] in wanted else ()
                if true in parts:
                    parts[true] += part
                else:
                    parts[true] = part
            if len(parts) == 1 and () in parts:
                below = parts[()]
                continue
            alive = {true: np.flatnonzero(part.any(axis=0)) for true, part in parts.items()}
            below = np.concatenate([part.take(alive[true], axis=1) for true, part in parts.items()], axis=1)
            settings = [true + settings[index] for true in parts for index in alive[true].tolist()]
            if len(settings) > most:
                raise OverflowError
        return dict(zip(settings, below[1].tolist(), strict=True))

    def paths(self, ranks: Floats, random: "np.random.Generator | None" = None) -> Choices:
        """The solutions at these points between 0 and `total`.

        A float cannot name one of very many paths, so `random`, where given, takes over once its digits run out.
        """
        choices = np.zeros((len(self.edges), len(ranks)), dtype=np.int16)
        states = np.ones(len(ranks), dtype=np.intp)
        scale = self.total
        for depth, edges in enumerate(self.edges):
            check_time()
            if random is not None:
                here = self._below[depth].take(states)
                if self._factors is not None or here.min(initial=scale) < scale / 2**32:
                    ranks, scale = random.random(len(ranks)) * here, here.max(initial=0)
            masses = self._below[depth + 1].take(edges)
            if self._factors is not None:
                masses *= self._factors[depth][:, None]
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


def value_factors(layout: Layout, weights: Iterable[tuple[int, float]]) -> list[Floats]:
    """For each layer, the factor that each value puts on a solution."""
    factors, places = [np.ones(layer.values) for layer in layout.layers], layout.places()
    for literal, factor in weights:
        if abs(literal) != TRUE:
            depth, value = places[abs(literal)]
            factors[depth][(np.arange(len(factors[depth])) == value) == (literal > 0)] *= factor
    return factors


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
