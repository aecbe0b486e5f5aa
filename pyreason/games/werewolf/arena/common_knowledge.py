"""What anyone could work out from the header before the deal."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyreason.engine.counting.diagram import Floats
from pyreason.engine.terms import text_of
from pyreason.games.werewolf.advice.stories import is_vague
from pyreason.games.werewolf.arena.nights import Nights
from pyreason.games.werewolf.events import Claim
from pyreason.games.werewolf.roles import WEREWOLF


class Traits(NamedTuple):
    """Of each of a player's bluffs."""

    length: Floats
    vague: Floats
    """Whether it leaves out the numbers of center cards."""
    frames: Floats
    """Whether it shows another player to be a Werewolf."""
    buries: Floats
    """How many Werewolves it puts in the center."""


class CommonKnowledge:
    def __init__(self, nights: Nights) -> None:
        self._nights, self._table = nights, nights.rulings.table
        program, name = nights.rulings.program, nights.rulings.game.item_name
        self.rates = {text_of(who): percent / 100 for who, percent in program.facts("rate", 2)}
        """The model of lying: see `asp/werewolf/lying.lp`."""
        self.rates["declines"] = sum(percent for (percent,) in program.facts("decline_rate", 1)) / 100
        self.claim_rounds = sum(stage == "claim" for _, stage in program.facts("day_round", 2))
        self.bluff_shares: dict[str, int] = {name(role): shares for role, shares in program.facts("bluff", 2)}
        self.story_shares: dict[str, dict[str, int]] = {}
        for role, card, shares in program.facts("story_share", 3):
            self.story_shares.setdefault(name(role), {})[name(card)] = shares
        self.traits = lru_cache(None)(self._traits)
        self.crowding = lru_cache(None)(self._crowding)
        self.likeliest_stories = lru_cache(None)(self._likeliest_stories)

    def _werewolves_in(self, claim: Claim, center: bool) -> int:
        shown = [part.card for part in claim.parts if part.card and self._table.is_center(part.place) == center]
        return sum(WEREWOLF in self._table.roles[card].kinds for card in shown)

    def _traits(self, player: str) -> Traits:
        rows = [
            (len(claim.parts), is_vague(claim), self._werewolves_in(claim, False), self._werewolves_in(claim, True))
            for claim in self._nights.rulings.bluffs(player).claims
        ]
        return Traits(*np.array(rows, dtype=np.float64).T)

    def _crowding(self, player: str) -> Floats:
        """For each bluff, the logarithm of how many its role has, so that a role with many stories is no likelier."""
        roles = [claim.role for claim in self._nights.rulings.bluffs(player).claims]
        return np.log([roles.count(role) for role in roles])

    def _likeliest_stories(self, player: str, role: str) -> list[Claim]:
        """Of those that show no Werewolf, the ones that someone dealt this role could most often tell truly."""
        claims = [claim for claim in self._nights.rulings.bluffs(player).claims if claim.role == role]
        plain = [
            claim for claim in claims if not (self._werewolves_in(claim, True) or self._werewolves_in(claim, False))
        ]
        odds = {claim: self._nights.weights[self._nights.truth(claim)].sum() for claim in plain or claims}
        return [claim for claim, p in odds.items() if p >= max(odds.values()) * (1 - 1e-9)]
