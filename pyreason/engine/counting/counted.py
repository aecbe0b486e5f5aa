"""Knowledge from a decision diagram: counts, draws, and the odds of the secrets."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.diagram import Diagram, build, diagram_of
from pyreason.engine.counting.layers import Choices, Layer
from pyreason.engine.counting.linear import System
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Secrets, log_factors, weigh
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats, Truth, Worlds, group, pack, popcount
from pyreason.limits import MAX_SECRETS

_MOST_ADDITIONS = 150_000_000
_MOST_FLOATS = 1 << 23
_BEAM = 2_000
_ENOUGH_RANKED = 5
_SECRETS_A_SWEEP = 1024
_PATHS_AT_ONCE = 1 << 16


def counted(program: Program, system: System, most_edges: int) -> "Counted":
    """Count a tight program's worlds. Raises OutOfBudgetError to decline, and NoWorldError if there are none."""
    if not {abs(system.meaning[literal]) for literal in program.world_atoms.values()}.issuperset(system.variables):
        raise OutOfBudgetError("some choice is no holds/2 or detail/1, so that one world could be counted twice")
    return Counted(program, diagram_of(system, most_edges), system.meaning)


class Counted(Knowledge):
    worlds: int

    def __init__(self, program: Program, diagram: Diagram, meaning: Mapping[int, int]) -> None:
        super().__init__(program)
        self._diagram = diagram
        self._meaning = meaning
        self.worlds = diagram.mass(TRUE)

    def given(self, literal: int) -> "Counted":
        """The knowledge once a watched literal, which must be possible, is true. It reuses the diagram."""
        if self._meaning[literal] == TRUE:
            return self
        diagram = self._diagram.given(self._meaning[literal])
        return Counted(self.program.given([literal]), diagram, self._meaning)

    @cached_property
    def _weighted(self) -> Diagram:
        """The diagram with the program's weights, scaled so that its total fits a float."""
        weights = [(self._meaning[literal], amount) for literal, amount in log_factors(self.program)]
        return self._diagram.weighted(weights) if weights or self.worlds > 1e300 else self._diagram

    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int, float]]:
        weight = (self._weighted if self.program.weights else self._diagram).mass
        return [(self._diagram.mass(each), weight(each) / weight(TRUE)) for each in self._meant(literals)]

    def _meant(self, literals: Iterable[int]) -> list[int]:
        return [self._meaning[literal] for literal in literals]

    def listing(self) -> Worlds:
        """Every world, unweighted."""
        parts = np.split(np.arange(self._diagram.total), range(_PATHS_AT_ONCE, self.worlds, _PATHS_AT_ONCE))
        return Worlds.joined([self._worlds(self._diagram.paths(ranks), complete=True) for ranks in parts])

    def columns(self, most: int, seed: int = 0) -> Worlds:
        if self.worlds <= most:
            return weigh(self.listing(), self.program)
        random = np.random.default_rng(seed)
        points = (np.arange(most) + random.random(most)) / most
        return self._worlds(self._weighted.paths(points * self._weighted.total, random))

    def draw(self, count: int, seed: int = 0) -> Worlds:
        random = np.random.default_rng(seed)
        return self._worlds(self._weighted.paths(random.random(count) * self._weighted.total, random))

    def _worlds(self, choices: Choices, complete: bool = False) -> Worlds:
        atoms = self.program.world_atoms
        return Worlds.from_truth([*atoms], self._diagram.layout.truth(choices, self._meant(atoms.values())), complete)

    @cached_property
    def _secret(self) -> "_Projection":
        return _Projection(self._weighted, self._meant(self.program.secret_atoms.values()))

    def _weighed_secrets(self) -> Secrets:
        with suppress(OutOfBudgetError):
            truth, odds, whole = self._secret.likeliest()
            if whole or len(odds) >= _ENOUGH_RANKED:
                return self._ranked(truth, odds, len(odds) if whole else MAX_SECRETS + 1)
        return super()._weighed_secrets()

    def _count_secrets(self, seen: Truth) -> int:
        """Count the secrets by the diagram where possible, since full hands can hold clingo up for minutes."""
        with suppress(OutOfBudgetError):
            return self._secret.count(seen)
        return super()._count_secrets(seen)


