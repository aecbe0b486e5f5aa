"""The cards in play, and the other names that people call them by."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from pyreason.errors import LogError
from pyreason.logs.names import Names
from pyreason.logs.words import ANSWER_MARKS, SEPARATORS, Cursor, Words, listing, words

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
_TITLES = frozenset(
    {"the", "mr", "mrs", "ms", "miss", "dr", "doctor", "prof", "professor", "col", "colonel", "lady", "lord", "sir"}
)
_MARKS = SEPARATORS | {"/", "+"}
_AFTER_CARDS = ANSWER_MARKS | {"", "("}
_BETWEEN_CARDS = _MARKS | {
    *("with", "in", "the", "a", "an", "using", "did", "it", "was", "of", "that", "for"),
    *("my", "his", "her", "their", "card", "cards"),
}
_PREPOSITIONS = frozenset(
    {
        "at",
        "on",
        "by",
        "near",
        "inside",
        "into",
        "during",
        "around",
        "before",
        "after",
        "because",
        "out",
        "from",
        "over",
    }
)
"""Alone, one of these may be short for a card, as "at" is for the Attic."""
_NO_SURNAME = {"room", "house", "no", "yes", "one", "none", "nothing", "right", "wrong", "me", "to", "or"}
_NO_SURNAME |= _BETWEEN_CARDS | _PREPOSITIONS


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
        while cursor.peek() in _BETWEEN_CARDS or self._at_preposition(cursor):
            if card := self.names.take(cursor, whole=True):
                return card
            cursor.at += 1
        card = self.names.expect(cursor)
        if cursor.peek() == "card" and not self.at_card(cursor):
            cursor.at += 1
        return card

    def _at_preposition(self, cursor: Cursor) -> bool:
        """A category's name counts too: "at Midnight", "for the motive Greed"."""
        word, following = (*cursor.words[cursor.at : cursor.at + 2], "", "")[:2]
        introduces = word in _PREPOSITIONS or not self.categories.keys().isdisjoint((word, f"{word}s"))
        return introduces and following not in _MARKS | _AFTER_CARDS

    def at_card(self, cursor: Cursor) -> bool:
        """Whether a card's whole name comes next."""
        with cursor.looking_ahead():
            return self.names.take(cursor, whole=True) is not None

    def take_cards(
        self, cursor: Cursor, least: int = 1, answer_begins: Callable[[], bool] | None = None, *, either: bool = False
    ) -> tuple[str, ...]:
        """The cards up to the end or the answer, in the deck's order. With `either`, "or" may stand between them.

        Until there are `least` of them, a dash only parts two cards.
        """
        cards: list[str] = []
        while True:
            for card in self._take_range(cursor) or [self.take_card(cursor)]:
                if card in cards:
                    raise LogError(f"{card} is named twice")
                cards.append(card)
            marks = _MARKS if len(cards) >= least else _MARKS | {"-"}
            while cursor.peek() in marks and not self.at_card(cursor):
                cursor.at += 1
            if cursor.peek() in _AFTER_CARDS and not self.at_card(cursor):
                break
            if len(cards) >= least and answer_begins and answer_begins():
                break
            if cursor.peek() in ("or", "nor") and not self.at_card(cursor):
                if not either:
                    raise LogError('"or" leaves open which card is meant; name only those that are certain')
                cursor.at += 1
        return self.in_order(cards)

    def _take_range(self, cursor: Cursor) -> Sequence[str]:
        """Numbered cards may be given as "3-7"."""
        if cursor.peek() == "cards" and not self.at_card(cursor):
            cursor.at += 1
        match cursor.words[cursor.at : cursor.at + 3]:
            case (first, "-" | "to", last) if first.isdecimal() and last.isdecimal():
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
    return Names("card", cards, usual_aliases(cards), prefixes=True)


def usual_aliases(names: Sequence[str]) -> dict[str, str]:
    """The other names of those that are printed cards, and each name without its first words.

    Any word may be a title: Captain Jack Thistle is also Jack Thistle and Thistle, unless another name begins so.
    """
    meanings: defaultdict[Words, set[str]] = defaultdict(set)
    for name in names:
        first, *rest = words(name) or ("",)
        for alias in (*map(words, _GROUPS.get(words(name), ())), *[tuple(rest)] * (first in _TITLES)):
            meanings[alias].add(name)
    beginnings = [" ".join(name) for name in (*map(words, names), *meanings)]
    for name, start in [(each, start) for each in names for start in range(1, len(words(each)))]:
        surname = words(name)[start:]
        taken = any(each.startswith(" ".join(surname)) for each in beginnings)
        if surname[0][0].isalpha() and surname[0] not in _NO_SURNAME and not taken:
            meanings[surname].add(name)
    # A deck with both a Dagger and a Knife, or a Mr and a Mrs White, means two cards by them.
    return {" ".join(alias): found.pop() for alias, found in meanings.items() if alias and len(found) == 1}
