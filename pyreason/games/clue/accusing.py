"""When to accuse, and with what odds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from pyreason.advice.base import chance
from pyreason.advice.catalogue import legal_moves
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import name_term, show
from pyreason.games.clue.choices import Choices
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Reply, Suggestion, move_term
from pyreason.games.clue.moves import Asking, move_facts
from pyreason.games.clue.table import ENVELOPE
from pyreason.play.turn import invitations

WORTH_WEIGHING = 0.25
_AS_GOOD_AS_SURE = 0.99
_DEALS, _DEALS_FOR_STAKES = 16, 4096
_MOST_ENVELOPES = 8
_CONFLICTS = 2_000


class Accusing:
    """The likeliest accusation, and whether to make it."""

    def __init__(self, choices: Choices) -> None:
        turn = choices.turn
        odds = {card: choices.odds(ENVELOPE, card) for card in choices.table.deck.cards}
        self.proved = set(odds.values()) <= {0, 1}
        self._cards = tuple(card for card in odds if odds[card])
        self.p = 1.0
        if not self.proved:
            terms, p = choices.sheet.secrets.likeliest[0]
            self._cards = tuple(card for card in odds if name_term(card) in terms)
            self.p = min(p, 1 - 1e-9)
        accusation = Accusation(choices.player, self._cards)
        self.move = choices.host.game.write(accusation)
        self.stakes = _stakes(choices, accusation) if self.p >= WORTH_WEIGHING else []
        """Its odds of winning and of losing. Empty where it is not worth weighing, or the rules do not allow it."""
        self.risk: float | None = None
        """That an opponent wins before my next turn. It is weighed only at the end of my turn, and with fair odds."""
        if self.stakes and not self.proved and _ends_my_turn(choices):
            self.risk = _risk(choices)
        # Waiting wins at most when no opponent gets there first.
        pressed = self.risk is not None and self.p > min(1 - self.risk, _AS_GOOD_AS_SURE)
        self.now = bool(self.stakes) and (self.proved or pressed)
        invited = invitations(turn.state, lambda due: due.player == name_term(choices.player) and "accuse" in due.word)
        self._when = "now" if self.now and (turn.player == choices.player or any(invited)) else "on your turn"

    def note(self) -> str:
        solution = ", ".join(self._cards)
        if self.proved:
            barred = f"It is {solution}, but the rules do not let you say so now."
            return f"Accuse {self._when}: it is {solution}." if self.now else barred
        if self.p < 0.01:
            return "Do not accuse yet: no solution has odds of even 1%."
        verdict = f"Accuse {self._when}, as a gamble" if self.now else "Do not accuse yet"
        rest = "nothing is likelier"
        if self.risk is not None:
            rest = f"flawless opponents would win before your next turn about {self.risk:.0%} of the time"
        return f"{verdict}: {solution} has odds of {chance(self.p)}, and {rest}."

    def to_dict(self) -> dict[str, Any]:
        return {"move": self.move, "p": self.p, "now": self.now, "risk": self.risk}


def _stakes(choices: Choices, accusation: Accusation) -> list[float]:
    """To take a place in the ranks counts as a win."""
    term = move_term(accusation)
    worlds = choices.sheet.knowledge.columns(_DEALS_FOR_STAKES)
    turn = choices.turn
    if turn.mine and not choices.table.hidden and term not in turn.offer:
        return []
    program = choices.host.game.setup.ground([*choices.facts, ("proposed", term), *move_facts("asked", [accusation])])
    if term not in legal_moves(program, worlds):
        return []
    endings = [program.literal((each, term)) for each in ("winning", "losing", "finishing")]
    winning, losing, finishing = Evaluator(program, endings)(worlds)
    return [*map(float, worlds.odds(np.array([winning | (finishing & ~losing), losing & ~winning])))]


def _ends_my_turn(choices: Choices) -> bool:
    """Whether the log's last move is a question of mine that has been answered."""
    last = next((each for each in reversed(choices.events) if isinstance(each, Asking | Accusation)), None)
    answered = getattr(last, "replies", ()) or getattr(last, "nobody", False)
    return bool(last and answered and last.player == choices.table.me)


def _risk(choices: Choices) -> float:
    sample = choices.sheet.knowledge.columns(_DEALS)
    deals = [set(sample.atoms_of(deal)) for deal in range(sample.size)]
    rivals = (_Rival(choices, name) for name in choices.playing if name != choices.player)
    return 1 - prod(1.0 - rival.chance_to_finish(deals) for rival in rivals)


class _Rival:
    """The game as an opponent sees it. What I cannot see, such as their hand, is taken from a sampled deal."""

    def __init__(self, choices: Choices, name: str) -> None:
        self._name = name
        self._table = choices.table
        self._end = len(choices.events)
        game = choices.host.game
        seen = {at: event for at, event in enumerate(map(self._seen, choices.events)) if event}
        self._own = {at: each for at, each in seen.items() if each.player == name and not isinstance(each, Accusation)}
        self._program = game.setup.ground(guarded={at: game.facts(at + 1, event) for at, event in seen.items()})
        self._solver = Solver(self._program, self._program.secret_atoms.values())

    def _seen(self, event: ClueEvent) -> Asking | Accusation | None:
        """Cards that I noted with `has` or `lacks` are taken to be my own finds."""

        def heard(asker: str, reply: Reply) -> Reply:
            return reply if self._name in (asker, reply.player) else reply._replace(card=None)

        match event:
            case Suggestion(asker, _, replies):
                return replace(event, replies=tuple(heard(asker, reply) for reply in replies))
            case CardQuestion(asker, asked, _, reply) if reply and (self._table.hidden or self._name in (asker, asked)):
                return replace(event, reply=heard(asker, reply))
        return event if isinstance(event, Accusation) else None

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
        """The entries before that index, their hand, and the cards that they were shown in those out of my sight."""
        atoms = self._program.world_atoms
        yield from (guard if at < before else -guard for at, guard in self._program.guards.items())
        hand = atoms.keys() & {_holds(self._name, card) for card in self._table.deck.cards}
        yield from (atoms[atom] if atom in deal else -atoms[atom] for atom in sorted(hand))
        if self._program.literal("no_card_is_shown") > 0:
            return
        for at, event in self._own.items():
            for player, kind, card in event.replies:
                held = [atom for atom in map(partial(_holds, player), event.cards) if atom in deal]
                if at < before and held and kind == "shows" and card is None:
                    yield atoms[Random(at).choice(held)]


def _holds(place: str, card: str) -> str:
    return show(("holds", name_term(place), name_term(card)))
