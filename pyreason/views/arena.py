"""A match's summary in the terminal."""

from rich.console import Group, RenderableType
from rich.table import Table

from pyreason.arena.match import Match
from pyreason.arena.statistics import Summary
from pyreason.views.terminal import plural, say


def render_summary(match: Match, summary: Summary) -> RenderableType:
    measures = list(dict.fromkeys(name for each in summary.standings for name in each.means() if name != "rounds"))
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column("entrant" if match.rotate else "seat", overflow="fold")
    table.add_column("strategy", overflow="fold")
    for heading in ("wins", "95% interval", *(name.replace("_", " ") for name in measures)):
        table.add_column(say(heading), justify="right", overflow="fold")
    for number, standing in enumerate(summary.standings):
        wins, means = standing.wins, standing.means()
        cells = [str(number + 1) if match.rotate else match.venue.players[number], standing.strategy]
        cells += [f"{wins.mean:.1%}", f"{wins.low:.1%} to {wins.high:.1%}"]
        cells += [f"{means[name]:.2f}" if name in means else "" for name in measures]
        table.add_row(*map(say, cells))
    title = f"{plural(summary.games, 'game')} of {match.venue.game}, seed {match.seed}"
    title += f"{', seats rotated' if match.rotate else ''}: {summary.mean_rounds:.2f} rounds on average"
    unwon = [say(f"Nobody won {plural(summary.without_a_winner, 'game')}.")] if summary.without_a_winner else []
    return Group(say(title), table, *unwon)
