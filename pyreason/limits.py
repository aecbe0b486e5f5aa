"""The stated limits, and the clock that a question runs against."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pyreason.errors import LimitError

MAX_LOG_BYTES = 2 * 1024 * 1024
MAX_ENTRIES = 10_000
MAX_LINE_CHARACTERS = 4_000
MAX_PLAYERS = 12
MAX_CARDS = 200
MAX_GROUNDING_BYTES = 2 * 1024**3
MAX_SECRETS = 10_000
DEFAULT_SECONDS = 60.0

_clock: ContextVar[tuple[float, float] | None] = ContextVar("clock", default=None)


def check_size(amount: int, limit: int, what: str) -> None:
    """`what` completes "the limit of 12 ...", as in "players"."""
    if amount > limit:
        raise LimitError(f"{amount:,} is over the limit of {limit:,} {what}")


@contextmanager
def time_limit(seconds: float = DEFAULT_SECONDS) -> Iterator[None]:
    """Time one question. A question asked inside another runs on the outer clock."""
    token = _clock.set(_clock.get() or (time.monotonic() + seconds, seconds))
    try:
        yield
    finally:
        _clock.reset(token)


def check_time(activity: str = "reasoning") -> None:
    """Long loops call this. `activity` completes "while ..."."""
    clock = _clock.get()
    if clock is not None and time.monotonic() > clock[0]:
        raise LimitError(f"the time limit of {clock[1]:g} s was reached while {activity}; --time-limit raises it")
