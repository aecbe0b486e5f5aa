"""Forward reasoning from one constraint at a time, shortest derivation first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from heapq import heappop, heappush

from pyreason.analysis.argument.claims import Kind
from pyreason.analysis.argument.constraints import Constraint, Nodes, Threshold

CONTRADICTION = 0
_BARE_FACT = 0.3  # the cost of a fact that is read off a line, where a step that combines facts costs 1
Deductions = tuple["Deduction", ...]


@dataclass(eq=False, slots=True)
class Deduction:
    kind: Kind
    literal: int
    """What is deduced, which may be CONTRADICTION."""
    constraints: tuple[Constraint, ...]
    premises: Deductions
    cost: float
    """Roughly the length of the whole argument for it."""
    scope: Deductions
    """The suppositions that are open, outermost first. A supposition is the last of its own scope."""
    cases: Deductions = ()
    """The contradictions to which the suppositions that it closes have led."""

    def tree(self, depth: int = 0) -> list["Deduction"]:
        """This deduction and all that it rests on, without going past one that has fewer suppositions than `depth`."""
        found = {self}
        queue = [self]
        for each in queue:
            if each is self or len(each.scope) >= depth:
                fresh = [parent for parent in each.premises + each.cases if parent not in found]
                queue += fresh
                found.update(fresh)
        return queue

    def parts(self) -> tuple[list["Deduction"], list["Deduction"]]:
        """(what its cases deduce, what it and they take from outside)."""
        depth = len(self.scope) + 1
        tree = self.tree(depth)[1:]
        return [each for each in tree if len(each.scope) >= depth], [each for each in tree if len(each.scope) < depth]


class Theory:
    """Constraints, indexed for reasoning, with what is left of the effort that a search may spend on them."""

    def __init__(self, constraints: Sequence[Constraint], nodes: Nodes, effort: int) -> None:
        self.constraints = constraints
        self.nodes = nodes
        self.effort = effort
        self.counts = [each for each in constraints if nodes.is_count(each.threshold)]
        self.thresholds = [each.threshold for each in constraints]
        """Those of the constraints, and then those that tie each gate to its inputs."""
        read = nodes.below(literal for each in self.thresholds for literal in each.literals)
        for gate in sorted(nodes.gates.keys() & read):
            for literal in (gate, -gate):
                literals, weights, bound = nodes.threshold(literal)
                self.thresholds.append(Threshold((*literals, -literal), (*weights, bound), bound))
        self.heaviest = [max(each.weights, default=0) for each in self.thresholds]
        self.weakened: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each literal: (a threshold, the weight that it loses when the literal is true)."""
        for index, threshold in enumerate(self.thresholds):
            for literal, weight in threshold.terms():
                self.weakened[-literal].append((index, weight))


class ProofState:
    """What has been deduced so far, under some suppositions. In a puzzle, it takes `one_entry` to a step."""

    def __init__(self, theory: Theory, one_entry: bool) -> None:
        self.theory = theory
        self._one_entry = one_entry
        self.known: dict[int, Deduction] = {}
        self.scope: Deductions = ()
        self._queue: list[tuple[float, int, Deduction]] = []
        self._offered = 0
        self._slack = [each.slack for each in theory.thresholds]
        for index, slack in enumerate(self._slack):
            if slack < theory.heaviest[index]:
                self._examine(index)

    def supposing(self, literal: int) -> "ProofState":
        """A copy with all that follows from a supposition. For CONTRADICTION, nothing is supposed."""
        state = copy(self)
        state.known = self.known.copy()
        state._slack = self._slack.copy()
        state._queue = []
        if literal != CONTRADICTION:
            supposition = self.deduce("suppose", literal, (), (), 1)
            state.scope = supposition.scope = (*self.scope, supposition)
            state.propagate([supposition])
        return state

    @property
    def contradiction(self) -> Deduction | None:
        return self.known.get(CONTRADICTION)

    def is_open(self, literal: int) -> bool:
        return literal not in self.known and -literal not in self.known

    def deduce(
        self, kind: Kind, literal: int, constraints: Iterable[Constraint], premises: Iterable[Deduction], cost: float
    ) -> Deduction:
        """`cost` is its own. Premises share most of their arguments, so the plain sum of theirs would overstate it."""
        premises = tuple(dict.fromkeys(premises))
        costs = [premise.cost for premise in premises]
        cost += (sum(costs) + max(costs, default=0)) / 2
        return Deduction(kind, literal, tuple(constraints), premises, cost, self.scope)

    def _offer(self, deduction: Deduction) -> None:
        self._offered += 1
        heappush(self._queue, (deduction.cost, self._offered, deduction))

    def propagate(self, deductions: Iterable[Deduction]) -> None:
        """Take these and their consequences, cheapest first, until nothing more follows or a contradiction does."""
        for deduction in deductions:
            self._offer(deduction)
        theory = self.theory
        slack = self._slack
        while self._queue and CONTRADICTION not in self.known:
            deduction = heappop(self._queue)[2]
            if self.is_open(deduction.literal):
                self.known[deduction.literal] = deduction
                theory.effort -= 1
                for index, weight in theory.weakened.get(deduction.literal, ()):
                    slack[index] -= weight
                    if slack[index] < theory.heaviest[index]:
                        self._examine(index)

    def _examine(self, index: int) -> None:
        theory = self.theory
        slack = self._slack[index]
        known = self.known
        threshold = theory.thresholds[index]
        forced = [
            each for each, weight in threshold.terms() if weight > slack and each not in known and -each not in known
        ]
        if slack >= 0 and not forced:
            return
        constraints = dict.fromkeys(theory.constraints[index : index + 1])
        premises = []
        for reason in [known[-each] for each in threshold.literals if -each in known]:
            if reason.literal in theory.nodes.facts:
                premises.append(reason)
            else:  # only cells are spoken of, so the reasons for any other literal stand in for it
                constraints |= dict.fromkeys(reason.constraints)
                premises += reason.premises
        if not (self._one_entry and len({each.lines for each in constraints if each.lines}) > 1):
            for literal in [CONTRADICTION] if slack < 0 else forced:
                cost = len(constraints) * (1 if premises else _BARE_FACT)
                self._offer(self.deduce("follows", literal, constraints, premises, cost))
