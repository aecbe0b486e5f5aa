"""Looking past the next answer: how many suggestions are still to come, judged from the odds on the sheet.

A game ends with proof, not with good odds, and what others overhear for me depends on what I know of their hands.
Entropy sees neither. The estimate here is a weighted sum of a few features, fitted to simulated games;
the weights come from the commands at the head of `benchmarks/adviser_strength.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyreason.advice.base import NOTHING
from pyreason.advice.catalogue import Catalogue
from pyreason.advice.outlook import Best, Forecast, sample_size, sampled, surprise
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import name_term
from pyreason.engine.worlds import Floats, Worlds, unpack
from pyreason.games.clue.events import ClueEvent, move_term
from pyreason.games.clue.table import ENVELOPE, ClueTable

KEY_PRICE = 0.45
"""The score that a question must reach. The key goes to an opponent, and a later question may end the game."""
PLAYERS = range(3, 7)
# A row has a weight for each of `features`. The rows run from the smallest table to the largest: see `shares`.
# Where everyone answers, three players are too unlike six for two rows to serve.
WEIGHTS = {
    "clue": [
        [0.263, -0.087, 1.269, 0.035, -0.179, -0.117, 0.141, 0.063, 0.11],
        [-0.071, -0.563, 1.416, 0.057, -0.066, 0.009, 0.149, 0.035, 0.071],
    ],
    "ultimate-detective": [
        [0.049, -0.134, 1.458, 0.016, -0.207, -0.031, 0.256, 0.036, 0.059],
        [-0.061, -0.576, 1.774, 0.057, -0.245, -0.069, 0.158, 0.082, 0.013],
        [-0.209, -0.671, 1.609, 0.062, -0.158, -0.092, 0.121, 0.095, 0.003],
        [-0.053, -0.263, 0.765, 0.019, -0.012, -0.008, 0.085, 0.012, 0.022],
    ],
}
_DECK = [6, 6, 9]
_MOST_WEIGHTED = 2_048  # sums over weighted worlds are slow, so more than these are drawn by their weights


def features(odds: Floats, sizes: Sequence[int]) -> Floats:
    """(feature, state) from odds as (place, card, state). The envelope comes first, then the opponents in turn.

    Cards come by category, and `sizes` says how many each has. All features are 0 once the envelope is proved.
    """
    doubtful = (odds[0] > NOTHING) & (odds[0] < 1 - NOTHING)
    hidden = odds[0] * doubtful
    held = odds[1:] * doubtful
    cuts = np.cumsum(sizes)[:-1]
    doubts = surprise(hidden)  # each candidate's part in the entropy of its category
    holders = held / (1 - hidden)  # who holds a candidate, if it is not in the envelope
    entropies = np.add.reduceat(doubts, [0, *cuts])
    # The wrong guesses to expect in each category, if its likeliest cards are tried first.
    guesses = np.array([np.arange(len(each)) @ -np.sort(-each, axis=0) for each in np.split(hidden, cuts)])
    return np.array(
        [
            doubtful.any(axis=0),
            guesses.sum(axis=0),
            np.sqrt(guesses.sum(axis=0)),
            (guesses**2).sum(axis=0),  # a suggestion works on all categories at once, so the hardest counts most
            np.sqrt(entropies).sum(axis=0),  # the root is steep near 0, as the last doubt still takes a move
            entropies.min(axis=0),
            (surprise(holders).sum(axis=0) * doubts).sum(axis=0),  # how unsure it is who would hold the candidates
            ((holders * doubts).sum(axis=1) ** 2).sum(axis=0),  # of two candidates in one hand, only one is shown
            held[0].sum(axis=0),  # the candidates with the player who answers first
        ]
    )


def shares(players: int, rows: int) -> Floats:
    """How much each row of weights counts at this table. A table between two rows is interpolated."""
    place = np.linspace(0, rows - 1, len(PLAYERS))[PLAYERS.index(players)]
    return np.array([max(0, 1 - abs(row - place)) for row in range(rows)])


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
        weights = shares(len(table.players), len(WEIGHTS[fitted])) @ WEIGHTS[fitted]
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
