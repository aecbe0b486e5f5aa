"""A circuit as linear constraints on 0/1 variables, with all that propagates already fixed."""

from collections.abc import Collection, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from pyreason.engine.circuit import FALSE, NEVER, TRUE, Circuit, Gate
from pyreason.engine.solving.solver import NoWorldError

_MOST_HELPERS = 150
_MOST_NEW_NODES = 3_000
_DEEPEST = 100
_FIRST_NODE = 1 << 31  # above the circuit's own


class Row(NamedTuple):
    """low <= the weights of the true literals <= high."""

    literals: tuple[int, ...]
    weights: tuple[int, ...]
    low: int
    high: int

    @property
    def is_clause(self) -> bool:
        return self.low == 1 and self.high >= sum(self.weights)


@dataclass
class System:
    """Linear constraints whose solutions match the circuit's one to one."""

    variables: list[int]
    """The chosen atoms that are still free."""
    rows: list[Row]
    meaning: dict[int, int]
    """Each watched literal as TRUE, FALSE, or a literal of `variables` or `gates`."""
    gates: dict[int, Gate]
    """The derived atoms that the rows and `meaning` read. Each comes after those that it reads."""
    fixed: tuple[int, ...] = ()
    """The literals of the circuit's variables that propagation made true."""

    def definition(self, node: int) -> Row:
        """A false gate adds a large weight, which leaves room for less than its bound. A true one needs the bound."""
        bound, inputs, weights = self.gates[node]
        weights = weights or (1,) * len(inputs)
        large = max(bound, sum(weights) - bound + 1)
        return Row((*inputs, -node), (*weights, large), bound, bound - 1 + large)

    def only(self, variables: Set[int]) -> "System":
        """The rows on these variables alone. They admit every solution, and perhaps more."""
        rows = [row for row in self.rows if variables >= set(map(abs, row.literals))]
        return System(sorted(variables), rows, {}, {})


def linearise(circuit: Circuit, watch: Collection[int] = ()) -> System:
    """Raises NoWorldError when propagation alone finds a contradiction."""
    simplifier = _Simplifier(circuit)
    # The last literal is taken first, and evidence, which is grounded last, fixes most.
    constraints = simplifier.propagate(circuit.required.copy())
    if circuit.tight and watch:
        constraints = simplifier.forget_helpers(constraints, watch)
    meaning = {literal: simplifier.resolve(literal) for literal in watch}
    bounds: dict[tuple[tuple[int, ...], tuple[int, ...]], tuple[int, int]] = {}
    for literal in constraints:
        bound, inputs, weights = simplifier.gates[abs(literal)]
        weights = weights or (1,) * len(inputs)
        low, high = bounds.get((inputs, weights)) or (0, sum(weights))
        bounds[inputs, weights] = (max(low, bound), high) if literal > 0 else (low, min(high, bound - 1))
    rows = [Row(*terms, *limits) for terms, limits in bounds.items()]

    used = simplifier.graph.below([*meaning.values(), *(literal for row in rows for literal in row.literals)])
    gates = {node: simplifier.gates[node] for node in sorted(used) if node >= _FIRST_NODE}
    values = [(variable, simplifier.fixed[variable]) for variable in sorted(circuit.variables - simplifier.forgotten)]
    free = [variable for variable, value in values if value == variable]
    fixed = tuple(variable * value for variable, value in values if value != variable)
    return System(free, rows, meaning, gates, fixed)


