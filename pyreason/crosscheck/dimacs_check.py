"""The claims of DIMACS files, checked by solving them with clingo, and whether a file encodes a given game."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from pyreason.crosscheck.cnf import UNMEASURED, CellName, Clause, Formula, SatSolver, negated
from pyreason.crosscheck.dimacs_reader import DimacsFile
from pyreason.crosscheck.encoding import as_comment
from pyreason.crosscheck.findings import STRICT, CheckFindings, Difference, Kind, Standard, by_place
from pyreason.crosscheck.judge import Judge, verdict_word
from pyreason.engine.knowledge import State
from pyreason.engine.solving.solver import CnfSolver, OutOfBudgetError
from pyreason.errors import LogError
from pyreason.logs.lines import Line, numbered_lines
from pyreason.logs.words import quoted
from pyreason.model.log import Log

Numbering = dict[int, CellName]
"""The cell that each variable of a file stands for."""

_PROBE_CONFLICTS = 1_000
_NAMING = re.compile(r"(?:c\s+)?(cell|var|variable|map)?\s*\"?([0-9]{1,9})\b\"?[\s=:,;>-]*(.+)", re.IGNORECASE)
_MAP_HINT = 'name each in a comment such as "c cell 7 PLACE: ITEM", or in a file given as --map FILE'


def check_dimacs(
    files: Sequence[DimacsFile],
    log: Log | None = None,
    map_file: tuple[str, str] | None = None,
    standard: Standard = STRICT,
) -> CheckFindings:
    """`map_file` is the text and the name of a file that says which variable is which cell."""
    with CheckFindings("the file" if len(files) == 1 else "the files", standard, "claim").until_the_limit() as findings:
        for file in files:
            notes, differences = len(findings.notes), len(findings.differences)
            _FileCheck(file, findings, Judge(log, findings) if log else None, map_file).run()
            if len(files) > 1:
                findings.notes[notes:] = [f"{file.source}: {note}" for note in findings.notes[notes:]]
                for difference in findings.differences[differences:]:
                    difference.file = file.source
    return findings


def wrong_verdict(claimed: bool, model: list[int] | None, line: int | None = None) -> Difference | None:
    """`model` is a solution of the clauses, if they have one."""
    if claimed == (model is not None):
        return None
    note = "clingo finds that the clauses have no solution." if claimed else None
    return Difference(
        "the clauses as a whole", verdict_word(not claimed), verdict_word(claimed), line=line, model=model, note=note
    )


def wrong_model(model: list[int], clauses: Iterable[Clause], kind: Kind, line: int | None = None) -> Difference | None:
    """The difference, if the model breaks a clause. It may leave out variables that are false or do not matter."""
    true = set(model)
    broken = (
        clause for clause in filter(true.isdisjoint, clauses) if all(each > 0 or -each in true for each in clause)
    )
    if not true.isdisjoint(negated(model)):
        note = "It gives a variable both values."
    elif (clause := next(broken, None)) is not None:
        note = f'It breaks the clause "{" ".join(map(str, [*clause[:30], 0]))}".'
    else:
        return None
    return Difference("this is a solution", "no", "yes", kind=kind, line=line, note=note)


class _FileCheck:
    def __init__(
        self, file: DimacsFile, findings: CheckFindings, judge: Judge | None, map_file: tuple[str, str] | None
    ) -> None:
        self.file, self.findings, self.judge = file, findings, judge
        self.mapped = judge and read_map(judge.formula.cells, file, map_file)
        self.cells = (self.mapped or dict(enumerate(judge.formula.cells, 1))) if judge else {}
        self.solver = CnfSolver(file.clauses, [*map(abs, file.backbone or ()), *self.cells])

    def run(self) -> None:
        file, findings, judge, model = self.file, self.findings, self.judge, self.solver.model()
        if judge and not self.mapped and model is not None and not _is_numbered_as(judge.formula, file, model):
            cause = f"its numbering of the cells does not match ours, or it is for another header; {_MAP_HINT}"
            raise LogError(cause, source=file.source)
        self._verdict(model)
        findings.checked += len(file.models)
        for line, claimed in file.models.items():
            if difference := wrong_model(claimed, file.clauses, "unsound", line):
                findings.differences.append(difference)
        backbone = self.solver.backbone() if file.backbone is not None or judge else None
        if backbone is not None and file.backbone is not None:
            self._backbone(file.backbone, backbone)
        if judge:
            judge.own_counts()
            if judge.verdict(backbone is not None):
                return
            if backbone is None:
                findings.notes.append("The log's entries contradict each other too.")
            else:
                self._game(judge, backbone)

    def _verdict(self, model: list[int] | None) -> None:
        file, findings, satisfiable = self.file, self.findings, model is not None
        truth = f"the clauses are {'' if satisfiable else 'un'}satisfiable"
        if file.satisfiable is None:
            findings.notes.append(f"The file gives no verdict; clingo finds that {truth}.")
            return
        findings.checked += not (satisfiable and file.backbone)
        if difference := wrong_verdict(file.satisfiable, model, file.verdict_line):
            findings.differences.append(difference)
        else:
            forced = ", so they force every literal" if file.backbone and not satisfiable else ""
            findings.notes.append(f"The verdict is right: {truth}{forced}.")

    def _backbone(self, claimed: dict[int, int], backbone: set[int]) -> None:
        findings, false = self.findings, claimed.keys() - backbone
        missing = backbone.difference(claimed, negated(false))
        findings.checked += len(claimed) + len(missing)
        if findings.standard.allow_missed:
            findings.deductions.update((UNMEASURED, literal in claimed) for literal in backbone)
        findings.notes.append(f"Backbone literals confirmed: {len(claimed) - len(false):,} of {len(claimed):,}.")
        for literal in sorted(false | missing, key=abs):
            variable, cell = abs(literal), self.cells.get(abs(literal))
            about = f"variable {variable}" + (" ({} holds {})".format(*cell) if cell else "")
            ours, theirs = _state(variable, backbone), _state(variable, {literal} & false)
            place, item = cell or (None, None)
            difference = Difference(about, ours, theirs, place, item, line=claimed.get(literal), variable=variable)
            findings.add(difference)
            if literal in false:
                difference.model = self.solver.model([-literal])
            else:
                difference.note = f'The clauses have no solution with {-literal}, so "c backbone {literal}" is missing.'

    def _game(self, judge: Judge, backbone: set[int]) -> None:
        notes, differences = self.findings.notes, self.findings.differences
        before = len(differences)
        if unnamed := len(judge.formula.cells) - len(self.cells):
            notes.append(f"The map gives no variable to {unnamed:,} of the log's cells.")
        for variable, cell in self.cells.items():
            if difference := judge.mark(cell, _state(variable, backbone)):
                difference.variable = variable
        if len(differences) == before:
            differences += filter(None, self._deals_apart(judge))
        if len(differences) == before:
            notes.append(f"The clauses give the log's {len(self.cells)} cells, and no deal tried tells them apart.")
            return
        notes.append("The clauses do not encode the log's game.")
        if not self.mapped:
            notes.append(f"If its numbering of the cells does not match ours, {_MAP_HINT}.")

    def _deals_apart(self, judge: Judge) -> list[Difference | None]:
        """A clause that is lost or added need not change any cell yet, so deals are tried on both sides."""
        cells, refused, allowed = self.cells, None, None
        for probe in self._probes(judge.formula):
            with suppress(OutOfBudgetError):
                deal = not refused and judge.deal({cells[abs(each)]: each > 0 for each in probe}, _PROBE_CONFLICTS)
                if deal and not self.solver.satisfiable(each if cells[each] in deal else -each for each in cells):
                    refused = Difference("one whole deal", "open", "no", deal=by_place(deal))
                if not allowed and (model := self.solver.model(probe, _PROBE_CONFLICTS)):
                    allowed = judge.whole_deal({cells[abs(each)]: each > 0 for each in model if abs(each) in cells})
        if allowed and not allowed.lines and len(cells) == len(judge.formula.cells):
            allowed.note = judge.broken_rule(allowed.their_deal or {})
        return [refused, allowed]

    def _probes(self, formula: Formula) -> Iterator[list[int]]:
        """Assumptions to try: each cell, and the negation of each clause of either side that has only cells."""
        theirs = {
            sign * formula.cells[cell]: sign * variable for variable, cell in self.cells.items() for sign in (1, -1)
        }
        ours = ([theirs.get(literal, 0) for literal in clause] for clause in formula.clauses())
        clauses = chain(([-variable] for variable in self.cells), ours, self.file.clauses)
        on_cells = (frozenset(clause) for clause in clauses if all(abs(each) in self.cells for each in clause))
        return map(negated, dict.fromkeys(on_cells))


def _state(variable: int, backbone: set[int]) -> State:
    return "yes" if variable in backbone else "no" if -variable in backbone else "open"


def read_map(cells: Iterable[CellName], file: DimacsFile, map_file: tuple[str, str] | None) -> Numbering:
    """Read the map file, or else the CNF's comments. A comment that does not say "cell" may name a helper variable."""
    spellings: dict[object, CellName | None] = {}
    for cell in cells:
        words = _words(name := ": ".join(cell))
        spellings |= {name: cell, as_comment(name): cell, words: None if words in spellings else cell}
    lines, source = (_map_lines(*map_file, cells), map_file[1]) if map_file else (file.remarks, file.source)
    numbering: Numbering = {}
    for line in lines:
        naming = _NAMING.fullmatch(line.text)
        found = naming and (spellings.get(naming[3]) or spellings.get(_words(naming[3])))
        if naming and found:
            variable = int(naming[2])
            if not 0 < variable <= file.variables:
                cause = f'variable {variable} is not among the {file.variables} that the "p" line gives'
                raise LogError(cause, line.number, source)
            if numbering.get(variable) != found and (variable in numbering or found in numbering.values()):
                cause = f"{quoted(': '.join(found))} or variable {variable} has been named before, in another way"
                raise LogError(cause, line.number, source)
            numbering[variable] = found
        elif map_file or (naming and naming[1] == "cell"):
            cause = f'{quoted(line.text)} is not a variable with one cell of the log\'s game, as in "7 {name}"'
            raise LogError(cause, line.number, source)
    return numbering


