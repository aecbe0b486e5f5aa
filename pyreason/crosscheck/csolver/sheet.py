"""The sheet as the C solver prints it: a row a card, a column a player, and the envelope in the names' colours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyreason.crosscheck.csolver.screen import Row
from pyreason.crosscheck.decks import CARDS
from pyreason.crosscheck.formula import CellName
from pyreason.engine.knowledge import State
from pyreason.errors import LogError
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing, quoted

_ROW = re.compile(r"[│|] *(?P<card>[A-Za-z]+(?: [A-Za-z]+)?|) *[│|](?P<marks>[^│|]*)[│|]")
_LOOSE_ROW = re.compile(rf"(?:\b(?:{'|'.join(CARDS)})\b[ :│|]+|^\W*\w[\w ]*[│|] *)[YX](?:[ │|]+[YX?])*[ │|]*$")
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
    def whole(self) -> bool:
        return len(self.rows) == len(CARDS)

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


def sheets_and_rows(rows: Sequence[Row]) -> Iterator[PrintedSheet | Row]:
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


def _card_row(row: Row, match: re.Match[str], card: str, above: Sequence[CardRow]) -> CardRow:
    field = match["marks"]
    marks = [field[start : start + _COLUMN].strip().upper() for start in range(0, len(field), _COLUMN)]
    # A blank is told from its neighbours by position alone, so a row that has lost spaces cannot be read.
    if not field or len(field) % _COLUMN or (above and len(marks) != len(above[0].players)):
        raise LogError("this row's columns do not line up; paste the sheet with its spaces kept", row.number)
    if strange := [mark for mark in marks if mark not in _MARKS]:
        raise LogError(f"expected Y, X, ? or a blank, found {quoted(strange[0])}", row.number)
    if re.search(r"\b[YX]\b", row.text[match.end() :]):
        raise LogError("this row has marks beyond the players' columns, which cannot be checked", row.number)
    envelope = _COLOURS.get(row.colours[match.start("card")], "open")
    coloured = not _COLOURS.keys().isdisjoint(row.colours)
    return CardRow(row.number, card, [_MARKS[mark] for mark in marks], envelope, coloured)
