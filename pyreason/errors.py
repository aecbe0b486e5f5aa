"""The two ways that a question can fail. A contradiction is a result, not an error."""

from collections.abc import Iterator
from contextlib import contextmanager


class LogError(ValueError):
    """Bad input: a log, a rule file or an argument. `line` counts from 1, and is None when no line is at fault."""

    def __init__(self, cause: str, line: int | None = None, source: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.source = source

    def __str__(self) -> str:
        where = [part for part in (self.source, self.line and f"line {self.line}") if part]
        return f"{', '.join(where)}: {self.cause}" if where else self.cause


class MissingLineError(LogError):
    """The header lacks a line that its game needs. A header that is still being asked for may yet get it."""


class LimitError(RuntimeError):
    """A stated limit was reached. The message names it."""


@contextmanager
def located(line: int | None = None, source: str | None = None) -> Iterator[None]:
    """Give a place to the errors raised inside, so that readers need not pass one around."""
    try:
        yield
    except LogError as error:
        if error.source is None:
            error.line = error.line or line
            error.source = source
        raise
