"""All that a Clue strategy is given. Nothing in it leads to the deal, or to another player's view."""

from collections.abc import Sequence
from random import Random
from types import MappingProxyType

from pyreason.arena.base import with_header_lines
from pyreason.games.clue.arena.belief import Belief
from pyreason.games.clue.arena.columns import Columns, Deal
from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.rulebook import Opening, Rulebook
from pyreason.games.clue.events import ClueEvent, Holding
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.names import unknown
from pyreason.model.log import Log


class View:
    """Players and cards go by the names that the sheet prints."""

    def __init__(self, rulebook: Rulebook, me: str, opening: Opening, random: Random) -> None:
        self.rulebook, self.me, self.random, self._seen = rulebook, me, random, opening.seen
        self.hand = opening.seen.get(me, ())
        self.opponents = rulebook.table.after(me)
        """From the one seated next."""
        self.categories = MappingProxyType(rulebook.table.deck.categories)  # every seat and game shares them
        self.cards = rulebook.table.deck.cards
        self.shown: list[tuple[str, str]] = []
        """Each card that I have shown, with the player who saw it."""
        self.keys = 0
        self.questions: list[tuple[str, str]] = []
        """The (player, card) that I may spend a key on now."""
        self.legal = 0
        """The suggestions that I may make now, as the rulebook's mask."""
        self.waits_to_know = False
        """Set by a strategy that will not accuse until it has the `solution`, so that it is not asked before."""
        self.belief = Belief(rulebook, me, opening, self.log)
        self.events: list[ClueEvent] = []
        """The game so far, as I saw it."""
        self._log: Log | None = None
        self._events_logged = 0

    @property
    def suggestions(self) -> list[Cards]:
        """Those that I may make now."""
        return [self.rulebook.suggestions[number] for number in self.legal_numbers()]

    def legal_numbers(self) -> list[int]:
        return [number for number in range(len(self.rulebook.suggestions)) if self.legal >> number & 1]

    def nameable(self, named: Sequence[str] = ()) -> list[str]:
        """The cards that a legal suggestion may name beside these."""
        return list(self.rulebook.nameable(self.legal, *named))

    def places(self, card: str) -> tuple[str, ...]:
        """Where it may be: players, "envelope" or "table"."""
        try:
            return self.belief.places()[card]
        except KeyError:
            raise unknown("card", str(card), self.cards) from None

    def knows(self, card: str) -> bool:
        """Whether I can tell where it is."""
        return len(self.places(card)) == 1

    def odds(self, place: str, card: str) -> float:
        if card not in self.rulebook.cells:
            raise unknown("card", str(card), self.cards)
        if place not in self.rulebook.cells[card]:
            raise unknown("place", str(place), self.rulebook.cells[card])
        return self.belief.odds(place, card)

    @property
    def solution(self) -> Cards | None:
        """The envelope, once I know it."""
        if (secret := self.belief.secret()) is None:
            return None
        return tuple([name for term, name in self.rulebook.game.item_names.items() if term in secret])

    def possible_envelope(self) -> Cards:
        """One that is drawn by its odds."""
        worlds = self.belief.worlds(1, self.random.getrandbits(63))
        return self.rulebook.cards_at(ENVELOPE, Deal(Columns(self.rulebook.program, worlds), 0))

    def log(self) -> Log:
        """My log so far."""
        if self._log is None:
            lines, seen = [f"me: {self.me}"], dict(self._seen)
            if self.rulebook.sees_own_hand(self.me):
                lines.append(f"my cards: {', '.join(seen.pop(self.me, ()))}")
            if self.rulebook.board and self.me in self.rulebook.pawns:
                lines.append(f"my pawn: {self.rulebook.pawns[self.me]}")
            game = with_header_lines(self.rulebook.game, lines)
            opening = [Holding(place, cards, has=True) for place, cards in seen.items()]
            self._log = Log(game, (), "<arena>", len(game.header.fields)).add_events(opening)
        if self._events_logged < len(self.events):
            self._log = self._log.add_events(self.events[self._events_logged :])
            self._events_logged = len(self.events)
        return self._log
