"""A DIMACS file or a solver's reply, with all that it claims. What looks like a claim is either read or refused."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct

from pyreason.crosscheck.cnf import Clause
from pyreason.errors import LimitError, LogError
from pyreason.files import note_input
from pyreason.limits import MAX_LINE_CHARACTERS
from pyreason.logs.decoding import encoding_of
from pyreason.logs.lines import LINE_BREAK, Line
from pyreason.logs.words import quoted

Statements = list[tuple[int, str]]
"""Each with the number of its line."""

MAX_BYTES = 32 * 2**20
_PACKED: dict[bytes, Callable[[io.BytesIO], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
# A comment may have lost its line break: "c backbone 2779c backbone 148".
_RUN_TOGETHER = re.compile(r"(?<=[\dt])\s*(?=c\s+(?:backbone\b|(?:un)?sat\s*(?:$|c\s|p\s))|p\s+cnf\s+\d+\s+\d+\s*$)")
_PROBLEM = re.compile(r"p\s+cnf\s+([0-9]{1,9})\s+([0-9]{1,9})", re.IGNORECASE)
_HAS_PROBLEM = re.compile(r"(?:^[^\w\n]*|[\dt])p\s+cnf\s+\d+\s+\d+\s*$", re.IGNORECASE | re.MULTILINE)
_NO_LITERAL = re.compile(r"(?<!\S)(?![-+]?[0-9]{1,10}(?!\S))\S+|^$")
# In the result files of MiniSat and z3, the model follows a bare verdict without a "v".
_BARE_MODEL = re.compile(r"^[ \t]*sat(?:isfiable)?[ \t]*$(?:\n[-\d \t]*$)*", re.IGNORECASE | re.MULTILINE)
_SATLIB_ENDING = re.compile(r"^([ \t]*%.*\n\s*+)0[ \t\x1a]*$", re.MULTILINE)
# It keeps the claims among all that a solver prints: its "s", "v" and "b" lines, or a bare verdict and its model.
_REPLY = re.compile(
    r"^[ \t]*([sv][ \t].*|(?:b|c backbone) -?\d.*"
    r"|(?:(?:un)?sat(?:isfiable)?|indet(?:erminate)?|unknown)[ \t\r]*$(?:\n[-\d \t\r]*$)*)|.+",
    re.IGNORECASE | re.MULTILINE,
)

# Claims are matched in lower case, without the "c" of a comment.
_BACKBONE = re.compile(r"(?:expected )?(?:b(?= [-+\d]| ?[:=])|backbones?(?: literals?)?)\b ?[:=]? ?([-+\d].*|)")
_MODEL = re.compile(r"(?:expected )?(?:v|model|solution|assignment)\b ?[:=]? ?([-+\d].*)")
_VERDICT = re.compile(
    r"(?:(?:s|expect(?:ed)?|result|status|answer|verdict|note|known|the|this|it|formula|instance|problem|is|to|should|be)"
    r"[ :=_]+)*(?P<not>not |un)?sat(?:isfiable)?(?:[ :=?]+(?:yes|true|(?P<no>no|false)))?[.!]?"
)
_UNKNOWN = re.compile(r"(?:s )?(?:unknown|indet|indeterminate)")
_REMARK = re.compile(r"cell \d.*|run: .*|.* exported by pyreason|mixed sat\? .*")  # the last heads SATLIB's files
_LIKE_A_CLAIM = re.compile(
    r"(?<![^ :=(\[\"'*])(?:un)?sat(?:isfiable)?(?![\w/-]|\.\w)"
    r"(?! (?:solv|comp|race|bench|encod|instance|problem|formula|\d{4}))"
    r"|\bbackbones?\b.*\b(?:\d|none|empty)|\d backbone|\b(?:\d+|no|one|unique) (?:model|solution)s?\b"
    r"|\b(?:forced|implied|fixed|units?|models?|solutions?|mc)(?: count| literals?)?[ :=]+[-+\d ,]+$"
    r"|^(?:s|expected(?: result)?|result|status|answer|verdict) ?[:=]|^s "
)
_UNDERSTOOD = '"c sat", "c unsat", "c backbone LITERAL", and the lines "s", "v" and "b" of a solver'


class DimacsFile(Struct):
    source: str
    variables: int
    clauses: list[Clause] = []
    satisfiable: bool | None = None
    """The verdict that the file claims, if it claims one."""
    gave_up: bool = False
    verdict_line: int | None = None
    backbone: dict[int, int] | None = None
    """Each literal that is claimed, with a line that claims it. An empty one claims that none is forced."""
    models: dict[int, list[int]] = {}
    """Each solution that is claimed, by its first line."""
    remarks: list[Line] = []
    """The other comments, which may name the variables."""
    _open_clause: list[int] = []
    _open_model: list[int] = []
    """These two have the literals whose closing 0 has not come yet."""

    def read(self, statements: Statements, source: str) -> None:
        """Read the problem, or after that the file in which a solver answered it."""
        try:
            for line, statement in statements:
                self._statement(statement, line)
            if self._open_clause:
                raise LogError("the file ends inside a clause: its closing 0 is missing")
        except LogError as error:
            raise LogError(error.cause, line, source) from None
        if self.satisfiable is None and (self.backbone is not None or self.models):
            self.satisfiable = True

    def _statement(self, statement: str, line: int) -> None:
        if statement[0] in "cC%":
            text = statement[1:].strip()
            words = text.lower()
            if not self._claim(words, line):
                if not _REMARK.fullmatch(words) and _LIKE_A_CLAIM.search(words[:MAX_LINE_CHARACTERS]):
                    raise LogError(f"{quoted(text)} looks like a claim, but is none that can be checked: {_UNDERSTOOD}")
                self.remarks.append(Line(line, text))
        elif statement[0].isalpha():
            if not (self._claim(statement.lower(), line) or _PROBLEM.fullmatch(statement)):
                raise LogError(f"expected a comment, a clause or a solver's claim, found {quoted(statement)}")
        else:
            for literal in self._literals(statement):
                if literal:
                    self._open_clause.append(literal)
                else:
                    self.clauses.append(self._open_clause)
                    self._open_clause = []

    def _claim(self, words: str, line: int) -> bool:
        """Returns whether the words make a claim."""
        if verdict := _VERDICT.fullmatch(words):
            satisfiable = bool(verdict["not"]) == bool(verdict["no"])
            if self.satisfiable == (not satisfiable):
                raise LogError(f"this verdict is the opposite of the one on line {self.verdict_line}")
            self.satisfiable = satisfiable
            self.verdict_line = line
        elif _UNKNOWN.fullmatch(words):
            self.gave_up = True
        elif listed := _BACKBONE.fullmatch(words):
            self.backbone = self.backbone or {}
            self.backbone |= dict.fromkeys(filter(None, self._literals(listed[1])), line)
        elif listed := _MODEL.fullmatch(words):
            self._add_to_model(listed[1], line)
        else:
            return False
        return True

    def _literals(self, text: str) -> list[int]:
        text = text.replace(",", " ").strip()
        if word := _NO_LITERAL.search(text):
            raise LogError(f"expected a literal, a whole number, found {quoted(word[0])}")
        literals = list(map(int, text.split()))
        if (highest := max(map(abs, literals))) > self.variables:
            raise LogError(f'variable {highest} is beyond the {self.variables} that the "p" line gives')
        return literals

    def _add_to_model(self, text: str, line: int) -> None:
        literals = self._literals(text)
        if 0 in literals[:-1]:
            raise LogError("a solution ends at its 0; put the next one on a line of its own")
        if not self._open_model:
            self.models[line] = self._open_model
        self._open_model += filter(None, literals)
        if not literals[-1]:
            self._open_model = []


def read_dimacs(text: str, source: str) -> DimacsFile:
    statements = _statements(text)
    problems = {line: found for line, statement in statements if (found := _PROBLEM.fullmatch(statement))}
    if not problems:
        first = next((line for line, statement in statements if statement[0] not in "cC%"), 1)
        raise LogError('expected a line "p cnf VARIABLES CLAUSES"', first, source)
    line, problem = problems.popitem()
    if problems:
        raise LogError('this is a second "p" line; put each problem in a file of its own', line, source)
    variables, promised = map(int, problem.groups())
    file = DimacsFile(source, variables)
    file.read(statements, source)
    if len(file.clauses) != promised:
        raise LogError(f"this line gives {promised:,} clauses, but the file has {len(file.clauses):,}", line, source)
    return file


def read_reply(output: str) -> DimacsFile:
    """The verdict and the models among all that a solver has printed."""
    text = "p cnf 999999999 0\n" + _REPLY.sub(r"\1", output).strip()
    return read_dimacs(re.sub(r"(?<=[1-9])\nv", "", text), "")  # a model is read sooner in a few long lines


def read_dimacs_files(names: Sequence[str]) -> list[DimacsFile]:
    """A folder stands for the CNF files in it. A file with a verdict and no problem answers the one before it."""
    files: list[DimacsFile] = []
    for name in chain(*map(_files_in, names)):
        source = "<stdin>" if name == "-" else name
        text = _text_of(name, source)
        reply = [] if _HAS_PROBLEM.search(text) else _statements(_REPLY.sub(r"\1", text))
        if files and reply:
            files[-1].read(reply, source)
        else:
            files.append(read_dimacs(text, source))
    return files


def _files_in(name: str) -> list[str]:
    if not Path(name).is_dir():
        return [name]
    paths = sorted(path for path in Path(name).rglob("*") if path.is_file() and {".cnf", ".dimacs"} & {*path.suffixes})
    if not paths:
        raise LogError("this folder has no .cnf or .dimacs file", source=name)
    return list(map(str, paths))


def _text_of(name: str, source: str) -> str:
    """A CNF may be far larger than a log, and may be packed with gzip, bzip2 or xz. "-" is standard input."""
    note_input(Path(name))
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
    return data.decode(encoding_of(data), errors="replace")


def _statements(text: str) -> Statements:
    """The lines that say something, in the usual form of DIMACS."""
    text = LINE_BREAK.sub("\n", text)
    text = _BARE_MODEL.sub(lambda found: re.sub(r"\n(?=.*\d)", "\nv ", found[0]), text)
    text = _SATLIB_ENDING.sub(r"\1", text)
    statements: Statements = []
    for number, line in enumerate(text.split("\n"), 1):
        content = " ".join(line.strip("\ufeff\x1a").split())
        # Only a claim is split, so that a name in another comment cannot pass for one.
        if content.startswith(("c backbone", "c sat", "c unsat")):
            statements += ((number, part) for part in _RUN_TOGETHER.split(content) if part)
        elif content:
            statements.append((number, content))
    return statements
