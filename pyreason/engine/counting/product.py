"""The edges of a decision diagram, as the product of one minimal automaton for each linear constraint.

An automaton reads one value a layer, and a state of the diagram is the states of all automata packed into one key.
A row shares its automaton with the clauses on its own variables, such as a hand's size with what that player has
shown. That way a hand that is full while a clause is still open dies at once.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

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
Keys = NDArray[Any]
Edges = NDArray[np.signedinteger[Any]]
"""Of one layer: the next state by [value, state]. State 0 of every layer is the dead one."""

_COST_OF_A_LONG_KEY = 12  # how much slower a key is that needs more than a machine word
_COST_OF_A_STEP = 10  # and how much slower an automaton is to build, which is done in plain Python
_WIDE = 8_192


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


class _Reader(NamedTuple):
    """Takes one field of a key to its next setting."""

    table: Keys
    """By [value, setting], shifted into place."""
    shift: int
    mask: int


def product_edges(layout: Layout, most_edges: int) -> list[Edges] | None:
    """None when there is no solution."""
    machines = automata(layout, most_edges // _COST_OF_A_STEP)
    if machines is None:
        return None
    readers: list[list[_Reader]] = [[] for _ in layout.layers]
    fields, key_bits = _fields(machines)
    key_type = np.int32 if key_bits < 31 else np.int64 if key_bits < 63 else object
    most_edges //= 1 if key_bits < 63 else _COST_OF_A_LONG_KEY
    for machine, (shift, mask) in zip(machines, fields, strict=True):
        for depth, table in zip(machine.depths, machine.tables, strict=True):
            readers[depth].append(_Reader(table.T.astype(key_type, order="C") << shift, shift, mask))

    # The dead state's key is negative, as is any key that a dead automaton is or-ed into.
    keys: Keys = np.array([DEAD, 0], dtype=key_type)
    edges = []
    for depth, (layer, reading) in enumerate(zip(layout.layers, readers, strict=True)):
        most_edges -= len(keys) * layer.values
        # A diagram that is wide with most of its layers still to come is hopeless, so it is given up early.
        if most_edges < len(keys) * layer.values * max(0, len(readers) / 2 - depth):
            raise OutOfBudgetError
        # By [value, key], which leaves long sorted runs that merge fast.
        following = (keys & ~sum(mask << shift for _, shift, mask in reading))[None].repeat(layer.values, axis=0)
        for table, shift, mask in reading:
            following |= table.take((keys >> shift & mask).astype(np.intp, copy=False), axis=1, mode="clip")
        keys, targets = _distinct(following.ravel(), key_bits)
        if len(keys) == 1:
            return None
        edges.append(targets.reshape(layer.values, -1))
    return edges


def _distinct(keys: Keys, key_bits: int) -> tuple[Keys, Edges]:
    """The dead key, then the distinct live ones; and where each of `keys` is among them."""
    if len(keys) > max(_WIDE, (1 << key_bits) // 16):  # they fill much of their range, so marking beats sorting
        slots = np.maximum(keys, DEAD).astype(np.intp) - DEAD
        marked = np.zeros((1 << key_bits) + 1, dtype=np.bool_)
        marked[0] = marked[slots] = True
        distinct, numbers = marked.nonzero()[0], np.empty(len(marked), dtype=np.int32)
        numbers[distinct] = np.arange(len(distinct))
        return (distinct + DEAD).astype(keys.dtype), numbers.take(slots)
    live = (keys >= 0).nonzero()[0]
    live = live[keys[live].argsort(kind="stable" if len(live) > 50_000 else None)]
    ordered = np.empty(len(live) + 1, dtype=keys.dtype)
    ordered[0], ordered[1:] = DEAD, keys[live]
    first = np.empty(len(ordered), dtype=np.bool_)
    first[0], first[1:] = True, ordered[1:] != ordered[:-1]
    targets: Edges = np.zeros(len(keys), np.int32 if len(keys) > _WIDE else np.intp)  # memory, or else speed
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
