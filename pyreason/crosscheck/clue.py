"""The Clue family as CNF, numbered as the C solver does. It works out for itself who must have passed."""

from collections.abc import Mapping, Sequence

from pyreason.crosscheck.decks import DECKS, VARIANTS
from pyreason.crosscheck.formula import Formula
from pyreason.games.clue.events import Accusation, ClueEvent, Holding, Question, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE, TABLE, Table
from pyreason.model.log import Log

_HOLDERS = 7
"""The C solver keeps variables for the envelope and six players, however many play."""


def encode(log: Log) -> Formula:
    game = log.game
    assert isinstance(game, Clue)
    table, categories = game.table, _categories(game)
    cards = [card for part in categories.values() for card in part]
    holders = [ENVELOPE, *table.players, *([TABLE] if table.table_size else [])]
    cells = {
        (holder, card): len(cards) * seat + index + 1
        for seat, holder in enumerate(holders)
        for index, card in enumerate(cards)
    }
    formula = Formula(cells, reserved=_HOLDERS * len(cards))
    formula.begin("an empty seat holds no card")
    formula.none_of(range(len(cells) + 1, formula.variables + 1))
    formula.begin("each card is in exactly one place")
    for card in cards:
        formula.exactly(1, [cells[holder, card] for holder in holders])
    _sizes(formula, table, categories, cards)
    _seen(formula, table, cards)
    answering = table.answering if game.header.get("answers") else VARIANTS[game.name].answering
    for entry in log.entries:
        formula.begin(entry.text, entry.line)
        _entry(formula, entry.event, table.players, answering)
    return formula


def _categories(game: Clue) -> Mapping[str, Sequence[str]]:
    """The printed deck, with the parts that the header spells out."""
    if game.table.hidden:
        return game.table.deck.categories
    deck = DECKS[game.header.choice("edition", list(DECKS), VARIANTS[game.name].deck)]
    typed = {field.key.removeprefix("category ") for field in game.header.fields if field.value}
    return deck | {name: cards for name, cards in game.table.deck.categories.items() if {name, f"{name}s"} & typed}


def _sizes(formula: Formula, table: Table, categories: Mapping[str, Sequence[str]], cards: Sequence[str]) -> None:
    hidden = table.hidden or 1
    for category, part in categories.items():
        formula.begin(f"the envelope holds {hidden} cards" if hidden > 1 else f"the envelope holds one {category}")
        formula.exactly(hidden, _cells(formula, ENVELOPE, part))
    for player, (least, most) in hand_sizes(table, categories).items():
        formula.begin(f"{player} has a hand of {least}" + (f" or {most}" if most > least else ""))
        formula.between(least, most, _cells(formula, player, cards))
    if table.table_size:
        formula.begin(f"the table holds {table.table_size} of the cards")
        formula.exactly(table.table_size, _cells(formula, TABLE, cards))


def hand_sizes(table: Table, categories: Mapping[str, Sequence[str]]) -> dict[str, tuple[int, int]]:
    """The least and the most cards of each player. Where the header does not say, anyone may have a larger hand."""
    dealt = sum(len(part) - (table.hidden or 1) for part in categories.values()) - table.table_size
    share, spare = divmod(dealt, len(table.players))
    sizes = (
        [(size, size) for size in table.hands] if table.hands else [(share, share + bool(spare))] * len(table.players)
    )
    return dict(zip(table.players, sizes, strict=True))


def _seen(formula: Formula, table: Table, cards: Sequence[str]) -> None:
    if table.face_up:
        formula.begin("the cards that lie face up are on the table")
        formula.all_of(_cells(formula, TABLE, table.face_up))
    if table.me and table.my_cards is not None:
        formula.begin(f'"my cards:" is the whole hand of {table.me}')
        formula.all_of(_cells(formula, table.me, table.my_cards))
        formula.none_of(_cells(formula, table.me, [card for card in cards if card not in table.my_cards]))


def _entry(formula: Formula, event: ClueEvent, players: Sequence[str], answering: str) -> None:
    match event:
        case Suggestion():
            for reply in (*event.replies, *unspoken_passes(event, players, answering)):
                _reply(formula, reply, event.cards)
        case Question(reply=Reply() as reply):
            _reply(formula, reply, event.cards)
        case Accusation(right=True):
            formula.all_of(_cells(formula, ENVELOPE, event.cards))
        case Accusation(right=False):
            formula.any_of(-cell for cell in _cells(formula, ENVELOPE, event.cards))
        case Holding():
            (formula.all_of if event.has else formula.none_of)(_cells(formula, event.place, event.cards))


def unspoken_passes(suggestion: Suggestion, players: Sequence[str], answering: str) -> list[Reply]:
    """Whoever had to answer, and is not named, passed."""
    seat = players.index(suggestion.player)
    queue = [*players[seat + 1 :], *players[:seat]][: 1 if answering == "next" else None]
    said = {reply.player: reply.kind for reply in suggestion.replies}
    named = [turn for turn, player in enumerate(queue) if player in said]
    showing = [turn for turn in named if said[queue[turn]] == "shows"]
    if suggestion.nobody or (showing and answering == "everyone"):
        reached = len(queue)
    else:
        reached = min(showing) if showing else max(named, default=0)
    return [Reply(player, "passes") for player in queue[:reached] if player not in said]


def _reply(formula: Formula, reply: Reply, cards: Sequence[str]) -> None:
    if reply.kind == "passes":
        formula.none_of(_cells(formula, reply.player, cards))
    elif reply.kind == "shows":
        formula.any_of(_cells(formula, reply.player, cards if reply.card is None else [reply.card]))


def _cells(formula: Formula, place: str, cards: Sequence[str]) -> list[int]:
    return [formula.cell(place, card) for card in cards]
