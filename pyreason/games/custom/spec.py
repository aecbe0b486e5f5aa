"""A game that is only a rule file: the defaults that the built-in games refine."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from pyreason.model.spec import GameSpec

if TYPE_CHECKING:
    from altair import TopLevelMixin
    from rich.console import RenderableType

    from pyreason.advice.base import Advice, Request
    from pyreason.analysis.corrections.base import Slips
    from pyreason.analysis.sheet import Sheet
    from pyreason.analysis.wording import Wording
    from pyreason.arena.base import Referee
    from pyreason.model.game import Cell, Game
    from pyreason.model.log import Log
    from pyreason.model.page import Page


class RuleFileSpec(GameSpec):
    def game_class(self) -> type[Game[Any]]:
        from pyreason.games.custom.game import CustomGame

        return CustomGame

    def page_class(self) -> type[Page]:
        from pyreason.games.custom.page import CustomPage

        return CustomPage

    def wording(self, log: Log) -> Wording:
        from pyreason.games.custom.wording import CustomWording

        return CustomWording(log)

    def slips(self, log: Log) -> Slips:
        from pyreason.games.custom.corrections import CustomSlips

        return CustomSlips(log)

    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        from pyreason.games.custom.sheet_view import render_sheet

        return render_sheet(sheet, changed)

    def advise(self, sheet: Sheet, request: Request) -> Advice:
        from pyreason.games.custom.advice import advise

        return advise(sheet, request)

    def referee_class(self) -> type[Referee]:
        from pyreason.games.custom.arena.referee import RuleFileReferee

        return RuleFileReferee

    def findings(self, sheet: Sheet) -> dict[str, Any]:
        return {}

    def sheet_chart(self, sheet: Sheet) -> TopLevelMixin:
        from pyreason.games.custom.chart import sheet_chart

        return sheet_chart(sheet)
