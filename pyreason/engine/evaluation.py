"""The truth of any literals in many worlds at once, by running the circuit on bit columns."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import NEVER, RELAXATION, TRUE, Circuit
from pyreason.engine.counting.hidden_choices import forced_columns, independent_groups
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault, RuleError
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import Bits, Worlds, as_bits, as_int, at_least, carry_out

_WORDS_AT_ONCE = 1 << 20  # of all gates together: keeps the work near the processor's cache
_MOST_CHOICES_TOGETHER = 8
_CONFLICTS = 2_000
_LONGEST_CHAIN = 500  # Python's compiler recurses on a chain of operators
_ONES = ~np.uint64(0)


class _Batch(NamedTuple):
    """Gates of one depth and shape, whose results fill consecutive rows."""

    start: int
    bound: int
    weights: tuple[int, ...]
    inputs: NDArray[np.intp]
    flips: NDArray[np.uint64]


class UndeterminedError(Exception):
    """A literal depends on a variable whose column is not given."""


def _in_order(circuit: Circuit, known: Iterable[int], outputs: Iterable[int]) -> dict[int, int]:
    """The gates between the `known` atoms and the outputs, each after its inputs, and with its depth."""
    source = circuit.source
    depths = dict.fromkeys(known, 0)
    gates = {}
    stack = [*map(abs, map(source, outputs))]
    opaque = not circuit.constructs <= RELAXATION
    while stack:
        if (atom := stack.pop()) in depths:
            continue
        if opaque or atom in circuit.variables:
            raise UndeterminedError
        inputs = [*map(abs, map(source, circuit.gates.get(atom, NEVER)[1]))]
        if waiting := [*filterfalse(depths.__contains__, inputs)]:
            stack += atom, *waiting
        else:
            depths[atom] = gates[atom] = 1 + max(map(depths.__getitem__, inputs), default=0)
    return gates


class Plan:
    """How to compute `outputs` from the columns of the literals in `given`."""

    def __init__(self, circuit: Circuit, given: Sequence[int], outputs: Sequence[int]) -> None:
        self._circuit = circuit
        loops = circuit.recursive.keys() - {abs(circuit.source(literal)) for literal in given}
        recursive = sorted(loops & circuit.below(outputs)) if loops else []
        self._recursive = len(recursive)
        given = [*recursive, *given]
        outputs = [*(circuit.recursive[atom] for atom in recursive), *outputs]
        self._given = len(given)
        self._rows: dict[int, int] = {TRUE: 2 * len(given)}  # by atom: twice its row, and 1 more if negated
        for row, literal in enumerate(given):
            source = circuit.source(literal)
            self._rows.setdefault(abs(source), 2 * row + (source < 0))
        self._height = len(given) + 1
        self._batches = [self._batch(shape, atoms) for shape, atoms in sorted(self._shapes(outputs).items())]
        self._outputs = self._locate(outputs)

    def _shapes(self, outputs: Sequence[int]) -> dict[tuple[int, int, tuple[int, ...]], list[int]]:
        """The gates that the outputs need, by (depth, bound, weights)."""
        shapes = defaultdict(list)
        for atom, depth in _in_order(self._circuit, self._rows, outputs).items():
            bound, literals, weights = self._circuit.gates.get(atom, NEVER)
            shapes[depth, bound, weights or (1,) * len(literals)].append(atom)
        return shapes

    def _batch(self, shape: tuple[int, int, tuple[int, ...]], atoms: list[int]) -> _Batch:
        _, bound, weights = shape
        rows, flips = self._locate([each for atom in atoms for each in self._circuit.gates.get(atom, NEVER)[1]])
        start = self._height
        size = (len(atoms), len(weights))
        self._rows.update({atom: 2 * row for row, atom in enumerate(atoms, start)})
        self._height += len(atoms)
        return _Batch(start, bound, weights, rows.reshape(size).T.copy(), flips.reshape(size).T[..., None].copy())

    def _locate(self, literals: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
        sources = np.fromiter(map(self._circuit.source, literals), np.intp)
        places = np.fromiter(map(self._rows.__getitem__, abs(sources).tolist()), np.intp)
        return places >> 1, (places & 1 != (sources < 0)) * _ONES

    def run(self, given: Bits, everything: Bits) -> Bits:
        """`everything` has a bit set for each world."""
        if not self._recursive:
            return self._run(given, everything)
        # The least fixpoint: atoms on a loop start false, and are fed back until none changes.
        given = np.concatenate([np.zeros((self._recursive, len(everything)), dtype=np.uint64), given])
        while not np.array_equal((result := self._run(given, everything))[: self._recursive], given[: self._recursive]):
            given[: self._recursive] = result[: self._recursive]
        return result[self._recursive :]

    def _run(self, given: Bits, everything: Bits) -> Bits:
        rows, flips = self._outputs
        result = np.empty((len(rows), len(everything)), dtype=np.uint64)
        width = max(32, _WORDS_AT_ONCE // self._height)
        for start in range(0, len(everything), width):
            part = slice(start, start + width)
            values = np.empty((self._height, len(everything[part])), dtype=np.uint64)
            values[: self._given] = given[:, part]
            values[self._given] = _ONES
            for batch in self._batches:
                _threshold(values, batch)
            np.bitwise_and(values[rows] ^ flips[:, None], everything[part], out=result[:, part])
        return result


def _threshold(values: Bits, batch: _Batch) -> None:
    start, bound, weights, inputs, flips = batch
    out = values[start : start + inputs.shape[1]]
    total = sum(weights)
    if bound <= 0 or bound > total:
        out[:] = _ONES if bound <= 0 else 0
        return
    columns = values[inputs]
    columns ^= flips
    if bound == total and min(weights) > 0:
        np.bitwise_and.reduce(columns, axis=0, out=out)
    elif bound <= min(weights):
        np.bitwise_or.reduce(columns, axis=0, out=out)
    else:
        out[:] = carry_out(columns, weights, bound, np.full_like(out, _ONES))


class StraightLine:
    """A plan as straight-line Python, for one world or for columns that are Python integers.

    On a few gates that is far quicker than numpy. `run(everything, *columns)` takes a column for each of `given`,
    which are those of the `inputs` that the outputs read. The code holds nothing but numbers and operators.
    """

    def __init__(self, program: Program, inputs: Collection[int], outputs: Sequence[int]) -> None:
        circuit = program.circuit if outputs else Circuit()
        below = circuit.below(outputs)
        loops = sorted(below & circuit.recursive.keys())
        self.given = sorted(below.intersection(inputs))
        names = {atom: f"v{number}" for number, atom in enumerate((TRUE, *self.given, *loops))}
        head = f"def run({', '.join(list(names.values())[: len(self.given) + 1])}):"

        def listed(literals: Iterable[int]) -> list[str]:
            return [names[each] if each > 0 else f"(v0 ^ {names[-each]})" for each in map(circuit.source, literals)]

        definitions = [circuit.recursive[atom] for atom in loops]
        lines = []
        for atom in _in_order(circuit, names, [*outputs, *definitions]):
            bound, literals, weights = circuit.gates.get(atom, NEVER)
            names[atom] = f"v{len(names)}"
            lines.append(f"  {names[atom]} = {_expression(bound, listed(literals), weights or (1,) * len(literals))}")
        # The least fixpoint: atoms on a loop start false, and are fed back until none changes.
        old, new, result = (f"[{', '.join(listed(each))}]" for each in (loops, definitions, outputs))
        if loops:
            lines = [f" {old} = [0] * {len(loops)}", " while True:", *lines, f"  if {old} == {new}: return {result}"]
        self.run = _compiled("\n".join([head, *lines, f"  {old} = {new}" if loops else f"  return {result}"]))


def _expression(bound: int, inputs: Sequence[str], weights: Sequence[int]) -> str:
    if not 0 < bound <= sum(weights):
        return "v0" if bound <= 0 else "0"
    if len(inputs) < _LONGEST_CHAIN and (bound <= min(weights) or (bound == sum(weights) and min(weights) > 0)):
        return (" | " if bound <= min(weights) else " & ").join(inputs)
    return f"at_least({bound}, {tuple(weights)}, v0, [{', '.join(inputs)}])"


@lru_cache(maxsize=1024)
def _compiled(source: str) -> Callable[..., list[int]]:
    """Moves of one form have circuits of one shape, and so share their code."""
    space: dict[str, Any] = {"at_least": at_least}
    exec(source, space)
    run: Callable[..., list[int]] = space["run"]
    return run


def by_clingo(
    program: Program, given: Sequence[int], outputs: Sequence[int], if_open: Fault | None = None
) -> Callable[..., list[int]]:
    """Like `StraightLine.run`, for rules that no circuit expresses.

    An output counts as true where it can be. Given `if_open`, it is that fault if it can be false there too.
    """
    denials = {-literal for literal in outputs if if_open}
    solver = Solver(program, [*outputs, *denials])

    def run(everything: int, *columns: int) -> list[int]:
        found = dict.fromkeys(outputs, 0)
        while everything:
            first = everything & -everything
            alike = everything
            for column in columns:
                alike &= column if column & first else ~column
            everything ^= alike
            world = [each if column & first else -each for each, column in zip(given, columns, strict=True)]
            try:  # with a budget it needs no thread, which would cost more than the search
                possible = solver.possible(world, _CONFLICTS)
            except OutOfBudgetError:
                possible = solver.possible(world)
            for literal in possible & found.keys():
                if if_open and -literal in possible:
                    raise RuleError(if_open)
                found[literal] |= alike
        return [found[literal] for literal in outputs]

    return run


class _Cases:
    """A plan for outputs that hang on free choices: each counts as true if some allowed setting makes it so.

    Every setting is tried, in all the independent groups of choices at once.
    """

    def __init__(self, circuit: Circuit, given: Sequence[int], outputs: Sequence[int]) -> None:
        free = circuit.variables - {abs(circuit.source(literal)) for literal in given}
        if not circuit.tight or not free.isdisjoint(circuit.below(given)):
            raise UndeterminedError
        groups = independent_groups(circuit, [*outputs, *circuit.required], free)
        groups = [each for each in groups if not each.isdisjoint(map(abs, outputs))]
        places = {variable: place for each in groups for place, variable in enumerate(sorted(each & free))}
        self._places = np.array(list(places.values()))
        if self._places.max() >= _MOST_CHOICES_TOGETHER:
            raise UndeterminedError
        numbers = {atom: number for number, each in enumerate(groups, 1) for atom in each}
        tests = [literal for literal in circuit.required if abs(literal) in numbers]
        self._plan = Plan(circuit, [*given, *places], [*outputs, *tests])
        self._output_groups = [numbers.get(abs(literal), 0) for literal in outputs]
        self._test_groups = [numbers[abs(literal)] for literal in tests]

    def run(self, given: Bits, everything: Bits) -> Bits:
        possible = np.zeros((len(self._output_groups), len(everything)), dtype=np.uint64)
        for setting in range(2 << self._places.max()):
            chosen = (setting >> self._places & 1).astype(np.uint64)[:, None] * everything
            outputs, tests = np.split(self._plan.run(np.vstack([given, chosen]), everything), [len(possible)])
            allowed = np.tile(everything, (max(self._output_groups) + 1, 1))
            for number, test in zip(self._test_groups, tests, strict=True):
                allowed[number] &= test
            possible |= outputs & allowed[self._output_groups]
        return possible


class Evaluator:
    """Gives a column for each of `literals`, in the worlds of any grounding of the same game.

    Making the plan costs more than running it, so keep the evaluator. Where a literal hangs on choices that are no
    atoms of the world, those are propagated from the world's. Where that leaves some free, the literal counts as true
    if it can be: a few are tried in every way, and otherwise clingo is asked world by world.
    """

    def __init__(self, program: Program, literals: Sequence[int]) -> None:
        self._program = program
        self._literals = list(literals)
        self._known = list(program.world_atoms.values())
        self._direct: Plan | None = None
        with suppress(UndeterminedError):
            self._direct = Plan(program.circuit, self._known, self._literals)
        self._last: tuple[list[int], Plan | _Cases | None] | None = None

    @property
    def direct(self) -> bool:
        """Whether the atoms of any world settle the literals through the circuit's gates alone."""
        return self._direct is not None

    def __call__(self, worlds: Worlds) -> Bits:
        plan, given = self._prepared(worlds)
        if plan:
            return plan.run(given, worlds.everything())
        solve = by_clingo(self._program, self._known, self._literals)
        return as_bits(solve((1 << worlds.size) - 1, *map(as_int, given[: len(self._known)])), given.shape[1])

    def settled_in(self, worlds: Worlds) -> bool:
        """Whether no choice that the literals hang on was left free in these worlds."""
        return self.direct or isinstance(self._prepared(worlds)[0], Plan)

    def needs_clingo(self, worlds: Worlds) -> bool:
        """Whether clingo would have to solve each of these worlds by itself, which is slow."""
        return not self.direct and self._prepared(worlds)[0] is None

    def _prepared(self, worlds: Worlds) -> tuple[Plan | _Cases | None, Bits]:
        everything = worlds.everything()
        given = np.zeros((len(self._known), len(everything)), dtype=np.uint64)
        for index, name in enumerate(self._program.world_atoms):
            if name in worlds.rows:
                given[index] = worlds.bits[worlds.rows[name]]
        if self._direct:
            return self._direct, given
        forced = forced_columns(self._program.circuit, self._known, given, everything)
        if not self._last or self._last[0] != list(forced):
            self._last = list(forced), self._plan_given(list(forced))
        return self._last[1], np.vstack([given, as_bits(forced.values(), len(everything))])

    def _plan_given(self, forced: list[int]) -> Plan | _Cases | None:
        for kind in (Plan, _Cases):
            with suppress(UndeterminedError):
                return kind(self._program.circuit, self._known + forced, self._literals)
        return None
