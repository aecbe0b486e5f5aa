"""A ground program as a circuit: the atoms that are chosen, and threshold gates for all the others.

This is the program's completion. Without positive loops, the answer sets are exactly the settings of the variables
that make every required literal true. With them the circuit may admit more, and says so.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count

TRUE = 1
FALSE = -1

Gate = tuple[int, tuple[int, ...], tuple[int, ...] | None]
"""(bound, literals, weights): true when the weights of its true literals reach the bound. None weighs each as 1."""

NEVER: Gate = (1, (), None)
ALWAYS: Gate = (0, (), None)

# aspif. Many rules are facts, and a pattern reads those faster than a loop.
_FACT = re.compile(r"\n1 0 1 (\d+) 0 0(?=\n)")
_OTHER_RULE = re.compile(r"\n1 (?!0 1 \d+ 0 0\n)(.*)")
_EXTERNAL = re.compile(r"\n5 (\d+) (\d)")
# Rules (1), externals (5) and edges (8) are read. Costs, projection, names and heuristics change no answer set.
_UNKNOWN = re.compile(r"\n(?![1234578] |0\n|$)")
_FIRST_NODE = 1 << 30  # above clingo's own atoms
_FREE, _ON = "0", "1"


class Construct(StrEnum):
    """What the completion does not capture. Each fast path lists those that it understands, and declines the rest."""

    RECURSION = "positive recursion"
    LOOP = "positive recursion that is entangled with a choice, a disjunction or a negation"
    DERIVED_EXTERNAL = "an #external atom that also has a rule or a second value"
    EDGE = "#edge"
    LARGE_SUM = "a sum past clingo's 32 bits"
    UNKNOWN = "a statement that only clingo can read"


COMPLETION: frozenset[Construct] = frozenset()
"""The circuit's solutions are the answer sets."""
FIXPOINT = COMPLETION | {Construct.RECURSION}
"""They are, once atoms on a loop are computed as a least fixpoint."""
RELAXATION = FIXPOINT | {Construct.LOOP, Construct.DERIVED_EXTERNAL, Construct.EDGE}
"""Every answer set is a solution, and so every gate is right in it. Only clingo can say which solutions are."""
ANYTHING = frozenset(Construct)


@dataclass
class Circuit:
    variables: set[int] = field(default_factory=set)
    gates: dict[int, Gate] = field(default_factory=dict)
    """An atom that is neither a variable nor a gate is false."""
    required: list[int] = field(default_factory=list)
    constructs: set[Construct] = field(default_factory=set)
    recursive: dict[int, int] = field(default_factory=dict)
    """Variables that stand for atoms on a loop, each with its definition, where all loops are plain recursion.

    The answer sets are then the settings in which these variables are the least fixpoint of their definitions.
    """
    _sources: dict[int, int] = field(default_factory=dict, init=False, compare=False)
    """Without this memory, `source` would walk a chain of thousands of rules once for each of them."""

    @property
    def tight(self) -> bool:
        """False when the circuit may admit settings that are no answer sets."""
        return not self.constructs

    def below(self, literals: Iterable[int]) -> set[int]:
        """The atoms that these literals depend on, with their own."""
        atoms = list(set(map(abs, literals)))
        seen = set(atoms)
        for atom in atoms:
            inputs = (self.recursive[atom],) if atom in self.recursive else self.gates.get(atom, NEVER)[1]
            atoms += (unseen := set(map(abs, inputs)) - seen)
            seen |= unseen
        return seen

    def inputs_first(self, literals: Iterable[int], known: Iterable[int] = ()) -> list[int]:
        """The atoms of these literals and all their inputs, in topological order. It stops short of those `known`."""
        done = dict.fromkeys(known)
        first = len(done)
        stack = list(map(abs, literals))
        while stack:
            if (atom := stack.pop()) not in done:
                if waiting := [abs(each) for each in self.gates.get(atom, NEVER)[1] if abs(each) not in done]:
                    stack += [atom, *waiting]
                else:
                    done[atom] = None
        return list(done)[first:]

    def source(self, literal: int) -> int:
        """The literal that this one merely repeats, through rules such as `secret(C) :- holds(envelope, C)`."""
        chain = [literal]
        known = self._sources
        while literal not in known and (gate := self.gates.get(abs(literal))) is not None:
            bound, inputs, weights = gate
            if len(inputs) != 1 or bound != 1 or weights is not None:
                break
            chain.append(literal := inputs[0] if literal > 0 else -inputs[0])
        known.update(dict.fromkeys([literal, *chain], source := known.get(literal, literal)))
        return source


def build_circuit(aspif: str) -> Circuit:
    return _Builder(aspif).circuit


