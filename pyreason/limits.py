"""The stated limits, and the watchdog that holds a question to its time."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from typing import Any

from pyreason.errors import LimitError, LogError

MAX_LOG_BYTES = 2 * 1024 * 1024
MAX_ENTRIES = 10_000
MAX_LINE_CHARACTERS = 4_000
MAX_PLAYERS = 12
MAX_CARDS = 200
MAX_GROUNDING_BYTES = 2 * 1024**3
MAX_SECRETS = 10_000
DEFAULT_SECONDS = 60.0

_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_OF_GRACE = 2.0
"""Code that catches the error, to save or show what it has so far, is interrupted again after this long."""
_SECONDS_UNTIL_STUCK = 0.5


def check_size(amount: int, limit: int, what: str) -> None:
    """`what` completes "the limit of 12 ...", as in "players"."""
    if amount > limit:
        raise LimitError(f"{amount:,} is over the limit of {limit:,} {what}")


def check_whole(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    """Raise LogError unless this argument of a public function is a whole number in the range."""
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= (most or int(value)):
        span = f"from {least} to {most}" if most else f"of {least} or more"
        raise LogError(f"{name} is a whole number {span}, not {value!r}")


@dataclass
class _Clock:
    seconds: float
    due: float
    when_stuck: Callable[[LimitError], object] | None
    running: "threading.Lock" = field(default_factory=threading.Lock)
    """Held while the question runs. An interruption could skip an `__exit__` written in Python, but not a lock's."""
    unheard_since: float | None = None


_clocks: dict[int, _Clock] = {}
"""The latest of each thread."""
_watchdog = threading.Thread()


class TimeLimitError(LimitError):
    """Python makes it without arguments, in the thread that the watchdog has interrupted."""

    def __init__(self, message: str = "") -> None:
        if not message:
            clock = _clocks[threading.get_ident()]
            message = _time_is_up(clock)
            clock.unheard_since = None
        super().__init__(message)

    def during(self, activity: str) -> "TimeLimitError":
        """`activity` completes "while ..."."""
        return TimeLimitError(str(self).replace("reached;", f"reached while {activity};"))


def _time_is_up(clock: _Clock) -> str:
    return f"the time limit of {clock.seconds:g} s was reached; --time-limit raises it"


def time_limit(
    seconds: float = DEFAULT_SECONDS, when_stuck: Callable[[LimitError], object] | None = None
) -> AbstractContextManager[object]:
    """Time one question. A question asked inside another runs on the outer clock.

    The work need not look at the clock: a LimitError is raised wherever it has got to, as Ctrl-C would be. Only a call
    into a native library must return first. If one does not, `when_stuck` is called from another thread.
    """
    global _watchdog
    if not seconds > 0:
        raise LogError(f"time_limit is a number of seconds above 0, not {seconds!r}")
    if (outer := _clocks.get(threading.get_ident())) and outer.running.locked():
        return nullcontext()
    if not _watchdog.is_alive():
        _watchdog = threading.Thread(target=_watch, name="pyreason time limit", daemon=True)
        _watchdog.start()
        sys.unraisablehook = partial(_interrupt_again, sys.unraisablehook)
    clock = _clocks[threading.get_ident()] = _Clock(seconds, time.monotonic() + seconds, when_stuck)
    return clock.running


@contextmanager
def clock_stopped() -> Iterator[None]:
    """The question's time does not run meanwhile. This is for waiting on a program that has a time limit of its own."""
    clock = _clocks.get(threading.get_ident()) or _Clock(0, 0, None)
    left = clock.due - time.monotonic()
    clock.due = float("inf")
    try:
        yield
    finally:
        clock.due = time.monotonic() + left


def _interrupt_again(usual_hook: Callable[[Any], object], dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops an error that is raised in a `__del__`, such as that of clingo's solver."""
    if dropped.exc_type is TimeLimitError:
        _clocks[threading.get_ident()].due = 0
    else:
        usual_hook(dropped)


def _watch() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        now = time.monotonic()
        for thread, clock in _clocks.copy().items():
            if not clock.running.locked():
                continue
            if clock.when_stuck and clock.unheard_since and now > clock.unheard_since + _SECONDS_UNTIL_STUCK:
                clock.when_stuck(LimitError(_time_is_up(clock)))
            elif now > clock.due:
                _interrupt(thread, clock)


def _interrupt(thread: int, clock: _Clock) -> None:
    """A signal would reach only the main thread, and not on Windows."""
    from ctypes import c_ulong, py_object, pythonapi

    clock.unheard_since = time.monotonic()
    clock.due = clock.unheard_since + _SECONDS_OF_GRACE
    if clock.running.locked():
        pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(TimeLimitError))
