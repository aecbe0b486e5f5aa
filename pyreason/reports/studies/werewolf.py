"""The experiments of the `werewolf` notebook."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyreason.arena.base import Strategy
from pyreason.arena.entrants import blaming, entrant
from pyreason.arena.match import Match
from pyreason.arena.seeds import Seeds
from pyreason.arena.statistics import Z
from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions
from pyreason.games.werewolf.arena.evolution import Generation, bluffer, evolve
from pyreason.games.werewolf.arena.preferences import Preferences
from pyreason.games.werewolf.arena.referee import PlayedGame, WerewolfReferee
from pyreason.games.werewolf.arena.strategies import STRATEGIES, Sides
from pyreason.games.werewolf.events import Action, Claim
from pyreason.games.werewolf.roles import VILLAGE
from pyreason.progress import progress

STILL, MOVING = "no cards move", "cards move"
TABLES = {
    STILL: ("Villager", "Mason", "Mason", "Werewolf", "Werewolf", "Seer"),
    MOVING: ("Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Insomniac"),
}
ARTICLE, OUR_VILLAGE, OUR_WOLF, MODEL = "baseline", "reasoner", "bluffer", "model"
DUELS = ((ARTICLE, ARTICLE), (OUR_VILLAGE, ARTICLE), (ARTICLE, OUR_WOLF))
"""(village, Werewolf): the pairings that answer the notebook's question, and get all the games."""
_SMALLER = 10  # any other pairing plays this much fewer
_GENERATIONS, _GAMES_A_DEAL = 14, 160
_DECILES = 10
_WORKED_DEAL = {"Ann": "Mason", "Bob": "Werewolf", "Cat": "Villager"}
_MOST_TRIES = 20_000


class Calibration(NamedTuple):
    deciles: pd.DataFrame
    losses: pd.DataFrame


