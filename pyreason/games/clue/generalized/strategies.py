"""The tournament team's four ways of asking, each with a choice of reasoner."""

from abc import abstractmethod
from collections.abc import Mapping

from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.errors import LogError
from pyreason.games.clue.generalized.omissions import Omissions
from pyreason.games.clue.generalized.reasoners import Complete, Notes
from pyreason.games.clue.generalized.view import Ask, Move, View, cards_in
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.names import Names
from pyreason.play.host import Strategy

_REASONERS = Names("reasoner", ("facts", "disjunctions", "complete", "reader"))
_CONFLICTS = 2000
_CONFIDENCE = 0.9


class Asker(Strategy):
    """Asks a random opponent whose hand is not yet known, and guesses once its reasoner is sure."""

    def __init__(
        self, reasoner: str = "disjunctions", conflicts: int = _CONFLICTS, confidence: float = _CONFIDENCE
    ) -> None:
        self._reasoner = _REASONERS.find(str(reasoner))
        if type(conflicts) is not int or not 0 < conflicts < 2**31:
            raise LogError(f"conflicts is a whole number above 0, not {conflicts!r}")
        self._conflicts, self._confidence = conflicts, _share("confidence", confidence)
        self._taken: int | None = None

    @abstractmethod
    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        """The list to put to this opponent."""

    def move(self, view: View) -> Move:
        self._catch_up(view)
        notes, random = self._notes, view.random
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
            self._notes = Notes(view, disjunctions=self._reasoner != "facts")
            self._complete = Complete(view, self._conflicts) if self._reasoner == "complete" else None
            self._omissions = Omissions(view) if self._reasoner == "reader" else None
        events, self._taken = view.history[self._taken :], len(view.history)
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
            return cards if chance >= self._confidence else None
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


class PadSome(Asker):
    """All unknown cards, and each that the opponent is known to lack with the chance `padding`."""

    def __init__(
        self,
        padding: float = 0.5,
        reasoner: str = "disjunctions",
        conflicts: int = _CONFLICTS,
        confidence: float = _CONFIDENCE,
    ) -> None:
        super().__init__(reasoner, conflicts, confidence)
        self._padding = _share("padding", padding)

    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        return cards_in(notes.unknown(opponent)) + self._pad(opponent, notes, view)

    def _pad(self, opponent: str, notes: Notes, view: View) -> list[int]:
        luck = view.random.random
        return [card for card in cards_in(notes.deck & ~notes.may_hold[opponent]) if luck() < self._padding]


class Forcing(PadSome):
    """The fewest unknown cards that force a yes, padded in the same way."""

    def cards_for(self, opponent: str, notes: Notes, view: View) -> list[int]:
        unknown = cards_in(notes.unknown(opponent))
        spared = set(view.random.sample(unknown, max(0, min(notes.missing(opponent), len(unknown)) - 1)))
        return [card for card in unknown if card not in spared] + self._pad(opponent, notes, view)


class CompleteForcing(Forcing):
    def __init__(self, padding: float = 0.5, conflicts: int = _CONFLICTS) -> None:
        super().__init__(padding, "complete", conflicts=conflicts)


class ReadingForcing(Forcing):
    def __init__(self, padding: float = 0.5, confidence: float = _CONFIDENCE) -> None:
        super().__init__(padding, "reader", confidence=confidence)


def _share(name: str, value: object) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise LogError(f"{name} is a number from 0 to 1, not {value!r}")
    return value


STRATEGIES: Mapping[str, type[Strategy]] = {
    "random-list": RandomList,
    "pad-all": PadAll,
    "pad-some": PadSome,
    "forcing": Forcing,
    "complete": CompleteForcing,
    "reader": ReadingForcing,
}
