"""Counting the ways to take a value from each of five parts so that every two go together, by matrix products.

For two parts, A and B, inclusion and exclusion turn the count into all pairs, less those that clash. The first is a
product of two sums, and clashes are few. What is left to each is a count of triangles in the other three parts.
"""

from collections.abc import Sequence
from itertools import combinations, permutations
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Floats

MOST_PARTS = 5
_AT_ONCE = 1 << 21


def count_cliques(values: Sequence[NDArray[np.intp]], compatible: NDArray[np.bool_]) -> Floats:
    """For each value, the cliques that hold it. `values` has those of each part, as rows of `compatible`.

    Any part beyond the five largest must have one value, which goes with all values of the others. The last row of
    `compatible` goes with everything, and stands in for the parts that are lacking.
    """
    parts = [*sorted(values, key=len, reverse=True), *[np.array([-1])] * (MOST_PARTS - len(values))]
    sizes = list(map(len, parts))
    fits = {(i, j): compatible[parts[i]][:, parts[j]] for i, j in permutations(range(MOST_PARTS), 2)}

    def work(pair: tuple[int, int]) -> float:
        clashes = fits[pair].size - np.count_nonzero(fits[pair])
        return float((clashes + 2 * sum(fits[pair].shape) + 100) * prod(sizes) / fits[pair].size)

    a, b = min(combinations(range(MOST_PARTS), 2), key=work)
    e, d, c = (part for part in range(MOST_PARTS) if part not in (a, b))
    # Single floats are twice as fast, and exact while no sum over three parts passes 2**24.
    number: Any = np.float32 if max(sizes[a], sizes[b]) * sizes[d] * sizes[e] < 2**24 else np.float64
    triangles = (fits[c, d][:, :, None] & fits[c, e][:, None] & fits[d, e]).reshape(-1, sizes[e]).astype(number)
    of_a, of_b = ([fits[one, other].astype(number) for other in (c, d, e)] for one in (a, b))
    in_a, in_b = np.nonzero(~fits[a, b])
    by_a, *rest = _weighed(triangles * _partners(*of_b), *of_a)
    by_b = _weighed(triangles * _partners(*of_a), *of_b)[0]
    by_clash, *excess = _weighed(triangles, *(one[in_a] * other[in_b] for one, other in zip(of_a, of_b, strict=True)))
    counts = np.zeros(len(compatible))
    counts[parts[a]] = by_a - np.bincount(in_a, by_clash, sizes[a])
    counts[parts[b]] = by_b - np.bincount(in_b, by_clash, sizes[b])
    for part, most, less in zip((c, d, e), rest, excess, strict=True):
        counts[parts[part]] = most - less
    for single in parts[MOST_PARTS:]:
        counts[single] = counts[parts[a]].sum()
    return counts


def _pairs(c: NDArray[Any], d: NDArray[Any]) -> NDArray[Any]:
    pairs: NDArray[Any] = (c[:, :, None] * d[:, None]).reshape(len(c), -1)
    return pairs


def _partners(c: NDArray[Any], d: NDArray[Any], e: NDArray[Any]) -> NDArray[Any]:
    """By [(c, d), e]: how many rows allow all three."""
    partners: NDArray[Any] = _pairs(c, d).T @ e
    return partners


def _weighed(triangles: NDArray[Any], *allowed: NDArray[Any]) -> list[Floats]:
    """The weight of the triangles that each row allows; then the same by value of each part, over all rows."""
    rows = len(allowed[0])
    totals = [np.zeros(rows), *(np.zeros(each.shape[1]) for each in allowed)]
    step = max(1, _AT_ONCE // len(triangles))
    for start in range(0, rows, step):
        c, d, e = (each[start : start + step] for each in allowed)
        by_pair = (e @ triangles.T).reshape(len(c), c.shape[1], d.shape[1])
        found = (by_pair @ d[:, :, None])[:, :, 0] * c, (c[:, None] @ by_pair)[:, 0] * d, (_pairs(c, d) @ triangles) * e
        totals[0][start : start + step] = found[0].sum(axis=1, dtype=np.float64)
        for total, own in zip(totals[1:], found, strict=True):
            total += own.sum(axis=0, dtype=np.float64)
    return totals
