"""Advice at a Clue table: what to show, whether to accuse, and what to ask."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from pyreason.advice.base import NOTHING, Advice, RankedMove, Request, chance
from pyreason.advice.generic import Reasons, turn_on, with_stakes
from pyreason.advice.outlook import Forecast, Outlook
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.accusing import Accusing
from pyreason.games.clue.choices import Choices
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, Suggestion, move_term
from pyreason.games.clue.game import table_of
from pyreason.games.clue.horizon import KEY_PRICE, Horizon, likely_deals, worth_a_key
from pyreason.games.clue.host import KEYS
from pyreason.games.clue.moves import Asking
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.games.clue.view import cards_shown, least_telling
from pyreason.logs.words import listing

MOST_SUGGESTIONS = 1_000
_FEW_SUGGESTIONS = 36
"""At a large table where everyone answers; and where clingo has to find the answers deal by deal, as with bluffs."""
_MOST_REPLIES = 5_000
_MOST_DEALS_IF_SOLVED, _MOST_DEALS_IF_CROWDED = 512, 8192
_MOST_CARDS_NAMED = 4
_BITS = "bits about the envelope"


def advise(sheet: Sheet, request: Request) -> Advice:
    choices = Choices(sheet, request)
    notes: list[str] = []
    extras: dict[str, Any] = {}
    player = choices.player
    turn = choices.turn
    no_moves = Advice([], _BITS, notes, extras)
    if choices.table.me is None and not turn.over:
        notes.append(f'The header has no "me:", so this is for {player}, who is next, from what the log tells.')
    if showing := card_to_show(sheet):
        notes.append(showing[0])
        extras["show"] = showing[1]
    accused = {each.player: each.right for each in choices.events if isinstance(each, Accusation)}
    if player not in choices.playing:
        verdicts = {True: "accused rightly", False: "accused wrongly", None: "lost by a house rule"}
        how = "guessed" if Accusation(player, ()) in choices.events else verdicts[accused.get(player)]
        notes.append(f"{player} has {how}, and makes no more moves.")
        return no_moves
    accusing = Accusing(choices)
    extras["accusation"] = accusing.to_dict()
    if turn.over:
        wins = [f"{each} {'accused rightly' if accused.get(each) else 'won by a house rule'}" for each in turn.winners]
        notes.append(f"The game is over: {listing(wins or ['nobody has won'])}.")
        return no_moves
    notes.append(accusing.note())
    if accusing.proved and accusing.stakes and not request.key:
        win, lose = accusing.stakes
        move = RankedMove(accusing.move, 1.0, "Nothing else fits the log.", [("right", 1.0)], win, lose, rate=math.inf)
        return Advice([move], "the odds of being right", notes, extras)
    if choices.host.die:
        held = dict[Term, int](turn.state.true(KEYS))
        extras["keys"] = keys = {each: held.get(name_term(each), 0) for each in choices.table.players}
        notes += _board_notes(choices, keys)
        if request.key and (accusing.proved or not keys[player]):
            return no_moves
    return Advice(*_asking(choices, notes), notes, extras)


def card_to_show(sheet: Sheet) -> tuple[str, dict[str, Any]] | None:
    """In words and as JSON, if the last entry waits for my answer."""
    me = table_of(sheet.log).me
    events = sheet.log.events()
    move = events[-1] if events else None
    if not (me and isinstance(move, Asking) and _waits_for(me, move)):
        return None
    if not (cards := _cards_to_show(sheet, move, name_term(me))):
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


def _cards_to_show(sheet: Sheet, move: Asking, me: Term) -> list[str]:
    """Those that I am known to hold, and that the rules let me show."""
    answers = set(chain(*turn_on(sheet).answers(move_term(move))))
    showable = (card for card in move.cards if ("shows", me, name_term(card)) in answers)
    return [card for card in showable if sheet.cells[me, name_term(card)].state == "yes"]


def _board_notes(choices: Choices, keys: dict[str, int]) -> Iterator[str]:
    player = choices.player
    counts = "Keys: " + ", ".join(f"{each} {count}" for each, count in keys.items())
    if choices.request.key:
        yield f"{counts}." if keys[player] else f"{counts}. {player} has none to spend."
    elif not choices.room:
        yield f"{player}'s pawn has not been placed, so any room may be in reach. {counts}."
    else:
        yield f"{player}'s pawn is in the {choices.host.game.item_name(choices.room)}. {counts}."
        if choices.table.me and not choices.table.my_pawn:
            yield 'Without "my pawn:" in the header, the suggestions that move it go unnoticed.'


def _asking(choices: Choices, notes: list[str]) -> tuple[list[RankedMove], str]:
    """The best suggestions or questions, and what their scores measure. It adds to the notes."""
    table = choices.table
    key = choices.request.key
    deals = choices.sheet.knowledge.columns
    # Where everyone answers, the replies grow with each player, and their combinations far faster.
    replies = choices.suggestions * (len(table.players) - 1)
    crowded = table.answering == "everyone" and len(table.players) > 6 and replies > _MOST_REPLIES
    moves, family = choices.moves(_FEW_SUGGESTIONS if crowded else MOST_SUGGESTIONS)
    catalogue = choices.catalogue(moves)
    if not catalogue.evaluate.direct and catalogue.evaluate.needs_clingo(worlds := deals(_MOST_DEALS_IF_SOLVED)):
        moves, family = choices.moves(_FEW_SUGGESTIONS)
        catalogue = choices.catalogue(moves)
    else:
        worlds = deals(_MOST_DEALS_IF_CROWDED) if crowded else likely_deals(catalogue, deals, choices.events)
    notes += filter(None, [family])
    if not (costs := choices.legal(moves, worlds)):
        notes.append("The rules allow no move that could tell anything.")
        return [], _BITS
    outlook = Outlook(catalogue, worlds)
    reasons = _ClueReasons(choices)
    horizon = Horizon.of(catalogue, table, choices.player)
    best = outlook.best(costs, choices.request.top, horizon)
    first, score = next(iter(best.scores.items()))
    chosen = {move: costs[move] for move in (worth_a_key(best) if key else best.scores)}
    gain = ""
    if best.value is horizon:
        gain = f"later suggestions that a move should save{', plus its chance to end the game' if key else ''}"
    if gain and not chosen:
        line = reasons.line(catalogue.moves[first])
        notes.append(f'Keep the key: it is worth {KEY_PRICE:g} later, and "{line}", the best now, scores {score:.2f}.')
    elif max(best.scores.values()) < NOTHING:
        notes.append(f"{'Keep the key. ' if key else ''}No single answer can tell anything more about the envelope.")
    measure = reasons.measure(outlook, costs, gain)
    if outlook.stakes.any():
        measure += "; moves that may win come first, and those that may lose last"
    ranked = zip(reasons.ranked(outlook, chosen, best.value), *outlook.stakes[:, list(chosen)], strict=True)
    return [with_stakes(*each) for each in ranked], measure


class _ClueReasons(Reasons):
    secret = "envelope"

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._entry = choices.host.entry
        self._write = choices.host.game.write

    def line(self, move: Term) -> str:
        return self._choices.host.line(move)

    def answer(self, move: Term, parts: list[Term]) -> str:
        """What follows the colon in the log."""
        entry: Any = self._entry(move, ("", *parts))
        if entry == self._entry(move):  # a house rule's own
            return super().answer(move, parts)
        shown = tuple(reply for reply in entry.replies if reply.kind == "shows")
        by_several = isinstance(entry, Suggestion) and self._choices.table.answering != "next"
        if by_several and all(each.card for each in shown):
            entry = replace(entry, replies=shown, nobody=not shown)  # whoever is not named passed
        return self._write(entry).removeprefix(f"{self.line(move)}: ")

    def remarks(self, move: Term, forecast: Forecast) -> list[str]:
        """What each card is there for."""
        entry: Any = self._entry(move)
        choices = self._choices
        blanks = {entry.player: "yours", ENVELOPE: "solved", TABLE: "on the table"}
        roles = defaultdict(list)
        for card in entry.cards:
            place = next((each for each in choices.table.places if choices.odds(each, card) == 1), None)
            if place in blanks:
                roles["uses {} to narrow the question"].append(f"{card} ({blanks[place]})")
            elif place:
                roles["names {}"].append(f"{card} ({place}'s)")
            elif p := choices.odds(ENVELOPE, card):
                roles["tests {} for the envelope"].append(f"{card} ({chance(p)})")
            else:
                roles["helps to place {}"].append(card)
        clauses = [
            role.format(listing(cards) if len(cards) <= _MOST_CARDS_NAMED else f"{len(cards)} cards")
            for role, cards in roles.items()
        ]
        roll = choices.roll_needed(entry)
        if not choices.request.roll and roll > min(choices.host.die, default=0):
            clauses.append(f"needs a roll of {roll}")
        return clauses
