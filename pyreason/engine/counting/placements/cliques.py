"""Counting the ways to take a value from each of five parts so that every two go together, by matrix products.

For two parts, A and B, inclusion and exclusion turn the count into all pairs, less those that clash. The first is a
product of two sums, and clashes are few. What is left to each is a count of triangles in the other three parts.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Floats
from pyreason.limits import check_time

Compatible = Mapping[tuple[int, int], NDArray[np.bool_]]
"""By pair of parts: [value of the first, value of the second]."""

MOST_PARTS = 5
_AT_ONCE = 1 << 21


def count_cliques(values: Sequence[NDArray[np.intp]], compatible: Compatible) -> list[Floats]:
    """For each part, the cliques with each of its `values`.

    Any part beyond the five largest must have one value, which goes with all values of the others.
    """
    parts: list[int | None] = [*sorted(range(len(values)), key=lambda part: -len(values[part]))]
    parts = [*parts, *[None] * MOST_PARTS][:MOST_PARTS]
    sizes = [1 if part is None else len(values[part]) for part in parts]
    fits = {}
    for (i, one), (j, other) in combinations(enumerate(parts), 2):
        if one is None or other is None:
            fits[i, j] = np.ones((sizes[i], sizes[j]), dtype=np.bool_)
        else:
            fits[i, j] = compatible[one, other][values[one]][:, values[other]]
        fits[j, i] = fits[i, j].T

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
    found = {a: by_a - np.bincount(in_a, by_clash, sizes[a]), b: by_b - np.bincount(in_b, by_clash, sizes[b])}
    found |= {part: most - less for part, most, less in zip((c, d, e), rest, excess, strict=True)}
    by_part = {parts[index]: counts for index, counts in found.items()}
    return [by_part.get(part, found[a].sum(keepdims=True)) for part in range(len(values))]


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
        check_time("counting")
        c, d, e = (each[start : start + step] for each in allowed)
        by_pair = (e @ triangles.T).reshape(len(c), c.shape[1], d.shape[1])
        found = (by_pair @ d[:, :, None])[:, :, 0] * c, (c[:, None] @ by_pair)[:, 0] * d, (_pairs(c, d) @ triangles) * e
        totals[0][start : start + step] = found[0].sum(axis=1, dtype=np.float64)
        for total, own in zip(totals[1:], found, strict=True):
            total += own.sum(axis=0, dtype=np.float64)
    return totals
