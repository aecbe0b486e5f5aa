"""Long runs: games are cut into batches, which are played here, on this machine's cores, or on a Dask cluster."""

import gc
import logging
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice, starmap
from math import ceil, inf
from typing import Any, NamedTuple, TypeVar

from pyreason import cache
from pyreason.errors import LimitError, LogError
from pyreason.progress import progress

Result = TypeVar("Result")
Job = Callable[[], Result]

SECONDS_TO_WAIT = 10
"""For a scheduler to answer, and for its first or next worker."""
_SECONDS_BEFORE_WORKERS = 2.0  # a run that ends sooner would only be slowed by starting them
_BATCHES = 128
_BATCHES_ON_A_CLUSTER = 2048
_MOST_GAMES_A_BATCH = 2000

Rows = list[dict[str, Any]]


class Series(NamedTuple):
    """Games that are numbered from 1, and what plays some of them. Without a `digest`, none is kept in the cache."""

    games: int
    rows: Callable[[range], Rows]
    digest: str | None = None


@contextmanager
def playing(
    series: Sequence[Series], workers: int | None = None, scheduler: str | None = None
) -> Iterator[Iterator[tuple[int, Rows]]]:
    """Gives the rows in order, a batch at a time, each with the place of its series.

    `workers` are processes, by default one a core; `scheduler` is a Dask address. The batches are kept in the cache
    until the block ends without an error, so that the same run goes on where it stopped.
    """
    shares = ceil((_BATCHES_ON_A_CLUSTER if scheduler else _BATCHES) / len(series))
    batches: list[tuple[int, range]] = []
    for at, each in enumerate(series):
        games = range(1, each.games + 1)
        size = min(ceil(each.games / shares), _MOST_GAMES_A_BATCH)
        batches += ((at, games[start : start + size]) for start in range(0, each.games, size))

    def job(at: int, games: range) -> Job[Rows]:
        kept: Rows | None = cache.load("games", series[at].digest, games)
        return kept.copy if kept else partial(series[at].rows, games)

    def played() -> Iterator[tuple[int, Rows]]:
        done = 0
        for (at, games), rows in zip(batches, _results(starmap(job, batches), workers, scheduler), strict=True):
            if digest := series[at].digest:
                cache.store(rows, "games", digest, games)
            done += len(games)
            advance(done)
            yield at, rows

    with progress("Playing games", sum(each.games for each in series)) as advance:
        yield played()
    for at, games in batches:
        cache.discard("games", series[at].digest, games)


def _results(jobs: Iterator[Job[Result]], workers: int | None, scheduler: str | None) -> Iterator[Result]:
    """The first job is always run here: it finds bad input early, and fills the cache that workers read."""
    yield next(jobs)()
    if scheduler:
        yield from _on_cluster(jobs, scheduler)
    patience = time.monotonic() + {None: _SECONDS_BEFORE_WORKERS, 1: inf}.get(workers, 0)
    for job in jobs:
        if time.monotonic() < patience:
            yield job()
        else:
            yield from on_cores(chain([job], jobs), workers or cores())


def cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def on_cores(jobs: Iterable[Job[Result]], workers: int) -> Iterator[Result]:
    import joblib

    # joblib replaces a worker that has grown by 300 MB, between two jobs. Nothing is lost, so that is no news.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    pool = joblib.Parallel(workers, batch_size=1, return_as="generator", initializer=_start, initargs=(os.getpid(),))
    results = pool(joblib.delayed(job)() for job in jobs)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the warning is silenced)
            yield result
    except BrokenExecutor:
        raise LimitError("a worker was ended, perhaps at the machine's limit on memory; try fewer --workers") from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that an interrupt cancels
            results.close()


def _start(parent: int) -> None:
    """Set up a worker. It watches its parent, so that it does not live on if the parent is killed."""
    import psutil

    gc.set_threshold(100_000)  # games keep many objects, and leave few cycles

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(jobs: Iterator[Job[Result]], address: str) -> Iterator[Result]:
    """Run the jobs on Dask. joblib would run them here instead if the cluster had only one thread at the start."""
    try:
        import distributed
    except ImportError:
        raise LogError('a scheduler needs Dask: pip install "pyreason-games[dask]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)  # it logs tracebacks of what is reported here
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=SECONDS_TO_WAIT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LogError(f"no Dask scheduler answers at {address}: {error}") from None
    futures: deque[Any] = deque()
    try:
        while True:
            room = max(0, 2 * _threads(client, address) - len(futures))
            futures.extend(client.submit(job, pure=False) for job in islice(jobs, room))
            if not futures:
                return
            with suppress(TimeoutError):  # and look again whether anyone is left to play
                result = futures[0].result(timeout=1)
                futures.popleft()
                yield result
    except dask.KilledWorker:
        raise LimitError("Dask's workers keep ending in these games, perhaps at their limit on memory") from None
    except Exception as error:  # what a closed client raises depends on Dask's version
        if isinstance(error, CancelledError | OSError) or client.status != "running":
            raise LimitError(f"the Dask scheduler at {address} went away") from None
        raise
    finally:
        with suppress(OSError):
            client.close(timeout=SECONDS_TO_WAIT)


def _threads(client: Any, address: str) -> int:
    if client.status != "running":
        raise ConnectionError
    if threads := sum(client.nthreads(callback_timeout=SECONDS_TO_WAIT).values()):
        return int(threads)
    try:
        client.wait_for_workers(1, timeout=SECONDS_TO_WAIT)
    except TimeoutError:
        raise LimitError(f"the Dask cluster at {address} has had no worker for {SECONDS_TO_WAIT} s") from None
    return 1
