"""The argument for one fact, or for a contradiction, from some entries of a log."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache

from pyreason.analysis.argument.claims import ATOM, CONDITION, ArgumentStep, Claim, Fact, rules_at
from pyreason.analysis.argument.constraints import Constraint, Nodes, Threshold, constraints_of
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, ProofState, Theory
from pyreason.analysis.argument.search import abridge, arguments, settle
from pyreason.analysis.argument.subtheories import Subtheory, subtheories_of
from pyreason.analysis.argument.telling import Teller
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.wording import wording_of
from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.tracing import chosen_atoms, lines_deriving
from pyreason.engine.setup import Setup

_EFFORT = 60_000  # in deductions, so that the same log always gets the same argument
_MOST_SUPPOSED, _MOST_IN_A_PUZZLE = 60, 150  # steps under a supposition
_MOST_SEARCHES = 2
_MOST_ATOMS = 150  # a game that chooses among more, such as the words of a list, is argued in its cells alone


class Case:
    """`program` has the entries to argue from, behind guards."""

    def __init__(self, excerpts: Excerpts, program: Program) -> None:
        self._excerpts, self._program, self._goal = excerpts, program, excerpts.goal
        game = self._game = excerpts.log.game
        self._wording = wording_of(excerpts.log)
        self._most_supposed = _MOST_SUPPOSED if game.complete_alone else _MOST_IN_A_PUZZLE
        nodes = self._nodes = Nodes()
        self._constraints = self._constraints_of(program)
        self._literal = nodes.literal(self._goal) if self._goal else CONTRADICTION
        self._lines_of = _by_threshold(self._constraints)
        # A built-in game has words for each of its constraints, but a condition is the user's own.
        about = abs(self._literal) if game.built_in and self._goal and self._goal.grid == CONDITION else None
        subtheories = subtheories_of(self._constraints, nodes, about) if about or not game.built_in else []
        self._state = ProofState(Theory(self._constraints, nodes, _EFFORT, subtheories))
        self._demanded = cache(self._demanded_under)

    def plain_lines(self) -> list[int] | None:
        """The lines of the shortest argument that needs no cases, if there is one."""
        settle(self._state, self._literal)
        if (root := self._state.known.get(self._literal)) is None:
            return None
        return sorted(
            {line for each in root.explained() for constraint in each.constraints for line in constraint.lines}
        )

    def steps(self) -> list[ArgumentStep]:
        if self._goal and abs(self._excerpts.literal(self._program)) == TRUE:
            return [self._by_grounding(self._goal)]
        with suppress(RecursionError):  # a chain of hundreds of steps, which nobody would read
            found = list(arguments(self._state, self._literal))
            whole = [steps for steps in map(self._tell, found) if _supposed(steps) <= self._most_supposed]
            if told := whole or list(filter(None, map(self._abridged, found))):
                return min(told, key=lambda steps: len(steps) + _supposed(steps))
        return [self._by_search()]

    def _tell(self, root: Deduction) -> list[ArgumentStep]:
        return Teller(self._nodes, self._claim, self._wording).tell(root)

    def _abridged(self, root: Deduction) -> list[ArgumentStep] | None:
        while abridge(root):
            if _supposed(steps := self._tell(root)) <= self._most_supposed * 2 // 3:
                return steps if sum(step.kind == "search" for step in steps) <= _MOST_SEARCHES else None
        return None

    def _by_grounding(self, goal: Fact) -> ArgumentStep:
        game = self._game
        claim = self._whole(
            () if game.built_in else lines_deriving(game.cited, goal.atom if game.complete_alone else goal.item)
        )
        return ArgumentStep("follows", self._wording.follows([claim], (), (goal,)), (claim,), (), (), (goal,))

    def _by_search(self) -> ArgumentStep:
        """The last resort."""
        spoken = [each for each in self._constraints if each.spoken and each.rules]
        claim = self._whole(
            {line for each in Subtheory(spoken, self._nodes).needed(self._literal) for line in each.rules}
        )
        conclusion = (self._goal,) if self._goal else None
        return ArgumentStep("search", self._wording.search([claim], (), conclusion), (claim,), (), (), conclusion)

    def _whole(self, rules: Collection[int]) -> Claim:
        """The claim of an argument that has only one step."""
        lines = tuple(sorted(self._program.guards))
        built_in = self._game.built_in
        return Claim(
            (),
            None,
            lines,
            self._excerpts.edits_behind(lines) if built_in else rules_at(self._game.cited, frozenset(rules)),
        )

    def _claim(self, constraint: Constraint) -> Claim:
        nodes, threshold, lines = self._nodes, constraint.threshold, constraint.lines

        def demanded(setup: Setup) -> bool:
            found = self._demanded(setup).get(threshold)
            return found is not None and set(found) <= set(lines)

        rules = (
            self._excerpts.edits.behind(demanded)
            if self._game.built_in
            else rules_at(self._game.cited, constraint.rules)
        )
        if not nodes.is_count(threshold):
            cells = sorted(nodes.cells.keys() & nodes.below(threshold.literals))
            return Claim(tuple(map(nodes.fact, cells)), None, lines, rules)
        converse = threshold._replace(bound=threshold.bound + 1).negated()
        facts = tuple(map(nodes.fact, sorted(threshold.literals, key=abs)))
        return Claim(facts, threshold.bound, lines, rules, self._lines_of.get(converse) == lines)

    def _demanded_under(self, setup: Setup) -> dict[Threshold, tuple[int, ...]]:
        return _by_threshold(self._constraints_of(self._excerpts.guarded(self._program.guards, setup)))

    def _constraints_of(self, program: Program) -> list[Constraint]:
        game, goal, literal = self._game, self._goal, self._excerpts.literal(program)
        spoken = self._wording.spoken(program)
        for fact in spoken:  # the sheet's order becomes the order of speech
            self._nodes.literal(fact)
        facts = {each: fact for fact, each in spoken.items()}
        shown = set(map(program.circuit.source, facts))
        chosen = {} if game.built_in else chosen_atoms(program, shown)
        if len(chosen) <= _MOST_ATOMS or not game.complete_alone:
            facts |= {each: Fact(ATOM, "", atom, True) for each, atom in chosen.items()}
        if goal and goal.grid == CONDITION:
            facts[literal if goal.true else -literal] = goal._replace(true=True)
        return constraints_of(program, facts, self._nodes, literal)


def _supposed(steps: Sequence[ArgumentStep]) -> int:
    return sum(bool(step.supposing) for step in steps)


def _by_threshold(constraints: Sequence[Constraint]) -> dict[Threshold, tuple[int, ...]]:
    return {each.threshold: each.lines for each in constraints if each.spoken}
