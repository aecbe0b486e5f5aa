"""Gibbs sampling with soft constraints, for worlds under so many rows that a draw from scratch seldom meets them all.

A chain redraws one layer at a time, and may break a row at a price. It can so pass a card through a hand that is
full, and reach any world from any other. Whatever the prices, the moments at which it breaks nothing are a fair sample.
"""

from collections import Counter
from dataclasses import replace
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.candidates import Candidates, Indices, Weighed
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.layers import Layout
from pyreason.engine.sampling.modes import MOST_REGIONS, WorldFinder
from pyreason.engine.sampling.sampled import FEWEST, GOOD_ERROR, KEPT, Sampled, drawn_rows, effective, normalised
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Worlds, unpack
from pyreason.progress import progress

_CHAINS = 1024
_TUNING, _SETTLING, _SWEEPS_A_ROUND = 40, 20, 30
_MOST_ROUNDS, _MOST_ROUNDS_BY_CLINGO, _MOST_REDRAWS = 80, 12, 150_000
_BROKEN_AT_ONCE = 3.0  # more lets a chain move faster, and leaves it fewer whole moments
_CLAUSE_SHARE = 1 / 10  # of a counting row's breaks: it is those that let a chain move
_LEAST_PRICE, _MOST_PRICE = 0.2, 20.0
_RARE, _MOST_BETWEEN, _MOST_STAYING = 0.005, 0.25, 0.1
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
    """Raises OutOfBudgetError where the chains find too few worlds."""

    def __init__(self, candidates: Candidates, seed: int = 0) -> None:
        self._candidates, self._random = candidates, np.random.default_rng(seed)
        most = _MOST_ROUNDS if candidates.decisive else _MOST_ROUNDS_BY_CLINGO
        self._rounds = min(most, _MOST_REDRAWS // (_SWEEPS_A_ROUND * len(candidates.layout.layers) or 1))
        if not self._rounds:
            raise OutOfBudgetError("there are too many choices for the chains to go through")
        self._chains = _Chains(candidates.layout, self._random)
        for _ in range(_TUNING):
            self._chains.sweep()
            self._chains.tune()

    def sample(self) -> Sampled:
        found = [self._round(_SETTLING)]
        if len(set(found[0].at // _SWEEPS_A_ROUND)) < _CHAINS / 4:
            raise OutOfBudgetError("its chains seldom meet every constraint")
        scale, dropped = found[0].log_weights.max(), 0
        totals = _by_chain(found[0], scale)
        with progress("Sampling", self._rounds) as advance:
            while True:
                odds, shares = totals[1:].sum(axis=1) / totals[0].sum(), totals[0] / totals[0].sum()
                between = np.square(totals[1:] / totals[0].sum() - np.outer(odds, shares))
                error, is_rare = 3 * sqrt(between.sum(axis=1).max(initial=0) + 0.25 / KEPT), odds * (1 - odds) < _RARE
                # As in the Gelman-Rubin test: chains have mixed once little of any atom's variance lies between them.
                mixed = (between @ (1 / shares.clip(1e-12)) < odds * (1 - odds) * _MOST_BETWEEN)[~is_rare].all()
                if (mixed and error <= GOOD_ERROR) or len(found) + dropped >= self._rounds:
                    break
                advance(len(found) + dropped)
                found.append(self._round(0))
                totals += _by_chain(found[-1], scale)
                if len(found) > 3 * (dropped + 1):  # the first quarter may still lean as the chains began
                    totals, dropped = totals - _by_chain(found.pop(0), scale), dropped + 1
        logs = np.concatenate([each.log_weights for each in found])
        sample = replace(Worlds.joined([each.worlds for each in found]), weights=normalised(logs))
        trusted = mixed and effective(logs) >= FEWEST and self._leave(is_rare, odds > 0.5)
        kept = sample.draw(KEPT, self._random)
        return Sampled(self._candidates.program, self._candidates.assumptions, kept, error if trusted else 1)

    def _leave(self, is_rare: NDArray[np.bool_], usual: NDArray[np.bool_]) -> bool:
        """Whether chains that start where a rare atom holds soon get out, as they would from a region that is light.

        Chains that all lean the same way agree with each other, so their spread cannot show a heavy region that is cut
        off.
        """
        program = self._candidates.program
        literals = np.where(usual, -1, 1) * list(program.world_atoms.values())
        finder = WorldFinder(self._candidates, self._random)
        starts = list(islice(finder.covering(self._random.permutation(literals[is_rare]).tolist()), MOST_REGIONS))
        if not starts:
            return True
        groups = np.arange(_CHAINS) % len(starts)
        self._chains.start(np.column_stack(starts)[:, groups])
        at, worlds, logs = self._round(_SETTLING)
        unusual, weights = unpack(worlds.bits, worlds.size) != usual[:, None], normalised(logs)
        owners = groups[at // _SWEEPS_A_ROUND] == np.arange(len(starts))[:, None]
        staying = unusual[is_rare] @ (owners * weights).T  # [atom, start]
        return bool((staying < _MOST_STAYING * (owners @ weights)).all())

    def _round(self, settling: int) -> Weighed:
        """The moments of each chain are next to each other."""
        sweeps = np.stack([self._chains.sweep() for _ in range(settling + _SWEEPS_A_ROUND)][settling:], axis=2)
        return self._candidates.weighed(sweeps.reshape(len(sweeps), -1), self._random)


def _by_chain(found: Weighed, scale: float) -> Floats:
    """[row, chain]: the weight of all its worlds, and then of those with each atom."""
    at, worlds, logs = found
    truth = unpack(np.vstack([worlds.everything(), worlds.bits]), worlds.size)
    chains, starts = np.unique(at // _SWEEPS_A_ROUND, return_index=True)
    totals = np.zeros((len(truth), _CHAINS))
    totals[:, chains] = np.add.reduceat(truth * np.exp((logs - scale).clip(max=50), dtype=np.float32), starts, axis=1)
    return totals


class _Chains:
    """Each row's sum is kept as a place in one long table, which holds the price of every sum of every row."""

    def __init__(self, layout: Layout, random: np.random.Generator) -> None:
        self._random, rows = random, layout.rows
        sizes = np.array([sum(row.weights) + 1 for row in rows], dtype=np.intp)
        if not 0 < sizes.sum() <= _MOST_SUMS:
            raise OutOfBudgetError("it is for constraints on the chosen atoms, with small sums")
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
        for effects, values in zip(self._layers, self._choices, strict=True):
            rest = self._sums[effects.rows] - effects.amounts.take(values, axis=1)
            paired = rest[effects.pair_rows]
            gains = effects.pair_values @ (self._table.take(paired) - self._table.take(paired + effects.pair_amounts))
            values[:] = drawn_rows(np.exp(gains - gains.max(axis=0)), self._random)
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
    """Each layer's effects, and each row's sum when every layer adds its usual amount."""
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
