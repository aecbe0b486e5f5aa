"""The slips in a condition that clingo would pass over in silence, by taking it as simply false."""

import re
from collections.abc import Collection
from functools import cached_property

from pyreason.engine.conditions import Condition
from pyreason.engine.grounding import fact_text
from pyreason.engine.outline import outline_of
from pyreason.engine.scan import without_comments
from pyreason.engine.setup import Setup
from pyreason.engine.statements import Predicate, signature
from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.logs.names import is_near, nearest, unknown
from pyreason.logs.words import listing

_NAME = re.compile(r"(?<![\w'#])_*[a-z][\w']*")
_SHORTEST_NAME = 4  # any shorter name is near some other


class Lexicon:
    """The predicates and the names of one game."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def check(self, condition: Condition) -> None:
        for name, arity in (mention.predicate for mention in condition.mentions):
            if (name, arity) not in self._predicates:
                close = nearest(name, sorted({each for each, _ in self._predicates if each[0] != "_"}), count=1)
                others = sorted(signature(each) for each in self._predicates if each[0] in close)
                raise LogError(f"the rules have no {name}/{arity}; the nearest is {listing(others, 'or')}")
        for name in _NAME.findall(without_comments(condition.body)):
            if name not in self.names and len(name) >= _SHORTEST_NAME and is_near(name, self.names):
                raise unknown("name", name, sorted(self.names))

    @staticmethod
    def check_variables(condition: Condition, names: Collection[Term]) -> None:
        """`holds(Bob, rope)` says only that someone holds it, which is seldom what was meant."""
        words = re.findall(r"[\w']+", condition.body.lower())
        for variable in condition.variables:
            if len(name := variable.lower()) > 2 and name in names and words.count(name) == 1:
                raise LogError(
                    f'capitals make {variable} a variable; write "{name}" for the name, or "_" for any value'
                )

    @cached_property
    def names(self) -> set[str]:
        return set(_NAME.findall(without_comments(self._setup.rules.text + fact_text(self._setup.facts))))

    @cached_property
    def _predicates(self) -> set[Predicate]:
        outline = outline_of(self._setup.rules)
        declared = {head.predicate for statement in outline.statements for head in statement.heads}
        stated = {(fact[0], len(fact) - 1) if isinstance(fact, tuple) else (str(fact), 0) for fact in self._setup.facts}
        return declared | outline.read | stated
