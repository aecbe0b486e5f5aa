"""A log in; DIMACS out, for any SAT solver, and DRAT proofs of what it forces, for any proof checker."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pyreason.crosscheck.backbone import SatSolver, refutation
from pyreason.crosscheck.encoding import encode
from pyreason.crosscheck.formula import Clause, Formula
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.files import write_whole
from pyreason.model.log import Log

_EXPORT_CONFLICTS = 50_000
_EXPORT_VARIABLES = 20_000


def export_dimacs(log: Log) -> str:
    """With python-sat's verdict and backbone as comments, where it finds them quickly."""
    formula = encode(log)
    comments = [f"{log.game.name[-100:]}, {len(log.entries)} entries, exported by pyreason", *_cell_names(formula)]
    if not formula.independent:
        comments.append("translated from the ground program, so not independent of the rule files")
    if formula.variables <= _EXPORT_VARIABLES:
        with suppress(OutOfBudgetError):
            comments += _findings(formula)
    return _dimacs(comments, formula.variables, list(formula.clauses()))


def write_proofs(log: Log, folder: Path) -> int:
    """NAME.cnf and its refutation NAME.drat, for a contradiction or else for each proved cell. Gives their number."""
    formula, denials = encode(log), dict[str, list[Clause]]()
    solver = SatSolver(formula.clauses())
    if solver.model() is None:
        denials["contradiction"] = []
    else:
        names = {variable: re.sub(r"\W+", "-", " ".join(cell))[:50] for cell, variable in formula.cells.items()}
        for literal in solver.backbone(names):
            denials[f"{abs(literal)}-{names[abs(literal)].strip('-')}-{'yes' if literal > 0 else 'no'}"] = [[-literal]]
    folder.mkdir(parents=True, exist_ok=True)
    for name, denial in denials.items():
        clauses = [*formula.clauses(), *denial]
        write_whole(folder / f"{name}.cnf", _dimacs([*_cell_names(formula), "unsat"], formula.variables, clauses))
        write_whole(folder / f"{name}.drat", "\n".join([*refutation(clauses), ""]))
    return len(denials)


def _cell_names(formula: Formula) -> list[str]:
    return [f"cell {variable} {place}: {item}" for (place, item), variable in formula.cells.items()]


def _findings(formula: Formula) -> list[str]:
    """The verdict comes last, where the C solver's test program looks for it."""
    solver = SatSolver(formula.clauses(), _EXPORT_CONFLICTS)
    if solver.model() is None:
        return ["unsat"]
    return [*(f"backbone {literal}" for literal in solver.backbone(range(1, formula.variables + 1))), "sat"]


def as_comment(text: str) -> str:
    """Some readers take only ASCII, and a name must not end its comment."""
    return text.encode("unicode_escape").decode()[:200]


def _dimacs(comments: Iterable[str], variables: int, clauses: Sequence[Clause]) -> str:
    lines = [*(f"c {as_comment(comment)}" for comment in comments), f"p cnf {variables} {len(clauses)}"]
    return "\n".join([*lines, *(" ".join(map(str, [*clause, 0])) for clause in clauses), ""])
