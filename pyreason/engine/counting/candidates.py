"""Generate and test on columns: candidates come from the rows on chosen atoms alone, and the circuit tests them.

The opening choices come from a diagram. Later ones may hang on them, as a night's choices hang on the deal. The rows on
chosen atoms cannot say when such a choice is made, so stage by stage the circuit says which are to be made.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import FIXPOINT, NEVER
from pyreason.engine.counting.diagram import Diagram, build
from pyreason.engine.counting.hidden_choices import independent_groups
from pyreason.engine.counting.layers import Choices, Layer, Layout, by_blocks
from pyreason.engine.counting.linear import System
from pyreason.engine.evaluation import Plan
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import weigher
from pyreason.engine.sampling.sampled import effective
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import Bits, Floats, Indices, Worlds, group, pack, unpack

CLOSED = -1
"""The value of a later layer whose choice is not to be made."""
_CONFLICTS = 200
_CONFLICTS_A_WORLD = 100_000
_TRIAL = 2048
_AT_ONCE = 1 << 16
_HEAVIEST = 16
_MOST_CELLS_COMPARED = 200_000_000  # a byte each, to tell apart the worlds that hidden choices give
_MOST_PUT_TO_CLINGO = 2_048
_MOST_WAYS = 1_000


class Later(NamedTuple):
    """A layer that is closed unless `condition` holds, and then takes one of its first `picks` values."""

    condition: int
    picks: int


class Weighed(NamedTuple):
    """The candidates that are worlds."""

    choices: Choices
    worlds: Worlds
    log_weights: Floats

    @property
    def worth(self) -> float:
        return effective(self.log_weights)

    def heaviest(self) -> Choices:
        return self.choices[:, np.argsort(-self.log_weights, kind="stable")[:_HEAVIEST]]


class Candidates:
    """They set the variables that a world's atoms depend on. Constraints on any others are left to clingo."""

    def __init__(self, program: Program, system: System) -> None:
        self.program = program
        self.system = system
        circuit = program.circuit
        atoms = list(program.world_atoms.values())
        chosen = circuit.variables - circuit.recursive.keys()
        below = circuit.below(atoms)
        needed = below & chosen & set(system.variables)
        self._fixed = [literal for literal in system.fixed if abs(literal) in chosen]
        self._helpers = sorted(needed - {abs(system.meaning[atom]) for atom in atoms})
        unknown = chosen - needed - set(map(abs, self._fixed))
        self._fixed += sorted(unknown & below)  # what is fixed leaves these no say, so any value will do
        tests = circuit.required
        if unknown:
            tainted = set().union(*independent_groups(circuit, tests, unknown | circuit.recursive.keys()))
            tests = [literal for literal in tests if abs(literal) not in tainted]
        self.thorough = circuit.constructs <= FIXPOINT and not unknown
        """Whether the candidates that pass are the answer sets."""
        self.decisive = self.thorough and not self._helpers
        """Whether each candidate that passes is a world, and a different one."""
        self._rows = {name: row for row, name in enumerate(program.world_atoms)}
        self.layout = by_blocks(system.only(needed))
        self.later: dict[int, Later] = {}
        """These are the last layers."""
        self._stages: list[tuple[range, Callable[[Choices], Bits]]] = []
        if self.decisive and circuit.tight:
            self._stage(dict(self._conditional_layers()))
        self._run = self._probe(atoms + tests)

    def _probe(self, literals: Sequence[int]) -> Callable[[Choices], Bits]:
        """A function from candidates to a column for each of these literals, with a bit for each candidate."""
        variables = sorted(self.program.circuit.below(literals) & self.layout.places.keys())
        plan = Plan(self.program.circuit, variables + self._fixed, literals)

        def run(choices: Choices) -> Bits:
            everything = pack(np.ones(choices.shape[1], dtype=np.bool_))
            given = pack(self.layout.truth(choices, variables))
            return plan(np.vstack([given, np.tile(everything, (len(self._fixed), 1))]), everything)

        return run

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self.program, self._helpers)

    def _conditional_layers(self) -> Iterator[tuple[Layer, Later]]:
        """The layers whose variables are all chosen on one condition. The circuit has it as "not chosen, or that"."""
        gates = self.program.circuit.gates
        clauses = (gates.get(literal, NEVER) for literal in self.program.circuit.required)
        pairs = (inputs for bound, inputs, weights in clauses if bound == 1 and len(inputs) == 2 and not weights)
        conditions = {-first: second for first, second in pairs if second in gates}
        for variables, values in self.layout.layers:
            bodies = {gates.get(conditions.get(variable, 0)) for variable in variables}
            if values > len(variables) and len(bodies) == 1 and (body := bodies.pop()):
                bound, literals, weights = body
                optional = True
                # clingo does not know the circuit's own nodes, so the condition is put to it by its literals.
                if bound == len(literals) and not weights and all(abs(literal) < 1 << 30 for literal in literals):
                    with suppress(OutOfBudgetError):
                        none = [*literals, *(-variable for variable in variables)]
                        optional = self._solver.satisfiable(none, _CONFLICTS)
                yield Layer(variables, values), Later(conditions[variables[0]], len(variables) + optional)

    def _stage(self, waiting: dict[Layer, Later]) -> None:
        """Move each layer after those that its condition reads. Layers that hang on each other are chosen blindly."""
        reads = {layer: self.program.circuit.below([later.condition]) for layer, later in waiting.items()}
        stages = []
        while True:
            unset = {variable for layer in reads for variable in layer.variables}
            ready = [layer for layer in reads if reads[layer].isdisjoint(unset)]
            if not ready:
                break
            stages.append(ready)
            reads = {layer: reads[layer] for layer in reads if layer not in ready}
        layers = [layer for layer in self.layout.layers if layer in reads or layer not in waiting]
        for stage in stages:
            first = len(layers)
            layers += stage
            self.later.update(enumerate(map(waiting.__getitem__, stage), first))
            self._stages.append((range(first, len(layers)), self._probe([waiting[each].condition for each in stage])))
        self.layout = Layout(layers, self.layout.rows)

    @cached_property
    def diagram(self) -> Diagram:
        """The diagram of the opening choices. If their rows make it too large, it leaves them to the test."""
        layers = self.layout.layers[: min(self.later, default=None)]
        try:
            return build(self.layout.over(layers))
        except OutOfBudgetError:
            return build(Layout(layers, []))

    def completed(self, opening: Choices, pick: Callable[[int, Indices], NDArray[Any]]) -> Choices:
        """Add the later layers to opening choices. `pick(depth, candidates)` fills in those that are open."""
        choices = np.pad(opening, ((0, len(self.later)), (0, 0)), constant_values=CLOSED)
        for depths, conditions in self._stages:
            for depth, is_open in zip(depths, unpack(conditions(choices), choices.shape[1]), strict=True):
                choices[depth, is_open] = pick(depth, is_open.nonzero()[0])
        return choices

    def reopened(self, choices: Choices) -> Choices:
        """Open just the later layers that these choices call for. A layer that is newly opened picks nothing."""
        picks = choices % self.layout.sizes.astype(np.int16)
        return self.completed(choices[: len(self.diagram.edges)], lambda depth, at: picks[depth, at])

    def log_picks(self, choices: Choices) -> Floats:
        """For each candidate, the logarithm of the number of ways to fill in its open layers."""
        picks = np.log([later.picks for later in self.later.values()], dtype=np.float32)
        return np.asarray(picks @ (choices[list(self.later)] != CLOSED), dtype=np.float64)

    def tested(self, choices: Choices) -> tuple[Worlds, Bits]:
        """A world for each candidate, passing or not; and for each constraint, the candidates that break it."""
        atoms, tests = np.split(self._run(choices), [len(self._rows)])
        worlds = Worlds(self._rows, atoms, choices.shape[1])
        return worlds, tests ^ worlds.everything()

    def all_worlds(self, most: float) -> Worlds:
        """List the worlds, if the candidates are `thorough`.

        Raises OutOfBudgetError if there seem to be more than `most` candidates.
        """
        if not self.decisive:
            most = min(most, _MOST_CELLS_COMPARED / (len(self._rows) or 1))
        about = total = self.diagram.total
        if self.later and total <= most:
            random = np.random.default_rng(0)
            opening = self.diagram.paths(random.random(_TRIAL) * total)
            trial = self.completed(opening, lambda depth, at: random.integers(self.later[depth].picks, size=len(at)))
            about *= np.exp(self.log_picks(trial)).mean()
        if about > most:
            raise OutOfBudgetError(f"there are over {most:,.0f} candidates")
        parts = []
        for ranks in np.array_split(np.arange(total), int(min(total, 1 + about // _AT_ONCE))):
            worlds, broken = self.tested(self._every_pick(self.diagram.paths(ranks)))
            failing = np.bitwise_or.reduce(broken, axis=0)
            parts.append(worlds.where(~failing) if failing.any() else worlds)
        found = Worlds.joined(parts)
        return found if self.decisive else found.take(group(unpack(found.bits, found.size))[0])

    def _every_pick(self, opening: Choices) -> Choices:
        choices = np.pad(opening, ((0, len(self.later)), (0, 0)), constant_values=CLOSED)
        for depths, conditions in self._stages:
            choices[depths] += unpack(conditions(choices), choices.shape[1])  # an open layer has its first pick
            ways = np.prod([np.where(choices[depth] == CLOSED, 1, self.later[depth].picks) for depth in depths], axis=0)
            choices = choices.repeat(ways, axis=1)
            # The copies of a candidate are numbered, and the digits of that number are its picks.
            number = np.arange(choices.shape[1]) - (ways.cumsum() - ways).repeat(ways)
            for depth in depths:
                at = np.flatnonzero(choices[depth] != CLOSED)
                number[at], choices[depth, at] = np.divmod(number[at], self.later[depth].picks)
        return choices

    @cached_property
    def log_weights(self) -> Callable[[Worlds], Floats]:
        return weigher(self.program)

    def weighed(self, choices: Choices, random: np.random.Generator, logs: Floats) -> Weighed:
        """Test some candidates, and add the logarithms of the program's weights to their own.

        Where clingo must have a say, it gets a random part of them, whose weights make up for the rest.
        """
        worlds, broken = self.tested(choices)
        at = np.flatnonzero(~unpack(np.bitwise_or.reduce(broken, axis=0), worlds.size))
        if not self.decisive and len(at):
            some = random.permutation(at)[:_MOST_PUT_TO_CLINGO]
            ways = np.array(list(self._ways(worlds.take(some), choices[:, some])))
            logs[some] += np.log(len(at) / len(some) / ways.clip(1))
            at = some[ways > 0]
        worlds = worlds.take(at)
        return Weighed(choices[:, at], worlds, logs[at] + self.log_weights(worlds))

    def _ways(self, worlds: Worlds, choices: Choices) -> Iterator[int]:
        """For each candidate: 0 if clingo rejects it, and otherwise how many candidates give the same world."""
        atoms = np.array(list(self.program.world_atoms.values()))
        literals = np.where(unpack(worlds.bits, worlds.size).T, atoms, -atoms).tolist()
        for world, helpers in zip(literals, self.layout.truth(choices, self._helpers).T, strict=True):
            if not self._helpers:
                yield self._solver.satisfiable(world, _CONFLICTS_A_WORLD)
                continue
            ways = self._solver.listing(world, _MOST_WAYS, _CONFLICTS_A_WORLD)
            if ways.shape[1] == _MOST_WAYS:
                raise OutOfBudgetError("too many hidden choices give the same world")
            yield ways.shape[1] if (helpers == ways.T).all(axis=1).any() else 0
