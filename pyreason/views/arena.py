"""A match's summary in the terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table

from pyreason.arena.match import Match
from pyreason.arena.statistics import Summary
from pyreason.views.terminal import plural, say

_MOST_MEASURES_BESIDE = 3


def render_summary(match: Match, summary: Summary) -> RenderableType:
    standings = summary.standings
    role = "entrant" if match.rotate else "seat"
    seats = [str(number + 1) if match.rotate else match.venue.players[number] for number in range(len(standings))]
    measures = {
        name.replace("_", " "): [f"{each.means()[name]:.2f}" if name in each.means() else "" for each in standings]
        for name in dict.fromkeys(name for each in standings for name in each.means() if name != "rounds")
    }
    columns = {
        role: seats,
        "strategy": [each.strategy for each in standings],
        "wins": [f"{each.wins.mean:.1%}" for each in standings],
        "95% interval": [f"{each.wins.low:.1%} to {each.wins.high:.1%}" for each in standings],
    }
    title = f"{plural(summary.games, 'game')} of {match.venue.name}, seed {match.seed}"
    title += f"{', seats rotated' if match.rotate else ''}: {summary.mean_rounds:.2f} rounds on average"
    parts: list[RenderableType] = [say(title)]
    if len(measures) <= _MOST_MEASURES_BESIDE:
        parts.append(_table([*columns.items(), *measures.items()], labels=2))
    else:
        by_seat = [("on average", list(measures)), *zip(seats, zip(*measures.values(), strict=True), strict=True)]
        parts += [_table(list(columns.items()), labels=2), say(""), _table(by_seat, labels=1)]
    if summary.without_a_winner:
        parts.append(say(f"Nobody won {plural(summary.without_a_winner, 'game')}."))
    return Group(*parts)


def _table(columns: Sequence[tuple[str, Sequence[str]]], labels: int) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for number, (heading, _) in enumerate(columns):
        table.add_column(say(heading), justify="left" if number < labels else "right", overflow="fold")
    for cells in zip(*(cells for _, cells in columns), strict=True):
        table.add_row(*map(say, cells))
    return table
