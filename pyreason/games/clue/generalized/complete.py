"""The complete reasoner: the rule files themselves, asked only whether the secret is unique."""

from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import name_term
from pyreason.games.clue.generalized.answers import Formula
from pyreason.games.clue.generalized.view import Cards, Event, Guessed, Left, View
from pyreason.games.clue.table import ENVELOPE


class Complete:
    """One incremental solver for the whole game. Where house rules change the moves, the log is grounded each time."""

    def __init__(self, view: View, conflicts: int) -> None:
        self._view, self._conflicts, self._rulebook = view, conflicts, view.rulebook
        self._start(self._rulebook.header)
        self._solver.require([each for place, cards in view.seen.items() for each in self._hand(place, cards)])

    def _start(self, program: Program) -> None:
        self._hidden = {program.literal(("holds", ENVELOPE, card)): card for card in self._view.cards}
        self._solver = Solver(program, self._hidden)

    def take(self, events: list[Event]) -> None:
        open_list, view = self._rulebook.open_list, self._view
        if open_list is None:
            seen = [Left(place, cards) for place, cards in view.seen.items()]
            self._start(self._rulebook.game.setup.ground(self._rulebook.facts([*seen, *view.history])))
            return
        learnt: list[Formula] = []
        for event in events:
            if isinstance(event, Left):
                learnt += self._hand(event.player, event.hand)
            elif isinstance(event, Guessed):
                hidden = self._hand(ENVELOPE, event.cards)
                learnt += hidden if event.right else [(1, tuple(-literal for literal in hidden))]
            elif event.yes is not None and event.asked != view.me:
                learnt.append(open_list.evidence(event))
        self._solver.require([self._literal(formula) for formula in learnt])

    def secret(self) -> list[int] | None:
        """The hidden cards, if no others fit. Raises OutOfBudgetError where the solver cannot tell."""
        one = self._solver.model(conflicts=self._conflicts)
        if one is None or self._solver.satisfiable([-self._solver.define(len(one), one)], self._conflicts):
            return None
        return [self._hidden[literal] for literal in one]

    def _hand(self, player: str, cards: Cards) -> list[int]:
        return [self._rulebook.header.literal(("holds", name_term(player), card)) for card in cards]

    def _literal(self, formula: Formula) -> int:
        if isinstance(formula, int):
            return formula
        return self._solver.define(formula[0], [self._literal(part) for part in formula[1]])
