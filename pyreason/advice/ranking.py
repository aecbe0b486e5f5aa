"""Options go in, and out come the best of them in order, each with what its place rests on.

The ways to rank are tried in turn, from the one that sees furthest. Each declines a game or position that it does not
fit, and the last, which looks one move ahead, takes any.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyreason.advice.catalogue import Floats, Indices, descending
from pyreason.advice.goals import NOTHING, in_order, odds_of_two_safe_moves
from pyreason.advice.options import Options
from pyreason.advice.prices import SURE
from pyreason.advice.progress import odds_of_progress, wasted_answer
from pyreason.advice.rivals import Insight, Rivals
from pyreason.advice.search import Plan, plans
from pyreason.advice.splits import Splits
from pyreason.advice.wording import chance
from pyreason.engine.circuit import TRUE
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    COST,
    FINAL_SCORE,
    GOALS,
    LOGGED,
    LOSING,
    ME,
    MOVE,
    PART,
    SEAT,
    WEIGHT,
    WINNING,
    only_answers_count,
)
from pyreason.engine.terms import show
from pyreason.engine.worlds import popcount

_MOST_RISK_ABOVE_THE_LEAST = 0.1
_WORTH_OF_A_SURE_STEP = 0.05
"""A next move that is safe tells something for nothing, which the odds of two moves do not count."""
_WEIGHT_OF_RIVALS = 0.5
"""A bit that the others gain counts for less than one of mine: where all hear all, moves are still worth making."""
_WEIGHED_AGAINST_RIVALS = 6


class Pick(NamedTuple):
    move: int
    grounds: str = ""
    """A sentence on what its place rests on, other than its bits and its stakes."""
    extras: Mapping[str, Any] = {}
    """The same for programs."""


class Ranking(NamedTuple):
    picks: Sequence[Pick]
    order: str = ""
    """What the order goes by, if not by the bits for the cost."""


def rank(options: Options, top: int) -> Ranking:
    """The first move does not depend on `top`."""
    ways = (_by_survival, _by_progress, _against_rivals if _has_rivals(options) else _by_plan)
    found = next(filter(None, (way(options) for way in ways)), None) if options.effort else None
    picks, order = found or ([], "safe moves first" if options.used & GOALS else "")
    if len(picks) < min(top, len(options.terms)):
        picked = {pick.move for pick in picks}
        picks = [*picks, *(Pick(move) for move in _one_move_ahead(options, top).tolist() if move not in picked)]
    return Ranking(picks[:top], order)


def _one_move_ahead(options: Options, count: int) -> Indices:
    if not options.used & GOALS:
        places = options.outlook.best(options.places, count, options.costs)[0]
        return np.searchsorted(options.places, places)
    return in_order(options.stakes, options.bits, options.costs, _advancing(options))[:count]


def _advancing(options: Options) -> Floats:
    """Of each move, 1 if it is of use even when it tells nothing, as in clearing a field. A repeated one is not."""
    made = {move for _, move, _ in options.sheet.log.program.facts(*LOGGED)}
    built_up = _is_built_up(options)
    return np.array([built_up and move not in made for move in options.terms], dtype=np.float64)


def _is_built_up(options: Options) -> bool:
    """Whether the win takes several moves even for one who knows the world."""
    if WINNING not in options.used & options.changing:
        return False
    winnable = np.bitwise_or.reduce(options.outlook.endings[0][options.places])
    return bool(popcount(winnable) < options.outlook.worlds.size)


def _has_rivals(options: Options) -> bool:
    program = options.sheet.log.program
    return len(program.facts(*SEAT)) > 1 and bool(program.facts(*ME))


def _by_plan(options: Options) -> Ranking | None:
    by_knowing = WINNING not in options.used
    if FINAL_SCORE in options.used or _is_built_up(options) or (by_knowing and {ANSWER, PART} & options.changing):
        return None
    splits = Splits.of(options.outlook, options.places, options.costs, by_knowing)
    if not splits or not (found := plans(splits, options.effort)):
        return None
    steady, lost = _is_steady(options), found[0].value.lost
    if lost > SURE or (lost > 0 and not steady and LOSING not in options.used):
        return None  # these moves do not lead to the goal, though later ones may
    unit = "moves" if (options.costs == 1).all() else "in cost"
    picks = [_planned(plan, steady, unit, by_knowing) for plan in found]
    return Ranking(picks, "in order of the chance to win, then of the expected cost to finish")


def _is_steady(options: Options) -> bool:
    """Whether all moves will stay legal, and cost and answer as they do now, which the search takes for granted."""
    log = options.sheet.log
    certain = all(literal == TRUE for name, _ in (MOVE, COST) for literal in log.program.named(name).values())
    timeless = options.changing.isdisjoint({MOVE, COST, ANSWER, PART, WEIGHT, *GOALS})
    return certain and timeless and only_answers_count(log.game.written) and options.legal == len(options.terms)


def _planned(plan: Plan, steady: bool, unit: str, by_knowing: bool) -> Pick:
    lost, cost, exact = plan.value
    goal = "find the secret" if by_knowing else "win"
    if lost > 0:
        grounds = f"Goes on to {goal} {chance(1 - lost)} of the time, for {cost:,.2f} {unit} on average"
    else:
        grounds = f"Takes {cost:,.2f} {unit} on average to {goal}"
    basis = "exact" if exact else "by the best plan found"
    basis = basis if steady else "if the moves stay as they are"
    extras = {"p_success": 1 - lost, "expected_cost": cost, "exact": exact and steady}
    return Pick(plan.move, f"{grounds}, this one included ({basis}).", extras)


def _by_survival(options: Options) -> Ranking | None:
    """Where the win is built up and no move is safe. One who knows the world is taken to be out of danger."""
    if LOSING not in options.used or not _is_built_up(options):
        return None
    risks, outlook = options.stakes.lose, options.outlook
    useful = np.flatnonzero((risks < SURE) & ((_advancing(options) > 0) | (risks > 0)))
    if not len(useful) or risks[useful].min() == 0:
        return None
    steady = options.changing.isdisjoint({ANSWER, PART, LOSING})
    splits = Splits.of(outlook, options.places[useful], options.costs[useful], by_knowing=True) if steady else None
    if splits and (found := plans(splits, options.effort, survival=True)):
        picks = []
        for move, (lost, _, exact) in found:
            basis = "exact" if exact else "by the best plan found"
            grounds = f"Goes on to find the secret without losing {chance(1 - lost)} of the time ({basis})."
            picks.append(Pick(int(useful[move]), grounds, {"p_success": 1 - lost, "exact": exact}))
        return Ranking(picks, "in order of the chance to win")
    near = useful[risks[useful] <= risks[useful].min() + _MOST_RISK_ABOVE_THE_LEAST]
    both, sure = odds_of_two_safe_moves(outlook, options.places[near], options.places[useful])
    picks = [
        Pick(
            int(near[at]),
            f"Survives this move and the safest next one {chance(both[at])} of the time, "
            f"and leads to a safe one {chance(sure[at])} of the time.",
            {"p_two_safe": float(both[at]), "exact": False},
        )
        for at in descending(both * (1 + _WORTH_OF_A_SURE_STEP * sure))
    ]
    return Ranking(picks, "in order of the risk over two moves")


def _by_progress(options: Options) -> Ranking | None:
    game, stakes = options.sheet.log.game, options.stakes
    if LOSING in options.used or not _is_built_up(options) or game.built_in:
        return None
    if (waste := wasted_answer(game.written, game.setup.facts)) is None:
        return None
    needed = odds_of_progress(options.outlook, options.places, waste) * _advancing(options)
    if not needed.any():
        return None
    name = ", ".join(map(show, waste)) or "no answer"
    picks = [
        Pick(
            move,
            f'Brings the win nearer {chance(needed[move])} of the time, as only "{name}" does not.',
            {"p_progress": float(needed[move]), "exact": False},
        )
        for move in descending(np.where(stakes.win > SURE, np.inf, needed / options.costs)).tolist()
        if needed[move] > 0
    ]
    return Ranking(picks, "in order of the odds of bringing the win nearer")


def _against_rivals(options: Options) -> Ranking | None:
    """What a move tells me less what it tells the others, and a gamble first if to wait is the greater risk."""
    ((me,),), stakes = options.sheet.log.program.facts(*ME)[:1], options.stakes
    if FINAL_SCORE in options.used or stakes.win.max() > SURE or not (rivals := Rivals.of(options.sheet, me)):
        return None
    moves = _one_move_ahead(options, _WEIGHED_AGAINST_RIVALS * options.effort)
    moves = moves[stakes.lose[moves] <= stakes.lose[moves[0]] + NOTHING]
    after = [rivals.after(options.terms[move]) for move in moves]
    nearness = np.exp2(rivals.now.bits.min() - rivals.now.bits)
    told = np.array([np.maximum(rivals.now.bits - each.bits, 0) @ nearness / nearness.sum() for each in after])
    gains = (options.bits[moves] + stakes.win[moves]) / options.costs[moves]
    order = descending(gains - _WEIGHT_OF_RIVALS * np.minimum(told / options.costs[moves], gains))
    picks = [_weighed(int(moves[at]), float(told[at]), after[at]) for at in order]
    gamble, first = int(descending(stakes.win)[0]), picks[0].move
    if gamble != first and stakes.win[gamble] > (waiting := _odds_by_waiting(options, first, after[order[0]])):
        grounds = (
            f"Worth the gamble: a rival knows the secret {chance(rivals.now.any_knows)} of the time, "
            f"and to wait wins about {chance(waiting)} of the time."
        )
        extras = {"p_rival_knows": rivals.now.any_knows, "exact": False}
        picks = [Pick(gamble, grounds, extras), *(pick for pick in picks if pick.move != gamble)]
    return Ranking(picks, "the order also weighs what the others hear and know")


def _weighed(move: int, told: float, after: Insight) -> Pick:
    knows = f", and one of them then knows the secret {chance(after.any_knows)} of the time" * (after.any_knows > 0)
    extras = {"bits_to_others": told, "p_rival_knows": after.any_knows, "exact": False}
    amount = f"some {told:.2f} bits" if round(told, 2) else "next to nothing"
    return Pick(move, f"The others learn {amount}{knows}.", extras)


def _odds_by_waiting(options: Options, move: int, after: Insight) -> float:
    """A rival who knows the secret wins before my next turn. If nobody knows it by then, all have the same chance."""
    forecast = options.outlook.forecast([options.places[move]])
    settled = float(forecast.odds[options.outlook.secrets_left(forecast) == 1].sum())
    later = (1 - after.any_knows) * (settled + (1 - settled) / (len(after.bits) + 1))
    win, lose = (float(odds[move]) for odds in options.stakes)
    return win + max(1 - win - lose, 0) * later
