"""The maps that a player thinks possible, laid out to measure the doubt that each answer would leave."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.terms import Function
from pyreason.engine.worlds import Worlds, group, unpack
from pyreason.games.planet_x.catalogue import Catalogue, Floats, Indices, Mask, sampled

SAMPLE = 4500
"""More maps than this are stood for by a sample of that size. The standard board needs none."""


@dataclass(frozen=True, eq=False)
class MapOutlook:
    """Its maps are in order of their secret, so that adding up by secret is one pass."""

    truth: Mask
    """(the catalogue's row, map), for the maps of the first outlook. Narrower ones share it."""
    maps: Indices
    secrets: Indices
    weights: NDArray[np.float32]
    """They average 1 in the first outlook."""
    lookalikes: NDArray[np.float32]
    """The logarithm of how many of these maps look just like each."""
    locates: list[Function]
    """The move that names each secret."""
    scale: float
    """How many maps each one stands for."""

    @classmethod
    def of(cls, catalogue: Catalogue, maps: Worlds, total: int) -> "MapOutlook":
        """`total` is how many maps there are, since `maps` may be a sample."""
        maps = sampled(maps, SAMPLE)
        parts = unpack(catalogue.secrets(maps), maps.size)
        examples, secrets = group(parts)
        order = np.argsort(secrets, kind="stable")
        maps = maps.take(order)
        weights = np.ones(maps.size) if maps.weights is None else maps.weights / maps.weights.mean()
        looks = group(unpack(catalogue.looks(maps), maps.size))[1]
        terms = [term if isinstance(term, tuple) else (term,) for term in catalogue.secret_terms]
        named = ({terms[at][0]: terms[at][-1] for at in np.flatnonzero(true)} for true in parts.T[examples])
        return cls(
            unpack(catalogue.rows(maps), maps.size),
            np.arange(maps.size),
            secrets[order],
            weights.astype(np.float32),
            np.log2(np.bincount(looks)[looks]).astype(np.float32),
            [("locate", *map(secret.get, ("sector", "before", "after"))) for secret in named],
            total / maps.size,
        )

    def where(self, kept: Mask) -> "MapOutlook":
        parts = {name: getattr(self, name)[kept] for name in ("maps", "secrets", "weights", "lookalikes")}
        return replace(self, **parts)

    def rows(self, rows: Indices) -> Mask:
        """(row, map)."""
        if len(self.maps) * 16 < self.truth.shape[1]:
            return self.truth[rows[:, None], self.maps]
        return self.truth[rows].take(self.maps, axis=1)

    def after(self, rows: Mask) -> tuple[Floats, Floats]:
        """For each set of maps: its odds, and six measures of the doubt that it leaves.

        They are 1, the bits of the secret, the root of those, the odds that the best guess is wrong, the bits of the
        map, and the bits that no scan can tell. All are 0 once the secret is known.
        """
        weighted = rows * self.weights
        masses = np.add.reduceat(weighted, self.starts, axis=1)
        total, secrets = masses.sum(axis=1), np.count_nonzero(masses, axis=1)
        bits = np.log2(total) - (masses * np.log2(np.maximum(masses, np.float32(1e-30)))).sum(axis=1) / total
        # A sample misses rare secrets, and so seems surer than it is (the Miller-Madow correction).
        bits = np.maximum(bits + (secrets - 1) * (1 - 1 / self.scale) / (2 * np.log(2) * np.maximum(total, secrets)), 0)
        doubts = [
            np.ones(len(bits)),
            bits,
            np.sqrt(bits),
            1 - masses.max(axis=1) / total,
            np.maximum(np.log2(total * self.scale), bits),
            np.minimum(np.einsum("rm,m", weighted, self.lookalikes) / total, bits),
        ]
        odds = masses.sum(axis=1, dtype=np.float64) / self.weights.sum(dtype=np.float64)
        return odds, (np.array(doubts) * (secrets > 1)).T

    def doubts(self) -> Floats:
        doubts: Floats = self.after(np.ones((1, len(self.maps)), dtype=np.bool_))[1][0]
        return doubts

    @cached_property
    def starts(self) -> Indices:
        """The first map of each secret that is still possible."""
        return first_of_each(self.secrets)

    def likeliest(self, count: int) -> list[tuple[Function, int, float]]:
        """(the locate, its secret, its odds)."""
        odds = np.add.reduceat(self.weights, self.starts, dtype=np.float64)
        odds /= odds.sum()
        places = np.argsort(-odds.round(6), kind="stable")[:count]
        found = zip(self.secrets[self.starts[places]].tolist(), odds[places].tolist(), strict=True)
        return [(self.locates[secret], secret, p) for secret, p in found]


def first_of_each(numbers: Indices) -> Indices:
    """Where each run of equal numbers begins."""
    return np.flatnonzero(np.diff(numbers, prepend=-1))
