"""Rules in, the few that some predicates depend on out: small enough to ground after every move."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from pyreason.engine.outline import outline_of
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.statements import Predicate
from pyreason.engine.terms import Term


class Excerpt:
    """A backward slice. The rules for the `given` predicates are left out, so only facts make those true."""

    def __init__(self, setup: Setup, wanted: Collection[Predicate], given: Collection[Predicate]) -> None:
        rules, outline = setup.rules, outline_of(setup.rules)
        needed = outline.needed_for(wanted, but=given)
        statements = [each for each in outline.statements if each.kind in ("rule", "choice", "constraint")]
        cut = rules.without(each.span for each in statements if not each.derives & needed)
        self._reads = needed.union(*(each.reads for each in statements if each.derives & needed))
        self._ground = _keeping(Setup(cut, setup.facts), ("logged", 3) in self._reads)

    def ground(self, facts: Iterable[Term]) -> Program:
        """Facts that no rule reads are dropped, so that a question which they cannot change is grounded once."""
        return self._ground(tuple(fact for fact in facts if _predicate(fact) in self._reads))


@lru_cache(maxsize=32)
def excerpt(setup: Setup, wanted: tuple[Predicate, ...], given: tuple[Predicate, ...]) -> Excerpt:
    return Excerpt(setup, wanted, given)


@lru_cache(maxsize=32)
def _keeping(setup: Setup, reads_log: bool) -> Callable[[tuple[Term, ...]], Program]:
    """A log is met again only within a turn. The other questions are small, and recur from game to game."""
    return lru_cache(8 if reads_log else 4096)(setup.ground)


def _predicate(fact: Term) -> Predicate:
    return (fact[0], len(fact) - 1) if isinstance(fact, tuple) else (str(fact), 0)
