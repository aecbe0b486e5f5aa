"""Which moves are legal, and what they cost, from `move/1` and `cost/2`."""

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import COST, MOVE, MOVER
from pyreason.engine.terms import Function, Term
from pyreason.engine.worlds import Worlds
from pyreason.play.referee import FREE, priced

SURE = 1 - 1e-12


def legal_moves(program: Program, worlds: Worlds, player: Term | None = None) -> dict[Term, float]:
    """The moves that can be made in all of these worlds, with their mean costs. One with no mover is any `player`'s."""
    movers = {} if player is None else _odds_of(program, MOVER, worlds)
    others = {move for (move, _), p in movers.items() if p > 0 and movers.get((move, player), 0) < SURE}
    moves = (move for (move,), p in _odds_of(program, MOVE, worlds).items() if p > SURE and move not in others)
    return priced(moves, _odds_of(program, COST, worlds))


def cost_in_words(cost: float) -> str:
    return "nothing" if cost <= FREE else f"{cost:,.2f}".rstrip("0").rstrip(".")


def _odds_of(program: Program, predicate: Predicate, worlds: Worlds) -> dict[Function, float]:
    atoms = program.atoms(*predicate)
    uncertain = {arguments: literal for arguments, literal in atoms.items() if literal != TRUE}
    odds = worlds.odds(Evaluator(program, list(uncertain.values()))(worlds)) if uncertain else np.zeros(0)
    return dict.fromkeys(atoms, 1.0) | dict(zip(uncertain, odds.tolist(), strict=True))
