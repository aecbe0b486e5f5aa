"""When to accuse, and with what odds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean
from typing import Any

from pyreason.advice.base import chance
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import name_term, show
from pyreason.games.clue.choices import Choices, odds_of
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Reply, Suggestion
from pyreason.games.clue.game import Clue, table_of
from pyreason.games.clue.table import ENVELOPE

WORTH_WEIGHING = 0.25
_AS_GOOD_AS_SURE = 0.99
_DEALS = 16
_MOST_ENVELOPES = 8
_CONFLICTS = 2_000


@dataclass(frozen=True)
class AccusationAdvice:
    accusation: Accusation
    """The likeliest."""
    move: str
    p: float
    proved: bool
    stakes: tuple[float, float] | None
    """Its odds of winning and of losing. None where it is not worth weighing, or the rules do not allow it."""
    risk: float | None = None
    """That an opponent wins before my next turn. It is weighed only at the end of my turn, and with fair odds."""

    @property
    def now(self) -> bool:
        """Waiting wins at most when no opponent gets there first."""
        pressed = self.risk is not None and self.p > min(1 - self.risk, _AS_GOOD_AS_SURE)
        return self.stakes is not None and (self.proved or pressed)

    def note(self) -> str:
        solution = ", ".join(self.accusation.cards)
        if self.proved:
            return (
                f"Accuse now: it is {solution}."
                if self.now
                else f"It is {solution}, but the rules do not let you say so now."
            )
        if self.p < 0.01:
            return "Do not accuse yet: no solution has odds of even 1%."
        odds = f"{solution} has odds of {chance(self.p)}"
        if self.risk is None:
            return f"Do not accuse yet: {odds}, and nothing is likelier."
        race = f"flawless opponents would win before your next turn about {self.risk:.0%} of the time"
        return f"{'Accuse now, as a gamble' if self.now else 'Do not accuse yet'}: {odds}, and {race}."

    def to_dict(self) -> dict[str, Any]:
        return {"move": self.move, "p": self.p, "now": self.now, "risk": self.risk}


def advice_on_accusing(choices: Choices) -> AccusationAdvice:
    sheet, game, player = choices.sheet, choices.host.game, choices.player
    odds = {card: odds_of(sheet, ENVELOPE, card) for card in game.table.deck.cards}
    cards, p = tuple(card for card in odds if odds[card]), 1.0
    if not (proved := set(odds.values()) <= {0, 1}):
        terms, p = sheet.secrets.likeliest[0]
        cards, p = tuple(card for card in odds if name_term(card) in terms), min(p, 1 - 1e-9)
    accusation = Accusation(player, cards)
    stakes = choices.stakes(accusation) if p >= WORTH_WEIGHING else None
    risk = (
        _risk(choices) if stakes and not proved and _ends_my_turn(sheet.log.events(), table_of(sheet.log).me) else None
    )
    return AccusationAdvice(accusation, game.write(accusation), p, proved, stakes, risk)


def _ends_my_turn(events: list[ClueEvent], me: str | None) -> bool:
    last = next((each for each in reversed(events) if isinstance(each, Suggestion | CardQuestion | Accusation)), None)
    if not isinstance(last, Suggestion | CardQuestion):
        return False
    return last.player == me and bool(last.replies or getattr(last, "nobody", False))


def _risk(choices: Choices) -> float:
    sample, safe = choices.sheet.knowledge.columns(_DEALS), 1.0
    deals = [set(sample.atoms_of(deal)) for deal in range(sample.size)]
    for name in choices.playing:
        if name != choices.player:
            safe *= 1 - Rival(choices.host.game, choices.sheet.log.events(), name).chance_to_finish(deals)
    return 1 - safe


class Rival:
    """The game as an opponent sees it. What I cannot see, such as their hand, is taken from a sampled deal."""

    def __init__(self, game: Clue, events: Sequence[ClueEvent], name: str) -> None:
        self._name, self._cards, self._end = name, game.table.deck.cards, len(events)
        seen = {at: each for at, event in enumerate(events) if (each := _seen_by(name, event, game))}
        self._own = {at: each for at, each in seen.items() if each.player == name and not isinstance(each, Accusation)}
        self._program = game.setup.ground(guarded={at: game.facts(at + 1, event) for at, event in seen.items()})
        self._solver = Solver(self._program, self._program.secret_atoms.values())

    def chance_to_finish(self, deals: list[set[str]]) -> float:
        """With two envelopes left one answer decides; with N, it takes naming the right one."""
        chances = []
        for deal in deals:
            left = self._envelopes(deal, self._end, _MOST_ENVELOPES + 1)
            # Someone who could have won on their last turn, and did not, holds another hand than this.
            if not (left == 1 and self._own and self._envelopes(deal, max(self._own) + 1, 2) == 1):
                chances.append(1.0 if left <= 2 else 1 / left if left <= _MOST_ENVELOPES else 0.0)
        return fmean(chances or [1])

    def _envelopes(self, deal: set[str], before: int, most: int) -> int:
        try:
            return self._solver.listing(list(self._known(deal, before)), most, _CONFLICTS).shape[1] or most
        except OutOfBudgetError:
            return most

    def _known(self, deal: set[str], before: int) -> Iterator[int]:
        """From the entries before that index: those, their hand, and the cards that they were shown out of my sight."""
        atoms = self._program.world_atoms
        yield from (guard if at < before else -guard for at, guard in self._program.guards.items())
        hand = (atom for card in self._cards if (atom := _holds(self._name, card)) in atoms)
        yield from (atoms[atom] if atom in deal else -atoms[atom] for atom in hand)
        for at, event in self._own.items() if self._program.literal("no_card_is_shown") < 0 else ():
            for player, kind, card in event.replies:
                held = [atom for each in event.cards if (atom := _holds(player, each)) in deal]
                if at < before and held and kind == "shows" and card is None:
                    yield atoms[Random(at).choice(held)]


def _holds(place: str, card: str) -> str:
    return show(("holds", name_term(place), name_term(card)))


def _seen_by(name: str, event: ClueEvent, game: Clue) -> Suggestion | CardQuestion | Accusation | None:
    """Cards that I noted with `has` or `lacks` are taken to be my own finds."""

    def heard(asker: str, reply: Reply) -> Reply:
        return reply if name in (asker, reply.player) else reply._replace(card=None)

    match event:
        case Suggestion():
            return replace(event, replies=tuple(heard(event.player, reply) for reply in event.replies))
        case CardQuestion() if event.reply and (game.table.hidden or name in (event.player, event.asked)):
            return replace(event, reply=heard(event.player, event.reply))
        case Accusation():
            return event
    return None
