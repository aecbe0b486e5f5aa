"""All that a Generalized Clue strategy is given. Nothing in it leads to the deal, or to another player's view."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Reply

if TYPE_CHECKING:
    from pyreason.games.clue.generalized.rulebook import Rulebook

Cards = tuple[int, ...]
"""In ascending order."""


def mask_of(cards: Iterable[int]) -> int:
    """A set of cards as one number, with a bit for each."""
    return sum([1 << card for card in cards])


def cards_in(mask: int) -> list[int]:
    return [card for card, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]


def card_names(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(str, cards))


class Ask(NamedTuple):
    asked: str
    cards: Cards


class Guess(NamedTuple):
    cards: Cards


Move = Ask | Guess


class Answered(NamedTuple):
    """A question, as one player witnessed it."""

    asker: str
    asked: str
    cards: Cards
    mask: int
    """The same cards."""
    yes: bool | None
    """None where a house rule keeps the answer from me."""
    shown: int | None

    def as_entry(self) -> ClueEvent:
        shown = None if self.shown is None else str(self.shown)
        reply = None if self.yes is None else Reply(self.asked, "shows" if self.yes else "passes", shown)
        return CardQuestion(self.asker, self.asked, card_names(self.cards), reply)


class Left(NamedTuple):
    """A player has left the game, as by a guess."""

    player: str
    hand: Cards
    """Empty where a house rule keeps it hidden."""

    def as_entry(self) -> ClueEvent:
        return Holding(self.player, card_names(self.hand), has=True)


class Guessed(NamedTuple):
    """A guess is private, so a view has one only under a house rule."""

    player: str
    cards: Cards
    right: bool

    def as_entry(self) -> ClueEvent:
        return Accusation(self.player, card_names(self.cards), self.right)


Event = Answered | Left | Guessed


class View:
    """Players go by their names, and cards by their numbers."""

    def __init__(self, rulebook: "Rulebook", me: str, seen: Mapping[str, Cards], random: Random) -> None:
        self.rulebook, self.me, self.random = rulebook, me, random
        self.seen = seen
        """The cards that I see at the start, by place."""
        self.hand = seen.get(me, ())
        self.cards = rulebook.cards
        self.sizes = dict(rulebook.sizes)
        """How many cards each player holds, the "envelope", and the "table" if any lie there."""
        self.opponents = list(rulebook.table.after(me))
        """Those still in the game, from the one seated next."""
        self.history: list[Event] = []
        self.refused: list[Move] = []
        """What I have tried on this turn that the rules forbid."""
        self.cut_short = 0
        """For my row: the turns on which my reasoning ran out of its budget."""

    def ask(self, opponent: str, cards: Iterable[int]) -> Ask:
        return Ask(opponent, tuple(sorted(set(cards))))

    def guess(self, cards: Iterable[int]) -> Guess:
        return Guess(tuple(sorted(set(cards))))
