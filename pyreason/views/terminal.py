"""The terminal itself. Everything printed through here is text: no name can become markup or a control code."""

import io
import math
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

if TYPE_CHECKING:
    from rich.table import Table

# Control codes, and the marks that reverse the direction of the text around them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TEXT_ONLY: dict[str, Any] = {"markup": False, "emoji": False, "highlight": False, "force_jupyter": False}

Parts = Iterator[RenderableType]
ColumnStyle = dict[str, Any]
TEXT: ColumnStyle = {"overflow": "fold"}
NUMBER: ColumnStyle = {"justify": "right", "overflow": "fold"}
LABEL: ColumnStyle = {"justify": "right", "no_wrap": True}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def stacked(*parts: RenderableType) -> Group:
    """One under another. A string is only ever text, and an empty one is a blank line."""
    return Group(*(say(part) if isinstance(part, str) else part for part in parts))


@dataclass
class Lines:
    """Paragraphs that hang from their labels. There may be thousands, which a table would take long to lay out."""

    rows: Sequence[tuple[str, str, str]]
    """The label, the text and its style."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for label, text, style in self.rows:
            width = max(1, options.max_width - len(label))
            shown = printable(text)
            lines = [shown] if cell_len(shown) <= width else map(str, Text(shown).wrap(console, width))
            for at, line in enumerate(lines):
                yield Segment(" " * len(label) if at else label, Style.parse("dim"))
                yield from (Segment(line.rstrip(), Style.parse(style)), Segment.line())


def tabulated(
    rows: Iterable[Iterable[RenderableType]], *columns: ColumnStyle, headings: Sequence[str] = (), **options: Any
) -> "Table":
    """A table without borders. `options` are those of rich's tables."""
    from rich.table import Table  # it is slow to import, and JSON needs none

    table = Table(show_edge=False, pad_edge=False, **options) if headings else Table.grid(padding=(0, 2), **options)
    for column, heading in zip(columns, headings or [""] * len(columns), strict=True):
        table.add_column(say(heading), **column)
    for row in rows:
        table.add_row(*(say(cell) if isinstance(cell, str) else cell for cell in row))
    return table


def and_more(count: int, shown: int, what: str, indent: str = "") -> list[Text]:
    """A note on the rows that a list leaves out, if there are any."""
    return [say(f"{indent}and {count - shown:,} {what}; --json has them all", "dim")] if count > shown else []


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with status 1, which here means a contradiction


def console(file: IO[str] | None = None, width: int | None = None) -> Console:
    return _Console(file=file or sys.stdout, width=width, **_TEXT_ONLY)


def as_text(renderable: RenderableType, width: int = 80) -> str:
    """What a terminal of this width would show, without colour."""
    stream = io.StringIO()
    Console(file=stream, width=width, color_system=None, force_terminal=False, **_TEXT_ONLY).print(renderable)
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def scores_in_words(scores: Mapping[str, int]) -> str:
    ranked = ", ".join(f"{player} {scores[player]}" for player in sorted(scores, key=scores.__getitem__, reverse=True))
    return f"Scores: {ranked}." if scores else ""


def plural(count: int, noun: str) -> str:
    if count > 10**80:  # nobody reads so many digits
        return f"about 10^{math.log10(count):.0f} {noun}s"
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
