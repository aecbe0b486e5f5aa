"""How the moves of a catalogue may turn out in a set of worlds, and which are best by some value of their outcomes."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.base import NOTHING
from pyreason.advice.catalogue import Catalogue
from pyreason.engine.terms import Term
from pyreason.engine.worlds import Bits, Floats, Indices, Worlds, group, pack, popcount, unpack

Moves = Sequence[int] | Indices
"""Places in a catalogue."""
Value = Callable[["Forecast"], Floats]
"""What each move of a forecast is worth. A built-in game has its own; otherwise it is the information."""

_WORDS_AT_ONCE = 1 << 17
_FEWEST_WORLDS_A_SECRET = 8
_GLANCE, _FEWEST_WORLDS, _MOST_WORLDS = 512, 4096, 32768
_MOST_OUTCOMES_UNSIFTED, _COSTLY_OUTCOMES = 128, 4096
_SHORTLIST, _SHORTLIST_IF_COSTLY = 24, 10
_BATCHES = 16
_MOST_ANSWERS = 4


@dataclass(frozen=True, eq=False)
class Forecast:
    """How some moves may turn out. An outcome is a move with one answer to each of its parts.

    A row is the worlds in which an outcome has one and the same chance: 1, 1/2 where two answers are true, and so on.
    """

    outlook: "Outlook"
    moves: Indices
    """Of each outcome: the move's place among those that were asked for. Ascending, and every move has one."""
    answers: Indices
    """Of each outcome and part: the place in the catalogue's `terms`."""
    first_rows: Indices
    rows: Bits
    chances: Floats

    def by_outcome(self, amounts: Floats) -> Floats:
        """Add up an amount of each row (the last axis), weighed by the row's chance."""
        weighed: Floats = amounts * self.chances
        return weighed if len(self.rows) == len(self.moves) else np.add.reduceat(weighed, self.first_rows, axis=-1)

    def by_move(self, amounts: Floats) -> Floats:
        """Add up an amount of each outcome."""
        return np.bincount(self.moves, amounts).astype(np.float64)

    def answer(self, outcome: int) -> list[Term]:
        """Its parts."""
        return [term for at in self.answers[outcome] if (term := self.outlook.catalogue.terms[at]) is not None]

    def likeliest(self) -> list[tuple[list[Term], float]]:
        """The likeliest few answers, with their odds."""
        return [(self.answer(at), self.odds.item(at)) for at in descending(self.odds)[:_MOST_ANSWERS].tolist()]

    @cached_property
    def row_odds(self) -> Floats:
        return self.outlook.odds_of_both(self.outlook.possible[None], self.rows).ravel()

    @cached_property
    def odds(self) -> Floats:
        return self.by_outcome(self.row_odds)

    def after(self, columns: Bits) -> Floats:
        """The odds of each column once an outcome is seen, as (column, outcome)."""
        return self.by_outcome(self.outlook.odds_of_both(columns, self.rows)) / self.odds

    @cached_property
    def joint(self) -> Floats:
        """The odds of each (secret, outcome)."""
        return self.by_outcome(self.outlook.odds_by_secret(self.rows))

    @cached_property
    def secrets_left(self) -> Indices:
        left: Indices = np.count_nonzero(self.joint, axis=0)
        return left

    @property
    def settling(self) -> float:
        """The odds that the answer to the one move leaves one secret."""
        return float(self.odds @ (self.secrets_left == 1))

    def information(self) -> Floats:
        """The mutual information of each move's answer and the secret, in bits."""
        outlook = self.outlook
        if outlook.secret_is_world:
            return self.about_the_world()
        joint = self.joint
        odds = outlook.secret_odds
        if outlook.piecewise:
            joint, odds = (outlook.pieces[:, outlook.examples] @ each for each in (joint, odds))
        pieces = odds.sum()
        bits = self.by_move(joint.sum(axis=0) * -np.log2(self.odds) - surprise(joint).sum(axis=0))
        bits += surprise(odds).sum()
        if not outlook.worlds.complete:
            # Chance alone makes answers and secrets seem related in a sample (Miller and Madow's correction). An
            # answer that shares a world with others varies less, by its mean chance.
            spread = self.by_outcome(self.row_odds * self.chances) / self.odds
            freedom = spread * (np.count_nonzero(joint, axis=0) - pieces - (len(odds) - pieces) * self.odds)
            bits -= self.by_move(freedom).clip(0) / (2 * np.log(2) * outlook.size)
        # The parts of a secret may repeat each other, and their sum would then be more than an answer can carry.
        return np.maximum(np.minimum(bits, self.about_the_world()) if outlook.piecewise else bits, 0)

    def about_the_world(self) -> Floats:
        """All that stays uncertain of an answer, given the world, is the choice among those that are true."""
        return self.by_move(surprise(self.odds) + self.by_outcome(self.row_odds * np.log2(self.chances))).clip(0)


