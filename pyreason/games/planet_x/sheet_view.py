"""The Planet X sheet: a row a sector, the theories that are safe, the time track, and where Planet X may be."""

from collections.abc import Collection

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.errors import LogError
from pyreason.games.planet_x.findings import safe_theories
from pyreason.games.planet_x.track import time_track
from pyreason.model.game import Cell
from pyreason.model.log import Log
from pyreason.views.sheet import Grid, legend, solutions
from pyreason.views.terminal import say


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    safe = ", ".join(f"{mark.place} {mark.item}" for mark in safe_theories(sheet))
    return Group(
        *solutions(sheet, "Likeliest places for Planet X", "map"),
        say(f"Safe theories: {safe}", "bold") if safe else say("No theory is safe."),
        say(_track_in_words(sheet.log)),
        Text(),
        Grid(sheet.cells, changed, rows_are_places=True),
        legend(changed),
    )


def _track_in_words(log: Log) -> str:
    try:
        track = time_track(log)
    except LogError as error:  # a fault in the rules of play takes nothing from the sheet
        return f"No time track: {error.cause}."
    alone = len(track.times) == 1
    times = ", ".join(str(time) if alone else f"{player} {time}" for player, time in track.times.items())
    parts = [f"{track.next_turn} to move."] if track.next_turn and not alone else []
    parts += [f"Time: {times}."]
    parts += [f"Visible: sectors {track.sky[0]} to {track.sky[-1]}."] if track.sky else []
    parts += ["Planet X is found."] if track.finder else []
    return " ".join(parts)
