"""Ranking moves where the rules say which win and which lose: a sure win, then what is safe, then the least risk."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from pyreason.advice.catalogue import Floats, Indices
from pyreason.advice.outlook import Outlook
from pyreason.advice.prices import SURE
from pyreason.analysis.sheet import Sheet
from pyreason.engine.circuit import FALSE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.solver import OutOfBudgetError
from pyreason.engine.terms import Term

_NOTHING = 1e-9


class Stakes(NamedTuple):
    """Of each move, its odds of winning and of losing at once."""

    win: Floats
    lose: Floats


def stakes_in(outlook: Outlook) -> Stakes:
    """Of all the moves of a catalogue."""
    program, worlds = outlook.catalogue.program, outlook.worlds
    columns = Evaluator(program, _literals(program, outlook.catalogue.moves))(worlds)
    return Stakes(*np.split(worlds.odds(columns), 2))


def counted_stakes(sheet: Sheet, moves: Sequence[Term]) -> Stakes | None:
    """Of a few moves, as exact as the sheet; None if they cannot be counted."""
    log = sheet.log
    program = log.game.setup.ground([*log.facts(), *(("asked", move) for move in moves)])
    literals = _literals(program, moves)
    with suppress(OutOfBudgetError):
        if knowledge := reason(program, watch=literals, exact=True):
            return Stakes(*np.split(np.array([tally.p for tally in knowledge.tally(literals)]), 2))
    return None


def in_order(stakes: Stakes, bits: Floats, costs: Floats, advancing: bool) -> Indices:
    """Best first. Where moves are `advancing`, as in clearing a field, even one that tells nothing is of use."""
    useful = (stakes.lose < SURE) & (advancing | (bits > _NOTHING) | (stakes.win > 0))
    merit = (bits + stakes.win) / costs
    return np.lexsort(np.round([-merit, stakes.lose, ~useful, stakes.win < SURE], 9))


def _literals(program: Program, moves: Sequence[Term]) -> list[int]:
    return [program.atoms(name, 1).get((move,), FALSE) for name in ("winning", "losing") for move in moves]
