"""The terminal itself. Everything printed through here is text: no name can become markup or a control code."""

import io
import math
import re
import sys
from typing import IO, Any

from rich.console import Console, RenderableType
from rich.text import Text

# Control codes, and the marks that reverse the direction of the text around them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TEXT_ONLY: dict[str, Any] = {"markup": False, "emoji": False, "highlight": False, "force_jupyter": False}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with status 1, which here means a contradiction


def console(file: IO[str] | None = None, width: int | None = None) -> Console:
    return _Console(file=file or sys.stdout, width=width, **_TEXT_ONLY)


def as_text(renderable: RenderableType, width: int = 80) -> str:
    """Without colour."""
    stream = io.StringIO()
    Console(file=stream, width=width, color_system=None, force_terminal=False, **_TEXT_ONLY).print(renderable)
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def percent(p: float) -> str:
    """Of something that is still open, so never "0%" or "100%"."""
    return "<1%" if p < 0.01 else ">99%" if p > 0.99 else f"{p:.0%}"


def plural(count: int, noun: str) -> str:
    if count > 10**80:  # nobody reads so many digits
        return f"about 10^{math.log10(count):.0f} {noun}s"
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
