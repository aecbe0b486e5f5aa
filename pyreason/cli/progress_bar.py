"""Progress on standard error: a bar in a terminal, a line now and then elsewhere, and nothing for a short job."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from pyreason.progress import Advance

_QUIET_SECONDS = 0.7
_SECONDS_A_LINE = 5.0


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Advance]:
    due = time.monotonic() + _QUIET_SECONDS
    draw: Callable[[int, str], None] | None = None

    def advance(done: int) -> None:
        nonlocal due, draw
        if time.monotonic() < due:
            return
        amount = f"{done:,} of {total:,}" if total else f"{done:,}"
        if sys.stderr.isatty():
            draw = draw or _start_bar(stack, label, total)
            draw(done, amount)
        else:
            print(f"{label}: {amount}", file=sys.stderr, flush=True)
            due = time.monotonic() + _SECONDS_A_LINE

    with ExitStack() as stack:
        yield advance


def _start_bar(stack: ExitStack, label: str, total: int | None) -> Callable[[int, str], None]:
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from pyreason.views.terminal import console

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    bar = stack.enter_context(Progress(*columns, console=console(sys.stderr), transient=True, redirect_stdout=False))
    task = bar.add_task(label, total=total)
    return lambda done, amount: bar.update(task, completed=done, description=f"{label}: {amount}")
