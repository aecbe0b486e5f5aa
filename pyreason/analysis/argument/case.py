"""The argument for one fact, or for a contradiction, from some entries of a log."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache
from heapq import nlargest

from pyreason.analysis.argument.claims import ATOM, CONDITION, ArgumentStep, Claim, Fact, rules_at
from pyreason.analysis.argument.constraints import Constraint, Nodes, Threshold, constraints_of
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, Theory
from pyreason.analysis.argument.search import Search
from pyreason.analysis.argument.subtheories import subtheories_of
from pyreason.analysis.argument.telling import Telling
from pyreason.analysis.excerpts import Excerpts
from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.tracing import chosen_atoms

_MOST_SUPPOSED, _MOST_IN_A_PUZZLE = 60, 150  # steps under a supposition
_MOST_SEARCHES = 2
_MOST_ATOMS = 150  # a game that chooses among more, such as the words of a list, is argued in its cells alone


class Case:
    """It argues from the `lines` of a guarded program, and from the rules whose switches are `on`."""

    def __init__(
        self, excerpts: Excerpts, program: Program, lines: Collection[int], on: Collection[int], effort: int
    ) -> None:
        self._excerpts = excerpts
        self._lines = lines
        self._on = on
        game, goal, nodes = self._game, _, self._nodes = excerpts.log.game, excerpts.goal, Nodes()
        constraints = self._constraints_of(program)
        self._lines_of = {each.threshold: each.lines for each in constraints}
        literal = nodes.literal(goal) if goal else CONTRADICTION
        # A built-in game has words for each of its constraints, but a condition is the user's own.
        about = abs(literal) if game.built_in and goal and goal.grid == CONDITION else None
        subtheories = subtheories_of(constraints, nodes, about) if about or not game.built_in else []
        self._search = Search(Theory(constraints, nodes, effort), subtheories, literal)
        self._demanded = cache(self._demanded_under)
        self._claim = cache(self._claim_of)

    def direct_lines(self) -> list[int] | None:
        """Those of the shortest argument that needs no cases, if there is one."""
        if not (root := self._search.direct):
            return None
        return sorted({line for each in root.tree() for constraint in each.constraints for line in constraint.lines})

    def steps(self) -> list[ArgumentStep] | None:
        """None if it finds no argument that is short enough to read."""
        most = _MOST_SUPPOSED if self._game.complete_alone else _MOST_IN_A_PUZZLE
        told: list[tuple[int, int, list[ArgumentStep]]] = []
        with suppress(RecursionError):  # a chain of hundreds of steps, which nobody would read
            for root in self._search.arguments():
                for searches in range(1 + _MOST_SEARCHES):
                    steps = Telling(root, self._nodes.facts, self._claim, self._excerpts.wording).steps
                    if (supposed := sum(bool(step.supposing) for step in steps)) <= most:
                        told.append((searches, len(steps) + supposed, steps))
                        break
                    _abridge(root)
        return min(told, key=lambda each: each[:2])[2] if told else None

    def _claim_of(self, constraint: Constraint) -> Claim:
        game = self._game
        nodes = self._nodes
        threshold = constraint.threshold
        lines = constraint.lines
        if game.built_in:
            rules = self._excerpts.edits.behind(lambda rules: self._demanded(rules).get(threshold) in ((), lines))
        else:
            rules = rules_at(game.cited, constraint.rules)
        if not nodes.is_count(threshold):
            cells = sorted(nodes.facts.keys() & nodes.below(threshold.literals))
            return Claim(tuple(nodes.facts[each] for each in cells), 0, lines, rules)
        converse = threshold._replace(bound=threshold.bound + 1).negated()
        facts = tuple(nodes.facts[each] for each in sorted(threshold.literals, key=abs))
        return Claim(facts, threshold.bound, lines, rules, self._lines_of.get(converse) == lines)

    def _demanded_under(self, rules: Rules) -> dict[Threshold, tuple[int, ...]]:
        return {each.threshold: each.lines for each in self._constraints_of(self._excerpts.guarded(self._lines, rules))}

    def _constraints_of(self, program: Program) -> list[Constraint]:
        game = self._game
        goal = self._excerpts.goal
        source = program.circuit.source
        # The order of the sheet becomes the order of speech.
        cells = {atom: self._nodes.literal(fact) for fact, atom in self._excerpts.wording.spoken(program).items()}
        chosen = {} if game.built_in else chosen_atoms(program, set(map(source, cells)))
        if len(chosen) <= _MOST_ATOMS or not game.complete_alone:
            cells |= {each: self._nodes.literal(Fact(ATOM, "", atom, True)) for each, atom in chosen.items()}
        if goal and goal.grid == CONDITION:
            cells[goal.literal(program) * (1 if goal.true else -1)] = abs(self._nodes.literal(goal))
        if not game.built_in:  # rules speak of the atoms that cells only repeat
            cells = {source(atom): cells[atom] for atom in reversed(cells)} | cells
        on = frozenset([*self._on, *(program.guards[line] for line in self._lines)])
        cells = {atom: node for atom, node in cells.items() if atom > TRUE and atom not in on}
        return constraints_of(program, cells, self._nodes, on, self._excerpts.literal(program))


def _abridge(root: Deduction) -> None:
    """Turn the longest group of cases, short of the whole argument, into one step."""
    nested = (each for each in root.tree()[1:] if each.cases and each not in root.cases)
    for longest in nlargest(1, nested, key=lambda each: len(each.parts()[0])):
        inside, outside = longest.parts()
        longest.constraints = tuple(own for each in (longest, *inside) for own in each.constraints)
        longest.kind = "search"
        longest.premises = tuple(outside)
        longest.cases = ()
