"""A log with only some of its entries in force."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from pyreason.analysis.argument.claims import Fact
from pyreason.engine.ground.grounding import MADE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.tracing import switches, traced, undecided
from pyreason.engine.setup import Setup
from pyreason.engine.solving.cores import Prover
from pyreason.engine.terms import Term
from pyreason.model.log import Log


class Excerpts:
    """An entry that is left out proves nothing, but its move stays in the history that later answers may depend on."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self._facts = log.facts_by_line()
        self.lines: Sequence[int] = list(self._facts)
        self._history = {
            line: made
            for line, facts in self._facts.items()
            if (made := [fact for fact in facts if isinstance(fact, tuple) and fact[0] == MADE])
        }
        self._kept = lru_cache(maxsize=2)(self._ground)

    def guarded(self, lines: Collection[int], setup: Setup | None = None) -> Program:
        """Each of these lines behind its guard, perhaps under other rules."""
        return (setup or self._traced).ground(self._given(lines), {line: self._facts[line] for line in lines})

    @staticmethod
    def denial(goal: Fact | None, program: Program) -> list[int]:
        """What to assume, beside the guards, in a search for a world in which the goal fails."""
        return [*switches(program), *([-goal.literal(program)] if goal else [])]

    @cached_property
    def _traced(self) -> Setup:
        """A built-in game has words for its rules. Of any other, an argument cites the lines."""
        game = self.log.game
        if game.built_in:
            return game.setup
        return replace(game.setup, rules=traced(game.setup.rules, game.cited, undecided(self.log.program)))

    def prover(self, lines: Collection[int], setup: Setup | None = None) -> Prover:
        """With these lines in force for good."""
        return self._kept(tuple(lines), setup or self.log.game.setup)

    def fit(self, lines: Collection[int], setup: Setup | None = None) -> bool:
        return self.prover(lines, setup).satisfiable(())

    def without(self, line: int) -> list[int]:
        return [each for each in self.lines if each != line]

    def _ground(self, lines: tuple[int, ...], setup: Setup) -> Prover:
        return Prover(setup.ground([*self._given(lines), *(fact for line in lines for fact in self._facts[line])]))

    def _given(self, lines: Collection[int]) -> list[Term]:
        last, kept = max(lines, default=0), set(lines)
        earlier = (fact for line, facts in self._history.items() if line < last and line not in kept for fact in facts)
        return [*self.log.game.private_facts(), *earlier]
