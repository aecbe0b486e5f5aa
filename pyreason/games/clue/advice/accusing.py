"""When to accuse, and with what odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyreason.advice.wording import chance
from pyreason.analysis.sheet import Sheet
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import name_term
from pyreason.games.clue.advice.moves import odds_of
from pyreason.games.clue.advice.rivals import Rival
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.clue.turn_order import standing_of

WORTH_WEIGHING = 0.25
_AS_GOOD_AS_SURE = 0.99
_DEALS = 16
_MOST_ENVELOPES = 8
_CONFLICTS = 2_000


@dataclass(frozen=True)
class Verdict:
    accusation: Accusation
    move: str
    """The same, the likeliest, as a log line."""
    solution: str
    p: float
    proved: bool
    risk: float | None = None
    """That an opponent wins before my next turn. It is weighed only at the end of my turn, and with fair odds."""

    @property
    def now(self) -> bool:
        """Waiting wins at most when no opponent gets there first."""
        return self.proved or (self.risk is not None and self.p > min(1 - self.risk, _AS_GOOD_AS_SURE))

    def note(self) -> str:
        if self.proved:
            return f"Accuse now: it is {self.solution}."
        if self.p < 0.01:
            return "Do not accuse yet: no solution has odds of even 1%."
        odds = f"{self.solution} has odds of {chance(self.p)}"
        if self.risk is None:
            return f"Do not accuse yet: {odds}, and nothing is likelier."
        race = f"flawless opponents would win before your next turn about {self.risk:.0%} of the time"
        return f"{'Accuse now, as a gamble' if self.now else 'Do not accuse yet'}: {odds}, and {race}."

    def to_dict(self) -> dict[str, Any]:
        return {"move": self.move, "p": self.p, "now": self.now, "risk": self.risk}


def verdict_of(sheet: Sheet, game: Clue, player: str) -> Verdict:
    cards, p, proved = _likeliest(sheet, game)
    events = sheet.log.events()
    weigh = not proved and p >= WORTH_WEIGHING and player == game.table.me and _ends_my_turn(events, player)
    risk = _risk(sheet, game, events, player) if weigh else None
    return Verdict(Accusation(player, cards), game.write(Accusation(player, cards)), ", ".join(cards), p, proved, risk)


def _likeliest(sheet: Sheet, game: Clue) -> tuple[tuple[str, ...], float, bool]:
    odds = {card: odds_of(sheet, ENVELOPE, card) for card in game.table.deck.cards}
    if set(odds.values()) <= {0, 1}:
        return tuple(card for card in odds if odds[card]), 1.0, True
    terms, p = sheet.secrets.likeliest[0]
    return tuple(card for card in odds if name_term(card) in terms), min(p, 1 - 1e-9), False


def _ends_my_turn(events: list[ClueEvent], me: str) -> bool:
    match next(
        (event for event in reversed(events) if isinstance(event, Suggestion | CardQuestion | Accusation)), None
    ):
        case Suggestion(player, _, replies, nobody):
            return player == me and (bool(replies) or nobody)
        case CardQuestion(player, _, _, reply):
            return player == me and reply is not None
    return False


def _risk(sheet: Sheet, game: Clue, events: list[ClueEvent], me: str) -> float:
    playing = standing_of(sheet.log).playing
    sample = sheet.knowledge.columns(_DEALS)
    deals = [set(sample.atoms_of(deal)) for deal in range(sample.size)]
    safe = 1.0
    for name in game.table.after(me):
        if name in playing:
            safe *= 1 - _chance_to_finish(game, events, name, deals)
    return 1 - safe


def _chance_to_finish(game: Clue, events: list[ClueEvent], name: str, deals: list[set[str]]) -> float:
    """With two envelopes left one answer decides; with N, it takes naming the right one."""
    rival = Rival(game, events, name)
    solver = Solver(rival.program, rival.program.secret_atoms.values())
    turns = [
        at for at, event in enumerate(events) if isinstance(event, Suggestion | CardQuestion) and event.player == name
    ]

    def envelopes(deal: set[str], before: int, most: int) -> int:
        try:
            return solver.listing(rival.assumptions(deal, before), most, _CONFLICTS).shape[1] or most
        except OutOfBudgetError:
            return most

    chances = []
    for deal in deals:
        left = envelopes(deal, len(events), _MOST_ENVELOPES + 1)
        # Someone who could have won on their last turn, and did not, holds another hand than this.
        if not (left == 1 and turns and envelopes(deal, turns[-1] + 1, 2) == 1):
            chances.append(1.0 if left <= 2 else 1 / left if left <= _MOST_ENVELOPES else 0.0)
    return float(np.mean(chances)) if chances else 1.0
