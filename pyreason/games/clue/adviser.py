"""Advice at a Clue table: what to show, whether to accuse, and what to ask."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pyreason.advice.base import MOST_ANSWERS, SURE, Advice, RankedMove, Request, chance
from pyreason.advice.outlook import Outlook, Stakes, basis_of, cost_in_words, measure_of, prospects, stakes_in
from pyreason.analysis.sheet import Sheet
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import Term, name_term, show
from pyreason.engine.worlds import popcount
from pyreason.games.clue.accusing import advice_on_accusing
from pyreason.games.clue.choices import FEW_SUGGESTIONS, MOST_SUGGESTIONS, Choices, is_crowded, odds_of
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, Suggestion, cards_term, move_term
from pyreason.games.clue.game import Clue, table_of
from pyreason.games.clue.horizon import Horizon
from pyreason.games.clue.host import ClueHost
from pyreason.games.clue.moves import Asking, entry_of, move_facts
from pyreason.games.clue.ranking import KEY_PRICE, MoveRanking, errors_of, likely_deals, rank, worth_a_key
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.games.clue.view import cards_shown, least_telling
from pyreason.logs.words import listing
from pyreason.play.turn import turn_of

_MOST_CARDS_NAMED = 4
_MOST_DEALS_IF_SOLVED, _MOST_DEALS_IF_CROWDED = 512, 8192
_BITS = "bits about the envelope"


def advise(sheet: Sheet, request: Request) -> Advice:
    host, turn, table = ClueHost.for_log(sheet.log), turn_of(sheet.log), table_of(sheet.log)
    assert turn
    player = table.me or turn.player or table.players[0]
    choices = Choices(sheet, host, turn, player, request, FEW_SUGGESTIONS if is_crowded(table) else MOST_SUGGESTIONS)
    choices.check()
    notes: list[str] = []
    extras: dict[str, Any] = {}
    if table.me is None and not turn.over:
        notes.append(f'The header has no "me:", so this is for {player}, who is next, from what the log tells.')
    if showing := card_to_show(sheet):
        notes.append(showing[0])
        extras["show"] = showing[1]
    accusers = {event.player: event.right for event in sheet.log.events() if isinstance(event, Accusation)}
    if player not in choices.playing:
        how = (
            f"accused {'rightly' if accusers[player] else 'wrongly'}" if player in accusers else "lost by a house rule"
        )
        return Advice([], _BITS, [*notes, f"{player} has {how}, and makes no more moves."], extras)
    accusing = advice_on_accusing(choices)
    extras["accusation"] = accusing.to_dict()
    if turn.over:
        wins = [f"{each} {'accused rightly' if accusers.get(each) else 'won by a house rule'}" for each in turn.winners]
        return Advice([], _BITS, [*notes, f"The game is over: {listing(wins) if wins else 'nobody has won'}."], extras)
    notes.append(accusing.note())
    if accusing.proved and accusing.stakes and not request.key:
        move = RankedMove(
            accusing.move, 1.0, "Nothing else fits the log.", [("right", 1.0)], *accusing.stakes, rate=math.inf
        )
        return Advice([move], "the odds of being right", notes, extras)
    if host.die:
        extras["keys"] = choices.keys
        notes += _board_notes(choices)
    if request.key and (accusing.proved or choices.keys[player] < 1):
        return Advice([], _BITS, notes, extras)
    asking = _asking(choices)
    return Advice(asking.moves, asking.measure, [*notes, *asking.notes], extras)


def card_to_show(sheet: Sheet) -> tuple[str, dict[str, Any]] | None:
    """In words and as JSON, if the last entry waits for my answer."""
    me, events = table_of(sheet.log).me, sheet.log.events()
    move = events[-1] if events else None
    if not (me and isinstance(move, Asking) and _waits_for(me, move) and (cards := _cards_to_show(sheet, move, me))):
        return None
    shown = cards_shown(events, me)
    card, *others = dict.fromkeys([*least_telling(cards, move.player, shown), *cards])
    if not others:
        why = "you have no other to show"
    elif (card, move.player) in shown:
        why = f"{move.player} has seen it before, and learns nothing new"
    elif card in dict(shown):
        why = "you have shown it before, so the rest of your hand stays unknown"
    else:
        why = f"{listing(others, 'or')} would do as well"
    return f"Show {move.player} {card}: {why}.", {"card": card, "to": move.player, "others": others}


def _waits_for(me: str, move: Asking) -> bool:
    if mine := [reply for reply in move.replies if reply.player == me]:
        return mine == [Reply(me, "shows")]
    if isinstance(move, CardQuestion):
        return move.asked == me
    return move.player != me and not move.nobody and all(reply.kind != "shows" for reply in move.replies)


def _cards_to_show(sheet: Sheet, move: Asking, me: str) -> list[str]:
    """Those that the rules allow."""
    last = next(entry for entry in reversed(sheet.log.entries) if entry.is_games_own)
    earlier = sheet.log.keeping(entry for entry in sheet.log.entries if entry is not last)
    program = sheet.log.game.setup.ground([*earlier.facts(), *move_facts("asked", [move])])
    player, named, worlds = name_term(me), cards_term(move.cards), sheet.knowledge.columns(64)
    literals = [program.literal(("refutes", player, named, ("shows", player, card))) for card in named[1:]]
    counts = popcount(Evaluator(program, literals)(worlds))
    return [card for card, count in zip(move.cards, counts, strict=True) if count == worlds.size]


def _board_notes(choices: Choices) -> list[str]:
    player, room, table = choices.player, choices.room, table_of(choices.sheet.log)
    held = ", ".join(f"{each} {count}" for each, count in choices.keys.items())
    if choices.request.key:
        return [f"Keys: {held}." + f" {player} has none to spend." * (choices.keys[player] < 1)]
    where = (
        f"is in the {choices.host.game.item_name(room)}" if room else "has not been placed, so any room may be in reach"
    )
    notes = [f"{player}'s pawn {where}. Keys: {held}."]
    if room and table.me and not table.my_pawn:
        notes.append('Without "my pawn:" in the header, the suggestions that move it go unnoticed.')
    return notes


def _asking(choices: Choices) -> Advice:
    sheet, table, request = choices.sheet, choices.host.game.table, choices.request
    if choices.catalogue.evaluate.needs_clingo(worlds := sheet.knowledge.columns(_MOST_DEALS_IF_SOLVED)):
        choices = replace(choices, most_suggestions=FEW_SUGGESTIONS)
    elif is_crowded(table):
        worlds = sheet.knowledge.columns(_MOST_DEALS_IF_CROWDED)
    else:
        worlds = likely_deals(choices.catalogue, sheet.knowledge.columns, sheet.log.events())
    notes = [choices.family] if choices.family else []
    costs = choices.legal(worlds)
    if not costs:
        return Advice([], _BITS, [*notes, "The rules allow no move that could tell anything."])
    outlook = Outlook(choices.catalogue, worlds)
    horizon = Horizon.of(choices.catalogue.program, table, choices.player)
    ranking = rank(outlook, horizon, list(costs), request.top, np.array(list(costs.values())))
    measure = _measure(outlook, ranking, request.key, priced=any(cost != 1 for cost in costs.values()))
    if request.key:
        best, ranking = ranking, worth_a_key(ranking)
        if not len(ranking.moves):
            notes.append(_why_keep(choices, best))
    elif not ranking.scores.round(9).any():
        notes.append("No single answer can tell anything more about the envelope.")
    stakes, scored = stakes_in(outlook), zip(ranking.moves, ranking.scores.tolist(), strict=True)
    if stakes.win.any() or stakes.lose.any():
        measure += "; moves that may win come first, and those that may lose last"
    ranked = [_ranked(choices, outlook, move, score, costs[move], stakes) for move, score in scored]
    if ranked and not worlds.complete:
        shown = choices.catalogue_of(tuple(choices.moves[move] for move in ranking.moves))
        prices = np.array([costs[move] for move in ranking.moves])
        ahead = horizon if ranking.in_suggestions else None
        errors = errors_of(shown, worlds, ahead, ranking.scores * prices)
        ranked = [replace(move, error=error) for move, error in zip(ranked, (errors / prices).tolist(), strict=True)]
    return Advice(ranked, measure, notes)


def _measure(outlook: Outlook, ranking: MoveRanking, key: bool, priced: bool) -> str:
    if not ranking.in_suggestions:
        return measure_of(outlook, "envelope", priced)
    gain = "later suggestions that a move should save" + ", plus its chance to end the game" * key
    return f"{gain}{' per unit of cost' * priced}{basis_of(outlook)}"


def _why_keep(choices: Choices, best: MoveRanking) -> str:
    if not best.in_suggestions:
        return "Keep the key: no question bears on the envelope."
    question = choices.host.game.write(choices.moves[best.moves[0]])
    return (
        f'Keep the key: it is worth {KEY_PRICE:g} later, and "{question}", the best now, scores {best.scores[0]:.2f}.'
    )


def _ranked(choices: Choices, outlook: Outlook, index: int, score: float, cost: float, stakes: Stakes) -> RankedMove:
    game, move, forecast = choices.host.game, choices.moves[index], outlook.forecast([index])
    answers = [
        (
            answer_in_words(game, move, outlook.catalogue.answer(forecast.answers[outcome])),
            float(forecast.odds[outcome]),
        )
        for outcome in forecast.likeliest(0, MOST_ANSWERS)
    ]
    clauses = [*_purpose(choices.sheet, game, move), *prospects(outlook, forecast, "envelope")]
    needed = choices.roll_needed(move)
    if needed > min(choices.host.die, default=0) and choices.request.roll is None:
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


def answer_in_words(game: Clue, move: Asking, parts: list[Term]) -> str:
    """What follows the colon in the log."""
    entry = entry_of(game, move_term(move), ("", *parts))
    assert isinstance(entry, Asking)
    if entry == move:  # a house rule's own
        return ", ".join(map(show, parts)) or "no answer"
    shown = tuple(reply for reply in entry.replies if reply.kind == "shows")
    if isinstance(entry, Suggestion) and game.table.answering != "next" and all(reply.card for reply in shown):
        entry = replace(entry, replies=shown, nobody=not shown)  # whoever is not named passed
    return game.write(entry).removeprefix(f"{game.write(move)}: ")


def _purpose(sheet: Sheet, game: Clue, move: Asking) -> list[str]:
    """Clauses that say what each card is there for."""
    odds = partial(odds_of, sheet)
    places = {card: next((at for at in game.table.places if odds(at, card) == 1), None) for card in move.cards}
    suspects = [card for card in move.cards if places[card] is None and odds(ENVELOPE, card) > 0]
    strays = [card for card in move.cards if places[card] is None and card not in suspects]
    clauses = []
    if len(suspects) > _MOST_CARDS_NAMED:
        clauses.append(f"tests {len(suspects)} cards that may be hidden")
    elif suspects:
        named = listing([f"{card} ({chance(odds(ENVELOPE, card))})" for card in suspects])
        clauses.append(f"tests {named} for the envelope")
    if strays:
        named = listing(strays) if len(strays) <= _MOST_CARDS_NAMED else f"{len(strays)} more cards"
        clauses.append(f"helps to place {named}")
    if isinstance(move, Suggestion):
        blanks = {move.player: "yours", ENVELOPE: "solved", TABLE: "on the table"}
        padding = [f"{card} ({blanks[place]})" for card, place in places.items() if place in blanks]
        if padding and clauses:
            clauses[-1] += f", using {listing(padding)} to narrow the question"
        clauses += [f"{card} is {place}'s" for card, place in places.items() if place and place not in blanks]
    return clauses
