"""Leaves out the shipped rules that these facts can never fire.

clingo spends more on preparing a rule than on grounding a small one, and a sheet needs none of the rules for moves
and answers. Statements are read by pattern, as clingo's syntax tree would cost more than is saved. A literal that
is not plainly an atom keeps its rule, and the tests compare the reading with clingo's.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pyreason.engine.scan import split_statements
from pyreason.engine.terms import Term

_IN_PARENTHESES = re.compile(r"\([^()]*\)")
_IN_BRACES_OR_BARS = re.compile(r"\{[^}]*\}|\|.*\|", re.DOTALL)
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
    return "".join(f"{statement.text}\n" for statement in statements if statement.needs <= possible)


@lru_cache(maxsize=16)
def _statements(text: str) -> list[_Statement]:
    statements = []
    for _, statement, code in split_statements(text):
        if not code.startswith("#defined"):
            head, _, body = (code, "", "") if code.startswith("#") else code.partition(":-")
            statements.append(_Statement(statement, frozenset(_needed(body[:-1])), frozenset(_NAME.findall(head))))
    return statements


def _needed(body: str) -> Iterable[str]:
    replaced = 1
    while replaced:
        body, replaced = _IN_PARENTHESES.subn("@", body)
    for part in _IN_BRACES_OR_BARS.sub("{}", body).split(";"):
        plain, condition, _ = part.partition(":")
        literals = plain.split(",")
        for literal in literals[:-1] if condition else literals:
            if atom := _ATOM.fullmatch(literal):
                yield atom[1]
