"""A log's CNF, which is written apart from the rule files where that is possible, and its DIMACS and DRAT files."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pyreason.analysis.sheet import cells_of
from pyreason.crosscheck import clue, planet_x
from pyreason.crosscheck.cnf import CellName, Clause, Formula, SatSolver
from pyreason.crosscheck.translation import translate
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.errors import located
from pyreason.files import write_whole
from pyreason.games.clue.game import Clue
from pyreason.games.planet_x.game import PlanetX
from pyreason.model.log import Log

_EXPORT_CONFLICTS = 50_000
_EXPORT_VARIABLES = 20_000


def encode(log: Log) -> Formula:
    with located(source=log.source):
        return independent_cnf(log) or translate(log.program.rules, cell_literals(log, log.program))


def independent_cnf(log: Log) -> Formula | None:
    """The CNF of the header and the entries as typed, or None if one of its lines needs the rule files."""
    if log.game.header.get("fact") or not all(entry.is_games_own for entry in log.entries):
        return None
    if isinstance(log.game, Clue):
        return clue.encode(log.game, log.entries)
    return planet_x.encode(log) if isinstance(log.game, PlanetX) else None


def cell_literals(log: Log, program: Program) -> dict[CellName, int]:
    """The literal of each cell in one of the log's groundings."""
    game = log.game
    return {
        (game.place_name(place), game.item_name(item)): program.literal(("holds", place, item))
        for place, item in cells_of(game, program)
    }


def export_dimacs(log: Log) -> str:
    """The CNF, with Glucose's verdict and backbone as comments where it finds them quickly."""
    formula = encode(log)
    comments = [f"{log.game.name[-100:]}, {len(log.entries)} entries, exported by pyreason", *cell_names(formula)]
    if not formula.independent:
        comments.append("translated from the ground program, so not independent of the rule files")
    if formula.variables <= _EXPORT_VARIABLES:
        with suppress(OutOfBudgetError):
            forced = _forced(formula, range(1, formula.variables + 1), _EXPORT_CONFLICTS)
            # The verdict comes last, where the C solver's test program looks for it.
            comments += ["unsat"] if forced is None else [*(f"backbone {literal}" for literal in forced), "sat"]
    return dimacs_text(formula, clause_lines(formula.clauses()), comments)


def write_proofs(log: Log, folder: Path) -> int:
    """Write NAME.cnf and its refutation NAME.drat, for a contradiction or for each proved cell. Gives their number."""
    formula = encode(log)
    forced = _forced(formula, formula.cells.values())
    suppositions = [[]] if forced is None else [[-literal] for literal in forced]
    for supposed in suppositions:
        solver = SatSolver(supposing(formula, supposed), with_proof=True)
        solver.solve()
        save_proof(formula, supposed, solver.proof(), folder)
    return len(suppositions)


def save_proof(formula: Formula, supposed: Sequence[int], proof: str | bytes, folder: Path) -> None:
    """Save a proof that the formula has no solution with this cell supposed, or with none."""
    name = "contradiction"
    for literal in supposed:
        cell = re.sub(r"\W+", "-", " ".join(*formula.deal_in([abs(literal)])))[:50].strip("-")
        name = f"{abs(literal)}-{cell}-{'no' if literal > 0 else 'yes'}"
    cnf = dimacs_text(formula, clause_lines(supposing(formula, supposed)), [*cell_names(formula), "unsat"])
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / f"{name}.cnf", cnf)
    write_whole(folder / f"{name}.drat", proof)


def supposing(formula: Formula, literals: Sequence[int]) -> list[Clause]:
    return formula.clauses() + [[literal] for literal in literals]


def _forced(formula: Formula, variables: Iterable[int], conflicts: int | None = None) -> list[int] | None:
    solver = SatSolver(formula.clauses(), conflicts)
    if not solver.solve():
        return None
    return [each if state == "yes" else -each for each, state in sorted(solver.backbone(variables)) if state != "open"]


def cell_names(formula: Formula) -> list[str]:
    return [f"cell {variable} {place}: {item}"[:200] for (place, item), variable in formula.cells.items()]


def as_comment(text: str) -> str:
    """Some readers take only ASCII, and a name must not end its comment."""
    return text.encode("unicode_escape").decode()


def clause_lines(clauses: Iterable[Clause]) -> list[str]:
    return [" ".join(map(str, [*clause, 0])) for clause in clauses]


def dimacs_text(formula: Formula, lines: Sequence[str], comments: Iterable[str] = ()) -> str:
    """A DIMACS file with these lines of clauses, over the formula's variables."""
    head = [f"c {as_comment(comment)}" for comment in comments]
    return "\n".join([*head, f"p cnf {formula.variables} {len(lines)}", *lines, ""])
