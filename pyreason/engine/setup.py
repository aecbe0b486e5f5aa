"""A game as it is set up: its rules, and the facts that everyone at the table knows."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import clingo

from pyreason import cache
from pyreason.engine.counting.table import Table
from pyreason.engine.ground.grounding import fact_text, ground
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term
from pyreason.engine.worlds import Worlds

_CONFLICTS = 100_000
"""For a table that nothing needs, and that a sample can stand in for."""


@dataclass(frozen=True)
class Setup:
    rules: Rules
    facts: tuple[Term, ...]
    tabulate: bool = False
    """A hint that this game's worlds are best listed. It never changes a result."""

    def ground(self, facts: Iterable[Term] = (), guarded: Mapping[int, Iterable[Term]] | None = None) -> Program:
        return ground(self.rules, (*self.facts, *facts), guarded)

    def catalogue(self, facts: Iterable[Term]) -> Program:
        """Like `ground`, but kept: for a large grounding that is used again, such as the answers to every move."""
        return _kept_program(self, tuple(facts))

    def table(self) -> Table | None:
        """Every world before anything is seen, from the cache if it is there; None if there are too many."""
        return _kept_table(self)

    def narrowed(self, program: Program, assumptions: Sequence[int] = ()) -> Worlds | None:
        """A program's worlds, from the table; None if there is no table, or the program does more than narrow it."""
        table = self.table()
        return table.narrowed(program, assumptions) if table else None

    def has_table(self) -> bool:
        return cache.has("table", self.digest)

    @cached_property
    def digest(self) -> str:
        from hashlib import sha256  # slow to import, and only tables need it

        # Fingerprints use Python's hash of tuples, which may change with its version.
        parts = (clingo.__version__, sys.version_info[:2], self.rules.digest, fact_text(self.facts))
        return sha256(repr(parts).encode()).hexdigest()


@lru_cache(maxsize=16)
def _kept_program(setup: Setup, facts: tuple[Term, ...]) -> Program:
    return setup.ground(facts)


@lru_cache(maxsize=4)
def _kept_table(setup: Setup) -> Table | None:
    table: Table | None = cache.load("table", setup.digest)
    if table is None and (table := Table.of(setup.ground(), None if setup.tabulate else _CONFLICTS)):
        cache.store(table, "table", setup.digest)
    return table
