"""What a game gives the arena: a referee that starts its games, and strategies."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar

from pyreason.arena.loop import State
from pyreason.arena.seeds import Seeds
from pyreason.logs.header import Header, as_field
from pyreason.logs.lines import Line
from pyreason.model.game import Game

AnyGame = TypeVar("AnyGame", bound=Game[Any])

_PLAYERS = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim", "Lou")


class Strategy(ABC):
    """A way to play. One is made for each seat and game, so it may keep notes on `self`.

    A subclass's keyword arguments are its parameters: `NAME:depth=2` calls it with `depth=2`.
    """

    @abstractmethod
    def move(self, view: Any) -> Any:
        """The move to make, given only what this player may see. Draw any luck from `view.random`."""


class Referee(ABC):
    """Made once a process and header, so this is the place to ground and cache. Games must leave no trace in it."""

    strategies: ClassVar[Mapping[str, type[Strategy]]]
    usual_seats: ClassVar[tuple[str, ...]] = ("adviser", "random")
    """Quick strategies, for a report that is given none."""
    private_keys: ClassVar[tuple[str, ...]] = ("me",)
    """The header keys that tell of one player. They are dropped from `--setup LOG`."""

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        self.game = game
        self.players = tuple(players)

    @classmethod
    def of(cls, kind: type[Game[Any]]) -> type[Self]:
        """The referee of this game."""
        return kind.part(cls)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        """The lines that follow `game:` and `players:` when no setup is given."""
        return ""

    @abstractmethod
    def start(self, seeds: Seeds) -> State:
        """Take the deal from a stream of its own, and give each seat another, so that no strategy moves the deal."""

    def header(self, *private: str) -> list[str]:
        """The first lines of a log of this game, ending with a seat's own, such as "me: Ann"."""
        return [*(field.line.text for field in self.game.header.fields), *private]


def player_names(seats: int) -> tuple[str, ...]:
    return _PLAYERS[:seats]


def with_header_lines(game: AnyGame, lines: Sequence[str]) -> AnyGame:
    """The same game under a header that says more. A line replaces any that has its key."""
    added = [field for text in lines if (field := as_field(Line(len(game.header.fields) + 1, text)))]
    kept = [field for field in game.header.fields if all(field.key != new.key for new in added)]
    return game.remade(Header([*kept, *added]))
