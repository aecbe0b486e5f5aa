"""Reasoning in other processes, so that a slow question holds up no entry, and can be stopped at any point."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import BoundedSemaphore
from typing import Any

from pyreason.engine.ground.sandbox import Worker
from pyreason.errors import LimitError
from pyreason.limits import time_limit

MOST_AT_ONCE = 4
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_FINISH = 1.0
"""A job that nobody waits for may still have these, since the next one would otherwise wait for a new process."""
_SECONDS_OF_GRACE = 5.0
"""For a job to notice its own time limit, and say what it was doing."""


def _timed(seconds: float, job: Callable[..., Any], *arguments: object) -> Any:
    with time_limit(seconds):
        return job(*arguments)


class Workers:
    """For one kind of job. The worker that was used last is used next, since it still has the log."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._idle = list[Worker]()
        self._room = BoundedSemaphore(MOST_AT_ONCE)
        self._threads = ThreadPoolExecutor(MOST_AT_ONCE)

    def run(self, abandoned: Callable[[], bool], job: Callable[..., Any], *arguments: object) -> Any:
        if not self._room.acquire(timeout=2 * _SECONDS_TO_FINISH):
            raise LimitError(f"the limit of {MOST_AT_ONCE} questions at once was reached; cancel one, or wait for it")
        try:
            worker = self._take()
            started = time.monotonic()
            running = self._threads.submit(self._run, worker, job, *arguments)
            while not wait([running], _SECONDS_BETWEEN_LOOKS).done:
                if time.monotonic() - started > _SECONDS_TO_FINISH and abandoned():
                    worker.process.kill()
            self._idle.append(worker)
            return running.result()
        finally:
            self._room.release()

    def _take(self) -> Worker:
        while True:
            try:
                worker = self._idle.pop()
            except IndexError:
                return Worker()
            if worker.is_alive:
                return worker
            worker.stop()

    def _run(self, worker: Worker, job: Callable[..., Any], *arguments: object) -> Any:
        with time_limit(self._seconds + _SECONDS_OF_GRACE):
            return worker.run("reasoning", _timed, self._seconds, job, *arguments)
