"""A DIMACS file or a solver's reply, with all that it claims. What looks like a claim is either read or refused."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from pyreason.logs.lines import Line, split_lines
from pyreason.logs.words import quoted

MAX_BYTES = 32 * 2**20
_PACKED: dict[bytes, Callable[[io.BytesIO], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
# A comment may have lost its line break: "c backbone 2779c backbone 148".
_RUN_TOGETHER = re.compile(r"(?<=[\dt])\s*(?=c\s+(?:backbone\b|(?:un)?sat\s*(?:$|c\s|p\s))|p\s+cnf\s+\d+\s+\d+\s*$)")
_PROBLEM = re.compile(r"p\s+cnf\s+([0-9]{1,9})\s+([0-9]{1,9})", re.IGNORECASE)
_NO_LITERAL = re.compile(r"(?<!\S)(?![-+]?[0-9]{1,10}(?!\S))\S+|^$")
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
    variables: int = 0
    clauses: list[Clause] = []
    satisfiable: bool | None = None
    """The verdict that the file claims, if it claims one."""
    gave_up: bool = False
    verdict_line: int | None = None
    backbone: dict[int, int] | None = None
    """Each literal that is claimed, with the first line that claims it. An empty one claims that none is forced."""
    models: dict[int, list[int]] = {}
    """Each solution that is claimed, by its first line."""
    remarks: list[Line] = []
    """The other comments, which may name the variables."""
    _promised: int | None = None
    _unfinished: list[int] = []
    """The clause whose closing 0 has not come yet."""
    _model_goes_on: bool = False
    _model_is_due: bool = False
    _highest: tuple[int, int] = 0, 0
    """The highest variable so far, with its line."""

    def read(self, text: str, source: str) -> None:
        """Read the problem, or after that the file in which a solver answered it."""
        statements = list(_statements(text))
        line = 1
        # Of files that were joined, the second one's claims come before its "p" line, and would pass for the first's.
        for again in _problem_lines(statements)[1:]:
            raise LogError('this is a second "p" line; put each problem in a file of its own', again, source)
        try:
            for line, statement in statements:
                self._statement(statement, line)
            self._finish()
        except LogError as error:
            raise LogError(error.cause, error.line or line, source) from None

    def _statement(self, statement: str, line: int) -> None:
        if statement[0] in "cC":
            text = statement[1:].strip()
            if not self._claim(words := text.lower(), line):
                if not _REMARK.fullmatch(words) and _LIKE_A_CLAIM.search(words[:MAX_LINE_CHARACTERS]):
                    raise LogError(f"{quoted(text)} looks like a claim, but is none that can be checked: {_UNDERSTOOD}")
                self.remarks.append(Line(line, text))
        elif statement[0].isalpha() and self._claim(statement.lower(), line):
            # In the result files of MiniSat and z3, the model follows the verdict without a "v".
            self._model_is_due = bool(self.satisfiable)
        elif self._promised is None:
            if not (problem := _PROBLEM.fullmatch(statement)):
                raise LogError(f'expected a comment or "p cnf VARIABLES CLAUSES", found {quoted(statement)}')
            self.variables, self._promised = map(int, problem.groups())
        elif len(self.clauses) == self._promised and self._model_is_due:
            self._add_to_model(self._literals(statement, line), line)
        else:
            for literal in self._literals(statement, line):
                if len(self.clauses) == self._promised:
                    raise LogError(f'there are more clauses than the {self._promised:,} that the "p" line gives')
                if literal:
                    self._unfinished.append(literal)
                else:
                    self.clauses.append(self._unfinished)
                    self._unfinished = []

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
            for literal in filter(None, self._literals(listed[1], line)):
                self.backbone.setdefault(literal, line)
        elif listed := _MODEL.fullmatch(words):
            self._add_to_model(self._literals(listed[1], line), line)
        else:
            return False
        return True

    def _literals(self, text: str, line: int) -> list[int]:
        if word := _NO_LITERAL.search(text := text.replace(",", " ").strip()):
            raise LogError(f"expected a literal, a whole number, found {quoted(word[0])}")
        literals = list(map(int, text.split()))
        self._highest = max(self._highest, (max(map(abs, literals)), line))
        return literals

    def _add_to_model(self, literals: list[int], line: int) -> None:
        if 0 in literals[:-1]:
            raise LogError("a solution ends at its 0; put the next one on a line of its own")
        first = next(reversed(self.models)) if self._model_goes_on else line
        self.models.setdefault(first, []).extend(filter(None, literals))
        self._model_goes_on = bool(literals[-1])

    def _finish(self) -> None:
        if self._promised is None:
            raise LogError('the file ends without a line "p cnf VARIABLES CLAUSES"')
        if self._unfinished:
            raise LogError("the file ends inside a clause: its closing 0 is missing")
        if (found := len(self.clauses)) < self._promised:
            raise LogError(f'the file ends after {found:,} of the {self._promised:,} clauses that the "p" line gives')
        variable, line = self._highest
        if variable > self.variables:
            raise LogError(f'variable {variable} is beyond the {self.variables} that the "p" line gives', line)
        if self.satisfiable is None and (self.backbone is not None or self.models):
            self.satisfiable = True


def read_dimacs(text: str, source: str) -> DimacsFile:
    file = DimacsFile(source)
    file.read(text, source)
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
        if files and not _problem_lines(_statements(text)) and (reply := _REPLY.sub(r"\1", text)).strip():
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


def _statements(text: str) -> Iterator[tuple[int, str]]:
    ended = False
    for number, line in enumerate(split_lines(text), 1):
        content = " ".join(line.strip("\ufeff\x1a").split())
        if content.startswith("%"):  # SATLIB's files end with "%" and "0"
            ended = True
            content = f"c {content[1:]}"
        elif ended and content == "0":
            continue
        # Only a claim is split, so that a name in another comment cannot pass for one.
        is_claim = content.startswith(("c backbone", "c sat", "c unsat"))
        yield from ((number, part) for part in (_RUN_TOGETHER.split(content) if is_claim else [content]) if part)


def _problem_lines(statements: Iterable[tuple[int, str]]) -> list[int]:
    return [line for line, statement in statements if _PROBLEM.fullmatch(statement)]
