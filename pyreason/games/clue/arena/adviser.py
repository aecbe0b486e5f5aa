"""The adviser as a player: it makes the move that `pyreason advise` would rank first."""

from collections.abc import Sequence

from pyreason.advice.outlook import Outlook
from pyreason.errors import LogError
from pyreason.games.clue.advice.belief import likely_deals
from pyreason.games.clue.advice.choice import KEY_PRICE, Ranking, rank, worth_a_key
from pyreason.games.clue.advice.horizon import Horizon
from pyreason.games.clue.advice.moves import Move, catalogue_of, key_questions, suggestions
from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.player import ClueStrategy, check_number
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import CardQuestion


class Adviser(ClueStrategy):
    """At `depth` 1 it weighs only what the next answer tells. `price` is the score that is worth a key."""

    def __init__(
        self, depth: int = 2, price: float = KEY_PRICE, show: str = "again", keys: bool = True, accuse: bool = True
    ) -> None:
        super().__init__(show, keys, accuse)
        if depth not in (1, 2):
            raise LogError(f"depth is 1 or 2, not {depth}")
        self._looks_further, self._price = depth == 2, check_number("price", price)

    def move(self, view: View) -> Cards:
        moves = suggestions(view.rulebook.table, view.me)
        return moves[int(self._rank(view, moves, view.legal_numbers()).moves[0])].cards

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        moves = key_questions(view.rulebook.table, view.me)
        allowed = [moves.index(CardQuestion(view.me, asked, (card,))) for asked, card in questions]
        worthwhile = [moves[number] for number in worth_a_key(self._rank(view, moves, allowed), self._price).moves]
        return (worthwhile[0].asked, worthwhile[0].cards[0]) if worthwhile else None

    def _rank(self, view: View, moves: tuple[Move, ...], allowed: list[int]) -> Ranking:
        book, seed = view.rulebook, view.random.getrandbits(63)
        catalogue = catalogue_of(book.game.setup, moves, tuple(view.log().facts()) if book.follows_log else ())
        worlds = likely_deals(catalogue, lambda most: view.belief.worlds(most, seed), view.events)
        horizon = Horizon.of(catalogue.program, book.table, view.me) if self._looks_further else None
        view.random.shuffle(allowed)  # or ties would always go to the same cards
        return rank(Outlook(catalogue, worlds), horizon, allowed, 1)
