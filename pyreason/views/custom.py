"""The sheet of a user's own game, whose shape is not known beforehand."""

from collections.abc import Collection

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.games.base import Cell
from pyreason.limits import MAX_SECRETS
from pyreason.views.sheet import Grid, accuracy, legend, solutions
from pyreason.views.terminal import say

_MOST_COLUMNS = 12


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    places, items = ({cell[side] for cell in sheet.cells} for side in (0, 1))
    grid = Grid(sheet.cells, changed, rows_are_places=len(places) > max(len(items), _MOST_COLUMNS))
    secrets = sheet.secrets
    if secrets.number is None and not any(
        secret.p > 0.01 for secret in secrets.likeliest
    ):  # any five would be arbitrary
        head = [say(f"Over {MAX_SECRETS:,} solutions are possible.", "bold"), accuracy(sheet)]
        return Group(*head, Text(), grid, legend(changed))
    return Group(*solutions(sheet), Text(), grid, legend(changed))
