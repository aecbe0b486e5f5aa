"""What the C solver's screen showed: saved terminal output with its corrections applied, and the sheets in it.

A sheet has a row for each card and a column for each player. The envelope shows only in the colours of the names.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyreason.crosscheck.clue import CARDS
from pyreason.crosscheck.cnf import CellName
from pyreason.engine.knowledge import State
from pyreason.errors import LimitError, LogError
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import MAX_LINE_CHARACTERS
from pyreason.logs.words import listing, quoted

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

_ROW = re.compile(r"[│|] *(?P<card>[A-Za-z]+(?: [A-Za-z]+)?|) *[│|](?P<marks>[^│|]*)[│|]")
_LOOSE_ROW = re.compile(rf"(?:\b(?:{'|'.join(CARDS)})\b[ :│|]+|^\W*\w[\w ]*[│|] *)[YX](?:[ │|]+[YX?])*[ │|]*$")
_MARKS: dict[str, State] = {"Y": "yes", "X": "no", "?": "open", "": "open"}
_COLOURS: dict[int | None, State] = {40: "yes", 196: "no"}
_CARDS = {card.casefold(): card for card in CARDS}
_COLUMN = 3


class ScreenRow(NamedTuple):
    number: int
    text: str
    colours: list[int | None]
    """The colour of each character, in the palette of 256."""


def screen_lines(text: str) -> list[str]:
    """A carriage return on its own moves the cursor and starts no new line, unless the text has no line feed."""
    return text.split("\n" if "\n" in text else "\r")


def screen_rows(text: str, source: str) -> list[ScreenRow]:
    """The rows are numbered as in an editor."""
    lines = screen_lines(text)
    stated = _SCRIPT_COLUMNS.match(lines[0])
    width, rows = int(stated[1]) if stated else None, []
    for number, line in enumerate(lines if lines[-1] else lines[:-1], 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise LimitError(f"{source}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line")
        cells = _draw(_GARBLED_BARS.sub("│", _SPELT_COLOUR.sub("\x1b\\1", line)), width)
        rows.append(ScreenRow(number, "".join(letter for letter, _ in cells), [colour for _, colour in cells]))
    return rows


def unwrapped(rows: Sequence[ScreenRow], starts_line: Callable[[ScreenRow], bool]) -> list[ScreenRow]:
    """Join the lines that a terminal broke at its width, which is taken to be that of the longest row."""
    width = max((len(row.text) for row in rows), default=0)
    joined, full = list[ScreenRow](), False
    for row in rows:
        if full and not starts_line(row):
            above = joined.pop()
            lost = -len(above.text) % width  # a space at the end of a row is not copied
            text, colours = above.text + " " * lost + row.text, above.colours + [None] * lost + row.colours
            joined.append(ScreenRow(above.number, text, colours))
        else:
            joined.append(row)
        full = len(row.text) >= max(1, width - 1) and len(joined[-1].text) < _LONGEST_WRAPPED
    return joined


def _draw(line: str, width: int | None) -> list[tuple[str, int | None]]:
    """Apply the control codes that readline prints while a line is edited. A line wraps at `width`."""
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


class CardRow(NamedTuple):
    line: int
    card: str
    marks: list[State]
    """One for each player, and then the envelope's."""
    coloured: bool


class PrintedSheet(NamedTuple):
    line: int
    heading: str
    """The players' initials, as printed; empty if that row was not copied."""
    rows: Sequence[CardRow]

    @property
    def coloured(self) -> bool:
        return any(row.coloured for row in self.rows)

    def marks(self, players: Sequence[str]) -> Iterator[tuple[CellName, State, int]]:
        """Each cell with its state and line. Without colours, the sheet says nothing of the envelope."""
        for column, place in enumerate([*players, ENVELOPE] if self.coloured else players):
            yield from (((place, row.card), row.marks[column], row.line) for row in self.rows)

    def check_players(self, players: Sequence[str]) -> None:
        columns = len(self.rows[0].marks) - 1
        if columns != len(players):
            raise LogError(f"the sheet has columns for {columns} players, but the game has {len(players)}", self.line)
        initials = [player[0].upper() for player in players]
        # The solver prints a name's first byte, which is no letter if the name does not begin in ASCII.
        if all(map(str.isascii, initials)) and self.heading and self.heading.upper().split() != initials:
            found = listing(self.heading.split())
            raise LogError(f"the columns are headed {found}, but the players are {listing(players)}", self.line)


def sheets_and_rows(rows: Sequence[ScreenRow]) -> Iterator[PrintedSheet | ScreenRow]:
    """The rows in order, with those of each sheet gathered into it. A copy of the screen may begin inside one."""
    heading, line, cards, due = "", 0, list[CardRow](), list(CARDS)
    at_the_top = True
    for row in rows:
        match, has_words = _ROW.search(row.text), re.search("[A-Za-z]", row.text)
        card = match and _CARDS.get(match["card"].casefold())
        if card and at_the_top:
            del due[: due.index(card)]
        at_the_top = at_the_top and not has_words
        if match and card == due[0]:
            line = line or row.number
            cards.append(_card_row(row, match, due.pop(0), cards))
            if not due:
                yield PrintedSheet(line, heading, cards)
                heading, line, cards, due = "", 0, [], list(CARDS)
        elif card or (cards and has_words):
            raise LogError(f"expected the sheet's whole row for {due[0]}, found {quoted(row.text.strip())}", row.number)
        elif match and not match["card"] and not cards:
            heading, line = match["marks"], row.number
        elif _LOOSE_ROW.search(row.text):
            raise LogError(f"{quoted(row.text.strip())} looks like a row of marks, but is in no sheet", row.number)
        elif has_words:
            heading, line = "", 0  # it headed some other table
            yield row
    if cards:
        raise LogError(f"the text ends inside a sheet, before the row for {due[0]}", rows[-1].number)


def _card_row(row: ScreenRow, match: re.Match[str], card: str, above: Sequence[CardRow]) -> CardRow:
    field = match["marks"]
    marks = [field[start : start + _COLUMN].strip().upper() for start in range(0, len(field), _COLUMN)]
    # A blank is told from its neighbours by position alone, so a row that has lost spaces cannot be read.
    if not field or len(field) % _COLUMN or (above and len(marks) + 1 != len(above[0].marks)):
        raise LogError("this row's columns do not line up; paste the sheet with its spaces kept", row.number)
    if strange := [mark for mark in marks if mark not in _MARKS]:
        raise LogError(f"expected Y, X, ? or a blank, found {quoted(strange[0])}", row.number)
    if re.search(r"\b[YX]\b", row.text[match.end() :]):
        raise LogError("this row has marks beyond the players' columns, which cannot be checked", row.number)
    envelope = _COLOURS.get(row.colours[match.start("card")], "open")
    coloured = not _COLOURS.keys().isdisjoint(row.colours)
    return CardRow(row.number, card, [*(_MARKS[mark] for mark in marks), envelope], coloured)
