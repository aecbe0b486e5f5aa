"""Ranking moves where the rules say which win and which lose: a sure win, then what is safe, then the least risk."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyreason.advice.catalogue import Floats, Indices, ending_literals
from pyreason.advice.outlook import Outlook
from pyreason.advice.prices import SURE
from pyreason.analysis.sheet import Sheet
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term

NOTHING = 1e-9


class Stakes(NamedTuple):
    """Of each move, its odds of winning and of losing at once."""

    win: Floats
    lose: Floats


def stakes_in(outlook: Outlook) -> Stakes:
    """Of all the moves of a catalogue."""
    return Stakes(*map(outlook.worlds.odds, outlook.endings))


def counted_stakes(sheet: Sheet, moves: Sequence[Term]) -> Stakes | None:
    """Of a few moves, as exact as the sheet; None if they cannot be counted."""
    log = sheet.log
    program = log.game.setup.ground([*log.facts(), *(("asked", move) for move in moves)])
    literals = ending_literals(program, moves)
    with suppress(OutOfBudgetError):
        if knowledge := reason(program, watch=literals, exact=True):
            return Stakes(*np.split(np.array([tally.p for tally in knowledge.tally(literals)]), 2))
    return None


def in_order(stakes: Stakes, bits: Floats, costs: Floats, advancing: Floats) -> Indices:
    """Best first. A move that is `advancing`, as in clearing a field, is of use even if it tells nothing."""
    useful = (stakes.lose < SURE) & ((advancing > 0) | (bits > NOTHING) | (stakes.win > 0))
    merit = (bits + stakes.win) / costs
    return np.lexsort(np.round([-merit, stakes.lose, ~useful, stakes.win < SURE], 9))


def odds_of_two_safe_moves(outlook: Outlook, moves: Indices, following: Indices) -> tuple[Floats, Floats]:
    """Of each move: the odds that neither it nor the safest one after it loses, and that the second is sure not to."""
    wins, losses = outlook.endings
    both, sure = np.zeros((2, len(moves)))
    for at, move in enumerate(moves):
        forecast = outlook.forecast([move])
        alive = replace(forecast, rows=forecast.rows & ~losses[move])
        with np.errstate(invalid="ignore"):  # an outcome that always loses has nothing after it
            after = alive.after(losses[following[following != move]] & ~wins[move])
        risks = np.nan_to_num(after).min(axis=0, initial=1)
        both[at], sure[at] = alive.odds @ (1 - risks), alive.odds @ (risks == 0)
    return both, sure
