"""A match is one header, a strategy for each seat, and a seed. That fixes how all its games go, on any machine."""

import hashlib
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from threading import get_ident
from typing import Any

from pyreason.arena.entrants import Entrant, blaming
from pyreason.arena.workers import Series
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules
from pyreason.errors import LogError
from pyreason.limits import DEFAULT_SECONDS, time_limit
from pyreason.logs.header import Field, Header
from pyreason.model.game import Game
from pyreason.play.host import Host, Played, Row, Seeds


@dataclass(frozen=True)
class Venue:
    """All that a `Host` is made from, as plain data."""

    kind: type[Game[Any]]
    name: str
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

    @property
    def host(self) -> Host:
        return _host(self.venue, get_ident())

    @property
    def title(self) -> str:
        title = f"{self.venue.name}, seed {self.seed}"
        return f"{title}, seats rotated" if self.rotate else title

    def seating(self, game: int) -> tuple[int, list[int]]:
        """The deal that a game is played on, and the entrant in each seat. Games, deals and entrants count from 1."""
        seats = len(self.entrants)
        deal, shift = divmod(game - 1, seats) if self.rotate else (game - 1, 0)
        return deal + 1, [(seat - shift) % seats + 1 for seat in range(seats)]

    def play(self, game: int, host: Host | None = None) -> Played:
        """Any one game, without those before it. To pass the `host` saves looking it up for each of many."""
        host = host or self.host
        deal, seated = self.seating(game)
        try:
            # What a strategy prints must not get into a log, JSON or a report.
            with time_limit(self.seconds), blaming(self.entrants), redirect_stdout(sys.stderr):
                return host.play(Seeds(self.seed, deal), [self.entrants[number - 1].make() for number in seated])
        except RuleError:
            raise
        except Exception as error:
            where = f"in game {game} of {self.title}"
            if isinstance(error, LogError):
                raise LogError(f"{error.cause} ({where})", error.line, error.source) from error.__cause__
            error.add_note(where)  # it is from a class that was given in Python, whose author wants the traceback
            raise

    def rows(self, games: range) -> list[Row]:
        """Where all seats have the same strategy, the rotations of a deal are one game, which is played once."""
        seats = len(self.entrants)
        play = lru_cache(maxsize=1)(partial(self.play, host=self.host))
        copies = seats if self.rotate and self.entrants.count(self.entrants[0]) == seats else 1
        return [row for game in games for row in self.rows_of(game, play(game - (game - 1) % copies))]

    def rows_of(self, game: int, played: Played) -> list[Row]:
        deal, seated = self.seating(game)
        rows = []
        for seat, (number, result) in enumerate(zip(seated, played.rows(), strict=True), 1):
            label = self.entrants[number - 1].label
            rows.append({"game": game, "deal": deal, "seat": seat, "entrant": number, "strategy": label, **result})
        return rows

    def series(self, games: int) -> Series:
        """The match's first games, with a digest that only a match with the same rows shares."""
        seats = [each.identity for each in self.entrants]
        venue = self.venue
        header = [(field.key, field.value) for field in venue.fields]
        parts = _code_digest(), venue.name, header, venue.rules.digest, seats, self.seed, self.rotate
        return Series(games, self.rows, None if None in seats else hashlib.sha256(ascii(parts).encode()).hexdigest())


@lru_cache
def _code_digest() -> str:
    """A hash of the package's source. The version would not do, as a checkout may be edited between two runs."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@lru_cache(maxsize=8)
def _host(venue: Venue, thread: int) -> Host:
    """A Dask worker may have several threads, and a referee's solvers are not to be shared among them."""
    return Host.of(venue.kind).set_up(venue.kind(venue.name, Header(venue.fields), venue.rules), venue.players)