class Gates:
    """Makes gates in a normal form, each only once. Constants are folded, and an "and" is a negated "or"."""

    def __init__(self, first_number: int) -> None:
        self.gates: dict[int, Gate] = {}
        self._first_number = first_number
        self._numbers: dict[Hashable, int] = {}

    def number(self, key: Hashable) -> int:
        """Gates are numbered in the order of their first use, and so is anything else that is asked for."""
        return self._numbers.setdefault(key, self._first_number + len(self._numbers))

    def at_least(self, bound: int, inputs: list[int]) -> int:
        bound -= inputs.count(TRUE)
        if bound <= 0:
            return TRUE
        inputs = [each for each in inputs if each > TRUE or each < FALSE]
        if bound > len(inputs):
            return FALSE
        if len(inputs) == 1:
            return inputs[0]
        if bound == 1:
            return self.any_of(inputs)
        if bound == len(inputs):
            return -self.any_of([-each for each in inputs])
        return self._node((bound, tuple(sorted(inputs)), None))

    def weighing_at_least(self, bound: int, inputs: Sequence[int], weights: Sequence[int]) -> int:
        terms = sorted(zip(inputs, weights, strict=True))
        bound -= sum(weight for each, weight in terms if each == TRUE)
        terms = [(each, min(weight, bound)) for each, weight in terms if weight and abs(each) != TRUE]
        if bound <= 0 or bound > sum(weight for _, weight in terms):
            return TRUE if bound <= 0 else FALSE
        literals, weights = zip(*terms, strict=True)
        if len(set(weights)) == 1:
            return self.at_least(-(-bound // weights[0]), list(literals))
        return self._node((bound, literals, weights))

    def any_of(self, inputs: Iterable[int]) -> int:
        """None of the inputs may be a constant."""
        flat = set(inputs)
        for each in self.gates.keys() & flat:
            if self.gates[each][0] == 1:
                flat.remove(each)
                flat.update(self.gates[each][1])
        return flat.pop() if len(flat) == 1 else self._node((1, tuple(sorted(flat)), None))

    def _node(self, gate: Gate) -> int:
        node = self.number(gate)
        self.gates[node] = gate
        return node


class _Simplifier(Gates):
    """Its gates are those of a circuit, and those that they come to once some variables are fixed."""

    def __init__(self, circuit: Circuit) -> None:
        super().__init__(_FIRST_NODE)
        self.gates |= circuit.gates
        self.graph = Circuit(gates=self.gates)
        self.fixed = {sign * atom: sign * atom for atom in (TRUE, *circuit.variables) for sign in (1, -1)}
        self._known = dict(self.fixed)
        self._variables = circuit.variables
        self.forgotten: set[int] = set()

    def propagate(self, pending: list[int]) -> list[int]:
        """Fix variables until nothing changes. Returns the simplified literals that must still be made true."""
        fixed = self.fixed
        while True:
            known = self._known
            changed = False
            remaining: dict[int, None] = {}
            while pending:
                literal = pending.pop()
                literal = known.get(literal) or self.resolve(literal)
                literal = fixed.get(literal, literal)
                if literal == TRUE:
                    continue
                if literal == FALSE:
                    raise NoWorldError
                if literal in fixed:
                    fixed[literal] = known[literal] = TRUE
                    fixed[-literal] = known[-literal] = FALSE
                    changed = True
                elif literal < 0 and self.gates[-literal][0] == 1:
                    pending += [-each for each in self.gates[-literal][1]]
                else:
                    remaining[literal] = None
            if not changed:
                return list(remaining)
            pending = list(remaining)[::-1]
            self._known = dict(fixed)

    def forget_helpers(self, constraints: list[int], watch: Iterable[int]) -> list[int]:
        """Quantify away the choices that nothing watched depends on, so that they do not multiply the worlds."""
        seen = self.graph.below(map(self.resolve, watch))
        helpers = sorted(variable for variable in self._variables - seen if self.fixed[variable] == variable)
        if not 0 < len(helpers) <= _MOST_HELPERS:
            return constraints
        most_nodes = len(self.gates) + _MOST_NEW_NODES
        for helper in helpers:
            if len(self.gates) > most_nodes:
                break
            cases = []
            for value in (TRUE, FALSE):
                self._known = self.fixed | {helper: value, -helper: -value}
                cases.append([self.resolve(literal) for literal in constraints])
            touched = [pair for pair in zip(*cases, strict=True) if pair[0] != pair[1]]
            either = [self.at_least(len(touched), [pair[case] for pair in touched]) for case in (0, 1)]
            constraints = [one for one, other in zip(*cases, strict=True) if one == other] + [self.at_least(1, either)]
            self.forgotten.add(helper)
        self._known = dict(self.fixed)
        return self.propagate(constraints)

    def resolve(self, literal: int, room: int = _DEEPEST) -> int:
        known = self._known
        if literal in known:
            return known[literal]
        if not room:  # a chain of derivations can be longer than Python's stack
            for atom in self.graph.inputs_first([literal]):
                self.resolve(atom)
            return known[literal]
        atom = abs(literal)
        bound, inputs, weights = self.gates.get(atom, NEVER)
        resolved = [known.get(each) or self.resolve(each, room - 1) for each in inputs]
        result = self.weighing_at_least(bound, resolved, weights) if weights else self.at_least(bound, resolved)
        known[atom] = result
        known[-atom] = -result
        return result if literal > 0 else -result
