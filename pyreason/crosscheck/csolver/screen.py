"""What the C solver's screen showed: saved terminal output with its corrections applied, and the sheets in it.

A sheet has a row for each card and a column for each player. The envelope shows only in the colours of the names.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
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
    r"(?P<text>[^\x00-\x1f\x7f\ufeff\u200b]+)|\x1b\[(?:(?P<count>[0-9]{1,2})|[0-?]*)[ -/]*(?P<command>[@-~])"
    r"|\x1b\][^\x07\x1b]*\x07?|\x1b[ -/]*[0-~]|.",
    re.DOTALL,
)
_PAINTED = re.compile(r"\x1b\[(?:[\d;]*;)?38[;:]5[;:](40|196)(?:;[\d;]*)?m *([A-Za-z]*)")
# The sheet's upright, as UTF-8 looks when it is taken for Windows-1252, Latin-1 or code page 437.
_GARBLED_BARS = re.compile("â”‚|â\x94\x82|Γöé")
_SCRIPT_COLUMNS = re.compile(r'Script started on .*\bCOLUMNS="([1-9][0-9]{1,2})"')
_LONGEST_WRAPPED = 200

_ROW = re.compile(r"[│|] *(?P<card>[A-Za-z]+(?: [A-Za-z]+)?) *[│|](?P<marks>[^│|]*)[│|](?P<beyond>.*)")
_HEADING = re.compile(r"[│|] *[│|]([^│|]*)[│|]")
_LOOSE_ROW = re.compile(rf"(?:\b(?:{'|'.join(CARDS)})\b[ :│|]+|^\W*\w[\w ]*[│|] *)[YX](?:[ │|]+[YX?])*[ │|]*$")
_STATES: dict[str, State] = {"Y": "yes", "X": "no", "?": "open", "": "open"}
_COLOURS: dict[str, State] = {"40": "yes", "196": "no"}
_COLUMN = 3


class ScreenRow(NamedTuple):
    number: int
    text: str
    painted: dict[str, State]
    """The words that are green or red."""


def screen_lines(text: str) -> list[str]:
    """A carriage return on its own moves the cursor and starts no new line, unless the text has no line feed."""
    return text.split("\n" if "\n" in text else "\r")


def screen_rows(text: str, source: str) -> Iterator[ScreenRow]:
    """The rows are numbered as in an editor."""
    stated = _SCRIPT_COLUMNS.match(text)
    for number, raw in enumerate(screen_lines(text), 1):
        if len(raw) > MAX_LINE_CHARACTERS:
            raise LimitError(f"{source}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line")
        line = _GARBLED_BARS.sub("│", _SPELT_COLOUR.sub("\x1b\\1", raw)).replace("\xa0", " ")
        painted = {word.title(): _COLOURS[colour] for colour, word in _PAINTED.findall(line)}
        yield ScreenRow(number, _edited(line, int(stated[1]) if stated else MAX_LINE_CHARACTERS), painted)


def _edited(line: str, width: int) -> str:
    """Apply the control codes that readline prints while a line is edited. A line wraps at `width`."""
    shown, at = "", 0
    for piece in _PIECE.finditer(line):
        count = int(piece["count"] or 1)
        left = shown[:at]
        right = shown[at:]
        match piece["command"] or ("text" if piece["text"] else piece[0]):
            case "text":
                shown = left.ljust(at) + piece[0] + right[len(piece[0]) :]
                at = at + len(piece[0])
            case "K":
                shown = "" if count == 2 else left
            case "P":
                shown = left + right[count:]
            case "@":
                shown = left + " " * count + right
            case code:
                moves = {"\r": -(at % width), "\t": 8 - at % 8, "\b": -1, "D": -count, "C": count}
                moves["A"] = -width * min(count, at // width)
                at = max(0, at + moves.get(code, 0))
    return shown


def unwrapped(rows: list[ScreenRow], starts_line: Callable[[ScreenRow], bool]) -> list[ScreenRow]:
    """Join the lines that a terminal broke at its width, which is taken to be that of the longest row."""
    width = max(len(row.text) for row in rows)
    joined = list[ScreenRow]()
    full = False
    for row in rows:
        if full and not starts_line(row):
            above = joined[-1].text  # a space at the end of a row is not copied
            joined[-1] = joined[-1]._replace(text=above + " " * (-len(above) % width) + row.text)
        else:
            joined.append(row)
        full = len(row.text) >= max(1, width - 1) and len(joined[-1].text) < _LONGEST_WRAPPED
    return joined


class CardRow(NamedTuple):
    line: int
    card: str
    marks: list[State]
    """One for each player, and then the envelope's."""


