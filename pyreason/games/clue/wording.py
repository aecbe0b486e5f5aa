"""Clue in words: arguments about hands, passes and the envelope, and the words that people mix up in a log."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from pyreason.analysis.argument.claims import Claim, Fact
from pyreason.analysis.slips import Confusion, Slip, Slips
from pyreason.analysis.wording import Wording, clauses, quantity
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.model.log import Entry

_HANDS, _SEATING = 1.0, 0.5  # how readily these lines of a header are mistyped


class ClueWording(Wording):
    world = "deal"
    unit = "card"
    game: Clue

    def place(self, place: Term) -> str:
        return f"the {place}" if place in (ENVELOPE, TABLE) else super().place(place)

    def items(self, items: Sequence[Term], last: str = "and") -> str:
        cards = super().items(items, last)
        return f"card{'s' * (len(items) > 1 and last == 'and')} {cards}" if self.game.table.hidden else cards

    def header(self, fact: Fact) -> str | None:
        table = self.game.table
        card = self.item(fact.item)
        if table.my_cards is not None and self.game.place_name(fact.place) == table.me:
            return "my cards"
        return "face up" if fact.place == TABLE and fact.true and card in table.face_up else None

    def is_obvious(self, claim: Claim) -> bool:
        return claim.is_shipped and claim.ceiling == 1 and len(claim.items) == 1

    def rule(self, claim: Claim) -> str | None:
        if claim.amount == len(claim.items) == 1 and len(claim.places) > 1:
            return f"{self.items(claim.items)} {'must be somewhere' if claim.floor else 'is in one place only'}"
        deck = self.game.table.deck
        nouns = {deck.cards: "card"} | {part: category for category, part in deck.categories.items()}
        if claim.amount and len(claim.places) == 1 and (noun := nouns.get(tuple(map(self.item, claim.items)))):
            if claim.amount > 1 and not noun.endswith("s"):
                noun += "s"
            return f"{self.places(claim.places)} holds {quantity(claim)} {noun}"
        return None

    def entry(self, claims: Sequence[Claim]) -> str | None:
        facts = [fact for claim in claims for fact in claim.facts]
        event = self.log.entry(claims[0].lines[0]).event
        named = [name_term(card) for card in getattr(event, "cards", ())]
        if any(claim.least != 1 for claim in claims) or not {fact.item for fact in facts} <= set(named):
            return None
        match event:
            case Accusation(player, _, right):
                return f"{player} {'rightly' if right else 'wrongly'} named {self.items(named)}"
            case Suggestion() | CardQuestion() if not facts[0].true:
                return f"{self.places(Claim(tuple(facts)).places)} passed on {self.items(named)}"
            case Suggestion() | CardQuestion():
                return clauses(self._showed(event, claim, named) for claim in claims)
        return self.facts(facts)

    def _showed(self, event: Suggestion | CardQuestion, claim: Claim, named: Sequence[Term]) -> str:
        aloud = self.game.name == "ultimate-detective" and not any(reply.card for reply in event.replies)
        verb = "said yes to" if aloud else "showed one of" if claim.items[1:] else "showed"
        return f"{self.places(claim.places)} {verb} {self.items(named if claim.items[1:] else claim.items)}"


class ClueSlips(Slips):
    """A card, a player or an answer; a hand size, the seating or one of my cards."""

    independent = True
    game: Clue

    def confusions(self, event: ClueEvent) -> Iterator[Confusion]:
        table = self.game.table
        players = table.players
        yield Confusion(players, 2, "{}(?= shows| yes)", "{meant} showed, not {typed}")
        yield Confusion(table.deck.cards, 1, "(?<=shows ){}", "the card shown was {meant}, not {typed}")
        yield from (Confusion(cards, 1) for cards in table.deck.categories.values())
        yield Confusion(table.places, 2, "^{0}(?= has| lacks)|(?<=asks ){0}")
        yield Confusion(players, 0.5, "^{}(?= suggests| asks)", "{meant} asked, not {typed}")
        yield Confusion(("shows", "passes"), 1, "(?<!nobody ){}")
        yield Confusion(("passes",), 0.2, r"(?<!nobody )shows [^,]+")
        yield from map(Confusion, [("yes", "no"), ("has", "lacks"), ("right", "wrong")], [1, 0.5, 0.25])
        yield Confusion(players, 1, "nobody shows|(?<=: ).* passes.*", "{meant} showed", "{} shows")
        yield Confusion(players, 1, "(?<=: )", "{meant} showed too", "{} shows, ")
        yield Confusion(players, 0.02, "(?<=: )", "{meant} was skipped, or passed by mistake", "{} unknown, ")

    def of_header(self, clash: Sequence[Entry[ClueEvent]], claims: Sequence[Claim]) -> Iterator[Slip]:
        game = self.game
        table = game.table
        rules = [claim for claim in claims if not claim.lines]
        anything = not claims or any(not claim.least or claim.rules for claim in claims)
        counted = [game.place_name(each.places[0]) for each in rules if len(each.places) == 1 < len(each.facts)]
        yield from self._hands(table.players if anything else counted)
        if anything or any(claim.lines and not claim.floor for claim in claims):  # it rests on a pass
            yield from self._seatings()
        used = [game.item_name(each.items[0]) for each in rules if len(each.facts) == 1]
        for cards in table.deck.categories.values():
            mine = Confusion(cards, 0.3, change="I hold {meant}, not {typed}")
            yield from mine.in_header("my cards", table.my_cards or (), cards if anything else used)
        yield from Confusion(("first", "everyone"), 0.1).in_header("answers", [table.answering], ["first"])

    def _hands(self, counted: Sequence[str]) -> Iterator[Slip]:
        players = self.game.table.players
        hands = self.game.table.hands or ()
        for more, fewer in permutations(range(len(hands)), 2):
            if players[more] in counted or players[fewer] in counted:
                sizes = [size + (seat == more) - (seat == fewer) for seat, size in enumerate(hands)]
                # Dealing round the table leaves hands that differ by one at most.
                rate = _HANDS / len(hands) / (1 if sorted(sizes) == sorted(hands) else 50)
                change = f"{players[more]} holds {sizes[more]} cards and {players[fewer]} {sizes[fewer]}"
                yield Slip({"hands": ", ".join(map(str, sizes))}, change, rate)

    def _seatings(self) -> Iterator[Slip]:
        players = self.game.table.players
        hands = self.game.table.hands
        count = len(players)
        seatings = {(0, *range(count - 1, 0, -1)): ("play goes round the other way", _SEATING / 2)}
        for one, other in combinations(range(count), 2):
            rate = _SEATING / count / (1 if other - one in (1, count - 1) else 4)
            change = f"{players[one]} and {players[other]} sit in each other's seats"
            swapped = tuple({one: other, other: one}.get(seat, seat) for seat in range(count))
            seatings.setdefault(swapped, (change, rate))
        for seats, (change, rate) in seatings.items():
            values = {"players": ", ".join(players[seat] for seat in seats)}
            if hands and any(hands[seat] != size for seat, size in zip(seats, hands, strict=True)):
                values["hands"] = ", ".join(str(hands[seat]) for seat in seats)
            yield Slip(values, change, rate)
