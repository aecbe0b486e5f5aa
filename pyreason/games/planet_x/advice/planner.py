"""Ranks the legal moves by the time that is expected to pass before the right locate begins."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.terms import Function
from pyreason.errors import LogError
from pyreason.games.planet_x.advice import estimate
from pyreason.games.planet_x.advice.catalogue import Catalogue, Floats, Indices
from pyreason.games.planet_x.advice.outlook import Outlook
from pyreason.games.planet_x.advice.situation import Situation
from pyreason.limits import check_time

NO_ROW = -1
_GUESSES = 2
_PATIENT_LAPS = 2
_NEVER = 1000.0
_MOST_BRANCHES = 8
_MOST_MAPS_TO_SEARCH = 1500  # with more, the end is too far off for a second move to change the first
# How many of the best moves are looked into further, by the moves still to look ahead.
_WIDTHS = {2: 8, 3: 4}


class Outcomes(NamedTuple):
    """Every way that the legal moves can turn out, but for a right locate, which ends the search."""

    moves: Indices
    """Of each outcome: the move's place in the rulebook. A move's outcomes lie together."""
    rows: Indices
    """In the catalogue, or NO_ROW."""
    truth: NDArray[np.bool_]
    """(outcome, map)."""
    odds: Floats
    doubts: Floats
    helps: Floats


class Plan(NamedTuple):
    move: Function
    time: float
    """Expected to pass, with this move, until the right locate begins."""
    bits: float
    """What the move is expected to tell about the secret."""
    outcomes: list[tuple[int, float]]
    """(the catalogue's row, odds)."""
    success: float
    """The odds that it locates Planet X."""


@dataclass
class Planner:
    catalogue: Catalogue
    depth: int = 2
    research: bool = True
    weights: Floats | None = None

    def __post_init__(self) -> None:
        rulebook = self.catalogue.rulebook
        self._weights = estimate.WEIGHTS[self.catalogue.board.name] if self.weights is None else self.weights
        self._topics = np.flatnonzero(rulebook.of_kind("research")).tolist()
        # Moves of one kind and cost leave the same help in store, so it is worked out once for them all.
        kinds = [(move[0], cost) for move, cost in zip(rulebook.moves, rulebook.costs.tolist(), strict=True)]
        numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
        self._kinds = np.array([numbers[kind] for kind in kinds], dtype=np.intp)
        self._examples = [kinds.index(kind) for kind in numbers]

    def rank(self, outlook: Outlook, situation: Situation, allowed: NDArray[np.bool_], count: int = 1) -> list[Plan]:
        """The best of the moves that are `allowed` now, best first."""
        rulebook = self.catalogue.rulebook
        if len(outlook.starts) == 1 and (sure := outlook.likeliest(1)) and allowed[rulebook.index[sure[0][0]]]:
            return [Plan(sure[0][0], 0.0, 0.0, [], 1.0)]
        outcomes = self.outcomes(outlook, situation, allowed)
        if not len(outcomes.moves):
            raise LogError(f"the rules allow no move at time {situation.turn.time}")
        depth = self.depth if len(outlook.maps) <= _MOST_MAPS_TO_SEARCH else 1
        moves, times = self._search(outlook, situation, outcomes, depth, count)
        before = outlook.doubts()[1]
        plans: list[Plan] = []
        for move, time in zip(moves[:count].tolist(), times[:count].tolist(), strict=True):
            if plans and time >= _NEVER:
                break
            own = outcomes.moves == move
            bits = max(0.0, float(before - outcomes.odds[own] @ outcomes.doubts[own, 1]))
            answers = zip(outcomes.rows[own].tolist(), outcomes.odds[own].tolist(), strict=True)
            rows = [pair for pair in answers if pair[0] != NO_ROW]
            plans.append(Plan(rulebook.moves[move], time, bits, rows, max(0.0, 1 - float(outcomes.odds[own].sum()))))
        return plans

    def _search(
        self, outlook: Outlook, situation: Situation, outcomes: Outcomes, depth: int, count: int = 1
    ) -> tuple[Indices, Floats]:
        """Moves and their times, best first. Past one move ahead, only the most promising are kept."""
        check_time("planning")
        rulebook = self.catalogue.rulebook
        left = np.maximum(((outcomes.doubts @ self._weights) * outcomes.helps).sum(axis=1), 0)
        starts = np.flatnonzero(np.diff(outcomes.moves, prepend=-1))
        moves = outcomes.moves[starts]
        times = np.add.reduceat(outcomes.odds * (rulebook.costs[outcomes.moves] + left), starts)
        # Without a limit, a hopeful estimate could wait for ever.
        if situation.turn.time >= _PATIENT_LAPS * self.catalogue.board.size:
            times += _NEVER * np.logical_and.reduceat(outcomes.truth.all(axis=1), starts)
        order = np.argsort(times.round(4), kind="stable")  # rounded, so that ties fall alike on every machine
        # Moves that are worth the same are nearly always one question put in different words.
        order = order[np.unique(times[order].round(4), return_index=True)[1]]
        if depth > 1:
            order = order[: max(count, _WIDTHS[depth])]
            for place in order:
                move = rulebook.moves[moves[place]]
                later = situation.after(move, rulebook.cost(move))
                unsolved = np.flatnonzero((outcomes.moves == moves[place]) & (outcomes.doubts[:, 0] > 0))
                for outcome, odds in _branches(unsolved, outcomes.odds[unsolved]):
                    found = self._time_left(outlook.where(outcomes.truth[outcome]), later, depth - 1)
                    times[place] += odds * (found - left[outcome])
            order = order[np.argsort(times[order].round(4), kind="stable")]
        return moves[order], times[order]

    def _time_left(self, outlook: Outlook, situation: Situation, depth: int) -> float:
        outcomes = self.outcomes(outlook, situation, self.catalogue.rulebook.allowed(situation.turn))
        return float(self._search(outlook, situation, outcomes, depth)[1][0]) if len(outcomes.moves) else _NEVER

    def outcomes(self, outlook: Outlook, situation: Situation, allowed: NDArray[np.bool_]) -> Outcomes:
        rulebook = self.catalogue.rulebook
        moves, rows, priors = self._questions(situation, allowed)
        truth = outlook.rows(rows)
        possible = truth.any(axis=1)
        moves, rows, priors, truth = moves[possible], rows[possible], priors[possible], truth[possible]
        # What has no row: a wrong locate, and research that can only pass the time.
        others = [
            (rulebook.index.get(move), outlook.secrets != secret) for move, secret, _ in outlook.likeliest(_GUESSES)
        ]
        read = [topic for topic in self._topics if rulebook.moves[topic][1] not in situation.unread]
        others += [(topic, np.ones(len(outlook.maps), np.bool_)) for topic in read[:1]]
        others = [(move, kept) for move, kept in others if move is not None and allowed[move] and kept.any()]
        questions = len(moves)
        moves = np.append(moves, np.array([move for move, _ in others], dtype=np.intp))
        truth = np.vstack([truth, *(kept for _, kept in others)])
        odds, doubts = outlook.after(truth)
        odds[:questions] *= priors
        odds[:questions] /= np.bincount(moves[:questions], odds[:questions])[moves[:questions]]
        return Outcomes(
            moves, np.append(rows, np.full(len(others), NO_ROW)), truth, odds, doubts, self._helps(situation, moves)
        )

    def _questions(self, situation: Situation, allowed: NDArray[np.bool_]) -> tuple[Indices, Indices, Floats]:
        """(move, row, prior weight) for each answer to a scan, and each clue that an unread topic may hold."""
        catalogue = self.catalogue
        scans = np.flatnonzero(allowed[catalogue.row_moves])
        moves, rows, priors = [catalogue.row_moves[scans]], [scans], [np.ones(len(scans))]
        untitled = False
        for topic in self._topics if self.research else ():
            name = catalogue.rulebook.moves[topic][1]
            if allowed[topic] and name in situation.unread and not (untitled and situation.unread[name] is None):
                untitled |= situation.unread[name] is None  # all such topics are worth the same
                clues, weights = catalogue.topic(situation.unread[name])
                moves.append(np.full(len(clues), topic))
                rows.append(clues)
                priors.append(weights)
        return np.concatenate(moves), np.concatenate(rows), np.concatenate(priors)

    def _helps(self, situation: Situation, moves: Indices) -> Floats:
        rulebook = self.catalogue.rulebook
        situation = situation if self.research else situation._replace(unread={})

        def after(move: int) -> list[float]:
            return estimate.helps(situation.after(rulebook.moves[move], int(rulebook.costs[move])))

        helps = np.array([after(move) for move in self._examples])[self._kinds[moves]]
        for topic in self._topics if not situation.turn.just_researched else ():
            helps[moves == topic] = after(topic)
        return helps


def _branches(outcomes: Indices, odds: Floats) -> list[tuple[int, float]]:
    """All the outcomes with their odds, or if they are many, a few that are spread evenly over the odds."""
    if len(outcomes) <= _MOST_BRANCHES:
        return list(zip(outcomes.tolist(), odds.tolist(), strict=True))
    step = odds.sum() / _MOST_BRANCHES
    places, counts = np.unique(
        np.searchsorted(np.cumsum(odds), (np.arange(_MOST_BRANCHES) + 0.5) * step), return_counts=True
    )
    return list(zip(outcomes[places].tolist(), (counts * step).tolist(), strict=True))
