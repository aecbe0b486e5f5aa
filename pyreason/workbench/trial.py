"""The faults of a game's rules under one header, most of which show only once the rules are grounded and solved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import undefined_operations
from pyreason.engine.ground.grounding import RULE, fact_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules, asp_path, rule_texts
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import Predicate, Statement, signature
from pyreason.engine.rules.vocabulary import (
    CELL,
    CHANCE,
    GOALS,
    HOLDS,
    MOVE,
    OUTPUTS,
    PLAYER,
    SECRET,
    WEIGHT,
    is_changing,
    some_moves,
)
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Term, show, string_term
from pyreason.engine.worlds import Worlds
from pyreason.logs.names import nearest
from pyreason.logs.words import listing
from pyreason.model.game import Game
from pyreason.model.lexicon import capitalised, names_in_any_variant
from pyreason.model.log import Log
from pyreason.play.host import Host
from pyreason.play.state import State
from pyreason.workbench.misuse import Misuse

_MOST_BLAMED = 40
_GAMES, _MOVES = 12, 40
_WORLDS_TRIED, _MOST_ASKED = 200, 500


def own_statements(rules: Rules, named: Path) -> list[Statement]:
    """The statements that the user wrote: those in no shipped file, and those that were edited in a copy of one."""
    statements = (each for each in outline_of(rules).statements if not rules.source_at(each.line).shipped)
    return [each for each in statements if f".{bare(each.text)}" not in _shipped_code(named)]


@lru_cache(maxsize=1)
def _shipped_code(named: Path) -> str:
    """The rules of all the built-in games as one text, without the `named` file, which may hold an edit."""
    left_out = asp_path(str(named))
    return "".join(
        f".{bare(text)}" for file, text in rule_texts().items() if file != left_out and "examples/" not in file
    )


def _reached_state(game: Game[Any]) -> list[Term]:
    """Play some random games. Returns a choice rule for each fact of the state that came up in them."""
    referee = Host.for_log(Log(game, (), game.name, 0)).referee
    for luck in map(Random, range(_GAMES)):
        state = State(referee, referee.deal(luck)[0], luck)
        for decision in islice(iter(state.advance, None), _MOVES):
            state.apply(luck.choice(list(decision.moves)))
    facts = (name for name in referee.inputs.names if name.startswith("true_now("))
    return [(RULE, string_term(f"{{ {fact} }}.")) for fact in facts]


class Trial:
    """Tries the rules under one log's header, without its entries."""

    def __init__(self, game: Game[Any], guessed: bool, named: Path) -> None:
        """`guessed` says that the players are made up. `named` is the file that the user asked to have checked."""
        self._game, self._rules, self._facts = game, game.written, game.private_facts()
        self._program = game.setup.ground(self._facts)
        self._prover = Prover(self._program)
        self._own = own_statements(self._rules, named)
        self._made_up = {show(player) for (player,) in self._program.atoms(*PLAYER) if guessed}
        self._of_variants = names_in_any_variant(asp_path(str(named))) if game.built_in else set()

    def has_world(self) -> bool:
        return self._prover.satisfiable(())

    def no_world(self) -> Fault:
        """Names constraints that leave no world, and would leave one if any were dropped."""
        header = "; ".join(field.line.text for field in self._game.header.fields)
        cause = "the rules admit no world" + (f" under the header ({header})" if header else "")
        kept = [statement for statement in self._own if statement.kind == "constraint"]
        dropped: list[Statement] = []
        if len(kept) > _MOST_BLAMED or not self._has_world_without(kept):
            return Fault(f"{cause}; a choice may ask for more than there is to choose from", self._rules.title)
        for statement in reversed(kept):
            if not self._has_world_without([*dropped, statement]):
                dropped.append(statement)
        *others, last = (statement for statement in kept if statement not in dropped)
        company = f", together with {listing(map(self._rules.where, others))}," if others else ""
        return self._rules.fault(last, f"{cause}: this constraint{company} rules out every one")

    def _has_world_without(self, statements: Sequence[Statement]) -> bool:
        rules = self._game.rules.without(each.span for each in statements)
        return Prover(replace(self._game.setup, rules=rules).ground(self._facts)).satisfiable(())

    def faults(self) -> Iterator[Fault]:
        game, program = self._game, self._program
        yield from self._names()
        yield from self._helpers()
        for statement in (each for each in self._own if each.kind == "preference"):
            cause = (
                "this has no effect in a game: every answer set is a world; weight/3 makes some likelier than others"
            )
            yield self._rules.fault(statement, cause, fatal=False)
        _ = program.weights  # raises LogError for one that is no fraction
        reached = _reached_state(game) if not game.built_in and is_changing(self._rules) and self.has_world() else []
        program = game.setup.ground([*self._facts, *reached]) if reached else program
        moves = [move for (move,) in program.atoms(*MOVE)]
        asked = [*reached, *(("asked", move) for move in (moves[:_MOST_ASKED] if reached else some_moves(moves)))]
        yield from self._dropped_rules(asked)
        answered = game.setup.ground([*self._facts, *asked]) if asked else program
        misuse = Misuse(game, self._own, answered, self._of_variants)
        yield from misuse.warnings()
        yield from misuse.of_the_state() if reached else ()
        yield from self._holds_outside_cells(misuse)
        yield from self._unsettled_by_the_world(program, (SECRET, WEIGHT), misuse)
        if not game.built_in:
            game.vocabulary()  # raises LogError for wording that a log could not hold
            yield from self._unsettled_by_the_world(answered, sorted(misuse.used & {CHANCE, *GOALS}), misuse)
            if unsure := [cell for cell, literal in program.atoms(*CELL).items() if literal != TRUE]:
                cause = f"{show(('cell', *unsure[0]))} differs between worlds, but the sheet is the same for all"
                yield Fault(cause, self._rules.title, fatal=False)

    def _names(self) -> Iterator[Fault]:
        """A misspelt name is no error to clingo: the rule just never applies."""
        lexicon, rules = self._game.lexicon, self._rules
        yield from (told := list(lexicon.near_misses(self._own, self._made_up)))
        on_the_sheet = {show(term) for cell in self._program.atoms(*CELL) for term in cell}
        for statement in self._own:
            for cause in capitalised(statement.text, on_the_sheet):
                yield rules.fault(statement, cause, fatal=False)
        for name, statement in lexicon.strangers(self._own)[0].items():
            uses = [each for each in statement.body if (name, 0) in each.arguments]
            fault = rules.fault_at(statement, name, "", fatal=False)
            if uses and name not in self._of_variants and all(fault[1:4] != each[1:4] for each in told):
                predicate, at = uses[0].predicate, uses[0].arguments.index((name, 0))
                there = sorted({show(of[at]) for of in self._program.atoms(*predicate)})
                if there and self._made_up.isdisjoint(there):
                    hint = listing(nearest(name, there), "or")
                    yield fault._replace(cause=f"{signature(predicate)} never has {name} there; did you mean {hint}?")

    def _helpers(self) -> Iterator[Fault]:
        """A built-in game's files list their inputs and outputs at their heads. What else they derive is their own."""
        base = [source for source in self._rules.sources if self._game.built_in and not source.house]
        listed = {name for source in base for name in re.findall(r"(\w+)[(/]", re.split(r"\n(?!%)", source.text)[0])}
        helpers = {head: source for source in base for each in source.statements for head in each.derives - OUTPUTS}
        for statement in self._own:
            for head in statement.heads if statement.derives and self._rules.source_at(statement.line).house else ():
                if head.predicate[0] not in listed and (source := helpers.pop(head.predicate, None)):
                    cause = (
                        f"{signature(head.predicate)} is a helper of {source.name}, so this changes the game's rules"
                    )
                    yield self._rules.fault(head, f"{cause}; for a word of your own, choose another name", fatal=False)

    def _holds_outside_cells(self, misuse: Misuse) -> Iterator[Fault]:
        cells = self._program.atoms(*CELL)
        strays = {of: literal for of, literal in self._program.atoms(*HOLDS).items() if of not in cells}
        if stray := next((of for of, literal in strays.items() if self._prover.satisfiable([literal])), None):
            more = f" (and {len(strays) - 1:,} more like it)" if len(strays) > 1 else ""
            cause = f"{show(('holds', *stray))}{more} can be true but is not a cell, so no sheet shows it"
            cause += "; the place comes first, and then the item" * (stray[::-1] in cells)
            yield misuse.warning(HOLDS, cause, stray)._replace(fatal=True)

    def _unsettled_by_the_world(
        self, program: Program, predicates: Sequence[Predicate], misuse: Misuse
    ) -> Iterator[Fault]:
        """A world has one secret, one weight, and one result for each move, however many answer sets make it."""
        for predicate in predicates:
            atoms = {of: literal for of, literal in program.atoms(*predicate).items() if literal != TRUE}
            can_be = Evaluator(program, [sign * literal for sign in (1, -1) for literal in atoms.values()])
            if can_be.direct or not self.has_world():
                continue
            truth = Solver(program).listing((), _WORLDS_TRIED)
            true, false = np.split(can_be(Worlds.from_truth(list(program.world_atoms), truth)), 2)
            if unsettled := next(compress(atoms, map(np.any, true & false)), None):
                cause = f"{show((predicate[0], *unsettled))} can be true or false with the same holds/2 and detail/1"
                cause += ", which make one world; derive a detail/1 for the choice that it depends on"
                yield misuse.warning(predicate, cause, unsettled)

    def _dropped_rules(self, asked: Sequence[Term]) -> Iterator[Fault]:
        text = self._rules.text + fact_text([*self._game.setup.facts, *self._facts, *asked])
        cause = "this is undefined for some values (a name in arithmetic, or division by 0); the rule skips them"
        for at in sandbox.run(f"grounding {self._rules.title}", undefined_operations, text):
            if any(at in range(*each.span) for each in self._own):
                yield self._rules.locate(at, cause)._replace(fatal=False)
