"""Candidates for a rejection filter, and the listing of those that pass.

The opening choices come from a diagram. Later ones may hang on them, as a night's choices hang on the deal. The rows on
chosen atoms cannot say when such a choice is made, so stage by stage the circuit says which are to be made.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import NEVER, Circuit, Gate
from pyreason.engine.counting import diagram
from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.counting.diagram import Choices, truth_of
from pyreason.engine.counting.layers import Layout
from pyreason.engine.evaluation import Plan
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError, Solver
from pyreason.engine.worlds import Worlds, group, pack, unpack

Indices = NDArray[np.intp]

_MOST_EDGES = 600_000
_CONFLICTS = 200
_TRIAL = 2048
_CANDIDATES_AT_ONCE = 1 << 16
# Work is counted in candidates times gates. What comes in stages has a good sampler, and so gives way sooner.
_MOST_WORK, _MOST_WORK_IF_STAGED, _MOST_IF_STAGED = 25_600_000_000, 3_000_000_000, 2_000_000
_MOST_CELLS_COMPARED = 200_000_000  # a byte each, to tell apart the worlds that hidden choices give


class Later(NamedTuple):
    """A layer that takes its last value, none, unless `condition` holds. Then it takes one of the first `picks`."""

    depth: int
    condition: int
    picks: int


class Probe:
    """The truth of some literals in candidates."""

    def __init__(self, circuit: Circuit, layout: Layout, fixed: Sequence[int], literals: Sequence[int]) -> None:
        self._layout, self._fixed = layout, len(fixed)
        self._variables = sorted(circuit.below(literals) & layout.places().keys())
        self._plan = Plan(circuit, [*self._variables, *fixed], literals)

    def __call__(self, choices: Choices) -> NDArray[np.bool_]:
        """[literal, candidate]."""
        known = Worlds({}, pack(truth_of(self._layout, choices, self._variables)), choices.shape[1])
        everything = known.everything()
        given = np.concatenate([known.bits, np.tile(everything, (self._fixed, 1))])
        return unpack(self._plan.run(given, everything), known.size)


class _Stage(NamedTuple):
    layers: list[Later]
    open: Probe


class Stages:
    """Of a thorough filter. Raises OutOfBudgetError if the opening choices fit no small diagram."""

    def __init__(self, program: Program, assumptions: list[int], test: RejectionFilter, fixed: tuple[int, ...]) -> None:
        self._program, self.filter, self.layout, self.fixed = program, test, test.layout, fixed
        plain = test.decisive and program.circuit.tight
        self.later = _later_layers(program, assumptions, self.layout, _conditions(program.circuit)) if plain else {}
        self.staged = plain and bool(self.later or program.weights)
        """Whether it is for the sampler that works in stages."""
        self.opening = [depth for depth in range(len(self.layout.layers)) if depth not in self.later]
        layers = [self.layout.layers[depth] for depth in self.opening]
        variables = {variable for layer in layers for variable in layer.variables}
        rows = [row for row in self.layout.rows if variables.issuperset(map(abs, row.literals))]
        found = diagram.build(Layout(layers, rows), _MOST_EDGES)
        if found is None:
            raise NoWorldError
        self.diagram = found
        self._stages = list(self._in_order(program.circuit))

    def _in_order(self, circuit: Circuit) -> Iterator[_Stage]:
        places = self.layout.places()
        below = {depth: circuit.below([each.condition]) & places.keys() for depth, each in self.later.items()}
        while below:
            ready = [depth for depth in below if all(places[variable][0] not in below for variable in below[depth])]
            if not ready:
                raise OutOfBudgetError("some choices hang on each other")
            below = {depth: own for depth, own in below.items() if depth not in ready}
            layers = [self.later[depth] for depth in ready]
            yield _Stage(layers, Probe(circuit, self.layout, self.fixed, [each.condition for each in layers]))

    def settle(
        self, choices: Choices, pick: Callable[[int, Indices], NDArray[Any]], rank: Callable[[int], int] = int
    ) -> dict[int, Indices]:
        """Fill in the later layers, by `pick(depth, candidates)` where they are open. Returns where that is.

        The layers of a stage come in the order of their `rank`.
        """
        opened = {}
        for stage in self._stages:
            layers = zip(stage.layers, stage.open(choices), strict=True)
            for later, is_open in sorted(layers, key=lambda pair: rank(pair[0].depth)):
                at = opened[later.depth] = is_open.nonzero()[0]
                choices[later.depth] = self.layout.layers[later.depth].values - 1
                choices[later.depth, at] = pick(later.depth, at)
        return opened

    def _started(self, opening: Choices) -> Choices:
        choices = np.zeros((len(self.layout.layers), opening.shape[1]), dtype=np.int16)
        choices[self.opening] = opening
        return choices

    def about(self) -> float:
        """Roughly how many candidates there are."""
        if not self.later:
            return self.diagram.total
        random = np.random.default_rng(0)
        choices = self._started(self.diagram.paths(random.random(_TRIAL) * self.diagram.total, random))
        opened = self.settle(choices, lambda depth, at: random.integers(self.later[depth].picks, size=len(at)))
        ways = np.ones(_TRIAL)
        for depth, at in opened.items():
            ways[at] *= self.later[depth].picks
        return self.diagram.total * float(ways.mean())

    def all_worlds(self, most: float) -> Worlds:
        """Raises OutOfBudgetError past `most` candidates, or fewer where each is dear."""
        about, total, gates = self.about(), int(self.diagram.total), len(self._program.circuit.gates) or 1
        most = min(most, _MOST_WORK / gates)
        if self.staged:
            most = min(most, _MOST_IF_STAGED, _MOST_WORK_IF_STAGED / gates)
        if not self.filter.decisive:
            most = min(most, _MOST_CELLS_COMPARED / (len(self._program.world_atoms) or 1))
        if about > most:
            raise OutOfBudgetError(f"there are about {about:,.0f} candidates, and it takes {most:,.0f}")
        step = max(1, int(_CANDIDATES_AT_ONCE * total / about))
        parts = []
        for start in range(0, total, step):
            choices = self._started(self.diagram.paths(np.arange(start, min(total, start + step), dtype=np.float64)))
            for stage in self._stages:
                choices = self._every_pick(stage, choices)
            worlds, passing, failures = self.filter(choices)
            parts.append(worlds.where(passing) if len(failures) else worlds)
        found = Worlds.joined(parts)
        return found if self.filter.decisive else found.take(group(unpack(found.bits, found.size))[0])

    def _every_pick(self, stage: _Stage, choices: Choices) -> Choices:
        opened = stage.open(choices)
        ways = np.ones(choices.shape[1], dtype=np.intp)
        for later, is_open in zip(stage.layers, opened, strict=True):
            ways[is_open] *= later.picks
            choices[later.depth] = np.where(is_open, 0, self.layout.layers[later.depth].values - 1)
        choices = choices.repeat(ways, axis=1)
        # The copies of a candidate are numbered, and the digits of that number are its picks.
        number = np.arange(choices.shape[1]) - (ways.cumsum() - ways).repeat(ways)
        for later, is_open in zip(stage.layers, opened, strict=True):
            at = np.flatnonzero(is_open.repeat(ways))
            number[at], choices[later.depth, at] = np.divmod(number[at], later.picks)
        return choices


def _conditions(circuit: Circuit) -> dict[int, int]:
    """For each variable that is chosen only on a condition, that condition's gate."""
    clauses = (circuit.gates.get(literal, NEVER) for literal in circuit.required)
    pairs = (inputs for bound, inputs, weights in clauses if bound == 1 and len(inputs) == 2 and not weights)
    return {-first: second for first, second in pairs if -first in circuit.variables and second in circuit.gates}


def _later_layers(
    program: Program, assumptions: list[int], layout: Layout, conditions: dict[int, int]
) -> dict[int, Later]:
    circuit = program.circuit
    solver = cache(lambda: Solver(program))
    found = {}
    for depth, (variables, values) in enumerate(layout.layers):
        supports = [conditions.get(variable) for variable in variables]
        bodies: set[Gate | None] = {circuit.gates.get(support) if support else None for support in supports}
        if values == len(variables) or len(bodies) > 1 or None in bodies or not supports[0]:
            continue
        # clingo does not know the circuit's own nodes, so the condition is put to it by its literals.
        bound, literals, weights = circuit.gates[supports[0]]
        optional = True
        if bound == len(literals) and not weights and all(abs(literal) < 1 << 30 for literal in literals):
            try:
                optional = solver().satisfiable([*assumptions, *literals, *(-each for each in variables)], _CONFLICTS)
            except OutOfBudgetError:
                optional = True
        found[depth] = Later(depth, supports[0], len(variables) + optional)
    return found
