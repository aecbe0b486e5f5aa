"""Reasoning from one whole clue at a time, in programs whose rules have no words of their own.

A clue is an entry or a rule, with all its ground instances. What follows from it is found by clingo, and is
explained by an irreducible set of rules and known facts. This is the method of Bogaerts, Gamba and Guns, "A framework
for step-wise explaining how to solve constraint satisfaction problems".
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from pyreason.analysis.argument.constraints import Constraint, Nodes
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, ProofState, cost_of
from pyreason.analysis.wording import grouped
from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError, Solver

_MOST_THINGS = 7  # a rule about more is no clue that a person takes in at once, and is applied one instance at a time
_MOST_SUBTHEORIES = 200
_CONFLICTS = 2_000
_EFFORT = 8  # of one call of clingo, in deductions


class Subtheory:
    """Some constraints in a solver of their own, in which each entry and each rule is one assumption."""

    def __init__(self, constraints: Sequence[Constraint], nodes: Nodes, about: Collection[int] = ()) -> None:
        """It draws conclusions `about` these cells, or else about all that it reads."""
        self._sources = {
            nodes.gate([(nodes.node(each.threshold), 1) for each in own], len(own)): own
            for own in grouped(constraints, lambda each: (each.lines, each.rules or each.lines or each)).values()
        }
        below = nodes.below([TRUE, *self._sources])
        self._atoms = {sign * node: sign * atom for atom, node in enumerate(below, 1) for sign in (1, -1)}
        self._cells = [node for node in below if node in nodes.cells]
        self._about = sorted(about or self._cells)
        aspif = ["asp 1 0 0", "1 0 1 1 0 0", f"1 0 1 {len(below) + 1} 0 0"]
        for atom, node in enumerate(below[1:], 2):
            literals, weights, bound = nodes.threshold(node)
            terms = " ".join(f"{self._atoms[each]} {weight}" for each, weight in zip(literals, weights, strict=True))
            aspif.append(
                f"1 0 1 {atom} 1 {bound} {len(literals)} {terms}" if node in nodes.gates else f"1 1 1 {atom} 0 0"
            )
        self._solver = Solver(Program("\n".join([*aspif, "0\n"])), map(self._atoms.__getitem__, self._about))
        self._found = cache(self._consequences)
        self._calls = 0

    def deductions(self, state: ProofState) -> Iterator[Deduction]:
        known, calls = state.known, self._calls
        facts = [each for cell in self._cells for each in (cell, -cell) if each in known]
        for literal, needed in self._found(tuple(sorted(facts, key=lambda each: -known[each].cost))):
            premises = tuple(known[each] for each in needed)
            yield Deduction("follows", literal, (), premises, cost_of(premises) + 1.5, subtheory=self)
        state.theory.effort -= _EFFORT * (self._calls - calls)

    def needed(self, literal: int, facts: Sequence[int] = ()) -> tuple[Constraint, ...]:
        """The constraints of the fewest rules and entries by which a literal follows from these facts."""
        given = [each for each in (*facts, -literal) if each in self._atoms]
        kept = self._irreducible(list(self._sources)[::-1], given)
        return tuple(each for source in reversed(kept) for each in self._sources[source])

    def _consequences(self, facts: tuple[int, ...]) -> list[tuple[int, list[int]]]:
        """Each literal that follows from these facts, with those of them that it needs."""
        self._calls += 2
        try:
            found = self._solver.consequences([self._atoms[each] for each in (*self._sources, *facts)], _CONFLICTS)
        except OutOfBudgetError:
            return []
        if found is None:
            return [(CONTRADICTION, self._irreducible(facts, [*self._sources]))]
        brave, cautious = found
        literals = [cell for cell in self._about if self._atoms[cell] in cautious]
        literals += [-cell for cell in self._about if self._atoms[cell] not in brave]
        return [(each, self._irreducible(facts, [*self._sources, -each])) for each in literals if each not in facts]

    def _irreducible(self, literals: Sequence[int], given: Sequence[int]) -> list[int]:
        """Shrink literals that clash with `given` to an irreducible set. The earlier ones are dropped first."""
        kept = list(literals)
        for literal in literals:
            if literal in kept:
                self._calls += 1
                rest = [each for each in kept if each != literal]
                with suppress(OutOfBudgetError):
                    if not self._solver.satisfiable([self._atoms[each] for each in (*given, *rest[::-1])], _CONFLICTS):
                        kept = [each for each in rest if self._atoms[each] in self._solver.core]
        return kept


def subtheories_of(constraints: Sequence[Constraint], nodes: Nodes, condition: int | None = None) -> list[Subtheory]:
    """A subtheory for each entry and each small rule, or else just one for the definition of a `condition`."""
    below = {
        each: set(nodes.below(each.threshold.literals)).difference(nodes.gates) for each in constraints if each.spoken
    }
    reads = {each: {node for node in below[each] if node in nodes.cells} for each in below}
    rules = [each for each in reads if not each.lines]
    basic = dict.fromkeys(each for each in rules if _is_basic(each, nodes))
    # An atom that is one of five values of a thing counts for a fifth of it.
    widths = {cell: len(values) for values in sorted(map(reads.__getitem__, basic), key=len) for cell in values}

    def cells_in(some: Iterable[Constraint]) -> set[int]:
        return {cell for each in some for cell in reads[each]}

    def is_small(some: Sequence[Constraint]) -> bool:
        return sum(1 / widths.get(cell, 3) for cell in cells_in(some)) <= _MOST_THINGS

    def subtheory(own: list[Constraint]) -> Subtheory:
        cells = cells_in(own)
        if hidden := {node for each in own if each.lines for node in below[each]} - cells:
            # An entry about an unseen move or choice needs all the rules, and tells of the cells that those tie to it.
            return Subtheory(own + rules, nodes, cells | cells_in(each for each in rules if below[each] & hidden))
        # A puzzler takes for granted that a house has just one colour.
        return Subtheory(own + [each for each in basic if len(reads[each] & cells) > 1 and each not in own], nodes)

    groups: list[list[Constraint]] = []
    chosen = (each for each in reads if (condition in reads[each] if condition else each not in basic))
    for own in grouped(chosen, lambda each: each.lines or each.rules).values():
        groups += [own] if own[0].lines or is_small(own) else filter(is_small, _components(own, reads))
    groups.sort(key=lambda own: not own[0].lines)
    return [subtheory(own) for own in groups[:_MOST_SUBTHEORIES] if own[0].lines or cells_in(own)]


def _components(constraints: Sequence[Constraint], reads: Mapping[Constraint, set[int]]) -> Iterable[list[Constraint]]:
    """The parts of a rule that share no atom, such as the cages of a puzzle."""
    joined: dict[int, frozenset[int]] = {}
    for cells in map(reads.__getitem__, constraints):
        if not cells <= joined.get(min(cells, default=0), set()):
            whole = frozenset(cells).union(*{joined[cell] for cell in cells if cell in joined})
            joined |= dict.fromkeys(whole, whole)
    return grouped(constraints, lambda each: joined.get(min(reads[each], default=0))).values()


def _is_basic(constraint: Constraint, nodes: Nodes) -> bool:
    """Whether it says that at least or at most so many atoms hold, as the bounds of a choice rule do."""
    literals, _, bound = constraint.threshold
    return (
        nodes.is_count(constraint.threshold)
        and len(literals) > 1
        and (literals[0] > 0 or (literals[-1] < 0 and bound > 1))
    )
