"""A ground program as a circuit: the atoms that are chosen, and threshold gates for all the others.

This is the program's completion. Without positive loops, the answer sets are exactly the settings of the variables
that make every required literal true. With them the circuit may admit more, and says so.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

TRUE = 1
FALSE = -1

Gate = tuple[int, tuple[int, ...], tuple[int, ...] | None]
"""(bound, literals, weights): true when the weights of its true literals reach the bound. None weighs each as 1."""

NEVER: Gate = (1, (), None)
ALWAYS: Gate = (0, (), None)


@dataclass
class Circuit:
    variables: set[int] = field(default_factory=set)
    gates: dict[int, Gate] = field(default_factory=dict)
    """An atom that is neither a variable nor a gate is false."""
    required: list[int] = field(default_factory=list)
    tight: bool = True
    """False when the circuit may admit settings that are no answer sets."""

    def source(self, literal: int) -> int:
        """The literal that this one merely repeats, through rules such as `secret(C) :- holds(envelope, C)`."""
        while (gate := self.gates.get(abs(literal))) is not None:
            bound, inputs, weights = gate
            if len(inputs) != 1 or bound != 1 or weights is not None:
                break
            literal = inputs[0] if literal > 0 else -inputs[0]
        return literal


def build_circuit(aspif: str) -> Circuit:
    return _Builder(aspif).circuit


class _Builder:
    def __init__(self, aspif: str) -> None:
        self.circuit = Circuit()
        self._fresh = count(1 << 30)  # above clingo's own atoms
        self._causes: defaultdict[int, list[Gate]] = defaultdict(list)
        self._permits: defaultdict[int, list[Gate]] = defaultdict(list)
        for line in aspif.split("\n")[1:]:
            if line.startswith("1 "):
                self._read_rule(tuple(map(int, line.split())))
            elif line.startswith("5 "):
                self._read_external(*map(int, line.split()[1:]))
            elif line.startswith("8 "):  # an acyclicity edge
                self.circuit.tight = False
        self._complete()
        self._cut_loops()

    def _read_rule(self, numbers: tuple[int, ...]) -> None:
        end = 3 + numbers[2]
        heads = numbers[3:end]
        if numbers[end] == 0:
            body: Gate = (numbers[end + 1], numbers[end + 2 :], None)
        else:
            weights = numbers[end + 4 :: 2]
            body = (numbers[end + 1], numbers[end + 3 :: 2], None if set(weights) <= {1} else weights)
        if numbers[1] == 1:
            for head in heads:
                self._permits[head].append(body)
        elif len(heads) == 1:
            self._causes[heads[0]].append(body)
        elif not heads:
            self.circuit.required.append(-self._node(body))
        else:
            self._read_disjunction(heads, self._node(body))

    def _read_disjunction(self, heads: tuple[int, ...], body: int) -> None:
        # The rule supports a head only while the other heads are false.
        for head in heads:
            self._permits[head].append((len(heads), (body, *(-other for other in heads if other != head)), None))
        self.circuit.required.append(self._node((1, (-body, *heads), None)))

    def _read_external(self, atom: int, value: int) -> None:
        if value == 0:
            self._permits[atom].append(ALWAYS)
        elif value == 1:
            self._causes[atom].append(ALWAYS)

    def _node(self, gate: Gate) -> int:
        node = next(self._fresh)
        self.circuit.gates[node] = gate
        return node

    def _any(self, bodies: list[Gate]) -> Gate:
        if len(bodies) == 1:
            return bodies[0]
        inputs = (body[1][0] if len(body[1]) == 1 == body[0] and not body[2] else self._node(body) for body in bodies)
        return (1, tuple(inputs), None)

    def _complete(self) -> None:
        gates, required = self.circuit.gates, self.circuit.required
        self._supports: dict[int, int] = {}
        for atom, permits in self._permits.items():
            self.circuit.variables.add(atom)
            causes = self._causes.pop(atom, [])
            if causes:
                required.append(self._node((1, (atom, -self._node(self._any(causes))), None)))
            if not any(self._is_fact(body) for body in permits):
                self._supports[atom] = self._node(self._any(permits + causes))
                required.append(self._node((1, (-atom, self._supports[atom]), None)))
        for atom, causes in self._causes.items():
            gates[atom] = self._any(causes)

    def _is_fact(self, body: Gate) -> bool:
        bound, inputs, weights = body
        return not weights and bound <= sum(self._causes.get(literal) == [ALWAYS] for literal in inputs)

    def _cut_loops(self) -> None:
        """Turn one gate of each loop into a variable that must equal its definition."""
        gates = self.circuit.gates
        looping = _loop_heads({atom: gate[1] for atom, gate in gates.items() if gate[1]})
        if looping or self._supports:
            positive = {atom: tuple(each for each in gate[1] if each > 0) for atom, gate in gates.items()}
            if _loop_heads(positive | {atom: (support,) for atom, support in self._supports.items()}):
                self.circuit.tight = False
        for atom in looping:
            definition = self._node(gates.pop(atom))
            self.circuit.variables.add(atom)
            self.circuit.required += [self._node((1, (sign * atom, -sign * definition), None)) for sign in (1, -1)]


def _loop_heads(inputs: dict[int, tuple[int, ...]]) -> set[int]:
    """Atoms that together cut every loop: those that a depth-first search meets again on its own path."""
    heads = set()
    on_path: set[int] = set()
    unseen = dict(inputs)
    for root in inputs:
        if root not in unseen:
            continue
        path = [(root, iter(unseen.pop(root)))]
        on_path.add(root)
        while path:
            for literal in path[-1][1]:
                atom = abs(literal)
                if atom in unseen:
                    on_path.add(atom)
                    path.append((atom, iter(unseen.pop(atom))))
                    break
                if atom in on_path:
                    heads.add(atom)
            else:
                on_path.remove(path.pop()[0])
    return heads
