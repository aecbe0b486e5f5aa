"""Three ways to find the hidden cards: the tournament team's notes, the rule files, and what the others leave out."""

from collections import Counter
from itertools import product
from math import exp

import numpy as np

from pyreason.engine.entries import folded
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import name_term
from pyreason.engine.worlds import Floats, Truth
from pyreason.games.clue.generalized.view import Answered, Cards, Event, Guessed, Left, View, cards_in, mask_of
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.play.listing import truth_of


class Notes:
    """Who holds what, who lacks what, and each overheard yes as a disjunction. Sets of cards are masks.

    It is quick and incomplete, and takes answers at their usual meaning.
    """

    def __init__(self, view: View, disjunctions: bool = True) -> None:
        self._me = view.me
        self._sizes = view.sizes
        self._keeps_disjunctions = disjunctions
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
        holds = self.holds
        may_hold = self.may_hold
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
        self._view = view
        self._conflicts = conflicts
        self._read = 0
        self._start(view.host.constants)
        self._solver.require([each for place, cards in view.seen.items() for each in self._hand(place, cards)])

    def _start(self, program: Program) -> None:
        self._hidden = {program.literal(("holds", ENVELOPE, card)): card for card in self._view.cards}
        self._solver = Solver(program, self._hidden)

    def take(self, events: list[Event]) -> None:
        view = self._view
        if not view.host.evidence:
            self._start(view.seat.belief.log.program)
            return
        for step in view.seat.steps[self._read :]:
            match step.move:
                case ("ask", _, asked, _) if asked != view.seat.player:
                    self._solver.require(
                        [folded(each, self._solver.define) for each in view.host.proved(step.move, step.answer)]
                    )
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


# A habit of asking: how often a list leaves out a card that its asker cannot place, and one that they can.
_HABITS = np.array(
    [pair for pair in product((0.002, 0.05, 0.15, 0.3, 0.5), (0.002, 0.1, 0.3, 0.5, 0.75, 0.998)) if pair[0] <= pair[1]]
)
_UNPLACED, _PLACED = _HABITS.T[:, :, None]
_HIDDEN, _HELD, _NOT_YET_SEEN, _SEEN = range(4)
_TINY = 1e-100
_FLOOR = 1e-12  # no list, however odd, is proof


class Omissions:
    """Reads the others' lists: a card that an opponent stops asking about is probably not hidden.

    For each opponent, habit and card, it keeps the likelihood of their lists if the card is in each of four states.
    The habits are learnt as the game goes: nothing here knows which strategy an opponent plays.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._lists = Counter[str]()
        self._likelihoods = {player: np.ones((4, len(_HABITS), len(view.cards))) for player in view.opponents}
        for states in self._likelihoods.values():
            states[_SEEN] = 0

    def take(self, events: list[Event]) -> None:
        view = self._view
        for event in events:
            if isinstance(event, Answered) and event.asker != view.me:
                states = self._likelihoods[event.asker]
                asked = self._among(event.mask)
                states[_HIDDEN::2] *= np.where(asked, 1 - _UNPLACED, _UNPLACED)
                states[_HELD::2] *= np.where(asked, 1 - _PLACED, _PLACED)
                # About one card is shown for each list.
                learnt = states[_NOT_YET_SEEN] / max(self._elsewhere(event.asker) - self._lists[event.asker], 2)
                states[_SEEN] += learnt
                states[_NOT_YET_SEEN] -= learnt
                states /= states.max(axis=(0, 1))
                self._lists[event.asker] += 1

    def likeliest(self, notes: Notes) -> tuple[list[int], float]:
        """The likeliest hidden cards, and a lower bound on the chance that they all are."""
        sure = cards_in(notes.holds[ENVELOPE])
        wanted = notes.missing(ENVELOPE)
        against = self._odds_against(notes)
        doubtful = sorted(cards_in(notes.unknown(ENVELOPE)), key=against.__getitem__)
        # Swapping one card of the guess for another has these odds in all, and exp() bounds larger swaps too.
        swaps = sum(against[card] for card in doubtful[:wanted]) * sum(1 / against[card] for card in doubtful[wanted:])
        return sure + doubtful[:wanted], exp(-swaps)

    def _odds_against(self, notes: Notes) -> dict[int, float]:
        """In proportion to the odds that each card is in some other place, and not hidden."""
        all_unheld = np.ones(len(self._view.cards))
        some_holder = np.zeros(len(self._view.cards))
        for place in filter(ENVELOPE.__ne__, self._view.sizes):
            held, unheld = self._against_hidden(place) if place in self._likelihoods else (1.0, 1.0)
            some_holder += self._among(notes.unknown(place)) * notes.missing(place) * held / unheld
            all_unheld *= unheld
        return dict(enumerate(np.clip(all_unheld * some_holder, _TINY, 1 / _TINY).tolist(), 1))

    def _against_hidden(self, player: str) -> tuple[Floats, Floats]:
        """How much likelier the player's lists are if they hold a card, or someone else does, than if it is hidden."""
        hidden, held, not_yet_seen, seen = self._likelihoods[player]
        sizes = self._view.sizes
        unheld = not_yet_seen + seen
        fit = np.log(sizes[ENVELOPE] * hidden + sizes[player] * held + self._elsewhere(player) * unheld + _TINY).sum(1)
        odds = np.exp(fit - fit.max())
        as_hidden, as_held, as_unheld = odds / odds.sum() @ np.array([hidden, held, unheld]) + _FLOOR
        return as_held / as_hidden, as_unheld / as_hidden

    def _elsewhere(self, player: str) -> int:
        """How many cards are neither hidden nor this player's."""
        return len(self._view.cards) - self._view.sizes[ENVELOPE] - self._view.sizes[player]

    def _among(self, mask: int) -> Truth:
        return truth_of(mask >> 1, len(self._view.cards))
