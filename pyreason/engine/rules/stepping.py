"""Copies of rules in which some predicates take a step as their first argument.

One grounding can then hold the rules many times over: for each entry of a log, or for each of many moves.
"""

import re
from collections.abc import Collection, Iterator

from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.statements import Predicate, Span, Statement, spliced

STEP = "_Step"
PAST = "_past_"
_NAME = re.compile(r"-?\s*[\w']+(\s*\(\s*\)|\s*\()?")
_PUNCTUATION = re.compile(r"[();]")


def past(name: str) -> str:
    """The name of a predicate's copy."""
    return PAST + name.replace("-", "not_")


def stepped(statement: Statement, predicates: Collection[Predicate], guard: str) -> str:
    """A copy in which `p(X)` is `_past_p(_Step, X)` for each of the `predicates`. The `guard` binds `_Step`."""
    code = without_comments(statement.text)
    edits = dict[Span, str]()
    for mention in (*statement.heads, *statement.body):
        if mention.predicate in predicates and (name := _NAME.match(code, mention.start - statement.start)):
            opens = name[0].endswith("(")
            edits[name.span()] = f"{past(mention.predicate[0])}({STEP}{', ' if opens else ')'}"
            edits |= dict.fromkeys(_pool_marks(code, name.end()) if opens else (), f"; {STEP}, ")
    head, _, body = code[:-1].partition(":-")
    if body.strip():
        edits[len(head), len(head) + 2] = f":- {guard};"
    else:
        edits[len(head), len(code)] = f" :- {guard}."
    return spliced(statement.text, edits)


def with_heads_prefixed(statement: Statement, predicates: Collection[Predicate], prefix: str) -> str:
    starts = (head.start - statement.start for head in statement.heads if head.predicate in predicates)
    return spliced(statement.text, {(start, start): prefix for start in starts})


def pattern(predicate: Predicate, name: str = "", *first: str) -> str:
    """An atom with a variable for each argument, perhaps under another name and after further arguments."""
    arguments = ", ".join((*first, *(f"X{number}" for number in range(predicate[1]))))
    return f"{name or predicate[0]}({arguments})"


def _pool_marks(code: str, start: int) -> Iterator[Span]:
    """The semicolons that part the arguments which begin at `start`, as in `p(1, a; 2, b)`."""
    depth = 1
    for mark in _PUNCTUATION.finditer(code, start):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not depth:
            return
        if depth == 1 and mark[0] == ";":
            yield mark.span()
