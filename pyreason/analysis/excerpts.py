"""Trials of whether a result still follows with only some of a log's entries, or without some of the user's rules."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from pyreason.analysis.argument.claims import CitedRule, Fact
from pyreason.analysis.wording import wording_of
from pyreason.engine.circuit import FALSE
from pyreason.engine.ground.grounding import MADE, fact_text, ground, ground_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.files import Rules, made_rules, shipped_rules
from pyreason.engine.rules.outline import statements_only_in
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.rules.tracing import STATE, traced, undecided, with_every_move
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.engine.solving.cores import Prover
from pyreason.errors import LogError
from pyreason.model.game import Game, Given
from pyreason.model.log import Log

_LONG, _LATEST = 30, 10  # entries
_MOST_TRIED = 16  # each costs a grounding; past this many, only the files are named


class Excerpts:
    """An entry that is left out proves nothing, but its move stays: later answers and the present may depend on it.

    `goal` is what the entries are to prove, or None for a contradiction. `asked` is the condition that it speaks of.
    """

    def __init__(self, log: Log, goal: Fact | None, asked: Condition | None = None) -> None:
        self.log = log
        self.goal = goal
        self.wording = wording_of(log)
        self.edits = Edits(log.game)
        self._facts = log.facts_by_line()
        # Where state changes, clingo can do without the start of a long log only by an induction over all its moves.
        is_long = goal and len(log.entries) > _LONG and log.program.named(STATE)
        start = log.keeping(log.entries[:-_LATEST] if is_long else ())
        self.kept = [entry.line for entry in start.entries]
        """The lines that are never left out."""
        self.lines = list(self._facts)[len(self.kept) :]
        moves = (fact for facts in self._facts.values() for fact in facts if predicate_of(fact)[0] == MADE)
        self._given = [*log.game.setup.facts, *log.game.private_facts(), *moves, *log.game.bounds(start)]
        self._given += asked.asked() if asked else ()
        self._given += (fact for line in self.kept for fact in self._facts[line])
        conditions = [asked, *(entry.event.condition for entry in log.entries if isinstance(entry.event, Given))]
        self.present = frozenset([HOLDS, *(each.predicate for one in conditions if one for each in one.mentions)])
        """The predicates that the goal and the `given:` lines read."""

    def guarded(self, lines: Collection[int], rules: Rules | None = None) -> Program:
        """Ground these lines, each behind its guard. A game that has no words for its rules gets a switch in each."""
        game = self.log.game
        rules = self._under(rules)
        entries = {line: self._facts[line] for line in lines}
        if game.built_in:
            return ground(rules, self._given, entries)
        return ground_text(
            traced(rules, game.cited, undecided(self.log.program)) + fact_text(self._given, entries), rules
        )

    def literal(self, program: Program) -> int:
        """The goal's literal. That of a contradiction is never true."""
        return self.goal.literal(program) if self.goal else FALSE

    def prove(self, lines: Collection[int], rules: Rules | None = None) -> bool:
        program = ground(self._under(rules), [*self._given, *(fact for line in lines for fact in self._facts[line])])
        return not Prover(program).satisfiable([-self.literal(program)])

    def edits_behind(self, lines: Collection[int]) -> tuple[CitedRule, ...]:
        """The user's own rules without which these lines would not prove the goal."""
        return self.edits.behind(lambda rules: self.prove(lines, rules))

    def without(self, line: int) -> list[int]:
        return [each for each in self.lines if each != line]

    def _under(self, rules: Rules | None) -> Rules:
        rules = rules or self.log.game.setup.rules
        return rules if self.log.game.built_in else with_every_move(rules, self.present)


class Edits:
    """How the rules in use differ from the shipped ones."""

    def __init__(self, game: Game[Any]) -> None:
        rules = self._rules = game.setup.rules
        # A plain program has no house rules: a file that is added to it is usually its instance.
        own = tuple(source for source in rules.sources if not (source.house and game.complete_alone))
        self.shipped = replace(rules, sources=shipped_rules(game.rule_file).sources if game.built_in else own)
        self._end = game.written.first_lines[-1]  # the reasoner's own rules follow

    def behind(self, holds: Callable[[Rules], bool]) -> tuple[CitedRule, ...]:
        """The edits that something rests on, given that it `holds` under the rules in use."""
        if self.shipped == self._rules or holds(self.shipped):
            return ()
        needed = []
        for edit, rules in self._undone:
            with suppress(LogError):  # the other edits make no sense without it
                if not holds(rules):
                    needed.append(edit)
        if needed:
            return tuple(needed)
        # Either of several edits would do, or a rule was removed.
        unchanged = {bare(source.text) for source in self.shipped.sources}
        changed = (source for source in self._rules.sources if not (source.shipped or bare(source.text) in unchanged))
        return tuple(CitedRule(source.name, None, "") for source in changed)

    @cached_property
    def _undone(self) -> list[tuple[CitedRule, Rules]]:
        """Each rule that was added or changed, with the rules as they would be without that edit."""
        rules = self._rules
        added = [each for each in statements_only_in(rules, self.shipped) if each.line < self._end]
        if len(added) > _MOST_TRIED:
            return []
        removed = statements_only_in(self.shipped, rules)
        undone = []
        for edit in added:
            replaced = made_rules("the shipped rule", [each.text for each in removed if each.derives == edit.derives])
            cited = CitedRule(*rules.place_of(edit.line), bare(edit.text, " "))
            undone.append((cited, rules.without([edit.span]).plus(replaced)))
        return undone
