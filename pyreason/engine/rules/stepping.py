"""Copies of rules in which some predicates take a step as their first argument.

One grounding can then hold the rules many times over: for each entry of a log, or for each of many moves.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate

from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.statements import Mention, Predicate, Statement

STEP = "_Step"
PAST = "_past_"
_NAME = re.compile(rb"-?\s*[\w']+(\s*\(\s*\)|\s*\()?")
_PUNCTUATION = re.compile(rb"[();]|:-")


def past(name: str) -> str:
    """The name of a predicate's copy."""
    return PAST + name.replace("-", "not_")


def stepped(statement: Statement, predicates: Collection[Predicate], guard: str) -> str:
    """A copy in which `p(X)` is `_past_p(_Step, X)` for each of the `predicates`. The `guard` binds `_Step`."""
    data = statement.text.encode()
    code = without_comments(data.decode("latin-1")).encode("latin-1")  # with strings blank too, and each byte in place
    edits: dict[int, tuple[int, str]] = {}
    for start, mention in _located(statement, (*statement.heads, *statement.body)):
        if mention.predicate in predicates and (name := _NAME.match(code, start)):
            opens = name[0].endswith(b"(")
            edits[start] = name.end(), f"{past(mention.predicate[0])}({STEP}{', ' if opens else ')'}"
            edits |= {at: (at + 1, f"; {STEP}, ") for at in (_pool_marks(code, name.end()) if opens else ())}
    neck = next((mark for mark in _PUNCTUATION.finditer(code) if mark[0] == b":-"), None)
    if neck and code[neck.end() : -1].strip():
        edits[neck.start()] = neck.end(), f":- {guard};"
    else:
        edits[neck.start() if neck else len(code) - 1] = len(code), f" :- {guard}."
    return _edited(data, edits)


def with_heads_prefixed(statement: Statement, predicates: Collection[Predicate], prefix: str) -> str:
    starts = (start for start, head in _located(statement, statement.heads) if head.predicate in predicates)
    return _edited(statement.text.encode(), {start: (start, prefix) for start in starts})


def pattern(predicate: Predicate, name: str = "", *first: str) -> str:
    """An atom with a variable for each argument, perhaps under another name and after further arguments."""
    arguments = ", ".join((*first, *(f"X{number}" for number in range(predicate[1]))))
    return f"{name or predicate[0]}({arguments})"


def _located(statement: Statement, mentions: Iterable[Mention]) -> Iterator[tuple[int, Mention]]:
    """Each mention with its offset in the statement's text, in bytes as clingo counts columns."""
    starts = [-statement.column, *accumulate(len(line) + 1 for line in statement.text.encode().split(b"\n"))]
    for mention in mentions:
        line = mention.line - statement.line
        yield starts[line] + mention.column - bool(line), mention


def _pool_marks(code: bytes, start: int) -> Iterator[int]:
    """The semicolons that part the arguments which begin at `start`, as in `p(1, a; 2, b)`."""
    depth = 1
    for mark in _PUNCTUATION.finditer(code, start):
        depth += (mark[0] == b"(") - (mark[0] == b")")
        if not depth:
            return
        if depth == 1 and mark[0] == b";":
            yield mark.start()


def _edited(code: bytes, edits: Mapping[int, tuple[int, str]]) -> str:
    edited = bytearray(code)
    for start, (end, text) in sorted(edits.items(), reverse=True):
        edited[start:end] = text.encode()
    return edited.decode()
