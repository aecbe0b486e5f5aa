"""Ranks the legal moves by the time that is expected to pass before the right locate begins.

The time that is left after a move is estimated as `doubts @ weights @ helps`: how much is unknown, times what help is
in store. The weights come from the commands at the head of `benchmarks/adviser_strength.py`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyreason.advice.base import NOTHING, SURE
from pyreason.advice.outlook import Forecast, Outlook, descending, sampled, surprise
from pyreason.engine.terms import Term
from pyreason.engine.worlds import Floats, Indices, Truth, Worlds, group, pack, spread, unpack
from pyreason.errors import LogError
from pyreason.games.planet_x.catalogue import Catalogue, Clock

# A row for each of `MapOutlook.doubts`, and a column for each of `Situation.helps`.
WEIGHTS = {
    "standard": [
        [-0.406, 0.403, 0.066, 0.105, 0.378],
        [2.677, 0.31, -0.663, -0.442, -1.53],
        [-0.747, -0.755, -0.562, -0.931, 0.534],
        [2.025, -0.198, 1.006, 1.099, 2.026],
        [0.048, -0.001, 0.133, 0.154, 0.693],
        [-0.415, -0.52, 0.54, -1.148, 3.761],
    ],
    "expert": [
        [-0.146, -0.278, -0.078, -0.123, 0.862],
        [2.159, -0.012, -0.948, 0.003, -0.825],
        [-0.001, 0.362, -0.459, -0.649, 0.607],
        [1.129, -0.316, 1.56, -0.717, 2.256],
        [-0.041, -0.025, 0.168, 0.123, 0.232],
        [-2.218, -0.091, 1.81, -0.408, 2.251],
    ],
}
SAMPLE = 4500
"""More maps than this are stood for by a sample of that size. The standard board needs none."""
_GUESSES = 2
_PATIENT_LAPS = 2
_LONG_WAIT = 12
_NEVER = 1000.0
_MOST_BRANCHES = 8
_MOST_MAPS_TO_SEARCH = 1500  # with more, the end is too far off for a second move to change the first
_WIDTHS = {2: 8, 3: 4}  # how many of the best moves are looked into further, by the moves still to look ahead


class MapOutlook(Outlook):
    """The maps that a player thinks possible."""

    def __init__(self, board: Catalogue, maps: Worlds, total: int) -> None:
        """`total` is how many maps there are, since `maps` may be a sample."""
        super().__init__(board.questions, sampled(maps, SAMPLE))
        self._board = board
        self._scale = total / self.size
        looks = group(unpack(board.looks(self.worlds), self.size))[1]
        self._ambiguous = pack(np.bincount(looks)[None, looks] > 1)

    def doubts(self, forecast: Forecast) -> Floats:
        """For each outcome, six measures of the doubt that it leaves. All are 0 once the secret is known.

        They are 1, the bits of the secret, the root of those, the odds that the best guess is wrong, the bits of the
        map, and the odds that scans cannot tell it from another.
        """
        odds = forecast.odds
        left = forecast.secrets_left
        maps = forecast.odds * self.size
        bits = surprise(forecast.joint).sum(axis=0) / odds + np.log2(odds)
        # A sample misses rare secrets, and so seems surer than it is (the Miller-Madow correction).
        bits = abs(bits + (left - 1) * (1 - 1 / self._scale) / (2 * np.log(2) * np.maximum(maps, left)))
        wrong = 1 - forecast.joint.max(axis=0) / odds
        of_map = np.maximum(np.log2(maps * self._scale), bits)
        doubts: Floats = np.array([left > 1, bits, np.sqrt(bits), wrong, of_map, *forecast.after(self._ambiguous)])
        return (doubts * (left > 1)).T

    def likeliest(self, count: int) -> list[tuple[Term, float]]:
        """The locates that may be right, with their odds."""
        locates = np.flatnonzero(self._board.locates)
        (odds,) = self.odds_of_both(self.possible[None], self.columns[self._board.right[locates]] & self.possible)
        return [
            (self._board.moves[locates[at]], round(odds.item(at), 12)) for at in descending(odds)[:count] if odds[at]
        ]


class Situation(NamedTuple):
    """What matters to a player's plans, apart from the maps."""

    clock: Clock
    unread: dict[Term, tuple[str, ...] | None]
    """The research that would tell something new, with each topic's title where that is known."""
    conferences: dict[str, int]
    """Those not yet heard, with their times."""

    def after(self, catalogue: Catalogue, move: int) -> "Situation":
        """A forecast, for looking ahead. A move that is really made is timed by the rules."""
        time, targets, _ = self.clock
        kind = str(catalogue.kinds[move])
        clock = Clock(time + int(catalogue.costs[move]), targets + (kind == "target"), kind == "research")
        unread = {each: title for each, title in self.unread.items() if each != catalogue.moves[move]}
        return Situation(clock, unread, self.conferences)

    def helps(self, costs: Indices, research: Truth, reading: Truth) -> Floats:
        """After each move: 1, whether research is open, the topics unread, the conferences to come, and the wait."""
        waits = np.subtract.outer([*self.conferences.values()], self.clock.time + costs) / _LONG_WAIT
        unread = (len(self.unread) - reading) / 6
        helps = np.broadcast_arrays(1, unread * ~research > 0, unread, len(waits), waits.clip(0, 1).sum(axis=0))
        return np.transpose(helps)


