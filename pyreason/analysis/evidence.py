"""Which entries of a log a fact or a contradiction needs, and the argument from those."""

from collections.abc import Collection, Sequence
from functools import cached_property

from pyreason.analysis.argument.case import Case
from pyreason.analysis.argument.claims import Fact, Step
from pyreason.analysis.edits import Edits
from pyreason.engine.cores import Prover
from pyreason.engine.setup import Setup
from pyreason.games.log import Log

_MOST_SURVEYED = 200  # entries among which the shortest argument is sought; in a longer log, any will do


def only(log: Log, lines: Collection[int]) -> Log:
    kept = set(lines)
    return log.keeping(entry for entry in log.entries if entry.line in kept)


def fits(log: Log, setup: Setup | None = None, given: Sequence[Fact] = ()) -> bool:
    """Whether any world does, perhaps under other rules. It counts nothing, so it is quicker than a sheet."""
    program = setup.ground(log.facts()) if setup else log.program
    return Prover(program).satisfiable([fact.literal(program) for fact in given])


class Evidence:
    """For a `goal` that the log proves, or with None, for its contradiction."""

    def __init__(self, log: Log, goal: Fact | None) -> None:
        self._log, self._goal = log, goal
        self.edits = Edits(log.game)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self._log.guarded_program)

    @cached_property
    def lines(self) -> list[int]:
        """Enough, and no longer so with any one left out."""
        log, program = self._log, self._log.guarded_program
        plain = Case(log, self._goal, self.edits).plain_lines() if len(log.entries) <= _MOST_SURVEYED else None
        denial = [-self._goal.literal(program)] if self._goal else []
        return self.prover.irreducible(list(program.guards) if plain is None else plain, denial)

    def culprits(self) -> list[int]:
        """A culprit is in every clash, so it is in this one."""
        everything = self._log.guarded_program.guards.keys()
        return [line for line in self.lines if self.prover.fits(everything - {line})]

    def steps(self) -> Sequence[Step]:
        return Case(only(self._log, self.lines), self._goal, self.edits).steps()