class _Projection:
    """The settings that a diagram's solutions give to some literals."""

    def __init__(self, diagram: Diagram, literals: list[int]) -> None:
        self._diagram = diagram
        self._literals = literals
        self._alike: list[list[list[int]]] = []
        """For each layer, its values in groups that agree on the literals. Each group is a value of `_layout`."""
        variables = set(map(abs, literals))
        layers = []
        for layer in diagram.layout.layers:
            own = {value: each for value, each in enumerate(layer.variables) if each in variables}
            others = [value for value in range(layer.values) if value not in own]
            alike = [[value] for value in own]
            self._alike.append([*alike, others] if others else alike)
            layers.append(Layer(tuple(own.values()), len(self._alike[-1])))
        self._layout = diagram.layout.over(layers)

    def likeliest(self) -> tuple[Truth, Floats, bool]:
        """The likeliest settings, their odds, and whether there are no others.

        One sweep from the bottom carries a column for each setting of the layers below. Past MAX_SECRETS it is a beam
        search. It then returns only the settings that are at least as likely as any that it dropped could have become.
        """
        diagram = self._diagram
        below = np.array([[0.0], [1.0]])  # [state, setting]
        steps = []
        work = _MOST_ADDITIONS
        edges_left = sum(edges.size for edges in diagram.edges)
        dropped = 0.0
        for depth, edges in reversed(list(enumerate(diagram.edges))):
            width = below.shape[1]
            if edges_left * width > work or edges.shape[1] * width > _MOST_FLOATS:
                raise OutOfBudgetError
            work -= edges.size * width
            edges_left -= edges.size
            reached = (
                sum(diagram.along(depth, below.take(edges[value], axis=0), (value, ..., None)) for value in values)
                for values in self._alike[depth]
            )
            below = np.hstack(list(reached))
            kept = np.flatnonzero(below.any(axis=0))
            if len(kept) > (_BEAM if dropped else MAX_SECRETS):
                bounds = self._ceilings[depth] @ below + np.finfo(float).tiny
                order = np.argsort(-bounds, kind="stable")
                kept = order[:_BEAM]
                dropped = max(dropped, bounds[order[_BEAM]])
            below = below.take(kept, axis=1)
            steps.append(np.divmod(kept, width))
        at = np.flatnonzero(below[1] > dropped * (1 - 1e-9))
        odds = below[1, at] / diagram.total
        choices = np.empty((len(steps), len(at)), dtype=np.int16)
        for row, (values, earlier) in zip(choices, reversed(steps), strict=True):
            row[:] = values[at]
            at = earlier[at]
        return self._layout.truth(choices, self._literals), odds, not dropped

    @cached_property
    def _ceilings(self) -> list[Floats]:
        """For each layer and state: at least the weight of the paths to it, under any one setting."""
        ceilings = [np.array([0.0, 1.0])]
        for depth, edges in enumerate(self._diagram.edges):
            flow = self._diagram.along(depth, ceilings[-1] * np.ones(edges.shape))
            states = edges.max() + 1
            reached = [np.bincount(edges[each].ravel(), flow[each].ravel(), states) for each in self._alike[depth]]
            ceilings.append(np.max(reached, axis=0))
        return ceilings

    def count(self, seen: Truth) -> int:
        """How many settings there are. The rows on the literals alone admit them all, and perhaps more."""
        if (relaxed := build(self._layout)).total > 10 * MAX_SECRETS:
            raise OutOfBudgetError
        choices = relaxed.paths(np.arange(relaxed.total))
        known = len(seen.T)
        groups = group(np.hstack([seen, self._layout.truth(choices, self._literals)]))[1]
        unseen = choices[:, ~np.isin(groups[known:], groups[:known])]
        starts = range(0, unseen.shape[1], _SECRETS_A_SWEEP)
        return known + sum(self._possible(unseen[:, start : start + _SECRETS_A_SWEEP]) for start in starts)

    def _possible(self, settings: Choices) -> int:
        """How many of these settings have a solution. Each takes one bit of a sweep."""
        below = pack(np.array([[False], [True]]).repeat(settings.shape[1], axis=1))  # [state, setting]
        for depth, edges in reversed(list(enumerate(self._diagram.edges))):
            after = below
            below = np.zeros((edges.shape[1], below.shape[1]), dtype=np.uint64)
            for setting, values in enumerate(self._alike[depth]):
                for targets in edges[values]:
                    below |= after.take(targets, axis=0) & pack(settings[depth] == setting)
        return int(popcount(below[1]))
