"""The edges of a decision diagram, as the product of one minimal automaton for each linear constraint.

An automaton reads one value a layer, and a state of the diagram is the states of all automata packed into one key.
A row shares its automaton with the clauses on its own variables, such as a hand's size with what that player has
shown. That way a hand that is full while a clause is still open dies at once. Other clauses share one if they read the
same layers.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.layers import Layout
from pyreason.engine.counting.linear import Row
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError

DEAD = -1
_MOST_SHARED_STATES = 3_000
_MOST_STATES = 200_000
_MOST_KEY_BITS = 400
_TOO_WIDE = "too many constraints are half decided at once, so that it would be too wide"

_Effect = tuple[int, int]
"""What a value does: (the weight that it adds, the clauses that it satisfies as bits)."""
_Step = tuple[tuple[_Effect, ...], int]
"""(each value's effect, the clauses whose last chance this is)."""
Keys = NDArray[Any]
Edges = NDArray[np.signedinteger[Any]]
"""Of one layer: the next state by [value, state]. State 0 of every layer is the dead one."""

_COST_OF_A_LONG_KEY = 12  # how much slower a key is that needs more than a machine word
_COST_OF_A_STEP = 10  # and how much slower an automaton is to build, which is done in plain Python
_WIDE = 8_192


Automaton = dict[int, NDArray[np.int64]]
"""For each layer that it reads, in order: the next state by [state, value], or DEAD. It starts and accepts in 0."""


def automata(layout: Layout, most_steps: int) -> list[Automaton]:
    """Raises NoWorldError if one accepts nothing, and OutOfBudgetError once their tables pass `most_steps` in all."""
    hosts = [(set(map(abs, row.literals)), [row]) for row in layout.rows if not row.is_clause]
    by_layers = defaultdict(list)
    for clause in (row for row in layout.rows if row.is_clause):
        variables = set(map(abs, clause.literals))
        if host := next((rows for scope, rows in hosts if variables <= scope), None):
            host.append(clause)
        else:
            by_layers[frozenset(layout.places[each][0] for each in variables)].append(clause)
    built = []
    groups = [rows for _, rows in hosts] + list(by_layers.values())
    for row, *clauses in groups:
        try:
            built.append(_automaton(layout, row, clauses))
        except OutOfBudgetError:
            built.append(_automaton(layout, row, []))
            groups += ([clause] for clause in clauses)
        most_steps -= sum(table.size for table in built[-1].values())
        if most_steps < 0:
            raise OutOfBudgetError(_TOO_WIDE)
    return built


def _automaton(layout: Layout, row: Row, clauses: list[Row]) -> Automaton:
    added = layout.added_by(zip(row.literals, row.weights, strict=True))
    satisfied = {depth: [0] * len(amounts) for depth, amounts in added.items()}
    closing = dict.fromkeys(added, 0)
    for index, clause in enumerate(clauses):
        met = layout.added_by(zip(clause.literals, clause.weights, strict=True))
        closing[max(met)] |= 1 << index
        for depth, amounts in met.items():
            satisfied[depth] = [
                bits | bool(each) << index for bits, each in zip(satisfied[depth], amounts, strict=True)
            ]
    depths = sorted(added)
    steps = tuple((tuple(zip(added[depth], satisfied[depth], strict=True)), closing[depth]) for depth in depths)
    return dict(zip(depths, _tables(steps, row.low, row.high, len(clauses)), strict=True))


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
            raise NoWorldError
        if len(following) > (_MOST_SHARED_STATES if clauses else _MOST_STATES):
            raise OutOfBudgetError(_TOO_WIDE)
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


def product_edges(layout: Layout, most_edges: int) -> list[Edges]:
    """Raises as `automata` does."""
    machines = automata(layout, most_edges // _COST_OF_A_STEP)
    readers, key_bits = _fields(machines)
    key_type: Any = np.int32 if key_bits < 31 else np.int64
    if key_bits >= 63:
        key_type = object
        most_edges //= _COST_OF_A_LONG_KEY
    # The dead state's key is negative, as is any key that a dead automaton is or-ed into.
    keys: Keys = np.array([DEAD, 0], dtype=key_type)
    edges = []
    for depth, (_, values) in enumerate(layout.layers):
        most_edges -= len(keys) * values
        # A diagram that is wide with most of its layers still to come is hopeless, so it is given up early.
        if most_edges < len(keys) * values * max(0, len(layout.layers) / 2 - depth):
            raise OutOfBudgetError(_TOO_WIDE)
        # By [value, key], which leaves long sorted runs that merge fast.
        following = (keys & ~sum(mask << shift for _, shift, mask in readers[depth]))[None].repeat(values, axis=0)
        for table, shift, mask in readers[depth]:
            states = (keys >> shift & mask).astype(np.intp, copy=False)
            following |= (table.T.astype(key_type, order="C") << shift).take(states, axis=1, mode="clip")
        keys, targets = _distinct(np.maximum(following, DEAD, out=following), key_bits)
        if len(keys) == 1:
            raise NoWorldError
        edges.append(targets)
    return edges


def _distinct(keys: Keys, key_bits: int) -> tuple[Keys, Edges]:
    """The distinct keys in order, and where each of `keys` is among them."""
    if keys.size <= max(_WIDE, (1 << key_bits) // 16):
        distinct, targets = np.unique(keys, return_inverse=True)
        return distinct, targets.astype(np.int32) if keys.size > _WIDE else targets
    # They fill much of their range, so marking beats sorting.
    slots = keys.astype(np.intp) - DEAD
    marked = np.zeros((1 << key_bits) + 1, dtype=np.bool_)
    marked[slots] = True
    distinct = marked.nonzero()[0]
    numbers = np.empty(len(marked), dtype=np.int32)
    numbers[distinct] = np.arange(len(distinct))
    return (distinct + DEAD).astype(keys.dtype), numbers.take(slots)


def _fields(machines: Sequence[Automaton]) -> tuple[dict[int, list[tuple[Keys, int, int]]], int]:
    """Give each automaton's state a field of the key. One that has finished leaves its bits free.

    Returns (table, shift, mask) for the automata that read each layer, and the bits that a key needs.
    """
    readers = defaultdict(list)
    key_bits = 0
    busy: list[tuple[int, int]] = []  # (last depth, bits)
    for machine in sorted(machines, key=min):
        first = min(machine)
        mask = (1 << (max(map(len, machine.values())) - 1).bit_length()) - 1
        shift = 0
        busy = [(last, bits) for last, bits in busy if last >= first]
        used = sum(bits for _, bits in busy)
        while used >> shift & mask:
            shift += 1
        for depth, table in machine.items():
            readers[depth].append((table, shift, mask))
        busy.append((max(machine), mask << shift))
        key_bits = max(key_bits, (mask << shift).bit_length())
        if key_bits > _MOST_KEY_BITS:
            raise OutOfBudgetError(_TOO_WIDE)
    return readers, key_bits
