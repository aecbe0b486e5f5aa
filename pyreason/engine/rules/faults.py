"""What is wrong with a rule file and where, in words for someone who has not read clingo's guide."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pyreason.errors import LogError
from pyreason.logs.words import quoted

_MESSAGE = re.compile(r"<\w+>:(\d+):(\d+)(?:-(?:\d+:\d+|(\d+)))?: \w+: (.*(?:\n  .*)*)")
_UNSAFE = re.compile(r"'(?:(_*[A-Z][\w']*)|#Anon\w*)' is unsafe")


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
        hint = (
            "; the weights of one #sum must add up to less than 2,147,483,648"
            if "overflow" in str(error).lower()
            else ""
        )
        raise LogError(f"clingo's solver refuses these rules ({str(error).rpartition(': ')[2]}){hint}") from None


Locate = Callable[[int, str], Fault]
"""Makes the fault for an offset into some text, and a cause."""


def fault_in(text: str, file: str, at: int, cause: str) -> Fault:
    before = text[:at].rpartition("\n")[2]
    return Fault(cause, file, text.count("\n", 0, at) + 1, len(before) + 1, before + text[at:].partition("\n")[0])


def notes_in(message: str, text: str) -> Iterator[tuple[int, str, str]]:
    """The parts of clingo's message about a text, each as (the offset, the words that stand there, what it says)."""
    for line, column, end, remark in _MESSAGE.findall(message):
        *above, own = f"{text}\n".split("\n", int(line))[: int(line)]
        start = int(column) - 1
        data = own.encode()  # clingo counts bytes
        at = len("\n".join([*above, data[:start].decode(errors="ignore")]))
        yield at, data[start : int(end) - 1 if end else None].decode(errors="ignore"), " ".join(remark.split())


def faults_of(error: ClingoError, text: str, code: str, locate: Locate) -> list[Fault]:
    """Translate clingo's messages about a text. `code` is that text with its comments and strings blanked out."""
    faults = []
    for (at, token, cause), *notes in filter(None, (list(notes_in(message, text)) for message in error.args)):
        if cause.startswith("unsafe variables"):
            unsafe = [locate(at, _unsafe(found[1] or "_")) for at, _, note in notes if (found := _UNSAFE.match(note))]
            faults += unsafe or [locate(at, "unsafe variables: nothing in the body gives them a value")]
        elif "unexpected EOF" in cause:
            ending = code.rstrip().rpartition("\n")[2]
            missing = 'a ")"' if ending.count("(") > ending.count(")") else "a full stop"
            faults.append(
                locate(len(code.rstrip()), f"syntax error: the file ends inside a rule; {missing} is missing")
            )
        elif cause.startswith(("syntax error", "lexer error")):
            faults.append(locate(at, f"syntax error: did not expect {quoted(token)}{_syntax_hint(code[:at], token)}"))
        elif cause.startswith("redefinition of constant") and notes:
            advice = 'end this one with [override], or set it in the header with "const NAME: VALUE"'
            faults.append(locate(at, f"this constant is also defined in {locate(notes[0][0], '').where}; {advice}"))
        else:
            faults.append(locate(at, cause[:300]))
    return in_order(faults) or [Fault(f"clingo cannot read the rules: {error.args[-1]}", locate(0, "").file)]


def _syntax_hint(code: str, token: str) -> str:
    """The likely slip, given the code before an unexpected token."""
    above, _, before = code.rpartition("\n")
    if before.count("(") > before.count(")") and token in (".", ":-"):
        return '; a ")" is missing before it'
    if token == "(" and re.search(r"\b[A-Z]\w*\s*$", before):
        return "; a predicate's name starts with a small letter"
    above = above.rstrip()
    begins_rule = "." not in before and (token == ":-" or not before.strip())
    if begins_rule and above and not above.endswith((".", ",", ";", ":-")):
        return f"; a full stop or a comma may be missing at the end of line {len(above.splitlines())}"
    return ""


def _unsafe(name: str) -> str:
    cause = f"unsafe variable {name}: no positive atom in the rule's body gives it a value"
    return cause if len(name) < 3 else f"{cause} (if it is a name, write {name.lower()}: capitals make variables)"


def in_order(faults: Iterable[Fault]) -> list[Fault]:
    """The faults without repeats: errors before warnings, and then by place."""
    return sorted(set(faults), key=lambda f: (not f.fatal, f.file or "", f.line or 0, f.column or 0, f.cause))
