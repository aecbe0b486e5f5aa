"""The argument for one fact, or for a contradiction, from some entries of a log."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from pyreason.analysis.argument.claims import Claim, Fact, Step
from pyreason.analysis.argument.constraints import Constraint, Nodes, Threshold, constraints_of
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, State, Theory
from pyreason.analysis.argument.search import arguments, settle
from pyreason.analysis.argument.telling import Teller
from pyreason.analysis.edits import Edit, Edits
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.sheet import cells_of
from pyreason.analysis.wording import wording_of
from pyreason.engine.cores import Prover
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup

_EFFORT = 60_000  # in deductions, so that the same log always gets the same argument
_MOST_STEPS = 40
_MOST_SEARCHES = 2
_MOST_FACTS = 400


class Case:
    """`program` has the entries to argue from, behind guards. `goal` is None for a contradiction."""

    def __init__(self, excerpts: Excerpts, program: Program, goal: Fact | None, edits: Edits) -> None:
        self._excerpts, self._program, self._goal, self._edits = excerpts, program, goal, edits
        log = excerpts.log
        self._wording = wording_of(log)
        self._grids = ("holds", *log.game.extra_grids, *self._wording.also_speaks_of)
        self._nodes = Nodes()
        for grid in (
            "holds",
            *log.game.extra_grids,
        ):  # numbered in the sheet's order, which is then the order of speech
            for cell in cells_of(log.game, program):
                self._nodes.literal(Fact(grid, *cell, True))
        self._literal = self._nodes.literal(goal) if goal else CONTRADICTION
        self._constraints = constraints_of(program, self._grids, self._nodes)
        self._state = State(Theory(self._constraints, self._nodes, _EFFORT))
        self._demanded = cache(self._demanded_under)
        self._searched: dict[Constraint, tuple[Edit, ...]] = {}

    def plain_lines(self) -> list[int] | None:
        """The lines of the shortest argument that needs no cases, if there is one."""
        settle(self._state, self._literal)
        deduction = self._state.known.get(self._literal)
        return sorted({line for each in _tree(deduction) for line in _lines(each)}) if deduction else None

    def steps(self) -> list[Step]:
        found = list(arguments(self._state, self._literal))
        told = min(map(self._tell, found), key=len, default=None)
        if told and len(told) <= _MOST_STEPS:
            return told
        return min(filter(None, map(self._abridged, found)), key=len, default=None) or self._tell(self._search())

    def _tell(self, deduction: Deduction) -> list[Step]:
        return Teller(self._nodes, self._claim, self._wording).tell(deduction)

    def _abridged(self, root: Deduction) -> list[Step] | None:
        """With the innermost cases each told as one step, until it is short enough to listen to."""
        steps = self._tell(root)
        while nested := [each for each in _tree(root) if each.branches and each is not root]:
            innermost = [each for each in nested if not any(one.branches for one in _tree(each, inside=True)[1:])]
            for deduction in sorted(innermost, key=lambda each: -each.cost)[: len(innermost) // 2 + 1]:
                self._fold(deduction)
            if len(steps := self._tell(root)) <= _MOST_STEPS:
                break
        searches = sum(step.kind == "search" for step in steps)
        return steps if len(steps) <= _MOST_STEPS and searches <= _MOST_SEARCHES else None

    def _fold(self, deduction: Deduction) -> None:
        inside = _tree(deduction, inside=True)
        constraints = [constraint for each in inside for constraint in each.constraints]
        summary = Constraint(Threshold((), (), 0), tuple(sorted({line for each in constraints for line in each.lines})))
        self._searched[summary] = tuple(dict.fromkeys(edit for each in constraints for edit in self._claim(each).edits))
        outside = (premise for each in inside for premise in each.premises if premise not in inside)
        deduction.premises = tuple(dict.fromkeys(outside))
        deduction.kind, deduction.constraints, deduction.branches = "search", (summary,), ()

    def _search(self) -> Deduction:
        """The last resort: one step that the solver vouches for, from as few lines and known facts as will do."""
        program, nodes = self._program, self._nodes
        known = [each for each in self._state.known.values() if abs(each.literal) in nodes.cells]
        known = [each for each in sorted(known, key=lambda each: each.cost) if each.literal != self._literal]
        facts = {nodes.fact(each.literal).literal(program): each for each in known[:_MOST_FACTS] if each.cost < 4}
        denial = [self._goal.opposite()] if self._goal else []
        prover, given = Prover(program), [fact.literal(program) for fact in denial]
        lines = prover.irreducible(list(program.guards), [*given, *facts])
        premises = tuple(facts[literal] for literal in prover.irreducible_literals(list(facts), lines, given))

        def follows(setup: Setup) -> bool:
            other = self._ground(setup)
            assumed = [*denial, *(nodes.fact(each.literal) for each in premises)]
            return not Prover(other).fits(lines, [fact.literal(other) for fact in assumed])

        summary = Constraint(Threshold((), (), 0), tuple(lines))
        self._searched[summary] = self._edits.behind(follows)
        return Deduction("search", self._literal, (summary,), premises)

    def _claim(self, constraint: Constraint) -> Claim:
        nodes, threshold, lines = self._nodes, constraint.threshold, constraint.lines
        if constraint in self._searched:
            return Claim((), None, lines, self._searched[constraint])

        def demanded(setup: Setup) -> bool:
            found = self._demanded(setup).get(threshold)
            return found is not None and set(found) <= set(lines)

        edits = self._edits.behind(demanded)
        if not self._state.theory.is_count(constraint):
            cells = sorted(node for node in nodes.below(threshold.literals) if node in nodes.cells)
            return Claim(tuple(map(nodes.fact, cells)), None, lines, edits)
        converse = threshold._replace(bound=threshold.bound + 1).negated()
        facts = tuple(map(nodes.fact, sorted(threshold.literals, key=abs)))
        return Claim(facts, threshold.bound, lines, edits, self._lines_of.get(converse) == lines)

    @cached_property
    def _lines_of(self) -> dict[Threshold, tuple[int, ...]]:
        return _by_threshold(self._constraints)

    def _demanded_under(self, setup: Setup) -> dict[Threshold, tuple[int, ...]]:
        return _by_threshold(constraints_of(self._ground(setup), self._grids, self._nodes))

    def _ground(self, setup: Setup) -> Program:
        return self._excerpts.guarded(list(self._program.guards), setup)


def _by_threshold(constraints: Sequence[Constraint]) -> dict[Threshold, tuple[int, ...]]:
    return {each.threshold: each.lines for each in constraints if each.spoken}


def _lines(deduction: Deduction) -> Iterator[int]:
    return (line for constraint in deduction.constraints for line in constraint.lines)


def _tree(root: Deduction, inside: bool = False) -> list[Deduction]:
    """A deduction and all that it rests on; with `inside`, only what hangs on the suppositions that it closes."""
    found = {root: None}
    for deduction in (queue := [root]):
        for parent in (*deduction.premises, *(each for branch in deduction.branches for each in branch)):
            if parent not in found:
                found[parent] = None
                queue.append(parent)
    if not inside:
        return queue
    hanging = {root, *(branch.supposition for branch in root.branches)}

    def hangs(deduction: Deduction) -> bool:
        return not hanging.isdisjoint((*deduction.premises, *(branch.contradiction for branch in deduction.branches)))

    while more := [each for each in queue if each not in hanging and hangs(each)]:
        hanging.update(more)
    return [each for each in queue if each in hanging]
