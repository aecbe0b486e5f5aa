"""The adviser as a player: the move that tells most about the envelope, looking one move ahead."""

from collections.abc import Sequence

from pyreason.advice.clue.moves import Move, catalogue_of, key_questions, suggestions
from pyreason.advice.outlook import Outlook, sample_size
from pyreason.arena.clue.player import ClueStrategy
from pyreason.arena.clue.rulebook import Cards
from pyreason.arena.clue.view import View
from pyreason.games.clue.events import Question


class Adviser(ClueStrategy):
    def move(self, view: View) -> Cards:
        moves = suggestions(view.rulebook.table, view.me)
        return moves[_best(view, moves, view.legal_numbers())].cards

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        moves = key_questions(view.rulebook.table, view.me)
        best = moves[_best(view, moves, [moves.index(Question(view.me, who, (card,))) for who, card in questions])]
        return best.asked, best.cards[0]


def _best(view: View, moves: tuple[Move, ...], allowed: list[int]) -> int:
    history = tuple(view.log().facts()) if view.rulebook.follows_log else ()
    catalogue = catalogue_of(view.rulebook.game.setup, moves, history)
    worlds = view.belief.worlds(sample_size(catalogue), view.random.getrandbits(63))
    view.random.shuffle(allowed)  # or ties would always go to the same cards
    return int(Outlook(catalogue, worlds).best(allowed, 1)[0][0])
