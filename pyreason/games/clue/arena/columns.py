"""Worlds as Python integers, a bit a world. For one column at a time these are several times faster than numpy."""

from functools import reduce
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
        self.everything = (1 << worlds.size) - 1
        self._bytes: dict[int, bytes] = {}
        self[TRUE] = self.everything
        for name, literal in program.world_atoms.items():
            row = worlds.rows.get(name)
            column = 0 if row is None else _as_int(worlds.bits[row])
            self.setdefault(abs(literal), column if literal > 0 else self.everything ^ column)

    def __missing__(self, literal: int) -> int:
        circuit = self.program.circuit
        bound, inputs, weights = circuit.gates.get(literal, NEVER)
        if literal < 0:
            column = self.everything ^ self[-literal]
        elif literal in circuit.variables or weights or bound not in (1, len(inputs)) or not circuit.tight:
            column = self._evaluated(self.program, literal)
        elif bound == 1:
            column = reduce(or_, map(self.__getitem__, inputs), 0)
        else:
            column = reduce(and_, map(self.__getitem__, inputs), self.everything)
        self[literal] = column
        return column

    def of(self, fact: Fact) -> int:
        return self[fact.literal] if fact.program is self.program else self._evaluated(*fact)

    def at(self, literal: int, world: int) -> bool:
        """To shift a long integer is to copy it, so single bits are read from bytes."""
        column = self._bytes.get(literal) or self._bytes.setdefault(literal, self.bits(self[literal]).tobytes())
        return column[world >> 3] >> (world & 7) & 1 == 1

    def _evaluated(self, program: Program, literal: int) -> int:
        return _as_int(Evaluator(program, [literal])(self.worlds)[0])

    def where(self, column: int) -> Worlds:
        return self.worlds.where(self.bits(column))

    def mass(self, column: int) -> float:
        """In proportion to the odds of its worlds."""
        return (
            column.bit_count() if self.worlds.weights is None else float(self.worlds.odds(self.bits(column)[None])[0])
        )

    def bits(self, column: int) -> Bits:
        return np.frombuffer(column.to_bytes(8 * self.worlds.bits.shape[1], "little"), dtype=np.uint64)


def _as_int(bits: Bits) -> int:
    return int.from_bytes(bits.tobytes(), "little")
