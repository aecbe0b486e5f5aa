"""A dealt game of Ultimate Detective, as the person at the keyboard would type it into the C solver."""

from collections.abc import Sequence
from random import Random

from pyreason.crosscheck.csolver.lines import Said
from pyreason.crosscheck.decks import DECKS, ROOMS, SUSPECTS
from pyreason.crosscheck.random_clue import NAMES, deal_cards
from pyreason.games.clue.table import ENVELOPE

_CATEGORIES = DECKS["classic"]
_MOST_ROUNDS = 20
"""Then an opponent wins, so that a solver that learns nothing still comes to an end."""
_SLIPS = 0.2
"""The share of games in which some answers are mistyped, so that the solver must find contradictions too."""


class Opponents:
    def __init__(self, players: int, chance: Random) -> None:
        self.chance = chance
        self.players = NAMES[:players]
        self.deal = deal_cards(_CATEGORIES, self.players, chance)
        self.me = chance.choice(self.players)
        self.slips = chance.random() < _SLIPS
        self.turns = 0
        self.mover = self.me
        self.cards: dict[str, str] = {}
        """Those of the suggestion, key or accusation in hand, by category."""
        self.eliminated: set[str] = set()
        self.ruled_out: set[str] = set()
        """Not in the envelope, by the solver's last sheet."""

    def hear(self, said: Said) -> None:
        if said.sheet:
            self.ruled_out = {row.card for row in said.sheet.rows if row.envelope == "no"}
        elif said.kind in ("turn", "my turn"):
            self.turns += 1
            self.mover = said.parts[0] if said.parts else self.me
            self.cards = {category: self._suggested(cards) for category, cards in _CATEGORIES.items()}
        elif said.kind == "my guess":
            self.cards = dict(zip(_CATEGORIES, said.parts, strict=True))
        elif said.kind == "my key":
            self.cards = {"key": said.parts[1]}

    def answer(self, prompt: Said) -> str | None:
        """None for a prompt that makes no sense in this game."""
        chance, part = self.chance, prompt.parts[0] if prompt.parts else ""
        match prompt.kind:
            case "seat":
                return self.players[int(part) - 1] if 0 < int(part) <= len(self.players) else "x"
            case "hand" if part in self.players:
                return str(len(self.deal[part]))
            case "me":
                return self.me
            case "card" if 0 < int(part) <= len(self.deal[self.me]):
                return self.deal[self.me][int(part) - 1]
            case "pawn" | "starts" | "room" | "roll":
                choices = {"pawn": SUSPECTS, "starts": self.players, "room": ROOMS, "roll": "123"}
                return chance.choice(choices[prompt.kind])
            case "guess" | "accusation":
                return self.cards.get(part.lower())
            case "answer" if part in self.players:
                odds = 0.6 if prompt.parts[1] else 0.1  # against a hint, a slip is sure to be a contradiction
                slip = self.slips and self._rounds() >= 2 and chance.random() < odds
                return _yes_or_no(any(card in self.deal[part] for card in self.cards.values()) != slip)
            case "key":
                others = [player for player in self.players if player != self.mover]
                return chance.choice(others) if chance.random() < 0.4 else "n"
            case "accuses":
                return _yes_or_no(self._accuses())
            case "correct":
                return _yes_or_no(list(self.cards.values()) == self.deal[ENVELOPE])
        return None

    def _suggested(self, cards: Sequence[str]) -> str:
        """Cards that no other opponent holds are named more often: answers about them prove more."""
        favoured = {*self.deal[ENVELOPE], *self.deal[self.me], *self.deal.get(self.mover, ())}
        return self.chance.choices(cards, [3 if card in favoured else 1 for card in cards])[0]

    def _rounds(self) -> int:
        return self.turns // len(self.players)

    def _accuses(self) -> bool:
        """A wrong accusation misses by one card that the solver still suspects: only such a one proves anything."""
        self.cards = dict(zip(_CATEGORIES, self.deal[ENVELOPE], strict=True))
        if self._rounds() >= _MOST_ROUNDS:
            return True
        cleared = self.ruled_out | set(self.deal[ENVELOPE])
        misses = [(category, card) for category, cards in _CATEGORIES.items() for card in cards if card not in cleared]
        changes_the_sheet = len({category for category, _ in misses}) == 1
        odds = 0.8 if changes_the_sheet else 0.015 * self._rounds()
        if not misses or self.chance.random() > odds or len(self.eliminated) + 2 >= len(self.players):
            return False
        category, card = self.chance.choice(misses)
        self.cards[category] = card
        self.eliminated.add(self.mover)
        return True


def _yes_or_no(yes: bool) -> str:
    return "y" if yes else "n"
