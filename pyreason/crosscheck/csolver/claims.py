"""A game with the C solver: its entries, and each thing that the solver claimed along the way."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyreason.crosscheck.csolver.sheet import PrintedSheet
from pyreason.model.log import Entry, Log


class Hint(NamedTuple):
    """A prompt for a player's answer: "(known to be yes)", "no", or neither."""

    player: str
    cards: tuple[str, ...]
    known: str


class Envelope(NamedTuple):
    """At the end of my turn: "Envelope is known", or with no cards, that it was not said."""

    cards: tuple[str, ...]


class Impossible(NamedTuple):
    """The message "This is not possible"."""


class Guess(NamedTuple):
    """The message "You should guess", with the rooms that the roll reaches."""

    cards: tuple[str, ...]
    rooms: tuple[str, ...]


class Key(NamedTuple):
    """The message "Use your key"."""

    player: str
    card: str


Statement = PrintedSheet | Hint | Envelope | Impossible | Guess | Key


class Claim(NamedTuple):
    line: int
    entries: tuple[Entry[Any], ...]
    """What had been typed by then."""
    said: Statement


@dataclass
class PlayedGame:
    header: Log
    entries: tuple[Entry[Any], ...] = ()
    claims: list[Claim] = field(default_factory=list)
    finished: bool = False

    @property
    def log(self) -> Log:
        return self.header.keeping(self.entries)
