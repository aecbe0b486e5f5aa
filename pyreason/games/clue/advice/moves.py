"""The moves to consider, and their answers under the rules."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product

from pyreason.advice.catalogue import Catalogue
from pyreason.analysis.sheet import Sheet
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.events import CardQuestion, Reply, Suggestion, move_term, names_facts
from pyreason.games.clue.standing import REFEREEING
from pyreason.games.clue.table import ClueTable

Move = Suggestion | CardQuestion


def suggestions(table: ClueTable, player: str) -> tuple[Suggestion, ...]:
    return tuple(Suggestion(player, cards) for cards in product(*table.deck.categories.values()))


def key_questions(table: ClueTable, player: str) -> tuple[CardQuestion, ...]:
    return tuple(CardQuestion(player, other, (card,)) for other in table.after(player) for card in table.deck.cards)


def replies_of(move: Move) -> tuple[Reply, ...]:
    return move.replies if isinstance(move, Suggestion) else (move.reply,) if move.reply else ()


def odds_of(sheet: Sheet, place: str, card: str) -> float:
    mark = sheet.cells.get((name_term(place), name_term(card)))
    return mark.p if mark else 0.0


def move_facts(predicate: str, moves: Iterable[Move]) -> list[Term]:
    """`predicate` is `proposed`, to learn which are legal, or `asked`, for their answers."""
    return [fact for move in moves for fact in ((predicate, move_term(move)), *names_facts(move.cards))]


@lru_cache(maxsize=16)
def catalogue_of(setup: Setup, moves: tuple[Move, ...], facts: Sequence[Term] = ()) -> Catalogue:
    """The moves keep their order. `facts` are a log's, for rules whose answers depend on it."""
    return Catalogue(
        setup.ground([REFEREEING, *facts, *move_facts("asked", moves)]), [move_term(move) for move in moves]
    )
