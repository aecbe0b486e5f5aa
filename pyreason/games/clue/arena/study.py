"""The six strategies of the Kripke Clue study (github.com/BVJongsma/ClueModel), on any deck."""

from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.player import ClueStrategy
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.table import ENVELOPE


class CardByCard(ClueStrategy):
    """Draws a first card from all that fit, then one from the categories left, and so on. Where none fits, from all."""

    def move(self, view: View) -> Cards:
        named: list[str] = []
        for _ in view.categories:
            cards = view.nameable(named)
            fitting = self.further(view, cards) if named else self.first(view, cards)
            named.append(view.random.choice(fitting or cards))
        return tuple(named)

    def first(self, view: View, cards: list[str]) -> list[str]:
        return cards

    def further(self, view: View, cards: list[str]) -> list[str]:
        return self.first(view, cards)


class AnyCards(CardByCard):
    """Any card of each category."""


class NotOwn(CardByCard):
    """Cards that are not in my hand."""

    def first(self, view: View, cards: list[str]) -> list[str]:
        return [card for card in cards if card not in view.hand]


class OneOwn(CardByCard):
    """A card in my hand, then cards that are not."""

    def first(self, view: View, cards: list[str]) -> list[str]:
        return [card for card in cards if card in view.hand]

    def further(self, view: View, cards: list[str]) -> list[str]:
        return [card for card in cards if card not in view.hand]


class Unknown(CardByCard):
    """Cards whose place I cannot tell."""

    def first(self, view: View, cards: list[str]) -> list[str]:
        unplaced = view.belief.unplaced()
        return [card for card in cards if card in unplaced]


class OneUnknown(Unknown):
    """An unknown card, then known ones."""

    def further(self, view: View, cards: list[str]) -> list[str]:
        return [card for card in cards if view.knows(card)]


class Reasoning(CardByCard):
    """A card that may be both the next player's and hidden, then known ones that the next player cannot show."""

    def first(self, view: View, cards: list[str]) -> list[str]:
        theirs = [card for card in cards if not view.knows(card) and _may_be_next_players(view, card)]
        return [card for card in theirs if ENVELOPE in view.places(card)] or theirs

    def further(self, view: View, cards: list[str]) -> list[str]:
        return [card for card in cards if view.knows(card) and not _may_be_next_players(view, card)]


def _may_be_next_players(view: View, card: str) -> bool:
    """Where everyone answers, any opponent counts as the next player."""
    players = view.opponents if view.rulebook.table.answering == "everyone" else view.opponents[:1]
    return any(player in view.places(card) for player in players)


STUDY = {
    "random": AnyCards,
    "not-own": NotOwn,
    "one-own": OneOwn,
    "unknown": Unknown,
    "one-unknown": OneUnknown,
    "reasoning": Reasoning,
}
