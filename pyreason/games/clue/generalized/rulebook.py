"""What the rule files say of one header. Everything here is common knowledge."""

from collections.abc import Iterable
from contextlib import suppress

from pyreason.analysis.edits import edits_touch
from pyreason.engine.evaluation import Evaluator, UndeterminedError
from pyreason.engine.rules.files import shipped_rules
from pyreason.engine.terms import Term
from pyreason.games.clue.arena.answers import read_ruling
from pyreason.games.clue.arena.columns import Deal
from pyreason.games.clue.arena.common import BaseRulebook
from pyreason.games.clue.events import move_term
from pyreason.games.clue.game import Clue
from pyreason.games.clue.generalized.answers import OpenList, Outcome, as_event, facts_of, outcome_of
from pyreason.games.clue.generalized.dealer import Dealer
from pyreason.games.clue.generalized.view import Cards, Event, Move
from pyreason.games.clue.table import ENVELOPE, TABLE

_OF_MOVES = (("asked", 1), ("proposed", 1), ("names", 2))


class Rulebook(BaseRulebook):
    def __init__(self, game: Clue) -> None:
        super().__init__(game)
        self.read_cells(self.ground([]))
        table = game.table
        self.cards: Cards = tuple(map(int, table.deck.cards))
        sizes = {**dict(zip(table.players, table.hands or (), strict=True)), ENVELOPE: table.hidden or 0}
        self.sizes = sizes | ({TABLE: table.table_size} if table.table_size else {})
        self.dealer = Dealer(self.header, table, self.sizes)
        self.open_list: OpenList | None = None
        """None where each move must be grounded."""
        if not (self.follows_log or edits_touch(game.rules, shipped_rules(game.rule_file), _OF_MOVES)):
            with suppress(UndeterminedError):
                self.open_list = OpenList(game, self.header)

    def ground_move(self, player: str, move: Move, deal: Deal, history: Iterable[Term]) -> Outcome | None:
        """Right under any rules. None if they forbid the move."""
        event = as_event(player, move)
        program = self.ground_answers([event], [*history, ("proposed", move_term(event))])
        ruling = read_ruling(program, event, self.table)
        literals = [program.literal(("move", move_term(event))), *facts_of(ruling)]
        return outcome_of(ruling, literals, Evaluator(program, literals)(deal.alone()))

    def facts(self, history: Iterable[Event]) -> list[Term]:
        return [fact for step, event in enumerate(history, 1) for fact in self.game.facts(step, event.as_entry())]
