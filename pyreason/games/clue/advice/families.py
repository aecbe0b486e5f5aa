"""The moves that are ranked where there are too many to rank them all."""

from collections.abc import Collection, Iterator
from itertools import product
from math import prod

from pyreason.analysis.sheet import Sheet
from pyreason.games.clue.advice.moves import odds_of
from pyreason.games.clue.events import CardQuestion, Suggestion
from pyreason.games.clue.table import ENVELOPE, ClueTable

MOST_SUGGESTIONS = 1_000
FEW_SUGGESTIONS = 36
"""At a large table where everyone answers; and where clingo has to find the answers deal by deal, as with bluffs."""
_MOST_REPLIES = 5_000
LISTS = (
    "There are too many lists to rank. For each opponent these were tried: the cards that may be hidden and may be "
    "theirs, all of them and the 1, 2, 3, 4, 8, 16, ... likeliest to be hidden; and all that may be theirs."
)
SUGGESTIONS = (
    "There are too many suggestions to rank. Those were tried that are made of the cards likeliest to be in the "
    "envelope, and one of your own in each category."
)


def is_crowded(table: ClueTable) -> bool:
    """Where everyone answers, the replies grow with each player, and their combinations far faster."""
    replies = prod(map(len, table.deck.categories.values())) * (len(table.players) - 1)
    return table.answering == "everyone" and len(table.players) > 6 and replies > _MOST_REPLIES


def has_too_many_suggestions(table: ClueTable, most: int) -> bool:
    return prod(map(len, table.deck.categories.values())) > most


def likely_suggestions(
    sheet: Sheet, table: ClueTable, player: str, rooms: Collection[str] | None, most: int
) -> tuple[Suggestion, ...]:
    choices = []
    for category, all_cards in table.deck.categories.items():
        cards = [card for card in all_cards if category != "room" or rooms is None or card in rooms]
        cards.sort(key=lambda card: -round(odds_of(sheet, ENVELOPE, card), 9))
        own = [card for card in cards if odds_of(sheet, player, card) == 1]
        choices.append(list(dict.fromkeys([cards[0], *own[:1], *cards])))
    while prod(map(len, choices)) > most:
        max(choices, key=len).pop()
    return tuple(Suggestion(player, cards) for cards in product(*choices))


def list_questions(sheet: Sheet, table: ClueTable, player: str) -> tuple[CardQuestion, ...]:
    """Generalized Clue allows a question about any list of cards."""
    lists = ((other, cards) for other in table.after(player) for cards in _lists(sheet, table, other) if cards)
    return tuple(dict.fromkeys(CardQuestion(player, other, table.deck.in_order(cards)) for other, cards in lists))


def _lists(sheet: Sheet, table: ClueTable, other: str) -> Iterator[list[str]]:
    unsettled = [card for card in table.deck.cards if 0 < odds_of(sheet, other, card) < 1]
    suspects = [card for card in unsettled if odds_of(sheet, ENVELOPE, card) > 0]
    suspects.sort(key=lambda card: [-round(odds_of(sheet, place, card), 9) for place in (ENVELOPE, other)])
    for length in (1, 2, 3, *(2**power for power in range(2, len(suspects).bit_length()))):
        yield suspects[:length]
    yield suspects
    yield unsettled
