"""A set of worlds as bit columns: a column an atom, a bit a world."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.terms import Term, show

Bits = NDArray[np.uint64]
"""The last axis runs over worlds, 64 a word, lowest bit first. Bits past the last world are 0."""
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Truth = NDArray[np.bool_]
Column = TypeVar("Column", int, Bits)


def pack(truth: Truth) -> Bits:
    packed = np.packbits(truth, axis=-1, bitorder="little")
    padded = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), dtype=np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def unpack(bits: Bits, size: int) -> Truth:
    as_bytes = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=size, bitorder="little").view(np.bool_)


def as_int(bits: NDArray[Any]) -> int:
    """A column as a Python integer."""
    return int.from_bytes(bits.tobytes(), "little")


def as_bits(columns: Collection[int], words: int) -> Bits:
    data = bytearray().join([column.to_bytes(8 * words, "little") for column in columns])
    return np.frombuffer(data, dtype=np.uint64).reshape(len(columns), words)


def popcount(bits: Bits) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    return counts


def at_least(bound: int, weights: Sequence[int], everything: Column, columns: Sequence[Column]) -> Column:
    """The worlds in which the true columns weigh at least `bound`.

    The weights are added in a binary counter that starts `bound` short of overflowing.
    """
    if isinstance(everything, int) and everything == 1:
        return sum(compress(weights, columns)) >= bound
    if bound <= 0:
        return everything
    if 2 * bound > (total := sum(weights)) + 1:  # counting the false ones takes fewer digits
        return everything ^ at_least(total - bound + 1, weights, everything, [everything ^ each for each in columns])
    width = (bound - 1).bit_length()
    digits = [everything * ((2**width - bound) >> place & 1) for place in range(width)]
    overflow = everything * 0
    for column, weight in zip(columns, weights, strict=True):
        for lowest in range(weight.bit_length()):
            if weight >> lowest & 1:
                carry = column
                for place in range(lowest, width):
                    carry, before = digits[place] & carry, carry
                    digits[place] ^= before
                overflow |= carry
    return overflow


def group(truth: Truth) -> tuple[Indices, Indices]:
    """Group the worlds that agree on every row: (one world of each group, each world's group)."""
    groups = np.zeros(truth.shape[1], dtype=np.intp)
    examples = groups[:1]
    for start in range(0, len(truth), 32):
        keys = groups.astype(np.int64)
        for row in truth[start : start + 32]:
            keys <<= 1
            keys |= row
        # Sorting the keys alone, and then searching, is three times as fast as having np.unique find the groups.
        ordered = np.sort(keys)
        distinct = ordered[np.diff(ordered, prepend=-1) > 0]
        groups = np.searchsorted(distinct, keys)
        examples = np.empty(len(distinct), dtype=np.intp)
        examples[groups] = np.arange(len(groups))
    return examples, groups


def spread(weights: Floats, count: int, shift: Floats | float = 0.5) -> Indices:
    """Systematic sampling: so many indices at even steps through the weights, each moved by a `shift` below 1."""
    points = (np.arange(count) + shift) / count * weights.sum()
    chosen: Indices = weights.cumsum().searchsorted(points, side="right").clip(max=len(weights) - 1)
    return chosen


@dataclass(frozen=True, eq=False)
class Worlds:
    """Atoms go by their printed names, so that worlds of one grounding can be put to the questions of another."""

    rows: Mapping[str, int]
    bits: Bits
    size: int
    weights: Floats | None = None
    """In proportion to each world's odds; None when all are equally likely."""
    complete: bool = True
    """Every possible world, once. A sample is not complete, and may repeat a world."""

    @classmethod
    def from_truth(cls, names: Sequence[str], truth: Truth, complete: bool = True) -> "Worlds":
        return cls({name: row for row, name in enumerate(names)}, pack(truth), truth.shape[1], None, complete)

    @staticmethod
    def joined(parts: Sequence["Worlds"]) -> "Worlds":
        """Put several sets of worlds together. They must have the same rows, and no weights."""
        first = parts[0]
        size = sum(part.size for part in parts)
        bits = np.empty((len(first.bits), -(-size // 64)), dtype=np.uint64)
        for row in range(len(bits)):
            bits[row] = pack(np.concatenate([unpack(part.bits[row], part.size) for part in parts]))
        return replace(first, bits=bits, size=size)

    def everything(self) -> Bits:
        """The column that is true in every world."""
        return pack(np.ones(self.size, dtype=np.bool_))

    def column(self, atom: Term) -> Bits:
        """The column of a `holds/2` or `detail/1` atom. An `Evaluator` gives the columns of all other atoms."""
        row = self.rows.get(show(atom))
        return np.zeros(self.bits.shape[1], dtype=np.uint64) if row is None else self.bits[row]

    def atoms_of(self, world: int) -> list[str]:
        true = self.bits[:, world >> 6] >> int(world & 63) & 1
        return [name for name, row in self.rows.items() if true[row]]

    def odds(self, columns: Bits) -> Floats:
        """The weighted share of the worlds in each column."""
        if self.weights is None:
            return popcount(columns) / self.size
        total = self.weights.sum()
        odds, somewhere = np.zeros(len(columns)), np.flatnonzero(columns.any(axis=1))  # most moves end no game
        odds[somewhere] = [self.weights[unpack(columns[at], self.size)].sum() / total for at in somewhere]
        return odds

    def where(self, column: Bits) -> "Worlds":
        return self.take(np.flatnonzero(unpack(column, self.size)))

    def take(self, worlds: Indices) -> "Worlds":
        """These worlds, in this order."""
        as_bytes = self.bits.view(np.uint8)
        byte = worlds >> 3
        bit = (1 << (worlds & 7)).astype(np.uint8)
        bits = np.empty((len(self.bits), -(-len(worlds) // 64)), dtype=np.uint64)
        step = max(1, 2**22 // max(1, len(worlds)))  # bounds the memory
        for start in range(0, len(bits), step):
            bits[start : start + step] = pack(as_bytes[start : start + step].take(byte, axis=1) & bit != 0)
        weights = None if self.weights is None else self.weights[worlds]
        return replace(self, bits=bits, size=len(worlds), weights=weights)

    def draw(self, count: int, random: "np.random.Generator") -> "Worlds":
        """A sample of equally weighted worlds, spread evenly over the odds, in no random order."""
        chosen = spread(np.ones(self.size) if self.weights is None else self.weights, count, random.random(count))
        return replace(self.take(chosen), weights=None, complete=False)
