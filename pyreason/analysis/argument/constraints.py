"""A ground program as counting constraints on the cells, each traced to the entries that impose it."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pyreason.analysis.argument.claims import Fact
from pyreason.engine.circuit import FALSE, NEVER, TRUE, Gate
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.tracing import switches


class Threshold(NamedTuple):
    """Met when the weights of its true literals reach the bound."""

    literals: tuple[int, ...]
    weights: tuple[int, ...]
    bound: int

    def negated(self) -> "Threshold":
        return _sorted(zip((-each for each in self.literals), self.weights, strict=True), self.total - self.bound + 1)

    @property
    def total(self) -> int:
        return sum(self.weights)


def _sorted(terms: Iterable[tuple[int, int]], bound: int) -> Threshold:
    ordered = sorted(terms)
    return Threshold(tuple(literal for literal, _ in ordered), tuple(weight for _, weight in ordered), bound)


@dataclass(frozen=True, eq=False)
class Constraint:
    threshold: Threshold
    lines: tuple[int, ...] = ()
    spoken: bool = True
    """False for one that only ties a gate to its inputs, and is no part of what a player is told."""
    rules: frozenset[int] = frozenset()
    """The lines of the rules that it comes from, where those were traced."""


class Nodes:
    """Numbers cells by their names and gates by their inputs, so that two groundings number a constraint alike."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self.cells: dict[int, Fact] = {}
        self.gates: dict[int, Threshold] = {}

    def number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers) + 2)

    def literal(self, fact: Fact) -> int:
        cell = fact._replace(true=True)
        self.cells[node := self.number(cell)] = cell
        return node if fact.true else -node

    def fact(self, literal: int) -> Fact:
        return self.cells[literal] if literal > 0 else self.cells[-literal].opposite()

    def threshold(self, literal: int) -> Threshold:
        """What it takes for this literal to be true."""
        if abs(literal) not in self.gates:
            return Threshold((), (), int(literal == FALSE)) if abs(literal) == TRUE else Threshold((literal,), (1,), 1)
        return self.gates[literal] if literal > 0 else self.gates[-literal].negated()

    def gate(self, terms: Iterable[tuple[int, int]], bound: int) -> int:
        weights: defaultdict[int, int] = defaultdict(int)
        for literal, weight in terms:
            weights[literal] += weight
        bound -= weights.pop(TRUE, 0)
        live = {literal: min(weight, bound) for literal, weight in weights.items() if weight and literal != FALSE}
        if bound <= 0 or bound > sum(live.values()):
            return TRUE if bound <= 0 else FALSE
        if len(sizes := set(live.values())) == 1:
            live, bound = dict.fromkeys(live, 1), -(-bound // sizes.pop())
        if bound == sum(live.values()):
            return -self._any(-literal for literal in live)
        return self._any(live) if bound == 1 else self._gate(_sorted(live.items(), bound))

    def node(self, threshold: Threshold) -> int:
        """A literal that is true when the threshold is met."""
        return self.gate(zip(threshold.literals, threshold.weights, strict=True), threshold.bound)

    def is_count(self, threshold: Threshold) -> bool:
        return set(threshold.weights) <= {1} and all(abs(each) in self.cells for each in threshold.literals)

    def _any(self, literals: Iterable[int]) -> int:
        flat = {each for literal in literals for each in self.alternatives(literal)}
        return flat.pop() if len(flat) == 1 else self._gate(_sorted(((each, 1) for each in flat), 1))

    def alternatives(self, literal: int) -> tuple[int, ...]:
        """The inputs of an "or"; any other literal by itself."""
        gate = self.gates.get(literal)
        return gate.literals if gate and gate.bound == 1 else (literal,)

    def _gate(self, threshold: Threshold) -> int:
        self.gates[node := self.number(threshold)] = threshold
        return node

    def demands(self, literal: int) -> Iterator[Threshold]:
        """What a true literal demands, in as many separate parts as it can be taken in."""
        if literal == TRUE:
            return
        threshold = self.threshold(literal)
        if len(threshold.literals) > 1 and threshold.bound == threshold.total:
            for each in threshold.literals:
                yield from self.demands(each)
        else:
            yield threshold

    def below(self, literals: Iterable[int]) -> list[int]:
        """These nodes, and all that their gates read."""
        found = list(dict.fromkeys(map(abs, literals)))
        seen = set(found)
        for node in found:
            if node in self.gates:
                found += (fresh := sorted(set(map(abs, self.gates[node].literals)) - seen))
                seen.update(fresh)
        return found


def _inputs_first(atom: int, gates: Mapping[int, Gate], done: Container[int]) -> Iterator[int]:
    """The atom and all below it that are not `done`, inputs first. The caller adds each one to `done`."""
    stack = [atom]
    while stack:
        if stack[-1] in done:
            stack.pop()
        elif inputs := [abs(each) for each in gates.get(stack[-1], NEVER)[1] if abs(each) not in done]:
            stack += inputs[::-1]
        else:
            yield stack.pop()


class _Folder:
    """The circuit as nodes, with some guards on and the others off. It stops at cells, even those that rules derive."""

    def __init__(self, gates: Mapping[int, Gate], nodes: Nodes, leaves: dict[int, int]) -> None:
        self._gates, self._nodes, self._folded = gates, nodes, leaves
        self.demands = cache(self._demands)

    def fold(self, literal: int) -> int:
        if (atom := abs(literal)) not in self._folded:
            for each in _inputs_first(atom, self._gates, self._folded):
                self._folded[each] = self._definition(each)
        return self._folded[atom] if literal > 0 else -self._folded[atom]

    def _definition(self, atom: int) -> int:
        bound, inputs, weights = self._gates.get(atom, NEVER)
        return self._nodes.gate(zip(map(self.fold, inputs), weights or (1,) * len(inputs), strict=True), bound)

    def _demands(self, root: int, defined: bool = False) -> dict[Threshold, None]:
        """The thresholds that a required literal demands, or with `defined`, those of the rules for a cell."""
        nodes, literals = self._nodes, [self.fold(root)]
        if defined:
            literals = [
                nodes.gate([(sign * literals[0], 1), (-sign * self._definition(root), 1)], 1) for sign in (1, -1)
            ]
        return {threshold: None for literal in literals for threshold in nodes.demands(literal)}


def constraints_of(program: Program, facts: Mapping[int, Fact], nodes: Nodes, goal: int) -> list[Constraint]:
    """The constraints of a guarded program with all its entries on. `facts` are the atoms to speak of, by literal."""
    circuit, switched = program.circuit, switches(program)
    cells = {literal: nodes.literal(fact) for literal, fact in facts.items() if literal > TRUE}
    if switched:  # rules speak of the atoms that cells only repeat
        sources = {circuit.source(literal): literal for literal in reversed(cells)}
        for source in sources.keys() - cells.keys() - switched.keys() - {*program.guards.values(), TRUE}:
            if source > 0:
                cells[source] = cells[sources[source]]
    names = {literal: name for name, literal in program.literals.items()}
    leaves = {atom: nodes.number(names.get(atom, atom)) for atom in sorted(circuit.variables - cells.keys())}
    leaves |= cells | dict.fromkeys(program.guards.values(), FALSE) | dict.fromkeys((TRUE, *switched), TRUE)
    folder = cache(lambda lines: _Folder(circuit.gates, nodes, leaves | {program.guards[line]: TRUE for line in lines}))
    # For each atom, the lines of the entries that it reads and, as negative numbers, those of the rules.
    marks = dict.fromkeys(leaves, frozenset[int]()) | {each: frozenset([-line]) for each, line in switched.items()}
    marks |= {guard: frozenset([line]) for line, guard in program.guards.items()}

    def inputs_of(literal: int) -> tuple[int, ...]:
        return circuit.gates.get(abs(literal), NEVER)[1]

    def marks_of(literals: Sequence[int]) -> frozenset[int]:
        for atom in (each for literal in literals for each in _inputs_first(abs(literal), circuit.gates, marks)):
            marks[atom] = marks_of(inputs_of(atom))
        return frozenset[int]().union(*(marks[abs(each)] for each in literals))

    def rules_behind(threshold: Threshold, literal: int, folded: _Folder) -> frozenset[int]:
        """Where a rule demands several things, as `solved :- clue1, clue2.` does, only the way to this one counts."""
        passed = list[int]()
        while abs(literal) not in leaves:
            inputs = [each if literal > 0 else -each for each in inputs_of(literal)]
            if not (literal := next((each for each in inputs if threshold in folded.demands(each)), 0)):
                return marks_of(passed + inputs)
            passed += (each for each in inputs if abs(folded.fold(each)) == TRUE)
        return marks_of(passed)

    found: dict[Threshold, Constraint] = {}
    # A derived cell that no test reads, such as a row that is only shown, can tell nothing of the others.
    read = circuit.below([*circuit.required, goal]) if switched else cells
    roots = [(each, False) for each in circuit.required]
    for root, defined in roots + [(each, True) for each in cells if each in circuit.gates and each in read]:
        marked = marks_of(inputs_of(root) if defined else [root])
        lines = tuple(sorted(line for line in marked if line > 0))
        for threshold in folder(lines).demands(root, defined):
            fewer = [(), *((line,) for line in lines)] if lines else []
            needed = next((some for some in fewer if threshold in folder(some).demands(root, defined)), lines)
            if (other := found.get(threshold)) is None or (len(needed), needed) < (len(other.lines), other.lines):
                behind = rules_behind(threshold, root, folder(lines)) if switched and not defined else marked
                found[threshold] = Constraint(threshold, needed, rules=frozenset(-line for line in behind if line < 0))
    return _with_gates(_as_plain_counts(list(found.values()), nodes), nodes)


def _as_plain_counts(constraints: list[Constraint], nodes: Nodes) -> list[Constraint]:
    """A count of "this cell or that" is a count of the cells themselves, where the rules keep the two apart."""
    apart = [
        {-literal for literal in each.threshold.literals}
        for each in constraints
        if not each.lines and each.threshold.bound == each.threshold.total - 1 == len(each.threshold.literals) - 1
    ]

    def plain(threshold: Threshold) -> Threshold:
        if threshold.total != len(threshold.literals) or not any(
            abs(each) in nodes.gates for each in threshold.literals
        ):
            return threshold
        if all(literal < 0 for literal in threshold.literals):
            return plain(threshold.negated()).negated()
        groups = [nodes.alternatives(literal) for literal in threshold.literals]
        flat = [literal for group in groups for literal in group]
        exclusive = all(len(group) == 1 or any(cells.issuperset(group) for cells in apart) for group in groups)
        if exclusive and len(set(flat)) == len(flat) and all(literal in nodes.cells for literal in flat):
            return _sorted(((literal, 1) for literal in flat), threshold.bound)
        return threshold

    return [Constraint(plain(each.threshold), each.lines, rules=each.rules) for each in constraints]


def _with_gates(constraints: list[Constraint], nodes: Nodes) -> list[Constraint]:
    used = nodes.below(literal for each in constraints for literal in each.threshold.literals)
    ties = []
    for literal in (sign * node for node in used if node in nodes.gates for sign in (1, -1)):
        literals, weights, bound = nodes.threshold(literal)
        ties.append(Constraint(Threshold((*literals, -literal), (*weights, bound), bound), spoken=False))
    return constraints + ties
