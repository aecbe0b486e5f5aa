"""Advice on a sheet: the best moves, each with its reason in words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from heapq import merge
from itertools import islice

import numpy as np

from pyreason.advice.base import NOTHING, Advice, RankedMove, Request
from pyreason.advice.catalogue import ending_literals, legal_moves
from pyreason.advice.options import Options, used_in
from pyreason.advice.outlook import Forecast
from pyreason.advice.ranking import rank
from pyreason.advice.reasons import Reasons, with_stakes
from pyreason.analysis.sheet import Sheet
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.vocabulary import FINAL_SCORE, GOALS, LOSING, ME, WINNING
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.play.belief import Belief
from pyreason.play.host import Host
from pyreason.play.translation import Offer
from pyreason.play.turn import Turn, turn_of

_WORLDS_FOR_ADDED_MOVES = 4_096


def advice_on(sheet: Sheet, request: Request) -> Advice:
    """The game's own advice. A move that a house rule adds takes its place by what it tells for its cost."""
    log = sheet.log
    added = sheet.log.game.added_moves
    top = request.top
    log.game.check_playable()
    advice = log.game.part(advise)(sheet, request)
    if not added:
        return advice
    me = next((player for (player,) in log.program.facts(*ME)), None)
    costs = legal_moves(log.program, sheet.knowledge.columns(_WORLDS_FOR_ADDED_MOVES), me)
    if not (legal := added.among(costs)):
        return advice
    rated = (extra := ranked(sheet, turn_on(sheet).belief, {move: costs[move] for move in legal}, top)).moves
    moves = list(islice(merge(advice.moves, rated, key=lambda move: -round(move.rate, 9)), top))
    left_out = (
        [f"The best of the house rules' moves is {rated[0].move}. {rated[0].reason}"] if rated[0] not in moves else []
    )
    return replace(
        advice,
        moves=moves,
        measure=f"{advice.measure}; for a house rule's move, {extra.measure}",
        notes=[*advice.notes, *left_out],
        extras={**advice.extras, "added_moves": [move.to_dict() for move in rated]},
    )


def turn_on(sheet: Sheet) -> Turn:
    turn = turn_of(sheet.log)
    assert turn, "a log that has a sheet is consistent"
    return turn


def advise(sheet: Sheet, request: Request) -> Advice:
    """For the player whose log it is, from the rules alone. A built-in game has its own."""
    log = sheet.log
    used = used_in(sheet.log)
    request.refuse(f"{log.game.name} has no rooms, die or keys", "rooms", "roll", "key")
    measure = "bits about the secret"
    if not used & {WINNING, FINAL_SCORE} and sheet.secrets.number == 1:
        note = f"There is nothing left to find out: {sheet.solutions(1)[0][0]}."
        return Advice([], measure, [note], {"solution": sheet.solutions(1, as_data=True)[0][0]})
    turn = turn_on(sheet)
    me = Host.for_log(log).me(log)
    if not (costs := turn.offer if turn.mine or me is None else turn.belief.offer(turn.state.bits, me, "move")):
        cause = "you no move now" if log.game.header.get("players") else "no move now: move/1 holds of nothing"
        return Advice([], measure, [f"The rules allow {cause}."])
    return ranked(sheet, turn.belief, costs, request.top, request.effort)


def ranked(sheet: Sheet, belief: Belief, costs: Offer, top: int, effort: int = 0) -> Advice:
    """The best of these moves. Whatever the order goes by, a move's score is the bits that it tells for its cost."""
    options = Options(belief, costs, effort, sheet)
    notes = []
    if len(options.terms) < len(costs):
        notes.append(f"Of the {len(costs):,} legal moves, {len(options.terms):,} drawn at random were ranked.")
    picks, order = rank(options, top)
    chosen = [pick.move for pick in picks]
    reasons = Reasons()
    prices = {options.places[move]: options.costs.item(move) for move in chosen}
    moves = list(reasons.ranked(options.outlook, prices, Forecast.information))
    if options.used & GOALS:
        moves = list(_with_stakes(sheet, options, chosen, moves))
    elif FINAL_SCORE not in options.used and all(move.score < NOTHING for move in moves):
        notes.append("No single move tells anything about the secret. Those that tell most about the rest come first.")
    moves = [
        replace(move, reason=f"{pick.grounds} {move.reason}".lstrip(), extras=pick.extras)
        for pick, move in zip(picks, moves, strict=True)
    ]
    return Advice(moves, "; ".join(filter(None, [reasons.measure(options.outlook, costs), order])), notes)


def _with_stakes(sheet: Sheet, options: Options, chosen: list[int], moves: list[RankedMove]) -> Iterator[RankedMove]:
    outlook = options.outlook
    stakes = options.stakes[:, chosen]
    if not (exact := outlook.worlds.complete) and sheet.knowledge.exact:  # a few moves can be counted as the sheet is
        terms = [options.terms[move] for move in chosen]
        program = sheet.log.game.setup.ground([*sheet.log.facts(), *(("asked", move) for move in terms)])
        with suppress(OutOfBudgetError):
            if knowledge := reason(program, watch=(literals := ending_literals(program, terms)), exact=True):
                stakes = np.reshape([tally.p for tally in knowledge.tally(literals)], (2, -1))
                exact = True
    by_knowing = not (options.used & {WINNING, FINAL_SCORE} or options.state_changes)
    for move, place, win, lose in zip(moves, options.places[chosen], *stakes, strict=True):
        if by_knowing and outlook.worlds.complete:
            win = min(outlook.forecast([place]).settling, 1 - lose)
        yield with_stakes(move, win, lose, "Safe" if LOSING in options.used else "", "" if exact else " in the sample")
