"""Knowledge from a decision diagram: counts, draws, and the odds of the secrets."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.diagram import SMALL, Choices, Diagram, Floats, build, diagram_of, truth_of
from pyreason.engine.counting.layers import Layer, Layout
from pyreason.engine.counting.linear import System
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import RANKED, Exact, Secrets, log_factors, weigh
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError
from pyreason.engine.worlds import Worlds, group, pack, popcount
from pyreason.limits import MAX_SECRETS

_MOST_ADDITIONS, _MOST_FLOATS = 150_000_000, 1 << 23
_BEAM = 2_000
_ENOUGH_RANKED = 5
_SECRETS_A_SWEEP = 1024


def counted(program: Program, assumptions: Sequence[int], system: System, most_edges: int) -> "Counted":
    """Count a tight program's worlds. Raises OutOfBudgetError to decline, and NoWorldError if there are none."""
    if not {abs(system.meaning[literal]) for literal in program.world_atoms.values()}.issuperset(system.variables):
        raise OutOfBudgetError("some choice is no holds/2 or detail/1, so that one world could be counted twice")
    if diagram := diagram_of(system, most_edges):
        return Counted(program, assumptions, diagram, system.meaning)
    raise NoWorldError


class Counted(Exact):
    def __init__(
        self, program: Program, assumptions: Sequence[int], diagram: Diagram, meaning: Mapping[int, int]
    ) -> None:
        super().__init__(program, assumptions)
        self._diagram, self._meaning = diagram, meaning
        self.worlds = diagram.masses(())[0]

    def given(self, literal: int) -> "Counted":
        """The knowledge once a watched literal, which must be possible, is true. It reuses the diagram."""
        if self._meaning[literal] == TRUE:
            return self
        diagram = self._diagram.given(self._meaning[literal])
        return Counted(self.program, [*self.assumptions, literal], diagram, self._meaning)

    @cached_property
    def _weighted(self) -> Diagram:
        """The diagram with the program's weights, scaled so that its total fits a float."""
        weights = [(self._meaning[literal], amount) for literal, amount in log_factors(self.program)]
        return self._diagram.weighted(weights) if weights or self.worlds > 1e300 else self._diagram

    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int, float]]:
        meant = [self._meaning[literal] for literal in literals]
        _, counts = self._diagram.masses(meant)
        total, masses = self._weighted.masses(meant) if self.program.weights else (self.worlds, counts)
        return [(count, mass / total) for count, mass in zip(counts, masses, strict=True)]

    def listing(self) -> Worlds:
        """Every world, unweighted."""
        parts = np.array_split(np.arange(self.worlds, dtype=np.float64), range(1 << 16, self.worlds, 1 << 16))
        return Worlds.joined([self._worlds(self._diagram.paths(ranks), complete=True) for ranks in parts])

    def columns(self, most: int, seed: int = 0) -> Worlds:
        if self.worlds <= most:
            return weigh(self.listing(), self.program, self.assumptions)
        random = np.random.default_rng(seed)
        points = (np.arange(most) + random.random(most)) / most
        return self._worlds(self._weighted.paths(points * self._weighted.total, random))

    def draw(self, count: int, seed: int = 0) -> Worlds:
        random = np.random.default_rng(seed)
        return self._worlds(self._weighted.paths(random.random(count) * self._weighted.total, random))

    def _worlds(self, choices: Choices, complete: bool = False) -> Worlds:
        atoms = self.program.world_atoms
        truth = truth_of(self._diagram.layout, choices, [self._meaning[literal] for literal in atoms.values()])
        return Worlds.from_truth(list(atoms), truth, complete)

    @cached_property
    def _secret(self) -> list[int]:
        return [self._meaning[literal] for literal in self.program.secret_atoms.values()]

    def _weighed_secrets(self) -> Secrets | None:
        with suppress(OutOfBudgetError):
            choices, odds, whole = _likeliest(self._weighted, set(map(abs, self._secret)))
            truth = truth_of(self._diagram.layout, choices, self._secret)
            if whole or len(odds) >= _ENOUGH_RANKED:
                return Secrets(len(odds) if whole else None, self._ranked(truth, odds, len(odds) if whole else RANKED))
        return None

    def _count_secrets(self, seen: NDArray[np.bool_]) -> int:
        """Count the secrets by the diagram where possible, since full hands can hold clingo up for minutes."""
        variables, layout = set(map(abs, self._secret)) - {TRUE}, self._diagram.layout
        own = [(tuple(filter(variables.__contains__, layer.variables)), layer.values) for layer in layout.layers]
        layers = [Layer(block, len(block) + (values > len(block))) for block, values in own if block]
        rows = [row for row in layout.rows if variables.issuperset(map(abs, row.literals))]
        with suppress(OutOfBudgetError):
            # The rows on the secret's variables alone admit every secret, and perhaps more.
            if (relaxed := build(Layout(layers, rows), SMALL)) and relaxed.total <= 10 * MAX_SECRETS:
                choices = relaxed.paths(np.arange(relaxed.total))
                groups = group(np.hstack([seen, truth_of(relaxed.layout, choices, self._secret)]))[1]
                unseen = choices[:, ~np.isin(groups[seen.shape[1] :], groups[: seen.shape[1]])]
                parts = np.array_split(unseen, range(_SECRETS_A_SWEEP, unseen.shape[1], _SECRETS_A_SWEEP), axis=1)
                return len(seen.T) + sum(_possible(self._diagram, relaxed.layout, part) for part in parts)
        return super()._count_secrets(seen)


