"""Plays a match's games, here or on workers, and hands the rows back in order as they come."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import chain

from pyreason.arena.journal import Batch, Journal
from pyreason.arena.loop import Row
from pyreason.arena.match import Match
from pyreason.arena.workers import cores, on_cluster, on_cores
from pyreason.progress import progress

_SECONDS_A_BATCH = 1.0
_SECONDS_BEFORE_WORKERS = 2.0  # a run that ends sooner would only be slowed by starting them
_MOST_GAMES_A_BATCH = 2000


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
        self._left = games
        self._size = 1
        self.workers = 1

    def __bool__(self) -> bool:
        return bool(self._left)

    def __iter__(self) -> Iterator[range]:
        while self._left:
            size = self._size if self.workers == 1 else min(self._size, -(-len(self._left) // self.workers))
            batch, self._left = self._left[:size], self._left[size:]
            yield batch

    def share_among(self, workers: int) -> None:
        self.workers = workers

    def took(self, games: int, seconds: float) -> None:
        fitting = int(games * _SECONDS_A_BATCH / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 10 * games, _MOST_GAMES_A_BATCH))


def _timed(match: Match, games: range) -> tuple[Batch, float]:
    start = time.perf_counter()
    return Batch(games, match.rows(games)), time.perf_counter() - start


def _play(match: Match, games: range, workers: int | None, scheduler: str | None) -> Iterator[Batch]:
    pace = _Pace(games)
    patience = 0.0 if workers or scheduler else _SECONDS_BEFORE_WORKERS
    here = _here(match, pace, float("inf") if workers == 1 and not scheduler else patience)
    for batch, seconds in chain(here, _elsewhere(match, pace, workers, scheduler)):
        pace.took(len(batch.games), seconds)
        yield batch


def _here(match: Match, pace: _Pace, seconds: float) -> Iterator[tuple[Batch, float]]:
    """Always the first game: it finds bad input early, and fills the cache that workers read."""
    start = None
    for games in pace:
        yield _timed(match, games)
        start = start or time.perf_counter()
        if time.perf_counter() - start >= seconds:
            return


def _elsewhere(match: Match, pace: _Pace, workers: int | None, scheduler: str | None) -> Iterator[tuple[Batch, float]]:
    jobs = (partial(_timed, match, games) for games in pace)
    if scheduler and pace:
        yield from on_cluster(jobs, scheduler, pace.share_among)
    elif pace:
        pace.share_among(workers or cores())
        yield from on_cores(jobs, pace.workers)
