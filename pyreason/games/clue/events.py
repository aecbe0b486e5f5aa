"""What an entry of a Clue log says, as typed. Players and cards go by the names that the sheet prints."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["shows", "passes", "unknown"]


class Reply(NamedTuple):
    player: str
    kind: Kind
    card: str | None = None
    """The card shown, where I saw it."""


@dataclass(frozen=True)
class Suggestion:
    player: str
    cards: tuple[str, ...]
    """One of each category, in the deck's order."""
    replies: tuple[Reply, ...] = ()
    """Only those that were typed."""
    nobody: bool = False
    """The entry says "nobody shows"."""


@dataclass(frozen=True)
class Question:
    """To one player: a key in Ultimate Detective, a set query in Generalized Clue."""

    player: str
    asked: str
    cards: tuple[str, ...] = ()
    """None are known of a key that was spent out of my sight."""
    reply: Reply | None = None


@dataclass(frozen=True)
class Accusation:
    player: str
    cards: tuple[str, ...]
    right: bool | None = None


@dataclass(frozen=True)
class Holding:
    """`Dan has Library`, or `lacks`. The place may also be the envelope or the table."""

    place: str
    cards: tuple[str, ...]
    has: bool


@dataclass(frozen=True)
class Location:
    player: str
    room: str


ClueEvent = Suggestion | Question | Accusation | Holding | Location
