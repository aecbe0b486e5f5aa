"""Two ways to reason from the answers: the tournament team's quick notes, and a complete one on the rule files."""

from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import name_term
from pyreason.games.clue.evidence import folded
from pyreason.games.clue.generalized.view import Cards, Event, Guessed, Left, View, mask_of
from pyreason.games.clue.table import ENVELOPE, TABLE


class Notes:
    """Who holds what, who lacks what, and each overheard yes as a disjunction. Sets of cards are masks.

    It is quick and incomplete, and takes answers at their usual meaning.
    """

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
            self.holds[TABLE] |= mask_of(map(int, view.host.table.face_up))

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


class Complete:
    """Asks clingo only whether the secret is unique, with one incremental solver for the whole game.

    Where house rules change the moves, the log is grounded each time instead.
    """

    def __init__(self, view: View, conflicts: int) -> None:
        self._view, self._conflicts, self._read = view, conflicts, 0
        self._start(view.host.constants)
        self._solver.require([each for place, cards in view.seen.items() for each in self._hand(place, cards)])

    def _start(self, program: Program) -> None:
        self._hidden = {program.literal(("holds", ENVELOPE, card)): card for card in self._view.cards}
        self._solver = Solver(program, self._hidden)

    def take(self, events: list[Event]) -> None:
        view, evidence = self._view, self._view.host.evidence
        if not evidence:
            self._start(view.seat.belief.log.program)
            return
        for step in view.seat.steps[self._read :]:
            match step.move:
                case ("ask", _, asked, _) if asked != view.seat.player:
                    self._solver.require([folded(evidence.of(step.move, step.answer), self._solver.define)])
        self._read = len(view.seat.steps)
        self._solver.require(each for event in events if isinstance(event, Left) for each in self._hand(*event))

    def secret(self) -> list[int] | None:
        """The hidden cards, if no others fit. Raises OutOfBudgetError where the solver cannot tell."""
        one = self._solver.model(conflicts=self._conflicts)
        if one is None or self._solver.satisfiable([-self._solver.define(len(one), one)], self._conflicts):
            return None
        return [self._hidden[literal] for literal in one]

    def _hand(self, player: str, cards: Cards) -> list[int]:
        return [self._view.host.constants.literal(("holds", name_term(player), card)) for card in cards]
