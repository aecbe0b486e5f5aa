"""The parts of a mixture that favours causes: which picks each forces, and how much of the mixture it is.

There is a component for every set of *combined* causes, whose mass is multiplied by a boost for each. A *lone* cause
has one component to itself.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Floats
from pyreason.engine.counting.layers import Layout
from pyreason.engine.sampling.causes import Cause

_MOST_SETS = 256
_SWEEPS = 6
FREE = -1


class Aims(NamedTuple):
    """The share of the draws that should force each cause."""

    combined: Mapping[Cause, float]
    """Taken in this order, while there is room."""
    lone: Mapping[Cause, float]


class Components:
    def __init__(self, layout: Layout, aims: Aims) -> None:
        self._aims = aims
        self.combined, sets = _sets(layout, aims.combined)
        self.causes = [*self.combined, *aims.lone]
        self.sets = len(sets)
        """How many components are sets of combined causes. The lone ones follow."""
        self._members = np.zeros((len(self.causes), self.sets + len(aims.lone)), dtype=np.bool_)
        for index, held in enumerate([*sets, *((each,) for each in range(len(self.combined), len(self.causes)))]):
            self._members[list(held), index] = True
        self.forced = np.full((len(layout.layers), self._members.shape[1]), FREE, dtype=np.int16)
        """[layer, component]."""
        for cause, own in zip(self.causes, self._members, strict=True):
            for depth, value in cause:
                self.forced[depth, own] = value

    def within(self, held: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """From [cause, case] to [component, case]: whether all its causes hold."""
        inside: NDArray[np.bool_] = self._members.T.astype(np.float32) @ (~held).astype(np.float32) == 0
        return inside

    def boosted(self, masses: Floats) -> Floats:
        """Each component's share of the mixture, from their masses without boosts."""
        sets = masses[: self.sets].copy()
        for _ in range(_SWEEPS):
            for index, cause in enumerate(self.combined):
                own, aim = self._members[index, : self.sets], self._aims.combined[cause]
                sets[own] *= aim / (1 - aim) * sets[~own].sum() / sets[own].sum()
        shares = np.array(list(self._aims.lone.values()))
        return np.concatenate([sets / sets.sum() * (1 - shares.sum()), shares])


def _sets(layout: Layout, causes: Mapping[Cause, float]) -> tuple[list[Cause], list[tuple[int, ...]]]:
    """The causes that there is room for, and the sets of them in which no two variables rule each other out."""
    groups = {variable: [depth] for variable, (depth, _) in layout.places().items()}
    for number, row in enumerate(layout.rows, len(layout.layers)):
        for variable in row.literals if row.high == 1 and min(row.literals) > 0 else ():
            groups[variable].append(number)
    taken: list[Cause] = []
    sets: list[tuple[tuple[int, ...], frozenset[tuple[int, int]]]] = [((), frozenset())]
    for cause in causes:
        variables = (layout.layers[depth].variables[value] for depth, value in cause)
        uses = {(group, variable) for variable in variables for group in groups[variable]}
        grown = [((*held, len(taken)), both) for held, used in sets if len(both := used | uses) == len(dict(both))]
        if len(sets) + len(grown) <= _MOST_SETS:
            sets += grown
            taken.append(cause)
    return taken, [held for held, _ in sets]
