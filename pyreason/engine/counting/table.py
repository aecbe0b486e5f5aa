"""A table: a header's worlds, listed once, then narrowed by each log on whole columns."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pyreason.engine.circuit import FIXPOINT, NEVER
from pyreason.engine.counting.counted import counted
from pyreason.engine.counting.diagram import LARGE
from pyreason.engine.counting.linear import linearise
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import MOST_WORLDS, list_worlds
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError
from pyreason.engine.worlds import Worlds


@dataclass(frozen=True)
class Table:
    worlds: Worlds
    fingerprints: frozenset[int]
    """Of the header's ground program. Another program that has them all has no worlds but these."""

    @classmethod
    def of(cls, program: Program, conflicts: int | None = None) -> "Table | None":
        """List a header's worlds. None if there are too many, or if clingo needs more `conflicts` for it."""
        with suppress(OutOfBudgetError):
            if program.circuit.constructs <= FIXPOINT and (worlds := _worlds_of(program, conflicts)):
                return cls(worlds, frozenset(_fingerprints(program)))
        return None

    def narrowed(self, program: Program, assumptions: Sequence[int] = ()) -> Worlds | None:
        """The worlds of a program that adds constraints to the header's; None if it does anything else."""
        if not program.circuit.constructs <= FIXPOINT:  # a fingerprint would not show what else rules a world out
            return None
        fingerprints = _fingerprints(program)
        if not (self.fingerprints <= fingerprints.keys() and program.world_atoms.keys() <= self.worlds.rows.keys()):
            return None
        added = [literal for mark, literal in fingerprints.items() if literal and mark not in self.fingerprints]
        if not added and not assumptions:
            return self.worlds
        evaluator = Evaluator(program, [*added, *assumptions], assumptions)
        if not evaluator.direct:
            return None
        return self.worlds.where(np.bitwise_and.reduce(evaluator(self.worlds)))


def _worlds_of(program: Program, conflicts: int | None) -> Worlds | None:
    with suppress(OutOfBudgetError, NoWorldError):
        if program.circuit.tight and (system := linearise(program.circuit, (), program.world_atoms.values())):
            knowledge = counted(program, (), system, LARGE)
            return knowledge.listing() if knowledge.worlds <= MOST_WORLDS else None
    return list_worlds(program, conflicts=conflicts)


def _fingerprints(program: Program) -> dict[int, int]:
    """A number for each constraint (to its literal) and each world atom (to 0), the same in every grounding."""
    circuit = program.circuit
    names = {literal: name for name, literal in program.literals.items()}
    marks = {}
    for variable in circuit.variables:
        name = names.get(variable, str(variable)).encode()
        marks[variable] = hash((zlib.crc32(name), zlib.adler32(name)))
    for atom in circuit.inputs_first([*circuit.required, *program.world_atoms.values()]):
        if atom not in marks:
            bound, inputs, weights = circuit.gates.get(atom, NEVER)
            terms = zip(inputs, weights or (1,) * len(inputs), strict=True)
            marks[atom] = hash((bound, *sorted((marks[abs(each)], each > 0, weight) for each, weight in terms)))
    found = {hash((marks[abs(literal)], literal > 0)): literal for literal in circuit.required}
    return found | {hash((zlib.crc32(name.encode()), marks[abs(lit)])): 0 for name, lit in program.world_atoms.items()}
