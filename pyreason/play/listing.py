"""Many possible worlds at once, each with its state: a row is the bits of one `State`, and a column is one input."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, reduce
from hashlib import blake2b
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.question import Columns, Formulas, positions
from pyreason.engine.worlds import Floats, Indices, Truth, as_int

Matrix = NDArray[np.uint8]
"""By row and byte, lowest bit first."""
_MOST_BITS_KEPT = 1 << 30
_BITS_OF_BYTES = np.arange(256, dtype=np.uint64)[:, None] >> np.arange(8, dtype=np.uint64) & np.uint64(1)


def truth_of(column: int, size: int) -> Truth:
    packed = np.frombuffer(column.to_bytes(-(-size // 8), "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(np.bool_)


def column_of(truth: NDArray[Any]) -> int:
    return as_int(np.packbits(truth, bitorder="little"))


def union(columns: Iterable[int]) -> int:
    return reduce(or_, columns, 0)


class Change(NamedTuple):
    """One way in which a move can have gone."""

    where: int
    """The column of the rows in which it can."""
    chance: Floats | float
    """Of its going so, for each row."""
    columns: Mapping[int, int]
    """The new columns of the inputs that it changes, by position."""


class Listing:
    """It is made from its rows or from its columns, and works out the others when they are needed."""

    def __init__(self, size: int, weights: Floats | None, common: int, anywhere: int) -> None:
        self.size = size
        self.everything = (1 << size) - 1
        self.common = common
        """The inputs that are true in every row."""
        self.varying = anywhere & ~common
        self.weights = weights
        """As logarithms, since a long log may leave some rows less likely than a float can say. None if all equal."""
        self._columns: dict[int, int] = {}
        self._rows: dict[int, Rows] = {}
        self.kept = 0
        """How many results its `Rows` keep."""

    @classmethod
    def of_rows(cls, matrix: Matrix, weights: Floats | None = None) -> "Listing":
        common = as_int(np.bitwise_and.reduce(matrix)) if len(matrix) else 0
        listing = cls(len(matrix), weights, common, as_int(np.bitwise_or.reduce(matrix)))
        listing.matrix = matrix
        return listing

    @classmethod
    def of_columns(cls, columns: dict[int, int], size: int, weights: Floats | None = None) -> "Listing":
        """From the column of each input, by position. The weights are not yet logarithms."""
        everything = (1 << size) - 1
        common = sum(1 << at for at, column in columns.items() if column == everything and size)
        with np.errstate(divide="ignore"):
            logs = None if weights is None else np.log(weights)
        listing = cls(size, logs, common, sum(1 << at for at, column in columns.items() if column))
        listing._columns = columns
        return listing

    @cached_property
    def matrix(self) -> Matrix:
        matrix = np.zeros((max(self._columns, default=0) // 8 + 1, self.size), dtype=np.uint8)
        for at, column in self._columns.items():
            matrix[at >> 3] += truth_of(column, self.size).view(np.uint8) * np.uint8(1 << (at & 7))
        return matrix.T.copy()

    def column(self, position: int) -> int:
        if position not in self._columns:
            self._columns[position] = column_of(self.matrix[:, position >> 3] & 1 << (position & 7))
        return self._columns[position]

    def take(self, rows: Indices) -> "Listing":
        return Listing.of_rows(self.matrix[rows], None if self.weights is None else self.weights[rows])

    def under(self, public: int | None = None) -> "Rows":
        """The same rows at another point of the game, where `public` has the bits that they all share."""
        public = self.common if public is None else public
        if self.kept * self.size > _MOST_BITS_KEPT or self.kept > 1 << 17:
            for each in self._rows.values():
                each.kept.clear()
            self._rows = {}
            self.kept = 0
        return self._rows.get(public) or self._rows.setdefault(public, Rows(self, public))

    @cached_property
    def cumulative(self) -> list[float] | None:
        """The cumulative weights, for `Random.choices`."""
        return None if self.weights is None else np.exp(self.weights - self.weights.max()).cumsum().tolist()


class Rows:
    """A listing at one point of a game. What all its rows share is kept apart, so a public move copies none of them."""

    def __init__(self, listing: Listing, public: int) -> None:
        self.listing = listing
        self.public = public
        self.everything = listing.everything
        self.kept: dict[Any, Any] = {}
        """For whatever is worked out from it. A shared listing serves many games."""

    def keep(self, key: Any, value: Any) -> Any:
        self.listing.kept += 1
        self.listing.under(self.public)
        return self.kept.setdefault(key, value)

    def column(self, position: int) -> int:
        if self.listing.varying >> position & 1:
            return self.listing.column(position)
        return self.everything * (self.public >> position & 1)

    def columns(self, formulas: Formulas, happened: Sequence[str] = ()) -> Columns:
        return formulas.columns(self.column, self.everything, happened)

    def bits(self, row: int) -> int:
        return as_int(self.listing.matrix[row]) & self.listing.varying | self.public

    def after_all(self, changes: Sequence[Change]) -> "Rows | None":
        """The same listing, if all these changes do the same to every row, and so leave the rows as they are."""
        results = set()
        for where, _, columns in changes:
            public = self.public
            for at, column in columns.items():
                if self.listing.varying >> at & 1 or 0 != column & where != where:
                    return None
                public = public | 1 << at if column & where else public & ~(1 << at)
            results.add(public)
        return None if len(results) > 1 else self.listing.under(results.pop() if results else self.public)

    def after(self, changes: Iterable[Change], alive: int, weights: Floats, kept: int, names: list[str]) -> Listing:
        """A row for each way in which an `alive` one can have gone. Those that agree on the `kept` bits are merged."""
        size = self.listing.size
        width = kept.bit_length() // 8 + 1
        matrices = []
        logs = []
        varying, public = (
            np.frombuffer((each & kept).to_bytes(width, "little"), dtype=np.uint8)
            for each in (self.listing.varying, self.public)
        )
        for where, chance, columns in changes:
            rows = np.flatnonzero(truth_of(where & alive, size))
            matrix = np.zeros((len(rows), width), dtype=np.uint8)
            matrix[:, : self.listing.matrix.shape[1]] = self.listing.matrix[rows, :width]
            matrix = matrix & varying | public
            for at, column in columns.items():
                matrix[:, at >> 3] &= 255 - (1 << (at & 7))
                if column & where & alive:
                    matrix[:, at >> 3] |= truth_of(column, size)[rows].view(np.uint8) << (at & 7)
            matrices.append(matrix)
            logs.append(weights[rows] + np.log(chance if isinstance(chance, float) else chance[rows]))
        return merged(np.concatenate(matrices), np.concatenate(logs), names)


def merged(matrix: Matrix, weights: Floats, names: Sequence[str]) -> Listing:
    """Equal rows become one, with the sum of their weights.

    They are sorted by a hash of the `names` of their inputs. Which bit an input has depends on the games played before,
    and a seeded draw from the rows must not.
    """
    if not len(matrix):
        return Listing.of_rows(matrix)
    hashes = np.zeros(8 * matrix.shape[1], dtype=np.uint64)
    keys = np.zeros(len(matrix), dtype=np.uint64)
    for at in positions(Listing.of_rows(matrix).varying):
        hashes[at] = _hash(names[at])
    differing = np.flatnonzero(hashes.reshape(-1, 8).any(axis=1))
    for byte in differing:
        keys += (_BITS_OF_BYTES @ hashes[8 * byte : 8 * byte + 8])[matrix[:, byte]]
    in_order = matrix[order := np.argsort(keys)]
    starts = np.flatnonzero(np.append(True, np.diff(in_order[:, differing], axis=0).any(axis=1)))
    return Listing.of_rows(in_order[starts], np.logaddexp.reduceat(weights[order], starts))


@cache
def _hash(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest())
