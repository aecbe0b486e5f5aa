"""A match is one header, a strategy for each seat, and a seed. That fixes how all its games go, on any machine.

`run` plays them, here or on workers. The rows of an unfinished run are kept in the cache, so that the same command goes
on where it stopped.
"""

import hashlib
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import starmap
from math import ceil, inf
from pathlib import Path
from threading import get_ident
from typing import Any, NamedTuple

from pyreason import cache
from pyreason.arena.entrants import Entrant, blaming
from pyreason.arena.workers import cores, on_cluster, on_cores
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules
from pyreason.errors import LogError
from pyreason.limits import DEFAULT_SECONDS, time_limit
from pyreason.logs.header import Field, Header
from pyreason.model.game import Game
from pyreason.play.host import Host, Played, Row, Seeds
from pyreason.progress import progress

_SECONDS_A_BATCH = 1.0
_SECONDS_BEFORE_WORKERS = 2.0  # a run that ends sooner would only be slowed by starting them
_MOST_GAMES_A_BATCH = 2000
FORMAT = 1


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

    def seating(self, game: int) -> tuple[int, list[int]]:
        """The deal that a game is played on, and the entrant in each seat. Games, deals and entrants count from 1."""
        seats = len(self.entrants)
        deal, shift = divmod(game - 1, seats) if self.rotate else (game - 1, 0)
        return deal + 1, [(seat - shift) % seats + 1 for seat in range(seats)]

    def play(self, game: int) -> Played:
        """Any one game, without those before it."""
        return self._play(self.host, game)

    def rows(self, games: range) -> list[Row]:
        host = self.host
        return [row for game in games for row in self.rows_of(game, self._play(host, game))]

    def rows_of(self, game: int, played: Played) -> list[Row]:
        deal, seated = self.seating(game)
        rows = []
        for seat, (number, result) in enumerate(zip(seated, played.rows(), strict=True), 1):
            label = self.entrants[number - 1].label
            rows.append({"game": game, "deal": deal, "seat": seat, "entrant": number, "strategy": label, **result})
        return rows

    def _play(self, host: Host, game: int) -> Played:
        deal, seated = self.seating(game)
        # What a strategy prints must not get into a log, JSON or a report.
        try:
            with time_limit(self.seconds), blaming(self.entrants), redirect_stdout(sys.stderr):
                return host.play(Seeds(self.seed, deal), [self.entrants[number - 1].make() for number in seated])
        except RuleError:
            raise
        except LogError as error:
            raise LogError(f"{error.cause} ({self._where(game)})", error.line, error.source) from error.__cause__
        except Exception as error:  # from a class that was given in Python, whose author wants the traceback
            error.add_note(self._where(game))
            raise

    def _where(self, game: int) -> str:
        return f"in game {game} of {self.venue.name}, seed {self.seed}{', seats rotated' if self.rotate else ''}"

    def digest(self) -> str | None:
        """A hash that two matches share only if they give the same rows. None if that cannot be told."""
        identities = [each.identity for each in self.entrants]
        header = [(field.key, field.value) for field in self.venue.fields]
        parts = (
            _code_digest(),
            self.venue.name,
            header,
            self.venue.rules.digest,
            identities,
            self.seed,
            self.rotate,
        )
        return None if None in identities else hashlib.sha256(ascii(parts).encode()).hexdigest()


@lru_cache
def _code_digest() -> str:
    """The version would not do: in a checkout, a referee or a strategy may be edited between two runs."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@lru_cache(maxsize=8)
def _host(venue: Venue, thread: int) -> Host:
    """A Dask worker may have several threads, and a referee's solvers are not to be shared among them."""
    return Host.of(venue.kind).set_up(venue.kind(venue.name, Header(venue.fields), venue.rules), venue.players)


class Batch(NamedTuple):
    games: range
    rows: list[Row]


class Journal:
    """An entry of the cache for each batch, by its first game. A match without a digest keeps none."""

    def __init__(self, digest: str | None) -> None:
        self._digest = digest

    def batches(self, games: int, first: int = 1) -> Iterator[Batch]:
        """From game number `first` to the next gap, or to game number `games`."""
        while first <= games and (batch := cache.load("games", self._digest, first)):
            kept = range(first, min(batch.games.stop, games + 1))
            yield Batch(kept, [row for row in batch.rows if row["game"] in kept])
            first = kept.stop

    def keep(self, batch: Batch) -> None:
        if self._digest:
            cache.store(batch, "games", self._digest, batch.games.start)

    def discard(self, games: int) -> None:
        """Unless a longer run of the same match is still to be finished."""
        kept = [batch.games for batch in self.batches(games + 1)]
        for batch in kept if kept and kept[-1][-1] <= games else ():
            cache.discard("games", self._digest, batch.start)


def run(
    match: Match,
    games: int,
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    keep: bool = False,
    first: int = 1,
) -> Iterator[Row]:
    """Games `first` to `games`. `workers` are processes, by default one a core; `scheduler` is a Dask address.

    With `keep` the match is part of a longer run, which discards its journal when all is done.
    """
    journal, done = Journal(match.digest()), first - 1
    with progress("Playing games", games) as advance:
        for batch in journal.batches(games, first):
            done = batch.games[-1]
            yield from batch.rows
        for batch in _play(match, range(done + 1, games + 1), workers, scheduler):
            if keep or batch.games[-1] < games:
                journal.keep(batch)
            advance(batch.games[-1])
            yield from batch.rows
    if not keep:
        journal.discard(games)


class _Pace:
    """Cuts the games into batches that take about the same time, however long a game is."""

    def __init__(self, games: range) -> None:
        self.left, self._size, self.workers = games, 1, 1

    def __iter__(self) -> Iterator[range]:
        while self.left:
            size = min(self._size, ceil(len(self.left) / self.workers))
            batch, self.left = self.left[:size], self.left[size:]
            yield batch

    def share_among(self, workers: int) -> None:
        self.workers = workers

    def took(self, batch: Batch, seconds: float) -> Batch:
        fitting = int(len(batch.games) * _SECONDS_A_BATCH / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 10 * len(batch.games), _MOST_GAMES_A_BATCH))
        return batch


def _timed(match: Match, games: range) -> tuple[Batch, float]:
    start = time.perf_counter()
    return Batch(games, match.rows(games)), time.perf_counter() - start


def _play(match: Match, games: range, workers: int | None, scheduler: str | None) -> Iterator[Batch]:
    """The first game is always played here: it finds bad input early, and fills the cache that workers read."""
    pace, start = _Pace(games), None
    patience = 0 if scheduler else {None: _SECONDS_BEFORE_WORKERS, 1: inf}.get(workers, 0)
    for batch in pace:
        yield pace.took(*_timed(match, batch))
        start = start or time.perf_counter()
        if time.perf_counter() - start >= patience:
            break
    if pace.left:
        pace.share_among(workers or cores())
        jobs = (partial(_timed, match, batch) for batch in pace)
        results = on_cluster(jobs, scheduler, pace.share_among) if scheduler else on_cores(jobs, pace.workers)
        yield from starmap(pace.took, results)