class _Builder:
    def __init__(self, aspif: str) -> None:
        self.circuit = Circuit()
        self._fresh = count(_FIRST_NODE)
        self._causes: defaultdict[int, list[Gate | int]] = defaultdict(list)
        """For each atom, the bodies that make it true: a gate, or a single literal."""
        self._permits: defaultdict[int, list[Gate | int]] = defaultdict(list)
        self._supports: dict[int, int] = {}
        self._facts = set(map(int, _FACT.findall(aspif)))
        self._found = self.circuit.constructs
        for line in _OTHER_RULE.findall(aspif):
            self._read_rule(tuple(map(int, line.split())))
        self._read_externals(aspif)
        if "\n8 " in aspif:
            self._found.add(Construct.EDGE)
        if _UNKNOWN.search(aspif):
            self._found.add(Construct.UNKNOWN)
        self._complete()
        self._cut_loops()
        self.circuit.gates |= dict.fromkeys(self._facts, ALWAYS)

    def _read_rule(self, numbers: tuple[int, ...]) -> None:
        end = 2 + numbers[1]
        heads = numbers[2:end]
        body: Gate | int
        if numbers[end] == 0:
            body = numbers[-1] if numbers[end + 1] == 1 else (numbers[end + 1], numbers[end + 2 :], None)
        else:
            weights = numbers[end + 4 :: 2]
            body = (numbers[end + 1], numbers[end + 3 :: 2], None if set(weights) <= {1} else weights)
            if sum(weights) >= 2**31 or min(weights, default=0) < 0:  # the grounder's own sums wrap round
                self._found.add(Construct.LARGE_SUM)
        if numbers[0] == 1:
            for head in heads:
                self._permits[head].append(body)
        elif len(heads := tuple(dict.fromkeys(heads))) == 1:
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

    def _read_externals(self, aspif: str) -> None:
        values = defaultdict(set)
        for atom, value in _EXTERNAL.findall(aspif):
            values[int(atom)].add(value)
        for atom, given in values.items():
            # Whether a rule takes over from the declaration hangs on how clingo simplifies it, so both are allowed.
            unclear = len(given) > 1 or atom in self._causes or atom in self._permits
            if unclear:
                self._found.add(Construct.DERIVED_EXTERNAL)
            if unclear or given == {_FREE}:
                self._permits[atom].append(TRUE)
            elif given == {_ON}:
                self._facts.add(atom)

    def _node(self, body: Gate | int) -> int:
        if isinstance(body, int):
            return body
        node = next(self._fresh)
        self.circuit.gates[node] = body
        return node

    def _any(self, bodies: list[Gate | int]) -> Gate:
        if len(bodies) > 1:
            return (1, tuple(map(self._node, bodies)), None)
        return (1, (bodies[0],), None) if isinstance(bodies[0], int) else bodies[0]

    def _complete(self) -> None:
        required = self.circuit.required
        facts = self._facts
        for atom, permits in self._permits.items():
            if atom in facts:
                continue
            self.circuit.variables.add(atom)
            causes = self._causes.pop(atom, [])
            if causes:
                required.append(self._node((1, (atom, -self._node(self._any(causes))), None)))
            if ALWAYS not in permits and facts.isdisjoint(permits):
                self._supports[atom] = self._node(self._any(permits + causes))
                required.append(self._node((1, (-atom, self._supports[atom]), None)))
        defined = {atom: self._any(causes) for atom, causes in self._causes.items() if atom not in facts}
        self.circuit.gates |= defined

    def _cut_loops(self) -> None:
        """Turn one gate of each loop into a variable that must equal its definition."""
        gates = self.circuit.gates
        looping = _loop_heads({atom: gate[1] for atom, gate in gates.items() if gate[1]})
        loops: set[int] = set()
        if looping or self._supports:
            positive = {atom: tuple(each for each in gate[1] if each > 0) for atom, gate in gates.items()}
            loops = _loop_heads(positive | {atom: (support,) for atom, support in self._supports.items()})
        definitions = {atom: self._node(gates.pop(atom)) for atom in looping}
        if definitions and self._found <= FIXPOINT and self._is_plain_recursion(definitions):
            self.circuit.recursive = definitions
        if loops:
            self._found.add(Construct.RECURSION if self.circuit.recursive else Construct.LOOP)
        for atom, definition in definitions.items():
            self.circuit.variables.add(atom)
            self.circuit.required += [self._node((1, (sign * atom, -sign * definition), None)) for sign in (1, -1)]

    def _is_plain_recursion(self, definitions: dict[int, int]) -> bool:
        """Whether no loop passes through a negation or a choice, or depends on the negation of another."""
        circuit = self.circuit
        inside = circuit.below(definitions.values())
        negated = [literal for atom in inside for literal in circuit.gates.get(atom, NEVER)[1] if literal < 0]
        conditions = circuit.below(self._supports.values())
        return circuit.below(negated).isdisjoint(definitions) and conditions.isdisjoint([*definitions, *self._supports])


def _loop_heads(inputs: dict[int, tuple[int, ...]]) -> set[int]:
    """Atoms that together cut every loop: those that a depth-first search meets again on its own path."""
    heads = set()
    on_path: set[int] = set()
    unseen = dict(inputs)
    for root in sorted(inputs):  # so each loop is entered, and cut, at an atom that clingo knows too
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
