"""Slips in a game of the user's own, in the rule file's words."""

from collections.abc import Iterator

from pyreason.analysis.corrections.base import Slip, Slips
from pyreason.analysis.corrections.terms import slips_in_terms
from pyreason.games.custom.game import custom_game
from pyreason.model.entries import Turn


class CustomSlips(Slips):
    def of_entry(self, event: Turn) -> Iterator[Slip]:
        return slips_in_terms(self.log, event, custom_game(self.log).phrases.say)
