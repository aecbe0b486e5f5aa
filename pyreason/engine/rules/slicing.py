"""Rules and the predicates that have facts go in; the rules that can fire come out, whole or split in two.

clingo spends more on preparing a rule than on grounding a small one, and a sheet needs none of the rules for moves,
turns and scores. Nor need the rules that no entry can reach be grounded again for each position.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from pyreason.engine.ground import sandbox
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.parsed import noted
from pyreason.engine.rules.scan import refuse_directives
from pyreason.engine.rules.statements import Written
from pyreason.engine.terms import Term

_OF_THE_WORLDS = {"cell", "holds", "detail", "secret", "weight"}


def predicate_of(fact: Term) -> str:
    return (fact[0] if isinstance(fact, tuple) else str(fact)).lstrip("-")


def predicates_of(facts: Iterable[Term]) -> frozenset[str]:
    return frozenset(map(predicate_of, facts))


class Split(NamedTuple):
    """By the splitting set theorem (Lifschitz and Turner), the top can be grounded on the atoms of the bottom."""

    bottom: str
    top: str
    own: frozenset[str]
    """The predicates of the top."""
    borrowed: frozenset[str]
    """Those of the bottom that it reads."""


@lru_cache(maxsize=64)
def live_rules(rules: Rules, given: frozenset[str]) -> str:
    """`given` are the predicates that have facts."""
    return _text(_live(rules, given), rules)


@lru_cache(maxsize=64)
def split_rules(rules: Rules, lasting: frozenset[str], changing: frozenset[str]) -> Split | None:
    """The top is all that follows from the `changing` facts. None if that is the worlds too, or cannot be told."""
    statements, own = _live(rules, lasting | changing), set(changing)
    if any(each.kind not in ("rule", "constant") for each in statements):
        return None
    top: list[Written] = []
    while len(top) < len(reached := [each for each in statements if own & each.reads or own & each.gives]):
        top = reached
        own.update(*(each.gives for each in top))
    if own & _OF_THE_WORLDS:
        return None
    bottom, constants = set(statements) - set(top), [each for each in statements if each.kind == "constant"]
    texts = _text((each for each in statements if each in bottom), rules), _text([*constants, *top], rules)
    return Split(*texts, frozenset(own), frozenset[str]().union(*(each.reads for each in top)) - own)


def _live(rules: Rules, given: frozenset[str]) -> list[Written]:
    statements = [each for source in rules.sources for each in split_statements(source.text, source.name)]
    statements = [each for each in statements if each.kind != "declaration"]
    if any(each.kind == "fragile" for each in statements):
        return statements
    waiting, possible = statements, set(given)
    while ready := [statement for statement in waiting if statement.needs <= possible]:
        waiting = [statement for statement in waiting if not statement.needs <= possible]
        possible.update(*(statement.gives for statement in ready))
    return [each for each in statements if each.needs <= possible]


def _text(statements: Iterable[Written], rules: Rules) -> str:
    return "\n".join((*(each.text for each in statements), *rules.overrides, ""))


@lru_cache(maxsize=256)
def split_statements(text: str, name: str = "the rules") -> list[Written]:
    """Of a text that has been scanned."""
    refuse_directives(text, name)

    def parse() -> list[Any]:
        from pyreason.engine.rules import syntax  # slow to import, and seldom needed

        return [(*each[:3], *map(sorted, each[3:])) for each in sandbox.run(f"reading {name}", syntax.written, text)]

    return [Written(*each[:3], *map(frozenset, each[3:])) for each in noted("statements", name, text, parse)]
