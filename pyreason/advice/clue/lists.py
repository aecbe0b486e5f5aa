"""Generalized Clue allows a question about any list of cards. These are the lists that advice ranks."""

from collections.abc import Iterator

from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import name_term
from pyreason.games.clue.events import Question
from pyreason.games.clue.table import ENVELOPE, Table

FAMILY = (
    "There are too many lists to rank. For each opponent these were tried: the cards that may be hidden and may be "
    "theirs, all of them and the 1, 2, 3, 4, 8, 16, ... likeliest to be hidden; and all that may be theirs."
)


def list_questions(sheet: Sheet, table: Table, player: str) -> tuple[Question, ...]:
    lists = ((other, cards) for other in table.after(player) for cards in _lists(sheet, table, other) if cards)
    return tuple(dict.fromkeys(Question(player, other, table.deck.in_order(cards)) for other, cards in lists))


def _lists(sheet: Sheet, table: Table, other: str) -> Iterator[list[str]]:
    def odds(place: str, card: str) -> float:
        mark = sheet.cells.get((name_term(place), name_term(card)))
        return mark.p if mark else 0.0

    unsettled = [card for card in table.deck.cards if 0 < odds(other, card) < 1]
    suspects = [card for card in unsettled if odds(ENVELOPE, card) > 0]
    suspects.sort(key=lambda card: (-round(odds(ENVELOPE, card), 9), -round(odds(other, card), 9)))
    for length in (1, 2, 3, *(2**power for power in range(2, len(suspects).bit_length()))):
        yield suspects[:length]
    yield suspects
    yield unsettled
