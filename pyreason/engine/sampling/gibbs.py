"""Gibbs sampling with soft constraints, for worlds under so many rows that a draw from scratch seldom meets them all.

A chain redraws one layer at a time, and may break a row at a price. It can so pass a card through a hand that is
full, and reach any world from any other. Whatever the prices, the moments at which it breaks nothing are a fair sample.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.layers import Layout
from pyreason.engine.counting.stages import Indices
from pyreason.engine.sampling.regions import Region
from pyreason.engine.sampling.sample import KEPT, Sample, between_chains, drawn_rows
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Bits, Worlds, popcount, unpack
from pyreason.limits import check_time
from pyreason.progress import progress

_CHAINS = 1024
_TUNING, _SETTLING, _SWEEPS_A_ROUND = 40, 20, 30
_MOST_ROUNDS, _MOST_REDRAWS = 80, 150_000
_WANTED_ERROR = 0.018
_BROKEN_AT_ONCE = 3.0  # more lets a chain move faster, and leaves it fewer whole moments
_CLAUSE_SHARE = 1 / 10  # of a counting row's breaks: it is those that let a chain move
_LEAST_PRICE, _MOST_PRICE = 0.2, 20.0
_MOST_STAYING = 0.02
_MOST_SUMS = 1_000_000


class _Effects(NamedTuple):
    """What one layer adds to the rows, beyond what most of its values add."""

    rows: Indices
    amounts: Indices
    """By [row, value]."""
    pair_rows: Indices
    pair_amounts: Indices
    pair_values: NDArray[np.float32]
    """By [value, pair], 1 where they meet. The pairs are the amounts that are not 0."""


class GibbsSampler:
    """Of a decisive filter and unweighted worlds. Raises OutOfBudgetError where the chains find too few."""

    def __init__(self, test: RejectionFilter, seed: int = 0) -> None:
        self._filter, self._random = test, np.random.default_rng(seed)
        self._chains = _Chains(test.layout, self._random)
        for _ in range(_TUNING):
            self._chains.sweep()
            self._chains.tune()

    def sample(self) -> Sample:
        found: list[Worlds] = []
        visits, totals = np.zeros(_CHAINS), np.zeros(())
        rounds = min(_MOST_ROUNDS, 1 + _MOST_REDRAWS // (_SWEEPS_A_ROUND * len(self._filter.layout.layers)))
        with progress("Sampling", rounds) as advance:
            for done in range(rounds):
                worlds, passing = self._round(settle=not done)
                found.append(worlds.where(passing))
                visits += _by_chain(passing)
                totals = totals + _by_chain(worlds.bits & passing)
                if np.count_nonzero(visits) < _CHAINS / 4:
                    raise OutOfBudgetError
                error, mixed = between_chains(totals, visits)
                if error <= _WANTED_ERROR:
                    break
                advance(done + 1)
        return Sample(Worlds.joined(found).draw(KEPT, self._random), error, mixed)

    def leaves(self, region: Region) -> bool:
        """Whether chains that start in it soon get out, as they would from a light region that is not cut off."""
        if not region.literals:
            return True
        try:
            starts = region.starts(self._filter.layout)
        except OutOfBudgetError:
            return False
        self._chains.start(starts[:, np.arange(_CHAINS) % starts.shape[1]])
        worlds, passing = self._round(settle=True)
        return bool(popcount(region.column(worlds) & passing) < popcount(passing) * _MOST_STAYING)

    def _round(self, settle: bool) -> tuple[Worlds, Bits]:
        for _ in range(_SETTLING * settle):
            self._chains.sweep()
        return self._filter(np.hstack([self._chains.sweep() for _ in range(_SWEEPS_A_ROUND)]))[:2]


def _by_chain(columns: Bits) -> NDArray[np.uint8]:
    """In how many of a round's sweeps each column was true."""
    truth = unpack(columns, _SWEEPS_A_ROUND * _CHAINS).reshape(*columns.shape[:-1], _SWEEPS_A_ROUND, _CHAINS)
    counts: NDArray[np.uint8] = truth.sum(axis=-2, dtype=np.uint8)
    return counts


