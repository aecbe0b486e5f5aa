"""DIMACS files, with the verdict and the backbone that their comments claim."""

import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pyreason.crosscheck.backbone import SatSolver
from pyreason.crosscheck.encoding import encode
from pyreason.crosscheck.formula import Clause, Formula
from pyreason.engine.solver import OutOfBudgetError
from pyreason.errors import LimitError, LogError, located
from pyreason.games.log import Log
from pyreason.limits import check_time
from pyreason.logs.decoding import encoding_of
from pyreason.logs.lines import split_lines
from pyreason.logs.words import quoted

MAX_BYTES = 32 * 2**20
_EXPORT_CONFLICTS = 50_000
_EXPORT_VARIABLES = 20_000
# A comment may have lost its line break: "c backbone 2779c backbone 148".
_RUN_TOGETHER = re.compile(r"(?<=[\dt])\s*(?=c\s+(?:backbone\b|(?:un)?sat\s*(?:$|c\s|p\s))|p\s+cnf\s+\d+\s+\d+\s*$)")
_BACKBONE = re.compile(r"c\s*backbone\b:?((?:\s*[-+\d].*)?)", re.IGNORECASE)
_VERDICT = re.compile(r"c\s*(un)?sat(?:isfiable)?\.?", re.IGNORECASE)
_PROBLEM = re.compile(r"p\s+cnf\s+([0-9]{1,9})\s+([0-9]{1,9})", re.IGNORECASE)
_LITERAL = re.compile(r"[-+]?[0-9]{1,10}")


def export_dimacs(log: Log) -> str:
    """The independent CNF, with python-sat's verdict and backbone as comments where it finds them quickly."""
    formula = encode(log)
    comments = [f"{log.game.name}, {len(log.entries)} entries, exported by pyreason"]
    comments += [f"cell {variable} {place}: {item}" for (place, item), variable in formula.cells.items()]
    if formula.variables <= _EXPORT_VARIABLES:
        with suppress(OutOfBudgetError):
            comments += _findings(formula)
    clauses = [" ".join(map(str, [*clause, 0])) for clause in formula.clauses()]
    # Some readers take only ASCII, and a name must not end its comment.
    lines = [f"c {comment.encode('unicode_escape').decode()[:200]}" for comment in comments]
    return "\n".join([*lines, f"p cnf {formula.variables} {len(clauses)}", *clauses, ""])


def _findings(formula: Formula) -> list[str]:
    """The verdict comes last, where the C solver's test program looks for it."""
    solver = SatSolver(formula.clauses(), _EXPORT_CONFLICTS)
    if solver.model() is None:
        return ["unsat"]
    states = sorted(solver.states(range(1, formula.variables + 1)))
    forced = [variable if state == "yes" else -variable for variable, state in states if state != "open"]
    return [*(f"backbone {literal}" for literal in forced), "sat"]


@dataclass
class Dimacs:
    source: str
    variables: int = 0
    clauses: list[Clause] = field(default_factory=list)
    satisfiable: bool | None = None
    """As claimed."""
    verdict_line: int | None = None
    backbone: dict[int, int] = field(default_factory=dict)
    """Each literal that is claimed, with the first line that claims it."""


def dimacs_from_file(name: str) -> Dimacs:
    """A CNF may be far larger than a log. "-" is standard input."""
    source = "<stdin>" if name == "-" else name
    with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"{source} is over the limit of {MAX_BYTES // 2**20} MB for a CNF file")
    return read_dimacs(data.decode(encoding_of(data), errors="replace"), source)


def read_dimacs(text: str, source: str) -> Dimacs:
    reader, statements = _Reader(Dimacs(source)), list(_statements(text))
    # Of files that were joined, the second one's claims come before its "p" line, and would be taken for the first's.
    if again := [line for line, statement in statements if _PROBLEM.fullmatch(statement)][1:]:
        raise LogError('this is a second "p" line; check one problem at a time', again[0], source)
    last = 1
    for last, statement in statements:
        with located(last, source):
            reader.read(statement, last)
    with located(last, source):
        return reader.finish()


def _statements(text: str) -> Iterator[tuple[int, str]]:
    ended = False
    for number, line in enumerate(split_lines(text), 1):
        if not number % 10_000:
            check_time("reading the CNF")
        content = " ".join(line.strip("\ufeff\x1a").split())
        ended = ended or content.startswith("%")  # SATLIB's files end so, but another may have been joined on
        if ended and not _PROBLEM.fullmatch(content):
            continue
        # Only a claim is split, so that a name in another comment cannot pass for one.
        is_claim = content.startswith(("c backbone", "c sat", "c unsat"))
        yield from ((number, part) for part in (_RUN_TOGETHER.split(content) if is_claim else [content]) if part)


class _Reader:
    def __init__(self, file: Dimacs) -> None:
        self.file = file
        self.promised: int | None = None
        self.clause: Clause = []

    def read(self, statement: str, line: int) -> None:
        if statement[0] in "cC":
            self._comment(statement, line)
        elif self.promised is None:
            problem = _PROBLEM.fullmatch(statement)
            if problem is None:
                raise LogError(f'expected a comment or "p cnf VARIABLES CLAUSES", found {quoted(statement)}')
            self.file.variables, self.promised = int(problem[1]), int(problem[2])
        else:
            for literal in _literals(statement):
                self._extend(literal, self.promised)

    def _comment(self, statement: str, line: int) -> None:
        if claim := _BACKBONE.fullmatch(statement):
            literals = [literal for literal in _literals(claim[1]) if literal]
            if not literals:
                raise LogError('"c backbone" needs a literal other than 0')
            for literal in literals:
                self.file.backbone.setdefault(literal, line)
        elif verdict := _VERDICT.fullmatch(statement):
            if self.file.satisfiable == bool(verdict[1]):
                raise LogError(f"this verdict is the opposite of the one on line {self.file.verdict_line}")
            self.file.satisfiable, self.file.verdict_line = not verdict[1], line

    def _extend(self, literal: int, promised: int) -> None:
        if len(self.file.clauses) == promised:
            raise LogError(f'there are more clauses than the {promised:,} that the "p" line gives')
        self._check_range(literal)
        if literal:
            self.clause.append(literal)
        else:
            self.file.clauses.append(self.clause)
            self.clause = []

    def _check_range(self, literal: int, line: int | None = None) -> None:
        if abs(literal) > self.file.variables:
            raise LogError(f'variable {abs(literal)} is beyond the {self.file.variables} that the "p" line gives', line)

    def finish(self) -> Dimacs:
        if self.promised is None:
            raise LogError('the file ends without a line "p cnf VARIABLES CLAUSES"')
        if self.clause:
            raise LogError("the file ends inside a clause: its closing 0 is missing")
        if (found := len(self.file.clauses)) < self.promised:
            raise LogError(f'the file ends after {found:,} of the {self.promised:,} clauses that the "p" line gives')
        for literal, line in self.file.backbone.items():
            self._check_range(literal, line)
        return self.file


def _literals(text: str) -> Iterator[int]:
    for word in text.split():
        if not _LITERAL.fullmatch(word):
            raise LogError(f"expected a literal, a whole number, found {quoted(word)}")
        yield int(word)
