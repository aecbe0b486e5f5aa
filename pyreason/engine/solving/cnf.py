"""A CNF solved by clingo: a free choice for each variable, and a constraint for each clause."""

from collections.abc import Iterable, Sequence

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver


class CnfSolver:
    """Literals are the CNF's own. It knows the variables of the clauses, and those in `also`."""

    def __init__(self, clauses: Sequence[Sequence[int]], also: Iterable[int] = ()) -> None:
        variables = sorted({abs(literal) for clause in clauses for literal in clause} | set(also))
        self._atoms = {variable: atom for atom, variable in enumerate(variables, TRUE + 1)}
        rules = [f"1 0 1 {TRUE} 0 0", *(f"1 1 1 {atom} 0 0" for atom in self._atoms.values())]
        for clause in clauses:
            body = self._literals(-literal for literal in clause) or [TRUE]
            rules.append(f"1 0 0 0 {len(body)} {' '.join(map(str, body))}")
        self._solver = Solver(Program("\n".join(["asp 1 0 0", *rules, "0\n"])), self._atoms.values())

    def satisfiable(self, assumptions: Iterable[int] = (), conflicts: int | None = None) -> bool:
        return self._solver.satisfiable(self._literals(assumptions), conflicts)

    def model(self, assumptions: Iterable[int] = (), conflicts: int | None = None) -> list[int] | None:
        """A literal for each variable."""
        true = self._solver.model(self._literals(assumptions), conflicts)
        return None if true is None else [each if atom in true else -each for each, atom in self._atoms.items()]

    def backbone(self) -> set[int] | None:
        """The literals that are true in every solution; None when there is no solution."""
        found = self._solver.consequences()
        if found is None:
            return None
        brave, cautious = found
        forced = {variable for variable, atom in self._atoms.items() if atom in cautious}
        return forced | {-variable for variable, atom in self._atoms.items() if atom not in brave}

    def _literals(self, literals: Iterable[int]) -> list[int]:
        return [self._atoms[literal] if literal > 0 else -self._atoms[-literal] for literal in literals]
