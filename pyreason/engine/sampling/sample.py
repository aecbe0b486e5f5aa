"""What every sampler returns, and the arithmetic of importance weights."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Floats
from pyreason.engine.worlds import Worlds

KEPT = 1 << 16
WANTED = 12_000  # effective samples: three standard errors are then under 0.015
FEWEST = 400  # below this, a few draws have all the weight, and say little about those that were not made
_FOR_VARIANCE = 2_048


class Sample(NamedTuple):
    worlds: Worlds
    """Equally weighted."""
    error: float
    """Three standard errors of the least certain odds."""
    trusted: bool = True
    """False where there are signs that the sample missed some of the weight, so that its error may be larger."""
    log_mass: float | None = None
    """The weight of all worlds, where the method estimates it."""


def resampled(parts: Sequence[Worlds], log_weights: Floats, log_mass: float, random: np.random.Generator) -> Sample:
    """From weighted draws, by stratified resampling.

    The delta method gives the variance of each atom's odds. It passes that of an even coin where the heavy draws
    differ from the others.
    """
    worth, weights, worlds = effective(log_weights), np.exp(log_weights - log_weights.max()), Worlds.joined(parts)
    kept = replace(worlds, weights=weights).draw(KEPT, random)
    heavy = replace(worlds, weights=weights**2).draw(_FOR_VARIANCE, random)
    odds, among_heavy = kept.odds(kept.bits), heavy.odds(heavy.bits)
    variance = (among_heavy * (1 - odds) ** 2 + (1 - among_heavy) * odds**2).max(initial=0.25)
    return Sample(kept, min(1.0, 3 * sqrt(variance / worth + 0.25 / KEPT)), worth >= FEWEST, log_mass)


def between_chains(totals: Floats, visits: Floats) -> tuple[float, bool]:
    """From how often each atom held in each independent chain: three standard errors, and whether the chains mixed.

    As in the Gelman-Rubin test, they have not if much of an atom's variance lies between them, and not within them.
    """
    odds = totals.sum(axis=1) / visits.sum()
    between = ((totals - np.outer(odds, visits)) ** 2).sum(axis=1) / visits.sum() ** 2 * len(visits) / (len(visits) - 1)
    if_stuck = odds * (1 - odds) * (visits @ visits) / visits.sum() ** 2
    stuck = (between > if_stuck / 2) & (odds * (1 - odds) > 0.005)
    widening = 1 + 3 / len(visits)  # about Student's t, since few chains show their own spread only roughly
    return min(1.0, 3 * widening * sqrt(between.max(initial=0) + 0.25 / KEPT)), not stuck.any()


def log_sum(logs: Floats) -> float:
    top = float(logs.max(initial=-inf))
    return top + log(np.exp(logs - top).sum()) if top > -inf else top


def effective(log_weights: Floats) -> float:
    """How many equally weighted samples these are worth (Kish)."""
    weights = np.exp(log_weights - log_weights.max(initial=-inf))
    return float(weights.sum() ** 2 / (weights @ weights)) if len(weights) else 0.0


def tempered(scores: Floats, say: float = 1 / 40) -> Floats:
    """Weights that sum to 1, flattened until this share of the candidates has a say."""
    while effective(scores) < len(scores) * say:
        scores = scores * 0.8
    weights: Floats = np.exp(scores - log_sum(scores))
    return weights


def drawn_rows(odds: NDArray[np.floating], points: NDArray[np.floating]) -> NDArray[np.int16]:
    """A row for each column, by these odds, which are used up. `points` are random, from 0 to 1."""
    for row in range(1, len(odds)):
        odds[row] += odds[row - 1]
    rows: NDArray[np.int16] = (odds[:-1] < points * odds[-1]).sum(axis=0, dtype=np.int16)
    return rows
