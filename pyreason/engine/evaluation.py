"""The truth of any literals in many worlds at once, by running the circuit on bit columns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial, reduce
from operator import or_, xor
from typing import Any

import numpy as np

from pyreason.engine.circuit import NEVER, RELAXATION, TRUE, Circuit
from pyreason.engine.counting.hidden_choices import forced_columns, independent_groups
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault, RuleError
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import Bits, Worlds, as_bits, as_int, at_least

Run = Callable[..., list[Any]]
OnBits = Callable[[Bits, Bits], Bits]

_WORDS_AT_ONCE = 1 << 22  # of all gates together
_FEW_WORDS = 256  # on so few, Python's integers are quicker than arrays
_MOST_CHOICES_TOGETHER = 8
_CONFLICTS = 2_000
_LONGEST_CHAIN = 500  # Python's compiler recurses on a chain of operators


class UndeterminedError(Exception):
    """A literal depends on a variable whose column is not given."""


class Plan:
    """Straight-line Python that computes `outputs` from the columns of the literals in `given`.

    `run(everything, *columns)` takes single bits, long integers or arrays alike, where `everything` has a bit set for
    each world. The code holds nothing but numbers and operators, and a repeated expression is worked out once.
    """

    def __init__(self, circuit: Circuit, given: Sequence[int], outputs: Sequence[int]) -> None:
        inputs = [TRUE, *map(circuit.source, given)]
        unknown = circuit.recursive.keys() - map(abs, inputs)
        loops = sorted(unknown & circuit.below(outputs)) if unknown else []
        inputs += loops
        heads = {circuit.recursive[atom]: atom for atom in loops}
        outputs = [*heads, *outputs]
        names: dict[int, str] = {}
        for number, literal in enumerate(inputs):
            if -literal not in names:
                names.setdefault(literal, f"v{number}")
        lines: dict[str, str] = {}

        def named(expression: str) -> str:
            return expression if expression.isalnum() else lines.setdefault(expression, f"g{len(lines)}")

        def name_of(literal: int) -> str:
            return names.get(literal) or names.setdefault(literal, named(f"v0 ^ {names[-literal]}"))

        # An atom on a loop takes its new value at once, so that one pass follows a path that runs in their order.
        for atom in circuit.inputs_first(reversed(outputs), known=map(abs, inputs)):
            if atom in circuit.variables or not circuit.constructs <= RELAXATION:
                raise UndeterminedError
            bound, literals, weights = circuit.gates.get(atom, NEVER)
            expression = _expression(bound, list(map(name_of, literals)), weights or (1,) * len(literals))
            names[atom] = names[heads.get(atom, atom)] = named(expression)
        results = ", ".join(map(name_of, outputs))
        parameters = ", ".join(map("v{}".format, range(len(inputs))))
        body = "".join(f" {name} = {expression}\n" for expression, name in lines.items())
        once = _compiled(f"def run({parameters}):\n{body} return [{results}]")
        self.run = partial(_least_fixpoint, once, len(loops)) if loops else once
        self._outputs = len(outputs) - len(loops)
        self._width = _FEW_WORDS + _WORDS_AT_ONCE // (len(lines) + len(inputs))

    def __call__(self, given: Bits, everything: Bits) -> Bits:
        """Run it on the rows of an array, a part at a time to bound the memory."""
        if len(everything) <= _FEW_WORDS or not self._outputs:
            return _on_integers(self.run, given, everything)
        result = np.empty((self._outputs, len(everything)), dtype=np.uint64)
        for start in range(0, len(everything), self._width):
            part = slice(start, start + self._width)
            result[:, part] = self.run(everything[part], *given[:, part])
        return result


def _on_integers(run: Run, given: Bits, everything: Bits) -> Bits:
    return as_bits(run(as_int(everything), *map(as_int, given)), len(everything))


def _expression(bound: int, inputs: Sequence[str], weights: Sequence[int]) -> str:
    if not 0 < bound <= sum(weights):
        return "v0" if bound <= 0 else "v0 ^ v0"
    if len(inputs) < _LONGEST_CHAIN and (bound <= min(weights) or (bound == sum(weights) and min(weights) > 0)):
        return (" | " if bound <= min(weights) else " & ").join(inputs)
    return f"at_least({bound}, {tuple(weights)}, v0, [{', '.join(inputs)}])"


@lru_cache(maxsize=1024)
def _compiled(source: str) -> Run:
    """Moves of one form have circuits of one shape, and so share their code."""
    space: dict[str, Any] = {"at_least": at_least}
    exec(source, space)
    run: Run = space["run"]
    return run


def _least_fixpoint(once: Run, loops: int, everything: Any, *columns: Any) -> list[Any]:
    """Atoms on a loop start false, and are fed back until none changes. They are `once`'s first results."""
    found = [everything ^ everything] * loops
    while True:
        before, found = found[:loops], once(everything, *columns, *found[:loops])
        if not np.any(reduce(or_, map(xor, before, found))):
            return found[loops:]


