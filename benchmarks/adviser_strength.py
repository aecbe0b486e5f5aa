"""How long the advisers of Clue and Planet X take to find the secret, and the fit of their value functions.

Too slow for `make bench`, so run on demand. The shipped weights come from the first four commands:

    python -m benchmarks.adviser_strength fit clue
    python -m benchmarks.adviser_strength fit ultimate-detective
    python -m benchmarks.adviser_strength fit standard
    python -m benchmarks.adviser_strength fit expert
    python -m benchmarks.adviser_strength measure clue --games 400 --seed 7001

In Clue one player follows the adviser, from every seat in turn, with no board. The others suggest at random, show a
random card and never accuse. The count is that player's own suggestions until the envelope is proved. On a board of
Planet X the adviser plays alone, and the count is the time at which it begins the right locate.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import pyreason
from pyreason.engine.worlds import Floats
from pyreason.games.clue import horizon
from pyreason.games.clue.events import Cards
from pyreason.games.clue.moves import suggestions
from pyreason.games.clue.strategies import ClueAdviser
from pyreason.games.clue.view import View as ClueView
from pyreason.games.planet_x import planner
from pyreason.games.planet_x.strategies import Advised
from pyreason.games.planet_x.view import View as PlanetView

_LAMBDA, _RIDGE, _SWEEPS = 0.5, 0.5, 10
_MOVES_KEPT, _EXPLORING = 12, 0.2


class Choice(NamedTuple):
    """One of the adviser's moves. Features are those of a position just after its own move, and 0 at the end."""

    costs: Floats
    """Of the best few moves. The one that was made comes first."""
    expected: Floats
    """For each of those, the mean features after its answer."""
    reached: Floats
    """The features after the answer that came."""


Game = list[Choice]


def fit(games: list[Game], weights: Floats) -> Floats:
    """Least-squares policy iteration (Lagoudakis and Parr), with eligibility traces.

    A position's estimate is drawn toward what the best of the next moves promises. That is a mean over its answers, so
    their luck adds no noise.
    """
    steps = [(each, following) for game in games for each, following in zip(game, [*game[1:], None], strict=False)]
    reached = np.array([each.reached for each, _ in steps])
    traces, going_on = reached.copy(), [at for at, (_, following) in enumerate(steps) if following]
    for at in going_on:
        traces[at + 1] += _LAMBDA * traces[at]
    for _ in range(_SWEEPS):
        costs, expected = np.zeros(len(steps)), np.zeros(reached.shape)
        for at in going_on:
            own_costs, own, _ = steps[at][1]
            best = np.argmin(own_costs + own @ weights)
            costs[at], expected[at] = own_costs[best], own[best]
        system = traces.T @ (reached - expected) + _RIDGE * np.eye(len(weights))
        weights = np.linalg.solve(system, traces.T @ costs)
    return weights


def play_clue(game: str, players: int, count: int, seed: int, weights: Floats, learning: bool = False) -> list[Game]:
    """The rows of weights come one after another, and so the features are repeated for each row."""
    games: list[Game] = []
    shares = horizon.shares(players, len(horizon.WEIGHTS[game]))

    class Recorded(ClueAdviser):
        pending = None

        def move(self, view: ClueView) -> Cards:
            if not any(event.player == view.me for event in view.events):
                games.append([])
            moves = suggestions(view.host.table, view.me)
            outlook, value = self.outlook(view, moves)
            value.weights = shares @ weights.reshape(len(shares), -1)
            order = dict.fromkeys(view.random.sample(range(len(moves)), len(moves)), 1)
            scores = outlook.best(order, len(moves) if outlook.size < 1000 else 24, value).scores
            unlike = list({round(score, 9): move for move, score in reversed(scores.items())}.values())[::-1]
            best = unlike[: _MOVES_KEPT if learning else 1]
            if not learning:
                # A move is chosen partly for its luck in the sample, which would flatter the control variate.
                outlook, _ = self.outlook(view, moves)
            forecast = outlook.forecast(best)
            self.pending = forecast, np.kron(shares, value.features_of(forecast).T[1:])
            return moves[best[0]].cards

        def accuse(self, view: ClueView) -> Cards | None:
            if self.pending:
                (forecast, features), answer = self.pending, view.seat.steps[-1].answer
                told = {answer} if answer[0] else set(answer[1:])
                came = [set(forecast.answer(at)) == told for at in range(len(features))]
                costs = np.ones(forecast.moves[-1] + 1)
                games[-1].append(_choice(costs, forecast.moves, forecast.odds, features, came))
            self.pending = None
            return super().accuse(view)

    seats = [Recorded, *["random:accuse=false:show=random"] * (players - 1)]
    aloud = {"setup": "answers: everyone\n", "program": "no_card_is_shown."} if game != "clue" else {}
    pyreason.simulate("clue", seats, count, seed * 10 + players, rotate=True, workers=1, **aloud)
    return games + [[]] * (count - len(games))  # what the others ask may prove the envelope first


