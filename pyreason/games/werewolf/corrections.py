"""Slips in a Werewolf log: a role, a place or a companion in the night; a card in the header."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pyreason.analysis.argument.claims import Claim
from pyreason.analysis.slips import Confusion, Slip, Slips
from pyreason.games.werewolf.events import CENTERS, WerewolfEvent
from pyreason.games.werewolf.findings import DECLINES_HINT, fits_if_someone_declined
from pyreason.games.werewolf.game import table_of
from pyreason.model.log import Entry


class WerewolfSlips(Slips):
    def confusions(self, event: WerewolfEvent) -> Iterator[Confusion]:
        table = table_of(self.log.game)
        yield from (Confusion(words, 1, "(?<= ){}") for words in (table.cards, table.players, CENTERS))
        yield Confusion(table.players, 0.5, "(?<=wakes with )", "with {meant} as well", "{}, ")
        yield Confusion([*table.players, "nobody"], 1, "(?<=wakes with ).+", "with {meant}, not {typed}")

    def of_header(self, clash: Sequence[Entry[WerewolfEvent]], claims: Sequence[Claim]) -> Iterator[Slip]:
        """A role that was seen once too often may be missing from the list."""
        cards = table_of(self.log.game).cards
        seen = [
            role
            for role in cards
            if any(role in self.log.game.write(each.event) for each in clash if each.is_games_own)
        ]
        roles = Confusion(cards, 0.3 / len(cards), change="one more {meant} is in play, and one {typed} fewer")
        return roles.in_header("roles", Counter(cards).elements(), seen)

    def hints(self) -> Iterator[str]:
        if fits_if_someone_declined(self.log):
            yield f"The clash rests on everyone having acted at night. {DECLINES_HINT}"
