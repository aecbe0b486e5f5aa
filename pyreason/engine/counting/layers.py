"""The order in which a system's variables are decided.

A layer decides a block of variables of which at most one is true, such as the places of one card.
"""

from collections import Counter, defaultdict
from heapq import heapify, heappop, heappush
from math import log2
from typing import NamedTuple

from pyreason.engine.counting.linear import Row, System

_LONG_ROW = 200  # it hardly tells its layers apart, and updating them all would take quadratic time


class Layer(NamedTuple):
    """Value `i` makes `variables[i]` true. A further value, where there is one, makes none true."""

    variables: tuple[int, ...]
    values: int


class Layout(NamedTuple):
    layers: list[Layer]
    rows: list[Row]
    """Those that the layers do not enforce by themselves."""

    def places(self) -> dict[int, tuple[int, int]]:
        """Each variable's (layer, value)."""
        return {
            variable: (depth, value)
            for depth, layer in enumerate(self.layers)
            for value, variable in enumerate(layer.variables)
        }

    def added_to(self, row: Row, places: dict[int, tuple[int, int]]) -> dict[int, list[int]]:
        """For each layer that a row reads, the weight that each value adds to it."""
        added: dict[int, list[int]] = {}
        for literal, weight in zip(row.literals, row.weights, strict=True):
            depth, value = places[abs(literal)]
            if depth not in added:
                added[depth] = [0] * self.layers[depth].values
            if literal < 0:
                added[depth] = [each + weight for each in added[depth]]
            added[depth][value] += weight if literal > 0 else -weight
        return added


def by_blocks(system: System) -> Layout:
    """Few, wide layers, ordered to keep few rows half decided. In Clue: card by card."""
    blocks = {
        row: block for row in system.rows if (block := _at_most_one(row)) and system.gates.keys().isdisjoint(block)
    }
    uses = Counter(variable for block in blocks.values() for variable in block)
    layers, taken, enforced = [], set[int](), set[Row]()
    # The rows that overlap the fewest others leave room for the most blocks.
    for row, block in sorted(blocks.items(), key=lambda pair: sum(uses[variable] - 1 for variable in pair[1])):
        if taken.isdisjoint(block):
            taken.update(block)
            enforced.add(row)
            exactly = row.low == 1 if row.literals[0] > 0 else row.high == len(block) - 1
            layers.append(Layer(block, len(block) + (not exactly)))
    layers += [Layer((variable,), 2) for variable in system.variables if variable not in taken]
    rows = [row for row in system.rows if row not in enforced]
    return _with_gates(_narrow_order(layers, rows, system), rows, system)


def by_rows(system: System) -> Layout:
    """A variable a layer, finishing the longest rows first. In Clue: hand by hand, which suits many open clauses."""
    weight = Counter(abs(literal) for row in system.rows if row.is_clause for literal in row.literals)
    counters = sorted((row for row in system.rows if not row.is_clause), key=lambda row: (-row.high, len(row.literals)))
    ordered = [sorted(map(abs, row.literals), key=lambda variable: -weight[variable]) for row in counters]
    variables = dict.fromkeys(variable for group in (*ordered, system.variables) for variable in group)
    return _with_gates([Layer((each,), 2) for each in variables if each not in system.gates], system.rows, system)


def _with_gates(layers: list[Layer], rows: list[Row], system: System) -> Layout:
    """A gate gets a row that defines it, and a layer right after its last input, where only one value is left."""
    depths = {variable: depth for depth, layer in enumerate(layers) for variable in layer.variables}
    for node, (_, inputs, _) in system.gates.items():
        depths[node] = max(depths[abs(literal)] for literal in inputs)
    ordered = sorted(layers + [Layer((node,), 2) for node in system.gates], key=lambda each: depths[each.variables[0]])
    return Layout(ordered, [*rows, *map(system.definition, system.gates)])


def _at_most_one(row: Row) -> tuple[int, ...]:
    literals = row.literals
    if max(row.weights) > 1 or len(set(literals)) < len(literals):
        return ()
    if row.high == 1 and row.low <= 1 and min(literals) > 0:
        return literals
    if row.low == len(literals) - 1 <= row.high and max(literals) < 0:
        return tuple(-literal for literal in literals)
    return ()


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
    scores, rows_of = dict.fromkeys(range(len(layers)), 0.0), defaultdict(list)
    for row, group in enumerate(members):
        for index in group:
            rows_of[index].append(row)
            scores[index] += shares[row]
    order, waiting = [], [(score, index) for index, score in scores.items()]
    heapify(waiting)
    while scores:
        _, chosen = heappop(waiting)  # scores only fall, so a layer's newest entry comes out first
        if scores.pop(chosen, None) is None:
            continue
        order.append(layers[chosen])
        changed = set[int]()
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
