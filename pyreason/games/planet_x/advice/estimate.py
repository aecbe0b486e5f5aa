"""The time that it will still take to locate Planet X, estimated without a search.

The estimate is `doubt @ weights @ help`: how much is unknown, times what help is in store. The standard board's weights
were fitted to the adviser's own games by `python -m pyreason.games.planet_x.arena.fitting standard`. The expert
board's are round figures that were not fitted.
"""

import numpy as np
from numpy.typing import NDArray

from pyreason.games.planet_x.advice.situation import Situation

Floats = NDArray[np.float64]
Masses = NDArray[np.float32]

DOUBTS = ("unsolved", "secret bits", "root of secret bits", "odds of a wrong guess", "map bits", "lookalike bits")
HELPS = ("always", "may research", "topics unread", "conferences to come", "wait for them")
# A row a doubt, and a column a help.
_STANDARD = [
    [0.109, 0.427, -0.56, -0.59, 0.899],
    [2.162, 0.382, 0.251, -0.582, -1.321],
    [-0.734, -0.927, -0.605, -1.156, 0.817],
    [2.51, -0.042, 0.178, 1.913, -0.539],
    [0.044, -0.056, 0.14, 0.378, 0.476],
    [-1.132, -0.367, -0.467, -0.376, 3.208],
]
_EXPERT = [
    [1.5, -0.5, 0, 0, 0],
    [1.2, 0, 0, 0, 0],
    [0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0],
    [0.5, 0, 0, 0, 0],
    [0, 0, 0, 0, 0],
]
WEIGHTS = {"standard": np.array(_STANDARD), "expert": np.array(_EXPERT)}
_LONG_WAIT = 12


def doubts(masses: Masses, lookalikes: Masses, scale: float) -> Floats:
    """A row of `DOUBTS` for each row of masses by secret. `lookalikes` are summed with the same weights."""
    total = masses.sum(axis=1)
    secrets = np.count_nonzero(masses, axis=1)
    bits = np.log2(total) - (masses * np.log2(np.maximum(masses, np.float32(1e-30)))).sum(axis=1) / total
    # A sample misses rare secrets, and so seems surer than it is (the Miller-Madow correction).
    bits = np.maximum(bits + (secrets - 1) * (1 - 1 / scale) / (2 * np.log(2) * np.maximum(total, secrets)), 0)
    found = np.empty((len(masses), len(DOUBTS)))
    found[:, 0] = 1
    found[:, 1] = bits
    found[:, 2] = np.sqrt(bits)
    found[:, 3] = 1 - masses.max(axis=1) / total
    found[:, 4] = np.maximum(np.log2(total * scale), bits)
    found[:, 5] = np.minimum(lookalikes / total, bits)
    found[secrets == 1] = 0
    return found


def helps(situation: Situation) -> list[float]:
    """A row of `HELPS`."""
    turn, unread = situation.turn, len(situation.unread)
    waits = [min(max(time - turn.time, 0), _LONG_WAIT) / _LONG_WAIT for time in situation.conferences.values()]
    return [1, bool(unread) and not turn.just_researched, unread / 6, len(waits), sum(waits)]
