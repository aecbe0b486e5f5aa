"""Which assumptions clash: satisfiability that survives counting arguments, and irreducible cores."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import TypeVar

from pyreason.engine.counting.diagram import LARGE, diagram_of
from pyreason.engine.counting.linear import linearise
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError, Solver

Suspect = TypeVar("Suspect")

_CONFLICTS = 2_000


def irreducible(
    suspects: Sequence[Suspect], core_of: Callable[[list[Suspect]], Collection[Suspect] | None]
) -> list[Suspect]:
    """Shrink suspects that clash, until leaving out any one more would end the clash. Later ones are dropped first.

    `core_of` gives None for suspects that fit together, and otherwise some of them that clash, if need be all.
    """
    necessary: list[Suspect] = []
    untried = list(suspects)
    run = len(untried)  # drop a run at a time, so that many suspects with a small core take few calls
    while untried:
        run = max(1, min(run, len(untried) // 2))
        if (core := core_of(untried[:-run] + necessary)) is not None:
            untried = list(filter(set(core).__contains__, untried))
            necessary = [each for each in necessary if each in core]
            run *= 2
        elif run == 1:
            necessary.insert(0, untried.pop())
        else:
            run //= 2
    return necessary


class Prover:
    """Decides many sets of assumptions on one grounding.

    clingo goes first, with a budget. What is left is usually a pigeonhole, which takes any clause learner minutes
    and the diagram a moment.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.solver = Solver(program, ())

    def satisfiable(self, assumptions: Sequence[int]) -> bool:
        with suppress(OutOfBudgetError):
            return self.solver.satisfiable(assumptions, _CONFLICTS)
        try:
            diagram_of(linearise(self.program.given(assumptions).circuit), LARGE)
        except OutOfBudgetError:
            return self.solver.satisfiable(assumptions)
        except NoWorldError:
            return False
        return self.program.circuit.tight or self.solver.satisfiable(assumptions)

    def fits(self, entries: Collection[int], given: Sequence[int] = ()) -> bool:
        """Whether a world fits `given` and these guarded groups, with all the other groups switched off."""
        on = set(entries)
        return self.satisfiable(
            [*given, *(guard if key in on else -guard for key, guard in self.program.guards.items())]
        )

    def irreducible(self, entries: Sequence[int], given: Sequence[int] = ()) -> list[int]:
        """Shrink some guarded groups that clash with `given`, leaning to the earliest moment at which they did."""

        def core_of(some: list[int]) -> list[int] | None:
            if self.fits(some, given):
                return None
            # clingo's core has to be tried: switching a group off can end a clash too, and the diagram leaves none.
            needed = [key for key in some if self.program.guards[key] in self.solver.core]
            return needed if len(needed) < len(some) and not self.fits(needed, given) else some

        return irreducible(entries, core_of)
