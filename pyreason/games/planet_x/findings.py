"""What a Planet X sheet says beyond its cells: the theories that are safe."""

from typing import Any

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.games.planet_x.events import Theory
from pyreason.games.planet_x.game import planet_x


def extra_fields(sheet: Sheet) -> dict[str, Any]:
    return {"safe_theories": [{"place": mark.place, "item": mark.item} for mark in safe_theories(sheet)]}


def safe_theories(sheet: Sheet) -> list[Mark]:
    """Those that are proved, unless a review has already shown the sector."""
    points = planet_x(sheet.log.game).board.points
    shown = {str(event.sector) for event in sheet.log.events() if isinstance(event, Theory) and event.right}
    proved = (mark for mark in sheet.cells.values() if mark.state == "yes")
    return [mark for mark in proved if mark.item in points and mark.place not in shown]
