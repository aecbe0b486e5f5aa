"""The claims of a DIMACS file, checked by solving it with clingo; and whether the file encodes a given game."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from pyreason.crosscheck.compare import broken_rule
from pyreason.crosscheck.dimacs import Dimacs
from pyreason.crosscheck.encoding import encode
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Difference, Findings, kind_of
from pyreason.crosscheck.formula import CellName, Formula
from pyreason.crosscheck.ours import Ours
from pyreason.engine.cnf import CnfSolver
from pyreason.engine.knowledge import State
from pyreason.engine.solver import OutOfBudgetError
from pyreason.errors import LogError
from pyreason.games.log import Log

_PROBE_CONFLICTS = 1_000


def check_dimacs(file: Dimacs, log: Log | None = None) -> Findings:
    if file.satisfiable is None and not file.backbone and log is None:
        cause = 'there is nothing to check: no "c sat", "c unsat" or "c backbone" comment, and no log to compare with'
        raise LogError(cause, source=file.source)
    findings = Findings("the file", "claim")
    with findings.until_the_limit():
        formula = log and encode(log)
        cells = {variable: cell for cell, variable in formula.cells.items()} if formula else {}
        solver = CnfSolver(file.clauses, [*map(abs, file.backbone), *cells])
        satisfiable = solver.satisfiable()
        _check_verdict(file, satisfiable, solver, findings)
        backbone = solver.backbone() if satisfiable and (file.backbone or log) else None
        if backbone is not None and file.backbone:
            _check_backbone(file, backbone, solver, cells, findings)
        elif file.satisfiable is not None or file.backbone:
            findings.checked += 1
        if log and formula:
            _check_game(Ours(log), formula, file, solver, backbone, findings)
    return findings


def _check_verdict(file: Dimacs, satisfiable: bool, solver: CnfSolver, findings: Findings) -> None:
    claimed = True if file.satisfiable is None and file.backbone else file.satisfiable  # a backbone implies it
    if claimed == satisfiable:
        findings.notes.append(f"The verdict is right: the clauses are {'' if satisfiable else 'un'}satisfiable.")
    elif claimed is not None:
        ours, theirs = (CONSISTENT, CONTRADICTION) if satisfiable else (CONTRADICTION, CONSISTENT)
        note = None if satisfiable else "clingo finds that the clauses have no solution."
        about, model = "the clauses as a whole", solver.model()
        findings.differences.append(
            Difference(kind_of(theirs), about, ours, theirs, line=file.verdict_line, model=model, note=note)
        )


def _check_backbone(
    file: Dimacs, backbone: set[int], solver: CnfSolver, cells: Mapping[int, CellName], findings: Findings
) -> None:
    false = file.backbone.keys() - backbone
    missing = {literal for literal in backbone - file.backbone.keys() if -literal not in false}
    findings.checked += len(file.backbone) + len(missing)
    findings.notes.append(
        f"Backbone literals confirmed: {len(file.backbone) - len(false):,} of {len(file.backbone):,}."
    )
    for literal in sorted(false | missing, key=abs):
        variable, cell = abs(literal), cells.get(abs(literal))
        theirs = _state(variable, {literal} & false)
        about = f"variable {variable}" + (" ({} holds {})".format(*cell) if cell else "")
        difference = Difference(kind_of(theirs), about, _state(variable, backbone), theirs, *cell or (None, None))
        difference.variable, difference.line = variable, file.backbone.get(literal)
        findings.differences.append(difference)
        if literal in false:
            difference.model = solver.model([-literal])
        else:
            difference.note = f'The clauses have no solution with {-literal}, so "c backbone {literal}" is missing.'


def _state(variable: int, backbone: set[int]) -> State:
    return "yes" if variable in backbone else "no" if -variable in backbone else "open"


def _check_game(
    ours: Ours, formula: Formula, file: Dimacs, solver: CnfSolver, backbone: set[int] | None, findings: Findings
) -> None:
    before = len(findings.differences)
    findings.positions += 1
    ours.check_counts(findings)
    if ours.judge_verdict(backbone is not None, findings):
        return
    if backbone is None:
        findings.notes.append("The log's entries contradict each other too.")
        return
    for cell, variable in formula.cells.items():
        if difference := ours.judge(cell, _state(variable, backbone), findings):
            difference.variable = variable
    if len(findings.differences) == before:
        findings.differences += _deals_apart(ours, formula, file, solver)
    if len(findings.differences) == before:
        findings.notes.append(
            f"The clauses give the log's {len(formula.cells)} cells, and no deal tried tells them apart."
        )
    else:
        findings.notes.append("The clauses do not encode the log's game.")


def _deals_apart(ours: Ours, formula: Formula, file: Dimacs, solver: CnfSolver) -> list[Difference]:
    """A clause that is lost or added need not change any cell yet, so deals are tried on both sides."""
    cells = {variable: cell for cell, variable in formula.cells.items()}
    found: dict[str, Difference] = {}
    for probe in _probes(formula, file):
        with suppress(OutOfBudgetError):
            given = [(cells[abs(literal)], literal > 0) for literal in probe]
            deal = None if "unsound" in found else ours.deal(given, _PROBE_CONFLICTS)
            if deal and not solver.satisfiable([each if cell in deal else -each for each, cell in cells.items()]):
                found["unsound"] = Difference("unsound", "one whole deal", "open", "no", deal=deal)
            model = None if "missed" in found else solver.model(probe, _PROBE_CONFLICTS)
            whole = [(cells[abs(literal)], literal > 0) for literal in model or () if abs(literal) in cells]
            if model and not ours.possible(whole):
                found["missed"] = difference = Difference("missed", "one whole deal", "no", "open")
                difference.their_deal = [cell for cell, holds in whole if holds]
                difference.entries = ours.entries_against(whole)
                difference.note = None if difference.entries else broken_rule(formula, difference.their_deal)
    return list(found.values())


def _probes(formula: Formula, file: Dimacs) -> Iterator[list[int]]:
    """Each cell true, and the negation of each clause, on either side, that speaks of cells alone."""
    last = len(formula.cells)
    clauses = [*([-variable] for variable in formula.cells.values()), *formula.clauses(), *file.clauses]
    for clause in dict.fromkeys(tuple(sorted(clause)) for clause in clauses if all(abs(at) <= last for at in clause)):
        yield [-literal for literal in clause]
