"""Simulated games of suggestions: what is put to a strategy, and the rows and the story that come of it."""

from collections import Counter
from collections.abc import Collection
from typing import Any, ClassVar

from pyreason.engine.terms import Term
from pyreason.games.clue.host import ClueHost
from pyreason.games.clue.strategies import STRATEGIES
from pyreason.games.clue.view import Habits, View
from pyreason.logs.words import listing
from pyreason.play.host import LogicStrategy, Row
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.translation import Decision

_METHODS = {
    "suggest": ("move", "suggests", "view.suggestions"),
    "accuse": ("accuse", "accuses", "view.accusations"),
    "accuse_first": ("accuse", "accuses", "view.accusations"),
    "ask": ("ask", "asks", "view.questions"),
    "show": ("show", "shows", "the cards that it was given"),
}
"""For each decision: the strategy's method, and the words for a choice that is not legal."""


class SuggestionHost(ClueHost):
    strategies: ClassVar = STRATEGIES
    defaults = Habits
    usual_seats = ("unknown", "reasoning", "random")
    turn_words = frozenset({"suggest", "accuse_first", "skip"})

    def view(self, seat: Seat) -> View:
        return View(self, seat)

    def waiting(self, strategy: Any) -> Collection[str]:
        if type(strategy) is LogicStrategy and not strategy.preferences.may_prefer([("accuse", 2)]):
            strategy = strategy.defaults
        by_habit = isinstance(strategy, Habits) and type(strategy).accuse is Habits.accuse and strategy.accuses
        by_habit = by_habit or not (isinstance(strategy, LogicStrategy) or hasattr(strategy, "accuse"))
        return ("accuse", "accuse_first") if by_habit and not self.table.face_down else ()

    def choose(self, strategy: Any, view: View, decision: Decision) -> Term | None:
        if decision.word not in _METHODS:
            return view.random.choice(list(decision.moves))
        name, verb, allowed = _METHODS[decision.word]
        if not callable(method := getattr(strategy, name, None)):  # it may be a parameter that the strategy has stored
            method = getattr(view.habits, name)
        if decision.about:
            chosen = method(view, self.name(decision.about[1]), list(self.choices(decision.moves)))  # type: ignore[index]
        elif (chosen := method(view)) is None and decision.optional:
            return None
        try:
            in_order = tuple if name == "ask" else self.table.deck.in_order
            return self.choices(decision.moves)[chosen if isinstance(chosen, str) else in_order(chosen)]
        except (KeyError, TypeError):
            raise IllegalMoveError(f"{verb} {chosen!r}, which is not one of {allowed}") from None

    def rows(self, state: State) -> list[Row]:
        winners = state.result()[1]
        rounds = state.rounds
        made = Counter((step.player, step.move[0]) for step in state.history)  # type: ignore[index]
        return [
            {"won": player in winners, "rounds": rounds, "suggestions": made[player, "suggest"]}
            | ({"keys_spent": made[player, "ask"]} if self.die else {})
            for player in self.seats
        ]

    def story(self, state: State) -> str:
        lines = [*(f"{place}: {', '.join(cards)}" for place, cards in self.hands(state).items()), ""]
        roll = ""
        for step in state.history:
            if step.decision == "roll":
                roll = f" (after a roll of {step.move[1]})"  # type: ignore[index]
            elif entry := self.entry(step.move, step.answer):
                lines.append(self.game.write(entry) + (roll if step.decision == "suggest" else ""))
        winners = [*map(self.name, state.result()[1])] or ["Nobody"]
        return "\n".join(
            [*lines, "", f"{listing(winners)} win{'s' * (len(winners) == 1)}, in round {state.rounds}.", ""]
        )
