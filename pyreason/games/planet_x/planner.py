"""Ranks the legal moves by the time that is expected to pass before the right locate begins.

The time that is left after a move is estimated as `doubts @ weights @ helps`: how much is unknown, times what help is
in store. `fitting.py` makes the weights.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.games.planet_x.catalogue import Catalogue, Clock, Floats, Indices, Mask
from pyreason.games.planet_x.outlook import MapOutlook, first_of_each

# A row for each of the doubts in `MapOutlook.after`, and a column for each of `Situation.helps`.
WEIGHTS = {
    "standard": [
        [-0.484, 0.911, -0.277, 0.06, 0.96],
        [1.985, 0.478, 0.357, -0.503, -1.498],
        [-0.336, -1.292, -0.943, -1.267, 0.816],
        [2.666, -0.389, 0.781, 0.989, 0.404],
        [0.1, -0.047, 0.061, 0.324, 0.51],
        [-1.363, -0.178, -0.554, 0.422, 4.296],
    ],
    "expert": [[1.5, -0.5, 0, 0, 0], [1.2, 0, 0, 0, 0], [0] * 5, [0] * 5, [0.5, 0, 0, 0, 0], [0] * 5],
}
_NO_ROW = -1
_GUESSES = 2
_PATIENT_LAPS = 2
_LONG_WAIT = 12
_NEVER = 1000.0
_MOST_BRANCHES = 8
_MOST_MAPS_TO_SEARCH = 1500  # with more, the end is too far off for a second move to change the first
_WIDTHS = {2: 8, 3: 4}  # how many of the best moves are looked into further, by the moves still to look ahead


class Situation(NamedTuple):
    """What matters to a player's plans, apart from the maps."""

    clock: Clock
    unread: dict[Term, tuple[str, ...] | None]
    """The research that would tell something new, with each topic's title where that is known."""
    conferences: dict[str, int]
    """Those not yet heard, with their times."""

    def after(self, catalogue: Catalogue, move: int) -> "Situation":
        """A forecast, for looking ahead. A move that is really made is timed by the rules."""
        (time, targets, _), kind = self.clock, str(catalogue.kinds[move])
        clock = Clock(time + int(catalogue.costs[move]), targets + (kind == "target"), kind == "research")
        unread = {each: title for each, title in self.unread.items() if each != catalogue.moves[move]}
        return Situation(clock, unread, self.conferences)

    def helps(self) -> list[float]:
        """1, whether research is open, the share of topics unread, the conferences to come, and the wait for them."""
        waits = [min(max(time - self.clock.time, 0) / _LONG_WAIT, 1) for time in self.conferences.values()]
        return [1, bool(self.unread) and not self.clock.just_researched, len(self.unread) / 6, len(waits), sum(waits)]


class _Outcomes(NamedTuple):
    """Every way that the legal moves can turn out, but for a right locate, which ends the search."""

    moves: Indices
    """For each outcome, the move's place in the catalogue. A move's outcomes lie together."""
    rows: Indices
    truth: Mask
    """(outcome, map)."""
    odds: Floats
    doubts: Floats
    helps: Floats


class PlannedMove(NamedTuple):
    move: Term
    time: float = 0.0
    """Expected to pass, with this move, until the right locate begins."""
    bits: float = 0.0
    """What the move is expected to tell about the secret."""
    outcomes: tuple[tuple[int, float], ...] = ()
    """(the catalogue's row, odds)."""
    success: float = 1.0
    """The odds that it locates Planet X."""


