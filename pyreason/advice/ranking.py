"""Options go in, and out come the best of them in order, each with what its place rests on.

The ways to rank that suit a kind of game are tried in turn, from the one that sees furthest. Each picks nothing in a
position that it does not fit. The look one move ahead takes any, and places the moves that are left.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pyreason.advice.base import NOTHING, SURE, chance
from pyreason.advice.imagining import Imagination
from pyreason.advice.options import Options
from pyreason.advice.outlook import descending
from pyreason.advice.planning import Splits, plans
from pyreason.advice.search import Prospect, simulated_odds
from pyreason.engine.circuit import TRUE
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    CHANCE,
    COST,
    FINAL_SCORE,
    GOALS,
    LOSING,
    MOVE,
    PART,
    WEIGHT,
    WINNING,
    only_answers_count,
)
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, show
from pyreason.engine.worlds import Indices
from pyreason.play.referee import Referee
from pyreason.play.state import State

_MOST_RISK_ABOVE_THE_LEAST = 0.1
_WORTH_OF_A_SURE_STEP = 0.05
"""A next move that is safe tells something for nothing, which the odds of two moves do not count."""
_WEIGHT_OF_RIVALS = 0.5
"""A bit that the others gain counts for less than one of mine: where all hear all, moves are still worth making."""
_MOST_WEIGHED, _WORLDS_TO_WEIGH_BY = 64, 12
_MOST_SEARCHED = 5
_ANSWERS_TRIED, _MOST_STEPS = 3, 100
_ANSWERING = frozenset({ANSWER, PART, LOSING})


class Pick(NamedTuple):
    move: int
    grounds: str = ""
    """A sentence on what its place rests on, other than its bits and its stakes."""
    extras: Mapping[str, Any] = {}
    """The same for programs."""


def rank(options: Options, top: int) -> tuple[list[Pick], str]:
    """The best moves, and what their order goes by if not by their bits. The first does not depend on `top`."""
    picks: dict[int, Pick] = {}
    order = "safe moves first" if options.used & GOALS else ""
    for way, basis in _ways(options):
        for pick in way(options):
            picks.setdefault(pick.move, pick)
        if picks:
            order = basis
            break
    if len(picks) < min(top, len(options.terms)):
        for move in _one_move_ahead(options, top):
            picks.setdefault(move, Pick(move))
    return list(picks.values())[:top], order


def _ways(options: Options) -> Iterator[tuple[Callable[[Options], Iterable[Pick]], str]]:
    used = options.used
    knowing = options.belief.referee.knowing
    can_be_won = knowing or used & {WINNING, FINAL_SCORE}
    if not options.effort:
        return
    if options.against_rivals:
        if knowing or (can_be_won and not options.by_points):
            yield _by_race, "the order also weighs what the others hear, and any simulated games"
        elif can_be_won:
            yield _by_simulation, "in order of the odds of winning, from simulated games"
    elif options.built_up and LOSING in used:
        yield _by_survival, "in order of the chance to get through"
    elif options.built_up:
        yield _by_progress, "in order of the odds of bringing the win nearer"
    else:
        if not options.by_points:
            yield _by_plan, "in order of the chance to win, then of the expected cost to finish"
        beyond_a_plan = WINNING in used and (CHANCE in used or MOVE in options.changing)
        if beyond_a_plan or (options.state_changes and can_be_won):
            yield _by_trial, "a move that does better in simulated games comes first"


def best_moves(options: Options) -> list[Term]:
    """The first of `rank`. In clearing a field, what is safe stays so, and those moves follow without a new ranking."""
    if len(options.terms) == 1:
        return options.terms
    moves = [rank(options, 1)[0][0].move]
    if LOSING in options.used and not options.against_rivals and options.built_up:
        safe = (options.stakes[1] == 0) & options.advancing & _ANSWERING.isdisjoint(options.changing)
        telling = safe & (options.bits > NOTHING)
        following = telling if telling.any() else safe
        moves += [move for move in _one_move_ahead(options, len(safe)) if following[move] and move != moves[0]]
    return [options.terms[move] for move in moves]


def _one_move_ahead(options: Options, count: int) -> Indices:
    """A sure win, then the least risk among the moves that are of any use, then the most bits for the cost."""
    if not options.used & GOALS:
        best = options.outlook.best(dict(zip(options.places, options.costs, strict=True)), count)
        return np.searchsorted(options.places, list(best.scores))
    win, lose = options.stakes
    bits = options.bits
    useful = (lose < SURE) & (options.advancing | (bits + win > NOTHING))
    return np.lexsort(np.round([-(bits + win) / options.costs, lose, ~useful, win < SURE], 9))[:count]


def _by_plan(options: Options) -> Iterator[Pick]:
    by_knowing = WINNING not in options.used
    log = options.log
    if by_knowing and {ANSWER, PART} & options.changing:
        return
    found = plans(Splits.of(options.outlook, options.places, options.costs, by_knowing), options.effort)
    # The search takes for granted that all moves will stay legal, and cost and answer as they do now.
    steady = (
        all(literal == TRUE for name in ("move", "cost") for literal in log.program.named(name).values())
        and options.changing.isdisjoint({MOVE, COST, ANSWER, PART, WEIGHT, *GOALS})
        and only_answers_count(log.game.written)
        and len(options.offer) == len(options.terms)
    )
    if found and found[0].lost > (SURE if steady or LOSING in options.used else 0):
        return  # these moves do not lead to the goal, though later ones may
    goal = "find the secret" if by_knowing else "win"
    unit = "moves" if (options.costs == 1).all() else "in cost"
    for move, lost, cost, exact in found:
        mean = f"{cost:,.2f} {unit} on average"
        grounds = f"Goes on to {goal} {chance(1 - lost)} of the time, for {mean}" if lost else f"Takes {mean} to {goal}"
        basis = _basis(exact) if steady else "if the moves stay as they are"
        extras = {"p_success": 1 - lost, "expected_cost": cost, "exact": exact and steady}
        yield Pick(move, f"{grounds}, this one included ({basis}).", extras)


def _basis(exact: bool) -> str:
    return "exact" if exact else "by the best plan found"


def _by_survival(options: Options) -> Iterator[Pick]:
    """Where no move is safe. One who knows the world is taken to be out of danger."""
    risks = options.stakes[1]
    outlook = options.outlook
    places = options.places
    useful = np.flatnonzero((risks < SURE) & (options.advancing | (risks > 0)))
    least = risks[useful].min(initial=1)
    if not 0 < least < 1:
        return
    splits = Splits.of(outlook, places[useful], options.costs[useful], by_knowing=True)
    if found := plans(splits if _ANSWERING.isdisjoint(options.changing) else None, options.effort, survival=True):
        for at, lost, _, exact in found:
            grounds = f"Goes on to find the secret without losing {chance(1 - lost)} of the time ({_basis(exact)})."
            yield Pick(useful[at], grounds, {"p_success": 1 - lost, "exact": exact})
        return
    wins, losses = outlook.endings[:, places]
    picks = {}
    for move in useful[risks[useful] <= least + _MOST_RISK_ABOVE_THE_LEAST]:
        forecast = outlook.within(~losses[move]).forecast(places[[move]])
        next_risks = forecast.after(losses[useful[useful != move]] & ~wins[move]).min(axis=0, initial=1)
        surviving = (1 - risks[move]) * forecast.odds
        both = float(surviving @ (1 - next_risks))
        sure = surviving @ (next_risks == 0)
        grounds = (
            f"Survives this move and the safest next one {chance(both)} of the time, "
            f"and leads to a safe one {chance(sure)} of the time."
        )
        worth = round(both * (1 + _WORTH_OF_A_SURE_STEP * sure), 9)
        picks[-worth, move] = Pick(move, grounds, {"p_two_safe": both, "exact": False})
    yield from map(picks.__getitem__, sorted(picks))


def _by_progress(options: Options) -> Iterator[Pick]:
    if (waste := _wasted_answer(options.belief.referee)) is None:
        return
    forecast = options.outlook.forecast(options.places)
    helping = [forecast.answer(outcome) != waste for outcome in range(len(forecast.odds))]
    needed = forecast.by_move(forecast.odds * helping) * options.advancing
    name = ", ".join(map(show, waste)) or "no answer"
    for move in descending(np.where(options.stakes[0] > SURE, np.inf, needed / options.costs)):
        if p := float(needed[move]):
            grounds = f'Brings the win nearer {chance(p)} of the time, as only "{name}" does not.'
            yield Pick(move, grounds, {"p_progress": p, "exact": False})


@lru_cache(maxsize=8)
def _wasted_answer(referee: Referee) -> list[Term] | None:
    """The parts of the answer that marks a move as wasted, where the win is built up move by move.

    The rules do not say, so it is found by trial: a player who sees the world can win without ever getting it.
    """
    bits, _ = referee.deal(Random(0))
    answers = {}
    opening = State(referee, bits, Random(0)).decision
    moves = opening.moves if opening else {}
    for move in moves:
        ruling = referee.ruling(move, bits, others=moves)
        answers[move] = tuple(part.answers[0] for part in ruling.options[bits & ruling.options.reads])
    for waste, _ in Counter(answers.values()).most_common(_ANSWERS_TRIED):
        state = State(referee, bits, Random(0))
        for move in [move for move in answers if answers[move] != waste][:_MOST_STEPS]:
            if state.decision and move in state.decision.moves:
                state.apply(move)
        if state.result()[1] and all(step.answer not in (*waste, ("", *waste)) for step in state.history):
            return list(waste)
    return None


def _by_simulation(options: Options) -> list[Pick]:
    found = simulated_odds(Imagination(options), range(len(options.terms)), options.effort)
    return [_with_odds(Pick(move), prospect) for move, prospect in found.items()]


def _by_trial(options: Options) -> list[Pick]:
    """For one who plays alone. Only the playouts can choose among moves that tell nothing."""
    moves = _one_move_ahead(options, _MOST_SEARCHED)
    if (options.bits + options.stakes[0])[moves[0]] < NOTHING:
        return _by_simulation(options)
    return _tried(Imagination(options), [*map(Pick, moves)], in_doubt=True)


def _by_race(options: Options) -> list[Pick]:
    imagination = Imagination(options)
    try:
        picks = list(_by_discretion(imagination))
    except OutOfBudgetError:
        return []
    first, _, extras = picks[0]
    gamble = _likeliest_win(options)
    p = options.stakes[0, gamble]
    in_doubt = 0 < p < SURE
    if in_doubt and gamble != first:
        # A rival who knows the secret wins before my next turn. If nobody knows it by then, all have the same chance.
        knows = extras["p_rival_knows"]
        settled = options.outlook.forecast(options.places[[first]]).settling
        if p > (1 - knows) * (settled + (1 - settled) / len(imagination.referee.seats)):
            grounds = f"Worth the gamble: if you wait, a rival knows the secret {chance(knows)} of the time."
            picks.insert(0, Pick(gamble, grounds, {"p_rival_knows": knows}))
    return _tried(imagination, picks, in_doubt) + picks if in_doubt or options.sheet else picks


def _likeliest_win(options: Options) -> int:
    return int(descending(options.stakes[0])[0])


def _tried(imagination: Imagination, picks: list[Pick], in_doubt: bool) -> list[Pick]:
    """The first few picks and the likeliest win, with their odds in simulated games. None if no game was won.

    Playouts see little of what information is worth, so the first pick gives way only to a clear gain.
    """
    options = imagination.options
    gamble = _likeliest_win(options)
    tried: dict[int, Pick] = {}
    for pick in picks[:_MOST_SEARCHED]:
        tried.setdefault(pick.move, pick)
    if options.stakes[0, gamble]:
        tried.setdefault(gamble, Pick(gamble))
    found = simulated_odds(imagination, tried, options.effort + 1)
    if not any(each.wins for each in found.values()):
        return []
    best = next(iter(found))
    order = [best, *tried] if in_doubt and found[best].beats(found[picks[0].move]) else tried
    return [_with_odds(tried[move], found[move]) for move in order]


def _with_odds(pick: Pick, prospect: Prospect) -> Pick:
    grounds = f"Goes on to win {prospect.odds:.0%} ± {prospect.error:.0%} of simulated games. {pick.grounds}".strip()
    extras = {"p_success": prospect.odds, "p_success_error": prospect.error, "exact": False}
    return Pick(pick.move, grounds, {**pick.extras, **extras})


def _by_discretion(imagination: Imagination) -> Iterator[Pick]:
    """The safest moves, by what they tell me less what they tell the others, of whom the best informed counts most."""
    options = imagination.options
    win, lose = options.stakes
    moves = _one_move_ahead(options, _MOST_WEIGHED)
    moves = moves[lose[moves] <= lose[moves[0]] + NOTHING]
    now, after = imagination.unknown_to_rivals(moves, _WORLDS_TO_WEIGH_BY * options.effort)
    nearness = np.exp2(-now.mean(axis=0))
    told = (now - after).mean(axis=1).clip(0) @ nearness / nearness.sum()
    gains = (options.bits + win)[moves]
    knows = (after < NOTHING).any(axis=2).mean(axis=1)
    merit = (gains - _WEIGHT_OF_RIVALS * np.minimum(told, gains)) / options.costs[moves]
    for at in np.lexsort(np.round([told, -merit, win[moves] < SURE], 9)):
        amount = f"some {told[at]:.2f} bits" if round(told[at], 2) else "next to nothing"
        end = f", and one of them then knows the secret {chance(knows[at])} of the time" if knows[at] else ""
        extras = {"bits_to_others": float(told[at]), "p_rival_knows": float(knows[at]), "exact": False}
        yield Pick(moves[at], f"The others learn {amount}{end}.", extras)
