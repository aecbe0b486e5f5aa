"""The edges of a decision diagram, as the product of a layout's automata. A state is theirs, packed into one key."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.automata import DEAD, Automaton, automata
from pyreason.engine.counting.layers import Layout
from pyreason.engine.solving.solver import OutOfBudgetError

Keys = NDArray[Any]
Edges = NDArray[np.signedinteger[Any]]
"""Of one layer: the next state by [value, state]. State 0 of every layer is the dead one."""

_COST_OF_A_LONG_KEY = 12  # how much slower a key is that needs more than a machine word
_COST_OF_A_STEP = 10  # and how much slower an automaton is to build, which is done in plain Python
_WIDE = 8_192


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
