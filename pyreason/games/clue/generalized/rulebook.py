"""What the rule files say of one header. Everything here is common knowledge."""

from collections.abc import Iterable
from contextlib import suppress

from pyreason.analysis.edits import edits_touch, only_adds
from pyreason.engine.evaluation import UndeterminedError
from pyreason.engine.rules import shipped_rules
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds
from pyreason.games.clue.arena.rulebook import follows_log
from pyreason.games.clue.game import Clue
from pyreason.games.clue.generalized.answers import Answering, OpenList, grounding_each_move
from pyreason.games.clue.generalized.dealer import Dealer
from pyreason.games.clue.generalized.view import Ask, Cards, Event, Guess, Move
from pyreason.games.clue.table import ENVELOPE, TABLE

_OF_MOVES = (("asked", 1), ("proposed", 1), ("names", 2), ("logged", 3), ("said", 3))


class Rulebook:
    def __init__(self, game: Clue) -> None:
        self.game, self.table = game, game.table
        table, shipped = game.table, shipped_rules(game.spec.rule_file)
        self.cards: Cards = tuple(map(int, table.deck.cards))
        sizes = {**dict(zip(table.players, table.hands or (), strict=True)), ENVELOPE: table.hidden or 0}
        self.sizes = sizes | ({TABLE: table.table_size} if table.table_size else {})
        self.header = game.setup.ground()
        narrowing = only_adds(game.rules, shipped)
        self.dealer = Dealer(self.header, table, self.sizes, narrowing=narrowing)
        self._follows_log = follows_log(game.rules, shipped)
        self.open_list: OpenList | None = None
        """None where each move must be grounded."""
        if not edits_touch(game.rules, shipped, _OF_MOVES):
            moves: list[Move] = [Guess(self.cards), *(Ask(player, self.cards) for player in table.players)]
            with suppress(UndeterminedError):
                self.open_list = OpenList(game.setup, self.header, moves, self.cards)

    def cards_at(self, place: str, deal: Worlds) -> Cards:
        return tuple([card for card in self.cards if deal.column(("holds", name_term(place), card))[0]])

    def answering(self, deal: Worlds, history: list[Event]) -> Answering:
        """`history` goes on growing, with the game as the referee sees it."""
        if self.open_list:
            return self.open_list.answering(deal)
        return grounding_each_move(self.game.setup, deal, lambda: self.facts(history if self._follows_log else ()))

    def facts(self, history: Iterable[Event]) -> list[Term]:
        return [fact for step, event in enumerate(history, 1) for fact in self.game.facts(step, event.as_entry())]
