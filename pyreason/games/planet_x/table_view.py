"""A game of Planet X in play, in a terminal: the sky with the time track, and the score at the end."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from pyreason.games.planet_x.arena.table import Table
from pyreason.games.planet_x.events import Theory
from pyreason.logs.words import listing
from pyreason.views.terminal import say

_LABEL, _CELL = 9, 3


def sky_and_track(table: Table) -> RenderableType:
    """One lap of the ring, cut where the rearmost pawn stands, so that time runs from left to right."""
    atlas, now = table.puzzle.atlas, table.time
    times = range(now, now + atlas.board.size)
    sectors = [time % atlas.board.size + 1 for time in times]
    visible, comets = table.views[table.order()[0]].standing.sky, atlas.rulebook.comet_sectors
    events = {time: "T" for time in times[1:] if time % atlas.rulebook.scoring.interval == 0}
    events |= {time: events.get(time, "") + name for name, time in atlas.board.conferences.items() if time > now}

    def row(label: str, cells: list[str], style: str = "") -> Text:
        line = say(label.ljust(_LABEL))
        for sector, cell in zip(sectors, cells, strict=True):
            line.append_text(say(cell.rjust(_CELL), style if sector in visible else "dim"))
        line.rstrip()
        return line

    rows = [
        row("sky", ["###" if sector in visible else "." for sector in sectors], "cyan"),
        row("sector", [str(sector) for sector in sectors], "bold"),
        row("comets", ["*" * (sector in comets) for sector in sectors]),
        row("time", [str(time) for time in times]),
        row("events", [events.get(time, "") for time in times]),
        *(row(view.player, ["@" * (view.turn.time == time) for time in times], "bold") for view in table.views),
    ]
    shown = {event.sector: event.object for event in table.public if isinstance(event, Theory) and event.right}
    waiting = [f"{theory.sector} ({theory.player})" for _, theory in table.face_down]
    if shown:
        rows.append(say(f"Shown by reviews: {', '.join(f'{sector} {shown[sector]}' for sector in sorted(shown))}"))
    if waiting:
        rows.append(say(f"Face down: {', '.join(waiting)}"))
    return Group(Text(), *rows, say("# visible   * may hold a comet   T theory phase   X conference", "dim"))


def final_score(table: Table) -> RenderableType:
    grid = Grid("", box=box.HORIZONTALS, show_edge=False, safe_box=False)
    for heading in ("theories", "first on a sector", "Planet X", "total"):
        grid.add_column(heading, justify="right")
    for player, score in zip(table.players, table.scores, strict=True):
        grid.add_row(say(player), *map(str, (score.theories, score.bonuses, score.locate, score.total)))
    sky = ", ".join(f"{sector} {name}" for sector, name in enumerate(table.puzzle.objects, 1))
    winners = [table.players[seat] for seat in table.winners()]
    verdict = f"The winner: {winners[0]}." if len(winners) == 1 else f"A tie between {listing(winners)}."
    return Group(Text(), say(f"The map: {sky}"), Text(), grid, Text(), say(verdict, "bold green"))
