"""What an entry of a Clue log says: as typed, with the names that the sheet prints, and as facts for `asp/clue/`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pyreason.engine.terms import Function, Term, name_term

Cards = tuple[str, ...]
Kind = Literal["shows", "passes", "unknown"]


class Reply(NamedTuple):
    player: str
    kind: Kind
    card: str | None = None
    """The card shown, where I saw it."""


@dataclass(frozen=True)
class Suggestion:
    player: str
    cards: Cards
    """One of each category, in the deck's order."""
    replies: tuple[Reply, ...] = ()
    """Only those that were typed."""
    nobody: bool = False
    """The entry says "nobody shows"."""


@dataclass(frozen=True)
class CardQuestion:
    """To one player: a key in Ultimate Detective, a set query in Generalized Clue."""

    player: str
    asked: str
    cards: Cards = ()
    """None are known of a key that was spent out of my sight."""
    reply: Reply | None = None

    @property
    def replies(self) -> tuple[Reply, ...]:
        return (self.reply,) if self.reply else ()


@dataclass(frozen=True)
class Accusation:
    player: str
    cards: Cards
    """None are known of a private guess in Generalized Clue."""
    right: bool | None = None


@dataclass(frozen=True)
class Holding:
    """`Dan has Library`, or `lacks`. The place may also be the envelope or the table."""

    place: str
    cards: Cards
    has: bool


@dataclass(frozen=True)
class Location:
    player: str
    room: str


ClueEvent = Suggestion | CardQuestion | Accusation | Holding | Location


def cards_term(cards: Sequence[str]) -> Function:
    return ("", *map(name_term, cards))


def names_facts(cards: Sequence[str]) -> list[Term]:
    """ASP cannot look inside a tuple of unknown length, so its members are spelt out."""
    term = cards_term(cards)
    return [("names", term, card) for card in term[1:]]


def move_term(event: ClueEvent) -> Function:
    match event:
        case Suggestion(player, cards):
            return ("suggest", name_term(player), cards_term(cards))
        case CardQuestion(player, asked, cards):
            return ("ask", name_term(player), name_term(asked), cards_term(cards))
        case Accusation(player, cards):
            return ("accuse", name_term(player), cards_term(cards))
        case Holding(place, cards):
            return ("check", name_term(place), cards_term(cards))
        case Location(player, room):
            return ("enter", name_term(player), name_term(room))


def entry_facts(step: int, event: ClueEvent) -> list[Term]:
    replies: Sequence[Reply] = ()
    match event:
        case Suggestion():
            replies = event.replies
            answer = "nobody" if event.nobody else "answered" if replies else "unseen"
        case CardQuestion():
            replies = event.replies
            answer = "answered" if replies else "unseen"
        case Accusation():
            answer = {True: "right", False: "wrong", None: "unseen"}[event.right]
        case Holding():
            answer = "has" if event.has else "lacks"
        case Location():
            return [("logged", step, move_term(event), "done")]
    facts: list[Term] = [("logged", step, move_term(event), answer), *names_facts(event.cards)]
    for player, kind, card in replies:
        facts.append(("said", step, name_term(player), kind if card is None else (kind, name_term(card))))
    return facts