@dataclass
class Planner:
    catalogue: Catalogue
    depth: int = 2
    weights: Floats | None = None

    def __post_init__(self) -> None:
        catalogue = self.catalogue
        self._weights = np.array(WEIGHTS[catalogue.board.name]) if self.weights is None else self.weights
        self._topics = np.flatnonzero(catalogue.kinds == "research").tolist()
        # Scans of one kind and cost leave the same help in store, so it is worked out once for them all.
        alike = np.where(catalogue.kinds == "research", -np.arange(len(catalogue.moves)), catalogue.costs)
        _, self._examples, self._kinds = np.unique(
            np.char.add(catalogue.kinds, alike.astype(str)), return_index=True, return_inverse=True
        )

    def rank(self, outlook: MapOutlook, situation: Situation, allowed: Mask, count: int = 1) -> list[PlannedMove]:
        """The best of the moves that are `allowed` now, best first."""
        catalogue, ((locate, _, _),) = self.catalogue, outlook.likeliest(1)
        if len(outlook.starts) == 1 and locate in catalogue.index and allowed[catalogue.index[locate]]:
            return [PlannedMove(locate)]
        outcomes = self.outcomes(outlook, situation, allowed)
        if not len(outcomes.moves):
            raise LogError(f"the rules allow no move at time {situation.clock.time}")
        depth = self.depth if len(outlook.maps) <= _MOST_MAPS_TO_SEARCH else 1
        before, plans = outlook.doubts()[1], list[PlannedMove]()
        for move, time in self._search(outlook, situation, outcomes, depth, count):
            if plans and time >= _NEVER:
                break
            own = outcomes.moves == move
            odds = outcomes.odds[own]
            bits = max(0.0, float(before - odds @ outcomes.doubts[own, 1]))
            rows = (pair for pair in zip(outcomes.rows[own].tolist(), odds.tolist(), strict=True) if pair[0] != _NO_ROW)
            plans.append(PlannedMove(catalogue.moves[move], time, bits, tuple(rows), max(0.0, 1 - float(odds.sum()))))
        return plans

    def _search(
        self, outlook: MapOutlook, situation: Situation, outcomes: _Outcomes, depth: int, count: int = 1
    ) -> list[tuple[int, float]]:
        """The best moves with their times. Past one move ahead, only the most promising are looked into."""
        catalogue, starts = self.catalogue, first_of_each(outcomes.moves)
        left = np.maximum(((outcomes.doubts @ self._weights) * outcomes.helps).sum(axis=1), 0)
        moves = outcomes.moves[starts]
        times = np.add.reduceat(outcomes.odds * (catalogue.costs[outcomes.moves] + left), starts)
        if situation.clock.time >= _PATIENT_LAPS * catalogue.board.size:  # or a hopeful estimate could wait for ever
            times += _NEVER * np.logical_and.reduceat(outcomes.truth.all(axis=1), starts)
        # Moves that are worth the same are nearly always one question put in different words, so one is kept.
        # The times are rounded so that ties fall alike on every machine.
        order = np.unique(times.round(4), return_index=True)[1]
        if depth > 1:
            order = order[: max(count, _WIDTHS[depth])]
            for place in order:
                later = situation.after(catalogue, moves[place])
                unsolved = np.flatnonzero((outcomes.moves == moves[place]) & (outcomes.doubts[:, 0] > 0))
                for outcome, odds in _branches(unsolved, outcomes.odds[unsolved]):
                    narrower = outlook.where(outcomes.truth[outcome])
                    following = self.outcomes(narrower, later, catalogue.forecast(later.clock))
                    found = (
                        self._search(narrower, later, following, depth - 1)[0][1] if len(following.moves) else _NEVER
                    )
                    times[place] += odds * (found - left[outcome])
            order = order[np.argsort(times[order].round(4), kind="stable")]
        return list(zip(moves[order[:count]].tolist(), times[order[:count]].tolist(), strict=True))

    def outcomes(self, outlook: MapOutlook, situation: Situation, allowed: Mask) -> _Outcomes:
        catalogue = self.catalogue
        scans = np.flatnonzero(allowed[catalogue.row_moves])
        questions = [(catalogue.row_moves[scans], scans, np.ones(len(scans)))]
        topics = [topic for topic in self._topics if allowed[topic]]
        unread = {
            topic: situation.unread[move] for topic in topics if (move := catalogue.moves[topic]) in situation.unread
        }
        for title, topic in {title: topic for topic, title in reversed(unread.items())}.items():  # untitled are alike
            clues, weights = catalogue.topic(title)
            questions.append((np.full(len(clues), topic), clues, weights))
        moves, rows, priors = map(np.concatenate, zip(*questions, strict=True))
        truth = outlook.rows(rows)
        possible = truth.any(axis=1)
        moves, rows, priors, asked = moves[possible], rows[possible], priors[possible], possible.sum()
        # What has no row: a wrong locate, and research that can only pass the time.
        others = {
            catalogue.index.get(move): outlook.secrets != secret for move, secret, _ in outlook.likeliest(_GUESSES)
        }
        others |= dict.fromkeys([each for each in topics if each not in unread][:1], outlook.secrets >= 0)
        kept = {move: maps for move, maps in others.items() if move is not None and allowed[move] and maps.any()}
        truth = np.vstack([truth[possible], *kept.values()])
        odds, doubts = outlook.after(truth)
        odds[:asked] *= priors
        odds[:asked] /= np.bincount(moves, odds[:asked])[moves]
        moves = np.append(moves, np.array(list(kept), dtype=np.intp))
        helps = np.array([situation.after(catalogue, move).helps() for move in self._examples])[self._kinds[moves]]
        return _Outcomes(moves, np.append(rows, np.full(len(kept), _NO_ROW)), truth, odds, doubts, helps)


def _branches(outcomes: Indices, odds: Floats) -> list[tuple[int, float]]:
    """All the outcomes with their odds, or if they are many, a few that are spread evenly over the odds."""
    if len(outcomes) > _MOST_BRANCHES:
        step = odds.sum() / _MOST_BRANCHES
        drawn = np.searchsorted(np.cumsum(odds), (np.arange(_MOST_BRANCHES) + 0.5) * step)
        places, counts = np.unique(drawn, return_counts=True)
        outcomes, odds = outcomes[places], counts * step
    return list(zip(outcomes.tolist(), odds.tolist(), strict=True))
