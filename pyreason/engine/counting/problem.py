"""What every backend is given: a program, one budget, and the work that several of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from pyreason.engine.counting.linear import System, linearise
from pyreason.engine.ground.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.solving.solver import NoWorldError

if TYPE_CHECKING:
    from pyreason.engine.counting.candidates import RejectionFilter
    from pyreason.engine.counting.stages import Stages
    from pyreason.engine.sampling.methods import Samplers


@dataclass(frozen=True)
class Budget:
    """It counts work, never seconds, so that a result does not depend on the machine."""

    edges: int = 26_000_000
    """Of a decision diagram."""
    candidates: int = 6_000_000
    """Tried on columns."""
    worlds: int = 30_000
    """Listed by clingo, where a sampler could do instead."""
    conflicts: int = 200_000
    """In such a listing."""
    table: int = 0
    """The worlds of a header that are worth listing once and for all."""


PATIENT = Budget(worlds=300_000, table=1_500_000)
"""A game at the table must answer while the players wait. A user's own rules are worth a longer wait for exact odds."""


@dataclass(frozen=True, eq=False)
class Problem:
    """The parts that the usual sheet never needs are imported when they are asked for."""

    program: Program
    assumptions: list[int]
    watch: Sequence[int] = ()
    setup: Setup | None = None
    budget: Budget = Budget()

    @cached_property
    def system(self) -> System:
        program = self.program
        watched = [*program.world_atoms.values(), *program.secret_atoms.values(), *self.watch]
        system = linearise(program.circuit, self.assumptions, watched + [literal for literal, _ in program.weights])
        if system is None:
            raise NoWorldError
        return system

    @cached_property
    def filter(self) -> "RejectionFilter":
        from pyreason.engine.counting.candidates import RejectionFilter

        return RejectionFilter(self.program, self.assumptions, self.system)

    @cached_property
    def stages(self) -> "Stages":
        from pyreason.engine.counting.stages import Stages

        return Stages(self.program, self.assumptions, self.filter, self.system.fixed)

    @cached_property
    def samplers(self) -> "Samplers":
        from pyreason.engine.sampling.methods import Samplers

        return Samplers(self.program, self.assumptions, self.filter)
