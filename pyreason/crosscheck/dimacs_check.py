"""The claims of DIMACS files, checked by solving them with clingo, and whether a file encodes a given game."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

from pyreason.crosscheck.cnf import UNMEASURED, CellName, Clause, Formula, negated, none_of, state_in
from pyreason.crosscheck.dimacs_reader import DimacsFile
from pyreason.crosscheck.encoding import as_comment
from pyreason.crosscheck.findings import Difference, Findings
from pyreason.crosscheck.judge import VERDICTS, Judge, by_place
from pyreason.engine.solving.solver import CnfSolver, OutOfBudgetError
from pyreason.errors import LogError, located
from pyreason.logs.lines import Line, numbered_lines
from pyreason.logs.words import plain, quoted
from pyreason.model.log import Log

Numbering = dict[int, CellName]
"""The cell that each variable of a file stands for."""
MapFile = tuple[str, str]
"""The text and the name of a file that says which variable is which cell."""

A_SOLUTION = "this is a solution"
_PROBE_CONFLICTS = 1_000
_NAMING = re.compile(r"(?:c\s+)?(cell|var|variable|map)?\s*\"?([0-9]{1,9})\b\"?[\s=:,;>-]*(.+)", re.IGNORECASE)
_MAP_HINT = 'name each in a comment such as "c cell 7 PLACE: ITEM", or in a file given as --map FILE'


def check_dimacs(files: Sequence[DimacsFile], findings: Findings, log: Log | None, map_file: MapFile | None) -> None:
    for file in files:
        notes = len(findings.notes)
        differences = len(findings.differences)
        if log:
            _check_game(file, Judge(log, findings), map_file)
        else:
            _check_claims(file, findings, {})
        if len(files) > 1:
            findings.notes[notes:] = [f"{file.source}: {note}" for note in findings.notes[notes:]]
            for difference in findings.differences[differences:]:
                difference.file = file.source


def wrong_verdict(claimed: bool, model: list[int] | None, line: int | None = None) -> list[Difference]:
    """`model` is a solution of the clauses, if they have one."""
    ours = model is not None
    note = "clingo finds that the clauses have no solution." if claimed else None
    wrong = Difference("the clauses as a whole", VERDICTS[ours], VERDICTS[claimed], line=line, model=model, note=note)
    return [wrong] if ours != claimed else []


def wrong_model(model: list[int], clauses: list[Clause]) -> str | None:
    """The first fault of the model, if it has one. It may leave out variables that are false or do not matter."""
    true = set(model)
    if not true.isdisjoint(negated(model)):
        return "It gives a variable both values."
    for clause in filter(true.isdisjoint, clauses):
        if all(each > 0 or -each in true for each in clause):
            return f"It breaks the clause {clause[:30]}."
    return None


def _check_claims(file: DimacsFile, findings: Findings, cells: Numbering) -> None:
    solver = CnfSolver(file.clauses, map(abs, file.backbone or ()))
    model = solver.model()
    findings.notes.append(f"clingo finds that the clauses are {'un' * (model is None)}satisfiable.")
    if file.satisfiable is not None:
        findings.checked += len(file.models) + (model is None or not file.backbone)
        findings.differences += wrong_verdict(file.satisfiable, model, file.verdict_line)
    for line, solution in file.models.items():
        if fault := wrong_model(solution, file.clauses):
            findings.add(Difference(A_SOLUTION, "no", "yes", line=line, note=fault))
    if file.backbone is not None and model is not None:
        _check_backbone(file.backbone, solver, findings, cells)


def _check_backbone(claimed: dict[int, int], solver: CnfSolver, findings: Findings, cells: Numbering) -> None:
    forced = solver.backbone() or set()
    false = claimed.keys() - forced
    missing = forced.difference(claimed, negated(false))
    findings.checked += len(claimed) + len(missing)
    if findings.standard.allow_missed:
        findings.deductions.update((UNMEASURED, literal in claimed) for literal in forced)
    for literal in sorted(false | missing, key=abs):
        variable = abs(literal)
        sides = state_in(forced, variable), state_in({literal} & false, variable)
        wrong = Difference(f"variable {variable}", *sides, line=claimed.get(literal), variable=variable)
        wrong.place, wrong.item = cells.get(variable, (None, None))
        if literal in false:
            wrong.model = solver.model([-literal])
        else:
            wrong.note = f'The clauses have no solution with {-literal}, so "c backbone {literal}" is missing.'
        findings.add(wrong)


def _check_game(file: DimacsFile, judge: Judge, map_file: MapFile | None) -> None:
    mapped = read_map(judge.formula.cells, file, map_file)
    cells = mapped or dict(enumerate(judge.formula.cells, 1))
    variables = {cell: variable for variable, cell in cells.items()}
    solver = CnfSolver(file.clauses, cells)
    if not mapped and not _is_numbered_as(judge.formula, file, solver.model()):
        cause = f"its numbering of the cells does not match ours, or it is for another header; {_MAP_HINT}"
        raise LogError(cause, source=file.source)
    _check_claims(file, judge.findings, cells)
    judge.own_counts()
    forced = solver.backbone()
    if judge.verdict(forced is not None):
        judge.backbone(forced or set(), variables)
        _try_deals(judge, file, solver, cells)
    if judge.differences:
        note = f"The clauses do not encode the log's game. If the cells are numbered in another way, {_MAP_HINT}."
    elif forced is None:
        note = "The log's entries contradict each other too."
    else:
        note = f"The clauses give {len(cells)} of the {len(judge.cells)} cells, and no deal tried tells them apart."
    judge.findings.notes.append(note)


def _try_deals(judge: Judge, file: DimacsFile, solver: CnfSolver, cells: Numbering) -> None:
    """A clause that is lost or added need not change any cell yet, so deals are tried on both sides, until one differs.

    There is one for each cell, and one that breaks each clause of either side that has only cells in it.
    """
    theirs = {sign * judge.formula.cells[cell]: sign * each for each, cell in cells.items() for sign in (1, -1)}
    ours = ([theirs.get(literal, 0) for literal in clause] for clause in judge.formula.clauses)
    for clause in dict.fromkeys(map(frozenset, chain(none_of(cells), ours, file.clauses))):
        if judge.differences or not all(abs(each) in cells for each in clause):
            continue
        with suppress(OutOfBudgetError):
            deal = judge.deal({cells[abs(each)]: each < 0 for each in clause}, _PROBE_CONFLICTS)
            if deal and not solver.satisfiable(each if cells[each] in deal else -each for each in cells):
                judge.record(Difference("one whole deal", "open", "no", deal=by_place(deal)))
            if model := set(solver.model(negated(clause), _PROBE_CONFLICTS) or ()):
                judge.whole_deal({cell: each in model for each, cell in cells.items()}, "missed")
    for difference in judge.differences:
        if difference.their_deal and not difference.lines and len(cells) == len(judge.formula.cells):
            difference.note = judge.broken_rule(difference.their_deal)


def _is_numbered_as(formula: Formula, file: DimacsFile, model: list[int] | None) -> bool:
    """Whether our numbers make sense of a file that has this solution, though it may have lost or gained clauses.

    They do if the solution keeps at least half of the header's rules, and some solution keeps them all.
    """
    if model is None:
        return True
    rules = [group for group in formula.groups if group.line is None]
    last = len(formula.cells)
    broken = list(formula.broken_by(formula.deal_in(set(model)), rules))
    if file.variables < last or 2 * len(broken) > len(rules):
        return False
    # Our helper variables are moved past all of theirs.
    shift = {sign * each: sign * file.variables for each in range(last + 1, formula.variables + 1) for sign in (1, -1)}
    ours = [[literal + shift.get(literal, 0) for literal in clause] for rule in rules for clause in rule.clauses]
    return CnfSolver(file.clauses + ours).satisfiable()


def read_map(cells: Iterable[CellName], file: DimacsFile, map_file: MapFile | None) -> Numbering:
    """Read the map file, or else the CNF's comments. A comment that does not say "cell" may name a helper variable."""
    spellings: dict[str, CellName | None] = {}
    for cell in cells:
        name = ": ".join(cell)
        words = _words(name)
        spellings |= {name: cell, as_comment(name): cell, words: None if words in spellings else cell}
    lines, source = (_map_lines(*map_file, spellings), map_file[1]) if map_file else (file.remarks, file.source)
    numbering: Numbering = {}
    for number, text in lines:
        naming = _NAMING.fullmatch(text)
        found = naming and (spellings.get(naming[3]) or spellings.get(_words(naming[3])))
        with located(number, source):
            if naming and found:
                variable = int(naming[2])
                if not 0 < variable <= file.variables:
                    raise LogError(f'variable {variable} is not among the {file.variables} that the "p" line gives')
                if numbering.get(variable) != found and (variable in numbering or found in numbering.values()):
                    raise LogError(f"{quoted(naming[3])} or variable {variable} has been named before, in another way")
                numbering[variable] = found
            elif map_file or (naming and naming[1] == "cell"):
                raise LogError(f'{quoted(text)} is not a variable with one cell of the log\'s game, as in "7 {name}"')
    return numbering


def _map_lines(text: str, source: str, spellings: Iterable[str]) -> list[Line]:
    """A map has a line for each variable, perhaps below a heading. Or it is JSON such as {"7": ["Bob", "Rope"]}."""
    lines = [line for line in numbered_lines(text, source) if _words(line.text)]
    if text.lstrip().startswith("{"):
        try:
            lines = [Line(1, f"{key} {json.dumps(cell, ensure_ascii=False)}") for key, cell in json.loads(text).items()]
        except (ValueError, RecursionError) as error:
            raise LogError(f"this is not JSON: {error}", getattr(error, "lineno", 1), source) from None
    while lines and not _NAMING.fullmatch(lines[0].text) and not _words(lines[0].text).endswith(tuple(spellings)):
        del lines[0]
    if not lines:
        raise LogError('this map names no variable; expected lines such as "7 Bob: Rope"', 1, source)
    return lines


def _words(text: str) -> str:
    """A name without its letter case, its punctuation, and the verb between its place and its item."""
    words = re.findall(r"[^\W_]+", plain(text).casefold())
    return "".join(f"\0{word}" for word in words if word not in ("holds", "has"))
