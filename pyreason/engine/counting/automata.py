"""Rows as minimal automata that read one value a layer.

A row shares its automaton with the clauses on its own variables, such as a hand's size with what that player has
shown. That way a hand that is full while a clause is still open dies at once.
"""

from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.layers import Layout
from pyreason.engine.counting.linear import Row
from pyreason.engine.solving.solver import OutOfBudgetError

DEAD = -1
_MOST_SHARED_STATES = 3_000
_MOST_STATES = 200_000

_Effect = tuple[int, int]
"""What a value does: (the weight that it adds, the clauses that it satisfies as bits)."""
_Step = tuple[tuple[_Effect, ...], int]
"""(each value's effect, the clauses whose last chance this is)."""


class Automaton(NamedTuple):
    """Starts in state 0, and accepts by ending in it."""

    depths: list[int]
    """The layers that it reads."""
    tables: tuple[NDArray[np.int64], ...]
    """For each of those, the next state by [state, value], or DEAD."""


def automata(layout: Layout, most_steps: float = inf) -> list[Automaton] | None:
    """None when one of them accepts nothing. Raises OutOfBudgetError once their tables pass `most_steps` in all."""
    places = layout.places()
    groups = [(row, set(map(abs, row.literals)), list[Row]()) for row in layout.rows if not row.is_clause]
    alone: list[Row] = []
    for clause in (row for row in layout.rows if row.is_clause):
        variables = set(map(abs, clause.literals))
        guests = next((guests for _, scope, guests in groups if variables <= scope), alone)
        guests.append(clause)
    built = []
    for row, _, clauses in groups:
        try:
            built.append(_automaton(layout, places, row, clauses))
        except OutOfBudgetError:
            built.append(_automaton(layout, places, row, []))
            alone += clauses
        if (most_steps := most_steps - sum(table.size for table in built[-1].tables)) < 0:
            raise OutOfBudgetError
    built += [_automaton(layout, places, clause, []) for clause in alone]
    return built if all(automaton.tables for automaton in built) else None


def _automaton(layout: Layout, places: dict[int, tuple[int, int]], row: Row, clauses: list[Row]) -> Automaton:
    layers, added = layout.layers, layout.added_to(row, places)
    satisfied = {depth: [0] * len(values) for depth, values in added.items()}
    closing = dict.fromkeys(added, 0)
    for index, clause in enumerate(clauses):
        bit, last = 1 << index, 0
        for literal in clause.literals:
            depth, value = places[abs(literal)]
            last = max(last, depth)
            for each in (value,) if literal > 0 else set(range(layers[depth].values)) - {value}:
                satisfied[depth][each] |= bit
        closing[last] |= bit
    depths = sorted(added)
    steps = tuple((tuple(zip(added[depth], satisfied[depth], strict=True)), closing[depth]) for depth in depths)
    return Automaton(depths, _tables(steps, row.low, row.high, len(clauses)))


@lru_cache(maxsize=2048)
def _tables(steps: tuple[_Step, ...], low: int, high: int, clauses: int) -> tuple[NDArray[np.int64], ...]:
    """A state is (the weight so far, the clauses still open). Explore forwards, then merge equal futures backwards."""
    most = sum(max(effects)[0] for effects, _ in steps)
    states = {(0, (1 << clauses) - 1): 0}
    explored = []
    for effects, closing in steps:
        most -= max(effects)[0]
        distinct = list(dict.fromkeys(effects))
        following: dict[tuple[int, int], int] = {}
        columns = []
        for weight, satisfied in distinct:
            column = []
            for total, still_open in states:
                total += weight
                still_open &= ~satisfied
                if still_open & closing or total > high or total + most < low:
                    column.append(DEAD)
                else:
                    state = (low if low < total <= high - most else total, still_open)
                    column.append(following.setdefault(state, len(following)))
            columns.append(column)
        if not following:
            return ()
        if len(following) > (_MOST_SHARED_STATES if clauses else _MOST_STATES):
            raise OutOfBudgetError
        explored.append((columns, [distinct.index(effect) for effect in effects]))
        states = following

    tables = []
    merged = [0] * len(states) + [DEAD]  # the last item is where index DEAD lands
    for columns, effect_of_value in reversed(explored):
        kinds = {(DEAD,) * len(columns): DEAD}
        futures = zip(*[[merged[state] for state in column] for column in columns], strict=True)
        merged = [kinds.setdefault(future, len(kinds) - 1) for future in futures] + [DEAD]
        tables.append(np.array(list(kinds)[1:], dtype=np.int64).take(effect_of_value, axis=1))
    return tuple(reversed(tables))
