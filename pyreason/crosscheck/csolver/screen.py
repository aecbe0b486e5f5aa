"""What a screen showed: saved terminal output with its corrections applied, and its broken lines joined."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pyreason.errors import LimitError
from pyreason.limits import MAX_LINE_CHARACTERS

# Pagers and editors spell the escape character out, and a paste may lose it.
_SPELT_COLOUR = re.compile(r"(?:\x1b|\^\[|\\033|\\x1[bB]|\\e|\u241b|ESC)?(\[(?:38;5;\d{1,3}|0|39)m)")
# All control codes but those that move the cursor within a line, or insert or delete there.
_NO_EDIT = re.compile(
    r"^(?:\r|\x1b\[\?\d+l)+|\r+$|[\x00-\x07\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f\ufeff\u200b]"
    r"|\x1b(?!M|\[(?:[0-2]?K|[0-9]{0,2}[P@DCA]))(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*|[ -/]*[0-~])?"
)
# To clear the second row of a long answer, readline goes down with a line feed, and comes straight back up.
_NEW_LINE = re.compile(r"\n(?!\r?\x1b\[K\x1b(?:M|\[A))")
_CHANGES_ROW = re.compile(r"\r|\x1b(?:M|\[\d*A)")
_COLOURED_WORD = re.compile(r"\x1b\[(?:[\d;]*;)?38[;:]5[;:](\d+)(?:;[\d;]*)?m *[A-Za-z]{2}")
# The sheet's upright, as UTF-8 looks when it is taken for Windows-1252, Latin-1 or code page 437.
_GARBLED_BARS = re.compile("â”‚|â\x94\x82|Γöé")
_SCRIPT_COLUMNS = re.compile(r'Script started on .*\bCOLUMNS="([1-9][0-9]{1,2})"')
_BORDER = re.compile("[┌│├└]")
_LONGEST_WRAPPED = 200


class ScreenRow(NamedTuple):
    number: int
    text: str
    colour: str
    """The number of the colour of its first coloured word, if it has one."""


def screen_lines(text: str) -> list[str]:
    """A carriage return on its own moves the cursor and starts no new line, unless the text has no line feed."""
    return text.split("\n" if "\n" in text else "\r")


def screen_rows(text: str, source: str) -> Iterator[ScreenRow]:
    """The rows are numbered as in an editor."""
    stated = _SCRIPT_COLUMNS.match(text)
    width = int(stated[1]) if stated else _LONGEST_WRAPPED
    number = 1
    for raw in _NEW_LINE.split("\n".join(screen_lines(text))):
        if len(raw) > MAX_LINE_CHARACTERS:
            raise LimitError(f"{source}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line")
        line = _GARBLED_BARS.sub("│", _SPELT_COLOUR.sub("\x1b\\1", raw)).replace("\xa0", " ")
        coloured = _COLOURED_WORD.search(line)
        yield ScreenRow(number, _edited(_NO_EDIT.sub("", line), width), coloured[1] if coloured else "")
        number += 1 + raw.count("\n")


def _edited(line: str, width: int) -> str:
    """What a terminal shows of a line that was corrected while it was typed."""
    if line.isprintable():
        return line
    import pyte

    if not _CHANGES_ROW.search(line):  # without readline, a backspace erases even what has wrapped out of its reach
        width = 2 * len(line)
    screen = pyte.Screen(width, len(line) // width + 3)
    pyte.Stream(screen).feed(line)
    return "".join(screen.buffer[y][x].data for y in range(screen.lines) for x in range(width)).rstrip()


def unwrapped(rows: list[ScreenRow], is_known: Callable[[ScreenRow], bool]) -> list[ScreenRow]:
    """Join the lines that a terminal broke at its width, which is taken to be that of the longest row."""
    width = max(len(row.text) for row in rows)
    joined: list[ScreenRow] = []
    full = False
    for row in rows:
        if full and not (_BORDER.match(row.text) or is_known(row)):
            above = joined[-1].text  # a space at the end of a row is not copied
            joined[-1] = joined[-1]._replace(text=above + " " * (-len(above) % width) + row.text)
        else:
            joined.append(row)
        full = len(row.text) >= max(1, width - 1) and len(joined[-1].text) < _LONGEST_WRAPPED
    return joined