class _Chains:
    """Each row's sum is kept as a place in one long table, which holds the price of every sum of every row."""

    def __init__(self, layout: Layout, random: np.random.Generator) -> None:
        self._random, rows = random, layout.rows
        sizes = np.array([sum(row.weights) + 1 for row in rows], dtype=np.intp)
        if not 0 < sizes.sum() <= _MOST_SUMS:
            raise OutOfBudgetError
        starts, self._row_of = sizes.cumsum() - sizes, np.arange(len(rows)).repeat(sizes)
        sums = np.arange(sizes.sum()) - starts[self._row_of]
        low, high = np.array([(row.low, row.high) for row in rows]).T
        self._excess = np.maximum([low[self._row_of] - sums, sums - high[self._row_of]], 0)  # [side, sum]
        shares = np.array([low > 0, high < sizes - 1]) * [_CLAUSE_SHARE if row.is_clause else 1 for row in rows]
        self._wanted = np.minimum(shares * _BROKEN_AT_ONCE / shares.sum(), 0.2)  # [side, row]
        self._prices = np.full(shares.shape, 0.5)
        self._table = self._priced()
        self._layers, usual = _effects_of(layout)
        self._usual_sums = starts + usual
        self.start(np.array([random.integers(each.values, size=_CHAINS) for each in layout.layers], np.int16))

    def start(self, choices: Choices) -> None:
        self._choices, self._sums = choices, self._usual_sums[:, None].repeat(_CHAINS, axis=1)
        for effects, values in zip(self._layers, self._choices, strict=True):
            self._sums[effects.rows] += effects.amounts.take(values, axis=1)

    def sweep(self) -> Choices:
        check_time("sampling")
        points = self._random.random(self._choices.shape, dtype=np.float32)
        for effects, values, point in zip(self._layers, self._choices, points, strict=True):
            rest = self._sums[effects.rows] - effects.amounts.take(values, axis=1)
            paired = rest[effects.pair_rows]
            gains = effects.pair_values @ (self._table.take(paired) - self._table.take(paired + effects.pair_amounts))
            values[:] = drawn_rows(np.exp(gains - gains.max(axis=0)), point)
            self._sums[effects.rows] = rest + effects.amounts.take(values, axis=1)
        return self._choices.copy()

    def tune(self) -> None:
        """Raise the price of what is broken too often. The steps are small, so the chains cool down slowly."""
        broken = (self._excess.take(self._sums, axis=1) > 0).mean(axis=2)
        steps = np.log((broken + 1 / _CHAINS) / (self._wanted + 1 / _CHAINS))
        self._prices = np.clip(self._prices + np.clip(steps / 3, -0.3, 0.3), _LEAST_PRICE, _MOST_PRICE)
        self._table = self._priced()

    def _priced(self) -> NDArray[np.float32]:
        table: NDArray[np.float32] = (self._prices[:, self._row_of] * self._excess).sum(axis=0, dtype=np.float32)
        return table


def _effects_of(layout: Layout) -> tuple[list[_Effects], Indices]:
    """With each row's sum where every layer adds its usual amount."""
    added: list[dict[int, list[int]]] = [{} for _ in layout.layers]
    usual, places = np.zeros(len(layout.rows), dtype=np.intp), layout.places()
    for index, row in enumerate(layout.rows):
        for depth, amounts in layout.added_to(row, places).items():
            common = Counter(amounts).most_common(1)[0][0]
            usual[index] += common
            added[depth][index] = [amount - common for amount in amounts]
    effects = []
    for layer, by_row in zip(layout.layers, added, strict=True):
        table = np.array(list(by_row.values()), dtype=np.intp).reshape(-1, layer.values)
        rows, values = table.nonzero()
        meets = (np.arange(layer.values)[:, None] == values).astype(np.float32)
        effects.append(_Effects(np.array(list(by_row), dtype=np.intp), table, rows, table[rows, values, None], meets))
    return effects, usual