def _map_lines(text: str, source: str, cells: Iterable[CellName]) -> list[Line]:
    """A map has a line for each variable, perhaps below a heading. Or it is JSON such as {"7": ["Bob", "Rope"]}."""
    lines = [line for line in numbered_lines(text, source) if _words(line.text)]
    if text.lstrip().startswith("{"):
        try:
            lines = [Line(1, f"{key} {json.dumps(cell, ensure_ascii=False)}") for key, cell in json.loads(text).items()]
        except (ValueError, RecursionError) as error:
            raise LogError(f"this is not JSON: {error}", getattr(error, "lineno", 1), source) from None
    named = tuple(_words(" ".join(cell)) for cell in cells)
    while lines and not _NAMING.fullmatch(lines[0].text) and not _words(lines[0].text).endswith(named):
        del lines[0]
    if not lines:
        raise LogError('this map names no variable; expected lines such as "7 Bob: Rope"', 1, source)
    return lines


def _words(text: str) -> str:
    """A name without its letter case, its punctuation, and the verb between its place and its item."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return "".join(f"\0{word}" for word in words if word not in ("holds", "has"))


def _is_numbered_as(formula: Formula, file: DimacsFile, model: list[int]) -> bool:
    """Whether our numbers make sense of a file that has this solution, though it may have lost or gained clauses.

    They do if the solution keeps at least half of the header's rules, and some solution keeps them all.
    """
    rules, last = [group for group in formula.groups if group.line is None], len(formula.cells)
    if file.variables < last or 2 * len([*formula.broken_by(formula.deal_in(set(model)), rules)]) > len(rules):
        return False
    used = sorted({abs(literal) for clause in file.clauses for literal in clause if abs(literal) > last})
    apart = {sign * old: sign * new for new, old in enumerate(used, formula.variables + 1) for sign in (1, -1)}
    theirs = ([apart.get(literal, literal) for literal in clause] for clause in file.clauses)
    return SatSolver(chain(*(rule.clauses for rule in rules), theirs)).solve()
