"""Advice on a sheet: the best moves, each with its reason in words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import merge
from itertools import islice

import numpy as np

from pyreason.advice.base import MOST_ANSWERS, SURE, Advice, RankedMove, Request, chance
from pyreason.advice.catalogue import ending_literals, legal_moves
from pyreason.advice.options import Options, used_in
from pyreason.advice.outlook import Stakes, cost_in_words, measure_of, prospects
from pyreason.advice.ranking import Pick, rank
from pyreason.analysis.sheet import Sheet
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.vocabulary import FINAL_SCORE, GOALS, LOSING, ME, WINNING
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, show
from pyreason.play.host import Host
from pyreason.play.referee import Offer
from pyreason.play.turn import turn_of

_WORLDS_FOR_ADDED_MOVES = 4_096


def advice_on(sheet: Sheet, request: Request) -> Advice:
    """The game's own advice. A move that a house rule adds takes its place by what it tells for its cost."""
    log, added, top = sheet.log, sheet.log.game.added_moves, request.top
    log.game.check_playable()
    advice = log.game.part(advise)(sheet, request)
    if not added:
        return advice
    me = next((player for (player,) in log.program.facts(*ME)), None)
    costs = legal_moves(log.program, sheet.knowledge.columns(_WORLDS_FOR_ADDED_MOVES), me)
    if not (legal := added.among(costs)):
        return advice
    extra = ranked(sheet, {move: costs[move] for move in legal}, top)
    rated = [replace(move, rate=move.score) for move in extra.moves]
    moves = list(islice(merge(advice.moves, rated, key=lambda move: -round(move.rate, 9)), top))
    left_out = [f"The best of the house rules' moves is {rated[0].move}. {rated[0].reason}"] * (rated[0] not in moves)
    return replace(
        advice,
        moves=moves,
        measure=f"{advice.measure}; for a house rule's move, {extra.measure}",
        notes=[*advice.notes, *left_out],
        extras={**advice.extras, "added_moves": [move.to_dict() for move in rated]},
    )


def advise(sheet: Sheet, request: Request) -> Advice:
    """For the player whose log it is, from the rules alone. A built-in game has its own."""
    log, used = sheet.log, used_in(sheet.log)
    request.refuse(f"{log.game.name} has no rooms, die or keys", "rooms", "roll", "key")
    measure = "bits about the secret"
    if not used & {WINNING, FINAL_SCORE} and sheet.secrets.number == 1:
        note = f"There is nothing left to find out: {sheet.solutions(1)[0][0]}."
        return Advice([], measure, [note], {"solution": sheet.solutions(1, as_data=True)[0][0]})
    turn, me = turn_of(log), Host.for_log(log).me(log)
    assert turn
    if not (costs := turn.offer if turn.mine or me is None else turn.belief.offer(turn.state.bits, me, "move")):
        cause = "you no move now" if log.game.header.get("players") else "no move now: move/1 holds of nothing"
        return Advice([], measure, [f"The rules allow {cause}."])
    return ranked(sheet, costs, request.top, request.effort)


def ranked(sheet: Sheet, costs: Offer, top: int, effort: int = 0) -> Advice:
    """The best of these moves. Whatever the order goes by, a move's score is the bits that it tells for its cost."""
    options, notes = Options(sheet, costs, effort), []
    if len(options.terms) < len(costs):
        notes.append(f"Of the {len(costs):,} legal moves, {len(options.terms):,} drawn at random were ranked.")
    picks, order = rank(options, top)
    priced = any(cost != 1 for cost in costs.values())
    bits = options.outlook.information(options.places[[pick.move for pick in picks]])
    moves = [_described(options, pick.move, float(told), priced) for pick, told in zip(picks, bits, strict=True)]
    if options.used & GOALS:
        moves = _with_stakes(options, picks, moves)
    elif FINAL_SCORE not in options.used and not bits.round(9).any():
        notes.append("No single move tells anything about the secret. Those that tell most about the rest come first.")
    moves = [
        replace(move, reason=f"{pick.grounds} {move.reason}".lstrip(), extras=pick.extras)
        for pick, move in zip(picks, moves, strict=True)
    ]
    return Advice(moves, "; ".join(filter(None, [measure_of(options.outlook, "secret", priced), order])), notes)


def _with_stakes(options: Options, picks: Sequence[Pick], moves: Sequence[RankedMove]) -> list[RankedMove]:
    outlook, chosen = options.outlook, np.array([pick.move for pick in picks])
    stakes, exact = Stakes(options.stakes.win[chosen], options.stakes.lose[chosen]), outlook.worlds.complete
    if options.sheet.knowledge.exact and not exact:
        counted = counted_stakes(options.sheet, [options.terms[move] for move in chosen])
        stakes, exact = counted or stakes, counted is not None
    found, by_knowing = [], not (options.used & {WINNING, FINAL_SCORE} or options.state_changes)
    for move, place, win, lose in zip(moves, options.places[chosen], *map(np.ndarray.tolist, stakes), strict=True):
        if by_knowing and outlook.worlds.complete:
            forecast = outlook.forecast([place])
            win = min(float(forecast.odds[outlook.secrets_left(forecast) == 1].sum()), 1 - lose)
        clauses = [_how_often("wins", win)] * (win > 0) + [_how_often("loses", lose)] * (lose > 0)
        said = " and ".join(clauses).capitalize() or "Safe" * (LOSING in options.used)
        said = said and f"{said}{'' if exact else ' in the sample'}. "
        found.append(replace(move, reason=said + move.reason, p_win=win, p_lose=lose))
    return found


def _how_often(verb: str, p: float) -> str:
    return f"{verb} for certain" if p > SURE else f"{verb} {chance(p)} of the time"


def _described(options: Options, move: int, bits: float, priced: bool) -> RankedMove:
    outlook, place, cost = options.outlook, int(options.places[move]), float(options.costs[move])
    forecast = outlook.forecast([place])
    answers = [
        (
            ", ".join(map(show, outlook.catalogue.answer(forecast.answers[outcome]))) or "no answer",
            float(forecast.odds[outcome]),
        )
        for outcome in forecast.likeliest(0, MOST_ANSWERS)
    ]
    count, error = len(forecast.odds), outlook.error_of(place)
    reason = f"Tells {bits:.2f} bits" + (f" and costs {cost_in_words(cost)}" if priced else "")
    reason += ", as its answer is certain" if count == 1 else f", by one of {count:,} answers"
    reason += "".join(f"; {clause}" for clause in prospects(outlook, forecast, "secret"))
    return RankedMove(show(options.terms[move]), bits / cost, f"{reason}.", answers, error=error and error / cost)


def counted_stakes(sheet: Sheet, moves: Sequence[Term]) -> Stakes | None:
    """Of a few moves, as exact as the sheet; None if they cannot be counted."""
    log = sheet.log
    program = log.game.setup.ground([*log.facts(), *(("asked", move) for move in moves)])
    literals = ending_literals(program, moves)
    with suppress(OutOfBudgetError):
        if knowledge := reason(program, watch=literals, exact=True):
            return Stakes(*np.split(np.array([tally.p for tally in knowledge.tally(literals)]), 2))
    return None
