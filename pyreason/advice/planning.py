"""The best moves of a game for one whose worlds can be listed, each with what it takes to finish the game.

The search is depth-first branch and bound over sets of worlds. It follows only the most promising moves of each set,
and is run again, wider, while its budget of work lasts (iterative broadening). What it finds is the value of a whole
strategy, so it can be reached; it is exact where the bounds rule out every move that was not followed.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.outlook import Outlook
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats, Indices, popcount, unpack

WON, LOST = 0, 1
"""The two outcomes that end a game. All others are answers."""

_MOST_ENTRIES = 1 << 25
_MOST_COUNTERS = 1 << 22
_MOST_OUTCOMES = 65_000
_PASSES = ((1, 0), (2, 6), (3, 10), (5, 14), (8, 20), (14, 30), (30, 60))
"""For each pass: how many moves it follows from a set of worlds, and the size of the sets in which it follows all.

Each step of effort allows one more pass.
"""
_WORK = 20_000_000
"""Entries of the table that may be read, times 4 for each step of effort."""
_WORK_OF_A_CALL = 4_000  # what Python's own overhead comes to, in entries
_FEW_WORLDS = 16
_FIRST_MOVES = 5
_DEEPEST = 120
_ENTRIES_AT_ONCE = 1 << 18
_MOVES_AT_ONCE = 64
_TIE = 1e-7


class Splits(NamedTuple):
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
        size = outlook.size
        secrets = len(outlook.examples)
        parts, _, slots = outlook.catalogue.numbers.shape
        if not outlook.worlds.complete or size * len(moves) > _MOST_ENTRIES or slots**parts > _MOST_OUTCOMES:
            return None
        outcomes = np.zeros((size, len(moves)), dtype=np.uint16)
        for start in range(0, len(moves), _MOVES_AT_ONCE):  # so that the work stays in the processor's cache
            some = slice(start, start + _MOVES_AT_ONCE)
            if (answers := _answers(outlook, moves[some])) is None:
                return None
            outcomes[:, some] = answers.T
        if secrets < size and secrets * len(moves) * int(outcomes.max()) > _MOST_COUNTERS:
            return None
        return cls(outcomes, outlook.weights / outlook.weights.mean(), outlook.secrets, costs, by_knowing)


def _answers(outlook: Outlook, moves: Indices) -> NDArray[np.uint16] | None:
    """The outcomes by (move, world), or None if a world gives some move several answers."""
    parts, _, slots = outlook.catalogue.numbers.shape
    outcomes = np.zeros((len(moves), outlook.size), dtype=np.uint16)
    for true in outlook.columns[outlook.catalogue.numbers[:, moves]]:
        if popcount(true).sum() > popcount(np.bitwise_or.reduce(true, axis=1)).sum():
            return None
        outcomes *= slots
        for digit in range(slots.bit_length()):  # the true slot's number is read a bit at a time
            plane = np.bitwise_or.reduce(true[:, np.arange(slots) >> digit & 1 > 0], axis=1)
            outcomes += unpack(plane, outlook.size) * np.uint16(1 << digit)
    if parts > 1:  # most combinations of them do not occur
        occurs = np.zeros(slots**parts, dtype=np.bool_)
        occurs[outcomes] = True
        outcomes = (occurs.cumsum(dtype=np.uint16) - 1)[outcomes]
    outcomes += LOST + 1
    for ending in (LOST, WON):
        outcomes[unpack(outlook.endings[ending, moves], outlook.size)] = ending
    return outcomes


class PlanOfPlay(NamedTuple):
    """A move, and the best play that was found after it. In the search its figures are sums over a set of worlds."""

    move: int
    lost: float
    cost: float
    exact: bool


def plans(splits: Splits | None, effort: int, survival: bool = False) -> list[PlanOfPlay]:
    """Best first; none if the budget does not reach the end of the game. For `survival`, costs do not count."""
    if splits is None:
        return []
    size = len(splits.weights)
    passes = list(_PASSES[: effort + 2])
    if size <= _FEW_WORLDS << effort:
        passes.append((size, size))
    budget = _WORK << 2 * effort
    search = _BranchAndBound(splits, budget, survival)
    found: list[PlanOfPlay] = []
    favourite = None
    with suppress(OutOfBudgetError):
        for width, few in passes:
            before = search.work
            if found:
                found = list(search.first_moves(width, few))
            else:  # even a part of the first pass is worth having
                found.extend(search.first_moves(width, few))
            earlier, favourite = favourite, found and min(found, key=search.loss).move
            # A wider pass would not get to its end; or it would cost much, when the last one changed nothing.
            if 2 * search.work < before or (favourite == earlier and 3 * search.work < 2 * budget):
                break
    total = float(splits.weights.sum())
    found.sort(key=lambda plan: round(search.loss(plan) / total, 7))
    return [PlanOfPlay(move, lost / total, cost / total, bool(exact)) for move, lost, cost, exact in found]


class _BranchAndBound:
    def __init__(self, splits: Splits, work: int, survival: bool) -> None:
        outcomes, weights, secrets, costs, by_knowing = splits
        self._splits = splits
        self.work = work
        self._survival = survival
        size = len(weights)
        self._paid = costs * (not survival)
        self._breadth = int(outcomes.max(initial=LOST)) + 1
        self._even = (weights == 1).all()
        self._distinct = len(set(secrets.tolist())) == size
        self._cheapest = float(self._paid.min())
        self._ruin = 1e6 * float(costs.max())
        """What a lost game counts as, so that the chance to win comes before any cost."""
        wins = outcomes == WON
        by_cost = np.argsort(costs, kind="stable")
        self._winners = by_cost[wins.take(by_cost, axis=1).argmax(axis=1)]
        self._finishing = np.where(wins.any(axis=1), self._paid[self._winners], inf)
        """For each world, what it costs to win there at once."""
        self._one_at_a_time = self._even and self._distinct and wins.sum(axis=0).max() == 1 and not by_knowing
        """Whether it is a game of guesses, in which each move wins in one world at most."""
        counts = np.arange(size + 1)
        self._bits = np.log2(counts.clip(1))
        self._floor: Floats = np.where(counts > by_knowing, self._cheapest, 0.0)
        """A bound on the mean cost to finish a set, by the number of its secrets."""
        if self._one_at_a_time:  # at best one world is won by the first move, one for each answer by the second, ...
            reached = np.cumsum(float(max(self._breadth - 2, 1)) ** counts.clip(max=32))
            self._floor *= np.append(0, 1 + reached.searchsorted(counts[1:])).cumsum() / counts.clip(1)
        self._ranked: dict[bytes, tuple[Indices, Floats, Floats]] = {}
        self._plans: dict[bytes, PlanOfPlay] = {}
        self._width = self._few = self._depth = 0

    def loss(self, plan: PlanOfPlay) -> float:
        return plan.lost * self._ruin + plan.cost

    def first_moves(self, width: int, few: int) -> Iterator[PlanOfPlay]:
        """One pass. It follows a few first moves whatever their bounds, so that there are some to list."""
        self._width = width
        self._few = few
        worlds = np.arange(len(self._winners))
        least = inf
        self._plans = {key: plan for key, plan in self._plans.items() if plan.exact}
        most = inf if len(worlds) <= few else max(_FIRST_MOVES, 2 * width)
        followed = 0
        for move, bound in self._unlike(worlds, *self._candidates(worlds)):
            if followed < _FIRST_MOVES or (followed < most and bound < least - _TIE):
                plan = self._after(worlds, move)
                least = min(least, self.loss(plan))
                followed += 1
                yield plan

    def _best(self, worlds: Indices) -> PlanOfPlay:
        if (key := worlds.tobytes()) not in self._plans:
            self._spend(0)
            cost = self._plain_cost(worlds)
            self._plans[key] = PlanOfPlay(0, 0, cost, True) if cost < inf else self._searched(worlds)
        return self._plans[key]

    def _plain_cost(self, worlds: Indices) -> float:
        """The cost to finish a small set, where that is plain without a look at every move. Otherwise infinity."""
        outcomes, weights, secrets, _, by_knowing = self._splits
        size = len(worlds)
        first = worlds[0]
        if by_knowing:
            return 0 if size == 1 or (secrets[worlds] == secrets[first]).all() else inf
        if size == 1:
            return float(weights[first] * self._finishing[first])
        if self._one_at_a_time and size < self._breadth and self._finishing[worlds].max() == self._cheapest:
            for answers in map(set, outcomes[worlds, self._winners[worlds, None]].tolist()):
                if len(answers) == size and LOST not in answers:
                    return self._cheapest * (2 * size - 1)
        return inf

    def _searched(self, worlds: Indices) -> PlanOfPlay:
        moves, estimates, bounds = self._candidates(worlds)
        best = PlanOfPlay(0, float(self._splits.weights[worlds].sum()), 0, True)
        least = inf
        unproved = inf
        lowest = bounds.min(initial=inf)
        thorough = len(worlds) <= self._few
        for move, bound in islice(self._unlike(worlds, moves, estimates, bounds), None if thorough else self._width):
            if bound < least - _TIE:
                plan = self._after(worlds, move, least - bound)
                if not plan.exact:
                    unproved = min(unproved, bound)
                if self.loss(plan) < least - _TIE:
                    best = plan
                    least = self.loss(plan)
            if least <= lowest + _TIE:
                break
        return best._replace(exact=least <= (unproved if thorough else lowest) + _TIE)

    def _after(self, worlds: Indices, move: int, slack: float = inf) -> PlanOfPlay:
        """It gives up, at an endless cost, once the parts have together exceeded their bounds by `slack`."""
        self._spend(len(worlds))
        outcomes, weights, secrets, *_ = self._splits
        parts = defaultdict(list)
        for world, outcome in zip(worlds.tolist(), outcomes[worlds, move].tolist(), strict=True):
            parts[outcome].append(world)
        parts.pop(WON, None)
        lost = float(weights[parts.pop(LOST)].sum()) if LOST in parts else 0.0
        cost = float(self._paid[move] * weights[worlds].sum())
        exact = True
        self._depth += 1
        for part in map(np.array, sorted(parts.values(), key=len, reverse=True)):
            plan = self._best(part)
            lost += plan.lost
            cost += plan.cost
            exact &= plan.exact
            if slack < inf:
                slack -= self.loss(plan) - self._floor[len(set(secrets[part].tolist()))] * weights[part].sum()
                if slack <= 0:
                    cost = inf
                    break
        self._depth -= 1
        return PlanOfPlay(move, lost, cost, exact)

    def _unlike(
        self, worlds: Indices, moves: Indices, estimates: Floats, bounds: Floats
    ) -> Iterator[tuple[int, float]]:
        """One of the moves that split these worlds alike, with its bound.

        Unless the worlds are few, parts of the same sizes count as alike, which also covers a game's symmetries.
        """
        yield from zip(moves[:1].tolist(), bounds.tolist(), strict=False)  # most often this one is enough
        if len(worlds) <= self._few:
            self._spend(len(worlds) ** 2 * len(moves) // 4)
            outcomes = self._splits.outcomes[worlds].take(moves, axis=1)
            firsts = np.where(outcomes > LOST, (outcomes[:, None] == outcomes).argmax(axis=0) + LOST + 1, outcomes)
            rows = np.ascontiguousarray(np.vstack([firsts, self._paid[moves]]).T, dtype=np.float32)
            estimates = rows.view(f"V{rows.strides[0]}")
        places = np.sort(np.unique(estimates, return_index=True)[1])[1:]
        yield from zip(moves[places].tolist(), bounds[places].tolist(), strict=True)

    def _candidates(self, worlds: Indices) -> tuple[Indices, Floats, Floats]:
        """The moves that get somewhere, most promising first, with an estimate of each one's loss and a bound on it."""
        if (key := worlds.tobytes()) in self._ranked:
            return self._ranked[key]
        outcomes, weights, secrets, costs, by_knowing = self._splits
        size = len(worlds)
        self._spend((size + min(size, self._breadth) * 2) * len(costs) + 8 * _WORK_OF_A_CALL)
        outcomes = outcomes[worlds]
        weights = weights[worlds]
        secrets = secrets[worlds]
        if self._distinct and size < self._breadth:  # then a row for each world is less than one for each answer
            masses = weights[:, None]
            lost = weights @ (outcomes == LOST)
            bins = outcomes + np.arange(len(costs)) * self._breadth
            left = np.bincount(bins.ravel()).take(bins)
            left *= outcomes > LOST
        else:
            blocks = np.array_split(outcomes, outcomes.size // _ENTRIES_AT_ONCE + 1, axis=1)
            masses, left = map(np.hstack, zip(*(self._parts(each, weights, secrets) for each in blocks), strict=True))
            lost = masses[LOST]
            left[: LOST + 1] = 0
        total = weights.sum()
        advancing = (outcomes != outcomes[0]).any(axis=0) | (outcomes[0] == WON)
        useful = np.flatnonzero(advancing & (lost < total - _TIE))
        if self._survival and (safe := useful[lost[useful] == 0]).size:
            useful = safe[:1]  # to know more at no risk never hurts

        def summed(by_secrets: Floats) -> Floats:
            sums: Floats = np.einsum("pm,pm->m", masses, by_secrets.take(left))
            return sums[useful]

        # A part is reckoned to take its bits, at the best rate to be had now, and then the move that wins.
        gains = self._bits[len(set(secrets.tolist()))] - summed(self._bits) / total
        rate = (gains / costs[useful]).max(initial=1e-3)
        reckoned = np.maximum(self._floor, self._bits / rate + self._cheapest * (not by_knowing))
        reckoned[0] = 0
        spent = (lost * self._ruin + total * self._paid)[useful]
        estimates = (spent + summed(reckoned)).round(6)
        order = np.argsort(estimates, kind="stable")
        found = useful[order], estimates[order], (spent + summed(self._floor))[order]
        if size > self._breadth:  # the smaller sets are too many to keep
            self._ranked[key] = found
        return found

    def _parts(self, outcomes: NDArray[np.uint16], weights: Floats, secrets: Indices) -> tuple[Floats, Indices]:
        """By (outcome, move), the weight of its worlds and the number of their secrets."""
        moves = outcomes.shape[1]
        bins = outcomes * np.intp(moves) + np.arange(moves)
        size = moves * self._breadth
        counts = np.bincount(bins.ravel(), minlength=size)
        masses = counts if self._even else np.bincount(bins.ravel(), weights.repeat(moves), size)
        if not self._distinct:
            seen = np.zeros((secrets.max() + 1, size), dtype=np.bool_)
            seen[secrets[:, None], bins] = True
            counts = seen.sum(axis=0)
        return masses.reshape(-1, moves).astype(np.float64), counts.reshape(-1, moves)

    def _spend(self, entries: int) -> None:
        self.work -= entries + _WORK_OF_A_CALL
        if self.work < 0 or self._depth > _DEEPEST:
            raise OutOfBudgetError
