"""Generate and test on columns: candidates come from the rows on chosen atoms alone, and the circuit tests them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import Circuit
from pyreason.engine.constructs import FIXPOINT
from pyreason.engine.counting.diagram import Choices, truth_of
from pyreason.engine.counting.layers import by_blocks
from pyreason.engine.counting.linear import System
from pyreason.engine.evaluation import Plan
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import Bits, Worlds, pack, unpack

_MOST_WAYS = 5_000


class Filtered(NamedTuple):
    worlds: Worlds
    """One for each candidate, whether or not it passes."""
    passing: Bits
    failures: Bits
    """A column for each constraint that some candidate breaks."""


class RejectionFilter:
    """Candidates set the variables that a world's atoms depend on. Constraints on any others are left to clingo."""

    def __init__(self, program: Program, assumptions: list[int], system: System) -> None:
        self._program, self._assumptions = program, assumptions
        circuit, atoms = program.circuit, list(program.world_atoms.values())
        chosen = circuit.variables - circuit.recursive.keys()
        needed = circuit.below(atoms) & chosen & set(system.variables)
        self.layout = by_blocks(system.only(needed))
        self._variables, self._fixed = sorted(needed), [literal for literal in system.fixed if abs(literal) in chosen]
        told = {abs(system.meaning[atom]) for atom in atoms}
        self._helpers = [variable for variable in self._variables if variable not in told]
        unknown = chosen - needed - set(map(abs, self._fixed))
        self._fixed += sorted(unknown & circuit.below(atoms))  # what is fixed leaves these no say, so any value will do
        tests = _independent_of(circuit, [*circuit.required, *assumptions], unknown)
        self.thorough = circuit.constructs <= FIXPOINT and not unknown
        """Whether the candidates that pass are the answer sets."""
        self.decisive = self.thorough and not self._helpers
        """Whether each candidate that passes is a world, and a different one."""
        self._plan = Plan(circuit, self._variables + self._fixed, atoms + tests)
        self._rows = {name: row for row, name in enumerate(program.world_atoms)}
        self._solver: Solver | None = None

    def __call__(self, choices: Choices) -> Filtered:
        variables = Worlds({}, pack(truth_of(self.layout, choices, self._variables)), choices.shape[1])
        everything = variables.everything()
        given = np.concatenate([variables.bits, np.tile(everything, (len(self._fixed), 1))])
        atoms, tests = np.split(self._plan.run(given, everything), [len(self._rows)])
        failures = ~tests[(tests != everything).any(axis=1)] & everything
        passing = everything & ~np.bitwise_or.reduce(failures, axis=0)
        return Filtered(Worlds(self._rows, atoms, variables.size), passing, failures)

    def shares(self, worlds: Worlds, choices: Choices) -> NDArray[np.float64]:
        """For candidates that passed a filter that is not decisive: the share of a world that each stands for.

        That is 0 if clingo rejects it, and otherwise one over the candidates that give the same world.
        """
        solver = self._solver = self._solver or Solver(self._program, self._helpers)
        atoms = np.array(list(self._program.world_atoms.values()))
        truth, helpers = unpack(worlds.bits, worlds.size), truth_of(self.layout, choices, self._helpers)
        shares = np.zeros(worlds.size)
        for index in range(worlds.size):
            world = self._assumptions + np.where(truth[:, index], atoms, -atoms).tolist()
            if not self._helpers:
                shares[index] = solver.satisfiable(world, conflicts=100_000)
                continue
            if self.thorough:
                shares[index] = 1 / solver.count(world, _MOST_WAYS, conflicts=100_000)
                continue
            ways = solver.listing(world, _MOST_WAYS, conflicts=100_000)
            if ways.shape[1] == _MOST_WAYS:
                raise OutOfBudgetError
            if (ways == helpers[:, index, None]).all(axis=0).any():
                shares[index] = 1 / ways.shape[1]
        return shares


def _independent_of(circuit: Circuit, literals: list[int], variables: set[int]) -> list[int]:
    if not variables:
        return literals
    users: dict[int, list[int]] = {}
    for atom, (_, inputs, _) in circuit.gates.items():
        for literal in inputs:
            users.setdefault(abs(literal), []).append(atom)
    for atom, definition in circuit.recursive.items():
        users.setdefault(definition, []).append(atom)
    tainted, waiting = set(variables), list(variables)
    for atom in waiting:
        waiting += (above := set(users.get(atom, ())) - tainted)
        tainted |= above
    return [literal for literal in literals if abs(literal) not in tainted]
