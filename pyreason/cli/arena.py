"""Play simulated games between strategies. After an interrupt, the same command goes on where it stopped."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table

from pyreason.arena.match import FORMAT, Journal, Match
from pyreason.arena.match import run as run_match
from pyreason.arena.statistics import Summary
from pyreason.cli import DONE
from pyreason.cli.common import add_json, add_rule_options, positive_int, print_json, rule_options, show
from pyreason.errors import LimitError, LogError
from pyreason.files import replacing
from pyreason.games.matches import match_of
from pyreason.logs.names import Names
from pyreason.play.host import Row
from pyreason.views.export import csv_text
from pyreason.views.terminal import NUMBER, TEXT, plural, printable, say, tabulated

EXAMPLES = (
    "pyreason arena kripke-clue --seats unknown,random,random --games 2000 --seed 1",
    "pyreason arena clue --seats reasoning,unknown:show=random,unknown --games 12 --rotate",
    "pyreason arena kripke-clue --seats unknown,random,random --seed 1 --log 7 --as Bob",
)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help="a built-in game's name, or a rule file")
    add(
        "--seats",
        metavar="A,B,C",
        required=True,
        help="a strategy for each seat: NAME, FILE.lp or FILE.py:CLASS, then any :KEY=VALUE",
    )
    add("--games", metavar="N", type=positive_int, default=1000, help="how many to play (default: %(default)s)")
    add("--seed", metavar="S", type=int, default=0, help="decides every deal and choice (default: %(default)s)")
    add("--setup", metavar="LOG", help="take the deck, hands, board or roles from this log's header")
    add("--rotate", action="store_true", help="play each deal once for every seat, moving the strategies round")
    add("--workers", metavar="N", type=positive_int, help="processes to play in (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    output = parser.add_mutually_exclusive_group().add_argument
    output("--rows", metavar="FILE", type=Path, help="also write a CSV row for each seat in each game")
    output("--log", metavar="N", type=positive_int, help="only print game number N, as a log")
    output("--story", metavar="N", type=positive_int, help="only tell game number N, with nothing hidden")
    add("--as", metavar="PLAYER", dest="player", help="whose log: a name or a seat's number (default: a spectator's)")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)
    add_json(parser)


def run(arguments: Namespace) -> int:
    if arguments.player is not None and not arguments.log:
        raise LogError("--as goes with --log N")
    if arguments.rows and not arguments.rows.parent.is_dir():
        raise LogError("there is no such folder for --rows", source=str(arguments.rows.parent))
    match = match_of(
        arguments.game,
        arguments.seats,
        arguments.seed,
        setup=arguments.setup,
        options=rule_options(arguments),
        rotate=arguments.rotate,
        seconds=arguments.time_limit,
    )
    if arguments.log or arguments.story:
        _print_game(match, arguments)
        return DONE
    summary = Summary([entrant.label for entrant in match.entrants])
    rows = run_match(match, arguments.games, arguments.workers, arguments.scheduler, keep=True)
    try:
        for row in _writing(rows, arguments.rows) if arguments.rows else rows:
            summary.add(row)
    except (KeyboardInterrupt, LimitError, OSError):
        print(f"Stopped after {plural(summary.games, 'game')}. The same command goes on from there.", file=sys.stderr)
        raise
    show(summary, arguments.json, partial(render_summary, match))
    sys.stdout.flush()  # the games are kept until their result is out
    Journal(match.digest()).discard(arguments.games)
    return DONE


def _print_game(match: Match, arguments: Namespace) -> None:
    seat = None if arguments.player is None else _seat(arguments.player, match.venue.players)
    played = match.play(arguments.log or arguments.story)
    text = played.log(seat) if arguments.log else played.story()
    if arguments.json:
        print_json({"log" if arguments.log else "story": text})
    elif arguments.log:  # a file's format, whatever the locale
        sys.stdout.buffer.write(printable(text.rstrip("\n")).encode() + b"\n")
    else:
        print(printable(text.rstrip("\n")))


def _seat(text: str, players: tuple[str, ...]) -> int:
    numbers = {str(seat): player for seat, player in enumerate(players, 1) if str(seat) not in players}
    return players.index(numbers.get(text) or Names("player", players).find(text))


def _writing(rows: Iterable[Row], path: Path) -> Iterator[Row]:
    with replacing(path) as stream:
        for index, row in enumerate(rows):
            lines = [(*row.values(), FORMAT)] if index else [(*row, "format"), (*row.values(), FORMAT)]
            stream.write(csv_text(lines[0], lines[1:]).encode())
            yield row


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
    headings, cells = zip(*columns, strict=True)
    styles = [TEXT] * labels + [NUMBER] * (len(columns) - labels)
    return tabulated(zip(*cells, strict=True), *styles, headings=headings, box=None)
