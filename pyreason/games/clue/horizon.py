"""Looking past the next answer: how many suggestions are still to come, judged from the odds on the sheet.

A game ends with proof, not with good odds, and what others overhear for me depends on what I know of their hands.
Entropy sees neither. The estimate here is a weighted sum of a few features, fitted to simulated games;
the weights are what the commands at the head of `benchmarks/adviser_strength.py` print.
"""

from collections.abc import Sequence

import numpy as np

from pyreason.advice.catalogue import Floats, Forecast
from pyreason.advice.outlook import surprise
from pyreason.engine.ground.program import Program
from pyreason.engine.terms import name_term
from pyreason.engine.worlds import Worlds
from pyreason.games.clue.table import ENVELOPE, ClueTable

PLAYERS = (3, 6)
# In the order of `features`, the weights at the smallest and the largest table. Those between are interpolated.
WEIGHTS = {
    "clue": (
        (-0.481, -0.051, 0.233, -0.418, 0.568, 0.139, 0.197, 0.039, 0.12, -0.141, 0.023, 0.085),
        (-0.397, 0.065, -0.215, -0.555, 0.008, -0.083, 0.037, 0.041, 0.174, -0.069, -0.004, -0.013),
    ),
    "ultimate-detective": (
        (-0.232, -0.281, -0.107, 0.154, 0.476, 0.441, 0.35, 0.057, 0.434, -0.341, 0.253, 0.17),
        (-0.061, -0.033, 0.272, -0.454, -0.079, -0.04, 0.357, 0.058, -0.087, 0.032, 0.027, -0.12),
    ),
}
_DECK = [6, 6, 9]
_NEARLY = 1e-9


def features(odds: Floats, sizes: Sequence[int]) -> Floats:
    """(feature, state) from odds as (place, card, state). The envelope comes first, then the opponents in turn.

    Cards come by category, and `sizes` says how many each has.
    """
    hidden, held = odds[0], odds[1:]
    doubtful = (hidden > _NEARLY) & (hidden < 1 - _NEARLY)
    holder = held * (doubtful / np.maximum(1 - hidden, _NEARLY))
    holder_entropy = surprise(holder).sum(axis=0)
    categories = np.split(hidden, np.cumsum(sizes)[:-1])
    entropies = np.array([surprise(category).sum(axis=0) for category in categories])
    favourites = np.array([category.max(axis=0, initial=0) for category in categories])
    return np.array(
        [
            ~doubtful.any(axis=0),  # the envelope is proved
            sum(
                np.sqrt(each).sum(axis=0) ** 2 for each in categories
            ),  # the candidates, of which the unlikely count less
            favourites.min(axis=0),  # the odds of the weakest favourite
            favourites.prod(axis=0),  # and of them all
            sum(np.arange(len(each)) @ -np.sort(-each, axis=0) for each in categories),  # the wrong guesses to come
            np.sqrt(abs(entropies)).sum(axis=0),  # steep near 0, since the last doubt takes a suggestion too
            entropies.max(axis=0),  # the hardest category, since a suggestion works on all of them at once
            holder_entropy.sum(axis=0),  # how unsure it is who would hold a candidate
            (hidden * holder_entropy).sum(axis=0),  # and a likely one
            (hidden * (holder > _NEARLY).sum(axis=0)).sum(axis=0),  # the hands that a likely one must be missing from
            (held * doubtful).sum(axis=1).max(axis=0),  # the most candidates in one hand
            (held[0] * doubtful).sum(axis=0),  # those with the player who answers first
        ]
    )


class Horizon:
    def __init__(self, weights: Floats, table: ClueTable, player: str) -> None:
        self.weights = weights
        self._table, self._player, self._places = table, player, (ENVELOPE, *table.after(player))

    @classmethod
    def of(cls, program: Program, table: ClueTable, player: str) -> "Horizon | None":
        """None for a game unlike those that the weights were fitted to."""
        aloud = bool(program.literal("no_card_is_shown") > 0)
        fitted = {("first", False): "clue", ("everyone", True): "ultimate-detective"}.get((table.answering, aloud))
        share = (len(table.players) - PLAYERS[0]) / (PLAYERS[1] - PLAYERS[0])
        sizes = [len(cards) for cards in table.deck.categories.values()]
        secret = {program.circuit.source(literal) for literal in program.secret_atoms.values()}
        envelope = {literal for (place, _), literal in program.atoms("holds", 2).items() if place == ENVELOPE}
        if not (fitted and 0 <= share <= 1 and sizes == _DECK and not table.table_size and secret == envelope):
            return None
        smallest, largest = np.array(WEIGHTS[fitted])
        return cls(smallest + share * (largest - smallest), table, player)

    def for_keys(self) -> "Horizon":
        """A key that proves the envelope wins the race, before the opponent who receives it can use it."""
        weights = self.weights.copy()
        weights[0] -= 1
        return Horizon(weights, self._table, self._player)

    def saved_by(self, forecast: Forecast) -> Floats:
        """The suggestions that each move is expected to save."""
        before, after = self.features_of(forecast)
        return forecast.by_move(forecast.odds * (self.weights @ (before - after)))

    def features_of(self, forecast: Forecast) -> tuple[Floats, Floats]:
        """Now, and after each outcome."""
        worlds = forecast.worlds
        # Only cards that may be in the envelope count, and most of their cells are settled.
        candidates = [self._candidates(worlds, cards) for cards in self._table.deck.categories.values()]
        cards = [card for category in candidates for card in category]
        cells = [("holds", name_term(place), name_term(card)) for place in self._places for card in cards]
        columns = np.array([worlds.column(cell) for cell in cells])
        before = worlds.odds(columns)
        unsettled = (before > 0) & (before < 1 - _NEARLY)
        after = np.repeat(before[:, None], len(forecast.odds), axis=1)
        after[unsettled] = forecast.after(columns[unsettled])
        shape, sizes = (len(self._places), len(cards), -1), [len(category) for category in candidates]
        return features(before.reshape(shape), sizes), features(after.reshape(shape), sizes)

    @staticmethod
    def _candidates(worlds: Worlds, cards: Sequence[str]) -> list[str]:
        return [card for card in cards if worlds.column(("holds", ENVELOPE, name_term(card))).any()]
