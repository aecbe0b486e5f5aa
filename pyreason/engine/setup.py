"""A game's rules with its header's facts: all that is grounded, listed and kept once for every log of that game."""

import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import clingo
import numpy as np

from pyreason import cache
from pyreason.engine.circuit import FIXPOINT, NEVER
from pyreason.engine.counting.counted import counted
from pyreason.engine.counting.diagram import LARGE
from pyreason.engine.counting.linear import linearise
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.grounding import ground
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import MOST_WORLDS, list_worlds
from pyreason.engine.rules.files import Rules
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError
from pyreason.engine.terms import Term
from pyreason.engine.worlds import Worlds


@dataclass(frozen=True)
class Table:
    """A header's worlds. They are listed once, and each log narrows them on whole columns."""

    worlds: Worlds
    fingerprints: frozenset[int]
    """Of the header's ground program. Another program that has them all has no worlds but these."""

    @classmethod
    def of(cls, program: Program) -> "Table | None":
        """List a header's worlds. None if there are too many."""
        if program.circuit.constructs <= FIXPOINT and (worlds := _worlds_of(program)):
            return cls(worlds, frozenset(_fingerprints(program)))
        return None

    def narrowed(self, program: Program) -> Worlds | None:
        """The worlds of a program that adds constraints to the header's; None if it does anything else."""
        if not program.circuit.constructs <= FIXPOINT:  # a fingerprint would not show what else rules a world out
            return None
        fingerprints = _fingerprints(program)
        if not (self.fingerprints <= fingerprints.keys() and program.world_atoms.keys() <= self.worlds.rows.keys()):
            return None
        added = [literal for mark, literal in fingerprints.items() if literal and mark not in self.fingerprints]
        if not added:
            return self.worlds
        evaluator = Evaluator(program, added)
        if not evaluator.direct:
            return None
        return self.worlds.where(np.bitwise_and.reduce(evaluator(self.worlds)))


def _worlds_of(program: Program) -> Worlds | None:
    with suppress(OutOfBudgetError, NoWorldError):
        if program.circuit.tight:
            knowledge = counted(program, linearise(program.circuit, program.world_atoms.values()), LARGE)
            return knowledge.listing() if knowledge.worlds <= MOST_WORLDS else None
    return list_worlds(program)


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


@dataclass(frozen=True)
class Setup:
    rules: Rules
    facts: tuple[Term, ...]
    tabulate: bool = False
    """A hint that this game's worlds are best listed. It never changes a result."""

    def ground(self, facts: Iterable[Term] = (), guarded: Mapping[int, Iterable[Term]] | None = None) -> Program:
        return ground(self.rules, (*self.facts, *facts), guarded)

    def catalogue(self, facts: Iterable[Term]) -> Program:
        """Like `ground`, but kept: for a grounding that is used again, such as the answers to every move."""
        return _kept_program(self, tuple(facts))

    def table(self) -> Table | None:
        """Every world before anything is seen, from the cache if it is there; None if there are too many."""
        return _kept_table(self)


@lru_cache(maxsize=32)
def _kept_program(setup: Setup, facts: tuple[Term, ...]) -> Program:
    return ground(setup.rules, (*setup.facts, *facts), lasting=True)


@lru_cache(maxsize=4)
def _kept_table(setup: Setup) -> Table | None:
    # Fingerprints use Python's hash of tuples, which may change with its version.
    versions = clingo.__version__, sys.version_info[:2]
    return cache.kept(lambda: Table.of(setup.ground()), "table", versions, setup.rules.digest, setup.facts)
