"""Reading the others' lists: a card that an opponent stops asking about is probably not hidden."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from pyreason.games.clue.generalized.reasoners import Notes
from pyreason.games.clue.generalized.view import Answered, Event, View, cards_in
from pyreason.games.clue.table import ENVELOPE

# A habit of asking: how often a list leaves out a card that its asker cannot place, and one that they can.
_HABITS = np.array(
    [pair for pair in product((0.002, 0.05, 0.15, 0.3, 0.5), (0.002, 0.1, 0.3, 0.5, 0.75, 0.998)) if pair[0] <= pair[1]]
)
_UNPLACED, _PLACED = _HABITS.T[:, :, None]
_HIDDEN, _HELD, _NOT_YET_SEEN, _SEEN = range(4)
_TINY = 1e-100


class Omissions:
    """For each opponent, habit and card, the likelihood of their lists so far if the card is in each of four states.

    The habits are learnt as the game goes: nothing here knows which strategy an opponent plays.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        start = np.ones((4, len(_HABITS), len(view.cards)))
        start[_SEEN] = 0
        self._likelihoods = {player: start.copy() for player in view.opponents}
        self._lists = dict.fromkeys(view.opponents, 0)

    def take(self, events: list[Event]) -> None:
        view = self._view
        for event in events:
            if isinstance(event, Answered) and event.asker != view.me:
                asked = np.zeros(len(view.cards), dtype=np.bool_)
                asked[np.array(event.cards) - 1] = True
                states = self._likelihoods[event.asker]
                states[_HIDDEN::2] *= np.where(asked, 1 - _UNPLACED, _UNPLACED)
                states[_HELD::2] *= np.where(asked, 1 - _PLACED, _PLACED)
                # About one card is shown for each list.
                unseen = len(view.cards) - view.sizes[event.asker] - view.sizes[ENVELOPE] - self._lists[event.asker]
                learnt = states[_NOT_YET_SEEN] / max(unseen, 2)
                states[_SEEN] += learnt
                states[_NOT_YET_SEEN] -= learnt
                states /= states.max(axis=(0, 1))
                self._lists[event.asker] += 1

    def likeliest(self, notes: Notes) -> tuple[list[int], float]:
        """The likeliest hidden cards, and a lower bound on the chance that they all are."""
        sure, wanted = cards_in(notes.holds[ENVELOPE]), notes.missing(ENVELOPE)
        doubtful = np.array(cards_in(notes.unknown(ENVELOPE)), dtype=np.intp)
        if not 0 < wanted < len(doubtful):
            return sure, 0.0
        against = self._odds_against(notes, doubtful - 1)
        order = np.argsort(against, kind="stable")
        # Swapping one card of the guess for another has these odds in all, and exp() bounds larger swaps too.
        swaps = against[order[:wanted]].sum() * (1 / against[order[wanted:]]).sum()
        return sure + doubtful[order[:wanted]].tolist(), float(np.exp(-swaps))

    def _odds_against(self, notes: Notes, cards: NDArray[np.intp]) -> NDArray[np.float64]:
        """In proportion to the odds that each card is in some other place, and not hidden."""
        all_unheld, some_holder = np.ones(len(cards)), np.zeros(len(cards))
        for place in self._view.sizes:
            if place == ENVELOPE:
                continue
            held, unheld = self._against_hidden(place, cards) if place in self._likelihoods else (1.0, 1.0)
            possible = np.isin(cards + 1, cards_in(notes.unknown(place)))
            some_holder += possible * notes.missing(place) * held / unheld
            all_unheld *= unheld
        odds: NDArray[np.float64] = np.clip(all_unheld * some_holder, _TINY, 1 / _TINY)
        return odds

    def _against_hidden(self, player: str, cards: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """How much likelier the player's lists are if they hold a card, or someone else does, than if it is hidden."""
        states, sizes = self._likelihoods[player], self._view.sizes
        hidden, held, unheld = states[_HIDDEN], states[_HELD], states[_NOT_YET_SEEN] + states[_SEEN]
        elsewhere = len(self._view.cards) - sizes[ENVELOPE] - sizes[player]
        fit = np.log(sizes[ENVELOPE] * hidden + sizes[player] * held + elsewhere * unheld + _TINY).sum(axis=1)
        odds = np.exp(fit - fit.max())
        floor = 1e-12  # no list, however odd, is proof
        as_hidden, as_held, as_unheld = (odds @ each[:, cards] / odds.sum() + floor for each in (hidden, held, unheld))
        return as_held / as_hidden, as_unheld / as_hidden
