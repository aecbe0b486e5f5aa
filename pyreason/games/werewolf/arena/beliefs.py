"""What one player can work out: the odds of the nights that fit their own, with or without the claims."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.arena.base import with_header_lines
from pyreason.engine.counting.diagram import Floats
from pyreason.engine.worlds import Bits
from pyreason.errors import LogError
from pyreason.games.werewolf.advice.ballots import Ballot
from pyreason.games.werewolf.advice.stories import honest_claim
from pyreason.games.werewolf.arena.nights import Nights, OwnNight, Rulings
from pyreason.games.werewolf.events import CENTERS, SOME_CENTER, Claim
from pyreason.model.game import Game
from pyreason.model.log import Log

_MOST_NIGHTS = 500_000
_NIGHTS_TO_DEAL_FROM, _NIGHTS_A_BELIEF = 1 << 16, 1 << 12
_CACHED_CELLS = 1 << 26


class Outlook:
    """The nights that one player cannot tell apart."""

    def __init__(self, nights: Nights, me: str, among: NDArray[np.intp]) -> None:
        self.nights, self.me, self.among = nights, me, among
        self.table = nights.rulings.table
        self.seat = self.table.players.index(me)
        self._bytes, self._bits = among >> 3, (1 << (among & 7)).astype(np.uint8)

    def truth(self, columns: Bits) -> NDArray[np.bool_]:
        truth: NDArray[np.bool_] = columns.view(np.uint8).take(self._bytes, axis=-1) & self._bits != 0
        return truth

    @cached_property
    def werewolves(self) -> NDArray[np.bool_]:
        return self.truth(self.nights.werewolves)

    @cached_property
    def certain(self) -> dict[tuple[str, str], bool]:
        """For each (place, role) that is settled either way: whether it was dealt so. A place may be "center"."""
        places, roles = self.table.places, list(self.table.cards)
        dealt = self.truth(self.nights.cards.dealt).reshape(len(places), len(roles), -1)
        rows = zip(
            (*places, SOME_CENTER), np.concatenate([dealt, dealt[None, -len(CENTERS) :].any(axis=1)]), strict=True
        )
        cells = (((place, role), truth) for place, row in rows for role, truth in zip(roles, row, strict=True))
        return {cell: bool(truth[0]) for cell, truth in cells if truth.all() or not truth.any()}


class Belief:
    """One player's odds. Those of players come in seat order."""

    def __init__(self, outlook: Outlook, weights: Floats) -> None:
        self._outlook, self._weights = outlook, weights / weights.sum()
        self._wins: dict[Ballot, float] = {}

    def _odds(self, columns: Bits) -> Floats:
        return self._shares(self._outlook.truth(columns))

    def _shares(self, truth: NDArray[np.bool_]) -> Floats:
        shares: Floats = np.einsum("...w,w->...", truth, self._weights)  # not BLAS, whose sums vary with its threads
        return shares

    @cached_property
    def werewolves(self) -> dict[str, float]:
        """That each player is a Werewolf at daybreak."""
        return dict(zip(self._outlook.table.players, self._shares(self._outlook.werewolves).tolist(), strict=True))

    @cached_property
    def village(self) -> float:
        """That I am on the village's team at daybreak."""
        return float(self._odds(self._outlook.nights.villagers[self._outlook.seat]))

    @cached_property
    def daybreak(self) -> Floats:
        """[place, role], in the order of `table.places` and `table.cards`."""
        return self._odds(self._outlook.nights.cards.daybreak).reshape(len(self._outlook.table.places), -1)

    @cached_property
    def dealt(self) -> Floats:
        return self._odds(self._outlook.nights.cards.dealt).reshape(len(self._outlook.table.places), -1)

    @property
    def certain(self) -> dict[tuple[str, str], bool]:
        return self._outlook.certain

    def wins(self, ballot: Ballot) -> float:
        """That I win, if the players vote so."""
        if ballot not in self._wins:
            self._wins[ballot] = float(self._odds(self._outlook.nights.outcome(ballot).wins[self._outlook.seat]))
        return self._wins[ballot]

    @cached_property
    def safety(self) -> Floats:
        """For each of `View.bluffs`: that no honest player's own card gives it the lie."""
        return 1 - self._odds(self._outlook.nights.standing(self._outlook.me).exposed)

    @cached_property
    def borne_out(self) -> Floats:
        """For each of `View.bluffs`: that the cards in its story were dealt as it says."""
        return self._odds(self._outlook.nights.standing(self._outlook.me).borne_out)


class Believers:
    """Beliefs are the sheet's odds. Where all nights can be listed, they are read off that list."""

    def __init__(self, game: Game[Any]) -> None:
        knowledge = Log(game, (), "<setup>", 0).knowledge
        if knowledge is None:
            raise LogError("these rules allow no night at all")
        self._game, self.rulings = game, Rulings(game)
        self.exact = knowledge.worlds is not None and knowledge.worlds <= _MOST_NIGHTS
        self.nights = Nights(self.rulings, knowledge.columns(_MOST_NIGHTS if self.exact else _NIGHTS_TO_DEAL_FROM))
        self._outlook = lru_cache(_CACHED_CELLS // self.nights.worlds.size)(self._outlook_of)
        self.belief = lru_cache(1024 if self.nights.worlds.size < 50_000 else 32)(self._belief)

    def _outlook_of(self, night: OwnNight) -> tuple[Outlook, Belief]:
        claim = honest_claim(night.events)
        assert claim
        alike = self.nights.truth(claim) & self.nights.seeing(claim.player, night.sees)
        outlook = Outlook(self.nights, claim.player, np.flatnonzero(alike))
        return outlook, Belief(outlook, self.nights.weights[outlook.among])

    def _belief(self, night: OwnNight, claims: tuple[Claim, ...]) -> Belief:
        """After this night of one player's, and these claims of the others."""
        if not self.exact:
            return self._reasoned(night, claims)
        outlook, unswayed = self._outlook(night)
        if not claims:
            return unswayed
        logs = np.zeros(len(outlook.among))
        for player, record in self.rulings.records.after(claims).items():
            for claim in record.weighed:
                logs += self.nights.log_likelihood(claim).take(outlook.among)
            if record.changed_role:
                logs += self.nights.log_changed_role[player].take(outlook.among)
        return Belief(outlook, self.nights.weights[outlook.among] * np.exp(logs - logs.max()))

    def _reasoned(self, night: OwnNight, claims: tuple[Claim, ...]) -> Belief:
        me = night.events[0].player
        log = Log(with_header_lines(self._game, [f"me: {me}"]), (), "<arena>", 0).add_events([*night.events, *claims])
        assert log.knowledge
        nights = Nights(self.rulings, log.knowledge.columns(_NIGHTS_A_BELIEF))
        alike = nights.seeing(me, night.sees)
        among = np.flatnonzero(alike) if alike.any() else np.arange(nights.worlds.size)  # a sample may miss them all
        return Belief(Outlook(nights, me, among), nights.weights[among])
