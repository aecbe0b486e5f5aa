"""A ground program as counting constraints on the cells, each traced to the entries and rules that impose it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from pyreason.analysis.argument.claims import Fact
from pyreason.engine.circuit import FALSE, NEVER, TRUE, Circuit
from pyreason.engine.counting.linear import Gates
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.tracing import switches

Sources = frozenset[frozenset[int]]
"""Sets of entries' guards and rules' switches. One of each set is needed."""
Folded = tuple[int, Sources]
"""The node that a literal comes to, with the sources that must be on for that."""
_ALWAYS: Sources = frozenset()


class Threshold(NamedTuple):
    """Met when the weights of its true literals reach the bound."""

    literals: tuple[int, ...]
    weights: tuple[int, ...]
    bound: int

    def terms(self) -> Iterable[tuple[int, int]]:
        return zip(self.literals, self.weights, strict=True)

    @property
    def slack(self) -> int:
        """How much weight may be false."""
        return sum(self.weights) - self.bound


@dataclass(frozen=True, eq=False)
class Constraint:
    literal: int
    """It is true where the threshold is met."""
    threshold: Threshold
    lines: tuple[int, ...]
    rules: frozenset[int]
    """The lines of the rules that it comes from, where those were traced."""


class Nodes(Gates):
    """Numbers cells by their names and gates by their inputs, so that two groundings number a constraint alike."""

    def __init__(self) -> None:
        super().__init__(TRUE + 1)
        self.facts: dict[int, Fact] = {}
        """Of both literals of each cell."""
        self.circuit = Circuit(gates=self.gates)
        self.below = self.circuit.below

    def literal(self, fact: Fact) -> int:
        other = fact.opposite()
        literal = self.number(fact) if fact.true else -self.number(other)
        self.facts[literal] = fact
        self.facts[-literal] = other
        return literal

    def threshold(self, literal: int) -> Threshold:
        """What it takes for this literal to be true."""
        if literal == FALSE:
            return Threshold((), (), 1)
        bound, inputs, weights = self.gates.get(abs(literal)) or (1, (abs(literal),), None)
        weights = weights or (1,) * len(inputs)
        if literal > 0:
            return Threshold(inputs, weights, bound)
        return Threshold(tuple(-each for each in inputs[::-1]), weights[::-1], sum(weights) - bound + 1)

    def conjuncts(self, literal: int) -> list[int]:
        """The inputs of an "and"; any other literal by itself."""
        gate = self.gates.get(-literal)
        return [-each for each in gate[1]] if gate and gate[0] == 1 else [literal]

    def is_count(self, threshold: Threshold) -> bool:
        """Whether it counts different cells, each once."""
        return len(self.facts.keys() & threshold.literals) == sum(threshold.weights)


class Folding:
    """A program as nodes, with each guard and switch folded away. It stops at cells, even those that rules derive."""

    def __init__(self, program: Program, cells: Mapping[int, int], nodes: Nodes, on: Set[int], goal: int) -> None:
        """`cells` has the node of each atom to speak of. The guards and switches that are not `on` are false."""
        circuit = program.circuit
        self._gates = circuit.gates
        self._nodes = nodes
        self._rules = switches(program)
        self._lines = {guard: line for line, guard in program.guards.items()}

        names = {literal: name for name, literal in program.literals.items()}
        values = {atom: nodes.number(names.get(atom, atom)) for atom in sorted(circuit.variables - cells.keys())}
        values |= {**cells, **dict.fromkeys(self._lines | self._rules, FALSE), TRUE: TRUE}
        self._leaves = {atom: (node, _ALWAYS) for atom, node in values.items()}
        self._leaves |= {source: (TRUE, Sources([frozenset([source])])) for source in on}

        # A derived cell that no test reads, such as a row that is only shown, can tell nothing of the others.
        atoms = circuit.inputs_first([*circuit.required, goal, *(() if self._rules else cells)])
        self._folded: dict[int, Folded] = {}
        for atom in atoms:
            node, sources = self._folded[atom] = self._leaves.get(atom) or self._definition(atom)
            self._folded[-atom] = -node, sources

        self._demands = [each for root in circuit.required for each in self._demands_of(root)]
        for atom in sorted((cells.keys() & atoms) - circuit.variables):  # a derived cell must equal its definition
            node, sources = self._definition(atom)
            self._demands += ((nodes.at_least(1, [sign * cells[atom], -sign * node]), sources) for sign in (1, -1))

    def constraints(self, lines: Collection[int]) -> dict[Threshold, Constraint]:
        """Those that need no other entries than these. Each cites as few entries as it can, and the earliest."""
        off = {guard for guard, line in self._lines.items() if line not in lines}
        found: dict[Threshold, Constraint] = {}
        for node, sources in self._demands:
            if node != TRUE and not any(map(off.issuperset, sources)):
                chosen = _enough(some - off for some in sources)
                cited = tuple(sorted(self._lines[each] for each in chosen & self._lines.keys()))
                rules = frozenset(self._rules[each] for each in chosen & self._rules.keys())
                for literal in self._nodes.conjuncts(node):
                    threshold = self._nodes.threshold(literal)
                    other = found.get(threshold)
                    if not other or (len(cited), cited) < (len(other.lines), other.lines):
                        found[threshold] = Constraint(literal, threshold, cited, rules)
        return found

    def _definition(self, atom: int) -> Folded:
        bound, inputs, weights = self._gates.get(atom, NEVER)
        folded = [self._folded[each] for each in inputs]
        if len(inputs) == bound == 1 and not weights:
            return folded[0]
        nodes = [node for node, _ in folded]
        node = self._nodes.weighing_at_least(bound, nodes, weights) if weights else self._nodes.at_least(bound, nodes)
        if not weights and (node, bound) in ((TRUE, 1), (FALSE, len(inputs))):  # one input decides an "or" or an "and"
            decisive = [sources for value, sources in folded if value == node]
            if all(len(each) == 1 for each in decisive):  # two entries name the same cards, say
                return node, Sources([frozenset(source for (some,) in decisive for source in some)])
            return node, min(decisive, key=len)
        return node, _ALWAYS.union(*[sources for _, sources in folded])

    def _demands_of(self, root: int) -> Iterator[Folded]:
        """What a required literal demands, in separate parts. Of `solved :- clue1, clue2.` each cites its own clue."""
        stack = [(root, _ALWAYS)]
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


def _enough(sources: Iterable[frozenset[int]]) -> set[int]:
    """A small set that has one of each of these."""
    chosen: set[int] = set()
    for some in sorted(sources, key=len):
        if chosen.isdisjoint(some):
            chosen.add(min(some))
    return chosen
