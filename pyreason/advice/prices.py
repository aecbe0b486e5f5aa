"""Which moves are legal, and what they cost, from `move/1` and `cost/2`."""

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.program import Program
from pyreason.engine.terms import Function, Term, show
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError

_FREE = 0.01  # what a cost of 0 counts as, so that a score stays a number
_SURE = 1 - 1e-12


def legal_moves(program: Program, worlds: Worlds) -> dict[Term, float]:
    """The moves that can be made in all of these worlds, each with its cost: the mean, if that differs among them."""
    moves = [move for (move,), p in _odds(program, "move", 1, worlds).items() if p > _SURE]
    total, stated = dict.fromkeys(moves, 0.0), dict.fromkeys(moves, 0.0)
    for (move, cost), p in _odds(program, "cost", 2, worlds).items():
        if not isinstance(cost, int) or cost < 0:
            raise LogError(f"the rules derive {show(('cost', move, cost))}, but a cost is a number, 0 or more")
        if move in total:
            total[move] += p * cost
            stated[move] += p
            if stated[move] * _SURE > 1:
                raise LogError(f"the rules give {show(move)} more than one cost")
    return {move: max(total[move] + 1 - stated[move], _FREE) for move in moves}


def cost_in_words(cost: float) -> str:
    return "nothing" if cost <= _FREE else f"{cost:,.2f}".rstrip("0").rstrip(".")


def _odds(program: Program, predicate: str, arity: int, worlds: Worlds) -> dict[Function, float]:
    atoms = program.atoms(predicate, arity)
    uncertain = {arguments: literal for arguments, literal in atoms.items() if literal != TRUE}
    odds = worlds.odds(Evaluator(program, list(uncertain.values()))(worlds)) if uncertain else np.zeros(0)
    return dict.fromkeys(atoms, 1.0) | dict(zip(uncertain, odds.tolist(), strict=True))
