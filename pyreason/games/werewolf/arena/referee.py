"""Deals the night of each game, and starts its day."""

from collections.abc import Sequence
from typing import Any

from pyreason.arena.base import Referee
from pyreason.games.werewolf.arena.beliefs import Believers
from pyreason.games.werewolf.arena.common_knowledge import CommonKnowledge
from pyreason.games.werewolf.arena.day import Day
from pyreason.games.werewolf.arena.day_rules import DayRules
from pyreason.games.werewolf.arena.dealer import Dealer, Night
from pyreason.games.werewolf.arena.strategies import STRATEGIES
from pyreason.games.werewolf.arena.view import View
from pyreason.model.game import Game
from pyreason.play.seeds import Seeds

# A table takes as many of these as it needs.
_USUAL_ROLES = (
    *("Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Insomniac", "Villager"),
    *("Minion", "Mason", "Mason", "Drunk", "Hunter", "Tanner", "Villager"),
)


class WerewolfReferee(Referee):
    strategies = STRATEGIES
    usual_seats = ("reasoner", "baseline", "baseline")

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        self._believers = Believers(game)
        nights = self._believers.nights
        self._dealer, self._known, self._rules = Dealer(nights), CommonKnowledge(nights), DayRules(nights)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        return f"roles: {', '.join(_USUAL_ROLES[: seats + 3])}"

    def deal(self, seeds: Seeds) -> Night:
        return self._dealer.deal(seeds.random("deal"))

    def start(self, seeds: Seeds) -> Day:
        lots = seeds.random("order").sample(range(len(self.players)), len(self.players))
        night = self.deal(seeds)
        views = [
            View(self._believers, self._known, night.of(player), seeds.random("seat", seat))
            for seat, player in enumerate(self.players)
        ]
        return Day(self, self._believers.nights, self._rules, night, tuple(lots), views)
