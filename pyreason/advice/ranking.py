"""Options go in, and out come the best of them in order, each with what its place rests on.

The ways to rank are tried in turn, from the one that sees furthest. Each declines a game or position that it does not
fit, and the last, which looks one move ahead, takes any.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.base import NOTHING, SURE, chance
from pyreason.advice.catalogue import Floats, Indices, descending
from pyreason.advice.imagining import Imagination
from pyreason.advice.options import Options
from pyreason.advice.outlook import Outlook
from pyreason.advice.planning import PlanOfPlay, Splits, plans
from pyreason.advice.search import Prospect, simulated_odds
from pyreason.engine.circuit import TRUE
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    CHANCE,
    COST,
    FINAL_SCORE,
    GOALS,
    LOGGED,
    LOSING,
    MOVE,
    PART,
    WEIGHT,
    WINNING,
    only_answers_count,
)
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, show
from pyreason.engine.worlds import popcount
from pyreason.play.referee import Referee
from pyreason.play.state import State
from pyreason.play.translation import Step

_MOST_RISK_ABOVE_THE_LEAST = 0.1
_WORTH_OF_A_SURE_STEP = 0.05
"""A next move that is safe tells something for nothing, which the odds of two moves do not count."""
_WEIGHT_OF_RIVALS = 0.5
"""A bit that the others gain counts for less than one of mine: where all hear all, moves are still worth making."""
_MOST_WEIGHED, _WORLDS_TO_WEIGH_BY = 64, 12
_MOST_SEARCHED = 5
_ANSWERS_TRIED, _MOST_STEPS = 3, 100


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
    alone = () if options.against_rivals or options.state_changes else (_by_survival, _by_progress, _by_plan)
    found = next(filter(None, (way(options) for way in (*alone, _by_search))), None) if options.effort else None
    picks, order = found or ([], "safe moves first" if options.used & GOALS else "")
    if len(picks) < min(top, len(options.terms)):
        picked = {pick.move for pick in picks}
        picks = [*picks, *(Pick(move) for move in _one_move_ahead(options, top).tolist() if move not in picked)]
    return Ranking(picks[:top], order)


def best_moves(options: Options) -> list[Term]:
    """The first of `rank`. In clearing a field, what is safe stays so, and those moves follow without a new ranking."""
    if len(options.terms) == 1:
        return options.terms
    moves = [rank(options, 1).picks[0].move]
    if LOSING in options.used and not options.against_rivals and _is_built_up(options):
        safe = (options.stakes.lose == 0) & _advancing(options) & _answers_stay(options)
        telling = safe & (options.bits > NOTHING)
        more = _one_move_ahead(options, len(safe))
        moves += more[(telling if telling.any() else safe)[more] & (more != moves[0])].tolist()
    return [options.terms[move] for move in moves]


def _answers_stay(options: Options) -> bool:
    return options.changing.isdisjoint({ANSWER, PART, LOSING})


def _one_move_ahead(options: Options, count: int) -> Indices:
    """A sure win, then the least risk among the moves that are of any use, then the most bits for the cost."""
    if not options.used & GOALS:
        places = options.outlook.best(options.places, count, options.costs)[0]
        return np.searchsorted(options.places, places)
    (win, lose), bits = options.stakes, options.bits
    useful = (lose < SURE) & (_advancing(options) | (bits > NOTHING) | (win > 0))
    return np.lexsort(np.round([-(bits + win) / options.costs, lose, ~useful, win < SURE], 9))[:count]


def _advancing(options: Options) -> NDArray[np.bool_]:
    """Of each move, whether it is of use even when it tells nothing, as in clearing a field. A repeated one is not."""
    if not _is_built_up(options):
        return np.zeros(len(options.terms), dtype=np.bool_)
    made = {move for _, move, _ in options.log.program.facts(*LOGGED)}
    return np.array([move not in made for move in options.terms])


def _is_built_up(options: Options) -> bool:
    """Whether the win takes several moves even for one who knows the world."""
    if WINNING not in options.used & options.changing or options.state_changes:
        return False
    winnable = np.bitwise_or.reduce(options.outlook.endings[0][options.places])
    return bool(popcount(winnable) < options.outlook.worlds.size)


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
    log = options.log
    certain = all(literal == TRUE for name, _ in (MOVE, COST) for literal in log.program.named(name).values())
    timeless = options.changing.isdisjoint({MOVE, COST, ANSWER, PART, WEIGHT, *GOALS})
    return certain and timeless and only_answers_count(log.game.written) and len(options.offer) == len(options.terms)


def _planned(plan: PlanOfPlay, steady: bool, unit: str, by_knowing: bool) -> Pick:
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
    useful = np.flatnonzero((risks < SURE) & (_advancing(options) | (risks > 0)))
    if not len(useful) or risks[useful].min() == 0:
        return None
    steady = _answers_stay(options)
    splits = Splits.of(outlook, options.places[useful], options.costs[useful], by_knowing=True) if steady else None
    if splits and (found := plans(splits, options.effort, survival=True)):
        picks = []
        for move, (lost, _, exact) in found:
            basis = "exact" if exact else "by the best plan found"
            grounds = f"Goes on to find the secret without losing {chance(1 - lost)} of the time ({basis})."
            picks.append(Pick(int(useful[move]), grounds, {"p_success": 1 - lost, "exact": exact}))
        return Ranking(picks, "in order of the chance to win")
    near = useful[risks[useful] <= risks[useful].min() + _MOST_RISK_ABOVE_THE_LEAST]
    both, sure = _two_safe_moves(outlook, options.places[near], options.places[useful])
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
    if LOSING in options.used or not _is_built_up(options):
        return None
    if (waste := _wasted_answer(options.belief.referee)) is None:
        return None
    forecast = options.outlook.forecast(options.places)
    useful = [tuple(options.outlook.catalogue.answer(numbers)) != waste for numbers in forecast.answers]
    needed = forecast.by_move(forecast.odds * useful) * _advancing(options)
    if not needed.any():
        return None
    name = ", ".join(map(show, waste)) or "no answer"
    picks = [
        Pick(
            move,
            f'Brings the win nearer {chance(needed[move])} of the time, as only "{name}" does not.',
            {"p_progress": float(needed[move]), "exact": False},
        )
        for move in descending(np.where(options.stakes.win > SURE, np.inf, needed / options.costs)).tolist()
        if needed[move] > 0
    ]
    return Ranking(picks, "in order of the odds of bringing the win nearer")


def _by_search(options: Options) -> Ranking | None:
    """For a game with rivals, chance or a state that changes, or one whose moves open as it goes."""
    used, by_points = options.used, options.state_changes or FINAL_SCORE in options.used
    unplanned = WINNING in used and (CHANCE in used or MOVE in options.changing) and not _is_built_up(options)
    if not (options.against_rivals or options.state_changes or unplanned):
        return None
    if not ((knowing := bool(options.belief.referee.knowing)) or used & {WINNING, FINAL_SCORE}):
        return None
    imagination = Imagination(options.belief, options.log, options.effort, with_beliefs=knowing or not by_points)
    if imagination.with_beliefs or not options.against_rivals:
        return _by_information_then_search(options, imagination)
    found = simulated_odds(imagination, {move: options.offer[move] for move in options.terms}, options.effort)
    order = sorted(found, key=lambda move: -found[move].bound())
    picks = [_with_odds(Pick(options.terms.index(move)), found[move]) for move in order]
    return Ranking(picks, "in order of the odds of winning, from simulated games") if found else None


def _by_information_then_search(options: Options, imagination: Imagination) -> Ranking | None:
    """Playouts see little of what information is worth, so a move that tells most gives way only to a clear gain."""
    moves = _one_move_ahead(options, _MOST_WEIGHED)
    weighed = _by_discretion(options, imagination, moves) if options.against_rivals else []
    picks, basis = (
        weighed or [*map(Pick, moves.tolist())],
        ["the order also weighs what the others hear"] * bool(weighed),
    )
    first, gamble = picks[0].move, int(descending(options.stakes.win)[0])
    at_a_loss = options.bits[first] + options.stakes.win[first] < NOTHING
    tried = picks if at_a_loss and not weighed else picks[:_MOST_SEARCHED]
    if (win := options.stakes.win[gamble]) and all(pick.move != gamble for pick in tried):
        knows = picks[0].extras.get("p_rival_knows", 0)
        waiting = _odds_by_waiting(options, first, knows) if weighed else 1
        grounds = f"Worth the gamble: if you wait, a rival knows the secret {chance(knows)} of the time."
        tried.append(Pick(gamble, grounds, {"p_rival_knows": knows}) if win > waiting else Pick(gamble))
        picks = [pick for pick in picks if pick.move != gamble]
        picks.insert(0 if win > waiting else _MOST_SEARCHED, tried[-1])
    offer = {options.terms[pick.move]: float(options.costs[pick.move]) for pick in tried}
    in_doubt = not weighed or 0 < win < SURE
    found = simulated_odds(imagination, offer, options.effort + 1) if in_doubt or options.for_a_reader else {}
    if any(each.wins for each in found.values()):
        picks = [_with_odds(pick, found.get(options.terms[pick.move])) for pick in picks]
        best = max(found, key=lambda move: found[move].bound())
        if (at_a_loss and not weighed) or (in_doubt and found[best].beats(found[options.terms[picks[0].move]])):
            picks.sort(key=lambda pick: options.terms[pick.move] != best)
        basis += ["a move that does better in simulated games comes first"] * bool(in_doubt)
    return Ranking(picks, "; ".join(basis)) if basis else None


def _odds_by_waiting(options: Options, move: int, rival_knows: float) -> float:
    """A rival who knows the secret wins before my next turn. If nobody knows it by then, all have the same chance."""
    forecast = options.outlook.forecast([options.places[move]])
    settled = float(forecast.odds[options.outlook.secrets_left(forecast) == 1].sum())
    return (1 - rival_knows) * (settled + (1 - settled) / len(options.belief.referee.seats))


def _with_odds(pick: Pick, prospect: Prospect | None) -> Pick:
    if prospect is None:
        return pick
    grounds = f"Goes on to win {prospect.odds:.0%} ± {prospect.error:.0%} of simulated games. {pick.grounds}".strip()
    extras = {"p_success": prospect.odds, "p_success_error": prospect.error, "exact": False}
    return Pick(pick.move, grounds, {**pick.extras, **extras})


def _by_discretion(options: Options, imagination: Imagination, moves: Indices) -> list[Pick]:
    """The safest moves, by what they tell me less what they tell the others, of whom the best informed counts most."""
    stakes, picks = options.stakes, []
    moves = moves[stakes.lose[moves] <= stakes.lose[moves[0]] + NOTHING]
    with suppress(OutOfBudgetError):
        scenes = [imagination.scene(number) for number in range(_WORLDS_TO_WEIGH_BY * options.effort)]

        def unknown(move: Term | None) -> Floats:
            """By (scene, rival)."""
            steps = (
                scene if move is None else imagination.after(scene, Step(imagination.me, move), Random(number))
                for number, scene in enumerate(scenes)
            )
            return np.array([*map(imagination.unknown_to_rivals, steps)])

        now, after = unknown(None), np.array([unknown(options.terms[move]) for move in moves])
        nearness = np.exp2(-now.mean(axis=0))
        told = np.maximum((now - after).mean(axis=1), 0) @ nearness / nearness.sum()
        gains, knows = options.bits[moves] + stakes.win[moves], (after < NOTHING).any(axis=2).mean(axis=1)
        merit = (gains - _WEIGHT_OF_RIVALS * np.minimum(told, gains)) / options.costs[moves]
        for at in np.lexsort(np.round([told, -merit, stakes.win[moves] < SURE], 9)):
            amount = f"some {told[at]:.2f} bits" if round(told[at], 2) else "next to nothing"
            end = f", and one of them then knows the secret {chance(knows[at])} of the time" * bool(knows[at])
            extras = {"bits_to_others": float(told[at]), "p_rival_knows": float(knows[at]), "exact": False}
            picks.append(Pick(int(moves[at]), f"The others learn {amount}{end}.", extras))
    return picks


def _two_safe_moves(outlook: Outlook, moves: Indices, following: Indices) -> tuple[Floats, Floats]:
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


@lru_cache(maxsize=8)
def _wasted_answer(referee: Referee) -> tuple[Term, ...] | None:
    """The parts of the answer that marks a move as wasted, where the win is built up move by move.

    The rules do not say, so it is found by trial: a player who sees the world can win without ever getting it.
    """
    (bits, _), answers = referee.deal(Random(0)), {}
    opening = State(referee, bits, Random(0)).decision
    for move in opening.moves if opening else ():
        ruling = referee.ruling(move, bits, others=opening.moves if opening else ())
        answers[move] = tuple(part.answers[0] for part in ruling.options[bits & ruling.options.reads])
    for waste, _ in Counter(answers.values()).most_common(_ANSWERS_TRIED):
        state, others = State(referee, bits, Random(0)), [move for move in answers if answers[move] != waste]
        for move in others[:_MOST_STEPS]:
            if state.decision and move in state.decision.moves:
                state.apply(move)
        if state.result()[1] and all(step.answer not in (*waste, ("", *waste)) for step in state.history):
            return waste
    return None
