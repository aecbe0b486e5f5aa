"""Rules in, the few that some predicates depend on out: small enough to ground after every move."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import Outline, outline_of
from pyreason.engine.rules.statements import Predicate, Span
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term

PLAYING = ("playing", 0)
"""Given, and so false, it spares an excerpt all the rules about the moves on offer."""


class Excerpt:
    """A backward slice. The rules for the `given` predicates are left out, so only facts make those true."""

    def __init__(self, setup: Setup, wanted: Collection[Predicate], given: Collection[Predicate]) -> None:
        rules = setup.rules
        statements = [each for each in outline_of(rules).statements if each.kind in ("rule", "choice", "constraint")]
        idle = _about_offers(rules) if PLAYING in given else set()
        needed = Outline([each for each in statements if each.span not in idle]).needed_for(wanted, but=given)
        kept = {each.span: each for each in statements if each.span not in idle and each.derives & needed}
        cut = rules.without(each.span for each in statements if each.span not in kept)
        reads = needed.union(*(each.reads for each in kept.values()))
        self._names = {name for name, _ in reads}
        self._ground = _keeping(Setup(cut, setup.facts), "logged" in self._names)

    def ground(self, facts: Iterable[Term]) -> Program:
        """Facts that no rule reads are dropped, so that a question which they cannot change is grounded once."""
        read = [fact for fact in facts if (fact[0] if isinstance(fact, tuple) else fact) in self._names]
        return self._ground(tuple(read))


@lru_cache(maxsize=32)
def excerpt(setup: Setup, wanted: tuple[Predicate, ...], given: tuple[Predicate, ...]) -> Excerpt:
    return Excerpt(setup, wanted, given)


@lru_cache(maxsize=32)
def _keeping(setup: Setup, reads_log: bool) -> Callable[[tuple[Term, ...]], Program]:
    """A log is met again only within a turn. The other questions are small, and recur from game to game."""
    return lru_cache(8 if reads_log else 4096)(setup.ground)


def _about_offers(rules: Rules) -> set[Span]:
    """The statements that cannot fire without `playing`."""
    outline, false = outline_of(rules), {PLAYING}
    statements = outline.statements
    while (
        more := outline.defined - false - {of for each in statements if not each.needs & false for of in each.derives}
    ):
        false |= more
    return {each.span for each in statements if each.needs & false}
