"""The Clue sheet, with the deck's categories set apart."""

from collections.abc import Collection

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.games.base import Cell
from pyreason.games.clue.game import Clue
from pyreason.views.sheet import Grid, legend, solutions


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    game = sheet.log.game
    assert isinstance(game, Clue)
    last_cards = [cards[-1] for cards in game.table.deck.categories.values()]
    grid = Grid(sheet.cells, changed, section_ends=last_cards)
    return Group(*solutions(sheet, worlds="deal"), Text(), grid, legend(changed))