class Study:
    def __init__(self, seed: int, games: int, options: RuleOptions) -> None:
        if games < 2:
            raise LogError("the study needs at least 2 games")
        self.seed, self.games = seed, games
        self.referees = {name: _referee(roles, options) for name, roles in TABLES.items()}
        self.evolved: Preferences | None = None

    def _maker(self, name: str) -> Callable[[], Strategy]:
        if name == OUR_WOLF and self.evolved:
            return partial(bluffer, self.evolved)
        return entrant(name, STRATEGIES).make

    def _played(self, table: str, village: str, wolves: str, games: int) -> Iterator[PlayedGame]:
        referee, makers = self.referees[table], (self._maker(village), self._maker(wolves))
        with blaming([entrant(name, STRATEGIES) for name in (village, wolves)]):
            for deal in range(1, games + 1):
                yield referee.play(
                    [Sides(*(make() for make in makers)) for _ in referee.players], Seeds(self.seed, deal)
                )

    def worked_game(self, village: str) -> PlayedGame:
        """The article's deal, in which the lone Werewolf sees the Seer, with the players speaking in seat order."""
        referee = self.referees[STILL]
        for deal in count(1):
            night = referee.deal(Seeds(0, deal))
            looks = [event.cards for event in night.events if isinstance(event, Action)]
            if (night.dealt.items() >= _WORKED_DEAL.items() and looks == [("Seer",)]) or deal == _MOST_TRIES:
                break
        seats = [Sides(self._maker(village)(), ARTICLE) for _ in referee.players]
        return referee.play_day(night, range(len(seats)), seats, Seeds(self.seed, 0))

    def evolve(self) -> list[Generation]:
        """The `bluffer` of all that follows has the preferences that this evolves."""
        deals = max(1, self.games // _GAMES_A_DEAL)
        history = list(evolve(list(self.referees.values()), self.seed, min(_GENERATIONS, self.games // 2), deals))
        self.evolved = history[-1].preferences
        return history

    def tournament(self, strategies: Sequence[str]) -> pd.DataFrame:
        """A row a game. A trapper differs from a reasoner only as a villager, and a bluffer only as a Werewolf."""
        names = list(dict.fromkeys(strategies))
        every = [
            (village, wolves) for village in names if village != OUR_WOLF for wolves in names if wolves != "trapper"
        ]
        trials = [(table, *pair) for table in TABLES for pair in dict.fromkeys([*every, *DUELS])]
        rows = []
        with progress("Playing each village against each Werewolf", len(trials)) as advance:
            for done, (table, village, wolves) in enumerate(trials, 1):
                games = self.games if (village, wolves) in DUELS else max(2, self.games // _SMALLER)
                for deal, game in enumerate(self._played(table, village, wolves, games), 1):
                    present = "werewolves" in game.night.teams.values()
                    rows.append(
                        (table, village, wolves, deal, present, game.team_won(VILLAGE), game.team_won("werewolves"))
                    )
                advance(done)
        return pd.DataFrame(
            rows, columns=["table", "village", "wolves", "deal", "any_wolf", "village_won", "wolves_won"]
        )

    def calibration(self) -> Calibration:
        """Of every open cell at daybreak, on every player's sheet, at the table where cards move."""
        liars = {
            "liars who follow the model": (MODEL, MODEL, self.games),
            "the article's Werewolf": (ARTICLE, ARTICLE, max(2, self.games // 5)),
            "the evolved bluffer": (ARTICLE, OUR_WOLF, max(2, self.games // 5)),
            "trappers and reasoning Werewolves": ("trapper", OUR_VILLAGE, max(2, self.games // 10)),
        }
        deciles, losses = [], []
        with progress("Checking the odds", len(liars)) as advance:
            for done, (name, trial) in enumerate(liars.items(), 1):
                bins, scores = map(np.array, zip(*map(_scored, self._played(MOVING, *trial)), strict=True))
                deciles.append(_deciles(bins).assign(liars=name, games=len(bins)))
                losses.append({"liars": name, **_losses(scores), "games": len(bins)})
                advance(done)
        return Calibration(pd.concat(deciles, ignore_index=True), pd.DataFrame(losses))

    def bluffs(self) -> pd.DataFrame:
        """What each kind of Werewolf first claims, against the article's village."""
        rows = []
        for table in TABLES:
            for wolves in (ARTICLE, OUR_WOLF):
                for game in self._played(table, ARTICLE, wolves, max(2, self.games // 5)):
                    claims = (event for event in game.heard if isinstance(event, Claim))
                    first = {claim.player: claim for claim in reversed(list(claims))}
                    for claim in (claim for player, claim in first.items() if player in game.night.hiding):
                        rows.append((table, wolves, claim.role, _outline(game, claim), claim.player in game.winners))
        return pd.DataFrame(rows, columns=["table", "wolves", "role", "bluff", "won"])


def _referee(roles: Sequence[str], options: RuleOptions) -> WerewolfReferee:
    setup = f"roles: {', '.join(roles)}\n"
    referee = Match.of("werewolf", [ARTICLE] * (len(roles) - 3), setup=setup, options=options).referee
    assert isinstance(referee, WerewolfReferee)
    return referee


def _outline(game: PlayedGame, claim: Claim) -> str:
    """A claim without its names."""
    table = game.views[0].table
    names = dict.fromkeys(table.players, "a player") | {claim.player: "my card"}
    parts = [("center" if table.is_center(place) else names.get(place, place), card) for place, card in claim.parts]
    story = ", ".join(sorted(f"{place} is {card}" if card else place for place, card in parts))
    return f"{claim.role}: {story}" if story else claim.role


def _scored(game: PlayedGame) -> tuple[np.ndarray, np.ndarray]:
    """Sums of (cells, stated odds, true cells) by decile, and of (cells, log-loss with claims, and without)."""
    table = game.views[0].table
    true = np.array([[game.night.daybreak[place] == role for role in table.cards] for place in table.places])
    stated, unswayed = (np.array([view.odds(heard).daybreak for view in game.views]) for heard in (None, ()))
    is_open = (unswayed > 1e-9) & (unswayed < 1 - 1e-9)
    stated, unswayed, true = stated[is_open], unswayed[is_open], np.broadcast_to(true, is_open.shape)[is_open]
    decile = np.minimum((stated * _DECILES).astype(int), _DECILES - 1)
    bins = np.array([np.bincount(decile, weights, _DECILES) for weights in (None, stated, true)])
    losses = [-np.log(np.where(true, odds, 1 - odds).clip(1e-15)).sum() for odds in (stated, unswayed)]
    return bins, np.array([len(true), *losses])


def _ratio(amounts: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    """With its 95% margin. The cells of one game are not independent, so the game is the unit."""
    ratio = amounts.sum() / counts.sum()
    return float(ratio), float(Z * np.sqrt(((amounts - ratio * counts) ** 2).sum()) / counts.sum())


def _deciles(bins: np.ndarray) -> pd.DataFrame:
    rows = []
    for cells, stated, true in bins.transpose(2, 1, 0):
        if cells.any():
            share, margin = _ratio(true, cells)
            rows.append(
                (stated.sum() / cells.sum(), share, max(0, share - margin), min(1, share + margin), int(cells.sum()))
            )
    return pd.DataFrame(rows, columns=["stated", "true", "low", "high", "cells"])


def _losses(scores: np.ndarray) -> dict[str, float]:
    cells, weighing, ignoring = scores.T
    gain, margin = _ratio(ignoring - weighing, cells)
    return {
        "weighing claims": _ratio(weighing, cells)[0],
        "ignoring them": _ratio(ignoring, cells)[0],
        "gain": gain,
        "±": margin,
    }
