"""Reasoning from one whole clue at a time, in programs whose rules have no words of their own.

A clue is an entry or a rule, with all its ground instances. What follows from it is found by clingo, and is
explained by an irreducible set of rules and known facts. This is the method of Bogaerts, Gamba and Guns, "A framework
for step-wise explaining how to solve constraint satisfaction problems".
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from pyreason.analysis.argument.constraints import Constraint, Nodes
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, ProofState
from pyreason.analysis.wording import grouped
from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError, Solver

_MOST_THINGS = 7  # a rule about more is no clue that a person takes in at once, and is applied one instance at a time
_MOST_SUBTHEORIES = 200
_CONFLICTS = 2_000
_EFFORT = 8  # of one call of clingo, in deductions


def irreducible(solver: Solver, literals: Sequence[int], given: Sequence[int], conflicts: int) -> list[int]:
    """Shrink literals that clash with `given`, the earlier ones first. Each try may take so many conflicts."""
    kept = list(literals)
    for literal in literals:
        rest = [each for each in kept if each != literal]
        with suppress(OutOfBudgetError):
            if literal in kept and not solver.satisfiable([*given, *rest[::-1]], conflicts):
                kept = [each for each in rest if each in solver.core]
    return kept


class Subtheory:
    """Some constraints in a solver of their own, in which each entry and each rule is one assumption."""

    def __init__(self, constraints: Sequence[Constraint], nodes: Nodes, about: Collection[int] = ()) -> None:
        """It draws conclusions `about` these cells, or else about all that it reads."""
        sources = {
            nodes.gate([(nodes.gate(each.threshold.terms(), each.threshold.bound), 1) for each in own], len(own)): own
            for own in grouped(constraints, lambda each: (each.lines, each.rules or each.lines or each)).values()
        }
        below = nodes.below([TRUE, *sources])
        atoms = {sign * node: sign * atom for atom, node in enumerate(below, 1) for sign in (1, -1)}
        aspif = ["asp 1 0 0", "1 0 1 1 0 0", f"1 0 1 {len(below) + 1} 0 0"]
        for atom, node in enumerate(below[1:], 2):
            if gate := nodes.gates.get(node):
                terms = " ".join(f"{atoms[each]} {weight}" for each, weight in gate.terms())
                aspif.append(f"1 0 1 {atom} 1 {gate.bound} {len(gate.literals)} {terms}")
            else:
                aspif.append(f"1 1 1 {atom} 0 0")
        self._atoms = {literal: atom for literal, atom in atoms.items() if literal in nodes.facts}
        self._sources = {atoms[node]: own for node, own in sources.items()}
        shown = (atoms[cell] for cell in about or self._atoms if cell > 0)
        self._solver = Solver(Program("\n".join([*aspif, "0\n"])), shown, ["--eq=0"])
        self._found: dict[tuple[int, ...], dict[int, list[int]]] = {}
        """By the known facts: each literal that follows, with the facts and the sources that it needs."""

    def deductions(self, state: ProofState) -> Iterator[Deduction]:
        known = sorted(filter(None, map(state.known.get, self._atoms)), key=lambda each: -each.cost)
        premises = {self._atoms[each.literal]: each for each in known}
        if (facts := tuple(premises)) not in self._found:
            # Costly facts are the first to be done without, and then the later rules.
            suspects = [*facts, *reversed(self._sources)]
            solver = self._solver
            denials = self._consequences(facts).items()
            self._found[facts] = {each: irreducible(solver, suspects, denial, _CONFLICTS) for each, denial in denials}
            state.theory.effort -= _EFFORT * (2 + sum(map(len, self._found[facts].values())))
        for literal, kept in self._found[facts].items():
            constraints = (each for atom in reversed(kept) for each in self._sources.get(atom, ()))
            yield state.deduce("follows", literal, constraints, filter(None, map(premises.get, kept)), 1.5)

    def _consequences(self, facts: Sequence[int]) -> dict[int, list[int]]:
        """Each new literal that follows from these facts, with the assumptions that deny it."""
        try:
            found = self._solver.consequences([*self._sources, *facts], _CONFLICTS)
        except OutOfBudgetError:
            return {}
        if not found:
            return {CONTRADICTION: []}
        brave, cautious = found
        settled = cautious.union(-atom for atom in self._solver.shown if atom not in brave).difference(facts)
        return {literal: [-atom] for literal, atom in self._atoms.items() if atom in settled}


def subtheories_of(constraints: Sequence[Constraint], nodes: Nodes, condition: int | None = None) -> list[Subtheory]:
    """A subtheory for each entry and each small rule, or else just one for the definition of a `condition`."""
    below = {each: set(nodes.below(each.threshold.literals)).difference(nodes.gates) for each in constraints}
    reads = {each: nodes.facts.keys() & below[each] for each in constraints}
    rules = [each for each in constraints if not each.lines]
    basic = dict.fromkeys(each for each in rules if _is_basic(each, nodes))
    # An atom that is one of five values of a thing counts for a fifth of it.
    widths = {cell: len(values) for values in sorted(map(reads.__getitem__, basic), key=len) for cell in values}

    def cells_in(some: Iterable[Constraint]) -> set[int]:
        return {cell for each in some for cell in reads[each]}

    def is_small(some: Sequence[Constraint]) -> bool:
        return 0 < sum(1 / widths.get(cell, 3) for cell in cells_in(some)) <= _MOST_THINGS

    def subtheory(own: list[Constraint]) -> Subtheory:
        cells = cells_in(own)
        if hidden := {node for each in own if each.lines for node in below[each]} - cells:
            # An entry about an unseen move or choice needs all the rules, and tells of the cells that those tie to it.
            return Subtheory(own + rules, nodes, cells | cells_in(each for each in rules if below[each] & hidden))
        # A puzzler takes for granted that a house has just one colour.
        return Subtheory(own + [each for each in basic if len(reads[each] & cells) > 1 and each not in own], nodes)

    groups: list[list[Constraint]] = []
    chosen = (each for each in constraints if (condition in reads[each] if condition else each not in basic))
    for own in grouped(chosen, lambda each: each.lines or each.rules).values():
        groups += [own] if own[0].lines or is_small(own) else filter(is_small, _components(own, reads))
    return list(map(subtheory, sorted(groups, key=lambda own: not own[0].lines)[:_MOST_SUBTHEORIES]))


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
    literals, _, bound = threshold = constraint.threshold
    return nodes.is_count(threshold) and len(literals) > 1 and (literals[0] > 0 or (literals[-1] < 0 and bound > 1))
