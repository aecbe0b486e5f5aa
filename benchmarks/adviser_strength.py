"""How many suggestions the adviser needs, and the fit of its look-ahead. Too slow for `make bench`, so run on demand:

    python -m benchmarks.adviser_strength measure --games 120 --seed 1
    python -m benchmarks.adviser_strength fit --games 96 --seed 2
    python -m benchmarks.adviser_strength fit --game ultimate-detective --games 60 --seed 2

One player follows the adviser, from every seat in turn, with no board. The others suggest at random, show a random card
and never accuse. The count is that player's own suggestions until the envelope is proved.
"""

from argparse import ArgumentParser
from typing import NamedTuple

import numpy as np

import pyreason
from pyreason.advice.catalogue import Floats
from pyreason.advice.outlook import Outlook, sample_size
from pyreason.games.clue.events import Cards
from pyreason.games.clue.horizon import PLAYERS, WEIGHTS
from pyreason.games.clue.moves import suggestions
from pyreason.games.clue.ranking import rank
from pyreason.games.clue.strategies import ClueAdviser
from pyreason.games.clue.view import View

WAYS = ("entropy", "unweighed", "adviser")
"""One move ahead; looking further, but not weighing the cards that were shown; and both."""
TABLES = range(PLAYERS[0], PLAYERS[1] + 1)
_TABLE = {"clue": {}, "ultimate-detective": {"setup": "answers: everyone\n", "program": "no_card_is_shown."}}
_ROUNDS, _LAMBDA, _RIDGE = 3, 0.5, 0.5


class Suggested(NamedTuple):
    expected: Floats
    """The mean features after the answer."""
    reached: Floats
    """Those after the answer that came."""


Game = tuple[int, list[Suggested]]
"""The number of players, and the adviser's suggestions."""


def _at_table(weights: Floats, players: int) -> Floats:
    return weights[0] + (players - PLAYERS[0]) / (PLAYERS[1] - PLAYERS[0]) * (weights[1] - weights[0])


def play(game: str, players: int, count: int, seed: int, way: str, weights: Floats | None = None) -> list[Game]:
    """With the shipped weights, unless others are given."""
    games: list[Game] = []

    class Recorded(ClueAdviser):
        pending = None

        def move(self, view: View) -> Cards:
            if not any(event.player == view.me for event in view.events):
                games.append((players, []))
            moves = suggestions(view.host.table, view.me)
            outlook, horizon = self.outlook(view, moves)
            if way == "unweighed":
                outlook = Outlook(outlook.catalogue, view.seat.belief.worlds(sample_size(outlook.catalogue)))
            if weights is not None:
                horizon.weights = _at_table(weights, players)
            order = view.random.sample(range(len(moves)), len(moves))
            best = rank(outlook, None if way == "entropy" else horizon, order, 1).moves[0]
            forecast = outlook.forecast([best])
            self.pending = outlook.catalogue, forecast, horizon.features_of(forecast)[1]
            return moves[best].cards

        def accuse(self, view: View) -> Cards | None:
            if self.pending:
                (catalogue, forecast, after), answer = self.pending, view.seat.steps[-1].answer
                told = {answer} if answer[0] else set(answer[1:])
                came = forecast.odds * [set(catalogue.answer(each)) == told for each in forecast.answers]
                odds = came / came.sum() if came.any() else forecast.odds  # a sample may lack a rare answer
                games[-1][1].append(Suggested(after @ forecast.odds, after @ odds))
            self.pending = None
            return super().accuse(view)

    seats = [Recorded, *["random:accuse=false:show=random"] * (players - 1)]
    pyreason.simulate("clue", seats, count, seed * 10 + players, rotate=True, workers=1, **_TABLE[game])
    return games + [(players, [])] * (count - len(games))  # what the others ask may prove the envelope first


def fit(games: list[Game]) -> Floats:
    """The weights at the smallest and the largest table, by least-squares TD(λ), with the answers' luck taken out."""
    rows = [(players, step, step is steps[-1]) for players, steps in games for step in steps]
    sizes = np.array([players for players, _, _ in rows])[:, None]
    share = (sizes - PLAYERS[0]) / (PLAYERS[1] - PLAYERS[0])
    expected, reached = (
        np.hstack([features * (1 - share), features * share, sizes == np.array(TABLES)])
        for features in np.array([step for _, step, _ in rows]).transpose(1, 0, 2)
    )
    goes_on = np.array([not last for _, _, last in rows])
    traces = reached.copy()
    for at in np.flatnonzero(goes_on):
        traces[at + 1] += _LAMBDA * traces[at]
    change = reached - goes_on[:, None] * np.roll(expected, -1, axis=0)
    weights = np.linalg.solve(traces.T @ change + _RIDGE * np.eye(reached.shape[1]), traces.T @ goes_on)
    return weights[: -len(TABLES)].reshape(2, -1)


def fitted(game: str, count: int, seed: int) -> Floats:
    """Policy iteration from nothing: the first games are played one move ahead, and the next by the fit to those."""
    weights, later = fit([each for size in TABLES for each in play(game, size, count // 2, seed, "entropy")]), []
    for number in range(1, _ROUNDS + 1):
        later += [each for size in TABLES for each in play(game, size, count, seed + 1000 * number, "adviser", weights)]
        weights = fit(later)
    return weights


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=("measure", "fit"))
    parser.add_argument("--game", choices=list(WEIGHTS), default="clue")
    parser.add_argument("--games", type=int, default=120, help="for each size of table, and each round of a fit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    arguments = parser.parse_args()
    game, count, seed = arguments.game, arguments.games, arguments.seed
    if arguments.job == "fit":
        print(fitted(game, count, seed).round(3).tolist())
        return

    def figures(players: int, steps: list[Suggested]) -> tuple[int, float]:
        """The count, and the same less the luck of the answers, which is a control variate."""
        weights = _at_table(np.array(WEIGHTS[game]), players)
        return len(steps), len(steps) - sum(weights @ (step.reached - step.expected) for step in steps)

    print(f"| way | {' | '.join(f'{players} players' for players in TABLES)} | mean | with luck taken out |")
    print("|---" * (len(TABLES) + 3) + "|", flush=True)
    for way in arguments.ways:
        found = np.array([[figures(*each) for each in play(game, size, count, seed, way)] for size in TABLES])
        margins = 1.96 * np.sqrt(found.var(axis=1, ddof=1).mean(axis=0) / found[..., 0].size)
        means = [f"{mean:.2f} ± {margin:.2f}" for mean, margin in zip(found.mean(axis=(0, 1)), margins, strict=True)]
        print(
            f"| {way} | {' | '.join([*(f'{mean:.2f}' for mean in found[..., 0].mean(axis=1)), *means])} |", flush=True
        )


if __name__ == "__main__":
    main()
