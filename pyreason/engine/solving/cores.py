"""Which assumptions clash: satisfiability that survives counting arguments, and irreducible cores."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from pyreason.engine.counting.diagram import LARGE, SMALL, diagram_of
from pyreason.engine.counting.linear import linearise
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError, Solver

_CONFLICTS = 2_000


class Prover:
    """Decides many sets of assumptions on one grounding.

    clingo goes first, with a budget. What is left is usually a pigeonhole, which takes any clause learner minutes
    and the diagram a moment.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.solver = Solver(program, options=["--eq=0"])  # safe for any program, so no circuit need be built
        self._needed: Collection[int] = ()

    def satisfiable(self, assumptions: Sequence[int]) -> bool:
        self._needed = set(assumptions)
        with suppress(OutOfBudgetError):
            return self._by_clingo(assumptions, _CONFLICTS)
        for edges in (SMALL, LARGE):
            try:
                diagram_of(linearise(self.program.circuit, assumptions, ()), edges)
            except OutOfBudgetError:
                continue
            except NoWorldError:
                return False
            return self.program.circuit.tight or self._by_clingo(assumptions, None)
        return self._by_clingo(assumptions, None)

    def _by_clingo(self, assumptions: Sequence[int], conflicts: int | None) -> bool:
        found = self.solver.satisfiable(assumptions, conflicts)
        self._needed = set(self.solver.core)
        return found

    def fits(self, entries: Collection[int], given: Sequence[int] = ()) -> bool:
        """Whether a world fits `given` and these guarded groups, with all the other groups switched off."""
        on = set(entries)
        return self.satisfiable(
            [*given, *(guard if key in on else -guard for key, guard in self.program.guards.items())]
        )

    def irreducible(self, entries: Sequence[int], given: Sequence[int] = ()) -> list[int]:
        """Shrink some guarded groups that clash with `given`, until leaving out any one more would end the clash.

        Later groups are dropped first, so the result leans to the earliest moment at which the clash was there.
        """
        guards = self.program.guards
        kept = list(entries)
        necessary: set[int] = set()
        run = len(kept)  # drop a run at a time, so that a long log with a short core takes few calls
        while untried := [key for key in kept if key not in necessary]:
            run = max(1, min(run, len(untried) // 2))
            dropped = set(untried[-run:])
            rest = [key for key in kept if key not in dropped]
            if not self.fits(rest, given):
                needed = [key for key in rest if guards[key] in self._needed]
                kept = needed if len(needed) < len(rest) and not self.fits(needed, given) else rest
                run *= 2
            elif run == 1:
                necessary |= dropped
            else:
                run //= 2
        return kept
