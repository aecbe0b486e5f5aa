"""The Clue family as CNF, numbered as the C solver does.

The printed decks are stated here apart from the rule files, so that an edit to those shows. For the same reason this
works out for itself who must have passed.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from pyreason.crosscheck.cnf import Formula, negated
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable
from pyreason.model.log import Entry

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


def encode(game: Clue, entries: Sequence[Entry[ClueEvent]]) -> Formula:
    table, categories, hidden = game.table, _categories(game), game.table.hidden or 1
    cards = list(chain(*categories.values()))
    holders = [ENVELOPE, *table.players, *([TABLE] if table.table_size else [])]
    formula = Formula(product(holders, cards))
    formula.begin("an empty seat holds no card")
    formula.none_of(formula.fresh(max(0, _HOLDERS - len(holders)) * len(cards)))
    formula.begin("each card is in exactly one place")
    for card in cards:
        formula.exactly(1, formula.at(holders, card))
    for category, part in categories.items():
        formula.begin(f"the envelope holds {hidden} cards" if hidden > 1 else f"the envelope holds one {category}")
        formula.exactly(hidden, formula.at([ENVELOPE], *part))
    for player, (least, most) in hand_sizes(table, categories).items():
        formula.begin(f"{player} has a hand of {least}" + (f" or {most}" if most > least else ""))
        formula.between(least, most, formula.at([player], *cards))
    if table.table_size:
        formula.begin(f"the table holds {table.table_size} of the cards, among them all that lie face up")
        formula.exactly(table.table_size, formula.at([TABLE], *cards))
        formula.all_of(formula.at([TABLE], *table.face_up))
    if table.my_cards is not None:
        formula.begin(f'"my cards:" is the whole hand of {table.me}')
        formula.all_of(formula.at([table.me], *table.my_cards))
        formula.none_of(formula.at([table.me], *(card for card in cards if card not in table.my_cards)))
    answering = table.answering if game.header.get("answers") else VARIANTS[game.name].answering
    for entry in entries:
        formula.begin(entry.text, entry.line)
        _state(formula, entry.event, table.players, answering)
    return formula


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


def _state(formula: Formula, event: ClueEvent, players: Sequence[str], answering: str) -> None:
    match event:
        case Suggestion() | CardQuestion():
            for reply in all_replies(event, players, answering):
                if reply.kind == "passes":
                    formula.none_of(formula.at([reply.player], *event.cards))
                elif reply.kind == "shows":
                    formula.any_of(formula.at([reply.player], *[reply.card] if reply.card else event.cards))
        case Accusation(right=True):
            formula.all_of(formula.at([ENVELOPE], *event.cards))
        case Accusation(right=False):
            formula.any_of(negated(formula.at([ENVELOPE], *event.cards)))
        case Holding():
            (formula.all_of if event.has else formula.none_of)(formula.at([event.place], *event.cards))


def who_answers(asker: str, players: Sequence[str], answering: str) -> list[str]:
    """Those who may have to answer a suggestion, in the order in which they are asked."""
    seat = players.index(asker)
    return [*players[seat + 1 :], *players[:seat]][: 1 if answering == "next" else None]


def all_replies(event: Suggestion | CardQuestion, players: Sequence[str], answering: str) -> list[Reply]:
    """The replies in the order asked. Whoever had to answer a suggestion, and is not named, passed."""
    if isinstance(event, CardQuestion):
        return list(event.replies)
    queue, said = who_answers(event.player, players, answering), {reply.player: reply for reply in event.replies}
    named = [turn for turn, player in enumerate(queue) if player in said]
    showing = [turn for turn in named if said[queue[turn]].kind == "shows"]
    if event.nobody or (showing and answering == "everyone"):
        reached = len(queue)
    else:
        reached = min(showing) if showing else max(named, default=0)
    replies = {player: Reply(player, "passes") for player in queue[:reached]} | said
    return [replies[player] for player in who_answers(event.player, players, "everyone") if player in replies]
