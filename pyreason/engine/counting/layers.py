"""The order in which a system's variables are decided.

A layer decides a block of variables of which at most one is true, such as the places of one card.
"""

from collections import Counter
from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from pyreason.engine.counting.linear import Row, System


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
    candidates = [row for row in system.rows if _at_most_one(row)]
    uses = Counter(variable for row in candidates for variable in _at_most_one(row))
    # The rows that overlap the fewest others leave room for the most blocks.
    candidates.sort(key=lambda row: sum(uses[variable] - 1 for variable in _at_most_one(row)))
    layers, taken, enforced = [], set[int](), set[Row]()
    for row in candidates:
        variables = _at_most_one(row)
        if taken.isdisjoint(variables):
            taken.update(variables)
            enforced.add(row)
            exactly = row.low == 1 if row.literals[0] > 0 else row.high == len(variables) - 1
            layers.append(Layer(variables, len(variables) + (not exactly)))
    layers += [Layer((variable,), 2) for variable in system.variables if variable not in taken]
    rows = [row for row in system.rows if row not in enforced]
    return Layout(_narrow_order(layers, rows), rows)


def by_rows(system: System) -> Layout:
    """A variable a layer, finishing the longest rows first. In Clue: hand by hand, which suits many open clauses."""
    weight = Counter(abs(literal) for row in system.rows if row.is_clause for literal in row.literals)
    counters = sorted((row for row in system.rows if not row.is_clause), key=lambda row: (-row.high, len(row.literals)))
    ordered = [sorted(map(abs, row.literals), key=lambda variable: -weight[variable]) for row in counters]
    variables = dict.fromkeys(variable for group in (*ordered, system.variables) for variable in group)
    return Layout([Layer((variable,), 2) for variable in variables], system.rows)


def _at_most_one(row: Row) -> tuple[int, ...]:
    literals = row.literals
    if max(row.weights) > 1 or len(set(literals)) < len(literals):
        return ()
    if row.high == 1 and row.low <= 1 and min(literals) > 0:
        return literals
    if row.low == len(literals) - 1 <= row.high and max(literals) < 0:
        return tuple(-literal for literal in literals)
    return ()


def _narrow_order(layers: list[Layer], rows: Sequence[Row]) -> list[Layer]:
    """Greedily: opening a row costs its bits, and each of its layers wins back a share of them."""
    layer_of = {variable: index for index, layer in enumerate(layers) for variable in layer.variables}
    members = [{layer_of[abs(literal)] for literal in row.literals} for row in rows]
    bits = [1.0 if row.is_clause else log2(1 + max(1, min(row.high, len(row.literals) - row.low))) for row in rows]
    rows_of: list[list[int]] = [[] for _ in layers]
    shares = [cost - cost / len(group) for cost, group in zip(bits, members, strict=True)]
    scores = dict.fromkeys(range(len(layers)), 0.0)
    for row, group in enumerate(members):
        for index in group:
            rows_of[index].append(row)
            scores[index] += shares[row]
    order = []
    while scores:
        chosen = min(scores, key=scores.__getitem__)
        del scores[chosen]
        order.append(layers[chosen])
        for row in rows_of[chosen]:
            group = members[row]
            group.remove(chosen)
            if group:
                change = -bits[row] / len(group) - shares[row]
                shares[row] += change
                for index in group:
                    scores[index] += change
    return order
