"""A match: one header, a strategy a seat, and a seed. It says how every one of its games goes, on any machine."""

import hashlib
import sys
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, lru_cache
from os import fspath
from pathlib import Path
from threading import get_ident
from typing import Any

from pyreason.arena.base import Referee, player_names
from pyreason.arena.entrants import Entrant, Seat, blaming, entrant, split_seats
from pyreason.arena.loop import Row, State, play_out
from pyreason.arena.seeds import Seeds
from pyreason.engine.rules.files import Rules
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_spec
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import DEFAULT_SECONDS, MAX_PLAYERS, check_size, time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.header import Field, Header
from pyreason.logs.lines import Line
from pyreason.model.game import Game
from pyreason.model.spec import GameSpec


@dataclass(frozen=True)
class Venue:
    """All that a referee is made from, as plain data."""

    spec: GameSpec
    fields: tuple[Field, ...]
    rules: Rules
    players: tuple[str, ...]
    folder: Path
    """Where the paths in its header start."""


@dataclass(frozen=True)
class Match:
    venue: Venue
    entrants: tuple[Entrant, ...]
    seed: int
    rotate: bool = False
    """Play each deal once for every seat, moving the strategies one seat on each time."""
    seconds: float = DEFAULT_SECONDS
    """The most that one game may take."""

    @classmethod
    def of(
        cls,
        game: str,
        seats: Iterable[Seat] | str,
        seed: int = 0,
        *,
        setup: StrPath | None = None,
        header: Mapping[str, str] | None = None,
        options: RuleOptions | None = None,
        rotate: bool = False,
        seconds: float = DEFAULT_SECONDS,
    ) -> "Match":
        """`setup` is a log's file, or text of several lines: a header, where `game:` and `players:` may be left out.

        The lines in `header` replace any of the set-up's that have their keys.
        """
        spec = find_spec(game)
        kind = spec.referee_class()
        entrants = tuple(entrant(seat, kind.strategies) for seat in split_seats(seats))
        if not entrants:
            raise LogError("name a strategy for each seat")
        check_size(len(entrants), MAX_PLAYERS, "players")
        with time_limit(seconds):
            venue = _venue(spec.name, kind, len(entrants), setup, header or {}, options or RuleOptions())
        return cls(venue, entrants, seed, rotate, seconds)

    @property
    def referee(self) -> Referee:
        return _referee(self.venue, get_ident())

    def seating(self, game: int) -> tuple[int, list[int]]:
        """(the deal, the entrant in each seat). Games, deals and entrants count from 1."""
        seats = len(self.entrants)
        deal, shift = divmod(game - 1, seats) if self.rotate else (game - 1, 0)
        return deal + 1, [(seat - shift) % seats + 1 for seat in range(seats)]

    def play(self, game: int) -> State:
        """Any one game, without those before it."""
        return self._play(self.referee, game)

    def rows(self, games: range) -> list[Row]:
        referee = self.referee
        return [row for game in games for row in self.rows_of(game, self._play(referee, game))]

    def rows_of(self, game: int, played: State) -> list[Row]:
        deal, seated = self.seating(game)
        rows = []
        for seat, (number, result) in enumerate(zip(seated, played.rows(), strict=True), 1):
            label = self.entrants[number - 1].label
            rows.append({"game": game, "deal": deal, "seat": seat, "entrant": number, "strategy": label, **result})
        return rows

    def _play(self, referee: Referee, game: int) -> State:
        deal, seated = self.seating(game)
        # What a strategy prints must not get into a log, JSON or a report.
        try:
            with time_limit(self.seconds), blaming(self.entrants), redirect_stdout(sys.stderr):
                state = referee.start(Seeds(self.seed, deal))
                play_out(state, [self.entrants[number - 1].make() for number in seated])
                return state
        except LogError as error:
            raise LogError(f"{error.cause} ({self._where(game)})", error.line, error.source) from error.__cause__
        except Exception as error:  # from a class that was given in Python, whose author wants the traceback
            error.add_note(self._where(game))
            raise

    def _where(self, game: int) -> str:
        return f"in game {game} of {self.venue.spec.name}, seed {self.seed}{', seats rotated' if self.rotate else ''}"

    def digest(self) -> str | None:
        """The same only for matches with the same rows. None if that cannot be told."""
        identities = [each.identity for each in self.entrants]
        header = [(field.key, field.value) for field in self.venue.fields]
        parts = (
            _code_digest(),
            self.venue.spec.name,
            header,
            self.venue.rules.digest,
            identities,
            self.seed,
            self.rotate,
        )
        return None if None in identities else hashlib.sha256(ascii(parts).encode()).hexdigest()


@cache
def _code_digest() -> str:
    """The version would not do: in a checkout, a referee or a strategy may be edited between two runs."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@lru_cache(maxsize=8)
def _referee(venue: Venue, thread: int) -> Referee:
    """A Dask worker may have several threads, and a referee's solvers are not to be shared among them."""
    return venue.spec.referee_class()(venue.spec.game(Header(venue.fields), venue.rules), venue.players)


def _venue(
    name: str, kind: type[Referee], seats: int, setup: StrPath | None, header: Mapping[str, str], options: RuleOptions
) -> Venue:
    if setup is None or (isinstance(setup, str) and "\n" in setup):
        folder = Path() if name in GAMES else Path(name).parent  # the user chose this file, so it may be anywhere
        game = _game_from_text(name, seats, setup or kind.default_header(name, seats), header, folder, options)
    else:
        folder = Path(setup).parent
        game = read_log(read_text(Path(setup)), fspath(setup), folder, options).game
        if header:
            public = "\n".join(field.line.text for field in game.header.fields if field.key not in kind.private_keys)
            game = _game_from_text(name, seats, public, header, folder, options)
    if Path(game.name).name != Path(name).name:
        raise LogError(f"the setup is a game of {game.name}, not of {name}")
    players = game.header.players()[0].names if game.header.get("players") else player_names(seats)
    if len(players) != seats:
        raise LogError(f"name a strategy for each of the setup's players: it has {len(players)}, not {seats}")
    fields = tuple(field for field in game.header.fields if field.key not in kind.private_keys)
    if game.spec.built_in and "players" in game.header_keys and not game.header.get("players"):  # played alone
        named = ", ".join(players)
        fields += (Field("players", named, Line(fields[-1].line.number + 1, f"players: {named}")),)
    return Venue(game.spec, fields, game.written, tuple(players), folder)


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
