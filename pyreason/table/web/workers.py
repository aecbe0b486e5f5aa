"""Reasoning in other processes, so that a slow question holds up no entry, and can be stopped at any point."""

import time
from collections.abc import Callable
from threading import BoundedSemaphore
from typing import Any

from pyreason.engine.ground.sandbox import Worker, worker
from pyreason.errors import LimitError
from pyreason.limits import time_limit

MOST_AT_ONCE = 4
_SECONDS_TO_FINISH = 1.0
"""A job that nobody waits for may still have these, since the next one would otherwise wait for a new process."""
_SECONDS_OF_GRACE = 5.0
"""For a job to notice its own time limit, and say what it was doing."""


def _timed(seconds: float, job: Callable[[], Any]) -> Any:
    with time_limit(seconds):
        return job()


class Workers:
    """For one kind of job. The worker that was used last is used next, since it still has the log."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._idle: list[Worker] = []
        self._room = BoundedSemaphore(MOST_AT_ONCE)

    def run(self, hung_up: Callable[[], bool], job: Callable[[], Any]) -> Any:
        if not self._room.acquire(timeout=2 * _SECONDS_TO_FINISH):
            raise LimitError(f"the limit of {MOST_AT_ONCE} questions at once was reached; cancel one, or wait for it")
        spared_until = time.monotonic() + _SECONDS_TO_FINISH

        def abandoned() -> bool:
            return time.monotonic() > spared_until and hung_up()

        try:
            with worker(self._idle) as taken, time_limit(self._seconds + _SECONDS_OF_GRACE):
                return taken.run("reasoning", _timed, self._seconds, job, abandoned=abandoned)
        finally:
            self._room.release()
