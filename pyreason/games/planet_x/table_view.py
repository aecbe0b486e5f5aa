"""A game of Planet X in play, in a terminal: the sky with the time track, and the score."""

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
    catalogue, now = table.puzzle.catalogue, table.agenda.time
    times = range(now, now + catalogue.board.size)
    sectors = [time % catalogue.board.size + 1 for time in times]
    visible, comets = table.views[table.agenda.turn or 0].standing.sky, catalogue.rulebook.comet_sectors
    events = {time: "T" for time in times[1:] if time % catalogue.rulebook.scoring.interval == 0}
    events |= {time: events.get(time, "") + name for name, time in catalogue.board.conferences.items() if time > now}

    def row(label: str, cells: list[str], style: str = "") -> Text:
        line = say(label.ljust(_LABEL))
        for sector, cell in zip(sectors, cells, strict=True):
            line.append_text(say(cell.rjust(_CELL), style if sector in visible else "dim"))
        line.rstrip()
        return line

    pawns = zip(table.players, table.agenda.times, strict=True)
    rows = [
        row("sky", ["###" if sector in visible else "." for sector in sectors], "cyan"),
        row("sector", [str(sector) for sector in sectors], "bold"),
        row("comets", ["*" * (sector in comets) for sector in sectors]),
        row("time", [str(time) for time in times]),
        row("events", [events.get(time, "") for time in times]),
        *(row(player, ["@" * (pawn == time) for time in times], "bold") for player, pawn in pawns),
    ]
    shown = {event.sector: event.object for event in table.public if isinstance(event, Theory) and event.right}
    waiting = [f"{theory.sector} ({theory.player})" for theory in table.face_down.values()]
    scores = zip(table.players, table.procedure.scores(), strict=True)
    rows.append(say(f"Score: {', '.join(f'{player} {score.total}' for player, score in scores)}"))
    if shown:
        rows.append(say(f"Shown by reviews: {', '.join(f'{sector} {shown[sector]}' for sector in sorted(shown))}"))
    if waiting:
        rows.append(say(f"Face down: {', '.join(waiting)}"))
    return Group(Text(), *rows, say("# visible   * may hold a comet   T theory phase   X conference", "dim"))


def score_table(table: Table) -> RenderableType:
    grid = Grid("", box=box.HORIZONTALS, show_edge=False, safe_box=False)
    for heading in ("theories", "first on a sector", "Planet X", "total"):
        grid.add_column(heading, justify="right")
    for player, score in zip(table.players, table.procedure.scores(), strict=True):
        grid.add_row(say(player), *map(str, (score.theories, score.bonuses, score.locate, score.total)))
    return grid


def final_score(table: Table) -> RenderableType:
    winners = [player for player, score in zip(table.players, table.procedure.scores(), strict=True) if score.won]
    verdict = f"{listing(winners)} share the win." if winners[1:] else f"The winner: {''.join(winners) or 'nobody'}."
    sky = say(f"The map: {table.puzzle.described()}")
    return Group(Text(), sky, Text(), score_table(table), Text(), say(verdict, "bold green"))
