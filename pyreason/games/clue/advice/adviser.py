"""Advice at a Clue table: what to show, whether to accuse, and what to ask."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.advice.goals import Stakes, stakes_in
from pyreason.advice.outlook import Outlook
from pyreason.advice.prices import SURE, cost_in_words
from pyreason.advice.wording import MOST_ANSWERS, basis_of, chance, measure_of, prospects
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import name_term
from pyreason.games.clue.advice import families
from pyreason.games.clue.advice.accusing import verdict_of
from pyreason.games.clue.advice.belief import likely_deals
from pyreason.games.clue.advice.choice import KEY_PRICE, Ranking, errors_of, rank, worth_a_key
from pyreason.games.clue.advice.horizon import Horizon
from pyreason.games.clue.advice.showing import card_to_show
from pyreason.games.clue.advice.turn import Turn
from pyreason.games.clue.advice.wording import answer_in_words, purpose
from pyreason.games.clue.events import Accusation
from pyreason.games.clue.game import Clue

_MOST_DEALS_IF_SOLVED, _MOST_DEALS_IF_CROWDED = 512, 8192
_BITS = "bits about the envelope"


def advise(sheet: Sheet, request: Request) -> Advice:
    game = sheet.log.game
    assert isinstance(game, Clue)
    most = families.FEW_SUGGESTIONS if families.is_crowded(game.table) else families.MOST_SUGGESTIONS
    turn = Turn(sheet, game, request, most)
    turn.check()
    notes: list[str] = []
    extras: dict[str, Any] = {}
    if game.table.me is None:
        notes.append(f'The header has no "me:", so this is for {turn.player}, who is next, from what the log tells.')
    if showing := card_to_show(sheet, game):
        notes.append(showing.note())
        extras["show"] = showing.to_dict()
    if turn.player in turn.who_made("losing"):
        notes.append(f"{turn.player} has {_last_move(turn, turn.player, 'wrongly', 'lost')}, and makes no more moves.")
        return Advice([], _BITS, notes, extras)
    verdict = verdict_of(sheet, game, turn.player)
    extras["accusation"] = verdict.to_dict()
    winners = [f"{player} {_last_move(turn, player, 'rightly', 'won')}" for player in turn.who_made("winning")]
    notes.append(f"The game is over: {winners[0]}." if winners else verdict.note())
    if verdict.proved and not request.key:
        win, lose = turn.stakes(verdict.accusation)
        accusation = RankedMove(
            verdict.move, 1.0, "Nothing else fits the log.", [("right", 1.0)], win, lose, rate=math.inf
        )
        return Advice([accusation], "the odds of being right", notes, extras)
    if turn.board:
        extras["keys"] = {player: turn.board.keys.get(name_term(player), 0) for player in game.table.players}
        notes += _board_notes(turn, extras["keys"])
    if verdict.proved or (request.key and extras["keys"][turn.player] < 1):
        return Advice([], _BITS, notes, extras)
    asking = _asking(turn)
    return Advice(asking.moves, asking.measure, [*notes, *asking.notes], extras)


def _last_move(turn: Turn, player: str, accused: str, otherwise: str) -> str:
    """A house rule may let any move end a player's game."""
    accusers = [event.player for event in turn.sheet.log.events() if isinstance(event, Accusation)]
    return f"accused {accused}" if player in accusers else f"{otherwise} by a house rule"


def _board_notes(turn: Turn, keys: dict[str, int]) -> list[str]:
    assert turn.board
    held = ", ".join(f"{player} {count}" for player, count in keys.items())
    if turn.request.key:
        return [f"Keys: {held}." + (f" {turn.player} has none to spend." if keys[turn.player] < 1 else "")]
    room = turn.board.rooms.get(name_term(turn.player))
    where = f"is in the {turn.game.item_name(room)}" if room else "has not been placed, so any room may be in reach"
    notes = [f"{turn.player}'s pawn {where}. Keys: {held}."]
    if room and turn.game.table.me and not turn.game.table.my_pawn:
        notes.append('Without "my pawn:" in the header, the suggestions that move it go unnoticed.')
    return notes


