"""All that the rest of the program may ask of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pyreason.errors import LogError

if TYPE_CHECKING:
    from altair import TopLevelMixin
    from rich.console import RenderableType

    from pyreason.advice.base import Advice, Request
    from pyreason.analysis.ask import Verdict
    from pyreason.analysis.corrections.base import Slips
    from pyreason.analysis.sheet import Sheet
    from pyreason.analysis.wording import Wording
    from pyreason.arena.base import Referee
    from pyreason.engine.rules.files import Rules
    from pyreason.logs.header import Header
    from pyreason.model.game import Cell, Game
    from pyreason.model.log import Log
    from pyreason.model.page import Page


@dataclass(frozen=True)
class GameSpec(ABC):
    """A game by name, before a header sets it up.

    Every spec is loaded at start-up, so each method imports what it needs when it is called.
    """

    name: str
    """As in a log's `game:` line."""
    rule_file: str = ""
    """The top file of a built-in game, inside `asp/`."""
    aliases: tuple[str, ...] = ()
    added_files: tuple[str, ...] = ()
    """Rule files that release 1 did not have. A copy of `asp/` that lacks one is given the shipped file."""
    sample_headers: tuple[str, ...] = ()
    """What `rules check` tries a house rule on, without `game:`. The usual one is first."""

    @property
    def built_in(self) -> bool:
        return bool(self.rule_file)

    def game(self, header: Header, rules: Rules) -> Game[Any]:
        return self.game_class()(self, header, rules)

    def knows(self, log: Log, question: str) -> Verdict:
        """Who knows what, asked in words, of a log whose entries fit together."""
        raise LogError(f"questions about knowledge are for kripke-clue and other small decks, not {log.game.name}")

    def page_class(self) -> type[Page]:
        """The set-up, the turn and the entries, for the page and the prompt."""
        from pyreason.model.page import Page

        return Page

    @abstractmethod
    def game_class(self) -> type[Game[Any]]:
        """Reads the header and the entries."""

    @abstractmethod
    def wording(self, log: Log) -> Wording:
        """The words of `why`."""

    @abstractmethod
    def slips(self, log: Log) -> Slips:
        """The mistakes that people make in writing this game down."""

    @abstractmethod
    def findings(self, sheet: Sheet) -> dict[str, Any]:
        """What the sheet's JSON says beyond its cells."""

    @abstractmethod
    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        """The sheet in a terminal."""

    @abstractmethod
    def sheet_chart(self, sheet: Sheet) -> TopLevelMixin:
        """The sheet as a chart, without the theme."""

    @abstractmethod
    def advise(self, sheet: Sheet, request: Request) -> Advice: ...

    @abstractmethod
    def referee_class(self) -> type[Referee]:
        """Deals simulated games, and names the strategies."""
