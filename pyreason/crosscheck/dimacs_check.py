"""The claims of a DIMACS file, checked by solving it with clingo; and whether the file encodes a given game."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain

from pyreason.crosscheck.compare import broken_rule
from pyreason.crosscheck.depth import UNMEASURED
from pyreason.crosscheck.dimacs_reader import Dimacs
from pyreason.crosscheck.encoding import encode
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, STRICT, Difference, Findings, Standard, kind_of
from pyreason.crosscheck.formula import CellName, Formula
from pyreason.crosscheck.numbering import MAP_HINT, Numbering, is_numbered_as, map_in_comments, map_in_file
from pyreason.crosscheck.ours import Ours
from pyreason.engine.knowledge import State
from pyreason.engine.solving.cnf import CnfSolver
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.errors import LogError
from pyreason.model.log import Log

Cells = Mapping[int, CellName]
"""By their variables in the file."""

_PROBE_CONFLICTS = 1_000


def check_dimacs(
    file: Dimacs, log: Log | None = None, map_file: tuple[str, str] | None = None, standard: Standard = STRICT
) -> Findings:
    """`map_file` is the text and the name of a file that says which variable is which cell."""
    findings = Findings("the file", "claim", standard=standard)
    with findings.until_the_limit():
        formula, mapped = log and encode(log), Numbering()
        if formula:
            mapped = map_in_file(*map_file, formula.cells, file) if map_file else map_in_comments(formula.cells, file)
        cells = {variable: cell for cell, variable in (mapped or formula.cells).items()} if formula else {}
        claimed = chain(file.backbone or (), *file.models.values())
        solver = CnfSolver(file.clauses, [*map(abs, claimed), *cells])
        model = solver.model()
        if formula and not mapped and model is not None and not is_numbered_as(formula, file, set(model)):
            cause = f"its numbering of the cells does not match ours, or it is for another header; {MAP_HINT}"
            raise LogError(cause, source=file.source)
        _check_verdict(file, model, findings)
        _check_models(file, solver, findings)
        backbone = solver.backbone() if model is not None and (file.backbone is not None or log) else None
        if backbone is not None and file.backbone is not None:
            _check_backbone(file.backbone, backbone, solver, cells, findings)
        if log and formula:
            before = len(findings.differences)
            _check_game(Ours(log), formula, cells, file, solver, backbone, findings)
            if not mapped and backbone is not None and findings.differences[before:]:
                findings.notes.append(f"If its numbering of the cells does not match ours, {MAP_HINT}.")
    return findings


def _check_verdict(file: Dimacs, model: list[int] | None, findings: Findings) -> None:
    satisfiable, implied = model is not None, bool(file.backbone is not None or file.models)
    claimed = True if file.satisfiable is None and implied else file.satisfiable
    truth = f"the clauses are {'' if satisfiable else 'un'}satisfiable"
    findings.checked += claimed is not None and not (satisfiable and file.backbone)
    if claimed is None:
        findings.notes.append(f"The file gives no verdict; clingo finds that {truth}.")
    elif claimed == satisfiable:
        forced = ", so they force every literal" if file.backbone and not satisfiable else ""
        findings.notes.append(f"The verdict is right: {truth}{forced}.")
    else:
        ours, theirs = (CONSISTENT, CONTRADICTION) if satisfiable else (CONTRADICTION, CONSISTENT)
        note = None if satisfiable else "clingo finds that the clauses have no solution."
        about = "the clauses as a whole"
        findings.differences.append(
            Difference(kind_of(theirs), about, ours, theirs, line=file.verdict_line, model=model, note=note)
        )


def _check_models(file: Dimacs, solver: CnfSolver, findings: Findings) -> None:
    """A solver may leave out the variables whose values do not matter, or all that are false."""
    for line, model in file.models.items():
        findings.checked += 1
        true = set(model)
        unstated = {abs(each) for clause in file.clauses for each in clause} - set(map(abs, model))
        if all(map(true.intersection, file.clauses)) and solver.satisfiable(model):
            continue
        true |= {-variable for variable in unstated}
        if not solver.satisfiable(true):
            broken = next((clause for clause in file.clauses if true.isdisjoint(clause)), None)
            clause = " ".join(map(str, [*(broken or ())[:30], 0]))
            note = "It gives a variable both values." if broken is None else f'It breaks the clause "{clause}".'
            findings.differences.append(Difference("unsound", "this is a solution", "no", "yes", line=line, note=note))


def _check_backbone(
    claimed: Mapping[int, int], backbone: set[int], solver: CnfSolver, cells: Cells, findings: Findings
) -> None:
    false = claimed.keys() - backbone
    missing = {literal for literal in backbone - claimed.keys() if -literal not in false}
    findings.checked += len(claimed) + len(missing)
    for literal in backbone if findings.standard.allow_missed else ():
        findings.shares.count(UNMEASURED, literal in claimed)
    findings.notes.append(f"Backbone literals confirmed: {len(claimed) - len(false):,} of {len(claimed):,}.")
    for literal in sorted(false | missing, key=abs):
        variable, cell = abs(literal), cells.get(abs(literal))
        theirs = _state(variable, {literal} & false)
        about = f"variable {variable}" + (" ({} holds {})".format(*cell) if cell else "")
        difference = Difference(kind_of(theirs), about, _state(variable, backbone), theirs, *cell or (None, None))
        difference.variable, difference.line = variable, claimed.get(literal)
        findings.add(difference)
        if literal in false:
            difference.model = solver.model([-literal])
        else:
            difference.note = f'The clauses have no solution with {-literal}, so "c backbone {literal}" is missing.'


def _state(variable: int, backbone: set[int]) -> State:
    return "yes" if variable in backbone else "no" if -variable in backbone else "open"


def _check_game(
    ours: Ours,
    formula: Formula,
    cells: Cells,
    file: Dimacs,
    solver: CnfSolver,
    backbone: set[int] | None,
    findings: Findings,
) -> None:
    before = len(findings.differences)
    findings.positions += 1
    ours.check_counts(findings)
    if ours.judge_verdict(backbone is not None, findings):
        return
    if backbone is None:
        findings.notes.append("The log's entries contradict each other too.")
        return
    if unnamed := len(formula.cells) - len(cells):
        findings.notes.append(f"The map gives no variable to {unnamed:,} of the log's cells.")
    for variable, cell in cells.items():
        if difference := ours.judge(cell, _state(variable, backbone), findings):
            difference.variable = variable
    if len(findings.differences) == before:
        findings.differences += _deals_apart(ours, formula, cells, file, solver)
    if len(findings.differences) == before:
        findings.notes.append(f"The clauses give the log's {len(cells)} cells, and no deal tried tells them apart.")
    else:
        findings.notes.append("The clauses do not encode the log's game.")


def _deals_apart(ours: Ours, formula: Formula, cells: Cells, file: Dimacs, solver: CnfSolver) -> list[Difference]:
    """A clause that is lost or added need not change any cell yet, so deals are tried on both sides."""
    found: dict[str, Difference] = {}
    for probe in _probes(formula, cells, file):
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
                if not difference.entries and len(cells) == len(formula.cells):
                    difference.note = broken_rule(formula, difference.their_deal)
    return list(found.values())


def _probes(formula: Formula, cells: Cells, file: Dimacs) -> Iterator[list[int]]:
    """Each cell true, and the negation of each clause, on either side, that speaks of cells alone."""
    theirs = {sign * formula.cells[cell]: sign * variable for variable, cell in cells.items() for sign in (1, -1)}
    ours = ([theirs.get(literal, 0) for literal in clause] for clause in formula.clauses())
    clauses = [*([-variable] for variable in cells), *ours, *file.clauses]
    for clause in dict.fromkeys(tuple(sorted(each)) for each in clauses if all(abs(at) in cells for at in each)):
        yield [-literal for literal in clause]