def by_clingo(program: Program, given: Sequence[int], outputs: Sequence[int], if_open: Fault | None = None) -> Run:
    """Like `Plan.run` on integers, for rules that no circuit expresses.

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


def _by_cases(circuit: Circuit, given: Sequence[int], outputs: Sequence[int]) -> OnBits:
    """Like a `Plan`, for outputs that hang on free choices: each counts as true if some allowed setting makes it so.

    Every setting is tried, in all the independent groups of choices at once.
    """
    free = circuit.variables - {abs(circuit.source(literal)) for literal in given}
    if not circuit.tight or not free.isdisjoint(circuit.below(given)):
        raise UndeterminedError
    groups = independent_groups(circuit, [*outputs, *circuit.required], free)
    groups = [each for each in groups if not each.isdisjoint(map(abs, outputs))]
    places = {variable: place for each in groups for place, variable in enumerate(sorted(each & free))}
    width = 1 + max(places.values())
    if width > _MOST_CHOICES_TOGETHER:
        raise UndeterminedError
    numbers = {atom: number for number, each in enumerate(groups, 1) for atom in each}
    tests = [literal for literal in circuit.required if abs(literal) in numbers]
    plan = Plan(circuit, [*given, *places], [*outputs, *tests])

    def run(columns: Bits, everything: Bits) -> Bits:
        possible = np.zeros((len(outputs), len(everything)), dtype=np.uint64)
        for setting in range(2**width):
            chosen = [everything * (setting >> place & 1) for place in places.values()]
            true, passed = np.split(plan(np.vstack([columns, *chosen]), everything), [len(outputs)])
            allowed = np.tile(everything, (len(groups) + 1, 1))
            for literal, column in zip(tests, passed, strict=True):
                allowed[numbers[abs(literal)]] &= column
            possible |= true & allowed[[numbers.get(abs(literal), 0) for literal in outputs]]
        return possible

    return run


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
        self._plans = lru_cache(1)(partial(_plan_or_cases, program, self._literals))

    @property
    def direct(self) -> bool:
        """Whether the atoms of any world settle the literals through the circuit's gates alone."""
        return self._direct is not None

    def __call__(self, worlds: Worlds) -> Bits:
        plan, given = self._prepared(worlds)
        if plan:
            return plan(given, worlds.everything())
        solve = by_clingo(self._program, self._known, self._literals)
        return _on_integers(solve, given[: len(self._known)], worlds.everything())

    def settled_in(self, worlds: Worlds) -> bool:
        """Whether no choice that the literals hang on was left free in these worlds."""
        return self.direct or isinstance(self._prepared(worlds)[0], Plan)

    def needs_clingo(self, worlds: Worlds) -> bool:
        """Whether clingo would have to solve each of these worlds by itself, which is slow."""
        return not self.direct and self._prepared(worlds)[0] is None

    def _prepared(self, worlds: Worlds) -> tuple[OnBits | None, Bits]:
        everything = worlds.everything()
        given = np.zeros((len(self._known), len(everything)), dtype=np.uint64)
        for index, name in enumerate(self._program.world_atoms):
            if name in worlds.rows:
                given[index] = worlds.bits[worlds.rows[name]]
        if self._direct:
            return self._direct, given
        forced = forced_columns(self._program.circuit, self._known, given, everything)
        return self._plans(*self._known, *forced), np.vstack([given, as_bits(forced.values(), len(everything))])


def _plan_or_cases(program: Program, outputs: Sequence[int], *given: int) -> OnBits | None:
    for kind in (Plan, _by_cases):
        with suppress(UndeterminedError):
            return kind(program.circuit, given, outputs)
    return None
