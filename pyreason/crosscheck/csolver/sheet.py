"""The sheet as the C solver prints it: a row a card, a column a player, and the envelope in the names' colours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from pyreason.crosscheck.csolver.screen import Row, screen_rows
from pyreason.crosscheck.decks import CARDS
from pyreason.crosscheck.formula import CellName
from pyreason.engine.knowledge import State
from pyreason.errors import LogError, located
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing, quoted

_ROW = re.compile(r"[│|] *(?P<card>[A-Za-z]+(?: [A-Za-z]+)?|) *[│|](?P<marks>[^│|]*)[│|]")
_MARKS: dict[str, State] = {"Y": "yes", "X": "no", "?": "open", "": "open"}
_COLOURS: dict[int | None, State] = {40: "yes", 196: "no"}
_CARDS = {card.casefold(): card for card in CARDS}
_COLUMN = 3


class CardRow(NamedTuple):
    line: int
    card: str
    players: list[State]
    envelope: State
    coloured: bool


@dataclass(frozen=True)
class PrintedSheet:
    line: int
    heading: str
    """The players' initials, as printed; empty if that row was not copied."""
    rows: Sequence[CardRow]

    @property
    def coloured(self) -> bool:
        return any(row.coloured for row in self.rows)

    def marks(self, players: Sequence[str]) -> Iterator[tuple[CellName, State, int]]:
        """Each cell with its state and line. Without colours, the sheet says nothing of the envelope."""
        for seat, player in enumerate(players):
            yield from (((player, row.card), row.players[seat], row.line) for row in self.rows)
        if self.coloured:
            yield from (((ENVELOPE, row.card), row.envelope, row.line) for row in self.rows)

    def check_players(self, players: Sequence[str]) -> None:
        columns = len(self.rows[0].players)
        if columns != len(players):
            raise LogError(f"the sheet has columns for {columns} players, but the game has {len(players)}", self.line)
        initials = [player[0].upper() for player in players]
        # The solver prints a name's first byte, which is no letter if the name does not begin in ASCII.
        if all(map(str.isascii, initials)) and self.heading and self.heading.upper().split() != initials:
            found = listing(self.heading.split())
            raise LogError(f"the columns are headed {found}, but the players are {listing(players)}", self.line)


def read_sheets(text: str, source: str) -> list[PrintedSheet]:
    """Every sheet in the text, whatever stands around it. There is at least one."""
    with located(source=source):
        sheets = [part for part in sheets_and_rows(screen_rows(text, source)) if isinstance(part, PrintedSheet)]
        if not sheets:
            raise LogError('there is no whole sheet here: expected rows such as "│ Mustard       │ Y  X  X │"', 1)
        return sheets


def sheets_and_rows(rows: Sequence[Row]) -> Iterator[PrintedSheet | Row]:
    """The rows in order, with those of each sheet gathered into it."""
    heading, line, cards = "", 0, list[CardRow]()
    for row in dropwhile(_ends_a_sheet, rows):
        match = _ROW.search(row.text)
        card = match and _CARDS.get(match["card"].casefold())
        if match and card == CARDS[len(cards)]:
            line = line or row.number
            cards.append(_card_row(row, match, cards))
            if len(cards) == len(CARDS):
                yield PrintedSheet(line, heading, cards)
                heading, line, cards = "", 0, []
        elif card or (cards and re.search("[A-Za-z]", row.text)):
            found = quoted(row.text.strip())
            raise LogError(f"expected the sheet's whole row for {CARDS[len(cards)]}, found {found}", row.number)
        elif match and not match["card"] and not cards:
            heading, line = match["marks"], row.number
        elif re.search("[A-Za-z]", row.text):
            heading, line = "", 0  # it headed some other table
            yield row
    if cards:
        raise LogError(f"the text ends inside a sheet, before the row for {CARDS[len(cards)]}", rows[-1].number)


def _ends_a_sheet(row: Row) -> bool:
    """A copy of the screen may begin anywhere in an earlier sheet."""
    match = _ROW.search(row.text)
    return _CARDS.get(match["card"].casefold()) in CARDS[1:] if match else not re.search("[A-Za-z]", row.text)


def _card_row(row: Row, match: re.Match[str], above: Sequence[CardRow]) -> CardRow:
    field = match["marks"]
    marks = [field[start : start + _COLUMN].strip().upper() for start in range(0, len(field), _COLUMN)]
    # A blank is told from its neighbours by position alone, so a row that has lost spaces cannot be read.
    if not field or len(field) % _COLUMN or (above and len(marks) != len(above[0].players)):
        raise LogError("this row's columns do not line up; paste the sheet with its spaces kept", row.number)
    if strange := [mark for mark in marks if mark not in _MARKS]:
        raise LogError(f"expected Y, X, ? or a blank, found {quoted(strange[0])}", row.number)
    envelope = _COLOURS.get(row.colours[match.start("card")], "open")
    coloured = not _COLOURS.keys().isdisjoint(row.colours)
    return CardRow(row.number, CARDS[len(above)], [_MARKS[mark] for mark in marks], envelope, coloured)
