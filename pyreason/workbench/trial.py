"""The faults that show only when a program is grounded and solved for one header."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import undefined_operations
from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    CHANCE,
    GOALS,
    HOLDS,
    MOVE,
    PART,
    SECRET,
    WEIGHT,
    in_use,
    some_moves,
)
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Term, name_term, show
from pyreason.engine.worlds import Worlds
from pyreason.logs.names import is_near, nearest
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.workbench.lint import at, edited_statements, names_in, shipped_text
from pyreason.workbench.misuse import Misuse

_MOST_BLAMED = 40
_WORLDS_TRIED = 200
_VARIABLE = re.compile(r"(?<![\w'])[A-Z][\w']*")


class Trial:
    """Of a log's header alone: its entries are left out."""

    def __init__(self, log: Log, rules: Rules, guessed: bool = False, named: Path | None = None) -> None:
        """`rules` are the log's, as the user wrote them. `guessed` says that its players are made up.

        `named` is the file that the user asked to have checked.
        """
        self._game, self._rules, self._guessed = log.game, rules, guessed
        self._facts = log.game.private_facts()
        self._program = self._game.setup.ground(self._facts)
        self._prover = Prover(self._program)
        self._named, self._edited = named, edited_statements(rules, named)

    def has_world(self) -> bool:
        return self._prover.satisfiable(())

    def no_world(self) -> Iterator[Fault]:
        """Names constraints that leave no world, and would leave one if any were dropped."""
        header = "; ".join(field.line.text for field in self._game.header.fields)
        cause = "the rules admit no world" + (f" under the header ({header})" if header else "")
        kept = [statement for statement in self._edited if statement.kind == "constraint"]
        dropped: list[Statement] = []
        if len(kept) > _MOST_BLAMED or not self._has_world_without(kept):
            yield Fault(f"{cause}; a choice may ask for more than there is to choose from", self._rules.title)
            return
        for statement in reversed(kept):
            if not self._has_world_without([*dropped, statement]):
                dropped.append(statement)
        *others, last = (statement for statement in kept if statement not in dropped)
        places = [at(self._rules, statement, "")._replace(column=None).where for statement in others]
        company = f", together with {listing(places)}," if others else ""
        yield at(self._rules, last, f"{cause}: this constraint{company} rules out every one")

    def _has_world_without(self, statements: Sequence[Statement]) -> bool:
        rules = self._game.rules.without(each.span for each in statements)
        return Prover(replace(self._game.setup, rules=rules).ground(self._facts)).satisfiable(())

    def faults(self) -> Iterator[Fault]:
        yield from self._holds_outside_cells()
        yield from self._unknown_names()
        yield from self._capitalised_names()
        _ = self._program.weights  # raises LogError for one that is no fraction
        yield from self._unsettled_by_the_world(self._program, (SECRET, WEIGHT))
        asked = [("asked", move) for move in some_moves([move for (move,) in self._program.atoms(*MOVE)])]
        yield from self._dropped_rules(asked)
        program = self._game.setup.ground([*self._facts, *asked]) if asked else self._program
        yield from Misuse(self._game, self._rules, self._edited, program).warnings()
        if not self._game.built_in:
            self._game.vocabulary()  # raises LogError for wording that a log could not hold
            used = in_use(self._rules, self._game.setup.facts)
            yield from self._unsettled_by_the_world(program, sorted(used & {CHANCE, *GOALS}))
            if {ANSWER, PART} & outline_of(self._rules).defined or CHANCE in used:
                yield from self._unanswered_moves(program, asked, used & GOALS)
            if unsure := [cell for cell, literal in self._program.atoms("cell", 2).items() if literal != TRUE]:
                cause = f"{show(('cell', *unsure[0]))} differs between worlds, but the sheet is the same for all"
                yield Fault(cause, self._rules.title, fatal=False)

    def _holds_outside_cells(self) -> Iterator[Fault]:
        cells = self._program.atoms("cell", 2)
        strays = [(of, literal) for of, literal in self._program.atoms(*HOLDS).items() if of not in cells]
        stray = next((of for of, literal in strays if self._prover.satisfiable([literal])), None)
        if stray is None:
            return
        more = f" (and {len(strays) - 1:,} more like it)" if len(strays) > 1 else ""
        cause = f"{show(('holds', *stray))}{more} can be true but is not a cell, so no sheet shows it"
        if stray[::-1] in cells:
            cause += "; the place comes first, and then the item"
        heads = [head for each in self._edited if each.derives for head in each.heads if head.predicate == HOLDS]
        forms = [(term[0], len(term) - 1) if isinstance(term, tuple) else (term, 0) for term in stray]
        fitting = [head for head in heads if all(a in (None, b) for a, b in zip(head.arguments, forms, strict=True))]
        fitting.sort(key=lambda head: head.arguments.count(None))
        yield at(self._rules, fitting[0], cause) if fitting else Fault(cause, self._rules.title)

    def _unsettled_by_the_world(self, program: Program, predicates: Sequence[Predicate]) -> Iterator[Fault]:
        """A world has one secret, one weight, and one result for each move, however many answer sets make it."""
        for predicate in predicates:
            atoms = {of: literal for of, literal in program.atoms(*predicate).items() if literal != TRUE}
            can_be = Evaluator(program, [sign * literal for sign in (1, -1) for literal in atoms.values()])
            if can_be.direct or not self.has_world():
                continue
            truth = Solver(program).listing((), _WORLDS_TRIED)
            true, false = np.split(can_be(Worlds.from_truth(list(program.world_atoms), truth)), 2)
            if unsettled := list(compress(atoms, map(np.any, true & false))):
                cause = f"{show((predicate[0], *unsettled[0]))} can be true or false with the same holds/2 and detail/1"
                cause += ", which make one world; derive a detail/1 for the choice that it depends on"
                rule = next((each for each in self._edited if predicate in each.derives), None)
                yield (
                    at(self._rules, rule, cause, fatal=False) if rule else Fault(cause, self._rules.title, fatal=False)
                )

    def _unknown_names(self) -> Iterator[Fault]:
        """A misspelt constant is no error to clingo: the rule just never applies."""
        rules = self._rules
        others = rules.without(each.span for each in self._edited if each.body)
        known = names_in(others.text) | names_in(" ".join(self._program.literals))
        if self._game.built_in:
            known |= names_in(shipped_text(self._named))  # such as a value that only another variant gives
        heads = (head for statement in outline_of(rules).statements for head in statement.heads)
        known |= {shape[0] for head in heads for shape in head.arguments if shape}
        players = self._game.header.get("players") if self._guessed else None
        made_up = set(map(name_term, players.items())) if players else set()
        for mention in (mention for statement in self._edited for mention in statement.body):
            for index, shape in enumerate(mention.arguments):
                if shape and shape[0] and not shape[1] and shape[0] not in known:
                    there = sorted({show(of[index]) for of in self._program.atoms(*mention.predicate)})
                    if there and (is_near(shape[0], there) or made_up.isdisjoint(there)):
                        cause = f"{mention.predicate[0]}/{mention.predicate[1]} never has {shape[0]} there"
                        hint = self._usual_name(shape[0]) or listing(nearest(shape[0], there), "or")
                        yield at(rules, mention, f"{cause}; did you mean {hint}?", fatal=False)

    def _capitalised_names(self) -> Iterator[Fault]:
        """`:- holds(envelope, Rope).` forbids every card, since Rope is a variable."""
        names = {term for cell in self._program.atoms("cell", 2) for term in cell}
        for statement in self._edited:
            variables = Counter(_VARIABLE.findall(without_comments(self._rules.listing.text(statement.span))))
            for variable in (each for each, uses in variables.items() if uses == 1 and each.lower() in names):
                cause = f"{variable} is a variable, and so stands for anything; the name is written {variable.lower()}"
                yield at(self._rules, statement, cause, fatal=False)

    def _usual_name(self, name: str) -> str | None:
        """What the rules call an item that a log may name otherwise, such as the Knife."""
        cells = list(self._program.atoms("cell", 2))
        try:
            return show(self._game.find_cell(self._game.place_name(cells[0][0]), name.replace("_", " "), cells)[1])
        except (IndexError, ValueError):
            return None

    def _dropped_rules(self, asked: Sequence[Term]) -> Iterator[Fault]:
        text = self._rules.text + fact_text([*self._game.setup.facts, *self._facts, *asked])
        notes = sandbox.run(f"grounding {self._rules.title}", undefined_operations, text)
        for line, column in notes:
            if any(each.line <= line <= each.end[0] for each in self._edited):
                cause = (
                    "this is undefined for some values (a name in arithmetic, or division by 0); the rule skips them"
                )
                yield self._rules.listing.fault(cause, line, column, fatal=False)

    def _unanswered_moves(
        self, program: Program, asked: Sequence[tuple[str, Term]], goals: Collection[Predicate]
    ) -> Iterator[Fault]:
        """A move that ends its mover's game needs no answer."""
        prover, answers = Prover(program), defaultdict(list)
        for (move, *_), literal in (program.atoms(*ANSWER) | program.atoms(*PART)).items():
            answers[move].append(literal)
        for _, move in asked:
            offered = program.literal(("move", move))
            silent = [-literal for literal in (*answers[move], *(program.literal((goal, move)) for goal, _ in goals))]
            if offered != FALSE and prover.satisfiable([offered, *silent]):
                worlds = "some worlds" if answers[move] else "any world"
                yield Fault(f"{show(move)} is a move, but gets no answer in {worlds}", self._rules.title, fatal=False)
                return
