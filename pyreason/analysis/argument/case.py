"""The argument for one fact, or for a contradiction, from some entries of a log."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from pyreason.analysis.argument.abridging import abridge, condense, tree_of
from pyreason.analysis.argument.claims import SUPPOSED, Claim, Fact, Step
from pyreason.analysis.argument.constraints import Constraint, Nodes, Threshold, constraints_of
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, State, Theory
from pyreason.analysis.argument.search import arguments, settle
from pyreason.analysis.argument.telling import Teller
from pyreason.analysis.edits import Edit, Edits, rules_at
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.sheet import cells_of
from pyreason.analysis.wording import Wording
from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.tracing import lines_deriving, switches
from pyreason.engine.setup import Setup
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver


class _Patience(NamedTuple):
    effort: int
    """In deductions, so that the same log always gets the same argument."""
    most_steps: int
    most_abridged: int


# In a game's own words a long argument can still be followed. In bare cells and rule lines it cannot.
_WITH_WORDS, _WITHOUT_WORDS = _Patience(60_000, 60, 40), _Patience(600, 10, 8)
_MOST_SEARCHES = 2
_MOST_LISTED = 5_000
_CONFLICTS = 20_000


class Case:
    """`program` has the entries to argue from, behind guards. `goal` is None for a contradiction."""

    def __init__(self, excerpts: Excerpts, program: Program, goal: Fact | None, edits: Edits) -> None:
        self._excerpts, self._program, self._goal, self._edits = excerpts, program, goal, edits
        log = excerpts.log
        self._wording = log.game.part(Wording)(log)
        self._patience = _WITH_WORDS if log.game.built_in else _WITHOUT_WORDS
        self._grids = ("holds", *log.game.extra_grids, *self._wording.also_speaks_of)
        self._nodes = Nodes()
        for grid in ("holds", *log.game.extra_grids):  # the sheet's order becomes the order of speech
            for cell in cells_of(log.game, program):
                self._nodes.literal(Fact(grid, *cell, True))
        self._literal = self._nodes.literal(goal) if goal else CONTRADICTION
        self._constraints = constraints_of(program, self._grids, self._nodes)
        self._state = State(Theory(self._constraints, self._nodes, self._patience.effort))
        self._demanded = cache(self._demanded_under)

    def plain_lines(self) -> list[int] | None:
        """The lines of the shortest argument that needs no cases, if there is one."""
        settle(self._state, self._literal)
        if (root := self._state.known.get(self._literal)) is None:
            return None
        return sorted({line for each in tree_of(root) for constraint in each.constraints for line in constraint.lines})

    def steps(self) -> list[Step]:
        found = list(arguments(self._state, self._literal))
        told = min(map(self._tell, found), key=len, default=None)
        if told and len(told) <= self._patience.most_steps:
            return told
        if told and not any(step.supposing for step in told):
            return told if self._patience is _WITH_WORDS else self._condensed(found[0])
        return min(filter(None, map(self._abridged, found)), key=len, default=None) or [self._by_elimination()]

    def _tell(self, deduction: Deduction) -> list[Step]:
        return Teller(self._nodes, self._claim, self._wording, int(SUPPOSED in self._program.guards)).tell(deduction)

    def _condensed(self, root: Deduction) -> list[Step]:
        for stretches in (5, 3, 1):
            condense(root, stretches)
            if len(steps := self._tell(root)) <= self._patience.most_steps:
                return steps
        return [self._by_elimination()]

    def _abridged(self, root: Deduction) -> list[Step] | None:
        for _ in abridge(root):
            if len(steps := self._tell(root)) <= self._patience.most_abridged:
                return steps if sum(step.kind == "search" for step in steps) <= _MOST_SEARCHES else None
        return None

    def _by_elimination(self) -> Step:
        """The last resort: one step, which counts the worlds on the other side as each line strikes some out."""
        guards, denial = self._program.guards, self._excerpts.denial(self._goal, self._program)
        lines, solver, left = tuple(sorted(guards)), Solver(self._program), list[int | None]()
        for count in range(len(lines)):
            in_force = [guards[line] if at < count else -guards[line] for at, line in enumerate(lines)]
            try:
                listed = solver.listing([*in_force, *denial], _MOST_LISTED + 1, _CONFLICTS).shape[1]
            except OutOfBudgetError:
                listed = _MOST_LISTED + 1
            left.append(listed if listed <= _MOST_LISTED else None)

        def follows(setup: Setup) -> bool:
            other = self._ground(setup)
            return not Prover(other).fits(lines, self._excerpts.denial(self._goal, other))

        edits = self._edits.behind(follows)
        claim = Claim((), None, lines, edits, rules=self._cited(self._needed_rules(solver), edits))
        conclusion = (self._goal,) if self._goal else None
        return Step("search", self._wording.elimination(claim, left, self._goal), (claim,), (), (), conclusion)

    def _needed_rules(self, solver: Solver) -> set[int]:
        """The rules that give the entries their meaning, and those others without which clingo finds a world."""
        if self._goal and abs(self._goal.literal(self._program)) == TRUE:  # grounding alone settles it
            return self._rules_for_the_goal()
        lines = switches(self._program)
        given = [each for each in self._excerpts.denial(self._goal, self._program) if each not in lines]
        given += self._program.guards.values()
        needed = {line for each in self._constraints if each.lines for line in each.rules}
        if self._goal:
            needed |= {lines.get(atom, 0) for atom in self._program.circuit.below([self._goal.literal(self._program)])}
        on = dict(lines)
        for switch in (each for each in lines if lines[each] not in needed):
            with suppress(OutOfBudgetError):
                if not solver.satisfiable([*given, *(each for each in on if each != switch)], _CONFLICTS // 10):
                    del on[switch]
        return set(on.values()) or self._rules_for_the_goal()

    def _rules_for_the_goal(self) -> set[int]:
        game, goal = self._excerpts.log.game, self._goal
        if goal is None or game.built_in:
            return set()
        return lines_deriving(game.cited, ("holds", goal.place, goal.item) if game.complete_alone else goal.item)

    def _cited(self, lines: Collection[int], edits: Collection[Edit]) -> tuple[Edit, ...]:
        rules, named = rules_at(self._excerpts.log.game.cited, frozenset(lines)), {edit[:2] for edit in edits}
        return tuple(rule for rule in rules if rule[:2] not in named)

    def _claim(self, constraint: Constraint) -> Claim:
        nodes, threshold, lines = self._nodes, constraint.threshold, constraint.lines

        def demanded(setup: Setup) -> bool:
            found = self._demanded(setup).get(threshold)
            return found is not None and set(found) <= set(lines)

        edits = self._edits.behind(demanded)
        rules = self._cited(constraint.rules, edits)
        if not self._state.theory.is_count(constraint):
            cells = sorted(node for node in nodes.below(threshold.literals) if node in nodes.cells)
            return Claim(tuple(map(nodes.fact, cells)), None, lines, edits, rules=rules)
        converse = threshold._replace(bound=threshold.bound + 1).negated()
        facts = tuple(map(nodes.fact, sorted(threshold.literals, key=abs)))
        return Claim(facts, threshold.bound, lines, edits, self._lines_of.get(converse) == lines, rules)

    @cached_property
    def _lines_of(self) -> dict[Threshold, tuple[int, ...]]:
        return _by_threshold(self._constraints)

    def _demanded_under(self, setup: Setup) -> dict[Threshold, tuple[int, ...]]:
        return _by_threshold(constraints_of(self._ground(setup), self._grids, self._nodes))

    def _ground(self, setup: Setup) -> Program:
        return self._excerpts.guarded(list(self._program.guards), setup)


def _by_threshold(constraints: Sequence[Constraint]) -> dict[Threshold, tuple[int, ...]]:
    return {each.threshold: each.lines for each in constraints if each.spoken}