def _alike(layer: Layer, variables: set[int]) -> list[list[int]]:
    """The layer's values, in groups that agree on these variables."""
    own = [value for value, variable in enumerate(layer.variables) if variable in variables]
    others = [value for value in range(layer.values) if value not in own]
    return [[value] for value in own] + [others] * bool(others)


def _likeliest(diagram: Diagram, variables: set[int]) -> tuple[Choices, Floats, bool]:
    """The likeliest settings of these variables, their odds, and whether no other setting has a solution.

    One sweep from the bottom carries a column for each setting of the layers below. Past MAX_SECRETS it is a beam
    search. It then returns only the settings that are at least as likely as any that it dropped could have become.
    """
    below, steps = np.array([[0.0], [1.0]]), []  # [state, setting]
    work, edges_left = _MOST_ADDITIONS, sum(edges.size for edges in diagram.edges)
    ceilings: list[Floats] = []
    dropped = 0.0
    for depth, edges in reversed(list(enumerate(diagram.edges))):
        width, groups = below.shape[1], _alike(diagram.layout.layers[depth], variables)
        if edges_left * width > work or edges.shape[1] * width > _MOST_FLOATS:
            raise OutOfBudgetError
        work, edges_left = work - edges.size * width, edges_left - edges.size
        parts = [sum(diagram.through(depth, value, below) for value in values) for values in groups]
        below = np.hstack(parts)
        kept = np.flatnonzero(below.any(axis=0))
        if len(kept) > (_BEAM if ceilings else MAX_SECRETS):
            ceilings = ceilings or _ceilings(diagram, variables)
            bounds = ceilings[depth] @ below
            order = np.argsort(-bounds, kind="stable")
            kept, dropped = order[:_BEAM], max(dropped, bounds[order[_BEAM]])
        below = below.take(kept, axis=1)
        steps.append((np.array([values[0] for values in groups]).take(kept // width), kept % width))
    at = np.flatnonzero(below[1] > dropped * (1 - 1e-9))
    odds, choices = below[1, at] / diagram.total, np.empty((len(steps), len(at)), dtype=np.int16)
    for row, (values, earlier) in zip(choices, reversed(steps), strict=True):
        row[:], at = values[at], earlier[at]
    return choices, odds, not ceilings


def _ceilings(diagram: Diagram, variables: set[int]) -> list[Floats]:
    """For each layer and state: at least the weight of the paths to it, under any one setting of these variables."""
    ceilings = [np.array([0.0, 1.0])]
    for depth, (edges, following) in enumerate(zip(diagram.edges, diagram.edges[1:], strict=False)):
        flow = ceilings[-1] * (np.ones(edges.shape) if diagram.factors is None else diagram.factors[depth])
        groups = _alike(diagram.layout.layers[depth], variables)
        reached = [np.bincount(edges[each].ravel(), flow[each].ravel(), following.shape[1]) for each in groups]
        ceilings.append(np.max(reached, axis=0))
    return ceilings


def _possible(diagram: Diagram, layout: Layout, settings: Choices) -> int:
    """How many of these settings of a smaller layout have a solution. Each takes one bit of a sweep."""
    places = layout.places()
    below = pack(np.array([[False], [True]]).repeat(settings.shape[1], axis=1))  # [state, setting]
    for layer, edges in zip(reversed(diagram.layout.layers), reversed(diagram.edges), strict=True):
        own = [value for value, variable in enumerate(layer.variables) if variable in places]
        truth = truth_of(layout, settings, [layer.variables[value] for value in own])
        fits = np.tile(~truth.any(axis=0), (layer.values, 1))
        fits[own] = truth
        here = np.zeros((edges.shape[1], below.shape[1]), dtype=np.uint64)
        for targets, fitting in zip(edges, pack(fits), strict=True):
            here |= below.take(targets, axis=0) & fitting
        below = here
    return int(popcount(below[1]))
