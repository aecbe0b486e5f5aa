"""Lists a program's worlds on bit columns, by branching on one chosen atom at a time in all partial worlds at once.

A partial world is dropped as soon as some constraint can no longer hold, however its open atoms fall. With every atom
set, that is the constraint itself, so the result is exact. It learns nothing from dead ends, so it has a budget.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from pyreason.engine.circuit import FALSE, NEVER, TRUE, Circuit
from pyreason.engine.evaluation import Plan
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, sort_key
from pyreason.engine.worlds import Bits, Worlds, popcount
from pyreason.progress import Advance, progress

_MOST_BYTES, _MOST_BYTES_ON_TRIAL = 96 * 2**20, 2**16
_MOST_VARIABLES = 600
_MOST_GATES = 400_000


def branch(program: Program) -> Worlds:
    """Every world. Raises OutOfBudgetError for a program that is better left to clingo."""
    circuit, atoms = program.circuit, list(program.world_atoms.values())
    items = _by_item(program)
    told = sum(map(len, items))
    if not (circuit.tight and told == len(circuit.variables) and 0 < told <= _MOST_VARIABLES):
        raise OutOfBudgetError
    try:
        search = _Search(circuit)
        # The items that can lie in fewest ways come first, so that the partial worlds stay few for longest.
        variables = [variable for item in sorted(items, key=search.ways) for variable in item]
        with progress("Listing the worlds, a cell at a time", len(variables)) as advance:
            found = search.settings(variables, _MOST_BYTES, advance)
    except RecursionError:
        raise OutOfBudgetError from None
    columns = Plan(circuit, variables, atoms).run(found.bits, found.everything())
    return Worlds({name: row for row, name in enumerate(program.world_atoms)}, columns, found.size)


def _by_item(program: Program) -> list[list[int]]:
    """The variables that a world's atoms repeat: those of each item of `holds/2`, and then the details'."""
    cells = sorted(program.atoms("holds", 2).items(), key=lambda cell: sort_key(cell[0][0]))
    atoms = [(item, atom) for (_, item), atom in cells] + [(None, atom) for atom in program.atoms("detail", 1).values()]
    items: dict[Term | None, list[int]] = {}
    left = set(program.circuit.variables)
    for item, atom in atoms:
        if (variable := abs(program.circuit.source(atom))) in left:
            left.remove(variable)
            items.setdefault(item, []).append(variable)
    return list(items.values())


class _Search:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit, self._gates_left = circuit, _MOST_GATES
        self._constraints = defaultdict(list)
        for literal in circuit.required:
            for variable in circuit.below([literal]) & circuit.variables or circuit.variables:
                self._constraints[variable].append(literal)

    def ways(self, variables: Sequence[int]) -> float:
        try:
            return self.settings(variables, _MOST_BYTES_ON_TRIAL, lambda done: None).size
        except OutOfBudgetError:
            return math.inf

    def settings(self, variables: Sequence[int], most_bytes: int, advance: Advance) -> Worlds:
        """Of these variables, a row each, that break no constraint yet."""
        bits, alive = np.zeros((0, 1), dtype=np.uint64), np.ones(1, dtype=np.uint64)
        for row, variable in enumerate(variables):
            hope = _Hope(self._circuit, frozenset(variables[:row]))
            outputs = [hope.for_all(self._constraints[variable], {variable: value}) for value in (False, True)]
            rows = [earlier for earlier in range(row) if variables[earlier] in hope.used]
            plan = Plan(hope.circuit, [variables[earlier] for earlier in rows], outputs)
            bits, alive = _branched(bits, *plan.run(bits[rows], alive))
            self._gates_left -= hope.visits
            if bits.nbytes > most_bytes or self._gates_left < 0:
                raise OutOfBudgetError
            advance(row + 1)
        return _kept(bits, alive)


def _branched(bits: Bits, if_false: Bits, if_true: Bits) -> tuple[Bits, Bits]:
    """With a row for one more atom. A world that may go both ways stays as false, and is copied as true."""
    alive = if_false | if_true
    copies = _kept(bits, if_false & if_true)
    grown = np.empty((len(bits) + 1, len(alive) + copies.bits.shape[1]), dtype=np.uint64)
    grown[:-1, : len(alive)], grown[-1, : len(alive)] = bits, if_true & ~if_false
    grown[:-1, len(alive) :], grown[-1, len(alive) :] = copies.bits, copies.everything()
    alive = np.concatenate([alive, copies.everything()])
    # Closing the gaps costs far more than a test, so it waits until most of the bits are gaps.
    if len(alive) > 64 and popcount(alive) < 24 * len(alive):
        packed = _kept(grown, alive)
        return packed.bits, packed.everything()
    return grown, alive


def _kept(bits: Bits, column: Bits) -> Worlds:
    return Worlds({}, bits, 64 * len(column)).where(column)


class _Hope:
    """A circuit over the `known` variables for whether literals can still be true: open ones count as suits each."""

    def __init__(self, source: Circuit, known: frozenset[int]) -> None:
        self._source, self._known = source, known
        self._fresh = count(max(source.variables) + 1)
        self.circuit = Circuit()
        self.used: set[int] = set()
        self.visits = 0

    def for_all(self, literals: Sequence[int], given: Mapping[int, bool]) -> int:
        done = {TRUE: TRUE, FALSE: FALSE}
        for variable, value in given.items():
            done[variable], done[-variable] = (TRUE, FALSE) if value else (FALSE, TRUE)
        found = self._gate(len(literals), [(self._of(literal, done), 1) for literal in literals])
        self.visits += len(done)
        return found

    def _of(self, literal: int, done: dict[int, int]) -> int:
        if literal in done:
            return done[literal]
        if abs(literal) in self._known:
            self.used.add(abs(literal))
            return literal
        if abs(literal) in self._source.variables:
            return TRUE
        bound, inputs, weights = self._source.gates.get(abs(literal), NEVER)
        weights = weights or (1,) * len(inputs)
        if literal < 0:  # a gate is false when enough of its inputs are
            bound, inputs = sum(weights) - bound + 1, tuple(-each for each in inputs)
        done[literal] = self._gate(bound, [(self._of(each, done), w) for each, w in zip(inputs, weights, strict=True)])
        return done[literal]

    def _gate(self, bound: int, inputs: list[tuple[int, int]]) -> int:
        bound -= sum(weight for literal, weight in inputs if literal == TRUE)
        inputs = [pair for pair in inputs if abs(pair[0]) != TRUE]
        if bound <= 0 or bound > sum(weight for _, weight in inputs):
            return TRUE if bound <= 0 else FALSE
        atom = next(self._fresh)
        literals, weights = zip(*inputs, strict=True)
        self.circuit.gates[atom] = (bound, literals, weights)
        return atom
