"""The Search for Planet X."""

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


class PlanetXSpec(RuleFileSpec):
    def game_class(self) -> type[Game[Any]]:
        from pyreason.games.planet_x.game import PlanetX

        return PlanetX

    def page_class(self) -> type[Page]:
        from pyreason.games.planet_x.page import PlanetPage

        return PlanetPage

    def wording(self, log: Log) -> Wording:
        from pyreason.games.planet_x.wording import PlanetWording

        return PlanetWording(log)

    def slips(self, log: Log) -> Slips:
        from pyreason.games.planet_x.corrections import PlanetSlips

        return PlanetSlips(log)

    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        from pyreason.games.planet_x.sheet_view import render_sheet

        return render_sheet(sheet, changed)

    def advise(self, sheet: Sheet, request: Request) -> Advice:
        from pyreason.games.planet_x.advice.adviser import advise

        return advise(sheet, request)

    def referee_class(self) -> type[Referee]:
        from pyreason.games.planet_x.arena.referee import PlanetReferee

        return PlanetReferee

    def findings(self, sheet: Sheet) -> dict[str, Any]:
        from pyreason.games.planet_x.findings import extra_fields

        return extra_fields(sheet)

    def sheet_chart(self, sheet: Sheet) -> TopLevelMixin:
        from pyreason.games.planet_x.chart import sheet_chart

        return sheet_chart(sheet)


PLANET_X = PlanetXSpec(
    "planet-x",
    "planet_x/planet_x.lp",
    ("the search for planet x",),
    added_files=tuple(f"planet_x/{name}.lp" for name in ("tokens", "turns", "phases", "hearing", "result")),
    sample_headers=("board: standard", "board: expert"),
)
