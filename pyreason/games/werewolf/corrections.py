"""Slips in a Werewolf log: a role, a place or a companion in the night; a card in the header."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from pyreason.analysis.argument.claims import Claim
from pyreason.analysis.corrections.base import HeaderSlip, Slip, Slips, instead, shared, swapped
from pyreason.games.werewolf.assumptions import DECLINES_HINT, fits_if_someone_declined
from pyreason.games.werewolf.events import Action, Deal, Waking, WerewolfEvent
from pyreason.games.werewolf.game import table_of
from pyreason.model.log import Log

_ROLE, _PLACE, _COMPANY, _DECK = 1.0, 1.0, 1.0, 0.3


class WerewolfSlips(Slips):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._table = table_of(log.game)

    def hints(self) -> Iterator[str]:
        if fits_if_someone_declined(self.log):
            yield f"The clash rests on everyone having acted at night. {DECLINES_HINT}"

    def of_entry(self, event: WerewolfEvent) -> Iterator[Slip]:
        table = self._table
        if isinstance(event, Deal):
            roles = [role for role in table.cards if role != event.role]
            yield from shared(_ROLE, ((replace(event, role=role), instead(role, event.role)) for role in roles))
        elif isinstance(event, Waking):
            yield from shared(_COMPANY, self._companies(event))
        elif isinstance(event, Action):
            for at, seen in enumerate(event.cards):
                roles = [role for role in table.cards if role != seen]
                looks = ((role, (*event.cards[:at], role, *event.cards[at + 1 :])) for role in roles)
                yield from shared(_ROLE, ((replace(event, cards=cards), instead(role, seen)) for role, cards in looks))
            for place in event.places:
                alike = [each for each in table.places if table.is_center(each) == table.is_center(place)]
                moved = ((each, swapped(event.places, place, each)) for each in alike if each != place)
                yield from shared(_PLACE, ((replace(event, places=new), instead(each, place)) for each, new in moved))

    def _companies(self, event: Waking) -> Iterator[tuple[Waking, str]]:
        for other in self._table.others(event.player):
            if other in event.company:
                yield replace(event, company=tuple(each for each in event.company if each != other)), f"without {other}"
            else:
                yield replace(event, company=(*event.company, other)), f"with {other} as well"
                for typed in event.company:
                    yield replace(event, company=swapped(event.company, typed, other)), instead(other, typed)

    def of_header(self, clashing: Collection[WerewolfEvent], claims: Sequence[Claim]) -> Iterator[HeaderSlip]:
        """A role that was seen once too often may be missing from the list."""
        seen = [event.role for event in clashing if isinstance(event, Deal) and event.role]
        seen += [role for event in clashing if isinstance(event, Action) for role in event.cards]
        cards = Counter(self._table.cards)
        for role, other in ((role, other) for role in dict.fromkeys(seen) for other in cards if other != role):
            deck = ", ".join((cards + Counter([role]) - Counter([other])).elements())
            yield HeaderSlip(
                {"roles": deck}, f"one more {role} is in play, and one {other} fewer", _DECK / len(cards) ** 2
            )
