"""A game's own advice, and the moves that a house rule adds to it, to one ranking."""

from dataclasses import replace
from heapq import merge
from itertools import islice

from pyreason.advice import generic
from pyreason.advice.base import Advice, Request
from pyreason.advice.prices import legal_moves
from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.vocabulary import ME

_WORLDS = 4_096


def advise(sheet: Sheet, request: Request) -> Advice:
    """The game's own measure knows nothing of an added move, which takes its place by what it tells for its cost."""
    log, added, top = sheet.log, sheet.log.game.added_moves, request.top
    log.game.check_playable()
    advice = log.game.part(generic.advise)(sheet, request)
    if not added:
        return advice
    me = next((player for (player,) in log.program.facts(*ME)), None)
    costs = legal_moves(log.program, sheet.knowledge.columns(_WORLDS), me)
    if not (legal := added.among(costs)):
        return advice
    extra = generic.ranked(sheet, {move: costs[move] for move in legal}, top)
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
