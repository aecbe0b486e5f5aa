"""A world that one program has and another lacks."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from pyreason.engine.circuit import FALSE, NEVER, TRUE, Gate
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.limits import check_time

_FEW, _MANY = 24, 2_000
_CONFLICTS = 20_000
_HEAVIEST_GATE = 100_000


class Witness(NamedTuple):
    atoms: list[str] | None
    """Its `holds/2` and `detail/1` atoms; None if no such world was found."""
    certain: bool = True
    """False when none was found, and yet there may be one."""


class _UndecidedError(Exception):
    """The world's atoms do not settle the other program's constraints."""


def world_outside(knowledge: Knowledge, other: Program, seed: int = 0) -> Witness:
    """A few draws come first, as they give a typical world. Only a search can find one in a billion, or prove none."""
    judge = Solver(other)
    found = _among(knowledge, other, judge, _FEW, seed)
    if found.atoms is None and not found.certain:
        with suppress(_UndecidedError, OutOfBudgetError):
            return Witness(_search(knowledge.program, other))
        return _among(knowledge, other, judge, _MANY, seed)
    return found


def _among(knowledge: Knowledge, other: Program, judge: Solver, most: int, seed: int) -> Witness:
    worlds = knowledge.columns(most, seed)
    for index in range(worlds.size):
        atoms = worlds.atoms_of(index)
        true = set(atoms)
        setting = [literal if name in true else -literal for name, literal in other.world_atoms.items()]
        if not (true <= other.world_atoms.keys() and judge.satisfiable(setting)):
            return Witness(atoms)
    return Witness(None, worlds.complete)


def _search(own: Program, other: Program) -> list[str] | None:
    """Ask clingo for a world of `own` that breaks a constraint of `other`, leaving out those that both have."""
    solver, gates = Solver(own), _Gates()
    shared = set(gates.of(own, own.circuit.required, own.world_atoms, strict=False))
    ours = gates.of(own, own.world_atoms.values(), own.world_atoms, strict=False)
    gates.solver_literals.update(
        {abs(gate): lit if gate > 0 else -lit for gate, lit in zip(ours, own.world_atoms.values(), strict=True)}
    )
    given = dict(zip(own.world_atoms, ours, strict=True))
    broken = [[-gate] for gate in gates.of(other, other.circuit.required, given) if gate not in shared]
    theirs = dict(zip(other.world_atoms, gates.of(other, other.world_atoms.values(), given), strict=True))
    for name in given | theirs:
        mine, its = given.get(name, FALSE), theirs.get(name, FALSE)
        broken += [[mine, -its], [-mine, its]] if mine != its else []
    ways = [solver.define(len(way), [gates.literal(gate, solver.define) for gate in way]) for way in broken]
    model = solver.model([solver.define(1, ways)], _CONFLICTS)
    if model is None and not other.circuit.tight:
        raise _UndecidedError
    return None if model is None else [name for name, literal in own.world_atoms.items() if literal in model]


class _Gates:
    """The gates of two circuits under one numbering, in which equal gates over the same world atoms are one."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {None: TRUE}
        self._gates: dict[int, tuple[int, tuple[tuple[int, int], ...]]] = {}
        self.solver_literals: dict[int, int] = {TRUE: TRUE}

    def of(self, program: Program, literals: Iterable[int], given: dict[str, int], strict: bool = True) -> list[int]:
        """With `strict`, a chosen atom is what `given` says of its name, and must be an atom of the world."""
        circuit, known = program.circuit, {TRUE: TRUE}
        for name, literal in program.world_atoms.items():
            if abs(source := circuit.source(literal)) in circuit.variables:
                number = given.get(name, FALSE) if strict else self._number(name)
                known.setdefault(abs(source), number if source > 0 else -number)

        def signed(literal: int) -> int:
            return known[abs(literal)] if literal > 0 else -known[abs(literal)]

        literals = list(literals)
        stack = [abs(literal) for literal in literals]
        while stack:
            atom = stack[-1]
            gate = circuit.gates.get(atom, NEVER)
            if atom in known:
                stack.pop()
            elif atom in circuit.variables:
                if strict:
                    raise _UndecidedError
                known[atom] = self._number(atom)
            elif waiting := [abs(each) for each in gate[1] if abs(each) not in known]:
                stack += waiting
            else:
                known[atom] = self._gate(gate, [signed(each) for each in gate[1]])
        check_time("comparing the rules")
        return [signed(literal) for literal in literals]

    def _number(self, key: object) -> int:
        return self._numbers.setdefault(key, len(self._numbers) + 1)

    def _gate(self, gate: Gate, inputs: list[int]) -> int:
        bound, _, weights = gate
        if bound == 1 == len(inputs) and not weights:
            return inputs[0]
        key = (bound, tuple(sorted(zip(inputs, weights or (1,) * len(inputs), strict=True))))
        self._gates[self._number(key)] = key
        return self._number(key)

    def literal(self, gate: int, define: Callable[[int, list[int]], int]) -> int:
        """The solver's literal for a gate, defined there with all that it needs."""
        made, stack = self.solver_literals, [abs(gate)]
        while stack:
            if stack[-1] in made:
                stack.pop()
                continue
            bound, inputs = self._gates[stack[-1]]
            if waiting := [abs(each) for each, _ in inputs if abs(each) not in made]:
                stack += waiting
            elif sum(weight for _, weight in inputs) > _HEAVIEST_GATE:
                raise _UndecidedError
            else:
                signed = [(made[each] if each > 0 else -made[-each], weight) for each, weight in inputs]
                made[stack.pop()] = define(bound, [literal for literal, weight in signed for _ in range(weight)])
        return made[gate] if gate > 0 else -made[-gate]
