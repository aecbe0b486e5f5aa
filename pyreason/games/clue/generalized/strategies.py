"""The tournament team's four ways of asking, each with a choice of reasoner."""

from abc import abstractmethod
from dataclasses import dataclass, field

from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.errors import LogError
from pyreason.games.clue.generalized.reasoners import Complete, Notes, Omissions
from pyreason.games.clue.generalized.view import Ask, Move, View, cards_in
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.names import Names
from pyreason.play.host import Strategy

_REASONERS = Names("reasoner", ("facts", "disjunctions", "complete", "reader"))


@dataclass
class Asker(Strategy):
    """Asks a random opponent whose hand is not yet known, and guesses once its reasoner is sure."""

    reasoner: str = "disjunctions"
    conflicts: int = 2000
    confidence: float = 0.9

    def __post_init__(self) -> None:
        self.reasoner = _REASONERS.find(str(self.reasoner))
        if type(self.conflicts) is not int or not 0 < self.conflicts < 2**31:
            raise LogError(f"conflicts is a whole number above 0, not {self.conflicts!r}")
        for name in ("confidence", "padding"):
            if not isinstance(value := getattr(self, name, 0), int | float) or not 0 <= value <= 1:
                raise LogError(f"{name} is a number from 0 to 1, not {value!r}")
        self._taken: int | None = None

    @abstractmethod
    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        """The list to put to this opponent."""

    def move(self, view: View) -> Move:
        self._catch_up(view)
        notes = self._notes
        random = view.random
        if not view.refused and (secret := self._secret(view)) and len(secret) == view.sizes[ENVELOPE]:
            return view.guess(secret)
        opponents = [player for player in view.opponents if notes.unknown(player)]
        if not opponents:  # nothing is left to ask, as when cards lie face down
            likeliest = sorted(view.cards, key=lambda card: (self._standing(card), random.random()))
            return view.guess(likeliest[-view.sizes[ENVELOPE] :])
        opponent = random.choice(view.opponents if len(view.refused) > 8 else opponents)
        cards = self.cards_for(opponent, notes, view)
        if view.refused and isinstance(last := view.refused[-1], Ask):  # a house rule may want a shorter list
            useful = cards_in(notes.unknown(opponent)) or cards
            cards = random.sample(useful, min(len(useful), max(1, len(last.cards) * 3 // 4)))
        return view.ask(opponent, cards or [random.choice(view.cards)])

    def _standing(self, card: int) -> int:
        return (self._notes.holds[ENVELOPE] >> card & 1) + (self._notes.may_hold[ENVELOPE] >> card & 1)

    def _catch_up(self, view: View) -> None:
        if self._taken is None:
            self._notes = Notes(view, disjunctions=self.reasoner != "facts")
            self._complete = Complete(view, self.conflicts) if self.reasoner == "complete" else None
            self._omissions = Omissions(view) if self.reasoner == "reader" else None
        events = view.history[self._taken :]
        self._taken = len(view.history)
        for reasoner in (self._notes, self._complete, self._omissions):
            if reasoner:
                reasoner.take(events)

    def _secret(self, view: View) -> list[int] | None:
        if self._complete:
            try:
                return self._complete.secret()
            except OutOfBudgetError:
                view.cut_short += 1
        if self._notes.secret:
            return cards_in(self._notes.secret)
        if self._omissions:
            cards, chance = self._omissions.likeliest(self._notes)
            return cards if chance >= self.confidence else None
        return None


class RandomList(Asker):
    """Each card at even odds, but never one that it has been shown."""

    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        while True:
            if cards := view.random.getrandbits(len(view.cards) + 1) & notes.deck & ~notes.shown:
                return cards_in(cards)


class PadAll(Asker):
    """All unknown cards, and all that the opponent is known to lack."""

    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        return cards_in(notes.deck & ~notes.holds[opponent])


@dataclass
class PadSome(Asker):
    """All unknown cards, and each that the opponent is known to lack with the chance `padding`."""

    padding: float = 0.5

    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        return cards_in(notes.unknown(opponent)) + self._pad(opponent, notes, view)

    def _pad(self, opponent: str, notes: Notes, view: View) -> list[int]:
        luck = view.random.random
        return [card for card in cards_in(notes.deck & ~notes.may_hold[opponent]) if luck() < self.padding]


class Forcing(PadSome):
    """The fewest unknown cards that force a yes, padded in the same way."""

    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        unknown = cards_in(notes.unknown(opponent))
        spared = set(view.random.sample(unknown, max(0, min(notes.missing(opponent), len(unknown)) - 1)))
        return [card for card in unknown if card not in spared] + self._pad(opponent, notes, view)


@dataclass
class CompleteForcing(Forcing):
    reasoner: str = field(default="complete", init=False)


@dataclass
class ReadingForcing(Forcing):
    reasoner: str = field(default="reader", init=False)


STRATEGIES = {
    "random-list": RandomList,
    "pad-all": PadAll,
    "pad-some": PadSome,
    "forcing": Forcing,
    "complete": CompleteForcing,
    "reader": ReadingForcing,
}
