"""The order in which a system's variables are decided.

A layer decides a block of variables of which at most one is true, such as the places of one card.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.linear import Row, System
from pyreason.engine.worlds import Indices, Truth

Choices = NDArray[np.int16]
"""Solutions as the value of each layer: [layer, solution]."""

MOST_GATES = 300
_LONG_ROW = 200  # it hardly tells its layers apart, and updating them all would take quadratic time


class Layer(NamedTuple):
    """Value `i` makes `variables[i]` true. A further value, where there is one, makes none true."""

    variables: tuple[int, ...]
    values: int


@dataclass(frozen=True)
class Layout:
    layers: list[Layer]
    rows: list[Row]
    """Those that the layers do not enforce by themselves."""

    @cached_property
    def places(self) -> dict[int, tuple[int, int]]:
        """Each variable's (layer, value)."""
        return {
            variable: (depth, value)
            for depth, layer in enumerate(self.layers)
            for value, variable in enumerate(layer.variables)
        }

    @cached_property
    def sizes(self) -> Indices:
        """The number of each layer's values, as a column."""
        return np.array([layer.values for layer in self.layers], dtype=np.intp)[:, None]

    def over(self, layers: list[Layer]) -> "Layout":
        """These layers, with the rows that read nothing else. They admit every solution, and perhaps more."""
        variables = {variable for layer in layers for variable in layer.variables}
        return Layout(layers, [row for row in self.rows if variables.issuperset(map(abs, row.literals))])

    def added_by(self, terms: Iterable[tuple[int, Any]]) -> dict[int, list[Any]]:
        """For each layer that some weighted literals read, the weight that each value adds to their sum."""
        added: dict[int, list[Any]] = {}
        for literal, weight in terms:
            depth, value = self.places[abs(literal)]
            amounts = added.setdefault(depth, [0] * self.layers[depth].values)
            true_at = [value] if literal > 0 else [each for each in range(len(amounts)) if each != value]
            for each in true_at:
                amounts[each] += weight
        return added

    def truth(self, choices: Choices, literals: Sequence[int]) -> Truth:
        """[literal, solution]."""
        truth = np.empty((len(literals), choices.shape[1]), dtype=np.bool_)
        for row, literal in zip(truth, literals, strict=True):
            if abs(literal) == TRUE:
                row[:] = literal == TRUE
            else:
                depth, value = self.places[abs(literal)]
                (np.equal if literal > 0 else np.not_equal)(choices[depth], value, out=row)
        return truth


def by_blocks(system: System) -> Layout:
    """Few, wide layers, ordered to keep few rows half decided. In Clue: card by card."""
    blocks = {row: found for row in system.rows if (found := _block(row, system))}
    uses = Counter(variable for block in blocks.values() for variable in block.variables)

    def rank(row: Row) -> tuple[bool, float]:
        """Rows that ask for exactly one come first, and of those the ones that overlap the others least."""
        return row.low != row.high, sum(map(uses.__getitem__, blocks[row].variables)) / len(row.literals)

    layers = {}
    taken: set[int] = set()
    for row in sorted(blocks, key=rank):
        if taken.isdisjoint(blocks[row].variables):
            taken.update(blocks[row].variables)
            layers[row] = blocks[row]
    singles = [Layer((variable,), 2) for variable in system.variables if variable not in taken]
    rows = [row for row in system.rows if row not in layers]
    return with_gates(_narrow_order([*layers.values(), *singles], rows, system), rows, system)


def with_gates(layers: list[Layer], rows: list[Row], system: System) -> Layout:
    """A gate gets a row that defines it, and a layer right after its last input, where only one value is left.

    Gates and rows that read a variable outside the layers are left out. So are all gates, if they are too many.
    """
    depths = {variable: depth for depth, layer in enumerate(layers) for variable in layer.variables}
    gates = system.gates if len(system.gates) <= MOST_GATES else {}
    for node, (_, inputs, _) in gates.items():
        if depths.keys() >= set(map(abs, inputs)):
            depths[node] = max(depths[abs(literal)] for literal in inputs)
            layers = [*layers, Layer((node,), 2)]
            rows = [*rows, system.definition(node)]
    return Layout(layers, rows).over(sorted(layers, key=lambda layer: depths[layer.variables[0]]))


def _block(row: Row, system: System) -> Layer | None:
    """The layer that enforces this row, if it says that at most one of some variables is true."""
    literals, weights, low, high = row
    if max(literals) < 0:
        literals = tuple(map(abs, literals))
        low, high = len(literals) - high, len(literals) - low
    is_plain = max(weights) == 1 and min(literals) > 0 and len(set(literals) - system.gates.keys()) == len(literals)
    return Layer(literals, len(literals) + (not low)) if is_plain and low <= high == 1 else None


def _narrow_order(layers: list[Layer], rows: list[Row], system: System) -> list[Layer]:
    """Greedily: opening a row costs its bits, and each of its layers wins back a share of them."""
    reads = {variable: {index} for index, layer in enumerate(layers) for variable in layer.variables}
    for node, (_, inputs, _) in system.gates.items():
        reads[node] = {index for literal in inputs for index in reads[abs(literal)]}
    members = [{index for literal in row.literals for index in reads[abs(literal)]} for row in rows]
    members += map(reads.__getitem__, system.gates)
    bits = [1.0 if row.is_clause else log2(1 + max(1, min(row.high, len(row.literals) - row.low))) for row in rows]
    bits += [1.0] * len(system.gates)
    shares = [cost - cost / len(group) for cost, group in zip(bits, members, strict=True)]
    scores = dict.fromkeys(range(len(layers)), 0.0)
    rows_of = defaultdict(list)
    for row, group in enumerate(members):
        for index in group:
            rows_of[index].append(row)
            scores[index] += shares[row]
    order = []
    waiting = [(score, index) for index, score in scores.items()]
    heapify(waiting)
    while scores:
        _, chosen = heappop(waiting)  # scores only fall, so a layer's newest entry comes out first
        if scores.pop(chosen, None) is None:
            continue
        order.append(layers[chosen])
        changed = set()
        for row in rows_of[chosen]:
            group = members[row]
            group.remove(chosen)
            if 0 < len(group) < _LONG_ROW:
                change = -bits[row] / len(group) - shares[row]
                shares[row] += change
                changed |= group
                for index in group:
                    scores[index] += change
        for index in changed:
            heappush(waiting, (scores[index], index))
    return order
