"""An outlook goes in, and out comes the table that a search needs: how each move splits the worlds."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.catalogue import Floats, Indices
from pyreason.advice.outlook import Outlook
from pyreason.engine.worlds import unpack

WON, LOST = 0, 1
"""The two outcomes that end a game. All others are answers."""

_MOST_ENTRIES = 1 << 25
_MOST_COUNTERS = 1 << 22


@dataclass(frozen=True, eq=False)
class Splits:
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
        worlds = outlook.worlds
        if not worlds.complete or worlds.size * len(moves) > _MOST_ENTRIES:
            return None
        if (outcomes := outlook.catalogue.outcomes(outlook.columns, worlds.size, moves)) is None:
            return None
        outcomes += LOST + 1
        wins, losses = outlook.endings
        for ending, columns in ((LOST, losses[moves]), (WON, wins[moves])):
            if columns.any():
                outcomes[unpack(columns, worlds.size)] = ending
        secrets = len(outlook.secret_odds)
        if secrets < worlds.size and secrets * len(moves) * int(outcomes.max()) > _MOST_COUNTERS:
            return None
        weights = np.ones(worlds.size) if worlds.weights is None else worlds.weights / worlds.weights.mean()
        return cls(np.ascontiguousarray(outcomes.T), weights, outlook.secrets, costs, by_knowing)

    def where(self, worlds: Indices) -> "Splits":
        return replace(self, outcomes=self.outcomes[worlds], weights=self.weights[worlds], secrets=self.secrets[worlds])
