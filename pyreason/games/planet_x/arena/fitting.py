"""Fits the adviser's estimate of the time left to its own games. Run it with `python -m` and a board's name.

Each position's estimate is drawn toward the best that one move ahead promises from there (fitted value iteration).
The games are played with the weights of the round before, and now and then with a move that is not the best.
"""

from argparse import ArgumentParser
from random import Random
from typing import NamedTuple

import numpy as np

from pyreason.engine.rules.files import shipped_rules
from pyreason.games.planet_x.advice import estimate
from pyreason.games.planet_x.advice.belief import Belief
from pyreason.games.planet_x.advice.catalogue import Floats, catalogue_of
from pyreason.games.planet_x.advice.outlook import Outlook
from pyreason.games.planet_x.advice.planner import Planner
from pyreason.games.planet_x.advice.situation import Situation
from pyreason.games.planet_x.arena.maker import make_puzzle
from pyreason.games.planet_x.arena.table import Table
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import ALONE, Action, Conference
from pyreason.games.planet_x.facts import action_of
from pyreason.games.planet_x.game import BOARDS, PlanetX
from pyreason.logs.header import Field, Header
from pyreason.logs.lines import Line

_EXPLORING = 0.2
_RIDGE = 0.3


class Example(NamedTuple):
    features: Floats
    """Of a position as the last move left it, before any conference that came next."""
    costs: Floats
    """For each move from there."""
    expected: Floats
    """(move, feature)."""


def fit(game: PlanetX, rounds: int, games: int) -> Floats:
    catalogue = catalogue_of(game)
    weights = estimate.WEIGHTS[catalogue.board.name]
    examples: list[Example] = []
    for round_ in range(rounds):
        planner = Planner(catalogue, depth=1, weights=weights)
        for number in range(games):
            examples += _examples(game, planner, Random(f"fitting/{round_}/{number}"))
        weights = solve(examples, weights)
    return weights


def solve(examples: list[Example], weights: Floats) -> Floats:
    features = np.array([example.features for example in examples])
    costs, expected = (np.concatenate([example[part] for example in examples]) for part in (1, 2))
    starts = np.cumsum([0] + [len(example.costs) for example in examples[:-1]])
    regression = np.linalg.solve(features.T @ features + _RIDGE * np.eye(weights.size), features.T)
    flat = weights.ravel()
    for _ in range(60):
        flat = (flat + regression @ np.minimum.reduceat(costs + expected @ flat, starts)) / 2
    return flat.reshape(weights.shape)


def _examples(game: PlanetX, planner: Planner, random: Random) -> list[Example]:
    catalogue, rulebook = planner.catalogue, planner.catalogue.rulebook
    table = Table(game, make_puzzle(catalogue, random), [ALONE], [random.choice((0, 0, 4, 4, 8))], [random])
    view, examples = table.views[0], []
    while decision := table.decision():
        if decision.kind != "move":
            table.apply([])
            continue
        outlook, situation = Belief(catalogue, ALONE, view.events, view.maps).outlook, view.situation
        outcomes = planner.outcomes(outlook, situation, view.standing.allowed)
        starts = np.flatnonzero(np.diff(outcomes.moves, prepend=-1))
        features = (outcomes.doubts[:, :, None] * outcomes.helps[:, None, :]).reshape(len(outcomes.moves), -1)
        costs = np.add.reduceat(outcomes.odds * rulebook.costs[outcomes.moves], starts)
        expected = np.add.reduceat(outcomes.odds[:, None] * features, starts)
        if len(outlook.starts) == 1:
            costs, expected = np.zeros(1), np.zeros((1, features.shape[1]))
        examples.append(Example(_features_before_conferences(view, outlook), costs, expected))
        plans = planner.rank(outlook, situation, view.standing.allowed, 12 if random.random() < _EXPLORING else 1)
        table.apply(action_of(random.choice(plans).move, ALONE))
    return examples


def _features_before_conferences(view: View, outlook: Outlook) -> Floats:
    events = view.events
    last_move = max((place for place, event in enumerate(events) if isinstance(event, Action)), default=len(events))
    if any(isinstance(event, Conference) for event in events[last_move:]):
        events = events[: last_move + 1]
        outlook = Belief(
            view.catalogue, ALONE, events, view.catalogue.narrowed(view.catalogue.all_maps, events)
        ).outlook
    return np.outer(outlook.doubts(), estimate.helps(Situation.of(view.turn, events, view.catalogue.board))).ravel()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("board", choices=BOARDS, type=str.lower)
    board = parser.parse_args().board
    header = Header([Field("board", board, Line(1, f"board: {board}"))])
    game = PlanetX("planet-x", header, shipped_rules(PlanetX.rule_file))
    for row in fit(game, rounds=3, games=100):
        print(f"{row.round(3).tolist()},")


if __name__ == "__main__":
    main()
