"""The best moves of a game for one whose worlds can be listed, each with what it takes to finish the game.

The search is depth-first branch and bound over sets of worlds. It follows only the most promising moves of each set,
and is run again, wider, while its budget of work lasts (iterative broadening). What it finds is the value of a whole
strategy, so it can be reached; it is exact where the bounds rule out every move that was not followed.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.catalogue import Floats, Indices
from pyreason.advice.outlook import Outlook
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import unpack

WON, LOST = 0, 1
"""The two outcomes that end a game. All others are answers."""

_MOST_ENTRIES = 1 << 25
_MOST_COUNTERS = 1 << 22
_PASSES = ((1, 0), (2, 6), (3, 10), (5, 14), (8, 20), (14, 30), (30, 60))
"""(The moves followed from a set of worlds, the size up to which all of a set's moves are.) An effort adds one."""
_WORK = 20_000_000
"""Entries of the table that may be read, times 4 for each step of effort."""
_WORK_OF_A_CALL = 4_000  # what Python's own overhead comes to, in entries
_FEW_WORLDS = 16
_FIRST_MOVES = 5
_DEEPEST = 120
_ENTRIES_AT_ONCE = 1 << 18
_TIE = 1e-7


@dataclass(frozen=True, eq=False)
class Splits:
    outcomes: NDArray[np.uint16]
    """By (world, move). Numbers are to be compared within one move only."""
    weights: Floats
    secrets: Indices
    """Of each world, a number for its secret."""
    costs: Floats
    by_knowing: bool
    """Whether the game ends once the secret is known, rather than by a winning move."""

    @classmethod
    def of(cls, outlook: Outlook, moves: Indices, costs: Floats, by_knowing: bool) -> "Splits | None":
        """None if the worlds are a sample, or too many, or if a world leaves some answer to chance."""
        worlds = outlook.worlds
        if not worlds.complete or worlds.size * len(moves) > _MOST_ENTRIES:
            return None
        if (outcomes := outlook.catalogue.outcomes(outlook.columns, worlds.size, moves)) is None:
            return None
        outcomes += LOST + 1
        wins, losses = outlook.endings
        for ending, columns in ((LOST, losses[moves]), (WON, wins[moves])):
            if columns.any():
                outcomes[unpack(columns, worlds.size)] = ending
        secrets = len(outlook.secret_odds)
        if secrets < worlds.size and secrets * len(moves) * int(outcomes.max()) > _MOST_COUNTERS:
            return None
        weights = np.ones(worlds.size) if worlds.weights is None else worlds.weights / worlds.weights.mean()
        return cls(np.ascontiguousarray(outcomes.T), weights, outlook.secrets, costs, by_knowing)

    def where(self, worlds: Indices) -> "Splits":
        return replace(self, outcomes=self.outcomes[worlds], weights=self.weights[worlds], secrets=self.secrets[worlds])


class Value(NamedTuple):
    """Sums over a set of worlds, each by its weight; in a `PlanOfPlay`, means."""

    lost: float
    cost: float
    exact: bool


class PlanOfPlay(NamedTuple):
    move: int
    value: Value


class _Candidates(NamedTuple):
    """The moves that get somewhere, most promising first."""

    moves: Indices
    estimates: Floats
    bounds: Floats


def plans(splits: Splits, effort: int, survival: bool = False) -> list[PlanOfPlay]:
    """Best first; none if the budget does not reach the end of the game. For `survival`, costs do not count."""
    search, size = _BranchAndBound(splits, budget := _WORK << 2 * effort, survival), len(splits.weights)
    passes = [*_PASSES[: effort + 2], *([(size, size)] if size <= _FEW_WORLDS << effort else [])]
    found: list[PlanOfPlay] = []
    with suppress(OutOfBudgetError):
        for width, few in passes:
            wider = [] if found else found  # even a part of the first pass is worth having
            before = search.work
            for plan in search.first_moves(width, few):
                wider.append(plan)
            # A wider pass would not get to its end; or it would cost much, when the last one changed nothing.
            agreed = wider is not found and search.best(wider) == search.best(found)
            found = wider
            if search.proved or search.work < before - search.work or (agreed and 3 * search.work < 2 * budget):
                break
    total = float(splits.weights.sum())
    found.sort(key=lambda plan: round(search.loss(plan.value) / total, 7))
    return [PlanOfPlay(move, Value(lost / total, cost / total, bool(exact))) for move, (lost, cost, exact) in found]


class _BranchAndBound:
    def __init__(self, splits: Splits, work: int, survival: bool) -> None:
        self._outcomes, self._weights, self._costs = splits.outcomes, splits.weights, splits.costs
        self._secrets = np.unique(splits.secrets, return_inverse=True)[1]
        self._by_knowing, self._survival, self.work = splits.by_knowing, survival, work
        size = len(self._weights)
        self._breadth = int(self._outcomes.max(initial=LOST)) + 1
        self._even = bool((self._weights == self._weights[0]).all())
        self._distinct = self._secrets.max() + 1 == size
        self._cheapest = 0.0 if survival else float(self._costs.min())
        self._ruin = 1e6 * float(self._costs.max())
        """What a lost game counts as, so that the chance to win comes before any cost."""
        wins, by_cost = self._outcomes == WON, np.argsort(self._costs, kind="stable")
        self._winners = by_cost[wins.take(by_cost, axis=1).argmax(axis=1)]
        self._winnable = wins.any(axis=1)
        self._one_at_a_time = self._even and self._distinct and wins.sum(axis=0).max() == 1 and not self._by_knowing
        self._floor = self._least_moves(size) * self._cheapest
        self._bits = np.log2(np.maximum(np.arange(size + 1), 1))
        self._ranked: dict[bytes, _Candidates] = {}
        self._values: dict[bytes, Value] = {}
        self._width = self._few = self._depth = 0
        self.proved = False
        """Whether the last pass left nothing to improve."""

    def _least_moves(self, size: int) -> Floats:
        """A bound on the mean number of moves that finish a set, by the number of its secrets."""
        counts = np.arange(size + 1)
        if not self._one_at_a_time:
            return (counts > self._by_knowing).astype(np.float64)
        # At best one world is won by the first move, one for each answer by the second, and so on.
        moves, reached, level = np.zeros(size + 1), 0, 1
        while reached < size:
            moves += np.maximum(counts - reached, 0)
            reached, level = reached + level, level * max(self._breadth - 2, 1)
        return moves / np.maximum(counts, 1)

    def loss(self, value: Value) -> float:
        return value.lost * self._ruin + (0 if self._survival else value.cost)

    def best(self, found: list[PlanOfPlay]) -> list[int]:
        return [plan.move for plan in sorted(found, key=lambda plan: self.loss(plan.value))[:1]]

    def first_moves(self, width: int, few: int) -> Iterator[PlanOfPlay]:
        self._width, self._few = width, few
        self._values = {key: value for key, value in self._values.items() if value.exact}
        worlds = np.arange(len(self._weights))
        candidates, best, exact = self._candidates(worlds), inf, True
        followed = 0
        for move, bound in self._unlike(worlds, candidates):
            if followed >= _FIRST_MOVES and bound >= best - _TIE:
                continue
            if followed >= max(_FIRST_MOVES, 2 * width) and len(worlds) > few:
                break
            value = self._after(worlds, move, inf, bound)
            best, exact, followed = min(best, self.loss(value)), exact and value.exact, followed + 1
            yield PlanOfPlay(move, value)
        self.proved = exact and (len(worlds) <= few or candidates.bounds.min(initial=inf) >= best - _TIE)

    def _value(self, worlds: Indices) -> Value:
        """Of the best play from here."""
        key = worlds.tobytes()
        if key not in self._values:
            self._spend(0)
            self._values[key] = self._plain_value(worlds) or self._searched_value(worlds)
        return self._values[key]

    def _plain_value(self, worlds: Indices) -> Value | None:
        """Most sets are small, and are settled without a look at every move."""
        if self._by_knowing:
            secrets = self._secrets[worlds]
            return Value(0, 0, True) if len(worlds) == 1 or (secrets == secrets[0]).all() else None
        size, weight = len(worlds), float(self._weights[worlds[0]])
        if size == 1 and self._winnable[worlds[0]]:
            return Value(0, weight * float(self._costs[self._winners[worlds[0]]]), True)
        if self._one_at_a_time and size < self._breadth and self._winnable[worlds].all():
            winners = self._winners[worlds]
            if self._costs[winners].max() == self._cheapest:
                for outcomes in map(set, self._outcomes[worlds[None], winners[:, None]].tolist()):
                    if len(outcomes) == size and LOST not in outcomes:
                        return Value(0, weight * self._cheapest * (2 * size - 1), True)
        return None

    def _searched_value(self, worlds: Indices) -> Value:
        candidates = self._candidates(worlds)
        best, least, unproved = Value(float(self._weights[worlds].sum()), 0, True), inf, inf
        lowest, thorough = candidates.bounds.min(initial=inf), len(worlds) <= self._few
        for followed, (move, bound) in enumerate(self._unlike(worlds, candidates), 1):
            if bound < least - _TIE:
                value = self._after(worlds, move, least, bound)
                unproved = unproved if value.exact else min(unproved, bound)
                if self.loss(value) < least - _TIE:
                    best, least = value, self.loss(value)
            if least <= lowest + _TIE or (followed >= self._width and not thorough):
                break
        return best._replace(exact=least <= (unproved if thorough else lowest) + _TIE)

    def _after(self, worlds: Indices, move: int, limit: float, bound: float) -> Value:
        """Of this move and the best play after it. Gives up, at an endless cost, once it cannot get under `limit`."""
        self._spend(len(worlds))
        parts: dict[int, list[int]] = {}
        for world, outcome in zip(worlds.tolist(), self._outcomes[worlds, move].tolist(), strict=True):
            parts.setdefault(outcome, []).append(world)
        parts.pop(WON, None)
        lost, exact = float(self._weights[parts.pop(LOST)].sum()) if LOST in parts else 0.0, True
        cost = float(self._costs[move] * self._weights[worlds].sum())
        self._depth += 1
        for _, members in sorted(parts.items(), key=lambda part: (-len(part[1]), part[0])):
            part = np.array(members)
            value = self._value(part)
            lost, cost, exact = lost + value.lost, cost + value.cost, exact and value.exact
            if limit < inf:
                secrets = len(part) if self._distinct else len(set(self._secrets[part].tolist()))
                bound += self.loss(value) - self._floor[secrets] * self._weights[part].sum()
                if bound >= limit:
                    lost = inf
                    break
        self._depth -= 1
        return Value(lost, cost, exact)

    def _unlike(self, worlds: Indices, candidates: _Candidates) -> Iterator[tuple[int, float]]:
        """One of the moves that split these worlds alike, with its bound.

        Unless the worlds are few, parts of the same sizes count as alike, which also covers a game's symmetries.
        """
        moves, estimates, bounds = candidates
        if len(worlds) > self._few:
            places = np.flatnonzero(np.diff(estimates, prepend=-inf))
            yield from zip(moves[places].tolist(), bounds[places].tolist(), strict=True)
            return
        yield from zip(moves[:1].tolist(), bounds[:1].tolist(), strict=True)  # most often this one is enough
        self._spend(len(worlds) ** 2 * len(moves) // 4)
        outcomes = self._outcomes[worlds].take(moves, axis=1)
        firsts = np.where(outcomes > LOST, (outcomes[:, None] == outcomes).argmax(axis=0) + LOST + 1, outcomes)
        rows = np.ascontiguousarray(np.vstack([firsts, self._costs[moves]]).T, dtype=np.float32)
        places = np.sort(np.unique(rows.view(f"V{rows.strides[0]}"), return_index=True)[1])[1:]
        yield from zip(moves[places].tolist(), bounds[places].tolist(), strict=True)

    def _candidates(self, worlds: Indices) -> _Candidates:
        key = worlds.tobytes()
        if key in self._ranked:
            return self._ranked[key]
        self._spend((len(worlds) + min(len(worlds), self._breadth) * 2) * len(self._costs) + 8 * _WORK_OF_A_CALL)
        outcomes, weights = self._outcomes[worlds], self._weights[worlds]
        masses, secrets, lost = self._parts(worlds, outcomes)
        total, now = weights.sum(), len(set(self._secrets[worlds].tolist()))
        useful = np.flatnonzero(((outcomes != outcomes[0]).any(axis=0) | (outcomes[0] == WON)) & (lost < total - _TIE))
        if self._survival and (safe := useful[lost[useful] == 0]).size:
            useful = safe[:1]  # to know more at no risk never hurts
        # A part is reckoned to take its bits, at the best rate to be had now, and then the move that wins.
        left = np.einsum("pm,pm->m", masses, self._bits.take(secrets)) / total
        rate = max(float(((self._bits[now] - left) / self._costs)[useful].max(initial=0)), 1e-3)
        reckoned = np.maximum(self._floor, self._bits / rate + self._cheapest * (not self._by_knowing))
        reckoned[0] = 0
        spent = lost * self._ruin + total * self._costs * (not self._survival)
        estimates = np.round(spent + np.einsum("pm,pm->m", masses, reckoned.take(secrets)), 6)
        bounds = spent + np.einsum("pm,pm->m", masses, self._floor.take(secrets))
        moves = useful[np.argsort(estimates[useful], kind="stable")]
        found = _Candidates(moves, estimates[moves], bounds[moves])
        if len(worlds) > self._breadth:  # the smaller sets are too many to keep
            self._ranked[key] = found
        return found

    def _parts(self, worlds: Indices, outcomes: NDArray[np.uint16]) -> tuple[Floats, Indices, Floats]:
        """By (part, move), its weight and its number of secrets, 0 if the game is over; by move, the weight lost."""
        size, weights, breadth = len(worlds), self._weights[worlds], self._breadth
        if self._distinct and size * size <= 4 * breadth:  # fastest of all is to compare every pair of worlds
            alike = (outcomes[:, None] == outcomes).sum(axis=0, dtype=np.uint16) * (outcomes > LOST)
            return np.broadcast_to(weights[:, None], alike.shape), alike.astype(np.intp), weights @ (outcomes == LOST)
        if self._distinct and size < breadth:  # then a row for each world is less than one for each answer
            bins = outcomes + np.arange(0, outcomes.shape[1] * breadth, breadth)
            counts = np.bincount(bins.ravel(), minlength=outcomes.shape[1] * breadth)
            counts[WON::breadth] = counts[LOST::breadth] = 0
            return np.broadcast_to(weights[:, None], bins.shape), counts.take(bins), weights @ (outcomes == LOST)
        masses, numbers, step = [], [], max(1, _ENTRIES_AT_ONCE // size)
        for start in range(0, outcomes.shape[1], step):
            block = outcomes[:, start : start + step]
            moves = block.shape[1]
            bins = block + np.arange(0, moves * breadth, breadth)
            counts = np.bincount(bins.ravel(), minlength=moves * breadth)
            mass = counts * weights[0] if self._even else np.bincount(bins.ravel(), weights.repeat(moves), len(counts))
            if not self._distinct:
                seen = np.zeros((self._secrets.max() + 1, len(counts)), dtype=np.bool_)
                seen[self._secrets[worlds, None], bins] = True
                counts = seen.sum(axis=0)
            masses.append(mass.reshape(moves, breadth))
            numbers.append(counts.reshape(moves, breadth))
        weighed = np.hstack([each.T for each in masses], dtype=np.float64)
        return weighed[LOST + 1 :], np.hstack([each.T for each in numbers])[LOST + 1 :], weighed[LOST]

    def _spend(self, entries: int) -> None:
        self.work -= entries + _WORK_OF_A_CALL
        if self.work < 0 or self._depth > _DEEPEST:
            raise OutOfBudgetError
