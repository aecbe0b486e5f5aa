"""The header of a Clue log: who sits at the table, with which deck, and what I hold."""

from collections.abc import Collection
from functools import lru_cache, partial

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import name_term, sort_key, text_of
from pyreason.errors import LogError
from pyreason.games.clue.deck import CardReader, Deck, card_names, usual_aliases
from pyreason.games.clue.events import Cards, Reply
from pyreason.limits import MAX_CARDS, check_size
from pyreason.logs.grammar import Reader
from pyreason.logs.header import Field, Header
from pyreason.logs.names import Names
from pyreason.logs.words import listing, words
from pyreason.model.game import Seats, seat_facts

ENVELOPE = "envelope"
TABLE = "table"
HEADER_KEYS = (
    *("players", "hands", "me", "my cards", "face up", "face down", "edition", "suspects", "weapons", "rooms"),
    *("category *", "answers", "hidden", "my pawn"),
)
_RULES = r"""
COUNT = digits=(DIGITS [cards | card] | (none | -) <0> | ?`expected a number of cards, found {found}`) @number
HANDS = {sizes+=(digits=DIGITS @number) [cards | card] [each] {SEP | - | /}}
        (@hands | ?`expected the size of a hand, found {found}`)
"""


class AnswerOrder:
    """Who answers a suggestion, as the rule files have it. `stated` is the header's `answers:`, if it has one."""

    def __init__(self, rules: Rules, players: tuple[str, ...], stated: str) -> None:
        names = {name_term(player): player for player in players}
        asked = ["ordering_replies", *seat_facts(players)]
        if stated:
            asked.append(("stated_answering", stated))
        self.program = ground(rules, asked, lasting=True)
        turns = sorted(self.program.facts("answers", 3), key=lambda turn: sort_key(turn[2]))
        self.answerers = {
            name: tuple(dict.fromkeys(names[who] for by, who, _ in turns if by == asker and who in names))
            for asker, name in names.items()
        }
        """For each asker, in the order in which they are asked."""
        self.not_asked = {tuple(map(names.get, three)) for three in self.program.facts("not_asked", 3)}
        """(asker, shower, player): once the shower has shown a card, the player is not asked."""

    def waiting(self, asker: str, replies: Collection[Reply] = ()) -> tuple[str, ...]:
        """Those who have yet to answer after these replies, in the order in which they do."""
        showers = [reply.player for reply in replies if reply.kind == "shows"]
        done = {player for by, shower, player in self.not_asked if by == asker and shower in showers}
        done.update(reply.player for reply in replies)
        return tuple(player for player in self.answerers[asker] if player not in done)


_answer_order = lru_cache(maxsize=16)(AnswerOrder)


class _Counts(Reader):
    grammar = Reader.grammar + _RULES

    def hands(self, sizes: Collection[int] = ()) -> tuple[int, ...]:
        return tuple(sizes)


