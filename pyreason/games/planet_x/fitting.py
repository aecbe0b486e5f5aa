"""Fits the planner's estimate of the time left, from weights of 0: `python -m pyreason.games.planet_x.fitting BOARD`.

Each position's estimate is drawn toward the best that one move ahead promises from there (fitted value iteration).
A round's games are played with the weights of the round before, and now and then with a move that is not the best.
"""

from argparse import ArgumentParser
from copy import copy
from typing import Any

import numpy as np

from pyreason.engine.rules.files import shipped_rules
from pyreason.games.planet_x.catalogue import Floats
from pyreason.games.planet_x.game import BOARDS, PlanetX
from pyreason.games.planet_x.host import PlanetHost
from pyreason.games.planet_x.maker import make_puzzle
from pyreason.games.planet_x.outlook import first_of_each
from pyreason.games.planet_x.planner import Planner
from pyreason.games.planet_x.strategies import Advised
from pyreason.games.planet_x.view import View
from pyreason.logs.header import Field, Header
from pyreason.logs.lines import Line
from pyreason.play.host import Seeds

ROUNDS = (10, 30, 100, 150, 150)
"""The games in each. The first ones are long, and poor examples."""
_HANDICAPS = (0, 0, 4, 4, 8)
_EXPLORING, _RIDGE, _SWEEPS = 0.2, 0.3, 60


class _Learner(Advised):
    """Keeps an example of each position: its features, and for each move its cost and the features to expect."""

    def __init__(self, planner: Planner, examples: list[tuple[Floats, Floats, Floats]]) -> None:
        super().__init__()
        self._planner, self._examples = planner, examples

    def bets(self, view: View) -> list[Any]:
        return []

    def move(self, view: View) -> Any:
        outlook, situation = self.hunches(view).outlook, view.situation
        moves, _, _, odds, doubts, helps = self._planner.outcomes(outlook, situation, view.allowed)
        starts, unsolved = first_of_each(moves), len(outlook.starts) > 1
        features = (doubts[:, :, None] * helps[:, None, :]).reshape(len(moves), -1)
        costs = np.add.reduceat(odds * view.catalogue.costs[moves], starts) * unsolved
        self._examples.append((self._as_left(view), costs, np.add.reduceat(odds[:, None] * features, starts)))
        plans = self._planner.rank(outlook, situation, view.allowed, 12 if view.random.random() < _EXPLORING else 1)
        return view.entry(view.random.choice(plans).move)

    def _as_left(self, view: View) -> Floats:
        """The features of the position as the last move left it, before any conference that came next."""
        steps = view.seat.steps
        last = max((at for at, step in enumerate(steps) if step.decision == "move" and step.player), default=len(steps))
        earlier = copy(view.seat)
        earlier.steps = steps[: last + 1]
        view = View(view.catalogue, {earlier.player: view.player}, earlier)
        return np.outer(self.hunches(view).outlook.doubts(), view.situation.helps()).ravel()


def fit(board: str, seed: int, rounds: tuple[int, ...] = ROUNDS) -> Floats:
    game = PlanetX("planet-x", Header([Field("board", board, Line(1, ""))]), shipped_rules(PlanetX.rule_file))
    host = PlanetHost(game, ["me"])
    weights, examples = np.zeros((6, 5)), list[tuple[Floats, Floats, Floats]]()
    for number, games in enumerate(rounds):
        learner = _Learner(Planner(host.catalogue, 1, weights), examples)
        for deal in range(games):
            luck = Seeds(seed, deal).random("fitting", number)
            host.play_on(host.begin(make_puzzle(host.catalogue, luck), [luck], [luck.choice(_HANDICAPS)]), [learner])
        features, costs, expected = zip(*examples, strict=True)
        starts, known = np.cumsum([0, *map(len, costs[:-1])]), np.array(features)
        regression = np.linalg.solve(known.T @ known + _RIDGE * np.eye(weights.size), known.T)
        spent, following, flat = np.concatenate(costs), np.concatenate(expected), weights.ravel()
        for _ in range(_SWEEPS):
            flat = (flat + regression @ np.minimum.reduceat(spent + following @ flat, starts)) / 2
        weights = flat.reshape(weights.shape)
    return weights


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("board", choices=BOARDS, type=str.lower)
    parser.add_argument("--seed", type=int, default=0)
    for row in fit(**vars(parser.parse_args())):
        print(f"{row.round(3).tolist()},")
