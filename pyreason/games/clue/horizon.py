"""Looking past the next answer: how many suggestions are still to come, judged from the odds on the sheet.

A game ends with proof, not with good odds, and what others overhear for me depends on what I know of their hands.
Entropy sees neither. The estimate here is a weighted sum of a few features, fitted to simulated games;
the weights are what the commands at the head of `benchmarks/adviser_strength.py` print.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from pyreason.advice.base import NOTHING
from pyreason.advice.catalogue import Catalogue, Floats
from pyreason.advice.outlook import Best, Forecast, sample_size, sampled, surprise
from pyreason.engine.evaluation import Evaluator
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
        [0.819, -0.051, 0.233, -0.418, 0.568, 0.139, 0.197, 0.039, 0.12, -0.141, 0.023, 0.085],
        [0.972, 0.065, -0.215, -0.555, 0.008, -0.083, 0.037, 0.041, 0.174, -0.069, -0.004, -0.013],
    ],
    "ultimate-detective": [
        [1.028, -0.281, -0.107, 0.154, 0.476, 0.441, 0.35, 0.057, 0.434, -0.341, 0.253, 0.17],
        [0.342, -0.033, 0.272, -0.454, -0.079, -0.04, 0.357, 0.058, -0.087, 0.032, 0.027, -0.12],
    ],
}
_DECK = [6, 6, 9]
_MOST_WEIGHTED = 2_048  # sums over weighted worlds are slow, so more than these are drawn by their weights


def features(odds: Floats, sizes: Sequence[int]) -> Floats:
    """(feature, state) from odds as (place, card, state). The envelope comes first, then the opponents in turn.

    Cards come by category, and `sizes` says how many each has. All features are 0 once the envelope is proved.
    """
    hidden, held = odds[0], odds[1:]
    doubtful = (hidden > NOTHING) & (hidden < 1 - NOTHING)
    holder = held * (doubtful / np.maximum(1 - hidden, NOTHING))
    holder_entropy = surprise(holder).sum(axis=0)
    categories = np.split(hidden, np.cumsum(sizes)[:-1])
    entropies = np.array([surprise(category).sum(axis=0) for category in categories])
    favourites = np.array([category.max(axis=0, initial=0) for category in categories])
    in_doubt = doubtful.any(axis=0)
    found: Floats = np.array(
        [
            in_doubt,
            sum(np.sqrt(each).sum(axis=0) ** 2 for each in categories),  # the candidates; the unlikely count less
            favourites.min(axis=0),  # the odds of the weakest favourite
            favourites.prod(axis=0),  # and of them all
            sum(np.arange(len(each)) @ -np.sort(-each, axis=0) for each in categories),  # the wrong guesses to come
            np.sqrt(abs(entropies)).sum(axis=0),  # steep near 0, since the last doubt takes a suggestion too
            entropies.max(axis=0),  # the hardest category, since a suggestion works on all of them at once
            holder_entropy.sum(axis=0),  # how unsure it is who would hold a candidate
            (hidden * holder_entropy).sum(axis=0),  # and a likely one
            (hidden * (holder > NOTHING).sum(axis=0)).sum(axis=0),  # the hands that a likely one must be missing from
            (held * doubtful).sum(axis=1).max(axis=0),  # the most candidates in one hand
            (held[0] * doubtful).sum(axis=0),  # those with the player who answers first
        ]
    )
    return found * in_doubt


@dataclass
class Horizon:
    """The value of a move in Clue: the suggestions that it is expected to save."""

    weights: Floats
    table: ClueTable
    player: str

    @classmethod
    def of(cls, catalogue: Catalogue, table: ClueTable, player: str) -> "Horizon | None":
        """None for a game unlike those that the weights were fitted to."""
        program, sizes = catalogue.program, list(map(len, table.deck.categories.values()))
        aloud = program.literal("no_card_is_shown") > 0
        fitted = {("first", False): "clue", ("everyone", True): "ultimate-detective"}.get((table.answering, aloud))
        if not fitted or len(table.players) not in PLAYERS or sizes != _DECK or table.table_size:
            return None
        envelope = {literal for (place, _), literal in program.atoms("holds", 2).items() if place == ENVELOPE}
        if envelope != set(map(program.circuit.source, program.secret_atoms.values())):
            return None
        weights = np.linspace(*WEIGHTS[fitted], len(PLAYERS))[PLAYERS.index(len(table.players))]
        # A key that proves the envelope wins the race, before the opponent who receives it can use it.
        weights[0] += predicate_of(catalogue.moves[0])[0] == "ask"
        return cls(weights, table, player)

    def __call__(self, forecast: Forecast) -> Floats:
        left = self.weights @ self.features_of(forecast)
        return forecast.by_move(forecast.odds * (left[0] - left[1:]))

    def features_of(self, forecast: Forecast) -> Floats:
        """Now, and then after each outcome."""
        outlook, places = forecast.outlook, [*map(name_term, (ENVELOPE, *self.table.after(self.player)))]
        column, deck = outlook.worlds.column, self.table.deck.categories.values()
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
        list(part.values())
        for move in events
        for player, _, card in getattr(move, "replies", ())
        if card
        for part in catalogue.answers_to(move_term(move))
        if ("shows", name_term(player), name_term(card)) in part
    ]
    if not choices:
        return deals(size)
    worlds = deals(2 * size)
    true = unpack(Evaluator(catalogue.program, [*chain(*choices)])(worlds), worlds.size)
    logs = -sum(np.log(each.sum(axis=0).clip(1)) for each in np.split(true, np.cumsum([*map(len, choices)])[:-1]))
    worlds = replace(worlds, weights=np.exp(logs - logs.max()) * (1 if worlds.weights is None else worlds.weights))
    return sampled(worlds, size, evenly=worlds.size > _MOST_WEIGHTED)
