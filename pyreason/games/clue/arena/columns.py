"""Worlds as Python integers, a bit a world. For one column at a time these are several times faster than numpy."""

from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from pyreason.engine.circuit import NEVER, TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.program import Program
from pyreason.engine.worlds import Bits, Worlds


class Fact(NamedTuple):
    """Something that is true in some worlds: a literal, with the grounding that it belongs to."""

    program: Program
    literal: int


class Columns(dict[int, int]):
    """The column of each literal of `program`, worked out when it is first looked up."""

    def __init__(self, program: Program, worlds: Worlds) -> None:
        self.program, self.worlds = program, worlds
        self.everything = self[TRUE] = (1 << worlds.size) - 1
        self._names = _names_of_literals(program)
        self._bytes: dict[int, bytes] = {}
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
        if program is self.program:
            return self
        if self._other is None or self._other.program is not program:
            self._other = Columns(program, self.worlds)
        return self._other

    def of(self, fact: Fact) -> int:
        return self.under(fact.program)[fact.literal]

    def at(self, literal: int, world: int) -> bool:
        """To shift a long integer is to copy it, so single bits are read from bytes."""
        column = self._bytes.get(literal) or self._bytes.setdefault(literal, self.bits(self[literal]).tobytes())
        return column[world >> 3] >> (world & 7) & 1 == 1

    def where(self, column: int) -> Worlds:
        return self.worlds.where(self.bits(column))

    def mass(self, column: int) -> float:
        """In proportion to the odds of its worlds."""
        return (
            column.bit_count() if self.worlds.weights is None else float(self.worlds.odds(self.bits(column)[None])[0])
        )

    def bits(self, column: int) -> Bits:
        return np.frombuffer(column.to_bytes(8 * self.worlds.bits.shape[1], "little"), dtype=np.uint64)


class Deal(NamedTuple):
    columns: Columns
    world: int

    def makes_true(self, fact: Fact) -> bool:
        return self.columns.under(fact.program).at(fact.literal, self.world)

    def alone(self) -> Worlds:
        return self.columns.worlds.take(np.array([self.world]))

    def atoms(self) -> list[str]:
        return self.columns.worlds.atoms_of(self.world)


@lru_cache(maxsize=16)
def _names_of_literals(program: Program) -> dict[int, str]:
    return {literal: name for name, literal in program.world_atoms.items() if abs(literal) != TRUE}


def _as_int(bits: Bits) -> int:
    return int.from_bytes(bits.tobytes(), "little")
