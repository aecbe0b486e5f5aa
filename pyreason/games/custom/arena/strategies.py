"""What a player of a user's own game sees, and two ways to play any such game."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from pyreason.advice.base import Request, advise
from pyreason.analysis.sheet import Sheet
from pyreason.arena.base import Strategy


@dataclass(frozen=True)
class View:
    """Terms are given as clingo prints them."""

    sheet: Sheet
    moves: Mapping[str, float]
    """The legal moves, with their costs."""
    random: Random

    @property
    def entries(self) -> list[str]:
        return [entry.text for entry in self.sheet.log.entries]

    def odds(self, place: str | int, item: str | int) -> float:
        cells = self.sheet.cells
        return cells[self.sheet.log.game.find_cell(str(place), str(item), list(cells))].p


class AnyMove(Strategy):
    def move(self, view: View) -> str:
        return view.random.choice(list(view.moves))


class Adviser(Strategy):
    """The move that tells most about the secret for its cost."""

    def move(self, view: View) -> str:
        return advise(view.sheet, Request(top=1)).moves[0].move