class PrintedSheet(NamedTuple):
    line: int
    heading: str
    """The players' initials, as printed; empty if that row was not copied."""
    rows: list[CardRow]
    coloured: bool

    def marks(self, players: Sequence[str]) -> Iterator[tuple[CellName, State, int]]:
        """Each cell with its state and line. Without colours, the sheet says nothing of the envelope."""
        for column, place in enumerate([*players, ENVELOPE] if self.coloured else players):
            yield from (((place, card), marks[column], line) for line, card, marks in self.rows)

    def check_players(self, players: Sequence[str]) -> None:
        for line, _, marks in self.rows:
            if len(marks) - 1 != len(players):
                raise LogError(
                    f"this row has columns for {len(marks) - 1} players, but the game has {len(players)}", line
                )
        initials = [player[0].upper() for player in players]
        found = self.heading.upper().split()
        # The solver prints a name's first byte, which is no letter if the name does not begin in ASCII.
        if all(map(str.isascii, initials)) and found and found != initials:
            raise LogError(
                f"the columns are headed {listing(found)}, but the players are {listing(players)}", self.line
            )


def sheets_and_rows(screen: list[ScreenRow]) -> Iterator[PrintedSheet | ScreenRow]:
    """The rows that have words, with those of each sheet gathered into it. A copy may begin inside a sheet."""
    rows = (row for row in screen if re.search("[A-Za-z]", row.text))
    above = None
    for row in rows:
        if (match := _ROW.search(row.text)) and (card := match["card"].title()) in CARDS:
            due = CARDS if above else CARDS[CARDS.index(card) :]
            taken = [row, *islice(rows, len(due) - 1)]
            cards = list(map(_card_row, taken, due))
            if len(cards) < len(due):
                raise LogError(f"the text ends inside a sheet, before the row for {due[len(cards)]}", taken[-1].number)
            heading = above and _HEADING.search(above.text)
            line, initials = (above.number, heading[1]) if above and heading else (row.number, "")
            yield PrintedSheet(line, initials, cards, any(each.painted for each in taken))
        elif _LOOSE_ROW.search(row.text):
            raise LogError(f"{quoted(row.text.strip())} looks like a row of marks, but is in no sheet", row.number)
        else:
            yield row
        above = row


def _card_row(row: ScreenRow, card: str) -> CardRow:
    match = _ROW.search(row.text)
    if not match or match["card"].title() != card:
        raise LogError(f"expected the sheet's whole row for {card}, found {quoted(row.text.strip())}", row.number)
    # A blank is told from its neighbours by position alone, so a row that has lost spaces cannot be read.
    if len(match["marks"]) % _COLUMN:
        raise LogError("this row's columns do not line up; paste the sheet with its spaces kept", row.number)
    if re.search(r"\b[YX]\b", match["beyond"]):
        raise LogError("this row has marks beyond the players' columns, which cannot be checked", row.number)
    try:
        marks = [_STATES[mark.strip().upper()] for mark in re.findall("." * _COLUMN, match["marks"])]
    except KeyError as error:
        raise LogError(f"expected Y, X, ? or a blank, found {quoted(*error.args)}", row.number) from None
    return CardRow(row.number, card, [*marks, row.painted.get(card.split()[0], "open")])
