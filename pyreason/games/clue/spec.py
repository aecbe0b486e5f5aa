"""The games of the Clue family."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from pyreason.games.custom.spec import RuleFileSpec

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pyreason.advice.base import Advice, Request
    from pyreason.analysis.corrections.base import Slips
    from pyreason.analysis.sheet import Sheet
    from pyreason.analysis.wording import Wording
    from pyreason.arena.base import Referee
    from pyreason.games.base import Cell, Game
    from pyreason.games.log import Log


class ClueSpec(RuleFileSpec):
    def game_class(self) -> type[Game[Any]]:
        from pyreason.games.clue.game import Clue

        return Clue

    def wording(self, log: Log) -> Wording:
        from pyreason.games.clue.wording import ClueWording

        return ClueWording(log)

    def slips(self, log: Log) -> Slips:
        from pyreason.games.clue.corrections import ClueSlips

        return ClueSlips(log)

    def render_sheet(self, sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
        from pyreason.games.clue.sheet_view import render_sheet

        return render_sheet(sheet, changed)

    def advise(self, sheet: Sheet, request: Request) -> Advice:
        from pyreason.games.clue.advice.adviser import advise

        return advise(sheet, request)

    def referee_class(self) -> type[Referee]:
        from pyreason.games.clue.arena.referee import ClueReferee

        return ClueReferee


class GeneralizedClueSpec(ClueSpec):
    def referee_class(self) -> type[Referee]:
        from pyreason.games.clue.generalized.referee import GeneralizedReferee

        return GeneralizedReferee


_PLAY = ("clue/asking_order.lp", "clue/sight.lp", "clue/turns.lp")

CLUE_FAMILY = (
    ClueSpec("clue", "clue/classic.lp", ("cluedo", "classic clue"), _PLAY),
    ClueSpec("ultimate-detective", "clue/ultimate_detective.lp", (), _PLAY),
    ClueSpec("master-detective", "clue/master_detective.lp", (), _PLAY),
    ClueSpec("kripke-clue", "clue/kripke.lp", (), (*_PLAY, "clue/knowing.lp")),
    GeneralizedClueSpec("generalized-clue", "clue/generalized.lp", ("generalised clue",), (*_PLAY, "clue/guessing.lp")),
)
