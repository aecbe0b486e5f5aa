"""Forward reasoning from one constraint at a time, shortest derivation first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import chain, count
from typing import TYPE_CHECKING, NamedTuple

from pyreason.analysis.argument.claims import Kind
from pyreason.analysis.argument.constraints import Constraint, Nodes

if TYPE_CHECKING:
    from pyreason.analysis.argument.subtheories import Subtheory

CONTRADICTION = 0
_BARE_FACT = 0.3  # the cost of a fact that is read off a line, where a step that combines facts costs 1


class Part(NamedTuple):
    """A constraint's cells that are still open, and how many of them must hold, or may."""

    constraint: Constraint | None
    cells: tuple[int, ...]
    amount: int


class Branch(NamedTuple):
    supposition: "Deduction"
    contradiction: "Deduction"


@dataclass(eq=False)
class Deduction:
    kind: Kind
    literal: int
    """What is deduced, which may be CONTRADICTION."""
    constraints: tuple[Constraint, ...] = ()
    premises: tuple["Deduction", ...] = ()
    cost: float = 0.0
    """Roughly the length of the whole argument for it."""
    branches: tuple[Branch, ...] = ()
    needs: tuple[Part, ...] = ()
    room: tuple[Part, ...] = ()
    subtheory: "Subtheory | None" = None
    """What it was deduced from, if its constraints have yet to be picked out."""

    @cached_property
    def supposing(self) -> frozenset["Deduction"]:
        """The open suppositions that it rests on."""
        inner = (branch.contradiction.supposing - {branch.supposition} for branch in self.branches)
        return frozenset([self] * (self.kind == "suppose")).union(*(each.supposing for each in self.premises), *inner)

    def parents(self) -> Iterable["Deduction"]:
        return chain(self.premises, *self.branches)

    def tree(self, parents: Callable[["Deduction"], Iterable["Deduction"]] = parents) -> list["Deduction"]:
        """This deduction and all that it rests on, breadth first."""
        found, queue = {self}, [self]
        for deduction in queue:
            for parent in parents(deduction):
                if parent not in found:
                    found.add(parent)
                    queue.append(parent)
        return queue

    def explained(self) -> list["Deduction"]:
        """Its tree, with the constraints of each clue filled in. Finding those takes a search, so it is put off."""
        for each in (tree := self.tree()):
            if each.subtheory:
                each.constraints = each.subtheory.needed(each.literal, [one.literal for one in each.premises])
                each.subtheory = None
        return tree


def cost_of(premises: Iterable[Deduction]) -> float:
    """Premises share most of their own arguments, so the plain sum would overstate it."""
    costs = [premise.cost for premise in premises]
    return (sum(costs) + max(costs, default=0)) / 2


class Theory:
    """Constraints, indexed for reasoning, with what is left of the effort that a search may spend on them."""

    def __init__(
        self, constraints: Sequence[Constraint], nodes: Nodes, effort: int, subtheories: Sequence["Subtheory"]
    ) -> None:
        self.constraints, self.nodes, self.effort, self.subtheories = constraints, nodes, effort, subtheories
        self.weakened: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each literal: (constraint, the weight that it loses when the literal is true)."""
        for index, constraint in enumerate(constraints):
            for literal, weight in zip(constraint.threshold.literals, constraint.threshold.weights, strict=True):
                self.weakened[-literal].append((index, weight))
        self.heaviest = [max(each.threshold.weights, default=0) for each in constraints]
        self.counts = [each for each in constraints if each.spoken and nodes.is_count(each.threshold)]


class ProofState:
    """What has been deduced so far, under some suppositions."""

    supposition: Deduction
    """The last of them. Only a state that `supposing` made has one."""

    def __init__(self, theory: Theory, parent: "ProofState | None" = None) -> None:
        self.theory = theory
        self.known: dict[int, Deduction] = dict(parent.known) if parent else {}
        self._queue: list[tuple[float, int, Deduction]] = []
        self._order = count()
        if parent:
            self._slack: list[int] = parent._slack.copy()
        else:
            self._slack = [each.threshold.total - each.threshold.bound for each in theory.constraints]
            for index in range(len(self._slack)):
                self._examine(index)
            for deduction in self.by_subtheories():
                self.offer(deduction)

    def by_subtheories(self) -> list[Deduction]:
        return [deduction for each in self.theory.subtheories for deduction in each.deductions(self)]

    def supposing(self, literal: int) -> "ProofState":
        state = ProofState(self.theory, self)
        state.supposition = Deduction("suppose", literal, cost=1)
        state.offer(state.supposition)
        return state

    @property
    def failure(self) -> Branch | None:
        """The last supposition, with the contradiction that it has led to, if it has."""
        return Branch(self.supposition, self.known[CONTRADICTION]) if CONTRADICTION in self.known else None

    def is_open(self, literal: int) -> bool:
        return literal not in self.known and -literal not in self.known

    def offer(self, deduction: Deduction) -> None:
        heappush(self._queue, (deduction.cost, next(self._order), deduction))

    def propagate(self) -> None:
        """Take the offered deductions, cheapest first, until nothing more follows or a contradiction does."""
        theory, slack = self.theory, self._slack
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
        constraint, slack, known = self.theory.constraints[index], self._slack[index], self.known
        literals, weights, _ = constraint.threshold
        forced = [each for each, weight in zip(literals, weights, strict=True) if weight > slack and self.is_open(each)]
        if slack >= 0 and not forced:
            return
        constraints, premises = self._flattened(constraint, [known[-each] for each in literals if -each in known])
        if self.theory.subtheories and len({each.lines for each in constraints} - {()}) > 1:
            return  # one entry to a step
        cost = cost_of(premises) + (len(constraints) if premises else _BARE_FACT * len(constraints))
        for literal in [CONTRADICTION] if slack < 0 else forced:
            self.offer(Deduction("follows", literal, constraints, premises, cost))

    def _flattened(
        self, constraint: Constraint, reasons: list[Deduction]
    ) -> tuple[tuple[Constraint, ...], tuple[Deduction, ...]]:
        """Only cells are spoken of, so the reasons for any other literal stand in for it."""
        constraints, premises = [constraint] if constraint.spoken else [], []
        for reason in reasons:
            if abs(reason.literal) in self.theory.nodes.cells:
                premises.append(reason)
            else:
                constraints += reason.constraints
                premises += reason.premises
        return tuple(dict.fromkeys(constraints)), tuple(dict.fromkeys(premises))
