"""One Night Ultimate Werewolf."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from pyreason.games.custom.spec import RuleFileSpec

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


class WerewolfSpec(RuleFileSpec):
    def game_class(self) -> type[Game[Any]]:
        from pyreason.games.werewolf.game import Werewolf

        return Werewolf

    def page_class(self) -> type[Page]:
        from pyreason.games.werewolf.page import WerewolfPage

        return WerewolfPage

    def wording(self, log: Log) -> Wording:
        from pyreason.games.werewolf.wording import WerewolfWording

        return WerewolfWording(log)

    def slips(self, log: Log) -> Slips:
        from pyreason.games.werewolf.corrections import WerewolfSlips

        return WerewolfSlips(log)

    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        from pyreason.games.werewolf.sheet_view import render_sheet

        return render_sheet(sheet, changed)

    def advise(self, sheet: Sheet, request: Request) -> Advice:
        from pyreason.games.werewolf.advice.adviser import advise

        return advise(sheet, request)

    def referee_class(self) -> type[Referee]:
        from pyreason.games.werewolf.arena.referee import WerewolfReferee

        return WerewolfReferee

    def findings(self, sheet: Sheet) -> dict[str, Any]:
        from pyreason.games.werewolf.findings import extra_fields

        return extra_fields(sheet)

    def sheet_chart(self, sheet: Sheet) -> TopLevelMixin:
        from pyreason.games.werewolf.chart import sheet_chart

        return sheet_chart(sheet)


WEREWOLF = WerewolfSpec(
    "werewolf",
    "werewolf/werewolf.lp",
    ("one night ultimate werewolf",),
    added_files=("werewolf/declining.lp", "werewolf/observations.lp", "werewolf/day.lp", "werewolf/score.lp"),
    sample_headers=("players: Ann, Bob, Cat\nroles: Villager, Werewolf, Werewolf, Seer, Robber, Troublemaker",),
)
