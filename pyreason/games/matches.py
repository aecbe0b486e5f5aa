"""From the name of a game, a set-up and a strategy for each seat to a `Match`."""

from collections.abc import Iterable, Mapping, Sequence
from os import fspath
from pathlib import Path
from typing import Any

from pyreason.arena.entrants import Entrant, Seat, entrant, split_seats
from pyreason.arena.match import Match, Venue
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import DEFAULT_SECONDS, MAX_PLAYERS, check_size, time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.names import player_names
from pyreason.model.game import Game
from pyreason.play.host import Host


def match_of(
    game: str,
    seats: Iterable[Seat] | str,
    seed: int = 0,
    *,
    setup: StrPath | None = None,
    header: Mapping[str, str] | None = None,
    options: RuleOptions | None = None,
    rotate: bool = False,
    seconds: float = DEFAULT_SECONDS,
) -> Match:
    """`setup` is a log's file, or text of several lines: a header, where `game:` and `players:` may be left out.

    The lines in `header` replace any of the set-up's that have their keys.
    """
    name = find_game(game)
    kind = Host.of(game_class(name))
    entrants = tuple(entrant(seat, kind) for seat in split_seats(seats))
    if not entrants:
        raise LogError("name a strategy for each seat")
    check_size(len(entrants), MAX_PLAYERS, "players")
    with time_limit(seconds):
        set_up, folder = game_set_up(name, len(entrants), setup, header or {}, options or RuleOptions())
        return Match(_venue(name, kind, entrants, set_up, folder), entrants, seed, rotate, seconds)


def game_set_up(
    name: str, seats: int, setup: StrPath | None, header: Mapping[str, str], options: RuleOptions
) -> tuple[Game[Any], Path]:
    """The game, and where the paths in its header start. It has `seats` players, unless it names its own."""
    kind = Host.of(game_class(name))
    if setup is None or (isinstance(setup, str) and "\n" in setup):
        folder = Path() if name in GAMES else Path(name).parent  # the user chose this file, so it may be anywhere
        game = _game_from_text(name, seats, setup or kind.default_header(name, seats), header, folder, options)
    else:
        folder = Path(setup).parent
        game = read_log(read_text(Path(setup)), fspath(setup), folder, options).game
        if header:
            text = "\n".join(field.line.text for field in game.header.without(kind.private_keys).fields)
            game = _game_from_text(name, seats, text, header, folder, options)
    return game, folder


def _venue(name: str, kind: type[Host], entrants: Sequence[Entrant], game: Game[Any], folder: Path) -> Venue:
    seats = len(entrants)
    game.check_playable()
    if Path(game.name).name != Path(name).name:
        raise LogError(f"the setup is a game of {game.name}, not of {name}")
    for believed in {each.believes for each in entrants if each.believes}:
        game.remade(rules=game.written.with_house_rules(believed)).check_house_rules()
    public = game.header.without(kind.private_keys)
    players = public.seated.names or player_names(seats)
    if len(players) != seats:
        raise LogError(f"name a strategy for each of the setup's players: it has {len(players)}, not {seats}")
    if game.built_in and not public.get("players"):  # played alone
        public = public.plus(f"players: {', '.join(players)}")
    return Venue(type(game), game.name, public.fields, game.written, players, folder)


def _key(line: str) -> str:
    return line.partition(":")[0].strip().lower()


def _game_from_text(
    name: str, seats: int, text: str, header: Mapping[str, str], folder: Path, options: RuleOptions
) -> Game[Any]:
    kept = [line for line in text.strip().splitlines() if _key(line) not in map(_key, header)]
    lines = [*kept, *(f"{key}: {value}" for key, value in header.items())]
    usual = {"game": name, "players": ", ".join(player_names(seats))} if name in GAMES else {"game": Path(name).name}
    lines[:0] = [f"{key}: {value}" for key, value in usual.items() if key not in map(_key, lines)]
    source = "<setup>"
    try:
        return read_log("\n".join(lines), source, folder, options).game
    except LogError as error:
        raise LogError(error.cause) if error.source == source else error from None