class Best(NamedTuple):
    scores: dict[int, float]
    """By the place in the catalogue, best first, and for each unit of cost."""
    value: Value
    """What the scores measure."""


class Outlook:
    """A catalogue's answers in some worlds: all that are possible, or a sample."""

    def __init__(self, catalogue: Catalogue, worlds: Worlds) -> None:
        secret = catalogue.secret(worlds)
        truth = unpack(secret[popcount(secret) % worlds.size > 0], worlds.size)
        secrets = group(truth)[1]
        weights = np.ones(worlds.size) if worlds.weights is None else worlds.weights
        # Once worlds are sorted, a secret is a run of bits, and so is each weight within it.
        order = np.lexsort([weights, secrets])
        self.catalogue = catalogue
        self.worlds = worlds.take(order)
        self.secrets = secrets[order]
        """For each world, a number for its secret."""
        self.weights = weights[order]
        self.pieces = truth[:, order]
        """By (atom, world), those of the secret's atoms that are in doubt."""
        self.columns = catalogue.evaluate(self.worlds)
        self._keep(worlds.everything())
        count = len(self.examples)
        self.secret_is_world = count == worlds.size if worlds.complete else catalogue.secret_is_world
        thin = count * max(_FEWEST_WORLDS_A_SECRET, catalogue.breadth // 4) > worlds.size
        self.piecewise = thin and not worlds.complete and not self.secret_is_world
        """Whether the sample is too thin to tell whole secrets apart, so that their atoms are measured one by one."""

    def _keep(self, column: Bits) -> None:
        kept = np.flatnonzero(unpack(column, self.worlds.size))
        weights = self.weights[kept]
        secrets = self.secrets[kept]
        new_secret = np.append(True, secrets[1:] != secrets[:-1])
        starts = new_secret | np.append(True, weights[1:] != weights[:-1])
        self.possible = column
        self.size = len(kept)
        self._total = weights.sum()
        self.examples = kept[new_secret]
        """A world for each secret that is possible."""
        self.secret_odds: Floats = np.add.reduceat(weights, np.flatnonzero(new_secret)) / self._total
        self._runs = np.append(kept[starts], self.worlds.size), weights[starts], np.flatnonzero(new_secret[starts])

    def within(self, column: Bits) -> Self:
        """The same, if only the worlds of this column were possible. It copies none of them."""
        narrower = copy(self)
        narrower._keep(column & self.possible)
        return narrower

    @cached_property
    def endings(self) -> Bits:
        """For each move, the worlds in which it wins; and for each, those in which it loses."""
        return self.catalogue.endings(self.worlds).reshape(2, -1, len(self.possible))

    @cached_property
    def stakes(self) -> Floats:
        """The odds of the same."""
        return np.array([*map(self.worlds.odds, self.endings)])

    def odds_of_both(self, columns: Bits, rows: Bits) -> Floats:
        """By (column, row)."""
        if self.worlds.weights is None:
            words = rows.T.copy()  # sums down the columns of a matrix are the fast ones
            sums = np.array([np.bitwise_count(words & each[:, None]).sum(axis=0, dtype=np.uint32) for each in columns])
        else:
            sums = unpack(columns, self.worlds.size) * self.weights @ unpack(rows, self.worlds.size).T
        odds: Floats = sums.reshape(-1, len(rows)) / self._total
        return odds

    def odds_by_secret(self, rows: Bits) -> Floats:
        """By (secret, row). The bits in a run are those before its end, less those before its start."""
        bounds, weights, firsts = self._runs
        words = np.zeros((rows.shape[1] + 2, len(rows)), dtype=np.uint64)
        words[1:-1] = rows.T
        before = np.bitwise_count(words).cumsum(axis=0, dtype=np.int32)[bounds >> 6]
        lower_bits = (1 << (bounds & 63).astype(np.uint64)) - 1
        before += np.bitwise_count(words[1 + (bounds >> 6)] & lower_bits[:, None])
        odds: Floats = (before[1:] - before[:-1]) * (weights / self._total)[:, None]
        return odds if len(firsts) == len(weights) else np.add.reduceat(odds, firsts)

    def forecast(self, moves: Moves, parts: slice = slice(None)) -> Forecast:
        """With `parts`, as if only those parts of the answers were heard."""
        owners = np.arange(len(moves))
        chances = np.ones(len(moves))
        answers: list[Indices] = []
        rows = self.possible
        for numbers in self.catalogue.numbers[parts][:, moves]:
            ways, meanings, shares = self._ways(numbers)
            if answers:
                ways = ways[owners] & rows[:, None]
            origins, slots = np.nonzero(ways.any(axis=2))
            rows = ways[origins, slots]
            owners = owners[origins]
            chances = chances[origins] * shares[owners, slots]
            answers = [*(each[origins] for each in answers), meanings[owners, slots]]
        order = np.lexsort([*answers, owners])
        outcomes = np.array([owners, *answers]).T[order]
        first = np.flatnonzero(np.append(True, (outcomes[1:] != outcomes[:-1]).any(axis=1)))
        return Forecast(self, outcomes[first, 0], outcomes[first, 1:], first, rows[order], chances[order])

    def _ways(self, numbers: Indices) -> tuple[Bits, Indices, Floats]:
        """By (move, way) for one part: the worlds in which an answer has one chance, the answer, and that chance."""
        true = self.columns[numbers] & self.possible
        meanings = self.catalogue.meanings[numbers]
        true[:, 0] = self.possible & ~np.bitwise_or.reduce(true, axis=1)
        if np.bitwise_count(true).sum() == len(numbers) * self.size:
            return true, meanings, np.ones(numbers.shape)
        weights = self.catalogue.weights[numbers]
        if weights.any():  # a move's chances take the place of its plain answers
            plain = weights[..., None] == 0
            true &= ~(np.bitwise_or.reduce(true * ~plain, axis=1, keepdims=True) * plain)
        weights = np.maximum(weights, 1)
        small = np.min_scalar_type(weights.sum(axis=1).max())
        weights = weights.astype(small)
        totals = (unpack(true, self.worlds.size).view(np.uint8) * weights[..., None]).sum(axis=1, dtype=small)
        levels, _ = np.unique_counts(totals[totals > 0])  # a plain np.unique would import numpy.ma, which is slow
        ways = true[:, :, None] & pack(totals[:, None] == levels[:, None])[:, None]
        slots, level = np.nonzero(ways.any(axis=(0, 3)))
        return ways[:, slots, level], meanings[:, slots], weights[:, slots] / levels[level].astype(np.float64)

    def measure(self, moves: Moves, value: Value = Forecast.information, parts: slice = slice(None)) -> Floats:
        """Each move's value. They go a few at a time, so that the work stays in the processor's cache."""
        # Moves whose answers are true in the same worlds are measured once, which in Master Detective saves half.
        numbers = self.catalogue.numbers[parts][:, moves]
        groups = _numbered(np.sort(self._kinds[numbers]).swapaxes(0, 1))
        distinct = np.asarray(moves)[np.unique(groups, return_index=True)[1]]
        width = len(self.possible) + len(self.examples) * (not self.secret_is_world)
        breadth = min(self.catalogue.breadth, numbers.shape[2] ** len(numbers))
        # Chances may split each answer into any number of rows.
        step = 1 if self.catalogue.weights.any() else int(_WORDS_AT_ONCE / width / breadth) + 1
        found = [value(self.forecast(distinct[at : at + step], parts)) for at in range(0, len(distinct), step)]
        return np.concatenate(found or [np.zeros(0)])[groups]

    @cached_property
    def _kinds(self) -> Indices:
        """The same number for plain answers that are true in the same worlds."""
        return np.where(self.catalogue.weights, -np.arange(len(self.columns)), _numbered(self.columns))

    def best(self, costs: Mapping[int, float], count: int, value: Value | None = None) -> Best:
        """The moves that are worth most for their cost. Equals stay in the order given.

        Those that are likelier to win than to lose come first, whatever they are worth. If `value` finds nothing in any
        move, they go by their information, and failing that by what they tell of the world, which may open the way.
        """
        moves = np.array(list(costs), dtype=np.intp)
        prices = np.array(list(costs.values()))
        risks = (self.stakes[1] - self.stakes[0])[moves].round(9)
        for way in filter(None, (value, Forecast.information, Forecast.about_the_world)):
            kept = self._shortlist(moves, prices, risks, count, way)
            merit = self.measure(moves[kept], way) / prices[kept]
            if merit.max(initial=0) > NOTHING:
                break
        order = np.lexsort([-merit.round(9), risks[kept]])[:count]
        telling = way is not Forecast.about_the_world
        scores = dict(zip(moves[kept[order]].tolist(), (merit[order] * telling).tolist(), strict=True))
        return Best(scores, way if telling else Forecast.information)

    def _shortlist(self, moves: Indices, prices: Floats, risks: Floats, count: int, value: Value) -> Indices:
        """The places of the moves that seem best in a few of the worlds, with all that tie with those.

        Outcomes multiply with every part of an answer, so where they are many each part is valued by itself.
        """
        catalogue = self.catalogue
        count = max(count, _SHORTLIST if catalogue.breadth <= _COSTLY_OUTCOMES else _SHORTLIST_IF_COSTLY)
        by_parts = len(catalogue.numbers) > 1 and catalogue.breadth > _MOST_OUTCOMES_UNSIFTED
        slow = by_parts or (self.size > 2 * _GLANCE and value not in _EXACT)
        if not slow or len(moves) <= 2 * count or risks.any():
            return np.arange(len(moves))
        parts = [slice(part, part + 1) for part in range(len(catalogue.numbers))] if by_parts else [slice(None)]
        glance = Outlook(catalogue, sampled(self.worlds, _FEWEST_WORLDS if by_parts else _GLANCE))
        scores = (sum(glance.measure(moves, value, part) for part in parts) / prices).round(9)
        return np.flatnonzero(scores >= min(nlargest(count, set(scores))))

    def errors(self, moves: Moves, value: Value) -> Floats:
        """Of values from a sample: three standard errors by batch means, and the sample's bias.

        A batch's value is biased about as many times more than the whole sample's as there are batches.
        """
        whole = self.measure(moves, value)
        batches = np.random.default_rng(0).permutation(self.size) % _BATCHES
        found = np.array([self.within(pack(batches == each)).measure(moves, value) for each in range(_BATCHES)])
        bias = abs(found.mean(axis=0) - whole) / (_BATCHES - 1)
        errors: Floats = 3 * found.std(axis=0) / np.sqrt(_BATCHES - 1) + bias
        return errors


_EXACT = (Forecast.information, Forecast.about_the_world)
"""These are quick enough to measure for every move."""


def sample_size(catalogue: Catalogue) -> int:
    """Worlds enough to rank its moves: more where a move can turn out in more ways."""
    return int(np.clip(32 * catalogue.breadth, _FEWEST_WORLDS, _MOST_WORLDS))


def sampled(worlds: Worlds, most: int, evenly: bool = False) -> Worlds:
    """The worlds themselves if they are few enough and, with `evenly`, equally likely. Otherwise a sample of them."""
    few = worlds.size <= most and not (evenly and worlds.weights is not None)
    return worlds if few else worlds.draw(most, np.random.default_rng(0))


def surprise(odds: Floats) -> Floats:
    """Each term of an entropy: -p log2 p."""
    return -odds * np.log2(np.maximum(odds, 1e-300))


def descending(scores: Floats) -> Indices:
    """Scores that differ only by rounding count as equal, so that every machine gives the same order."""
    return np.argsort(-np.round(scores, 9), kind="stable")


def _numbered(rows: NDArray[np.integer]) -> Indices:
    """A number for each row, the same for equal rows. Hashing is faster here than numpy's sort."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows], dtype=np.intp)
