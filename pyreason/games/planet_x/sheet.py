"""What the Planet X sheet says beyond its cells: the theories that are safe, and the time track."""

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.engine.terms import name_term
from pyreason.errors import LogError
from pyreason.games.planet_x.events import Theory
from pyreason.games.planet_x.game import PlanetX
from pyreason.model.game import Cell

if TYPE_CHECKING:
    from pyreason.games.planet_x.track import TimeTrack
    from pyreason.views.sheet import Drawing


def safe_theories(sheet: Sheet) -> list[Mark]:
    """The theories that are proved, unless a review has shown the sector or I have no token left for them."""
    game = sheet.log.game
    theories = [event for event in sheet.log.events() if isinstance(event, Theory)]
    assert isinstance(game, PlanetX)
    shown = {theory.sector for theory in theories if theory.right}
    safe = {
        cell: mark
        for cell, mark in sheet.cells.items()
        if mark.state == "yes" and mark.item in game.board.points and cell[0] not in shown
    }
    if safe and game.me and any(theory.player == game.me for theory in theories):
        with suppress(LogError):  # a fault in the rules of play takes nothing from the sheet
            bars = _track(sheet).state.summary(name_term(game.me), "theory")["barred", 3]
            reasons = {cell: [bar[2] for bar in bars if bar[:2] == cell] for cell in safe}
            return [mark for cell, mark in safe.items() if reasons[cell] != ["no_token"]]
    return list(safe.values())


def extra_fields(sheet: Sheet) -> dict[str, Any]:
    return {"safe_theories": [{"place": mark.place, "item": mark.item} for mark in safe_theories(sheet)]}


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> "Drawing":
    from pyreason.views.sheet import Drawing, Grid, solutions  # JSON needs none of these
    from pyreason.views.terminal import say

    safe = ", ".join(f"{mark.place} {mark.item}" for mark in safe_theories(sheet))
    try:
        track = _track(sheet)
        standing = track.in_words()
        if len(track.times) > 1:
            standing += f" Times: {', '.join(f'{player} {time}' for player, time in track.times.items())}."
    except LogError as error:
        standing = f"No time track: {error.cause}."
    theories = say(f"Safe theories: {safe}", "bold") if safe else "No theory is safe."
    summary = [*solutions(sheet, "Likeliest places for Planet X", "map"), theories, standing]
    return Drawing(summary, [Grid.of(sheet.cells, changed, rows_are_places=True)])


def _track(sheet: Sheet) -> "TimeTrack":
    from pyreason.games.planet_x.track import TimeTrack  # the JSON of most sheets needs no referee

    return TimeTrack.of(sheet.log)
