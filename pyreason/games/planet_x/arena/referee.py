"""Deals games of Planet X, for the arena."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pyreason.arena.base import Referee, Strategy
from pyreason.arena.seeds import Seeds
from pyreason.errors import LogError
from pyreason.games.planet_x.advice.catalogue import catalogue_of
from pyreason.games.planet_x.arena.maker import make_puzzle
from pyreason.games.planet_x.arena.publisher import Publisher
from pyreason.games.planet_x.arena.strategies import Adviser, Random, Watchful
from pyreason.games.planet_x.arena.table import Table
from pyreason.games.planet_x.game import PlanetX
from pyreason.model.game import Game

MOST_SEATS = 4


class PlanetReferee(Referee):
    strategies: ClassVar[Mapping[str, type[Strategy]]] = {
        "random": Random,
        "publisher": Publisher,
        "adviser": Adviser,
        "watchful": Watchful,
    }
    game: PlanetX

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        if len(players) > MOST_SEATS:
            raise LogError(f"Planet X has 1 to {MOST_SEATS} seats, not {len(players)}")
        self.catalogue = catalogue_of(self.game)
        self.facts = self.game.starting_facts(len(players), self.catalogue.rulebook.scoring.starting_facts)
        self.maps = self.catalogue.all_maps.size
        """Listed now, so that the first game is not charged the time."""

    def start(self, seeds: Seeds) -> Table:
        luck = [seeds.random("seat", seat) for seat in range(len(self.players))]
        return Table(self.game, make_puzzle(self.catalogue, seeds.random("deal")), self.players, self.facts, luck)
