"""What is wrong with a rule file and where, in words for someone who has not read clingo's guide."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pyreason.errors import LogError
from pyreason.logs.words import quoted

_MESSAGE = re.compile(r"<\w+>:(\d+):(\d+)(?:-(?:(\d+):)?(\d+))?: (error|note): (.*(?:\n  .*)*)")
_UNSAFE = re.compile(r"'(_*[A-Z][\w']*|#Anon\w*)' is unsafe")


class Fault(NamedTuple):
    cause: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    """In characters, from 1."""
    quote: str = ""
    """The line itself."""
    fatal: bool = True
    """False for a warning: the rules run, but probably not as they were meant to."""

    @property
    def where(self) -> str:
        parts = (self.file, self.line and f"line {self.line}", self.column and f"column {self.column}")
        return ", ".join(part for part in parts if part)

    def to_dict(self) -> dict[str, Any]:
        severity = "error" if self.fatal else "warning"
        return {"severity": severity, "file": self.file, "line": self.line, "column": self.column, "cause": self.cause}


class RuleError(LogError):
    """Reads as the first of its faults."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(faults[0].cause, faults[0].line, faults[0].file)
        self.faults = faults
        self.args = faults  # what pickle calls the constructor with

    def __str__(self) -> str:
        where = self.faults[0].where
        return f"{where}: {self.cause}" if where else super().__str__()


class ClingoError(Exception):
    """Its arguments are clingo's own messages, which know only lines of the text that it was given."""


@contextmanager
def clingo_errors() -> Iterator[Callable[[object, str], None]]:
    """Gives a logger for clingo, and turns its failure into a ClingoError with all that it logged."""
    messages: list[str] = []
    try:
        yield lambda _, message: messages.append(message)
    except RuntimeError as error:
        raise ClingoError(*messages, str(error)) from None


@contextmanager
def solver_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        hint = "; the weights of one #sum must add up to less than 2,147,483,648" * ("overflow" in str(error).lower())
        raise LogError(f"clingo's solver refuses these rules ({str(error).rpartition(': ')[2]}){hint}") from None


class Listing:
    """Files as clingo was given them: joined into one text, each from a known line on."""

    def __init__(self, code: str, text: str, starts: Sequence[tuple[int, str]]) -> None:
        """`code` is `text` with its comments blanked out."""
        self._code = code.split("\n")
        self._lines = text.split("\n")
        self._starts = starts

    def fault(self, cause: str, line: int, column: int, fatal: bool = True) -> Fault:
        """`line` and `column` as clingo counts them: in the joined text, and in bytes."""
        start, file = max((pair for pair in self._starts if pair[0] <= line), default=self._starts[0])
        before = self._line(line).encode()[: column - 1].decode(errors="ignore")
        return Fault(cause, file, line - start + 1, len(before) + 1, self._line(line), fatal)

    def faults(self, error: ClingoError) -> list[Fault]:
        found = [fault for message in error.args for fault in self._translated(message)]
        return in_order(found) or [Fault(f"clingo cannot read the rules: {error.args[-1]}", self._starts[0][1])]

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""

    def _translated(self, message: str) -> Iterator[Fault]:
        parts = list(_MESSAGE.finditer(message))
        if not parts:
            return
        first, *notes = parts
        line, column, cause = int(first[1]), int(first[2]), " ".join(first[6].split())
        if cause.startswith("unsafe variables"):
            unsafe = [(note, found[1]) for note in notes if (found := _UNSAFE.match(note[6]))]
            for note, name in unsafe:
                yield self.fault(_unsafe("_" if name[0] == "#" else name), int(note[1]), int(note[2]))
            if not unsafe:
                yield self.fault("unsafe variables: nothing in the body gives them a value", line, column)
        elif cause.startswith(("syntax error", "lexer error")):
            yield self._syntax(cause, line, column, None if first[3] or not first[4] else int(first[4]))
        elif cause.startswith("redefinition of constant") and notes:
            other = self.fault("", int(notes[0][1]), int(notes[0][2])).where
            advice = 'end this one with [override], or set it in the header with "const NAME: VALUE"'
            yield self.fault(f"this constant is also defined in {other}; {advice}", line, column)
        else:
            yield self.fault(cause[:300], line, column)

    def _syntax(self, cause: str, line: int, column: int, end: int | None) -> Fault:
        written = [(number, code.rstrip()) for number, code in enumerate(self._code[: line - 1], 1) if code.strip()]
        earlier, ending = written[-1] if written else (1, ".")
        if "unexpected EOF" in cause:
            after = len(self._line(earlier)[: len(ending)].encode()) + 1
            missing = 'a ")"' if ending.count("(") > ending.count(")") else "a full stop"
            return self.fault(f"syntax error: the file ends inside a rule; {missing} is missing", earlier, after)
        text = self._line(line).encode()
        before, token = text[: column - 1], text[column - 1 : end and end - 1].decode(errors="ignore")
        cause = f"syntax error: did not expect {quoted(token)}"
        if before.count(b"(") > before.count(b")") and token in (".", ":-"):
            cause += '; a ")" is missing before it'
        elif token == "(" and re.search(rb"\b[A-Z]\w*\s*$", before):
            cause += "; a predicate's name starts with a small letter"
        elif (
            (token == ":-" or not before.strip()) and b"." not in before and not ending.endswith((".", ",", ";", ":-"))
        ):
            cause += f"; a full stop or a comma may be missing at the end of line {self.fault('', earlier, 1).line}"
        return self.fault(cause, line, column)


def _unsafe(name: str) -> str:
    cause = f"unsafe variable {name}: no positive atom in the rule's body gives it a value"
    return cause if len(name) < 3 else f"{cause} (if it is a name, write {name.lower()}: capitals make variables)"


def in_order(faults: Iterable[Fault]) -> list[Fault]:
    """The faults without repeats: errors before warnings, and then by place."""
    return sorted(set(faults), key=lambda f: (not f.fatal, f.file or "", f.line or 0, f.column or 0, f.cause))
