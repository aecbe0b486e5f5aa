"""Slips in a Clue log: a card, a player or an answer; a hand size, the seating or one of my cards."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from pyreason.analysis.argument.claims import Claim
from pyreason.analysis.corrections.base import HeaderSlip, Slip, Slips, instead, shared, swapped
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Location, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.model.log import Log

_CARD, _SHOWN, _REPLIER, _ANSWER, _MOVER, _SKIPPED = 1.0, 1.0, 2.0, 1.0, 0.5, 0.02
_HANDS, _SEATING, _MY_CARD, _ANSWERING = 1.0, 0.5, 0.3, 0.1


class ClueSlips(Slips):
    independent = True

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, Clue)
        self._table, self._deck = log.game.table, log.game.table.deck

    def of_entry(self, event: ClueEvent) -> Iterator[Slip]:
        if isinstance(event, Location):
            return
        for card in event.cards:
            yield from shared(_CARD, self._other_cards(event, card))
        if isinstance(event, Holding):
            places = [place for place in self._table.places if place != event.place]
            yield from shared(_REPLIER, ((replace(event, place=each), instead(each, event.place)) for each in places))
            words = ("lacks", "has") if event.has else ("has", "lacks")
            yield Slip(replace(event, has=not event.has), instead(*words), _ANSWER / 2)
        elif isinstance(event, Accusation):
            words = ("wrong", "right") if event.right else ("right", "wrong")
            yield Slip(replace(event, right=not event.right), instead(*words), _ANSWER / 4)
        elif isinstance(event, CardQuestion):
            yield from self._of_question(event)
        else:
            yield from self._of_suggestion(event)

    def _other_cards(
        self, event: Suggestion | CardQuestion | Accusation | Holding, card: str
    ) -> Iterator[tuple[ClueEvent, str]]:
        def renamed(reply: Reply) -> Reply:
            return reply._replace(card=other) if reply.card == card else reply

        for other in self._alike(card, event.cards):
            changed = replace(event, cards=self._deck.in_order(swapped(event.cards, card, other)))
            if isinstance(changed, Suggestion):
                changed = replace(changed, replies=tuple(map(renamed, changed.replies)))
            elif isinstance(changed, CardQuestion) and changed.reply:
                changed = replace(changed, reply=renamed(changed.reply))
            yield changed, instead(other, card)

    def _alike(self, card: str, named: Collection[str]) -> list[str]:
        return [other for other in self._deck.categories[self._deck.category_of[card]] if other not in named]

    def _other_replies(self, reply: Reply, cards: Sequence[str]) -> Iterator[tuple[Reply, str, float]]:
        player = reply.player
        if reply.kind == "passes":
            yield Reply(player, "shows"), f"{player} showed, and did not pass", _ANSWER
        elif reply.kind == "shows":
            yield Reply(player, "passes"), f"{player} passed, and did not show", _ANSWER / (20 if reply.card else 5)
        for card in cards if reply.card else ():
            if card != reply.card:
                yield (
                    reply._replace(card=card),
                    f"{player} showed {instead(card, reply.card)}",
                    _SHOWN / (len(cards) - 1),
                )

    def _of_question(self, event: CardQuestion) -> Iterator[Slip]:
        if reply := event.reply:
            for other, change, rate in self._other_replies(reply, event.cards):
                yield Slip(replace(event, reply=other), change, rate)
            others = [player for player in self._table.players if player not in (event.player, event.asked)]
            asked = (replace(event, asked=each, reply=reply._replace(player=each)) for each in others)
            yield from shared(_REPLIER, ((each, instead(each.asked, event.asked)) for each in asked))

    def _of_suggestion(self, event: Suggestion) -> Iterator[Slip]:
        answerers, not_asked = self._table.order.answerers[event.player], self._table.order.not_asked
        order = tuple(dict.fromkeys((*answerers, *self._table.after(event.player))))
        first_only = self._table.answering == "first"

        def with_reply(reply: Reply, without: str = "") -> Suggestion:
            """Where the first to show ends the round, whoever sits later was not asked."""
            ends = reply.kind == "shows"
            asked = [each for each in order if not (ends and (event.player, reply.player, each) in not_asked)]
            kept = [
                each for each in event.replies if each.player in asked and each.player not in (reply.player, without)
            ]
            replies = sorted([*kept, reply], key=lambda each: order.index(each.player))
            return replace(event, replies=tuple(replies), nobody=event.nobody and reply.kind != "shows")

        showing = [reply for reply in event.replies if reply.kind == "shows"]
        silent = [player for player in order if player not in [reply.player for reply in showing]]
        for reply in event.replies:
            if not (first_only and showing and reply.kind == "passes"):
                for other, change, rate in self._other_replies(reply, event.cards):
                    yield Slip(with_reply(other), change, rate)
        for reply in showing:
            moved = ((with_reply(reply._replace(player=each), reply.player), each) for each in silent)
            yield from shared(_REPLIER, ((each, f"{who} showed, not {reply.player}") for each, who in moved))
        if event.nobody or (showing and not first_only):
            unnamed = [player for player in order if player not in [reply.player for reply in event.replies]]
            yield from shared(_ANSWER, ((with_reply(Reply(each, "shows")), f"{each} showed") for each in unnamed))
        skipped = ((with_reply(Reply(each, "unknown")), f"{each} was skipped, or passed by mistake") for each in silent)
        yield from shared(_SKIPPED, skipped)
        movers = [player for player in order if player not in [reply.player for reply in event.replies]]
        yield from shared(
            _MOVER, ((replace(event, player=each), f"{each} asked, not {event.player}") for each in movers)
        )

    def of_header(self, clashing: Collection[ClueEvent], claims: Sequence[Claim]) -> Iterator[HeaderSlip]:
        game, table = self.log.game, self._table
        rules = [claim for claim in claims if not claim.lines]
        anything = not claims or any(claim.least is None or claim.edits for claim in claims)
        counted = [game.place_name(each.places[0]) for each in rules if len(each.places) == 1 < len(each.facts)]
        yield from self._hands(table.players if anything else counted)
        if anything or any(map(self._implies_a_pass, clashing)):
            yield from self._seatings()
        mine = table.my_cards or ()
        used = (
            self._deck.cards if anything else [game.item_name(each.items[0]) for each in rules if len(each.facts) == 1]
        )
        for card in mine:
            others = self._alike(card, mine)
            for other in (each for each in others if card in used or each in used):
                values = {"my cards": ", ".join(swapped(mine, card, other))}
                yield HeaderSlip(values, f"I hold {instead(other, card)}", _MY_CARD / len(others))
        for who in ("first", "everyone") if self.log.game.header.get("answers") else ():
            yield HeaderSlip({"answers": who}, instead(who, self._table.answering), _ANSWERING)

    def _implies_a_pass(self, event: ClueEvent) -> bool:
        if not isinstance(event, Suggestion):
            return False
        named = {reply.player for reply in event.replies}
        return event.nobody or named != set(self._table.order.answerers[event.player][: len(named)])

    def _hands(self, counted: Collection[str]) -> Iterator[HeaderSlip]:
        players, hands = self._table.players, self._table.hands or ()
        for more, fewer in permutations(range(len(hands)), 2):
            if players[more] not in counted and players[fewer] not in counted:
                continue
            sizes = [size + (seat == more) - (seat == fewer) for seat, size in enumerate(hands)]
            # Dealing round the table leaves hands that differ by one at most.
            rate = _HANDS / len(hands) / (1 if sorted(sizes) == sorted(hands) else 50)
            change = f"{players[more]} holds {sizes[more]} cards and {players[fewer]} {sizes[fewer]}"
            yield HeaderSlip({"hands": ", ".join(map(str, sizes))}, change, rate)

    def _seatings(self) -> Iterator[HeaderSlip]:
        players, count = self._table.players, len(self._table.players)
        seatings = {(players[0], *players[:0:-1]): ("play goes round the other way", _SEATING / 2)}
        for one, other in combinations(range(count), 2):
            rate = _SEATING / count / (1 if other - one in (1, count - 1) else 4)
            change = f"{players[one]} and {players[other]} sit in each other's seats"
            seatings.setdefault(swapped(players, players[one], players[other]), (change, rate))
        for seating, (change, rate) in seatings.items():
            values = {"players": ", ".join(seating)}
            if hands := self._table.hands:
                sizes = tuple(hands[players.index(player)] for player in seating)
                values |= {"hands": ", ".join(map(str, sizes))} if sizes != hands else {}
            yield HeaderSlip(values, change, rate)
