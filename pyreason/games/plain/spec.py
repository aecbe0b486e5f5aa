"""A plain clingo program, which can be asked anything but cannot be played."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NoReturn

from pyreason.errors import LogError
from pyreason.games.custom.spec import RuleFileSpec
from pyreason.games.plain import NEEDED

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pyreason.advice.base import Request
    from pyreason.analysis.corrections.base import Slips
    from pyreason.analysis.sheet import Sheet
    from pyreason.analysis.wording import Wording
    from pyreason.model.game import Cell, Game
    from pyreason.model.log import Log
    from pyreason.model.page import Page


class PlainSpec(RuleFileSpec):
    def game_class(self) -> type[Game[Any]]:
        from pyreason.games.plain.game import PlainGame

        return PlainGame

    def page_class(self) -> type[Page]:
        from pyreason.model.page import Page

        return Page

    def wording(self, log: Log) -> Wording:
        from pyreason.games.plain.wording import PlainWording

        return PlainWording(log)

    def slips(self, log: Log) -> Slips:
        from pyreason.analysis.corrections.base import Slips

        return Slips(log)

    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        from pyreason.games.plain.sheet_view import render_sheet

        return render_sheet(sheet, changed)

    def advise(self, sheet: Sheet, request: Request) -> NoReturn:
        self.referee_class()

    def referee_class(self) -> NoReturn:
        raise LogError(f"this is a plain program, which has no moves; {NEEDED}", source=self.name)
