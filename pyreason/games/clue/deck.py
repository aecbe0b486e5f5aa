"""The cards in play, and the other names that people call them by."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from pyreason.errors import LogError
from pyreason.logs.names import Names
from pyreason.logs.words import SEPARATORS, Cursor, listing, words

_SAME_CARD = (
    ("Mustard", "Colonel Mustard", "Col Mustard"),
    ("Plum", "Professor Plum", "Prof Plum"),
    ("Green", "Mr Green", "Mister Green", "Reverend Green", "Rev Green", "Mayor Green"),
    ("Peacock", "Mrs Peacock", "Ms Peacock", "Solicitor Peacock"),
    ("Scarlett", "Scarlet", "Miss Scarlett", "Miss Scarlet", "Ms Scarlett", "Ms Scarlet"),
    ("White", "Mrs White", "Ms White", "Chef White"),
    ("Orchid", "Dr Orchid", "Doctor Orchid"),
    ("Rose", "Madame Rose", "Madam Rose", "Mme Rose"),
    ("Gray", "Grey", "Sergeant Gray", "Sergeant Grey", "Sgt Gray", "Sgt Grey"),
    ("Brunette", "Monsieur Brunette", "M Brunette", "Mr Brunette"),
    ("Peach", "Miss Peach", "Ms Peach"),
    ("Dagger", "Knife"),
    ("Pipe", "Lead Pipe", "Lead Piping", "Piping"),
    ("Revolver", "Pistol", "Gun"),
    ("Wrench", "Spanner", "Monkey Wrench"),
    ("Axe", "Ax"),
    ("Billiard Room", "Billiards Room", "Billiards", "Billiard"),
    ("Dining Room", "Dining"),
)
_GROUPS = {words(name): group for group in _SAME_CARD for name in group}
_BETWEEN_CARDS = SEPARATORS | {"with", "in", "the", "a", "an", "or", "using", "did", "it", "was", "of"}


class Deck:
    def __init__(self, categories: Mapping[str, Sequence[str]]) -> None:
        self.categories = {category: tuple(cards) for category, cards in categories.items()}
        self.cards = tuple(card for cards in categories.values() for card in cards)
        self.category_of = {card: category for category, cards in categories.items() for card in cards}
        self.position = {card: index for index, card in enumerate(self.cards)}
        self.names = card_names(self.cards)

    def in_order(self, cards: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted(cards, key=self.position.__getitem__))

    def take_card(self, cursor: Cursor) -> str:
        """The next card, after any words such as "with the". A card that is spelt like one of those comes first."""
        while cursor.peek() in _BETWEEN_CARDS:
            if card := self.names.take(cursor, whole=True):
                return card
            cursor.at += 1
        return self.names.expect(cursor)

    def take_cards(self, cursor: Cursor) -> tuple[str, ...]:
        """The cards up to a colon, a dash or the end, in the deck's order."""
        cards: list[str] = []
        while not cards or cursor.peek() not in ("", ":", "-"):
            for card in self._take_range(cursor) or [self.take_card(cursor)]:
                if card in cards:
                    raise LogError(f"{card} is named twice")
                cards.append(card)
            cursor.skip(frozenset(",;"))
        return self.in_order(cards)

    def _take_range(self, cursor: Cursor) -> Sequence[str]:
        """Numbered cards may be given as "3-7"."""
        match cursor.words[cursor.at : cursor.at + 3]:
            case (first, "-", last) if first.isdecimal() and last.isdecimal():
                start, end = self.position[self.names.find(first)], self.position[self.names.find(last)]
                if start > end:
                    raise LogError(f"the range {first}-{last} runs backwards")
                cursor.at += 3
                return self.cards[start : end + 1]
        return ()

    def check_one_of_each(self, cards: Sequence[str], move: str) -> None:
        for category in self.categories:
            named = [card for card in cards if self.category_of[card] == category]
            if len(named) != 1:
                found = listing(named) if named else "none"
                raise LogError(f"{move} names one {category}, but this one names {found}")


@lru_cache(maxsize=32)
def card_names(cards: tuple[str, ...]) -> Names:
    groups = [_GROUPS.get(words(card), ()) for card in cards]
    # A deck that has both a Dagger and a Knife means two cards by them.
    aliases = {
        alias: card for card, group in zip(cards, groups, strict=True) if groups.count(group) == 1 for alias in group
    }
    return Names("card", cards, aliases, prefixes=True)
