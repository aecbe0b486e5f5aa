"""What the rule files answer to a move: by grounding it, or from one grounding in which the list is left open."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple, TypeAlias

import numpy as np

from pyreason.engine.circuit import FALSE, NEVER, TRUE
from pyreason.engine.evaluation import Evaluator, Plan
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds
from pyreason.games.clue.generalized.view import Ask, Cards, Move


class Answer(NamedTuple):
    yes: bool
    """Of a guess: that it is right."""
    shown: int | None = None
    overheard: "Answer | None" = None
    """What the other players get of it."""


Answering = Callable[[str, Move], list[Answer] | None]
"""For one deal: the answers that a player's move can get, or None if the rules forbid it."""
Formula: TypeAlias = "int | tuple[int, tuple[Formula, ...]]"
"""A literal of the header's program, or (bound, parts): true when at least `bound` of its parts are."""

_ANYONE, _OPEN_LIST = "_anyone", "_list"
_ONE_WORLD = np.ones(1, dtype=np.uint64)


def _move_term(player: Term, move: Move, cards: Term) -> Term:
    return ("ask", player, name_term(move.asked), cards) if isinstance(move, Ask) else ("accuse", player, cards)


def _sayings(move: Move) -> dict[Term, Answer]:
    """All that a log can record of an answer to this move."""
    if not isinstance(move, Ask):
        return {"right": Answer(True), "wrong": Answer(False)}
    asked = name_term(move.asked)
    plain: dict[Term, Answer] = {("yes", asked): Answer(True), "nobody": Answer(False)}
    return plain | {("shows", asked, card): Answer(True, card) for card in move.cards}


def _answer_literals(program: Program, move: Move, term: Term) -> dict[Answer, int]:
    sayings, found = _sayings(move), {}
    for said, answer in sayings.items():
        if (literal := program.literal(("answer", term, said))) != FALSE:
            forms = (said, *list(sayings)[:2])
            heard = next(
                (sayings[form] for form in forms if program.literal(("heard", term, said, form)) != FALSE), None
            )
            found[answer._replace(overheard=heard)] = literal
    return found


def grounding_each_move(setup: Setup, deal: Worlds, history: Callable[[], Iterable[Term]]) -> Answering:
    """Right under any rules."""

    def answers(player: str, move: Move) -> list[Answer] | None:
        cards = ("", *move.cards)
        term = _move_term(name_term(player), move, cards)
        names = [("names", cards, card) for card in move.cards]
        program = setup.ground([*history(), *names, ("proposed", term), ("asked", term), "overhearing"])
        literals = _answer_literals(program, move, term)
        legal, *true = Evaluator(program, [program.literal(("move", term)), *literals.values()])(deal)[:, 0]
        return [answer for answer, holds in zip(literals, true, strict=True) if holds] if legal else None

    return answers


class OpenList:
    """Every move in one grounding: whether the list names a card is an input, like where the card lies.

    The shipped rules see a list only through `names/2`, and do not care who asks or what went before. A house rule
    on moves might, so this is only for rules that leave moves alone. Raises UndeterminedError if answers hang on more
    than the deal.
    """

    def __init__(self, setup: Setup, header: Program, moves: Sequence[Move], cards: Cards) -> None:
        """`moves` has one of each kind, naming every card: a guess, and a question to each player."""
        terms = {_kind(move): _move_term(_ANYONE, move, _OPEN_LIST) for move in moves}
        asked: list[Term] = ["overhearing", *(("asked", term) for term in terms.values())]
        self._program = program = setup.ground(asked, {card: [("names", _OPEN_LIST, card)] for card in cards})
        self._literals = {_kind(move): _answer_literals(program, move, terms[_kind(move)]) for move in moves}
        self._named = {program.guards[card]: card for card in cards}
        inputs = [*self._named, *program.world_atoms.values()]
        self._plans = {kind: Plan(program.circuit, inputs, [*each.values()]) for kind, each in self._literals.items()}
        self._in_header = {literal: header.world_atoms[name] for name, literal in program.world_atoms.items()}
        self._in_header[TRUE] = TRUE
        self._kept, self._cards_under = cache(self._filled_in), cache(self._find_cards_under)

    def answering(self, deal: Worlds) -> Answering:
        count = len(self._named)
        inputs = np.zeros((count + len(self._program.world_atoms), 1), dtype=np.uint64)
        inputs[count:] = deal.bits[[deal.rows[name] for name in self._program.world_atoms]]
        listed = {kind: list(literals) for kind, literals in self._literals.items()}

        def answers(player: str, move: Move) -> list[Answer]:
            inputs[:count] = 0
            inputs[np.array(move.cards, dtype=np.intp) - 1] = 1
            true = self._plans[_kind(move)].run(inputs, _ONE_WORLD)
            return [listed[_kind(move)][index] for index in true.nonzero()[0]]

        return answers

    def evidence(self, asked: str, mask: int, yes: bool, shown: int | None) -> Formula:
        """What is true of the deal, if the list `mask` got this answer; of a yes, with some card if none is `shown`."""
        fitting = self._literals[asked].items()
        parts = [literal for answer, literal in fitting if answer.yes == yes and shown in (None, answer.shown)]
        return _at_least(1, [self._given(literal, mask) for literal in parts])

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


def _kind(move: Move) -> str | None:
    return move.asked if isinstance(move, Ask) else None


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
