"""Plays a match's games, here or on workers, and hands the rows back in order as they come.

The rows of an unfinished run are kept in the cache, so that the same command goes on where it stopped.
"""

import time
from collections.abc import Iterator
from functools import partial
from itertools import starmap
from math import ceil, inf
from typing import NamedTuple

from pyreason import cache
from pyreason.arena.match import Match
from pyreason.arena.workers import cores, on_cluster, on_cores
from pyreason.play.host import Row
from pyreason.progress import progress

_SECONDS_A_BATCH = 1.0
_SECONDS_BEFORE_WORKERS = 2.0  # a run that ends sooner would only be slowed by starting them
_MOST_GAMES_A_BATCH = 2000
FORMAT = 1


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
