"""Advice for any game, from `move/1`, `answer/2` and `cost/2` alone."""

from functools import lru_cache
from random import Random

import numpy as np

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.advice.catalogue import Catalogue
from pyreason.advice.outlook import Outlook
from pyreason.advice.prices import cost_in_words, legal_moves
from pyreason.advice.wording import MOST_ANSWERS, measure_of, prospects
from pyreason.analysis.sheet import Sheet
from pyreason.engine.history import LOGGED
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.games.custom.game import CustomGame
from pyreason.games.log import Log

MOST_MOVES = 2_500
_MOST_WORLDS = 32_768
_MOST_WORLDS_ONE_BY_ONE = 512
_READ = {("answer", 2), ("answer", 3), ("secret", 1), ("holds", 2), ("detail", 1)}


def advise(sheet: Sheet, request: Request) -> Advice:
    log = sheet.log
    request.refuse(f"{log.game.name} is not a game of Clue", "rooms", "roll", "key")
    measure = "bits about the secret"
    if sheet.secrets.number == 1:
        solution = sheet.solutions(1)[0][0]
        return Advice([], measure, [f"There is nothing left to find out: {solution}."], {"solution": solution})
    worlds = sheet.knowledge.columns(_MOST_WORLDS)
    costs = legal_moves(log.program, worlds)
    if not costs:
        return Advice([], measure, ["The rules allow no move now: move/1 holds of nothing."])
    moves, notes = sorted(costs, key=sort_key), []
    if len(moves) > MOST_MOVES:
        notes.append(f"Of the {len(moves):,} legal moves, {MOST_MOVES:,} drawn at random were ranked.")
        moves = sorted(Random(0).sample(moves, MOST_MOVES), key=sort_key)
    catalogue = _catalogue(log.game.setup, tuple(moves), _history(log))
    if catalogue.is_silent:
        raise LogError("the rules derive no answer(Move, Answer) for any move, so there is nothing to rank them by")
    if not catalogue.evaluate.settled_in(worlds):
        # The answers hang on choices that are no part of a world, and the entries may have ruled some of those out.
        catalogue = _catalogue(log.game.setup, tuple(moves), tuple(log.facts()))
    if catalogue.evaluate.needs_clingo(worlds):
        worlds = sheet.knowledge.columns(_MOST_WORLDS_ONE_BY_ONE)
    outlook = Outlook(catalogue, worlds)
    best, bits = outlook.best(range(len(moves)), request.top, np.array([costs[move] for move in moves]))
    priced = any(cost != 1 for cost in costs.values())
    ranked = [_ranked(outlook, move, told, costs[moves[move]], priced) for move, told in zip(best, bits, strict=True)]
    if not bits.round(9).any():
        notes.append("No single move tells anything about the secret. Those that tell most about the rest come first.")
    return Advice(ranked, measure_of(outlook, "secret", priced), notes)


def _history(log: Log) -> tuple[Term, ...]:
    """The log's facts, unless the answers do without them: then one grounding serves the whole game."""
    timeless = isinstance(log.game, CustomGame) and not _READ & log.game.outline.following([LOGGED])
    return () if timeless else tuple(log.facts())


@lru_cache(maxsize=2)
def _catalogue(setup: Setup, moves: tuple[Term, ...], history: tuple[Term, ...]) -> Catalogue:
    return Catalogue(setup.ground([*history, *(("asked", move) for move in moves)]), moves)


def _ranked(outlook: Outlook, move: int, bits: float, cost: float, priced: bool) -> RankedMove:
    catalogue, forecast = outlook.catalogue, outlook.forecast([move])
    answers = [
        (
            ", ".join(map(show, catalogue.answer(forecast.answers[outcome]))) or "no answer",
            float(forecast.odds[outcome]),
        )
        for outcome in forecast.likeliest(0, MOST_ANSWERS)
    ]
    count = len(forecast.odds)
    reason = f"Tells {bits:.2f} bits" + (f" and costs {cost_in_words(cost)}" if priced else "")
    reason += ", as its answer is certain" if count == 1 else f", by one of {count:,} answers"
    reason += "".join(f"; {clause}" for clause in prospects(outlook, forecast, "secret"))
    return RankedMove(show(catalogue.moves[move]), float(bits / cost), f"{reason}.", answers)
