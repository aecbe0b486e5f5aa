"""Jobs in, their results out in order: on this machine's cores, or on a Dask cluster."""

import logging
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from pyreason.errors import LimitError, LogError

Result = TypeVar("Result")
Job = Callable[[], Result]

SECONDS_TO_WAIT = 10
"""For a scheduler to answer, and for its first or next worker."""


def cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def on_cores(jobs: Iterable[Job[Result]], workers: int) -> Iterator[Result]:
    import joblib

    # joblib replaces a worker that has grown by 300 MB, between two jobs. Nothing is lost, so that is no news.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    pool = joblib.Parallel(workers, batch_size=1, return_as="generator", initializer=_end_with, initargs=(os.getpid(),))
    results = pool(joblib.delayed(job)() for job in jobs)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the warning is silenced)
            yield result
    except BrokenExecutor:
        raise LimitError("a worker was ended, perhaps at the machine's limit on memory; try fewer --workers") from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that an interrupt cancels
            results.close()


def _end_with(parent: int) -> None:
    """A worker of joblib's would otherwise outlive a process that is killed."""
    import psutil

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def on_cluster(jobs: Iterator[Job[Result]], address: str, resized: Callable[[int], None]) -> Iterator[Result]:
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
            resized(threads := _threads(client, address))
            futures.extend(client.submit(job, pure=False) for job in islice(jobs, max(0, 2 * threads - len(futures))))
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
