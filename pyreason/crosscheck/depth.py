"""How deep an argument each deduction needs, measured by how much of a SAT solver it takes to find it."""

from collections.abc import Mapping

from pysat.solvers import Glucose4

from pyreason.crosscheck.formula import CellName, Formula
from pyreason.engine.knowledge import State

DEPTHS = STATED, DIRECT, SUPPOSED, DEEP = (
    "stated in the log",  # a unit clause
    "one rule at a time",  # unit propagation
    "one supposition at a time",  # the same, with failed literals
    "cases or counting",
)
UNMEASURED = "not measured"
ALL_DEPTHS = (*DEPTHS, UNMEASURED, *(f"contradiction, {depth}" for depth in (*DEPTHS, UNMEASURED)))


def depths_of(formula: Formula, states: Mapping[CellName, State]) -> dict[CellName, str]:
    """Of each proved cell."""
    literals = {
        cell: variable if states[cell] == "yes" else -variable
        for cell, variable in formula.cells.items()
        if states.get(cell, "open") != "open"
    }
    propagator = _Propagator(formula)
    found = [{clause[0] for clause in formula.clauses() if len(clause) == 1}, propagator.known]
    while failed := [each for each in literals.values() if propagator.refutes(-each)]:
        propagator.learn(failed)
    found.append(propagator.known)
    depth = {literal: DEPTHS[at] for at in reversed(range(len(found))) for literal in found[at]}
    return {cell: depth.get(literals.get(cell, 0), DEEP) for cell, state in states.items() if state != "open"}


def depth_of_contradiction(formula: Formula) -> str:
    propagator = _Propagator(formula)
    if propagator.contradicted:
        return DIRECT
    literals = [sign * variable for variable in formula.cells.values() for sign in (1, -1)]
    while not propagator.contradicted and (failed := [each for each in literals if propagator.refutes(-each)]):
        propagator.learn(failed)
    return SUPPOSED if propagator.contradicted else DEEP


class _Propagator:
    def __init__(self, formula: Formula) -> None:
        switch = formula.variables + 1  # the solver reports only what follows from an assumption
        self._solver = Glucose4(bootstrap_with=([-switch, *clause] for clause in formula.clauses()))
        self._assumed: list[int] = []
        self.learn([switch])

    def learn(self, literals: list[int]) -> None:
        self._assumed += literals
        fits, implied = self._solver.propagate(self._assumed)
        self.contradicted: bool = not fits
        self.known: set[int] = {*implied, *self._assumed}

    def refutes(self, literal: int) -> bool:
        """Whether supposing it leads to a contradiction, though its opposite is not yet known."""
        return -literal not in self.known and not self._solver.propagate([*self._assumed, literal])[0]
