"""How any vote would end, in many worlds at once. `asp/werewolf/vote.lp` and `score.lp` decide."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import name_term, show
from pyreason.engine.worlds import Bits, Worlds
from pyreason.games.werewolf.game import table_of
from pyreason.games.werewolf.table import Table
from pyreason.model.game import Game

Ballot = tuple[str, ...]
"""Whom each player votes for, in seat order."""


class Outcome(NamedTuple):
    """A column for each seat."""

    dies: Bits
    wins: Bits


class Poll:
    def __init__(self, game: Game[Any]) -> None:
        program = game.setup.catalogue(["polling"])
        self._players = players = table_of(game).players
        atoms = [(predicate, name_term(player)) for predicate in ("dies", "final_winner") for player in players]
        self._evaluator = Evaluator(program, [program.literal(atom) for atom in atoms])

    def outcome(self, worlds: Worlds, ballot: Ballot) -> Outcome:
        votes = (("detail", ("votes", *map(name_term, pair))) for pair in zip(self._players, ballot, strict=True))
        rows = {**worlds.rows, **dict.fromkeys(map(show, votes), len(worlds.bits))}
        columns = self._evaluator(replace(worlds, rows=rows, bits=np.vstack([worlds.bits, worlds.everything()])))
        return Outcome(*np.split(columns, 2))


def led_by(table: Table, me: str, target: str, known: Mapping[str, str]) -> Ballot:
    """I vote for the target, and so does everyone whose vote is not `known`. The target votes back at me."""
    votes = {**dict.fromkeys(table.players, target), target: me, **known, me: target}
    return tuple(votes[player] for player in table.players)


def circle(table: Table, known: Mapping[str, str]) -> Ballot:
    """Everyone whose vote is not `known` votes for the next player, which spares them all."""
    return tuple(known.get(player) or table.others(player)[0] for player in table.players)


def against_me(table: Table, me: str, known: Mapping[str, str]) -> Ballot:
    """Everyone whose vote is not `known` votes for me, as a Tanner would like."""
    return led_by(table, me, table.others(me)[0], {**dict.fromkeys(table.others(me), me), **known})
