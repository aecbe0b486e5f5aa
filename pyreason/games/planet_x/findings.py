"""What a Planet X sheet says beyond its cells: the theories that are safe."""

from typing import Any

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.games.planet_x.events import Theory
from pyreason.games.planet_x.game import planet_x
from pyreason.games.planet_x.standing import Standing


def extra_fields(sheet: Sheet) -> dict[str, Any]:
    return {"safe_theories": [{"place": mark.place, "item": mark.item} for mark in safe_theories(sheet)]}


def safe_theories(sheet: Sheet) -> list[Mark]:
    """Those that are proved, unless a review has already shown the sector, or I have no token left for one."""
    game, events = planet_x(sheet.log.game), sheet.log.events()
    theories = [event for event in events if isinstance(event, Theory)]
    shown = {str(theory.sector) for theory in theories if theory.right}
    proved = (mark for mark in sheet.cells.values() if mark.state == "yes")
    safe = [mark for mark in proved if mark.item in game.board.points and mark.place not in shown]
    if game.me is None or all(theory.player != game.me for theory in theories):
        return safe
    standing = Standing(game.setup, game.players, game.me, events)
    return [mark for mark in safe if standing.bars(int(mark.place), mark.item) != ["no_token"]]
