"""The maps that a player thinks possible, laid out to count what each answer would leave of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.terms import Function, Term
from pyreason.engine.worlds import Worlds, group, unpack
from pyreason.games.planet_x.advice import estimate
from pyreason.games.planet_x.advice.catalogue import Catalogue, Indices
from pyreason.games.planet_x.advice.estimate import Floats, Masses

SAMPLE = 4500
"""More maps than this are stood for by a sample of that size. The standard board needs none."""


@dataclass(frozen=True, eq=False)
class Outlook:
    """Its maps are in order of their secret, so that adding up by secret is one pass."""

    truth: NDArray[np.bool_]
    """(the catalogue's row, map), for the maps of the first outlook. Narrower ones share it."""
    maps: Indices
    secrets: Indices
    weights: Masses
    """Averaging 1 in the first outlook."""
    lookalikes: Masses
    """The log of how many of these maps look just like each."""
    locates: list[Function | None]
    """The move that names each secret; None if edited rules define a secret of another form."""
    scale: float
    """The maps that each one stands for."""

    @classmethod
    def of(cls, catalogue: Catalogue, maps: Worlds, total: int | None = None) -> "Outlook":
        """`total` is how many maps there are, if `maps` is already a sample."""
        total = total or maps.size
        if maps.size > SAMPLE:
            maps = maps.draw(SAMPLE, np.random.default_rng(0))
        parts = unpack(catalogue.secrets(maps), maps.size)
        examples, secrets = group(parts)
        order = np.argsort(secrets, kind="stable")
        maps = maps.take(order)
        weights = np.ones(maps.size) if maps.weights is None else maps.weights / maps.weights.mean()
        looks = group(unpack(catalogue.looks(maps), maps.size))[1]
        locates = [
            _locate([catalogue.secret_terms[part] for part in np.flatnonzero(true)]) for true in parts.T[examples]
        ]
        return cls(
            unpack(catalogue.rows(maps), maps.size),
            np.arange(maps.size),
            secrets[order],
            weights.astype(np.float32),
            np.log2(np.bincount(looks)[looks]).astype(np.float32),
            locates,
            total / maps.size,
        )

    def where(self, kept: NDArray[np.bool_]) -> "Outlook":
        parts = {name: getattr(self, name)[kept] for name in ("maps", "secrets", "weights", "lookalikes")}
        return replace(self, **parts)

    def rows(self, rows: Indices) -> NDArray[np.bool_]:
        """(row, map)."""
        if len(self.maps) * 16 < self.truth.shape[1]:
            return self.truth[rows[:, None], self.maps]
        return self.truth[rows].take(self.maps, axis=1)

    def after(self, rows: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """For each set of maps: its odds, and the doubts that it would leave."""
        weighted = rows * self.weights
        masses = np.add.reduceat(weighted, self.starts, axis=1)
        odds = masses.sum(axis=1, dtype=np.float64) / self.weights.sum(dtype=np.float64)
        return odds, estimate.doubts(masses, np.einsum("rm,m", weighted, self.lookalikes), self.scale)

    def doubts(self) -> Floats:
        doubts: Floats = self.after(np.ones((1, len(self.maps)), dtype=np.bool_))[1][0]
        return doubts

    @cached_property
    def starts(self) -> Indices:
        """The first map of each secret that is still possible."""
        return np.flatnonzero(np.diff(self.secrets, prepend=-1))

    @cached_property
    def odds(self) -> Floats:
        """Of each secret that is still possible."""
        masses = np.add.reduceat(self.weights, self.starts, dtype=np.float64)
        odds: Floats = masses / masses.sum()
        return odds

    def likeliest(self, count: int) -> list[tuple[Function, int, float]]:
        """(the locate, its secret, its odds)."""
        places = np.argsort(-self.odds.round(6), kind="stable")[:count]
        found = zip(self.secrets[self.starts[places]].tolist(), self.odds[places].tolist(), strict=True)
        return [(move, secret, p) for secret, p in found if (move := self.locates[secret])]


def _locate(terms: list[Term]) -> Function | None:
    parts = {term[0]: term[1] for term in terms if isinstance(term, tuple) and len(term) == 2}
    if not parts.keys() >= {"sector", "before", "after"}:
        return None
    return ("locate", parts["sector"], parts["before"], parts["after"])