class ClueTable(Seats):
    def __init__(self, game: str, header: Header, rules: Rules) -> None:
        header.require("players", "Ann, Bob, Cat")
        super().__init__(header, reserved=(ENVELOPE, TABLE))
        stated = header.choice("answers", ("first", "everyone", "next"), "")
        self.order = _answer_order(rules, self.players, stated)
        self.answering = stated or self._usual("default_answering") or "first"
        """first, everyone or next."""
        own_parts = _deck_fields(header)
        count = partial(_Counts().parse, rule="COUNT")
        # The printed game's upper limit comes from its deck, so another deck lifts it.
        self.check_count(game, self.order.program, lifted=bool(own_parts or header.get("edition")))
        self.hands = header.read("hands", self._hands, None)
        self.face_down: int = header.read("face down", count, 0)
        self.hidden: int | None = header.read("hidden", count, None)
        """Generalized Clue's K. The other games hide one card of each category."""
        self.deck = self._numbered_deck(own_parts) if game == "generalized-clue" else self._deck(own_parts)
        self.face_up = self._face_up(self.deck)
        self.my_cards: Cards | None = header.read("my cards", partial(CardReader(self.deck).parse, rule="CARDS"), None)
        suspects = card_names(self.deck.categories.get("suspect", ()))
        self.my_pawn = header.read("my pawn", partial(suspects.find, prefix=True), None)
        # A player who goes by a suspect's name answers to its other forms too.
        forms = set(map(words, (*suspects.names, *suspects.aliases)))
        self.names = self.names.with_aliases(usual_aliases([name for name in self.players if words(name) in forms]))
        self.table_size = len(self.face_up) + self.face_down
        self.places = (*self.players, ENVELOPE, TABLE) if self.table_size else (*self.players, ENVELOPE)
        secret = self.hidden or len(self.deck.categories)
        dealt = self._dealt(secret)
        even = [dealt // len(self.players)] * len(self.players)
        self.sizes = dict(zip(self.places, (*(self.hands or even), secret, self.table_size), strict=False))
        """How many cards each place holds. Without `hands`, they are taken to go round evenly."""
        if self.my_cards:
            self._check_my_cards(self.my_cards, dealt)

    def _usual(self, predicate: str) -> str:
        return next((text_of(value) for (value,) in self.order.program.facts(predicate, 1)), "")

    def _hands(self, text: str) -> tuple[int, ...]:
        sizes: tuple[int, ...] = _Counts().parse(text, "HANDS")
        if len(sizes) not in (1, len(self.players)):
            raise LogError(f"there are {len(self.players)} players, but {len(sizes)} hand sizes")
        return sizes * (len(self.players) // len(sizes))

    def _face_up(self, deck: Deck) -> Cards:
        def cards(text: str) -> Cards:
            return () if words(text) in (("none",), ("-",)) else CardReader(deck).parse(text, "CARDS")

        return self.header.read("face up", cards, ())

    def _deck(self, own_parts: dict[str, Field]) -> Deck:
        if self.hidden is not None:
            raise self.header.fault(
                "hidden", '"hidden:" belongs to generalized-clue; other games hide one card a category'
            )
        printed = self.order.program.facts("deck", 3)
        editions = dict.fromkeys(text_of(deck) for deck, _, _ in printed)
        edition = self.header.choice("edition", editions, self._usual("default_deck"))
        categories: dict[str, list[str]] = {}
        for deck, category, names in printed:
            if text_of(deck) == edition:
                cards = names[1:] if isinstance(names, tuple) else [names]
                categories.setdefault(text_of(category), []).extend(map(text_of, cards))
        categories |= {category: field.items() for category, field in own_parts.items()}
        check_size(sum(map(len, categories.values())), MAX_CARDS, "cards")
        # Check the header's parts one by one, after the printed ones, to name the line that repeats a card.
        known = [card for category in categories if category not in own_parts for card in categories[category]]
        for category, field in own_parts.items():
            with field.reading():
                if not categories[category]:
                    raise LogError(f'"{field.key}:" names no card')
                known += categories[category]
                Names("card", known)
        return Deck(categories)

    def _numbered_deck(self, own_parts: dict[str, Field]) -> Deck:
        if field := next(iter(own_parts.values()), self.header.get("edition")):
            raise self.header.fault(
                field.key, f'"{field.key}:" does not apply to generalized-clue, whose cards are numbers'
            )
        self.header.require("hidden", "3")
        self.header.require("hands", "5")
        if not self.hidden:
            raise self.header.fault("hidden", "at least one card must be hidden")
        total = self.hidden + sum(self.hands or ()) + self.face_down + len(self._face_up(_numbers(MAX_CARDS)))
        check_size(total, MAX_CARDS, "cards")
        return _numbers(total)

    def _dealt(self, secret: int) -> int:
        dealt = len(self.deck.cards) - secret - self.table_size
        where = f"{len(self.deck.cards)} cards, less {secret} in the envelope"
        where += f" and {self.table_size} on the table" if self.table_size else ""
        if dealt < 0:
            raise self.header.fault("face down" if self.face_down else "face up", f"the deck is too small: {where}")
        if self.hands and sum(self.hands) != dealt:
            cause = f"the hands add up to {sum(self.hands)}, but {dealt} cards are dealt ({where})"
            raise self.header.fault("hands", cause)
        return dealt

    def _check_my_cards(self, cards: Cards, dealt: int) -> None:
        fault = partial(self.header.fault, "my cards")
        if self.me is None:
            raise fault('"my cards:" needs a line "me:" that says which player I am')
        if both := [card for card in cards if card in self.face_up]:
            raise fault(f"{listing(both)} cannot be both in my hand and face up")
        least = self.sizes[self.me]
        sizes = [least, least + 1] if dealt % len(self.players) and not self.hands else [least]
        if len(cards) not in sizes:
            raise fault(f"{self.me} holds {listing(map(str, sizes), 'or')} cards, but this line names {len(cards)}")


def _deck_fields(header: Header) -> dict[str, Field]:
    """The lines that replace or add a part of the deck, by category."""
    fields = {part: field for part in ("suspect", "weapon", "room") if (field := header.get(f"{part}s"))}
    for field in header.starting_with("category"):
        name = field.key.partition(" ")[2]
        category = name[:-1] if name in ("suspects", "weapons", "rooms") else name
        if (first := fields.setdefault(category, field)) is not field:
            raise header.fault(field.key, f"the {name} were already given on line {first.line.number}")
    return fields


@lru_cache(maxsize=8)
def _numbers(count: int) -> Deck:
    return Deck({"card": [str(number) for number in range(1, count + 1)]})