def play_planet_x(board: str, facts: int, count: int, seed: int, weights: Floats, learning: bool = False) -> list[Game]:
    """A learner looks one move ahead, and now and then makes a move that is not the best."""
    games: list[Game] = []

    class Recorded(Advised):
        pending = None

        def bets(self, view: PlanetView) -> list[Any]:
            return []

        def move(self, view: PlanetView) -> Any:
            catalogue, outlook = view.catalogue, self.hunches(view).outlook
            if self.pending and view.turn.time:
                made, outcomes, *parts = self.pending
                answer = next(step.answer for step in reversed(view.seat.steps) if step.move == made)
                came = [
                    catalogue.questions.moves[question] == ("clue", answer) or outcomes.forecast.answer(at) == [answer]
                    for at, question in enumerate(outcomes.questions)
                ]
                games[-1].append(_choice(*parts, came))
            else:
                games.append([])
            search = planner.Planner(catalogue, 1 if learning else 2, weights.reshape(6, -1))
            best = list(search.rank(outlook, view.situation, view.allowed, _MOVES_KEPT if learning else 1))
            if learning and view.random.random() < _EXPLORING:
                view.random.shuffle(best)
            outcomes = search.outcomes(outlook, view.situation, np.isin(range(len(catalogue.moves)), best))
            places = np.array([best.index(move) for move in outcomes.moves])
            features = (outcomes.doubts[:, :, None] * outcomes.helps[:, None]).reshape(len(places), -1)
            costs = np.bincount(places, outcomes.odds * catalogue.costs[outcomes.moves])
            self.pending = catalogue.moves[best[0]], outcomes, costs, places, outcomes.odds, features
            lasts[len(games) - 1] = costs, places, outcomes.odds, features
            return view.entry(catalogue.moves[best[0]])

    lasts: dict[int, Any] = {}
    setup = f"board: {board}\nstarting facts: {facts}\n"
    pyreason.simulate("planet-x", [Recorded], count, seed * 100 + facts, workers=1, setup=setup)
    for number, parts in lasts.items():  # the right locate leaves nothing
        last = _choice(*parts, False)
        games[number].append(last._replace(reached=0 * last.reached))
    return games


def _choice(costs: Floats, moves: Any, odds: Floats, features: Floats, came: Any) -> Choice:
    """From the move, the odds and the features of each outcome, and whether it may be the one that came."""
    expected = (moves == np.arange(len(costs))[:, None]) * odds @ features
    odds = odds * (moves == 0) * came
    reached = odds @ features / odds.sum() if odds.sum() > 1e-9 else expected[0]  # a sample may lack a rare answer
    return Choice(costs, expected, reached)


class Subject(NamedTuple):
    play: Callable[..., list[Game]]
    settings: tuple[int, ...]
    """The numbers of players, or of starting facts."""
    rounds: tuple[int, ...]
    """The games for each setting in each round of a fit. The first is played from nothing."""
    shipped: Floats


SUBJECTS = {
    name: Subject(partial(play, name), settings, rounds, np.array(weights[name], dtype=float))
    for name, play, settings, rounds, weights in (
        ("clue", play_clue, tuple(horizon.PLAYERS), (40, 120, 300), horizon.WEIGHTS),
        ("ultimate-detective", play_clue, tuple(horizon.PLAYERS), (40, 120, 300), horizon.WEIGHTS),
        ("standard", play_planet_x, (0, 4, 8), (4, 20, 60, 120), planner.WEIGHTS),
        ("expert", play_planet_x, (0, 4, 8), (3, 12, 35, 60), planner.WEIGHTS),
    )
}


def fitted(subject: Subject, seed: int) -> Floats:
    """Each round is played by the fit to the rounds before. The first one's games are poor, and are used only once."""
    weights, games = np.zeros(subject.shipped.size), list[Game]()
    for number, count in enumerate(subject.rounds):
        games *= number > 1
        for setting in subject.settings:
            games += subject.play(setting, count, seed + 1000 * number, weights, learning=True)
        weights = fit(games, weights)
    return weights.reshape(subject.shipped.shape)


def measured(subject: Subject, setting: int, count: int, seed: int, plain: bool) -> Floats:
    """For each game, its cost, and the same less the luck of the answers, which is a control variate."""
    weights, found = subject.shipped.ravel(), []
    for game in subject.play(setting, count, seed, weights * (not plain)):
        expected = sum(each.costs[0] for each in game)
        luck = sum(weights @ (each.reached - each.expected[0]) for each in game)
        found.append((expected, expected - luck))
    return np.array(found)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=("measure", "fit"))
    parser.add_argument("game", choices=SUBJECTS)
    parser.add_argument("--games", type=int, default=100, help="to measure, for each setting")
    parser.add_argument("--settings", type=int, nargs="+", help="to measure: numbers of players, or of starting facts")
    parser.add_argument("--plain", action="store_true", help="measure without weights, which in Clue goes by the bits")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    subject = SUBJECTS[arguments.game]
    if arguments.job == "fit":
        print(fitted(subject, arguments.seed).round(3).tolist())
        return
    settings = arguments.settings or subject.settings
    found = np.array([measured(subject, each, arguments.games, arguments.seed, arguments.plain) for each in settings])
    margins = 1.96 * np.sqrt(found.var(axis=1, ddof=1).mean(axis=0) / found[..., 0].size)
    print("By setting:", dict(zip(settings, found[..., 0].mean(axis=1).round(2).tolist(), strict=True)))
    for name, mean, margin in zip(("Mean", "With luck taken out"), found.mean(axis=(0, 1)), margins, strict=True):
        print(f"{name}: {mean:.3f} ± {margin:.3f}")


if __name__ == "__main__":
    main()
