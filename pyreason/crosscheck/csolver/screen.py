"""Saved terminal output as it looked on the screen: corrections applied, and colours kept apart from the text."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyreason.errors import LimitError
from pyreason.limits import MAX_LINE_CHARACTERS

# Pagers and editors spell the escape character out, and a paste may lose it.
_SPELT_COLOUR = re.compile(r"(?:\x1b|\^\[|\\033|\\x1[bB]|\\e|\u241b|ESC)?(\[(?:38;5;\d{1,3}|0|39)m)")
_PIECE = re.compile(
    r"\x1b\[(?P<numbers>[0-?]*)[ -/]*(?P<command>[@-~])|\x1b\][^\x07\x1b]*\x07?|\x1b[ -/]*[0-~]"
    r"|(?P<text>[^\x00-\x1f\x7f\ufeff\u200b]+)|.",
    re.DOTALL,
)
_COLOUR = re.compile(r"(?:^|;)38[;:]5[;:](\d{1,3})\b")
# The sheet's upright, as UTF-8 looks when it is taken for Windows-1252, Latin-1 or code page 437.
_GARBLED_BARS = re.compile("â”‚|â\x94\x82|Γöé")
_SCRIPT_COLUMNS = re.compile(r'Script started on .*\bCOLUMNS="([1-9][0-9]{1,2})"')
_LONGEST_WRAPPED = 200


class Row(NamedTuple):
    number: int
    text: str
    colours: list[int | None]
    """Of each character, in the palette of 256."""


def screen_rows(text: str, source: str) -> list[Row]:
    """Numbered as in an editor. A carriage return on its own moves the cursor, and starts no new line."""
    lines = text.split("\n" if "\n" in text else "\r")
    stated = _SCRIPT_COLUMNS.match(lines[0])
    width, rows = int(stated[1]) if stated else None, []
    for number, line in enumerate(lines if lines[-1] else lines[:-1], 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise LimitError(f"{source}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line")
        cells = _draw(_GARBLED_BARS.sub("│", _SPELT_COLOUR.sub("\x1b\\1", line)), width)
        rows.append(Row(number, "".join(letter for letter, _ in cells), [colour for _, colour in cells]))
    return rows


def unwrapped(rows: Sequence[Row], starts_line: Callable[[Row], bool]) -> list[Row]:
    """Of a copy of the screen, which breaks each long line at the terminal's width. That is then its longest row."""
    width = max((len(row.text) for row in rows), default=0)
    joined, full = list[Row](), False
    for row in rows:
        if full and not starts_line(row):
            above = joined.pop()
            lost = -len(above.text) % width  # a space at the end of a row is not copied
            text, colours = above.text + " " * lost + row.text, above.colours + [None] * lost + row.colours
            joined.append(Row(above.number, text, colours))
        else:
            joined.append(row)
        full = len(row.text) >= max(1, width - 1) and len(joined[-1].text) < _LONGEST_WRAPPED
    return joined


def _draw(line: str, width: int | None) -> list[tuple[str, int | None]]:
    """The little of a terminal that readline uses while a line is edited. Past `width` the line goes on a row down."""
    cells: list[tuple[str, int | None]] = []
    blank, at, colour = (" ", None), 0, None
    for piece in _PIECE.finditer(line):
        numbers = piece["numbers"] or ""
        count = min(int(numbers), 200) if numbers.isdecimal() and len(numbers) < 9 else 1
        match piece["command"] or ("text" if piece["text"] else piece[0]):
            case "text":
                cells += [blank] * (at - len(cells))
                cells[at : at + len(piece[0])] = [(letter, colour) for letter in piece[0].replace("\xa0", " ")]
                at += len(piece[0])
            case "m":
                chosen = _COLOUR.search(numbers)
                colour = int(chosen[1]) if chosen else None
            case "\r":
                at -= at % width if width else at
            case "A" if width:
                at = max(at % width, at - count * width)
            case "\t":
                at += 8 - at % 8
            case "\b" | "D":
                at = max(0, at - count)
            case "C":
                at += count
            case "K":
                del cells[0 if numbers == "2" else at :]
            case "P":
                del cells[at : at + count]
            case "@":
                cells[at:at] = [blank] * count
    return cells
