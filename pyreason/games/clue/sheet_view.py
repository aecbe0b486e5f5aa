"""The Clue sheet, with the deck's categories set apart."""

from collections.abc import Collection

from pyreason.analysis.sheet import Sheet
from pyreason.games.clue.game import table_of, unexplained
from pyreason.model.game import Cell
from pyreason.views.sheet import Drawing, Grid, solutions


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> Drawing:
    grid = Grid.of(sheet.cells, changed, queried=set(unexplained(sheet)))
    grid.section_ends = [cards[-1] for cards in table_of(sheet.log).deck.categories.values()]
    return Drawing([*solutions(sheet, worlds="deal")], [grid])
