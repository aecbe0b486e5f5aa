"""What a game gives the arena: a referee that starts its games, and strategies."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from pyreason.arena.loop import State, play_out
from pyreason.logs.header import Header, as_field
from pyreason.logs.lines import Line
from pyreason.logs.names import player_names as player_names
from pyreason.model.game import Game
from pyreason.play.host import Host, Played
from pyreason.play.host import Strategy as Strategy
from pyreason.play.seeds import Seeds

AnyGame = TypeVar("AnyGame", bound=Game[Any])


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
    def of(cls, kind: type[Game[Any]]) -> Any:
        """The referee of this game."""
        return kind.part(Host if "Host" in kind.parts else cls)

    @classmethod
    def set_up(cls, game: Game[Any], players: Sequence[str]) -> "Referee":
        return cls(game, players)

    def play(self, seeds: Seeds, strategies: Sequence[Any]) -> Played:
        play_out(state := self.start(seeds), strategies)
        return state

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


def with_header_lines(game: AnyGame, lines: Sequence[str]) -> AnyGame:
    """The same game under a header that says more. A line replaces any that has its key."""
    added = [field for text in lines if (field := as_field(Line(len(game.header.fields) + 1, text)))]
    kept = [field for field in game.header.fields if all(field.key != new.key for new in added)]
    return game.remade(Header([*kept, *added]))
