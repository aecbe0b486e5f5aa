"""The decisions of a Clue player. A strategy must make suggestions; for the rest it may leave the defaults."""

import math
from collections.abc import Sequence

from pyreason.arena.base import Strategy
from pyreason.arena.clue.rulebook import Cards
from pyreason.arena.clue.view import View
from pyreason.errors import LogError


class Habits:
    """The decisions other than the suggestion."""

    def __init__(self, show: str = "again", keys: bool = True, accuse: bool = True) -> None:
        if show not in ("again", "random"):
            raise LogError(f"show is again or random, not {show}")
        for name, value in (("keys", keys), ("accuse", accuse)):
            if value not in (True, False):
                raise LogError(f"{name} is true or false, not {value}")
        self._shows_again, self._spends_keys, self._accuses = show == "again", keys, accuse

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
        return view.solution if self._accuses else None


class ClueStrategy(Habits, Strategy):
    """The base of the built-in strategies."""


def check_number(name: str, value: float) -> float:
    if isinstance(value, str) or not math.isfinite(value):
        raise LogError(f"{name} is a number, not {value}")
    return value
