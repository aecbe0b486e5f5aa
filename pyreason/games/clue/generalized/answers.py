"""What the rule files answer to a move: by grounding it, or from one grounding in which the list is left open."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, reduce
from itertools import product
from operator import or_
from typing import NamedTuple, TypeAlias

import numpy as np

from pyreason.engine.circuit import FALSE, NEVER, TRUE
from pyreason.engine.evaluation import Plan, UndeterminedError
from pyreason.engine.ground.program import Program
from pyreason.engine.terms import Function, Term, name_term
from pyreason.engine.worlds import Bits, Worlds
from pyreason.games.clue.arena.answers import Answer, Ruling, Saying, read_ruling
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, move_term
from pyreason.games.clue.game import Clue
from pyreason.games.clue.generalized.view import Answered, Ask, Move, card_names
from pyreason.games.clue.standing import ENDINGS, REFEREEING

Formula: TypeAlias = "int | tuple[int, tuple[Formula, ...]]"
"""A literal of the header's program, or (bound, parts): true when at least `bound` of its parts are."""

_OPEN_LIST = "_list"
_ONE_WORLD = np.ones(1, dtype=np.uint64)


class Outcome(NamedTuple):
    """Of a legal move, in one deal."""

    answers: list[Answer]
    """Those that it can get."""
    ending: str | None


def as_event(player: str, move: Move) -> CardQuestion | Accusation:
    cards = card_names(move.cards)
    return CardQuestion(player, move.asked, cards) if isinstance(move, Ask) else Accusation(player, cards)


def yes_and_card(saying: Saying) -> tuple[bool, int | None]:
    """Of a guess, yes is that it is right."""
    if isinstance(saying, Reply):
        return saying.kind == "shows", int(saying.card) if saying.card else None
    return saying == "right", None


def facts_of(ruling: Ruling) -> list[int]:
    """The literals that decide its outcome: first a literal for each answer."""
    answers = [answer for part in ruling.parts[:1] for answer in part]
    conditional = [answer for answer in answers if answer.conditional]
    hearings = (each for answer in conditional for options in answer.hearings.values() for each in options)
    facts = [*(answer.fact for answer in answers), *ruling.endings.values(), *(each.condition for each in hearings)]
    return [fact.literal for fact in facts if fact]


def outcome_of(ruling: Ruling, literals: Sequence[int], truth: Bits) -> Outcome | None:
    """`truth` has a row for each of `literals`: whether the move is legal, and then `facts_of` its ruling."""
    rows = truth.nonzero()[0].tolist()
    if rows[:1] != [0]:
        return None
    true, part = {literals[row] for row in rows}, ruling.parts[0] if ruling.parts else []
    answers = [part[row - 1].settled(lambda fact: fact.literal in true) for row in rows[1:] if row <= len(part)]
    return Outcome(answers, next((how for how, fact in ruling.endings.items() if fact.literal in true), None))


def guess_fact(player: str, right: bool) -> Function:
    """That the player has guessed, whenever and whatever."""
    return ("logged", 0, ("accuse", name_term(player), "_guess"), "right" if right else "wrong")


