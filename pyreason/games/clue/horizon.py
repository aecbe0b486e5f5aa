"""Looking past the next answer: how many suggestions are still to come, judged from the odds on the sheet.

A game ends with proof, not with good odds, and what others overhear for me depends on what I know of their hands.
Entropy sees neither. The estimate here is a weighted sum of a few features, fitted to simulated games;
the weights come from the commands at the head of `benchmarks/adviser_strength.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyreason.advice.base import NOTHING
from pyreason.advice.catalogue import Catalogue, Floats
from pyreason.advice.outlook import Best, Forecast, sample_size, sampled, surprise
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import name_term
from pyreason.engine.worlds import Worlds, unpack
from pyreason.games.clue.events import ClueEvent, move_term
from pyreason.games.clue.table import ENVELOPE, ClueTable

KEY_PRICE = 0.45
"""The score that a question must reach. The key goes to an opponent, and a later question may end the game."""
PLAYERS = range(3, 7)
# In the order of `features`, the weights at the smallest and the largest table. Those between are interpolated.
WEIGHTS = {
    "clue": [
        [0.696, 0.125, 0.068, -0.105, -0.135, 0.018, 0.274, 0.027, 0.01, 0.002, -0.021, 0.099],
        [1.0, 0.065, -0.002, 0.038, -0.8, -0.082, -0.07, 0.047, 0.025, -0.017, 0.022, 0.053],
    ],
    "ultimate-detective": [
        [1.115, -0.17, -0.136, -0.187, -0.727, -0.182, 0.436, 0.085, 0.017, 0.004, 0.287, 0.23],
        [0.756, 0.099, 0.133, 0.039, -0.344, -0.29, -0.264, 0.05, -0.006, -0.017, -0.066, -0.076],
    ],
}
_DECK = [6, 6, 9]
_MOST_WEIGHTED = 2_048  # sums over weighted worlds are slow, so more than these are drawn by their weights


def features(odds: Floats, sizes: Sequence[int]) -> Floats:
    """(feature, state) from odds as (place, card, state). The envelope comes first, then the opponents in turn.

    Cards come by category, and `sizes` says how many each has. All features are 0 once the envelope is proved.
    """
    hidden = odds[0]
    cuts = np.cumsum(sizes)[:-1]
    doubtful = (hidden > NOTHING) & (hidden < 1 - NOTHING)
    held = odds[1:] * doubtful
    categories = np.split(hidden, cuts)
    entropies = np.add.reduceat(surprise(hidden), [0, *cuts])
    holders = np.add.reduceat(surprise(held / np.maximum(1 - hidden, NOTHING)).sum(axis=0), [0, *cuts])
    favourites = np.maximum.reduceat(hidden, [0, *cuts])
    hands = held.sum(axis=1)
    found: Floats = np.array(
        [
            doubtful.any(axis=0),
            (entropies**2).sum(axis=0),  # a suggestion works on all categories at once, so the hardest counts most
            entropies.max(axis=0),
            entropies.min(axis=0),
            favourites.min(axis=0),  # the odds of the weakest favourite
            favourites.prod(axis=0),  # and of them all
            sum(np.arange(len(each)) @ -np.sort(-each, axis=0) for each in categories),  # the wrong guesses to come
            holders.sum(axis=0),  # how unsure it is who would hold a candidate
            holders.max(axis=0),
            (hands**2).sum(axis=0),  # of two candidates in one hand, only one is shown
            hands.max(axis=0),
            hands[0],  # the candidates with the player who answers first
        ]
    )
    found *= doubtful.any(axis=0)
    return found


@dataclass
class Horizon:
    """The value of a move in Clue: the suggestions that it is expected to save."""

    weights: Floats
    table: ClueTable
    player: str

    @classmethod
    def of(cls, catalogue: Catalogue, table: ClueTable, player: str) -> "Horizon | None":
        """None for a game unlike those that the weights were fitted to."""
        program = catalogue.program
        sizes = list(map(len, table.deck.categories.values()))
        aloud = program.literal("no_card_is_shown") > 0
        fitted = {("first", False): "clue", ("everyone", True): "ultimate-detective"}.get((table.answering, aloud))
        if not fitted or len(table.players) not in PLAYERS or sizes != _DECK or table.table_size:
            return None
        envelope = {literal for (place, _), literal in program.atoms("holds", 2).items() if place == ENVELOPE}
        if envelope != set(map(program.circuit.source, program.secret_atoms.values())):
            return None
        smallest, largest = WEIGHTS[fitted]
        weights = np.linspace(smallest, largest, len(PLAYERS))[PLAYERS.index(len(table.players))]
        # A key that proves the envelope wins the race, before the opponent who receives it can use it.
        weights[0] += predicate_of(catalogue.moves[0])[0] == "ask"
        return cls(weights, table, player)

    def __call__(self, forecast: Forecast) -> Floats:
        left = self.weights @ self.features_of(forecast)
        return forecast.by_move(forecast.odds * (left[0] - left[1:]))

    def features_of(self, forecast: Forecast) -> Floats:
        """Now, and then after each outcome."""
        outlook = forecast.outlook
        places = [*map(name_term, (ENVELOPE, *self.table.after(self.player)))]
        column = outlook.worlds.column
        deck = self.table.deck.categories.values()
        # Only cards that may be in the envelope count, and most of their cells are settled.
        piles = [[card for card in map(name_term, pile) if column(("holds", ENVELOPE, card)).any()] for pile in deck]
        cells = np.array([column(("holds", place, card)) for place in places for pile in piles for card in pile])
        odds = outlook.odds_of_both(cells, outlook.possible[None]).repeat(1 + len(forecast.odds), axis=1)
        unsettled = (odds[:, 0] > 0) & (odds[:, 0] < 1 - NOTHING)
        odds[unsettled, 1:] = forecast.after(cells[unsettled])
        return features(odds.reshape(len(places), -1, odds.shape[1]), list(map(len, piles)))


def worth_a_key(best: Best, price: float = KEY_PRICE) -> list[int]:
    """Those of the questions that are better than keeping the key. Bits have no price, so any will do."""
    return [move for move, score in best.scores.items() if score > price * isinstance(best.value, Horizon) + NOTHING]


def likely_deals(catalogue: Catalogue, deals: Callable[[int], Worlds], events: Iterable[ClueEvent]) -> Worlds:
    """`deals(n)` gives all that fit the log, or n drawn by the sheet's odds.

    The sheet counts every deal that fits alike. But a player who held two of the cards named would have shown this one
    only half of the time, so a deal is weighed here by the chance of the cards that were shown. The look-ahead
    counts on that evidence from each answer, and would seek it again and again if it were then forgotten.
    """
    size = sample_size(catalogue)
    choices = [
        part.values()
        for move in events
        for player, _, card in getattr(move, "replies", ())
        if card
        for part in catalogue.answers_to(move_term(move))
        if ("shows", name_term(player), name_term(card)) in part
    ]
    if not choices:
        return deals(size)
    worlds = deals(2 * size)
    options = [unpack(catalogue.columns(each, worlds), worlds.size).sum(axis=0) for each in choices]
    logs = -np.log(np.maximum(options, 1)).sum(axis=0)
    worlds = replace(worlds, weights=np.exp(logs - logs.max()) * (1 if worlds.weights is None else worlds.weights))
    return sampled(worlds, size, evenly=worlds.size > _MOST_WEIGHTED)
