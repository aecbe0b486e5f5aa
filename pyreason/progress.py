"""Long jobs report how far they are. Whoever runs them decides whether that is shown."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
"""Called with the number of units done so far."""
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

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
