"""What a CNF forces, by Glucose 4 from python-sat."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from pysat.solvers import Glucose4

from pyreason.crosscheck.formula import CellName, Clause, Formula, Group
from pyreason.engine.knowledge import State
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.limits import check_time

_SLICE = 5_000
"""Conflicts between two looks at the clock."""


class SatSolver:
    """Raises LimitError at the question's time limit, and OutOfBudgetError after about `conflicts`, if given."""

    def __init__(self, clauses: Iterable[Clause], conflicts: int | None = None, with_proof: bool = False) -> None:
        self._solver = Glucose4(bootstrap_with=clauses, with_proof=with_proof)
        self._conflicts = conflicts

    def model(self, assumptions: Sequence[int] = ()) -> set[int] | None:
        """The variables that are true in one solution."""
        while (found := self._attempt(assumptions)) is None:
            pass
        return {literal for literal in self._solver.get_model() or () if literal > 0} if found else None

    def states(self, variables: Iterable[int]) -> Iterator[tuple[int, State]]:
        """Of a CNF that has a solution. Each variable comes as soon as it is settled, so the hard ones come last."""
        true = self.model()
        assert true is not None
        candidates = {variable if variable in true else -variable: None for variable in variables}
        while candidates:
            for literal in list(candidates):
                if literal not in candidates or (found := self._attempt([-literal])) is None:
                    continue
                if not found:
                    del candidates[literal]
                    self._solver.add_clause([literal])
                    yield abs(literal), "yes" if literal > 0 else "no"
                    continue
                model = self._solver.get_model()
                # A variable that is in no clause may lie beyond the model's end.
                for flipped in [each for each in candidates if abs(each) > len(model) or model[abs(each) - 1] != each]:
                    del candidates[flipped]
                    yield abs(flipped), "open"

    def backbone(self, variables: Iterable[int]) -> list[int]:
        """The literals of these that are forced, in the order of the variables."""
        states = sorted(self.states(variables))
        return [variable if state == "yes" else -variable for variable, state in states if state != "open"]

    def lemmas(self) -> list[str]:
        """The clauses learnt so far, in DRAT. Without its deletions, on whose meaning checkers differ."""
        return [line for line in self._solver.get_proof() if line != "0" and not line.startswith("d")]

    def _attempt(self, assumptions: Sequence[int]) -> bool | None:
        check_time("the SAT solver was searching")
        self._solver.conf_budget(_SLICE)
        # Without expect_interrupt, python-sat takes over Ctrl-C and turns it into an error of its own.
        found: bool | None = self._solver.solve_limited(assumptions, expect_interrupt=True)
        if self._conflicts is not None and self._solver.accum_stats()["conflicts"] > self._conflicts:
            raise OutOfBudgetError
        return found


def refutation(clauses: Iterable[Clause]) -> list[str]:
    """The lines of a DRAT proof that these clauses have no solution."""
    solver = SatSolver(clauses, with_proof=True)
    solution = solver.model()
    assert solution is None
    return [*solver.lemmas(), "0"]


def allows(group: Group, formula: Formula, true: Collection[CellName]) -> bool:
    """Whether one rule or entry holds in the deal that has these cells."""
    deal = [variable if cell in true else -variable for cell, variable in formula.cells.items()]
    return SatSolver(group.clauses).model(deal) is not None
