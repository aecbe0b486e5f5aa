"""The tournament team's way of reasoning: who holds what, who lacks what, and each overheard yes as a disjunction."""

from pyreason.games.clue.generalized.view import Event, Guessed, Left, View, mask_of
from pyreason.games.clue.table import ENVELOPE, TABLE


class Notes:
    """Sets of cards are masks. It is quick and incomplete, and takes answers at their usual meaning."""

    def __init__(self, view: View, disjunctions: bool = True) -> None:
        self._me, self._sizes, self._keeps_disjunctions = view.me, view.sizes, disjunctions
        self.deck = mask_of(view.cards)
        self.holds = dict.fromkeys(view.sizes, 0)
        self.may_hold = dict.fromkeys(view.sizes, self.deck)
        self.shown = 0
        """The cards that others have shown me."""
        self._some_of: dict[str, list[int]] = {place: [] for place in view.sizes}
        for place, cards in view.seen.items():
            self.holds[place] = mask_of(cards)
        if TABLE in self.holds:
            self.holds[TABLE] |= mask_of(map(int, view.rulebook.table.face_up))

    def take(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Left):
                self.holds[event.player] |= mask_of(event.hand)
            elif isinstance(event, Guessed):
                self.holds[ENVELOPE] |= mask_of(event.cards) * event.right
            elif event.shown is not None:
                self.holds[event.asked] |= 1 << event.shown
                self.shown |= (event.asked != self._me) << event.shown
            elif event.yes is False:
                self.may_hold[event.asked] &= ~event.mask
            elif event.yes and self._keeps_disjunctions:
                self._some_of[event.asked].append(event.mask)
        while self._deduce():
            pass

    def unknown(self, player: str) -> int:
        """The cards that the player may hold, and is not known to."""
        return self.may_hold[player] & ~self.holds[player]

    def missing(self, place: str) -> int:
        """How many of its cards I do not know."""
        return self._sizes[place] - self.holds[place].bit_count()

    @property
    def secret(self) -> int | None:
        return self.holds[ENVELOPE] if self.missing(ENVELOPE) == 0 else None

    def _deduce(self) -> bool:
        """One pass. Whether it found anything."""
        holds, may_hold = self.holds, self.may_hold
        before = (*holds.values(), *may_hold.values())
        placed = somewhere = in_several = 0
        for place in self._sizes:
            placed |= holds[place]
            in_several |= somewhere & may_hold[place]
            somewhere |= may_hold[place]
        for place, size in self._sizes.items():
            held = holds[place] | (may_hold[place] & ~in_several & ~placed)
            possible = may_hold[place] & (held | ~placed)
            if lists := self._some_of[place]:
                lists = self._some_of[place] = [cards & possible for cards in lists if not cards & held]
                for cards in lists:
                    if cards.bit_count() == 1:
                        held |= cards
            holds[place] = held | possible if possible.bit_count() <= size else held
            may_hold[place] = possible & held if held.bit_count() >= size else possible
        return before != (*holds.values(), *may_hold.values())
