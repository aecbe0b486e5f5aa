"""What a Clue strategy is given, and what it does about the decisions that it has no method for."""

from collections.abc import Collection, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

from pyreason.engine.terms import name_term
from pyreason.errors import LogError
from pyreason.games.clue.events import Cards, ClueEvent, Suggestion
from pyreason.games.clue.host import KEYS, ClueHost
from pyreason.games.clue.moves import suggestions
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.logs.names import unknown
from pyreason.model.game import AddedMove
from pyreason.model.log import Log
from pyreason.play.state import Seat, State

_PATIENCE = 10
"""With cards face down, a player gambles after this many suggestions without news of the envelope."""


class View:
    """Players and cards go by the names that the sheet prints. Nothing in it leads to the deal, or to another view."""

    def __init__(self, host: ClueHost, seat: Seat) -> None:
        self.host = host
        self.seat = seat
        self.random = seat.random
        self.me = host.players[seat.number]
        self.cards = host.table.deck.cards
        self._places: tuple[int, dict[str, tuple[str, ...]]] = (-1, {})

    @cached_property
    def habits(self) -> "Habits":
        return Habits()

    @cached_property
    def hand(self) -> Cards:
        return self.host.cards_seen(self.seat.sees).get(self.me, ())

    @property
    def opponents(self) -> tuple[str, ...]:
        """From the one seated next."""
        return self.host.table.after(self.me)

    @property
    def categories(self) -> MappingProxyType[str, Cards]:
        return MappingProxyType(self.host.table.deck.categories)  # every seat and game shares them

    def _offered(self, *words: str, kind: type = tuple) -> list[Any]:
        if not (decision := self.seat.decision) or decision.word not in words:
            return []
        return [choice for choice in self.host.choices(decision.moves) if isinstance(choice, kind)]

    @property
    def suggestions(self) -> list[Cards]:
        """Those that I may make now. At any other decision, all that the deck has."""
        return self._offered("suggest") or [move.cards for move in suggestions(self.host.table, self.me)]

    @property
    def added_moves(self) -> list[str]:
        """Those of a house rule that I may make now, as clingo prints them."""
        return self._offered("suggest", kind=str)

    @property
    def accusations(self) -> list[Cards]:
        return self._offered("accuse", "accuse_first")

    @property
    def questions(self) -> list[tuple[str, str]]:
        """The (player, card) that I may spend a key on now."""
        return self._offered("ask")

    @property
    def state(self) -> State:
        """The turn, the pawns and the keys, without the deal."""
        return State(self.host.referee, self.seat.public, self.random, history=self.seat.steps)

    @property
    def keys(self) -> int:
        return next((count for player, count in self.state.true(KEYS) if player == self.seat.player), 0)

    @property
    def events(self) -> list[ClueEvent]:
        """The game so far, as I saw it."""
        return [entry for entry in self.host.entries(self.seat.steps) if not isinstance(entry, AddedMove)]

    @property
    def shown(self) -> list[tuple[str, str]]:
        """Each card that I have shown, with the player who saw it."""
        return cards_shown(self.host.entries(self.seat.steps), self.me)

    def places(self, card: str) -> tuple[str, ...]:
        """Where it may be: players, "envelope" or "table"."""
        if self._places[0] != len(self.seat.steps):
            game = self.host.game
            possible = self.seat.belief.possible
            places = game.place_names.items()
            found = {name: tuple(at for p, at in places if (p, c) in possible) for c, name in game.item_names.items()}
            self._places = len(self.seat.steps), found
        if card not in self._places[1]:
            raise unknown("card", str(card), self.cards)
        return self._places[1][card]

    def knows(self, card: str) -> bool:
        """Whether I can tell where it is."""
        return len(self.places(card)) == 1

    def odds(self, place: str, card: str) -> float:
        for kind, name, names in (("card", card, self.cards), ("place", place, self.host.table.places)):
            if name not in names:
                raise unknown(kind, str(name), names)
        return self.seat.belief.odds((name_term(place), name_term(card)))

    @property
    def solution(self) -> Cards | None:
        """The envelope, once I know it."""
        if (secret := self.seat.belief.secret()) is None:
            return None
        return tuple([name for term, name in self.host.game.item_names.items() if term in secret])

    def possible_envelope(self) -> Cards:
        """One that is drawn by its odds."""
        deal = self.seat.belief.worlds(1, self.random.getrandbits(63))
        return tuple(card for card in self.cards if deal.column(("holds", ENVELOPE, name_term(card))).any())

    def log(self) -> Log:
        """My log so far."""
        return self.seat.belief.log


class Habits:
    """The decisions other than the suggestion."""

    def __init__(self, show: str = "again", keys: bool = True, accuse: bool = True) -> None:
        if show not in ("again", "random"):
            raise LogError(f"show is again or random, not {show}")
        for name, value in (("keys", keys), ("accuse", accuse)):
            if value not in (True, False):
                raise LogError(f"{name} is true or false, not {value}")
        self._shows_again = show == "again"
        self._spends_keys = keys
        self.accuses = accuse
        self._suspected: dict[str, tuple[str, ...]] = {}
        self._suspected_since = 0

    def show(self, view: View, asker: str, cards: Sequence[str]) -> str:
        return view.random.choice(least_telling(cards, asker, view.shown) if self._shows_again else cards)

    def ask(self, view: View) -> tuple[str, str] | None:
        """One of `view.questions` to spend a key on, or None to keep it."""
        if not self._spends_keys:
            return None
        open_ones = [(who, card) for who, card in view.questions if who in view.places(card) and not view.knows(card)]
        return self.choose_question(view, open_ones) if open_ones else None

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        """Among those whose answers are not known."""
        return view.random.choice(questions)

    def accuse(self, view: View) -> Cards | None:
        """The envelope's cards, or None to play on. A wrong accuser makes no more moves."""
        if not self.accuses:
            return None
        if not (cards := view.solution) and view.host.table.face_down and self._must_gamble(view):
            cards = view.possible_envelope()
        return cards if cards and cards in view.accusations else None

    def _must_gamble(self, view: View) -> bool:
        """No answer tells a card that lies face down from one in the envelope, so proof may never come."""
        suspected = {card: view.places(card) for card in view.cards if ENVELOPE in view.places(card)}
        suggestions = sum(isinstance(event, Suggestion) and event.player == view.me for event in view.events)
        if suspected != self._suspected:
            self._suspected = suspected
            self._suspected_since = suggestions
        in_no_hand = all({*places} <= {ENVELOPE, TABLE} for places in suspected.values())
        return in_no_hand or suggestions - self._suspected_since >= _PATIENCE


def cards_shown(events: Sequence[Any], player: str) -> list[tuple[str, str]]:
    """Each card that the player has shown, with whoever saw it."""
    replies = ((reply, event.player) for event in events for reply in getattr(event, "replies", ()))
    return [(reply.card, asker) for reply, asker in replies if reply.player == player and reply.card]


def least_telling(cards: Sequence[str], asker: str, shown: Collection[tuple[str, str]]) -> Sequence[str]:
    """Those that the asker has seen; failing that, those that someone else has; or else all."""
    seen = [card for card in cards if (card, asker) in shown]
    return seen or [card for card in cards if any(card == each for each, _ in shown)] or cards
