"""Worlds as Python integers, a bit a world. For one column at a time these are several times faster than numpy."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import NEVER, TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.worlds import Bits, Worlds, group, unpack


class Fact(NamedTuple):
    """Something that is true in some worlds: a literal, with the grounding that it belongs to."""

    program: Program
    literal: int


class _HasFact(Protocol):
    @property
    def fact(self) -> Fact: ...


HasFact = TypeVar("HasFact", bound=_HasFact)


class Columns(dict[int, int]):
    """The column of each literal of `program`, worked out when it is first looked up."""

    def __init__(self, program: Program, worlds: Worlds) -> None:
        self.program, self.worlds = program, worlds
        self.everything = self[TRUE] = (1 << worlds.size) - 1
        self._names = _names_of_literals(program)
        self.as_bytes = cache(self._as_bytes)
        self._other: Columns | None = None

    def __missing__(self, literal: int) -> int:
        circuit = self.program.circuit
        bound, inputs, weights = circuit.gates.get(literal, NEVER)
        if name := self._names.get(literal):
            row = self.worlds.rows.get(name)
            column = 0 if row is None else _as_int(self.worlds.bits[row])
        elif literal < 0 or -literal in self._names:
            column = self.everything ^ self[-literal]
        elif literal in circuit.variables or weights or bound not in (1, len(inputs)) or not circuit.tight:
            column = _as_int(Evaluator(self.program, [literal])(self.worlds)[0])
        elif bound == 1:
            column = reduce(or_, map(self.__getitem__, inputs)) if inputs else 0
        else:
            column = reduce(and_, map(self.__getitem__, inputs)) if inputs else self.everything
        self[literal] = column
        return column

    def under(self, program: Program) -> "Columns":
        """The same worlds, for the literals of another grounding. The latest is kept."""
        if self._other is None or self._other.program is not program:
            self._other = Columns(program, self.worlds)
        return self._other

    def of(self, fact: Fact) -> int:
        program, literal = fact
        return (self if program is self.program else self.under(program))[literal]

    def _as_bytes(self, literal: int) -> bytes:
        """To shift a long integer is to copy it, so a few of its bits are read from these."""
        return self.bits(self[literal]).tobytes()

    def at(self, literal: int, world: int) -> bool:
        return self.as_bytes(literal)[world >> 3] >> (world & 7) & 1 == 1

    def labels(self, literals: Sequence[int]) -> NDArray[np.intp]:
        """The same number for the worlds that agree on all of these."""
        columns = np.array([self.bits(self[literal]) for literal in literals or [TRUE]])
        return group(unpack(columns, self.worlds.size))[1]

    def where(self, column: int) -> Worlds:
        return self.worlds.where(self.bits(column))

    def mass(self, column: int) -> float:
        """In proportion to the odds of its worlds."""
        return (
            column.bit_count() if self.worlds.weights is None else float(self.worlds.odds(self.bits(column)[None])[0])
        )

    def bits(self, column: int) -> Bits:
        return np.frombuffer(column.to_bytes(8 * self.worlds.bits.shape[1], "little"), dtype=np.uint64)


class Window(Columns):
    """A run of a table's worlds. Its short columns are cut from the table's, and so need no working out."""

    def __init__(self, table: Columns, start: int, end: int) -> None:
        self.program, self.everything, self._other = table.program, (1 << end - start) - 1, None
        self._table, self._start, self._end = table, start, end
        self._span, self._shift = slice(start >> 3, (end + 7) >> 3), start & 7

    def __missing__(self, literal: int) -> int:
        piece = self._table.as_bytes(literal)[self._span]
        column = self[literal] = int.from_bytes(piece, "little") >> self._shift & self.everything
        return column

    @cached_property
    def worlds(self) -> Worlds:  # type: ignore[override]
        return self._table.worlds.take(np.arange(self._start, self._end))


class Partition:
    """A table's worlds, sorted so that those which one player cannot tell apart at the start form a run."""

    def __init__(self, table: Columns, sights: Sequence[int]) -> None:
        self.labels = table.labels(sights)
        self.order = np.argsort(self.labels, kind="stable")
        self._sorted = Columns(table.program, table.worlds.take(self.order))
        self._starts: list[int] = [0, *np.cumsum(np.bincount(self.labels)).tolist()]
        self.window = cache(self._window)

    def _window(self, label: int) -> Window:
        return Window(self._sorted, self._starts[label], self._starts[label + 1])

    def worlds_in(self, label: int) -> NDArray[np.intp]:
        """Their places in the table."""
        return self.order[self._starts[label] : self._starts[label + 1]]


class Deal(NamedTuple):
    columns: Columns
    world: int

    def makes_true(self, fact: Fact) -> bool:
        columns, (program, literal) = self.columns, fact
        return (columns if program is columns.program else columns.under(program)).at(literal, self.world)

    def fitting(self, some: Sequence[HasFact]) -> list[HasFact]:
        """Those whose facts are true. All are of one grounding."""
        if not some:
            return []
        columns, program = self.columns, some[0].fact.program
        as_bytes = (columns if program is columns.program else columns.under(program)).as_bytes
        byte, bit = self.world >> 3, 1 << (self.world & 7)
        return [each for each in some if as_bytes(each.fact.literal)[byte] & bit]

    def alone(self) -> Worlds:
        return self.columns.worlds.take(np.array([self.world]))

    def atoms(self) -> list[str]:
        return self.columns.worlds.atoms_of(self.world)


@lru_cache(maxsize=16)
def _names_of_literals(program: Program) -> dict[int, str]:
    return {literal: name for name, literal in program.world_atoms.items() if abs(literal) != TRUE}


def _as_int(bits: Bits) -> int:
    return int.from_bytes(bits.tobytes(), "little")
