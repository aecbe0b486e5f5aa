"""A ground program as counting constraints on the cells, each traced to the entries and rules that impose it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import repeat
from typing import NamedTuple

from pyreason.analysis.argument.claims import Fact
from pyreason.engine.circuit import FALSE, NEVER, TRUE, Circuit
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.tracing import switches

Terms = Iterable[tuple[int, int]]
"""Literals with their weights."""
Sources = frozenset[frozenset[int]]
"""Sets of entries' guards and rules' switches. One of each set is needed."""
Folded = tuple[int, Sources]
"""The node that a literal comes to, with the sources that must be on for that."""


class Threshold(NamedTuple):
    """Met when the weights of its true literals reach the bound."""

    literals: tuple[int, ...]
    weights: tuple[int, ...]
    bound: int

    def terms(self) -> Terms:
        return zip(self.literals, self.weights, strict=True)

    def negated(self) -> "Threshold":
        return Threshold(tuple(-each for each in self.literals[::-1]), self.weights[::-1], self.slack + 1)

    @property
    def slack(self) -> int:
        """How much weight may be false."""
        return sum(self.weights) - self.bound


def _at_least(bound: int, literals: Iterable[int]) -> Threshold:
    ordered = tuple(sorted(literals))
    return Threshold(ordered, (1,) * len(ordered), bound)


@dataclass(frozen=True, eq=False)
class Constraint:
    threshold: Threshold
    lines: tuple[int, ...] = ()
    rules: frozenset[int] = frozenset()
    """The lines of the rules that it comes from, where those were traced."""


class Nodes:
    """Numbers cells by their names and gates by their inputs, so that two groundings number a constraint alike."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self.facts: dict[int, Fact] = {}
        """Of both literals of each cell."""
        self.gates: dict[int, Threshold] = {}

    def number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers) + 2)

    def literal(self, fact: Fact) -> int:
        other = fact.opposite()
        literal = self.number(fact) if fact.true else -self.number(other)
        self.facts |= {literal: fact, -literal: other}
        return literal

    def threshold(self, literal: int) -> Threshold:
        """What it takes for this literal to be true."""
        if -literal in self.gates:
            return self.gates[-literal].negated()
        return self.gates.get(literal) or _at_least(1, [literal] if literal != FALSE else [])

    def gate(self, terms: Terms, bound: int) -> int:
        """A literal that is true when the terms reach the bound. An "and" is the negation of an "or"."""
        weights: defaultdict[int, int] = defaultdict(int)
        for literal, weight in terms:
            weights[literal] += weight
        bound -= weights.pop(TRUE, 0)
        live = {each: min(weights[each], bound) for each in sorted(weights) if weights[each] and each != FALSE}
        if bound <= 0 or bound > sum(live.values()):
            return TRUE if bound <= 0 else FALSE
        if len(sizes := set(live.values())) == 1:
            live = dict.fromkeys(live, 1)
            bound = -(-bound // sizes.pop())
        if bound == sum(live.values()):
            return -self.any_of(-literal for literal in live)
        return self.any_of(live) if bound == 1 else self._gate(Threshold(tuple(live), tuple(live.values()), bound))

    def any_of(self, literals: Iterable[int]) -> int:
        flat = {each for literal in literals for each in self.alternatives(literal)}
        return flat.pop() if len(flat) == 1 else self._gate(_at_least(1, flat))

    def _gate(self, threshold: Threshold) -> int:
        self.gates[node := self.number(threshold)] = threshold
        return node

    def alternatives(self, literal: int) -> tuple[int, ...]:
        """The inputs of an "or"; any other literal by itself."""
        gate = self.gates.get(literal)
        return gate.literals if gate and gate.bound == 1 else (literal,)

    def is_count(self, threshold: Threshold) -> bool:
        return set(threshold.weights) <= {1} and all(each in self.facts for each in threshold.literals)

    def below(self, literals: Iterable[int]) -> list[int]:
        """These nodes, and all that their gates read."""
        found = list(dict.fromkeys(map(abs, literals)))
        seen = set(found)
        for node in found:
            if node in self.gates:
                found += (fresh := sorted(set(map(abs, self.gates[node].literals)) - seen))
                seen.update(fresh)
        return found


class _Folding:
    """A circuit as nodes, with each guard and switch folded away. It stops at cells, even those that rules derive."""

    def __init__(self, circuit: Circuit, nodes: Nodes, leaves: Mapping[int, Folded], atoms: Iterable[int]) -> None:
        """`atoms` are in topological order."""
        self._gates = circuit.gates
        self._nodes = nodes
        self._leaves = leaves
        self._folded = dict[int, Folded]()
        for atom in atoms:
            node, sources = self._folded[atom] = leaves.get(atom) or self.definition(atom)
            self._folded[-atom] = -node, sources

    def definition(self, atom: int) -> Folded:
        bound, inputs, weights = self._gates.get(atom, NEVER)
        folded = [self._folded[each] for each in inputs]
        if not weights and bound in (1, len(inputs)):  # one input can decide an "or" or an "and"
            if len(inputs) == bound == 1:
                return folded[0]
            value = TRUE if bound == 1 else FALSE
            if decisive := [sources for node, sources in folded if node == value]:
                if all(len(each) == 1 for each in decisive):  # two entries name the same cards, say
                    return value, Sources([frozenset(source for (some,) in decisive for source in some)])
                return value, min(decisive, key=len)
        terms = zip((node for node, _ in folded), weights or repeat(1), strict=False)
        return self._nodes.gate(terms, bound), Sources().union(*(sources for _, sources in folded))

    def demands(self, root: int) -> Iterator[Folded]:
        """What a required literal demands, in separate parts. Of `solved :- clue1, clue2.` each cites its own clue."""
        stack = [(root, Sources())]
        while stack:
            literal, passed = stack.pop()
            node, sources = self._folded[literal]
            if abs(node) != TRUE and abs(literal) not in self._leaves:
                bound, inputs, weights = self._gates[abs(literal)]
                inputs = inputs if literal > 0 else tuple(-each for each in inputs)
                live = [each for each in inputs if abs(self._folded[each][0]) != TRUE]
                needs_all = bound == (len(inputs) if literal > 0 else 1) and not weights
                if needs_all or len(live) == 1:
                    passed = passed.union(*(self._folded[each][1] for each in set(inputs).difference(live)))
                    stack += ((each, passed) for each in live)
                    continue
            yield node, passed | sources


def constraints_of(
    program: Program, cells: Mapping[int, int], nodes: Nodes, on: Iterable[int], goal: int
) -> list[Constraint]:
    """With only the guards and switches that are `on`. `cells` has the node of each atom to speak of."""
    circuit = program.circuit
    rules = switches(program)
    lines = {guard: line for line, guard in program.guards.items()}
    names = {literal: name for name, literal in program.literals.items()}
    values = {atom: nodes.number(names.get(atom, atom)) for atom in sorted(circuit.variables - cells.keys())}
    values |= {**cells, **dict.fromkeys(lines | rules, FALSE), TRUE: TRUE}
    leaves = {atom: (node, Sources()) for atom, node in values.items()}
    leaves |= {source: (TRUE, Sources([frozenset([source])])) for source in on}
    # A derived cell that no test reads, such as a row that is only shown, can tell nothing of the others.
    atoms = circuit.inputs_first([*circuit.required, goal, *(() if rules else cells)])
    folding = _Folding(circuit, nodes, leaves, atoms)
    demands = [each for root in circuit.required for each in folding.demands(root)]
    for atom in sorted(cells.keys() & atoms & circuit.gates.keys()):
        definition, needed = folding.definition(atom)
        demands += ((nodes.gate([(sign * cells[atom], 1), (-sign * definition, 1)], 1), needed) for sign in (1, -1))
    found: dict[Threshold, Constraint] = {}
    for node, needed in (each for each in demands if each[0] != TRUE):
        sources = set[int]()
        for some in sorted(needed, key=len):
            if sources.isdisjoint(some):
                sources.add(min(some))
        own = tuple(sorted(lines[each] for each in sources if each in lines))
        for threshold in (nodes.threshold(-part) for part in nodes.alternatives(-node)):
            if (other := found.get(threshold)) is None or (len(own), own) < (len(other.lines), other.lines):
                found[threshold] = Constraint(
                    threshold, own, frozenset(rules[each] for each in sources if each in rules)
                )
    return _as_plain_counts(list(found.values()), nodes)


def _as_plain_counts(constraints: list[Constraint], nodes: Nodes) -> list[Constraint]:
    """A count of "this cell or that" is a count of the cells themselves, where the rules keep the two apart."""
    apart = [
        {-literal for literal in each.threshold.literals}
        for each in constraints
        if not each.lines and each.threshold.slack == 1 and nodes.is_count(each.threshold)
    ]

    def plain(threshold: Threshold) -> Threshold:
        if set(threshold.weights) != {1} or nodes.is_count(threshold):
            return threshold
        if max(threshold.literals) < 0:
            return plain(threshold.negated()).negated()
        groups = list(map(nodes.alternatives, threshold.literals))
        flat = [literal for group in groups for literal in group]
        exclusive = all(len(group) == 1 or any(cells.issuperset(group) for cells in apart) for group in groups)
        return _at_least(threshold.bound, flat) if exclusive and len(set(flat)) == len(flat) else threshold

    return [replace(each, threshold=plain(each.threshold)) for each in constraints]
