"""The cards in play, and the other names that people call them by."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from pyreason.errors import LogError
from pyreason.logs.grammar import Reader
from pyreason.logs.names import Names, distinct
from pyreason.logs.words import Words, words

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
_RULES = r"""
CARDS       = LIST @cards
LIST        = ({FILLER | PREPOSITION} RANGE | cards+=A_CARD) MORE
MORE        = {JOINT} (RANGE | cards+=CARD [card]) MORE | {JOINT} cards+=A_CARD : | {JOINT}
            | {JOINT | either=((or | nor) <True>)} LIST
RANGE       = ranges+=(first=NUMERAL (- | to) last=NUMERAL @span) [card]
A_CARD      = CARD [card] | FILLER A_CARD | (PREPOSITION | CATEGORY) ~JOINT A_CARD | ~FILLER CARD* [card]
JOINT       = SEP | / | +
FILLER      = JOINT | with | in | the | a | an | using | did | it | was | of | that | for
            | my | his | her | their | card | cards
PREPOSITION = at | on | by | near | inside | into | during | around | before | after | because | out | from | over
NO_SURNAME  = FILLER | PREPOSITION | room | house | no | yes | one | none | nothing | right | wrong | me | to | or
"""


class Deck:
    def __init__(self, categories: Mapping[str, Sequence[str]]) -> None:
        self.categories = {category: tuple(cards) for category, cards in categories.items()}
        self.category_of = {card: category for category, cards in categories.items() for card in cards}
        self.cards = tuple(self.category_of)
        self.position = {card: index for index, card in enumerate(self.cards)}

    def in_order(self, cards: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted(cards, key=self.position.__getitem__))


class CardReader(Reader):
    """A whole name is tried before anything else, since a card may be called Yes or No Exit. A prefix is tried last."""

    grammar = Reader.grammar + _RULES

    def __init__(self, deck: Deck, kind: str = "card") -> None:
        self.deck = deck
        self.card = card_names(deck.cards, kind)
        self.numeral = card_names(tuple(filter(str.isdecimal, deck.cards)), kind)
        self.category = Names("category", deck.categories, {name.removesuffix("s"): name for name in deck.categories})

    def span(self, first: str, last: str) -> Sequence[str]:
        start = self.deck.position[first]
        end = self.deck.position[last]
        if start > end:
            raise LogError(f"the range {first}-{last} runs backwards")
        return self.deck.cards[start : end + 1]

    def cards(
        self, cards: Sequence[str] = (), ranges: Sequence[Sequence[str]] = (), either: bool = False
    ) -> tuple[str, ...]:
        if either:
            raise LogError('"or" leaves open which card is meant; name only those that are certain')
        return self.alternatives(cards, ranges)

    def alternatives(
        self, cards: Sequence[str] = (), ranges: Sequence[Sequence[str]] = (), either: bool = True
    ) -> tuple[str, ...]:
        """The cards of a list in which "or" may stand."""
        return self.deck.in_order(distinct([*cards, *chain(*ranges)]))


@lru_cache(maxsize=32)
def card_names(cards: tuple[str, ...], kind: str = "card") -> Names:
    return Names(kind, cards, usual_aliases(cards))


def usual_aliases(names: Sequence[str]) -> dict[str, str]:
    """The other names of those that are printed cards, and each name without its first words.

    Any word may be a title: Captain Jack Thistle is also Jack Thistle and Thistle, unless another name begins so.
    """
    meanings: defaultdict[Words, set[str]] = defaultdict(set)
    for name in names:
        first, *rest = words(name) or ("",)
        for alias in _GROUPS.get(words(name), ()):
            meanings[words(alias)].add(name)
        if first in _TITLES:
            meanings[tuple(rest)].add(name)
    beginnings = [" ".join(name) for name in (*map(words, names), *meanings)]
    for name, start in [(each, start) for each in names for start in range(1, len(words(each)))]:
        surname = words(name)[start:]
        taken = any(each.startswith(" ".join(surname)) for each in beginnings)
        if surname[0][0].isalpha() and not (taken or CardReader.grammar.may_begin("NO_SURNAME", surname[0])):
            meanings[surname].add(name)
    # A deck with both a Dagger and a Knife, or a Mr and a Mrs White, means two cards by them.
    return {" ".join(alias): found.pop() for alias, found in meanings.items() if alias and len(found) == 1}
