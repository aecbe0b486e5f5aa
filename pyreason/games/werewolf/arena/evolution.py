"""Evolves the bluffer's preferences by seeded self-play, with an evolution strategy."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyreason.arena.base import Strategy
from pyreason.arena.seeds import Seeds
from pyreason.engine.terms import text_of
from pyreason.games.werewolf.arena.preferences import TRAITS, Preferences
from pyreason.games.werewolf.arena.referee import WerewolfReferee
from pyreason.games.werewolf.arena.strategies import Baseline, Bluffer, Sides
from pyreason.games.werewolf.game import table_of
from pyreason.games.werewolf.roles import VILLAGE
from pyreason.progress import progress

_PAIRS = 6
_SPREAD = 1.0
_STEP = 1.5


class Generation(NamedTuple):
    number: int
    preferences: Preferences
    """After it."""
    wins: float
    """How often a player who bluffed went on to win."""
    deals: int


def bluffer(preferences: Preferences) -> Bluffer:
    player = Bluffer()
    player.preferences = preferences
    return player


def evolve(referees: Sequence[WerewolfReferee], seed: int, generations: int, deals: int) -> Iterator[Generation]:
    """From no preference at all. Each generation is pairs of opposite mutants, who all meet the same new deals.

    A mutant plays each deal at each table twice: in every seat, against itself, and against the article's village.
    """
    tables = [table_of(referee.game) for referee in referees]
    roles = (table.roles[name] for table in tables for name in table.cards)
    names = list(dict.fromkeys((*TRAITS, *(text_of(role.term) for role in roles if role.team == VILLAGE))))
    weights = np.zeros(len(names))
    random = np.random.default_rng(Seeds(seed, 0).number("mutations"))

    def preferences(values: np.ndarray) -> Preferences:
        return Preferences(dict(zip(names, values.round(2).tolist(), strict=True)))

    with progress("Evolving bluffs", generations) as advance:
        for number in range(1, generations + 1):
            half = random.normal(0, _SPREAD, (_PAIRS, len(names)))
            mutations = np.concatenate([half, -half])
            # Deals with a seed of their own are never those that the result is later measured on.
            games = _with_a_bluff(referees, Seeds(seed, number).number("evolution"), deals)
            wins = np.array([_fitness(preferences(weights + mutation), games) for mutation in mutations])
            if wins.std() > 0:
                weights += _STEP * ((wins - wins.mean()) / wins.std()) @ mutations / len(mutations)
            advance(number)
            yield Generation(number, preferences(weights), float(wins.mean()), len(games))


def _with_a_bluff(referees: Sequence[WerewolfReferee], seed: int, deals: int) -> list[tuple[WerewolfReferee, Seeds]]:
    """Of so many deals at each table, those in which somebody has something to hide."""
    every = ((referee, Seeds(seed, deal)) for referee in referees for deal in range(deals))
    return [(referee, seeds) for referee, seeds in every if referee.deal(seeds).hiding]


def _fitness(preferences: Preferences, games: Sequence[tuple[WerewolfReferee, Seeds]]) -> float:
    mutant = bluffer(preferences)
    seats: Sequence[Callable[[], Strategy]] = (lambda: mutant, lambda: Sides(Baseline(), mutant))
    played = (referee.play([seat() for _ in referee.players], seeds) for referee, seeds in games for seat in seats)
    won = [len(game.night.hiding.intersection(game.winners)) / len(game.night.hiding) for game in played]
    return float(np.mean(won)) if won else 0.0
