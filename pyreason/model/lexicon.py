"""The slips in a condition that clingo would pass over in silence, by taking it as simply false."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property

from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Predicate, signature
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.logs.names import is_near, nearest, unknown
from pyreason.logs.words import listing

_NAME = re.compile(r"(?<![\w'#])(?!not\b)_*[a-z][\w']*")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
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
        for name in self.unknown_in(condition):
            if len(letters := _letters(name)) > 2 and letters in self._by_letters:
                raise LogError(f"the rules know {name} as {self._by_letters[letters]}")
            if len(name) >= _SHORTEST_NAME and name[0] != '"' and is_near(name, self._names):
                raise unknown("name", name, sorted(self._names))

    def unknown_in(self, condition: Condition) -> list[str]:
        """Its names and strings that are nowhere in the rules or the header."""
        return [name for name in _names_in(condition.body) if name not in self._names]

    def check_stated(self, condition: Condition, names: Collection[Term]) -> None:
        """Nobody is shown an answer to a statement, and so nobody would see that it says nothing."""
        for mention in condition.mentions:
            for name, arity in filter(None, mention.arguments or ()):
                if mention.predicate == HOLDS and not arity and name in self.unknown_in(condition):
                    raise unknown(
                        "name", name, [each for each in names if isinstance(each, str)] or sorted(self._names)
                    )
        words = re.findall(r"[\w']+", condition.body.lower())
        for variable in condition.variables:
            if len(name := variable.lower()) > 2 and name in names and words.count(name) == 1:
                raise LogError(
                    f'capitals make {variable} a variable; write "{name}" for the name, or "_" for any value'
                )

    @cached_property
    def _names(self) -> set[str]:
        return set(_names_in(self._setup.rules.text + fact_text(self._setup.facts)))

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {_letters(name): name for name in sorted(self._names)}

    @cached_property
    def _predicates(self) -> set[Predicate]:
        outline = outline_of(self._setup.rules)
        declared = {head.predicate for statement in outline.statements for head in statement.heads}
        stated = {(fact[0], len(fact) - 1) if isinstance(fact, tuple) else (str(fact), 0) for fact in self._setup.facts}
        return declared | outline.read | stated


def _names_in(text: str) -> list[str]:
    return [*dict.fromkeys([*_NAME.findall(without_comments(text)), *_STRING.findall(bare(text))])]


def _letters(name: str) -> str:
    """The same for bob and "Bob", and for zoe and "Zoë"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
