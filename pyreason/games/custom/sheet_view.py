"""The sheet of a user's own game, whose shape is not known beforehand."""

from collections.abc import Collection

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.games.base import Cell
from pyreason.views.sheet import Grid, legend, solutions

_MOST_COLUMNS = 12


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    places, items = ({cell[side] for cell in sheet.cells} for side in (0, 1))
    grid = Grid(sheet.cells, changed, rows_are_places=len(places) > max(len(items), _MOST_COLUMNS))
    return Group(*solutions(sheet), Text(), grid, legend(changed))
