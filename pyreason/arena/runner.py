"""Plays a match's games, here or on workers, and hands the rows back in order as they come."""

import time
import warnings
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from itertools import chain, islice
from typing import Any

from pyreason.arena.journal import Batch, Journal
from pyreason.arena.loop import Row
from pyreason.arena.match import Match
from pyreason.errors import LimitError, LogError
from pyreason.progress import progress

_SECONDS_A_BATCH = 1.0
_SECONDS_BEFORE_WORKERS = 2.0  # a run that ends sooner would only be slowed by starting them
_MOST_GAMES_A_BATCH = 2000
_SECONDS_TO_CONNECT = 10


def run(
    match: Match, games: int, workers: int | None = None, scheduler: str | None = None, *, keep: bool = False
) -> Iterator[Row]:
    """Games 1 to `games`. `workers` are processes, by default one a core; `scheduler` is a Dask cluster's address.

    With `keep` the match is part of a longer run, which discards its journal when all is done.
    """
    journal, done = Journal(match.digest()), 0
    with progress("Playing games", games) as advance:
        for batch in journal.batches(games):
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
    elsewhere = _on_cluster(match, pace, scheduler) if scheduler else _on_cores(match, pace, workers)
    for batch, seconds in chain(here, elsewhere):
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


def _on_cores(match: Match, pace: _Pace, workers: int | None) -> Iterator[tuple[Batch, float]]:
    if not pace:
        return
    import joblib

    pace.workers = workers or joblib.cpu_count()
    parallel = joblib.Parallel(pace.workers, batch_size=1, return_as="generator")
    results = parallel(joblib.delayed(_timed)(match, games) for games in pace)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the warning is silenced)
            yield result
    except BrokenExecutor:
        raise LimitError("a worker was ended, perhaps at the machine's limit on memory; try fewer --workers") from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that an interrupt cancels
            results.close()


def _on_cluster(match: Match, pace: _Pace, address: str) -> Iterator[tuple[Batch, float]]:
    """Not through joblib, which would play here instead if the cluster had only one thread at the start."""
    with _dask_client(address) as client:
        futures: deque[Any] = deque()
        while pace or futures:
            pace.workers = max(1, sum(client.nthreads().values()))
            for games in islice(pace, max(0, 2 * pace.workers - len(futures))):
                futures.append(client.submit(_timed, match, games, pure=False))
            yield futures.popleft().result()


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise LogError('a scheduler needs Dask: pip install "pyreason-games[dask]"') from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise LogError(f"no Dask scheduler answers at {address}: {error}") from None
