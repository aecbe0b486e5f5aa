"""A log's CNF, which is written apart from the rule files where that is possible, and its DIMACS and DRAT files."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from pyreason.analysis.sheet import cells_of
from pyreason.crosscheck.clue import DealFormula
from pyreason.crosscheck.cnf import CellName, Clause, Formula, SatSolver, all_of, backbone, negated
from pyreason.crosscheck.planet_x import SUPPLIES, SkyFormula
from pyreason.crosscheck.translation import Translation
from pyreason.engine.circuit import FALSE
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
    """The CNF of the header and the entries as typed, unless one of those lines needs the rule files."""
    game = log.game
    if game.header.get("fact") or len(log.events()) < len(log.entries) or not isinstance(game, Clue | PlanetX):
        with located(source=log.source):
            return Translation(log.program.rules, cell_literals(log, log.program))
    if isinstance(game, Clue):
        formula: Formula = DealFormula(game)
    else:
        formula = SkyFormula(game.header.choice("board", list(SUPPLIES), "standard"))
    for entry in log.entries:
        formula.take(entry)
    return formula


def cell_literals(log: Log, program: Program) -> dict[CellName, int]:
    """The literal of each cell in one of the log's groundings."""
    game = log.game
    holds = program.atoms("holds", 2)
    return {
        (game.place_name(place), game.item_name(item)): holds.get((place, item), FALSE)
        for place, item in cells_of(game, program)
    }


def export_dimacs(log: Log) -> str:
    """The CNF, with Glucose's verdict and backbone as comments where it finds them quickly."""
    formula = encode(log)
    comments = [
        f"{log.game.name[-100:]}, {len(log.entries)} entries, exported by pyreason",
        *_cell_names(formula),
    ]
    if not formula.independent:
        comments.append("translated from the ground program, so not independent of the rule files")
    if formula.variables <= _EXPORT_VARIABLES:
        with suppress(OutOfBudgetError):
            forced = backbone(SatSolver(formula.clauses, _EXPORT_CONFLICTS).solve, range(1, formula.variables + 1))
            comments += (f"backbone {literal}" for literal in sorted(forced or (), key=abs))
            comments.append("unsat" if forced is None else "sat")  # last, where the C solver's test program looks
    return dimacs_text(formula.variables, formula.clauses, comments)


def write_proofs(formula: Formula, folder: Path) -> int:
    """Write NAME.cnf and its refutation NAME.drat, for a contradiction or for each proved cell. Gives their number."""
    forced = backbone(formula.solver.solve, formula.cells.values())
    suppositions = [[]] if forced is None else all_of(negated(forced))
    for supposed in suppositions:
        proof = SatSolver(formula.clauses + all_of(supposed), with_proof=True).refutation()
        save_proof(formula, supposed, proof, folder)
    return len(suppositions)


def save_proof(formula: Formula, supposed: list[int], proof: str | bytes, folder: Path) -> None:
    """Save a proof that the formula has no solution with this cell supposed, or with none."""
    name = "contradiction"
    for literal in supposed:
        cell = re.sub(r"\W+", "-", " ".join(*formula.deal_in([abs(literal)])))[:50].strip("-")
        name = f"{abs(literal)}-{cell}-{'no' if literal > 0 else 'yes'}"
    cnf = dimacs_text(formula.variables, formula.clauses + all_of(supposed), [*_cell_names(formula), "unsat"])
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / f"{name}.cnf", cnf)
    write_whole(folder / f"{name}.drat", proof)


def _cell_names(formula: Formula) -> list[str]:
    return [f"cell {variable} {place}: {item}"[:200] for (place, item), variable in formula.cells.items()]


def as_comment(text: str) -> str:
    """Some readers take only ASCII, and a name must not end its comment."""
    return text.encode("unicode_escape").decode()


def dimacs_text(variables: int, clauses: list[Clause], comments: Iterable[str] = ()) -> str:
    head = "".join(f"c {as_comment(comment)}\n" for comment in comments)
    # A solver under test gets a file for each question, and JSON lines are written many times faster than with `join`.
    body = msgspec.json.Encoder().encode_lines(clauses).decode().replace("[", "").replace(",", " ").replace("]", " 0")
    return f"{head}p cnf {variables} {len(clauses)}\n{body}"
