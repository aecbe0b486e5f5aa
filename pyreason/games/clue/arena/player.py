"""The decisions of a Clue player. A strategy must make suggestions; for the rest it may leave the defaults."""

import math
from collections.abc import Sequence

from pyreason.arena.base import Strategy
from pyreason.errors import LogError
from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import Suggestion
from pyreason.games.clue.table import ENVELOPE, TABLE

_PATIENCE = 10
"""With cards face down, a player gambles after this many suggestions without news of the envelope."""


class Habits:
    """The decisions other than the suggestion."""

    def __init__(self, show: str = "again", keys: bool = True, accuse: bool = True) -> None:
        if show not in ("again", "random"):
            raise LogError(f"show is again or random, not {show}")
        for name, value in (("keys", keys), ("accuse", accuse)):
            if value not in (True, False):
                raise LogError(f"{name} is true or false, not {value}")
        self._shows_again, self._spends_keys, self._accuses = show == "again", keys, accuse
        self._suspected: dict[str, tuple[str, ...]] = {}
        self._suspected_since = 0

    def show(self, view: View, asker: str, cards: Sequence[str]) -> str:
        """Which of several cards to show: one that the asker has seen, or failing that one that someone else has."""
        if self._shows_again:
            seen = [card for card in cards if (card, asker) in view.shown]
            cards = seen or [card for card in cards if any(card == shown for shown, _ in view.shown)] or cards
        return view.random.choice(cards)

    def ask(self, view: View) -> tuple[str, str] | None:
        """One of `view.questions` to spend a key on, or None to keep it."""
        if not self._spends_keys:
            return None
        open_ones = [(who, card) for who, card in view.questions if who in view.places(card) and not view.knows(card)]
        return self.choose_question(view, open_ones) if open_ones else None

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        """Among those whose answers are not known."""
        return view.random.choice(questions)

    def accuse(self, view: View) -> Cards | None:
        """The envelope's cards, or None to play on. A wrong accuser makes no more moves."""
        if not self._accuses:
            return None
        if (solution := view.solution) or not view.rulebook.table.face_down:
            view.waits_to_know = type(self).accuse is Habits.accuse and not view.rulebook.table.face_down
            return solution
        return view.possible_envelope() if self._must_gamble(view) else None

    def _must_gamble(self, view: View) -> bool:
        """No answer tells a card that lies face down from one in the envelope, so proof may never come."""
        suspected = {card: view.places(card) for card in view.cards if ENVELOPE in view.places(card)}
        suggestions = sum(isinstance(event, Suggestion) and event.player == view.me for event in view.events)
        if suspected != self._suspected:
            self._suspected, self._suspected_since = suspected, suggestions
        in_no_hand = all({*places} <= {ENVELOPE, TABLE} for places in suspected.values())
        return in_no_hand or suggestions - self._suspected_since >= _PATIENCE


class ClueStrategy(Habits, Strategy):
    """The base of the built-in strategies."""


def check_number(name: str, value: float) -> float:
    if isinstance(value, str) or not math.isfinite(value):
        raise LogError(f"{name} is a number, not {value}")
    return value
