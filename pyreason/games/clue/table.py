"""The header of a Clue log: who sits at the table, with which deck, and what I hold."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, name_term, sort_key, text_of
from pyreason.errors import LogError
from pyreason.games.clue.deck import Deck, card_names, usual_aliases
from pyreason.games.clue.events import Reply
from pyreason.limits import MAX_CARDS, check_size
from pyreason.logs.header import Field, Header
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import SEPARATORS, Cursor, joined, listing, words

ENVELOPE = "envelope"
TABLE = "table"
NUMBERED = "card"
"""The one category of Generalized Clue."""

HEADER_KEYS = (
    *("players", "hands", "me", "my cards", "face up", "face down", "edition", "suspects", "weapons", "rooms"),
    *("category *", "answers", "hidden", "my pawn"),
)


@dataclass(frozen=True, eq=False)
class AnswerOrder:
    """Who answers a suggestion, as the rule files have it."""

    answerers: dict[str, tuple[str, ...]]
    """For each asker, in the order in which they are asked."""
    not_asked: frozenset[tuple[str, ...]]
    """(asker, shower, player): once the shower has shown a card, the player is not asked."""

    def waiting(self, asker: str, replies: Collection[Reply] = ()) -> tuple[str, ...]:
        """Those who have yet to answer after these replies, in the order in which they do."""
        showers = [reply.player for reply in replies if reply.kind == "shows"]
        done = {reply.player for reply in replies}
        done |= {player for by, shower, player in self.not_asked if by == asker and shower in showers}
        return tuple(player for player in self.answerers[asker] if player not in done)


@dataclass(frozen=True)
class ClueTable:
    players: tuple[str, ...]
    """In seat order."""
    names: Names
    me: str | None
    deck: Deck
    hands: tuple[int, ...] | None
    my_cards: tuple[str, ...] | None
    face_up: tuple[str, ...]
    face_down: int
    hidden: int | None
    """Generalized Clue's K. The other games hide one card of each category."""
    answering: str
    """first, everyone or next."""
    my_pawn: str | None
    order: AnswerOrder

    @property
    def table_size(self) -> int:
        return len(self.face_up) + self.face_down

    @property
    def places(self) -> tuple[str, ...]:
        return (*self.players, ENVELOPE, *([TABLE] if self.table_size else []))

    @property
    def sizes(self) -> dict[str, int]:
        """How many cards each place holds. Without `hands`, they are taken to go round evenly."""
        hidden = self.hidden or len(self.deck.categories)
        even = [(len(self.deck.cards) - hidden - self.table_size) // len(self.players)] * len(self.players)
        return dict(zip(self.places, (*(self.hands or even), hidden, self.table_size), strict=False))

    def after(self, player: str) -> tuple[str, ...]:
        """The other players, from the one seated next."""
        seat = self.players.index(player)
        return self.players[seat + 1 :] + self.players[:seat]

    def expect_player(self, cursor: Cursor, verbs: Collection[str]) -> str:
        """A name that is not known is taken to run up to one of the `verbs`."""
        if player := self.names.take(cursor):
            return player
        if cursor.peek() in ("i", "me"):
            raise LogError(f'"{cursor.peek().replace("i", "I")}" needs a line "me:" in the header')
        if cursor.peek() in ("", ",", ";", ":", "-"):
            raise cursor.expected("a player")
        typed = words(cursor.phrase())
        end = next((at for at, word in enumerate(typed) if at and word in verbs), 1)
        raise unknown("player", joined(typed[:end]), self.players)


class Variant(NamedTuple):
    """What the reader must know of the rule files before it can make facts for them."""

    decks: dict[str, dict[str, list[str]]]
    default_deck: str | None
    answering: str
    order: AnswerOrder
    player_range: tuple[int, int]


@lru_cache(maxsize=16)
def _variant(rules: Rules, players: tuple[str, ...], stated: str) -> Variant:
    """`stated` is the header's `answers:`, if it has one."""
    names = {name_term(player): player for player in players}
    facts: list[Term] = [fact for at, name in enumerate(names, 1) for fact in (("player", name), ("seat", name, at))]
    program = ground(rules, ["ordering_replies", *facts, *[("stated_answering", stated)] * bool(stated)])
    turns = [(asker, who, turn) for asker, who, turn in program.facts("answers", 3) if who in names]
    turns.sort(key=lambda each: sort_key(each[2]))
    order = AnswerOrder(
        {names[asker]: tuple(dict.fromkeys(names[who] for by, who, _ in turns if by == asker)) for asker in names},
        frozenset(tuple(names.get(each, "") for each in three) for three in program.facts("not_asked", 3)),
    )
    decks: dict[str, dict[str, list[str]]] = {}
    for deck, category, names in program.facts("deck", 3):
        cards = names[1:] if isinstance(names, tuple) else (names,)
        decks.setdefault(text_of(deck), {}).setdefault(text_of(category), []).extend(map(text_of, cards))
    default_deck = next((text_of(deck) for (deck,) in program.facts("default_deck", 1)), None)
    answering = stated or next((text_of(who) for (who,) in program.facts("default_answering", 1)), "first")
    ranges = (pair for pair in program.facts("player_range", 2) if all(isinstance(end, int) for end in pair))
    return Variant(decks, default_deck, answering, order, next(ranges, (2, 12)))


def read_table(game: str, header: Header, rules: Rules) -> ClueTable:
    names, me = header.players(reserved=(ENVELOPE, TABLE))
    players = names.names
    variant = _variant(rules, players, header.choice("answers", ("first", "everyone", "next"), ""))
    least, most = variant.player_range
    # The printed game's upper limit comes from its deck, so another deck lifts it.
    if len(players) < least or (len(players) > most and not _deck_fields(header) and not header.get("edition")):
        with header.require("players", "").reading():
            hint = "; put commas between the names" * (len(players) == 1 and " " in players[0])
            raise LogError(f"{game} takes {least} to {most} players, but the header names {len(players)}{hint}")
    hands = _hands(header.get("hands"), players)
    face_down = _number(header.get("face down"), "a number of cards") or 0
    if game == "generalized-clue":
        hidden, deck = _numbered_deck(header, hands, face_down)
    else:
        hidden, deck = None, _deck(header, variant)
    face_up = _cards(header.get("face up"), deck) or ()
    table = ClueTable(
        players,
        _with_suspects_names(names, deck),
        me,
        deck,
        hands,
        _cards(header.get("my cards"), deck),
        face_up,
        face_down,
        hidden,
        variant.answering,
        _pawn(header.get("my pawn"), deck),
        variant.order,
    )
    _check_sizes(table, header)
    return table


def _with_suspects_names(players: Names, deck: Deck) -> Names:
    """A player who goes by a suspect's name answers to its other forms too."""
    suspects = deck.categories.get("suspect", ())
    forms = set(map(words, (*suspects, *usual_aliases(suspects))))
    return players.with_aliases(usual_aliases([name for name in players.names if words(name) in forms]))


def _number(field: Field | None, what: str) -> int | None:
    if field is None or _says_none(field):
        return None
    with field.reading():
        cursor = Cursor(field.value)
        number = cursor.take_number(what)
        cursor.take("cards", "card")
        cursor.finish()
        return number


def _says_none(field: Field) -> bool:
    return words(field.value) in (("none",), ("-",))


def _cards(field: Field | None, deck: Deck) -> tuple[str, ...] | None:
    if field is None or (field.key == "face up" and _says_none(field)):
        return None
    with field.reading():
        cursor = Cursor(field.value)
        cards = deck.take_cards(cursor)
        cursor.finish()
        return cards


def _pawn(field: Field | None, deck: Deck) -> str | None:
    if field is None:
        return None
    with field.reading():
        return card_names(deck.categories.get("suspect", ())).find(field.value)


def _hands(field: Field | None, players: tuple[str, ...]) -> tuple[int, ...] | None:
    if field is None:
        return None
    with field.reading():
        cursor, sizes = Cursor(field.value), []
        while not cursor.done:
            sizes.append(cursor.take_number("the size of a hand"))
            cursor.take("cards", "card")
            cursor.take("each")
            cursor.skip(SEPARATORS | {"-", "/"})
        if len(sizes) not in (1, len(players)):
            raise LogError(f"there are {len(players)} players, but {len(sizes)} hand sizes")
        return tuple(sizes * (len(players) // len(sizes)))


def _deck_fields(header: Header) -> dict[str, Field]:
    fields = {part: field for part in ("suspect", "weapon", "room") if (field := header.get(f"{part}s"))}
    for field in header.starting_with("category"):
        name = field.key.partition(" ")[2]
        category = name[:-1] if name in ("suspects", "weapons", "rooms") else name
        if category in fields:
            raise LogError(f"the {name} were already given on line {fields[category].line.number}", field.line.number)
        fields[category] = field
    return fields


def _deck(header: Header, variant: Variant) -> Deck:
    if field := header.get("hidden"):
        raise LogError('"hidden:" belongs to generalized-clue; other games hide one card a category', field.line.number)
    categories = dict(variant.decks.get(header.choice("edition", list(variant.decks), variant.default_deck or ""), {}))
    fields = _deck_fields(header)
    categories |= {category: field.items() for category, field in fields.items()}
    check_size(sum(map(len, categories.values())), MAX_CARDS, "cards")
    # Check the header's parts one by one, after the printed ones, to name the line that repeats a card.
    cards = [card for category in categories if category not in fields for card in categories[category]]
    for category, field in fields.items():
        with field.reading():
            if not categories[category]:
                raise LogError(f'"{field.key}:" names no card')
            cards += categories[category]
            Names("card", cards)
    return Deck(categories)


def _numbered_deck(header: Header, hands: tuple[int, ...] | None, face_down: int) -> tuple[int, Deck]:
    for field in filter(None, (*_deck_fields(header).values(), header.get("edition"))):
        raise LogError(f'"{field.key}:" does not apply to generalized-clue, whose cards are numbers', field.line.number)
    field = header.require("hidden", "3")
    hidden = _number(field, "a number of cards")
    if not hidden:
        raise LogError("at least one card must be hidden", field.line.number)
    header.require("hands", "5")
    face_up = _cards(header.get("face up"), _numbers(MAX_CARDS)) or ()
    total = hidden + sum(hands or ()) + face_down + len(face_up)
    check_size(total, MAX_CARDS, "cards")
    return hidden, _numbers(total)


@lru_cache(maxsize=8)
def _numbers(count: int) -> Deck:
    return Deck({NUMBERED: [str(number) for number in range(1, count + 1)]})


def _check_sizes(table: ClueTable, header: Header) -> None:
    hidden = table.hidden or len(table.deck.categories)
    left = len(table.deck.cards) - hidden - table.table_size
    where = f"{len(table.deck.cards)} cards, less {hidden} in the envelope"
    where += f" and {table.table_size} on the table" if table.table_size else ""
    if left < 0:
        with (header.get("face down") or header.require("face up", "")).reading():
            raise LogError(f"the deck is too small: {where}")
    if table.hands and sum(table.hands) != left:
        with header.require("hands", "").reading():
            raise LogError(f"the hands add up to {sum(table.hands)}, but {left} cards are dealt ({where})")
    if table.my_cards is None:
        return
    with header.require("my cards", "").reading():
        if table.me is None:
            raise LogError('"my cards:" needs a line "me:" that says which player I am')
        if both := [card for card in table.my_cards if card in table.face_up]:
            raise LogError(f"{listing(both)} cannot be both in my hand and face up")
        count = len(table.players)
        sizes = (
            [table.hands[table.players.index(table.me)]] if table.hands else sorted({left // count, -(-left // count)})
        )
        if len(table.my_cards) not in sizes:
            expected = listing(map(str, sizes), "or")
            raise LogError(f"{table.me} holds {expected} cards, but this line names {len(table.my_cards)}")
