"""A DIMACS file in; its clauses out, with all that it claims of them. What looks like a claim is read or refused."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyreason.crosscheck.formula import Clause
from pyreason.errors import LimitError, LogError, located
from pyreason.limits import MAX_LINE_CHARACTERS, check_time
from pyreason.logs.decoding import encoding_of
from pyreason.logs.lines import Line, split_lines
from pyreason.logs.words import quoted

MAX_BYTES = 32 * 2**20
_PACKED: dict[bytes, Callable[[io.BytesIO], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
# A comment may have lost its line break: "c backbone 2779c backbone 148".
_RUN_TOGETHER = re.compile(r"(?<=[\dt])\s*(?=c\s+(?:backbone\b|(?:un)?sat\s*(?:$|c\s|p\s))|p\s+cnf\s+\d+\s+\d+\s*$)")
_PROBLEM = re.compile(r"p\s+cnf\s+([0-9]{1,9})\s+([0-9]{1,9})", re.IGNORECASE)
_LITERAL = re.compile(r"[-+]?[0-9]{1,10}")

# Claims are matched in lower case, without the "c" of a comment.
_LIST = re.compile(r"(?:expected )?(b|backbones?(?: literals?)?|v|model|solution|assignment)\b ?[:=]? ?([-+\d].*)?")
_VERDICT = re.compile(
    r"(?:(?:s|expect(?:ed)?|result|status|answer|verdict|note|known|the|this|it|formula|instance|problem|is|to|should|be)"
    r"[ :=_]+)*(?P<not>not |un)?sat(?:isfiable)?(?:[ :=?]+(?:yes|true|(?P<no>no|false)))?[.!]?"
)
_REMARK = re.compile(r"cell \d.*|.* exported by pyreason|mixed sat\? .*")  # the last heads SATLIB's files
_LIKE_A_CLAIM = re.compile(
    r"(?<![^ :=(\[\"'*])(?:un)?sat(?:isfiable)?(?![\w/-]|\.\w)"
    r"(?! (?:solv|comp|race|bench|encod|instance|problem|formula|\d{4}))"
    r"|\bbackbones?\b.*\b(?:\d|none|empty)|\d backbone|\b(?:\d+|no|one|unique) (?:model|solution)s?\b"
    r"|\b(?:forced|implied|fixed|units?|models?|solutions?|mc)(?: count| literals?)?[ :=]+[-+\d ,]+$"
    r"|^(?:s|expected(?: result)?|result|status|answer|verdict) ?[:=]|^s "
)
_UNDERSTOOD = '"c sat", "c unsat", "c backbone LITERAL", and the lines "s", "v" and "b" of a solver'


@dataclass
class Dimacs:
    source: str
    variables: int = 0
    clauses: list[Clause] = field(default_factory=list)
    satisfiable: bool | None = None
    """As claimed."""
    verdict_line: int | None = None
    backbone: dict[int, int] | None = None
    """Each literal that is claimed, with the first line that claims it. Empty claims that nothing is forced."""
    models: dict[int, list[int]] = field(default_factory=dict)
    """Each solution that is claimed, by its first line."""
    remarks: list[Line] = field(default_factory=list)
    """The other comments, which may name the variables."""


def dimacs_from_file(name: str) -> Dimacs:
    """A CNF may be far larger than a log, and may be packed with gzip, bzip2 or xz. "-" is standard input."""
    source = "<stdin>" if name == "-" else name
    with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    unpack = next((unpack for mark, unpack in _PACKED.items() if data.startswith(mark)), None)
    if unpack and len(data) <= MAX_BYTES:
        try:
            data = unpack(io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise LogError(f"cannot be unpacked: {error}", source=source) from None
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
        if content.startswith("%"):  # SATLIB's files end with "%" and "0"
            ended, content = True, f"c {content[1:]}"
        elif ended and content == "0":
            continue
        # Only a claim is split, so that a name in another comment cannot pass for one.
        is_claim = content.startswith(("c backbone", "c sat", "c unsat"))
        yield from ((number, part) for part in (_RUN_TOGETHER.split(content) if is_claim else [content]) if part)


class _Reader:
    def __init__(self, file: Dimacs) -> None:
        self.file = file
        self.promised: int | None = None
        self.clause: Clause = []
        self.model: list[int] | None = None
        """The one whose closing 0 has not come yet."""

    def read(self, statement: str, line: int) -> None:
        if statement[0] in "cC":
            self._comment(statement[1:].strip(), line)
        elif statement[0].isalpha() and self._claim(statement.lower(), line):
            return
        elif self.promised is None:
            problem = _PROBLEM.fullmatch(statement)
            if problem is None:
                raise LogError(f'expected a comment or "p cnf VARIABLES CLAUSES", found {quoted(statement)}')
            self.file.variables, self.promised = int(problem[1]), int(problem[2])
        else:
            for literal in _literals(statement):
                self._extend(literal, self.promised)

    def _comment(self, text: str, line: int) -> None:
        words = text.lower()
        if self._claim(words, line):
            return
        if not _REMARK.fullmatch(words) and _LIKE_A_CLAIM.search(words[:MAX_LINE_CHARACTERS]):
            raise LogError(f"{quoted(text)} looks like a claim, but is none that can be checked: {_UNDERSTOOD}")
        self.file.remarks.append(Line(line, text))

    def _claim(self, words: str, line: int) -> bool:
        """Whether it is one."""
        file = self.file
        if verdict := _VERDICT.fullmatch(words):
            satisfiable = bool(verdict["not"]) == bool(verdict["no"])
            if file.satisfiable == (not satisfiable):
                raise LogError(f"this verdict is the opposite of the one on line {file.verdict_line}")
            file.satisfiable, file.verdict_line = satisfiable, line
        elif (listed := _LIST.fullmatch(words)) and (listed[2] or listed[1].startswith("backbone")):
            literals = list(_literals((listed[2] or "").replace(",", " ")))
            (self._backbone if listed[1].startswith("b") else self._model)(literals, line)
        else:
            return words == "s unknown"
        return True

    def _backbone(self, literals: list[int], line: int) -> None:
        if not literals:
            raise LogError('"c backbone" needs a literal')
        self.file.backbone = backbone = self.file.backbone or {}
        for literal in filter(None, literals):
            backbone.setdefault(literal, line)

    def _model(self, literals: list[int], line: int) -> None:
        if 0 in literals[:-1]:
            raise LogError("a solution ends at its 0; put the next one on a line of its own")
        model = self.file.models.setdefault(line, []) if self.model is None else self.model
        model += filter(None, literals)
        self.model = model if literals[-1] else None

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
        for literal, line in (self.file.backbone or {}).items():
            self._check_range(literal, line)
        for line, model in self.file.models.items():
            self._check_range(max(model, key=abs, default=0), line)
        return self.file


def _literals(text: str) -> Iterator[int]:
    for word in text.split():
        if not _LITERAL.fullmatch(word):
            raise LogError(f"expected a literal, a whole number, found {quoted(word)}")
        yield int(word)