class Outcomes(NamedTuple):
    """Every way that some moves can turn out. Research is a question for each clue that its topic may hide."""

    forecast: Forecast
    moves: Indices
    questions: Indices
    odds: Floats
    """0 for a clue that is false, and for a right locate, which ends the search."""
    doubts: Floats
    helps: Floats


@dataclass
class Planner:
    catalogue: Catalogue
    depth: int = 2
    weights: Floats | None = None

    def rank(self, outlook: MapOutlook, situation: Situation, allowed: Truth, count: int = 1) -> dict[int, float]:
        """The best of the moves that are `allowed` now, by their places in the catalogue, each with its time."""
        depth = self.depth if len(outlook.examples) > 1 and outlook.size <= _MOST_MAPS_TO_SEARCH else 1
        if not (times := self._search(outlook, situation, allowed, depth, count)):
            raise LogError(f"the rules allow no move at time {situation.clock.time}")
        least = min(times.values())  # a sure locate is the only move worth listing
        return {move: time for move, time in times.items() if time == least or (least and time < _NEVER)}

    def _search(
        self, outlook: MapOutlook, situation: Situation, allowed: Truth, depth: int, count: int = 1
    ) -> dict[int, float]:
        """Past one move ahead, only the most promising are looked into."""
        catalogue = self.catalogue
        if not (outcomes := self.outcomes(outlook, situation, allowed)):
            return {}
        forecast, moves, _, odds, doubts, helps = outcomes
        weights = WEIGHTS[catalogue.board.name] if self.weights is None else self.weights
        left = (doubts @ weights * helps).sum(axis=1).clip(0)
        times = np.bincount(moves, odds * (catalogue.costs[moves] + left)).astype(np.float64)
        if situation.clock.time >= _PATIENT_LAPS * catalogue.board.size:  # or a hopeful estimate could wait for ever
            times += _NEVER * (np.bincount(moves, odds * (forecast.odds > SURE)) > SURE)
        # Moves that are worth the same are nearly always one question put in different words, so one is kept.
        # The times are rounded so that ties fall alike on every machine.
        tried = np.flatnonzero(np.bincount(moves))
        _, unlike = np.unique(times[tried].round(4), return_index=True)
        best = tried[unlike[: max(count, _WIDTHS.get(depth, 1))]]
        if depth > 1:
            maps = np.bitwise_or.reduceat(forecast.rows, forecast.first_rows)
            for move in best:
                later = situation.after(catalogue, move)
                allowed_later = catalogue.forecast(later.clock)
                for outcome, p in _branches(odds * (moves == move) * doubts[:, 0]):
                    found = self._search(outlook.within(maps[outcome]), later, allowed_later, depth - 1)
                    times[move] += p * (min(found.values(), default=_NEVER) - left[outcome])
        return {move: times.item(move) for move in best[descending(-times[best].round(4))[:count]].tolist()}

    def outcomes(self, outlook: MapOutlook, situation: Situation, allowed: Truth) -> Outcomes | None:
        """Of the locates, only the likeliest are tried."""
        catalogue = self.catalogue
        index = catalogue.index
        tried = allowed & ~catalogue.locates
        guesses = [index[move] for move, _ in outlook.likeliest(_GUESSES)]
        unread = {index[move]: title for move, title in situation.unread.items() if move in index}
        unread = {at: title for at, title in unread.items() if allowed[at]}
        tried[guesses] = allowed[guesses]
        tried[list(unread)] = False
        plain = np.flatnonzero(tried)
        asked = [(plain, plain, np.ones(len(plain)))]
        for title, topic in {title: at for at, title in reversed(unread.items())}.items():  # untitled ones are alike
            clues, weights = catalogue.topic(title)
            asked.append((np.full(len(clues), topic), clues, weights))
        moves, questions, priors = map(np.concatenate, zip(*asked, strict=True))
        if not len(moves):
            return None
        forecast = outlook.forecast(questions)
        moves = moves[forecast.moves]
        questions = questions[forecast.moves]
        odds = priors[forecast.moves] * forecast.odds
        right = forecast.answers[:, 0] == catalogue.questions.meanings[catalogue.right[questions]]
        reading = moves != questions
        odds[reading & ~right] *= NOTHING**2  # should no clue of its title be true, the topic tells nothing
        odds /= np.bincount(moves, odds)[moves]
        odds[right & catalogue.locates[moves]] = 0
        helps = situation.helps(catalogue.costs[moves], catalogue.research[moves], reading)
        return Outcomes(forecast, moves, questions, odds, outlook.doubts(forecast), helps)


def _branches(odds: Floats) -> Iterable[tuple[int, float]]:
    """The outcomes that have any odds or, if they are many, a few that are spread evenly over the odds."""
    outcomes = np.flatnonzero(odds > NOTHING)
    if len(outcomes) > _MOST_BRANCHES:
        odds = np.bincount(spread(odds, _MOST_BRANCHES)) * odds.sum() / _MOST_BRANCHES
        outcomes = np.flatnonzero(odds)
    return zip(outcomes, odds[outcomes], strict=True)
