"""The Planet X sheet: a row a sector, the theories that are safe, and where Planet X may be."""

from collections.abc import Collection

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.games.base import Cell
from pyreason.games.planet_x.findings import safe_theories
from pyreason.views.sheet import Grid, legend, solutions
from pyreason.views.terminal import say


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    safe = ", ".join(f"{mark.place} {mark.item}" for mark in safe_theories(sheet))
    return Group(
        *solutions(sheet, "Likeliest places for Planet X", "map"),
        say(f"Safe theories: {safe}", "bold") if safe else say("No theory is safe."),
        Text(),
        Grid(sheet.cells, changed, rows_are_places=True),
        legend(changed),
    )
