"""The games of the Clue family."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from pyreason.games.custom.spec import RuleFileSpec

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pyreason.advice.base import Advice, Request
    from pyreason.analysis.ask import Verdict
    from pyreason.analysis.corrections.base import Slips
    from pyreason.analysis.sheet import Sheet
    from pyreason.analysis.wording import Wording
    from pyreason.arena.base import Referee
    from pyreason.model.game import Cell, Game
    from pyreason.model.log import Log
    from pyreason.model.page import Page


class ClueSpec(RuleFileSpec):
    def game_class(self) -> type[Game[Any]]:
        from pyreason.games.clue.game import Clue

        return Clue

    def page_class(self) -> type[Page]:
        from pyreason.games.clue.page import CluePage

        return CluePage

    def wording(self, log: Log) -> Wording:
        from pyreason.games.clue.wording import ClueWording

        return ClueWording(log)

    def slips(self, log: Log) -> Slips:
        from pyreason.games.clue.corrections import ClueSlips

        return ClueSlips(log)

    def findings(self, sheet: Sheet) -> dict[str, Any]:
        from pyreason.games.clue.findings import unexplained

        marks = [sheet.cells[cell] for cell in unexplained(sheet)]
        return {"unexplained": [{"place": mark.place, "item": mark.item} for mark in marks]}

    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        from pyreason.games.clue.sheet_view import render_sheet

        return render_sheet(sheet, changed)

    def advise(self, sheet: Sheet, request: Request) -> Advice:
        from pyreason.games.clue.advice.adviser import advise

        return advise(sheet, request)

    def knows(self, log: Log, question: str) -> Verdict:
        from pyreason.games.clue.arena.knowledge_questions import ask, model_of

        return ask(model_of(log), question)

    def referee_class(self) -> type[Referee]:
        from pyreason.games.clue.arena.referee import ClueReferee

        return ClueReferee


class GeneralizedClueSpec(ClueSpec):
    def referee_class(self) -> type[Referee]:
        from pyreason.games.clue.generalized.referee import GeneralizedReferee

        return GeneralizedReferee


_ADDED = ("clue/asking_order.lp", "clue/hints.lp", "clue/sight.lp", "clue/turns.lp")
_TABLES = ("players: Ann, Bob, Cat, Dan", "players: Ann, Bob, Cat", "players: Ann, Bob, Cat, Dan, Eve, Fay")

CLUE_FAMILY = (
    ClueSpec("clue", "clue/classic.lp", ("cluedo", "classic clue"), _ADDED, _TABLES),
    ClueSpec("ultimate-detective", "clue/ultimate_detective.lp", (), _ADDED, _TABLES),
    ClueSpec("master-detective", "clue/master_detective.lp", (), _ADDED, _TABLES),
    ClueSpec("kripke-clue", "clue/kripke.lp", (), (*_ADDED, "clue/knowing.lp"), _TABLES),
    GeneralizedClueSpec(
        "generalized-clue",
        "clue/generalized.lp",
        ("generalised clue",),
        (*_ADDED, "clue/guessing.lp"),
        ("players: Ann, Bob, Cat\nhands: 3\nhidden: 2",),
    ),
)
