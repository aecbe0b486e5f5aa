"""Program slicing: rules and the predicates that have facts go in, and the rules that can fire come out.

clingo spends more on preparing a rule than on grounding a small one, and a sheet needs none of the rules for moves,
turns and scores.
"""

from collections.abc import Iterable
from functools import lru_cache

from pyreason.engine import sandbox, syntax
from pyreason.engine.rules import Rules
from pyreason.engine.scan import refuse_directives
from pyreason.engine.statements import Written
from pyreason.engine.terms import Term


def predicates_of(facts: Iterable[Term]) -> frozenset[str]:
    names = {fact[0] if isinstance(fact, tuple) else str(fact) for fact in facts}
    return frozenset(name.lstrip("-") for name in names)


@lru_cache(maxsize=64)
def live_rules(rules: Rules, given: frozenset[str]) -> str:
    """`given` are the predicates that have facts."""
    statements = [each for source in rules.sources for each in split_statements(source.text, source.name)]
    waiting, possible = statements, set(given)
    while ready := [statement for statement in waiting if statement.needs <= possible]:
        waiting = [statement for statement in waiting if not statement.needs <= possible]
        possible.update(*(statement.gives for statement in ready))
    live = (each.text for each in statements if each.needs <= possible and not each.text.startswith("#defined"))
    return "\n".join((*live, *rules.overrides, ""))


@lru_cache(maxsize=256)
def split_statements(text: str, name: str = "the rules") -> list[Written]:
    """Of a text that has been scanned."""
    refuse_directives(text, name)
    return sandbox.run(f"reading {name}", syntax.written, text)
