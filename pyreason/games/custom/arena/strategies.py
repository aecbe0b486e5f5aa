"""What a player of a user's own game sees, and two ways to play any such game."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from random import Random

from pyreason.advice.base import Request
from pyreason.advice.generic import best_move
from pyreason.analysis.sheet import Sheet
from pyreason.arena.base import Strategy
from pyreason.engine.terms import parse, show
from pyreason.games.custom.arena.belief import Belief
from pyreason.games.custom.game import custom_game

_MOST_KEPT = 20_000
_advised: dict[Hashable, str] = {}
"""By position. Games pass through the same openings, and those take the most planning."""


@dataclass(frozen=True)
class View:
    """Terms are given as clingo prints them."""

    _belief: Belief
    moves: Mapping[str, float]
    """The legal moves, with their costs."""
    random: Random

    @property
    def sheet(self) -> Sheet:
        """Worked out when it is first read."""
        return self._belief.sheet

    @property
    def me(self) -> str | None:
        """My term in the rules; None in a game that is played alone."""
        me = custom_game(self._belief.log).me
        return None if me is None else show(me)

    @property
    def entries(self) -> list[str]:
        """Of another player's move, the answer is what I heard."""
        return [str(turn) for turn in self._belief.log.events()]

    def odds(self, place: str | int, item: str | int) -> float:
        cells = self.sheet.cells
        return cells[self.sheet.log.game.find_cell(str(place), str(item), list(cells))].p


class AnyMove(Strategy):
    def move(self, view: View) -> str:
        return view.random.choice(list(view.moves))


class Adviser(Strategy):
    """The move that `advise` puts first."""

    def __init__(self, effort: int = Request.effort) -> None:
        self.effort = Request(effort=effort).effort

    def move(self, view: View) -> str:
        log = view._belief.log
        position = log.game.setup, tuple(log.game.private_facts()), tuple(log.events()), self.effort
        if (move := _advised.get(position)) is None:
            costs = {parse(name): cost for name, cost in view.moves.items()}
            move = show(best_move(view.sheet, costs, self.effort))
            if len(_advised) < _MOST_KEPT:
                _advised[position] = move
        return move
