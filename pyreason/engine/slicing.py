"""Leaves out the shipped rules that these facts can never fire.

clingo spends more on preparing a rule than on grounding a small one, and a sheet needs none of the rules for moves
and answers. This reads statements by pattern, which is enough for the shipped files; a test holds it to that.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pyreason.engine.terms import Term

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|%\*(?s:.*?)\*%|%.*')
_STATEMENT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\.\.|[^."]+)*+\.(?:\s*\[[^\]]*\])?')
_INNERMOST = re.compile(r'"(?:[^"\\]|\\.)*"|\([^()"]*\)|\{[^{}()"]*\}')
_NAME = re.compile(r"(?<![\w#])_*[a-z]\w*")
_ATOM = re.compile(r"\s*(_*[a-z]\w*)@?\s*")


class _Statement(NamedTuple):
    text: str
    needs: frozenset[str]
    """The predicates of its plain positive body literals."""
    gives: frozenset[str]
    """Every name in its head, which covers all that it can derive."""


def predicates_of(facts: Iterable[Term]) -> frozenset[str]:
    return frozenset(fact[0] if isinstance(fact, tuple) else str(fact) for fact in facts)


@lru_cache(maxsize=64)
def live_rules(text: str, given: frozenset[str]) -> str:
    """`given` are the predicates that have facts."""
    statements, possible = _statements(text), set(given)
    waiting = statements
    while ready := [statement for statement in waiting if statement.needs <= possible]:
        waiting = [statement for statement in waiting if not statement.needs <= possible]
        possible.update(*(statement.gives for statement in ready))
    return "".join(statement.text for statement in statements if statement.needs <= possible) + "\n"


@lru_cache(maxsize=16)
def _statements(text: str) -> list[_Statement]:
    statements = []
    for statement in _STATEMENT.findall(_STRING_OR_COMMENT.sub(r"\1", text)):
        if statement.lstrip().startswith("#defined"):
            continue
        head, _, body = statement.partition(":-")
        if '"' in head or statement.lstrip().startswith("#"):
            head, body = statement, ""
        statements.append(_Statement(statement, frozenset(_needed(body[:-1])), frozenset(_NAME.findall(head))))
    return statements


def _needed(body: str) -> Iterable[str]:
    replaced = 1
    while replaced:
        body, replaced = _INNERMOST.subn("@", body)
    for part in body.split(";"):
        plain, condition, _ = part.partition(":")
        literals = plain.split(",")
        for literal in literals[:-1] if condition else literals:
            if atom := _ATOM.fullmatch(literal):
                yield atom[1]
