"""Plays a match's games, here or on workers, and hands the rows back in order as they come.

The rows of an unfinished run are kept in the cache, so that the same command goes on where it stopped.
"""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import starmap
from math import ceil, inf
from pathlib import Path
from typing import NamedTuple

from pyreason.arena.loop import Row
from pyreason.arena.match import Match
from pyreason.arena.workers import cores, on_cluster, on_cores
from pyreason.files import cache_folder, write_whole
from pyreason.progress import progress

_SECONDS_A_BATCH = 1.0
_SECONDS_BEFORE_WORKERS = 2.0  # a run that ends sooner would only be slowed by starting them
_MOST_GAMES_A_BATCH = 2000
FORMAT = 1
_SECONDS_KEPT = 30 * 24 * 3600  # for a run that nobody comes back to


class Batch(NamedTuple):
    games: range
    rows: list[Row]


class Journal:
    """A file a batch, named for its first game. Whatever is wrong with one only costs playing those games again."""

    def __init__(self, digest: str | None) -> None:
        self._digest = digest
        self._folder: Path | None = None
        with suppress(RuntimeError):  # there is no home folder
            self._folder = cache_folder() / "arena" / digest if digest else None

    def batches(self, games: int, first: int = 1) -> Iterator[Batch]:
        """From game number `first` to the next gap, or to game number `games`."""
        while first <= games and (batch := self._read(first)):
            kept = range(first, min(batch.games.stop, games + 1))
            yield Batch(kept, [row for row in batch.rows if row["game"] in kept])
            first = kept.stop

    def _read(self, first: int) -> Batch | None:
        if self._folder is None:
            return None
        try:
            stored = json.loads((self._folder / f"{first}.json").read_bytes())
            rows = [dict(zip(stored["columns"], values, strict=True)) for values in stored["rows"]]
            if (stored["format"], stored["match"], rows[0]["game"]) == (FORMAT, self._digest, first):
                return Batch(range(first, rows[-1]["game"] + 1), rows)
        except (OSError, ValueError, LookupError, TypeError):
            pass
        return None

    def keep(self, batch: Batch) -> None:
        if self._folder is None:
            return
        rows = [list(row.values()) for row in batch.rows]
        text = json.dumps({"format": FORMAT, "match": self._digest, "columns": list(batch.rows[0]), "rows": rows})
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._folder / f"{batch.games.start}.json", text)

    def discard(self, games: int) -> None:
        """Unless a longer run of the same match is still to be finished."""
        if self._folder is not None and not any(batch.games[-1] > games for batch in self.batches(games + 1)):
            shutil.rmtree(self._folder, ignore_errors=True)
            with suppress(OSError):
                for other in self._folder.parent.glob("[0-9a-f]" * 64):
                    if other.stat().st_mtime < time.time() - _SECONDS_KEPT:
                        shutil.rmtree(other)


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
