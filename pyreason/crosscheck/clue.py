"""The Clue family as CNF, numbered as the C solver does.

The printed decks are stated here apart from the rule files, so that an edit to those shows. For the same reason this
works out for itself who must have passed.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from pyreason.crosscheck.cnf import Formula, all_of, negated, none_of
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable

Categories = Mapping[str, Sequence[str]]

SUSPECTS = ("Mustard", "Plum", "Green", "Peacock", "Scarlett", "White")
WEAPONS = ("Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench")
ROOMS = ("Kitchen", "Ballroom", "Conservatory", "Billiard Room", "Library", "Study", "Hall", "Lounge", "Dining Room")
CARDS = SUSPECTS + WEAPONS + ROOMS
"""The classic deck, in the C solver's order."""

_MASTER_ROOMS = (
    *("Carriage House", "Conservatory", "Kitchen", "Trophy Room", "Dining Room", "Drawing Room", "Gazebo"),
    *("Courtyard", "Fountain", "Library", "Billiard Room", "Studio"),
)
DECKS: dict[str, Categories] = {
    "classic": {"suspect": SUSPECTS, "weapon": WEAPONS, "room": ROOMS},
    "2016": {"suspect": (*SUSPECTS[:-1], "Orchid"), "weapon": WEAPONS, "room": ROOMS},
    "master": {
        "suspect": (*SUSPECTS, "Rose", "Gray", "Brunette", "Peach"),
        "weapon": (*WEAPONS, "Poison", "Horseshoe"),
        "room": _MASTER_ROOMS,
    },
    "kripke": {"suspect": ("Green", "Mustard", "Plum", "Scarlett"), "weapon": (*WEAPONS, "Axe")},
}


class Variant(NamedTuple):
    deck: str
    """A key of `DECKS`, or empty where the cards are numbers."""
    answering: str
    players: range


VARIANTS = {
    "clue": Variant("classic", "first", range(2, 7)),
    "ultimate-detective": Variant("classic", "everyone", range(3, 7)),
    "master-detective": Variant("master", "everyone", range(3, 11)),
    "kripke-clue": Variant("kripke", "next", range(3, 4)),
    "generalized-clue": Variant("", "next", range(2, 6)),
}
_HOLDERS = 7
"""The C solver keeps variables for the envelope and six players, however many play."""


class DealFormula(Formula):
    """The rules of a table, to which entries can be added."""

    def __init__(self, game: Clue) -> None:
        table = game.table
        categories = _categories(game)
        cards = list(chain(*categories.values()))
        hidden = table.hidden or 1
        holders = list(dict.fromkeys([ENVELOPE, *table.places]))
        super().__init__(product(holders, cards))
        self.players = table.players
        self.answering = table.answering if game.header.get("answers") else VARIANTS[game.name].answering
        self.begin("an empty seat holds no card")
        while self.variables < _HOLDERS * len(cards):
            self.false()
        self.begin("each card is in exactly one place")
        for card in cards:
            self.count(self.at(holders, card), 1)
        for category, part in categories.items():
            self.begin(f"the envelope holds {hidden} of the {category}s")
            self.count(self.at([ENVELOPE], *part), hidden)
        for player, (least, most) in hand_sizes(table, categories).items():
            self.begin(f"{player} has a hand of at least {least} and at most {most}")
            self.count(self.at([player], *cards), least, most)
        if table.table_size:
            self.begin(f"the table holds {table.table_size} of the cards, among them all that lie face up")
            self.count(self.at([TABLE], *cards), table.table_size)
            self.add(all_of(self.at([TABLE], *table.face_up)))
        mine = table.my_cards
        if mine is not None:
            self.begin(f'"my cards:" is the whole hand of {table.me}')
            self.add(all_of(self.at([table.me], *mine)))
            self.add(none_of(self.at([table.me], *(card for card in cards if card not in mine))))

    def state(self, event: ClueEvent) -> None:
        match event:
            case Suggestion() | CardQuestion():
                for player, kind, card in all_replies(event, self.players, self.answering):
                    named = self.at([player], *[card] if card else event.cards)
                    self.add({"shows": [named], "passes": none_of(named), "unknown": []}[kind])
            case Accusation(_, cards, bool(right)):
                named = self.at([ENVELOPE], *cards)
                self.add(all_of(named) if right else [negated(named)])
            case Holding(place, cards, has):
                self.add((all_of if has else none_of)(self.at([place], *cards)))


def _categories(game: Clue) -> Categories:
    """The printed deck, with the parts that the header spells out."""
    read = game.table.deck.categories
    if game.table.hidden:
        return read
    deck = DECKS[game.header.choice("edition", list(DECKS), VARIANTS[game.name].deck)]
    typed = {field.key.removeprefix("category ") for field in game.header.fields if field.value}
    return {**deck, **{name: read[name] for name in read if {name, f"{name}s"} & typed}}


def hand_sizes(table: ClueTable, categories: Categories) -> dict[str, tuple[int, int]]:
    """The least and the most cards of each player. Where the header does not say, anyone may have a larger hand."""
    if table.hands:
        return {player: (size, size) for player, size in zip(table.players, table.hands, strict=True)}
    dealt = sum(len(part) - (table.hidden or 1) for part in categories.values()) - table.table_size
    share, spare = divmod(dealt, len(table.players))
    return dict.fromkeys(table.players, (share, share + bool(spare)))


def who_answers(asker: str, players: Sequence[str], answering: str) -> list[str]:
    """Those who may have to answer a suggestion, in the order in which they are asked."""
    seat = players.index(asker)
    others = [*players[seat + 1 :], *players[:seat]]
    return others[:1] if answering == "next" else others


def all_replies(event: Suggestion | CardQuestion, players: Sequence[str], answering: str) -> list[Reply]:
    """The replies in the order asked. Whoever had to answer a suggestion, and is not named, passed."""
    if isinstance(event, CardQuestion):
        return list(event.replies)
    queue = who_answers(event.player, players, answering)
    said = {reply.player: reply for reply in event.replies}
    named = [turn for turn, player in enumerate(queue) if player in said]
    showing = [turn for turn in named if said[queue[turn]].kind == "shows"]
    if event.nobody or (showing and answering == "everyone"):
        reached = len(queue)
    else:
        reached = min(showing) if showing else max(named, default=0)
    replies = {player: Reply(player, "passes") for player in queue[:reached]} | said
    return [replies[player] for player in who_answers(event.player, players, "everyone") if player in replies]
