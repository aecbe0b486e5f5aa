"""Trials of whether a result still follows with only some of a log's entries, or without some of the user's rules."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import PurePath
from typing import Any

from pyreason.analysis.argument.claims import CitedRule, Fact
from pyreason.engine.circuit import FALSE
from pyreason.engine.ground.grounding import MADE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.files import Rules, Source, shipped_rules, statements_in
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import Statement
from pyreason.engine.rules.tracing import switches, traced, undecided, with_every_move
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.engine.setup import Setup
from pyreason.engine.solving.cores import Prover
from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.model.game import Game, Given
from pyreason.model.log import Log

_MOST_TRIED = 16  # each costs a grounding; past this many, a whole file counts as one edit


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
        """Ground these lines, each behind its guard, perhaps under other rules."""
        return (self._under(setup) if setup else self._traced).ground(
            self._given, {line: self._facts[line] for line in lines}
        )

    def literal(self, program: Program) -> int:
        """The goal's literal. That of a contradiction is never true."""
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

    def edits_behind(self, lines: Collection[int]) -> tuple[CitedRule, ...]:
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


@dataclass(frozen=True)
class _Difference:
    edit: CitedRule
    source: int
    undone: str
    """The source's text without this edit."""


class Edits:
    """How the rules in use differ from the shipped ones."""

    def __init__(self, game: Game[Any]) -> None:
        self._setup = game.setup
        # A plain program has no house rules: a file that is added to it is usually its instance.
        own = (source for source in game.rules.sources if not (source.house and game.complete_alone))
        self._shipped = shipped_rules(game.rule_file) if game.built_in else Rules(tuple(own))
        self._made = game.added_moves.evidence.sources if game.added_moves else ()

    @cached_property
    def standard(self) -> Setup:
        return replace(self._setup, rules=replace(self._shipped, constants=self._setup.rules.constants))

    def behind(self, holds: Callable[[Setup], bool]) -> tuple[CitedRule, ...]:
        """The edits that something rests on, given that it `holds` under the rules in use."""
        if not self._differences or holds(self.standard):
            return ()
        needed = tuple(each.edit for each in self._differences if not self._survives(holds, each))
        # Where no single edit is needed, either of several would do.
        return needed or tuple(dict.fromkeys(CitedRule(each.edit.file, None, "") for each in self._differences))

    def _survives(self, holds: Callable[[Setup], bool], difference: _Difference) -> bool:
        sources = list(self._setup.rules.sources)
        sources[difference.source] = replace(sources[difference.source], text=difference.undone)
        try:
            return holds(replace(self._setup, rules=replace(self._setup.rules, sources=tuple(sources))))
        except LogError:  # the other edits make no sense without it
            return True

    @cached_property
    def _differences(self) -> list[_Difference]:
        by_statement, by_file = [], []
        for index, source in enumerate(self._setup.rules.sources):
            if source not in (*self._shipped.sources, *self._made):
                original = self._original(source)
                if found := list(_compare(index, source, original)):
                    by_statement += found
                    by_file.append(_Difference(CitedRule(source.name, None, ""), index, original))
        return by_statement if len(by_statement) <= _MOST_TRIED else by_file

    def _original(self, source: Source) -> str:
        """The shipped file that this one stands in for."""
        for shipped in self._shipped.sources:
            same_name = PurePath(shipped.name).parts[-2:] == PurePath(source.name).parts[-2:]
            if same_name and shipped not in self._setup.rules.sources:
                return shipped.text
        return ""


def _compare(index: int, source: Source, original: str) -> Iterator[_Difference]:
    before, after = [each.text for each in _statements(original)], _statements(source.text)
    texts = [each.text for each in after]
    for kind, old_start, old_end, start, end in SequenceMatcher(None, before, texts, autojunk=False).get_opcodes():
        if kind == "insert":
            spans = [(at, at + 1) for at in range(start, min(end, start + _MOST_TRIED + 1))]
        else:
            spans = [] if kind == "equal" else [(start, end)]
        for first, last in spans:
            edit = CitedRule(source.name, after[first].line if first < last else None, " ".join(texts[first:last]))
            yield _Difference(edit, index, "\n".join([*texts[:first], *before[old_start:old_end], *texts[last:]]))


def _statements(text: str) -> list[Statement]:
    return [each._replace(text=bare(each.text, " ")) for each in statements_in(text)]
