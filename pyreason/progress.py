"""Long jobs report how far they are. Whoever runs them decides whether that is shown."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

Advance = Callable[[int], None]
"""Called with the number of units done so far."""
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_QUIET_SECONDS = 0.7
_SECONDS_A_LINE = 5.0
_display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    display = _display.get()
    return display(label, total) if display else nullcontext(lambda done: None)


@contextmanager
def showing_progress(display: Display | None) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Advance]:
    """On standard error: a bar in a terminal, a line now and then elsewhere, and nothing for a short job."""
    due = time.monotonic() + _QUIET_SECONDS
    bar = None

    def advance(done: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        text = f"{label}: {done:,} of {total:,}" if total else f"{label}: {done:,}"
        if sys.stderr.isatty():
            bar = bar or stack.enter_context(_bar(total))
            bar.update(bar.task_ids[0], completed=done, description=text)
        else:
            print(text, file=sys.stderr, flush=True)
            due = time.monotonic() + _SECONDS_A_LINE

    with ExitStack() as stack:
        yield advance


def _bar(total: int | None) -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=total)
    return bar
