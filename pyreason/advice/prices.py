"""Which moves are legal, and what they cost, from `move/1` and `cost/2`."""

from collections.abc import Mapping

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import COST, MOVE, MOVER
from pyreason.engine.terms import Function, Term, show
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError

_FREE = 0.01  # what a cost of 0 counts as, so that a score stays a number
SURE = 1 - 1e-12

Odds = Mapping[Function, float]
"""Of the atoms of one predicate, by their arguments."""


def legal_moves(program: Program, worlds: Worlds, player: Term | None = None) -> dict[Term, float]:
    """The moves that can be made in all of these worlds, each with its cost: the mean, if that differs among them.

    Given a `player`, only those that `mover/2` leaves to them.
    """
    movers = {} if player is None else odds_of(program, MOVER, worlds)
    return priced_moves(odds_of(program, MOVE, worlds), odds_of(program, COST, worlds), movers, player)


def priced_moves(offered: Odds, costs: Odds, movers: Odds, player: Term | None) -> dict[Term, float]:
    """The same from the odds of `move/1`, `cost/2` and `mover/2`. A move that has no mover is anyone's."""
    owned = {move for (move, _), p in movers.items() if p > 0}
    mine = (move for (move,) in offered if move not in owned or movers.get((move, player), 0) > SURE)
    moves = [move for move in mine if offered[move,] > SURE]
    total, stated = dict.fromkeys(moves, 0.0), dict.fromkeys(moves, 0.0)
    for (move, cost), p in costs.items():
        if not isinstance(cost, int) or cost < 0:
            raise LogError(f"the rules derive {show(('cost', move, cost))}, but a cost is a number, 0 or more")
        if move in total:
            total[move] += p * cost
            stated[move] += p
            if stated[move] * SURE > 1:
                raise LogError(f"the rules give {show(move)} more than one cost")
    return {move: max(total[move] + 1 - stated[move], _FREE) for move in moves}


def cost_in_words(cost: float) -> str:
    return "nothing" if cost <= _FREE else f"{cost:,.2f}".rstrip("0").rstrip(".")


def odds_of(program: Program, predicate: Predicate, worlds: Worlds) -> Odds:
    atoms = program.atoms(*predicate)
    uncertain = {arguments: literal for arguments, literal in atoms.items() if literal != TRUE}
    odds = worlds.odds(Evaluator(program, list(uncertain.values()))(worlds)) if uncertain else np.zeros(0)
    return dict.fromkeys(atoms, 1.0) | dict(zip(uncertain, odds.tolist(), strict=True))
