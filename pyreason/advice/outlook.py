"""What each move of a catalogue would tell about the secret, in bits."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyreason.advice.base import NOTHING, chance
from pyreason.advice.catalogue import Catalogue, Floats, Forecast, Indices, descending, numbered
from pyreason.engine.worlds import Bits, Worlds, group, popcount, unpack
from pyreason.play.referee import FREE

_WORDS_AT_ONCE = 1 << 19
_FEWEST_WORLDS_A_SECRET = 8
_MOST_OUTCOMES_UNSIFTED = 128
_FEWEST_WORLDS = 4096
_SHORTLIST, _SHORTLIST_IF_COSTLY, _COSTLY_OUTCOMES = 48, 10, 4096


def sample_size(catalogue: Catalogue) -> int:
    """Worlds enough to rank its moves: more where a move can turn out in more ways."""
    return min(max(_FEWEST_WORLDS, 32 * catalogue.breadth), 32768)


class Outlook:
    """A catalogue's answers in some worlds: all that are possible, or a sample. Moves go by their place in it."""

    def __init__(self, catalogue: Catalogue, worlds: Worlds) -> None:
        self.catalogue = catalogue
        secret = catalogue.secret(worlds)
        counts = popcount(secret)
        truth = unpack(secret[(counts > 0) & (counts < worlds.size)], worlds.size)
        examples, secrets = group(truth)
        self._pieces = truth[:, examples]
        # Once worlds are sorted, a secret is a run of bits, and so is each weight within it.
        order = np.lexsort([secrets] if worlds.weights is None else [worlds.weights, secrets])
        self.worlds = worlds.take(order)
        self.secrets = secrets[order]
        """Of each world, its secret's place in `secret_odds`."""
        self.columns = catalogue.evaluate(self.worlds)
        self.secret_odds = np.bincount(self.secrets, self.worlds.weights).astype(np.float64)
        self.secret_odds /= self.secret_odds.sum()

    @property
    def entropy(self) -> float:
        """The bits that are still unknown about the secret. A sample shows no more than the logarithm of its size."""
        return float(surprise(self.secret_odds).sum())

    @property
    def piecewise(self) -> bool:
        """Whether the sample is too thin to tell whole secrets apart, so that their atoms are measured one by one."""
        thin = len(self.secret_odds) * max(_FEWEST_WORLDS_A_SECRET, self.catalogue.breadth // 4) > self.worlds.size
        return thin and not self.worlds.complete and not self._secret_is_world

    @cached_property
    def endings(self) -> tuple[Bits, Bits]:
        """For each move, the worlds in which it wins, and those in which it loses."""
        wins, losses = np.split(self.catalogue.endings(self.worlds), 2)
        return wins, losses

    def glance(self, worlds: int) -> "Outlook":
        """The same on so many of its worlds, which is enough to sift moves by."""
        return Outlook(self.catalogue, self.worlds.draw(worlds, np.random.default_rng(0)))

    def forecast(self, moves: Sequence[int] | Indices) -> Forecast:
        return self.catalogue.forecast(self.worlds, self.columns, np.asarray(moves, dtype=np.intp))

    def information(self, moves: Sequence[int] | Indices) -> Floats:
        """The mutual information of each move's answer and the secret."""
        return self.measure(moves, self.information_of)

    def best(self, moves: Sequence[int] | Indices, count: int, costs: Floats | None = None) -> tuple[Indices, Floats]:
        """The `count` moves that tell most for their cost, and their bits. Equals stay in the order given."""
        moves = np.asarray(moves, dtype=np.intp)
        costs = np.ones(len(moves)) if costs is None else costs
        breadth = self.catalogue.breadth
        shortlist = max(count, _SHORTLIST if breadth <= _COSTLY_OUTCOMES else _SHORTLIST_IF_COSTLY)
        if self.catalogue.parts > 1 and breadth > _MOST_OUTCOMES_UNSIFTED and len(moves) > shortlist:
            kept = np.sort(descending(self._information_by_parts(moves) / costs)[:shortlist])
            moves, costs = moves[kept], costs[kept]
        bits = merit = self.information(moves)
        if len(moves) and bits.max() < NOTHING:
            # No single move bears on the secret, so learn about the world, which may open the way.
            merit = self.measure(moves, _about_the_world)
        order = descending(merit / costs)[:count]
        return moves[order], bits[order]

    def _information_by_parts(self, moves: Indices) -> Floats:
        """Outcomes multiply with every part, so moves are sifted by what their parts tell one at a time."""
        few = self.glance(_FEWEST_WORLDS) if self.worlds.size > _FEWEST_WORLDS else self
        parts = [few.measure(moves, few.information_of, part) for part in range(self.catalogue.parts)]
        bits: Floats = np.sum(parts, axis=0)
        return bits

    def measure(
        self, moves: Sequence[int] | Indices, figures: Callable[[Forecast], Floats], part: int | None = None
    ) -> Floats:
        """A figure for each move. They go a few at a time, as many as the last few show to fit in the cache."""
        distinct, groups = self.catalogue.twins(self._kinds, np.asarray(moves, dtype=np.intp))
        found, start, step = [np.zeros(0)], 0, 8
        while start < len(distinct):
            forecast = self.catalogue.forecast(self.worlds, self.columns, distinct[start : start + step], part)
            found.append(figures(forecast))
            start += step
            width = forecast.rows.shape[1] + (0 if self._secret_is_world else len(self.secret_odds))
            step = min(8 * step, max(1, step * _WORDS_AT_ONCE // (len(forecast.rows) * width)))
        return np.concatenate(found)[groups]

    def information_of(self, forecast: Forecast) -> Floats:
        if self._secret_is_world:
            return _about_the_world(forecast)
        joint, odds = self._joint(forecast), self.secret_odds
        if self.piecewise:
            joint, odds = self._pieces @ joint, self._pieces @ odds
        pieces = odds.sum()
        bits = forecast.by_move(joint.sum(axis=0) * -np.log2(forecast.odds) - surprise(joint).sum(axis=0))
        bits += surprise(odds).sum()
        if not self.worlds.complete:
            # Chance alone makes answers and secrets seem related in a sample (Miller and Madow's correction). An
            # answer that shares a world with others varies less, by its mean chance.
            spread = forecast.by_outcome(forecast.row_odds * forecast.chances) / forecast.odds
            cells = forecast.by_move(spread * (np.count_nonzero(joint, axis=0) - pieces))
            freedom = cells - (len(odds) - pieces) * forecast.by_move(spread * forecast.odds)
            bits -= np.maximum(freedom, 0) / (2 * np.log(2) * self.worlds.size)
        # The parts of a secret may repeat each other, and their sum would then be more than an answer can carry.
        return np.clip(bits, 0, _about_the_world(forecast) if self.piecewise else None)

    def error_of(self, move: int) -> float | None:
        """Three standard errors of its bits, by the delta method; None if the worlds are no sample."""
        if self.worlds.complete:
            return None
        forecast, size = self.forecast([move]), self.worlds.size
        odds, pointwise = forecast.odds[None], -np.log2(forecast.odds)[None]
        cells = odds.size
        if self.information_of(forecast)[0] < _about_the_world(forecast)[0] - NOTHING:
            odds = self._joint(forecast)
            joint = self._pieces @ odds if self.piecewise else odds
            cells = int(np.count_nonzero(joint))
            pointwise = pointwise + np.log2(np.maximum(joint / joint.sum(axis=1, keepdims=True), 1e-300))
            pointwise = self._pieces.T @ pointwise if self.piecewise else pointwise
        variance = float((odds * (pointwise - (odds * pointwise).sum()) ** 2).sum())
        # The second term is all that is left where the first vanishes, as for answers that are equally likely.
        return 3 * float(np.sqrt(variance / size + cells / 2 / (np.log(2) * size) ** 2))

    def secrets_left(self, forecast: Forecast) -> Indices:
        """How many of these worlds' secrets each outcome leaves."""
        left: Indices = np.count_nonzero(self._joint(forecast), axis=0)
        return left

    def _joint(self, forecast: Forecast) -> Floats:
        """The odds of each (secret, outcome)."""
        ends, weights, firsts = self._runs
        words = np.zeros((forecast.rows.shape[1] + 1, len(forecast.rows)), dtype=np.uint64)
        words[:-1] = forecast.rows.T
        before = np.zeros(words.shape, dtype=np.int32)
        np.cumsum(np.bitwise_count(words[:-1]), axis=0, out=before[1:])
        lower_bits = (np.uint64(1) << (ends & 63).astype(np.uint64)) - np.uint64(1)
        counts = before[ends >> 6] + np.bitwise_count(words[ends >> 6] & lower_bits[:, None])
        joint = forecast.by_outcome(np.diff(counts, axis=0)) * weights[:, None]
        return joint if len(firsts) == len(weights) else np.add.reduceat(joint, firsts)

    @cached_property
    def _kinds(self) -> Indices:
        """Answers of one kind are true in the same worlds, so moves made of the same kinds need measuring once."""
        return numbered(self.columns)

    @cached_property
    def _runs(self) -> tuple[Indices, Floats, Indices]:
        """Runs of worlds alike in secret and weight: their bounds, a world's odds in each, and each secret's first."""
        weights = np.ones(self.worlds.size) if self.worlds.weights is None else self.worlds.weights
        new_secret = np.diff(self.secrets, prepend=-1) != 0
        starts = np.flatnonzero(new_secret | (np.diff(weights, prepend=-1) != 0))
        return np.append(starts, self.worlds.size), weights[starts] / weights.sum(), np.flatnonzero(new_secret[starts])

    @cached_property
    def _secret_is_world(self) -> bool:
        if self.worlds.complete:
            return len(self.secret_odds) == self.worlds.size
        program = self.catalogue.program
        told = {abs(program.circuit.source(literal)) for literal in program.secret_atoms.values()}
        return all(abs(program.circuit.source(literal)) in told for literal in program.world_atoms.values())


def _about_the_world(forecast: Forecast) -> Floats:
    """All that stays uncertain of an answer, given the world, is the choice among those that are true."""
    bits = surprise(forecast.odds) - forecast.by_outcome(forecast.row_odds * -np.log2(forecast.chances))
    return np.maximum(forecast.by_move(bits), 0)


def surprise(odds: Floats) -> Floats:
    """Each term of an entropy: -p log2 p."""
    return -odds * np.log2(np.maximum(odds, 1e-300))


def cost_in_words(cost: float) -> str:
    return "nothing" if cost <= FREE else f"{cost:,.2f}".rstrip("0").rstrip(".")


def measure_of(outlook: Outlook, secret: str, priced: bool) -> str:
    """`secret` is the game's word for it."""
    what = f"the parts of the {secret}, one by one" if outlook.piecewise else f"the {secret}"
    return f"bits about {what}{' per unit of cost' if priced else ''}{basis_of(outlook)}"


def basis_of(outlook: Outlook) -> str:
    return "" if outlook.worlds.complete else f", from a sample of {outlook.worlds.size:,} worlds"


def prospects(outlook: Outlook, forecast: Forecast, secret: str) -> list[str]:
    """How near one move comes to the end. A sample misses rare secrets, so it says nothing."""
    if not outlook.worlds.complete:
        return []
    left, now = outlook.secrets_left(forecast), len(outlook.secret_odds)
    if left.max() == 1:
        return [f"any answer settles the {secret}"]
    if (settled := float(forecast.odds[left == 1].sum())) >= 0.05:
        return [f"settles the {secret} {chance(settled)} of the time"]
    mean = float(forecast.odds @ left)
    return [f"leaves {mean:,.{1 if mean < 10 else 0}f} of {now:,} solutions on average, {left.max():,} at worst"]


class Stakes(NamedTuple):
    """Of each move, its odds of winning and of losing at once."""

    win: Floats
    lose: Floats


def stakes_in(outlook: Outlook) -> Stakes:
    """Of all the moves of a catalogue."""
    return Stakes(*map(outlook.worlds.odds, outlook.endings))
