"""A log with only some of its entries in force."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.edits import Edit, Edits
from pyreason.engine.circuit import FALSE
from pyreason.engine.ground.grounding import MADE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.tracing import switches, traced, undecided, with_every_move
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.engine.setup import Setup
from pyreason.engine.solving.cores import Prover
from pyreason.engine.terms import Term
from pyreason.model.game import Given
from pyreason.model.log import Log


class Excerpts:
    """An entry that is left out proves nothing, but its move stays: later answers and the present may depend on it.

    `goal` is what the entries are to prove, or None for a contradiction. `asked` is the condition that it speaks of.
    """

    def __init__(self, log: Log, goal: Fact | None, asked: Condition | None = None) -> None:
        self.log, self.goal, self._asked, self.edits = log, goal, asked, Edits(log.game)
        self._facts = log.facts_by_line()
        self.lines: Sequence[int] = list(self._facts)
        moves = (
            fact for facts in self._facts.values() for fact in facts if isinstance(fact, tuple) and fact[0] == MADE
        )
        self._given: list[Term] = [*log.game.private_facts(), *moves, *(asked.asked() if asked else ())]
        conditions = [asked, *(entry.event.condition for entry in log.entries if isinstance(entry.event, Given))]
        self._present = frozenset([HOLDS, *(each.predicate for one in conditions if one for each in one.mentions)])

    def guarded(self, lines: Collection[int], setup: Setup | None = None) -> Program:
        """Each of these lines behind its guard, perhaps under other rules."""
        return (self._under(setup) if setup else self._traced).ground(
            self._given, {line: self._facts[line] for line in lines}
        )

    def literal(self, program: Program) -> int:
        """The goal's. That of a contradiction is never true."""
        if self.goal and self._asked:
            return self._asked.literal(program) * (1 if self.goal.true else -1)
        return self.goal.literal(program) if self.goal else FALSE

    def denial(self, program: Program) -> list[int]:
        """What to assume, beside the guards, in a search for a world in which the goal fails."""
        return [*switches(program), -self.literal(program)]

    def prove(self, lines: Collection[int], setup: Setup | None = None) -> bool:
        facts = [*self._given, *(fact for line in lines for fact in self._facts[line])]
        program = self._under(setup or self.log.game.setup).ground(facts)
        return not Prover(program).satisfiable(self.denial(program))

    def edits_behind(self, lines: Collection[int]) -> tuple[Edit, ...]:
        """The user's own rules without which these lines would not prove the goal."""
        return self.edits.behind(lambda setup: self.prove(lines, setup))

    def without(self, line: int) -> list[int]:
        return [each for each in self.lines if each != line]

    @cached_property
    def _traced(self) -> Setup:
        """A built-in game has words for its rules. Of any other, an argument cites the lines."""
        game = self.log.game
        if game.built_in:
            return game.setup
        return replace(game.setup, rules=traced(self._under(game.setup).rules, game.cited, undecided(self.log.program)))

    def _under(self, setup: Setup) -> Setup:
        return setup if self.log.game.built_in else replace(setup, rules=with_every_move(setup.rules, self._present))
