"""Play simulated games between strategies. After an interrupt, the same command goes on where it stopped."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from rich.console import RenderableType

from pyreason.arena.match import Match
from pyreason.arena.statistics import Summary
from pyreason.arena.workers import playing
from pyreason.cli import DONE
from pyreason.cli.common import add_json, add_rule_options, positive_int, print_json, rule_options, show
from pyreason.errors import LimitError, LogError
from pyreason.files import check_output, replacing
from pyreason.games.matches import match_of
from pyreason.logs.names import Names
from pyreason.views.export import csv_text
from pyreason.views.terminal import NUMBER, TEXT, plural, printable, stacked, tabulated

_FORMAT = 1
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
    else:
        _play(match, arguments)
    return DONE


def _play(match: Match, arguments: Namespace) -> None:
    """The rows wait in a file without a name, so that a run which is killed leaves nothing behind."""
    summary = Summary([entrant.label for entrant in match.entrants])
    path = arguments.rows
    if path:
        check_output(path)
    with playing([match.series(arguments.games)], arguments.workers, arguments.scheduler) as batches:
        try:
            with tempfile.TemporaryFile() as draft:
                for _, rows in batches:
                    if path:
                        heading = [] if summary.games else [[*rows[0], "format"]]
                        draft.write(csv_text(heading + [[*row.values(), _FORMAT] for row in rows]).encode())
                    summary.add(rows)
                if path:
                    draft.seek(0)
                    with replacing(path) as stream:
                        shutil.copyfileobj(draft, stream)
        except (KeyboardInterrupt, LimitError, OSError):
            stopped = f"Stopped after {plural(summary.games, 'game')}."
            print(f"{stopped} The same command goes on from there.", file=sys.stderr)
            raise
        show(summary, arguments.json, partial(_render, match))
        sys.stdout.flush()  # the games are kept until their result is out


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
    numbers = {str(seat): player for seat, player in enumerate(players, 1)}
    return players.index(Names("player", players, numbers).find(text))


def _render(match: Match, summary: Summary) -> RenderableType:
    """A table of wins, with a row for each seat, and one of the game's other measures, with a column for each."""
    result = summary.to_dict()
    seats = result["seats"]
    names = [str(number) for number in range(1, len(seats) + 1)] if match.rotate else match.venue.players
    wins = (
        (name, seat["strategy"], f"{seat['win_rate']:.1%}", "{:.1%} to {:.1%}".format(*seat["ci"]))
        for name, seat in zip(names, seats, strict=True)
    )
    headings = ["entrant" if match.rotate else "seat", "strategy", "wins", "95% interval"]
    parts: list[RenderableType] = [
        f"{plural(summary.games, 'game')} of {match.title}: {result['mean_rounds']:.2f} rounds on average",
        tabulated(wins, TEXT, TEXT, NUMBER, NUMBER, headings=headings, box=None),
    ]
    means = [seat["means"] for seat in seats]
    if measures := dict.fromkeys(name for each in means for name in each if name != "rounds"):
        rows = (
            [name.replace("_", " "), *(f"{each[name]:.2f}" if name in each else "" for each in means)]
            for name in measures
        )
        parts += ["", tabulated(rows, TEXT, *[NUMBER] * len(names), headings=["on average", *names], box=None)]
    if drawn := summary.games - summary.with_a_winner:
        parts.append(f"Nobody won {plural(drawn, 'game')}.")
    return stacked(*parts)
