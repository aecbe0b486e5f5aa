"""Reasoning from one whole clue at a time, in programs whose rules have no words of their own.

A clue is an entry or a rule, with all its ground instances. What follows from it is found by clingo, and is
explained by an irreducible set of rules and known facts. This is the method of Bogaerts, Gamba and Guns, "A framework
for step-wise explaining how to solve constraint satisfaction problems".
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations

from pyreason.analysis.argument.constraints import Constraint, Nodes
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, ProofState
from pyreason.analysis.wording import grouped
from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.hidden_choices import independent_groups
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.cores import irreducible
from pyreason.engine.solving.solver import OutOfBudgetError, Solver

Group = tuple[Constraint, ...]
"""The constraints of one clue, or of two."""

_MOST_THINGS = 7  # a rule about more is no clue that a person takes in at once, and is applied one instance at a time
_MOST_SUBTHEORIES = 200
_CONFLICTS = 2_000
_EFFORT = 8  # of one call of clingo, in deductions


def core_of(solver: Solver, given: Sequence[int], literals: list[int]) -> list[int] | None:
    """Those of the literals that clash with `given`, if clingo soon finds that they do."""
    with suppress(OutOfBudgetError):
        if not solver.satisfiable([*given, *literals], _CONFLICTS):
            return [each for each in literals if each in solver.core]
    return None


class Subtheory:
    """Some constraints in a solver of their own, in which each entry and each rule is one assumption."""

    def __init__(self, constraints: Iterable[Constraint], nodes: Nodes, about: Collection[int] = ()) -> None:
        """It draws conclusions `about` these cells, or else about all that it reads."""
        by_source = grouped(constraints, lambda each: (each.lines, each.rules or each.lines or each)).values()
        sources = {nodes.at_least(len(own), [each.literal for each in own]): own for own in by_source}
        # clingo spends time on every number up to the last, so the nodes are numbered anew.
        below = sorted(nodes.below([TRUE, *sources]))
        atoms = {sign * node: sign * atom for atom, node in enumerate(below, TRUE) for sign in (1, -1)}
        gates = {}
        for node in filter(nodes.gates.get, below):
            bound, inputs, weights = nodes.gates[node]
            gates[atoms[node]] = bound, tuple(atoms[each] for each in inputs), weights
        variables = [atoms[node] for node in below[1:] if node not in nodes.gates]
        self._atoms = {literal: atom for literal, atom in atoms.items() if literal in nodes.facts}
        self._sources = {atoms[node]: own for node, own in sources.items()}
        shown = (atoms[sign * cell] for cell in about or self._atoms if cell > 0 for sign in (1, -1))
        self._solver = Solver(Program.of(variables, gates), [TRUE, *shown])
        self._found: dict[tuple[int, ...], dict[int, list[int]]] = {}
        """By the known facts: each literal that follows, with the facts and the sources that it needs."""

    def deductions(self, state: ProofState) -> Iterator[Deduction]:
        known = sorted(filter(None, map(state.known.get, self._atoms)), key=lambda each: each.cost)
        premises = {self._atoms[each.literal]: each for each in known}
        facts = tuple(premises)
        if facts not in self._found:
            # Costly facts are the first to be done without, and then the later rules.
            self._found[facts] = self._consequences([*dict.fromkeys([*self._sources, *facts])])
            state.theory.effort -= _EFFORT * (2 + sum(map(len, self._found[facts].values())))
        for literal, kept in self._found[facts].items():
            constraints = (each for atom in kept for each in self._sources.get(atom, ()))
            yield state.deduce("follows", literal, constraints, filter(None, map(premises.get, kept)), 1.5)

    def _consequences(self, assumed: list[int]) -> dict[int, list[int]]:
        """Each literal that follows from these assumptions, with an irreducible set of them that is enough."""
        solver = self._solver

        def enough_to_refute(*given: int) -> list[int]:
            return irreducible(assumed, lambda some: core_of(solver, given, some))

        try:
            possible = solver.possible(assumed, _CONFLICTS)
        except OutOfBudgetError:
            return {}
        if not possible:
            return {CONTRADICTION: enough_to_refute()}
        settled = {-atom for atom in solver.shown if atom not in possible}.difference(assumed)
        return {literal: enough_to_refute(-atom) for literal, atom in self._atoms.items() if atom in settled}


class Subtheories:
    """One for each entry and each small rule, or else just one for the definition of a `condition`."""

    def __init__(self, constraints: Sequence[Constraint], nodes: Nodes, condition: int | None = None) -> None:
        self._nodes = nodes
        self._reads = {each: nodes.facts.keys() & nodes.below([each.literal]) for each in constraints}
        self._rules = [each for each in constraints if not each.lines]
        self._basic = dict.fromkeys(filter(self._is_basic, self._rules))
        # An atom that is one of five values of a thing counts for a fifth of it.
        narrowest_first = sorted(map(self._reads.__getitem__, self._basic), key=len)
        self._widths = {cell: len(values) for values in narrowest_first for cell in values}

        groups: list[list[Constraint]] = []
        chosen = (
            each for each in constraints if (condition in self._reads[each] if condition else each not in self._basic)
        )
        for own in grouped(chosen, lambda each: each.lines or each.rules).values():
            groups += [own] if own[0].lines or self._is_small(own) else filter(self._is_small, self._components(own))
        self._groups = sorted(map(tuple, groups), key=lambda own: not own[0].lines)[:_MOST_SUBTHEORIES]
        self._subtheory = cache(self._subtheory_of)

    def singly(self, state: ProofState) -> list[Deduction]:
        return [each for group in self._groups for each in self._subtheory(group).deductions(state)]

    def in_pairs(self, state: ProofState) -> Deduction | None:
        """The simplest fact that follows from the first two clues that give any. Single clues can go on from there."""
        unfinished = [group for group in self._groups if any(map(state.is_open, self._cells_in(group)))]
        for one, other in combinations(unfinished, 2):
            if state.theory.effort > 0 and (found := list(self._subtheory(one + other).deductions(state))):
                return min(found, key=lambda each: (each.cost, len(each.constraints)))
        return None

    def _subtheory_of(self, group: Group) -> Subtheory:
        nodes = self._nodes
        cells = self._cells_in(group)
        if hidden := nodes.below(each.literal for each in group if each.lines).difference(nodes.gates, cells, [TRUE]):
            # An entry about an unseen move or choice needs all the rules, and tells of the cells that those tie to it.
            tied = (each for each in self._rules if nodes.below([each.literal]) & hidden)
            return Subtheory([*group, *self._rules], nodes, cells | self._cells_in(tied))
        # A puzzler takes for granted that a house has just one colour.
        granted = (each for each in self._basic if len(self._reads[each] & cells) > 1 and each not in group)
        return Subtheory([*group, *granted], nodes)

    def _cells_in(self, constraints: Iterable[Constraint]) -> set[int]:
        return {cell for each in constraints for cell in self._reads[each]}

    def _is_small(self, constraints: Iterable[Constraint]) -> bool:
        return 0 < sum(1 / self._widths.get(cell, 3) for cell in self._cells_in(constraints)) <= _MOST_THINGS

    def _is_basic(self, constraint: Constraint) -> bool:
        """Whether it says that at least or at most so many atoms hold, as the bounds of a choice rule do."""
        literals, _, bound = constraint.threshold
        is_count = self._nodes.is_count(constraint.threshold) and len(literals) > 1
        return is_count and (literals[0] > 0 or (literals[-1] < 0 and bound > 1))

    def _components(self, constraints: Sequence[Constraint]) -> Iterable[list[Constraint]]:
        """The parts of a rule that share no atom, such as the cages of a puzzle."""
        groups = independent_groups(
            self._nodes.circuit, [each.literal for each in constraints], self._nodes.facts.keys()
        )
        group_of = {node: index for index, group in enumerate(groups) for node in group}
        return grouped(constraints, lambda each: group_of.get(abs(each.literal))).values()
