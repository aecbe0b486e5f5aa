"""What the C solver's screen showed: saved terminal output with its corrections applied, and the sheets in it.

A sheet has a row for each card and a column for each player. The envelope shows only in the colours of the names.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from pyreason.crosscheck.clue import CARDS
from pyreason.engine.knowledge import State
from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_LINE_CHARACTERS
from pyreason.logs.words import listing, quoted

# Pagers and editors spell the escape character out, and a paste may lose it.
_SPELT_COLOUR = re.compile(r"(?:\x1b|\^\[|\\033|\\x1[bB]|\\e|\u241b|ESC)?(\[(?:38;5;\d{1,3}|0|39)m)")
# All control codes but those that move the cursor within a line, or insert or delete there.
_NO_EDIT = re.compile(
    r"^(?:\r|\x1b\[\?\d+l)+|\r+$|[\x00-\x07\x0a-\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f\ufeff\u200b]"
    r"|\x1b(?!\[(?:[0-2]?K|[0-9]{0,2}[P@DCA]))(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*|[ -/]*[0-~])?"
)
_PAINTED = re.compile(r"\x1b\[(?:[\d;]*;)?38[;:]5[;:](40|196)(?:;[\d;]*)?m *([A-Za-z]*)")
# The sheet's upright, as UTF-8 looks when it is taken for Windows-1252, Latin-1 or code page 437.
_GARBLED_BARS = re.compile("â”‚|â\x94\x82|Γöé")
_SCRIPT_COLUMNS = re.compile(r'Script started on .*\bCOLUMNS="([1-9][0-9]{1,2})"')
_BORDER = re.compile("[┌│├└]")
_LONGEST_WRAPPED = 200

_ROW = re.compile(r"[│|] *(?P<card>[A-Za-z]+(?: [A-Za-z]+)?) *[│|](?P<marks>[^│|]*)[│|](?P<beyond>.*)")
_HEADING = re.compile(r"[│|] *[│|]([^│|]*)[│|]")
_LOOSE_ROW = re.compile(rf"(?:\b(?:{'|'.join(CARDS)})\b[ :│|]+|^\W*\w[\w ]*[│|] *)[YX](?:[ │|]+[YX?])*[ │|]*$")
_MARKS = re.compile(r"(?:[YX? ]  | [YX?] |  [YX?])*", re.IGNORECASE)
_STATES: dict[str, State] = {"Y": "yes", "X": "no", "40": "yes", "196": "no"}
"""By a player's mark, or by the colour of a card's name."""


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
    width = int(stated[1]) if stated else _LONGEST_WRAPPED
    for number, raw in enumerate(screen_lines(text), 1):
        if len(raw) > MAX_LINE_CHARACTERS:
            raise LimitError(f"{source}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line")
        line = _GARBLED_BARS.sub("│", _SPELT_COLOUR.sub("\x1b\\1", raw)).replace("\xa0", " ")
        painted = {word.title(): _STATES[colour] for colour, word in _PAINTED.findall(line)}
        yield ScreenRow(number, _edited(_NO_EDIT.sub("", line), width), painted)


def _edited(line: str, width: int) -> str:
    """What a terminal shows of a line that was corrected while it was typed."""
    if line.isprintable():
        return line
    import pyte

    screen = pyte.Screen(width, len(line) // width + 2)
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


class CardRow(NamedTuple):
    line: int
    card: str
    marks: list[State]
    """One for each player."""
    envelope: State


class PrintedSheet(NamedTuple):
    line: int
    heading: list[str]
    """The players' initials, as printed; none if that row was not copied."""
    rows: list[CardRow]

    def check_players(self, players: Sequence[str]) -> None:
        for row in self.rows:
            if len(row.marks) != len(players):
                cause = f"this row has columns for {len(row.marks)} players, but the game has {len(players)}"
                raise LogError(cause, row.line)
        initials = [player[0].upper() for player in players]
        # The solver prints a name's first byte, which is no letter if the name does not begin in ASCII.
        if self.heading not in ([], initials) and all(map(str.isascii, initials)):
            cause = f"the columns are headed {listing(self.heading)}, but the players are {listing(players)}"
            raise LogError(cause, self.line)


def sheets_and_rows(screen: list[ScreenRow]) -> Iterator[PrintedSheet | ScreenRow]:
    """The rows that have words, with those of each sheet gathered into it. A copy may begin inside a sheet."""
    rows = (row for row in screen if re.search("[A-Za-z]", row.text))
    above = None
    for row in rows:
        match = _ROW.search(row.text)
        if match and match["card"].title() in CARDS:
            due = CARDS if above else CARDS[CARDS.index(match["card"].title()) :]
            cards = [_card_row(each, card) for card, each in zip(due, chain([row], rows), strict=False)]
            if len(cards) < len(due):
                raise LogError(f"the text ends inside a sheet, before the row for {due[len(cards)]}", cards[-1].line)
            if above and (heading := _HEADING.search(above.text)):
                yield PrintedSheet(above.number, heading[1].upper().split(), cards)
            else:
                yield PrintedSheet(row.number, [], cards)
        elif _LOOSE_ROW.search(row.text):
            raise LogError(f"{quoted(row.text.strip())} looks like a row of marks, but is in no sheet", row.number)
        else:
            yield row
        above = row


def _card_row(row: ScreenRow, card: str) -> CardRow:
    match = _ROW.search(row.text)
    if not match or match["card"].title() != card:
        cause = f"expected the sheet's whole row for {card}, found {quoted(row.text.strip())}"
    elif not _MARKS.fullmatch(match["marks"]):
        # A blank is told from its neighbours by position alone, so a row that has lost spaces cannot be read.
        cause = "expected Y, X, ? or a blank in columns that are 3 wide; paste the sheet with its spaces kept"
    elif re.search(r"\b[YX]\b", match["beyond"]):
        cause = "this row has marks beyond the players' columns, which cannot be checked"
    else:
        marks = [_STATES.get(mark.strip().upper(), "open") for mark in re.findall("...", match["marks"])]
        return CardRow(row.number, card, marks, row.painted.get(card.split()[0], "open"))
    raise LogError(cause, row.number)
