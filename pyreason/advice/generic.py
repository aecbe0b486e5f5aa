"""Advice for any game, from its rule file alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.advice.catalogue import Catalogue, Floats
from pyreason.advice.goals import Stakes, counted_stakes, in_order, stakes_in
from pyreason.advice.outlook import Outlook
from pyreason.advice.prices import SURE, cost_in_words, legal_moves
from pyreason.advice.wording import MOST_ANSWERS, chance, measure_of, prospects
from pyreason.analysis.sheet import Sheet
from pyreason.engine.outline import outline_of
from pyreason.engine.setup import Setup
from pyreason.engine.statements import Predicate
from pyreason.engine.terms import Term, show, sort_key
from pyreason.engine.vocabulary import (
    ANSWER,
    CHANCE,
    FINAL_SCORE,
    GOALS,
    LOGGED,
    LOSING,
    ME,
    MOVER,
    PART,
    SECRET,
    WINNING,
    WORLD,
    in_use,
)
from pyreason.errors import LogError
from pyreason.games.log import Log

MOST_MOVES = 2_500
_MOST_WORLDS = 32_768
_MOST_WORLDS_ONE_BY_ONE = 512
_READ = {ANSWER, PART, CHANCE, SECRET, *GOALS, *WORLD}


def advise(sheet: Sheet, request: Request) -> Advice:
    """For the player whose log it is."""
    log = sheet.log
    request.refuse(f"{log.game.name} is not a game of Clue", "rooms", "roll", "key")
    measure = "bits about the secret"
    if not _used(log) & {WINNING, FINAL_SCORE} and sheet.secrets.number == 1:
        solution = sheet.solutions(1)[0][0]
        return Advice([], measure, [f"There is nothing left to find out: {solution}."], {"solution": solution})
    me = next((player for (player,) in log.program.facts(*ME)), None) if MOVER in _used(log) else None
    costs = legal_moves(log.program, sheet.knowledge.columns(_MOST_WORLDS), me)
    if not costs:
        cause = "no move now: move/1 holds of nothing" if me is None else "you no move now"
        return Advice([], measure, [f"The rules allow {cause}."])
    return ranked(sheet, costs, request.top)


def ranked(sheet: Sheet, costs: Mapping[Term, float], top: int) -> Advice:
    """The best of these moves, by what they tell for their cost, and by what they may win or lose."""
    log, worlds = sheet.log, sheet.knowledge.columns(_MOST_WORLDS)
    moves, notes, has_goals = sorted(costs, key=sort_key), [], bool(_used(log) & GOALS)
    if len(moves) > MOST_MOVES and not (has_goals and len(moves) <= 4 * MOST_MOVES):  # one of them may be the win
        notes.append(f"Of the {len(moves):,} legal moves, {MOST_MOVES:,} drawn at random were ranked.")
        moves = sorted(Random(0).sample(moves, MOST_MOVES), key=sort_key)
    catalogue = _catalogue(log.game.setup, tuple(moves), _history(log))
    if catalogue.is_silent and not _used(log) & {*GOALS, FINAL_SCORE}:
        raise LogError("the rules derive no answer(Move, Answer) for any move, so there is nothing to rank them by")
    if not catalogue.evaluate.settled_in(worlds):
        # The answers hang on choices that are no part of a world, and the entries may have ruled some of those out.
        catalogue = _catalogue(log.game.setup, tuple(moves), tuple(log.facts()))
    if catalogue.evaluate.needs_clingo(worlds):
        worlds = sheet.knowledge.columns(_MOST_WORLDS_ONE_BY_ONE)
    outlook, prices = Outlook(catalogue, worlds), np.array([costs[move] for move in moves])
    priced = any(cost != 1 for cost in costs.values())
    measure = measure_of(outlook, "secret", priced)
    if has_goals:
        return Advice(_towards_the_goal(sheet, outlook, prices, top, priced), f"{measure}; safe moves first", notes)
    best, bits = outlook.best(range(len(moves)), top, prices)
    if not bits.round(9).any():
        notes.append("No single move tells anything about the secret. Those that tell most about the rest come first.")
    found = [_ranked(outlook, move, told, prices[move], priced) for move, told in zip(best, bits, strict=True)]
    return Advice(found, measure, notes)


def _used(log: Log) -> frozenset[Predicate]:
    return in_use(log.game.written, log.game.setup.facts)


def _history(log: Log) -> tuple[Term, ...]:
    """The log's facts, unless the answers do without them: then one grounding serves the whole game."""
    game = log.game
    timeless = not game.spec.built_in and not _READ & outline_of(game.written).following([LOGGED])
    return tuple(game.private_facts() if timeless else log.facts())


@lru_cache(maxsize=4)
def _catalogue(setup: Setup, moves: tuple[Term, ...], history: tuple[Term, ...]) -> Catalogue:
    return Catalogue(setup.ground([*history, *(("asked", move) for move in moves)]), moves)


def _towards_the_goal(sheet: Sheet, outlook: Outlook, costs: Floats, top: int, priced: bool) -> Sequence[RankedMove]:
    moves, used = outlook.catalogue.moves, _used(sheet.log)
    advancing = WINNING in used and WINNING in outline_of(sheet.log.game.written).following([LOGGED])
    stakes, bits = stakes_in(outlook), outlook.information(range(len(moves)))
    best = in_order(stakes, bits, costs, advancing)[:top]
    stakes = Stakes(stakes.win[best], stakes.lose[best])
    if sheet.knowledge.exact and not outlook.worlds.complete:
        stakes = counted_stakes(sheet, [moves[move] for move in best]) or stakes
    found = []
    for place in in_order(stakes, bits[best], costs[best], advancing):
        move, win, lose = best[place], float(stakes.win[place]), float(stakes.lose[place])
        if WINNING not in used and outlook.worlds.complete:  # then the game is won by knowing
            forecast = outlook.forecast([move])
            win = min(float(forecast.odds[outlook.secrets_left(forecast) == 1].sum()), 1 - lose)
        plain = _ranked(outlook, move, bits[move], costs[move], priced)
        clauses = [_how_often("wins", win)] * (win > 0) + [_how_often("loses", lose)] * (lose > 0)
        said = f"{' and '.join(clauses).capitalize()}. " if clauses else "Safe. " * (LOSING in used)
        found.append(replace(plain, reason=said + plain.reason, p_win=win, p_lose=lose))
    return found


def _how_often(verb: str, p: float) -> str:
    return f"{verb} for certain" if p > SURE else f"{verb} {chance(p)} of the time"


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