class OpenList:
    """Every move in one grounding: whether the list names a card is an input, like where the card lies and who is out.

    The shipped rules see a list only through `names/2`. A house rule on moves might look at the tuple itself, so this
    is only for rules that leave moves alone. Raises UndeterminedError if answers hang on more than those inputs.
    """

    def __init__(self, game: Clue, header: Program) -> None:
        self._table = table = game.table
        terms = [self._term(player, other) for player in table.players for other in (None, *table.players)]
        moves = list(product(("proposed", "asked"), terms))
        inputs: list[Function] = [("names", _OPEN_LIST, name_term(card)) for card in table.deck.cards]
        inputs += product(ENDINGS.values(), map(name_term, table.players))
        inputs += [guess_fact(player, right) for player in table.players for right in (True, False)]
        self._rows = {fact: row for row, fact in enumerate(inputs)}
        guarded = {row: [fact] for fact, row in self._rows.items()}
        self._program = program = game.setup.ground([REFEREEING, "overhearing", *moves], guarded)
        self._inputs = [*(program.guards[row] for row in guarded), *program.world_atoms.values()]
        self._named = {program.guards[row]: int(card) for row, card in enumerate(table.deck.cards)}
        self._in_header = {literal: header.world_atoms[name] for name, literal in program.world_atoms.items()}
        self._in_header[TRUE] = TRUE
        self._read, self._fitting = cache(self._read_move), cache(self._find_fitting)
        self._kept, self._cards_under = cache(self._filled_in), cache(self._find_cards_under)
        outputs = (program.named(name).values() for name in ("move", "answer", "heard", *ENDINGS))
        free = program.circuit.variables - set(map(abs, self._inputs))
        if free and not free.isdisjoint(program.circuit.below(each for some in outputs for each in some)):
            raise UndeterminedError

    def _term(self, player: str, asked: str | None) -> Term:
        return (*move_term(CardQuestion(player, asked) if asked else Accusation(player, ()))[:-1], _OPEN_LIST)

    def _read_move(self, player: str, asked: str | None) -> tuple[Ruling, list[int], Plan]:
        cards, term = self._table.deck.cards, self._term(player, asked)
        move = CardQuestion(player, asked, cards) if asked else Accusation(player, cards)
        ruling = read_ruling(self._program, move, self._table, term)
        literals = [self._program.literal(("move", term)), *facts_of(ruling)]
        return ruling, literals, Plan(self._program.circuit, self._inputs, literals)

    def answering(self, deal: Worlds) -> Callable[[str, Move, Collection[Function]], Outcome | None]:
        """Takes a player, their move, and the facts of who is out and who has guessed."""
        count = len(self._rows)
        inputs = np.zeros((len(self._inputs), 1), dtype=np.uint64)
        inputs[count:] = deal.bits[[deal.rows[name] for name in self._program.world_atoms]]

        def outcome(player: str, move: Move, facts: Collection[Function]) -> Outcome | None:
            ruling, literals, plan = self._read(player, move.asked if isinstance(move, Ask) else None)
            inputs[:count] = 0
            inputs[[card - 1 for card in move.cards] + [self._rows[fact] for fact in facts if fact in self._rows]] = 1
            return outcome_of(ruling, literals, plan.run(inputs, _ONE_WORLD))

        return outcome

    def evidence(self, event: Answered) -> Formula:
        """What is true of the deal, if the list got this answer; of a yes, with some card if none was seen."""
        parts = self._fitting(event.asker, event.asked, event.yes, event.shown)
        return _at_least(1, [self._given(literal, event.mask) for literal in parts])

    def _find_fitting(self, asker: str, asked: str, yes: bool, shown: int | None) -> list[int]:
        answers = [(*yes_and_card(each.said), each.fact) for part in self._read(asker, asked)[0].parts for each in part]
        return [fact.literal for said, card, fact in answers if said == yes and shown in (None, card)]

    def _given(self, literal: int, mask: int) -> Formula:
        """The literal's definition, with the list filled in. Most hang on one card, and so have just two forms."""
        cards = self._cards_under(abs(literal))
        return (self._filled_in if cards & (cards - 1) else self._kept)(literal, mask & cards)

    def _filled_in(self, literal: int, mask: int) -> Formula:
        atom = abs(literal)
        if atom in self._named:
            formula: Formula = TRUE if mask else FALSE
        elif atom in self._in_header:
            formula = self._in_header[atom]
        else:
            bound, inputs, weights = self._program.circuit.gates.get(atom, NEVER)
            counted = zip(inputs, weights or [1] * len(inputs), strict=True)
            formula = _at_least(bound, [self._given(each, mask) for each, weight in counted for _ in range(weight)])
        return formula if literal > 0 else _negated(formula)

    def _find_cards_under(self, atom: int) -> int:
        if atom in self._named:
            return 1 << self._named[atom]
        inputs = () if atom in self._in_header else self._program.circuit.gates.get(atom, NEVER)[1]
        return reduce(or_, (self._cards_under(abs(each)) for each in inputs), 0)


def _at_least(bound: int, parts: list[Formula]) -> Formula:
    bound -= parts.count(TRUE)
    rest = [part for part in parts if part != TRUE and part != FALSE]
    if not 0 < bound <= len(rest):
        return TRUE if bound <= 0 else FALSE
    return rest[0] if len(rest) == 1 else (bound, tuple(rest))


def _negated(formula: Formula) -> Formula:
    if isinstance(formula, int):
        return -formula
    bound, parts = formula
    return (len(parts) - bound + 1, tuple(map(_negated, parts)))
