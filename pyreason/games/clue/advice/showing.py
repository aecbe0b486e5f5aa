"""Which card to show, when the last entry waits for my answer."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyreason.advice.catalogue import Floats, descending
from pyreason.analysis.sheet import Sheet
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.reasoning import reason
from pyreason.engine.terms import name_term
from pyreason.engine.worlds import popcount
from pyreason.games.clue.advice.moves import Move, move_facts, replies_of
from pyreason.games.clue.advice.rivals import Rival
from pyreason.games.clue.events import CardQuestion, Reply, Suggestion, cards_term
from pyreason.games.clue.game import Clue
from pyreason.logs.words import listing

_HANDS = 6
_MOST_CELLS = 200  # on a larger sheet each hand takes too long to count, and one has to do
_WORLDS = 16_384


@dataclass(frozen=True)
class Showing:
    asker: str
    cards: tuple[str, ...]
    """Best first."""
    why: str

    def note(self) -> str:
        return f"Show {self.asker} {self.cards[0]}: {self.why}."

    def to_dict(self) -> dict[str, Any]:
        return {"card": self.cards[0], "to": self.asker, "others": list(self.cards[1:])}


def card_to_show(sheet: Sheet, game: Clue) -> Showing | None:
    me, events = game.table.me, sheet.log.events()
    move = events[-1] if events else None
    if me is None or not isinstance(move, Suggestion | CardQuestion) or not _waits_for(me, move, game):
        return None
    cards = _choices(sheet, move, me)
    if len(cards) < 2:
        return Showing(move.player, cards, "you have no other to show") if cards else None
    shown = [
        (event.player, reply.card)
        for event in events
        if isinstance(event, Suggestion | CardQuestion)
        for reply in replies_of(event)
        if reply.player == me
    ]
    if again := [card for card in cards if (move.player, card) in shown]:
        others = [card for card in cards if card not in again]
        return Showing(move.player, (*again, *others), f"{move.player} has seen it before, and learns nothing new")
    leaks = _leaks(sheet, game, move.player, cards)
    # Of cards that tell the asker the same, one that others have seen keeps the rest of my hand unknown.
    public = np.array([any(card == seen for _, seen in shown) for card in cards])
    order = descending(-(leaks.round(2) - 0.001 * public))
    rest = listing([f"{leaks[index]:.2f} for {cards[index]}" for index in order[1:4]])
    why = f"it gives away about {leaks[order[0]]:.2f} bits of the envelope, against {rest}"
    return Showing(move.player, tuple(cards[index] for index in order), why)


def _waits_for(me: str, move: Move, game: Clue) -> bool:
    replies = replies_of(move)
    if mine := [reply for reply in replies if reply.player == me]:
        return mine == [Reply(me, "shows")]
    if isinstance(move, CardQuestion):
        return move.asked == me
    refuted = any(reply.kind == "shows" for reply in replies)
    return move.player != me and not move.nobody and not refuted


def _choices(sheet: Sheet, move: Move, me: str) -> tuple[str, ...]:
    """The cards that the rules let me show."""
    bare = replace(move, replies=()) if isinstance(move, Suggestion) else replace(move, reply=None)
    last = next(entry for entry in reversed(sheet.log.entries) if entry.is_games_own)
    earlier = sheet.log.keeping(entry for entry in sheet.log.entries if entry is not last)
    program = sheet.log.game.setup.ground([*earlier.facts(), *move_facts("asked", [bare])])
    player, named = name_term(me), cards_term(move.cards)
    literals = [program.literal(("refutes", player, named, ("shows", player, card))) for card in named[1:]]
    worlds = sheet.knowledge.columns(64)
    counts = popcount(Evaluator(program, literals)(worlds))
    return tuple(card for card, count in zip(move.cards, counts, strict=True) if count == worlds.size)


def _leaks(sheet: Sheet, game: Clue, asker: str, cards: tuple[str, ...]) -> Floats:
    """How far each card would move the asker's odds of the envelope, in bits, over hands that they may hold."""
    events = sheet.log.events()
    last = events[-1]
    if isinstance(last, Suggestion):
        events[-1] = replace(last, replies=tuple(reply for reply in last.replies if reply.kind == "passes"))
    else:
        events.pop()
    rival = Rival(game, events, asker)
    secret = list(rival.program.secret_atoms.values())
    deals = sheet.knowledge.columns(_HANDS if len(sheet.cells) <= _MOST_CELLS else 1)
    leaks = np.zeros(len(cards))
    for deal in range(deals.size):
        assumptions = rival.assumptions(set(deals.atoms_of(deal)), len(events))
        if (known := reason(rival.program, assumptions)) is None:
            continue
        worlds = known.columns(_WORLDS)
        columns = Evaluator(rival.program, secret, assumptions)(worlds)
        before = worlds.odds(columns)
        for index, card in enumerate(cards):
            mine = worlds.column(("holds", name_term(game.table.me or ""), name_term(card)))
            after = worlds.odds(columns & mine) / max(worlds.odds(mine[None])[0], 1e-300)
            leaks[index] += float(after[after > 0] @ np.log2(after[after > 0] / before[after > 0])) / deals.size
    return np.maximum(leaks, 0)