def _asking(turn: Turn) -> Advice:
    sheet, table, request = turn.sheet, turn.game.table, turn.request
    if turn.catalogue.evaluate.needs_clingo(worlds := sheet.knowledge.columns(_MOST_DEALS_IF_SOLVED)):
        turn = replace(turn, most_suggestions=families.FEW_SUGGESTIONS)
    elif families.is_crowded(table):
        worlds = sheet.knowledge.columns(_MOST_DEALS_IF_CROWDED)
    else:
        worlds = likely_deals(turn.catalogue, sheet.knowledge.columns, sheet.log.events())
    too_many = families.has_too_many_suggestions(table, turn.most_suggestions) and not request.key
    notes = [families.LISTS] if table.hidden else [families.SUGGESTIONS] * too_many
    costs = turn.legal(worlds)
    if not costs:
        return Advice([], _BITS, [*notes, "The rules allow no move that could tell anything."])
    outlook = Outlook(turn.catalogue, worlds)
    horizon = Horizon.of(turn.catalogue.program, table, turn.player)
    ranking = rank(outlook, horizon, list(costs), request.top, np.array(list(costs.values())))
    measure = _measure(outlook, ranking, request.key, priced=any(cost != 1 for cost in costs.values()))
    if request.key:
        best, ranking = ranking, worth_a_key(ranking)
        if not len(ranking.moves):
            notes.append(_why_keep(turn, best))
    elif not ranking.scores.round(9).any():
        notes.append("No single answer can tell anything more about the envelope.")
    stakes, scored = stakes_in(outlook), zip(ranking.moves, ranking.scores.tolist(), strict=True)
    if stakes.win.any() or stakes.lose.any():
        measure += "; moves that may win come first, and those that may lose last"
    ranked = [_ranked(turn, outlook, move, score, costs[move], stakes) for move, score in scored]
    if ranked and not worlds.complete:
        shown = turn.catalogue_of(tuple(turn.moves[move] for move in ranking.moves))
        prices = np.array([costs[move] for move in ranking.moves])
        ahead = horizon if ranking.in_suggestions else None
        errors = errors_of(shown, worlds, ahead, ranking.scores * prices)
        ranked = [replace(move, error=error) for move, error in zip(ranked, (errors / prices).tolist(), strict=True)]
    return Advice(ranked, measure, notes)


def _measure(outlook: Outlook, ranking: Ranking, key: bool, priced: bool) -> str:
    if not ranking.in_suggestions:
        return measure_of(outlook, "envelope", priced)
    gain = "later suggestions that a move should save" + ", plus its chance to end the game" * key
    return f"{gain}{' per unit of cost' * priced}{basis_of(outlook)}"


def _why_keep(turn: Turn, best: Ranking) -> str:
    if not best.in_suggestions:
        return "Keep the key: no question bears on the envelope."
    question = turn.game.write(turn.moves[best.moves[0]])
    return (
        f'Keep the key: it is worth {KEY_PRICE:g} later, and "{question}", the best now, scores {best.scores[0]:.2f}.'
    )


def _ranked(turn: Turn, outlook: Outlook, index: int, score: float, cost: float, stakes: Stakes) -> RankedMove:
    game, move, forecast = turn.game, turn.moves[index], outlook.forecast([index])
    answers = [
        (
            answer_in_words(game, move, outlook.catalogue.answer(forecast.answers[outcome])),
            float(forecast.odds[outcome]),
        )
        for outcome in forecast.likeliest(0, MOST_ANSWERS)
    ]
    clauses = [*purpose(turn.sheet, game, move), *prospects(outlook, forecast, "envelope")]
    needed = turn.roll_needed(move)
    if turn.board and needed > min(turn.board.die) and turn.request.roll is None:
        clauses.append(f"needs a roll of {needed}")
    if cost != 1:
        clauses.append(f"costs {cost_in_words(cost)}")
    bits = float(outlook.information_of(forecast)[0])
    reason = f"Tells {bits:.2f} bits: {'; '.join(clauses) or 'its answer is known'}."
    win, lose = float(stakes.win[index]), float(stakes.lose[index])
    risks = "".join(f"{verb} {chance(p)} of the time. " for verb, p in (("Wins", win), ("Loses", lose)) if p)
    return RankedMove(
        game.write(move), score, risks + reason, answers, win, lose, rate=math.inf if win > SURE else bits / cost
    )
