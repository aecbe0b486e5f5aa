"""Why literals are true in given candidates: the chosen atoms without which they would not be."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import Circuit
from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.stages import Probe, Stages

Cause = frozenset[tuple[int, int]]
"""(layer, value) for some variables, all true. What must be false is left out: nearly every variable is."""

_NO_VALUE = -1


def holds(cause: Cause, choices: Choices | Mapping[int, Choices]) -> NDArray[np.bool_]:
    truth: NDArray[np.bool_] = np.logical_and.reduce([choices[depth] == value for depth, value in cause])
    return truth


class Tracer:
    """Causes only guide a sampler, so it does no harm that a literal with two reasons to be true shows neither."""

    def __init__(self, circuit: Circuit, stages: Stages, literals: Sequence[int]) -> None:
        self._literals = list(literals)
        self._sizes = np.array([len(layer.variables) for layer in stages.layout.layers])
        self._conditions = {depth: row for row, depth in enumerate(stages.later, len(literals))}
        outputs = [*literals, *(later.condition for later in stages.later.values())]
        self._probe = Probe(circuit, stages.layout, stages.fixed, outputs)

    def __call__(self, choices: Choices) -> list[dict[int, Cause]]:
        """For each candidate, a cause of each literal that is true in it."""
        candidates, depths = np.nonzero(self._sizes > choices.T)
        lacking = choices[:, candidates]
        lacking[depths, np.arange(len(depths))] = _NO_VALUE
        truth, without = np.split(self._probe(np.hstack([choices, lacking])), [choices.shape[1]], axis=1)
        needs: list[dict[int, list[int]]] = [{row: [] for row in own.nonzero()[0].tolist()} for own in truth.T]
        rows, columns = np.nonzero(truth[:, candidates] & ~without)
        for row, candidate, depth in np.array([rows, candidates[columns], depths[columns]]).T.tolist():
            needs[candidate][row].append(depth)
        return [self._causes(own, values) for own, values in zip(needs, choices.T.tolist(), strict=True)]

    def _causes(self, needs: dict[int, list[int]], values: list[int]) -> dict[int, Cause]:
        """A later pick brings along the cause of its layer's being open."""

        def cause(row: int) -> Cause:
            opening = (cause(self._conditions[depth]) for depth in needs.get(row, ()) if depth in self._conditions)
            return frozenset((depth, values[depth]) for depth in needs.get(row, ())).union(*opening)

        return {self._literals[row]: cause(row) for row in needs if row < len(self._literals)}
