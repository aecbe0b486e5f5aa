"""Slips in a Clue log: a card, a player or an answer; a hand size, the seating or one of my cards."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from pyreason.analysis.argument.claims import Claim
from pyreason.analysis.slips import Confusion, Slip, Slips
from pyreason.games.clue.events import ClueEvent
from pyreason.games.clue.game import Clue
from pyreason.model.log import Entry, Log

_HANDS, _SEATING = 1.0, 0.5


class ClueSlips(Slips):
    independent = True

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, Clue)
        self._table = log.game.table

    def confusions(self, event: ClueEvent) -> Iterator[Confusion]:
        table, players = self._table, self._table.players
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
        game, table, rules = self.log.game, self._table, [claim for claim in claims if not claim.lines]
        anything = not claims or any(claim.least is None or claim.rules for claim in claims)
        counted = [game.place_name(each.places[0]) for each in rules if len(each.places) == 1 < len(each.facts)]
        yield from self._hands(table.players if anything else counted)
        if anything or any(claim.lines and claim.ceiling == 0 for claim in claims):  # it rests on a pass
            yield from self._seatings()
        used = [game.item_name(each.items[0]) for each in rules if len(each.facts) == 1]
        for cards in table.deck.categories.values():
            mine = Confusion(cards, 0.3, change="I hold {meant}, not {typed}")
            yield from mine.in_header("my cards", table.my_cards or (), cards if anything else used)
        yield from Confusion(("first", "everyone"), 0.1).in_header("answers", [table.answering], ["first"])

    def _hands(self, counted: Sequence[str]) -> Iterator[Slip]:
        players, hands = self._table.players, self._table.hands or ()
        for more, fewer in permutations(range(len(hands)), 2):
            if players[more] in counted or players[fewer] in counted:
                sizes = [size + (seat == more) - (seat == fewer) for seat, size in enumerate(hands)]
                # Dealing round the table leaves hands that differ by one at most.
                rate = _HANDS / len(hands) / (1 if sorted(sizes) == sorted(hands) else 50)
                change = f"{players[more]} holds {sizes[more]} cards and {players[fewer]} {sizes[fewer]}"
                yield Slip({"hands": ", ".join(map(str, sizes))}, change, rate)

    def _seatings(self) -> Iterator[Slip]:
        players, count = self._table.players, len(self._table.players)
        seatings = {(0, *range(count - 1, 0, -1)): ("play goes round the other way", _SEATING / 2)}
        for one, other in combinations(range(count), 2):
            rate = _SEATING / count / (1 if other - one in (1, count - 1) else 4)
            change = f"{players[one]} and {players[other]} sit in each other's seats"
            seatings.setdefault(
                tuple({one: other, other: one}.get(seat, seat) for seat in range(count)), (change, rate)
            )
        for seats, (change, rate) in seatings.items():
            values = {"players": ", ".join(players[seat] for seat in seats)}
            if (hands := self._table.hands) and (sizes := tuple(hands[seat] for seat in seats)) != hands:
                values["hands"] = ", ".join(map(str, sizes))
            yield Slip(values, change, rate)
