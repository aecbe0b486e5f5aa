"""The argument for one fact, or for a contradiction, from some entries of a log."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from heapq import nlargest

from pyreason.analysis.argument.claims import ATOM, CONDITION, ArgumentStep, Claim, Fact, rules_at
from pyreason.analysis.argument.constraints import Constraint, Folding, Nodes
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, Theory
from pyreason.analysis.argument.search import Search
from pyreason.analysis.argument.subtheories import Subtheories
from pyreason.analysis.argument.telling import Telling
from pyreason.analysis.excerpts import Excerpts
from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.rules.tracing import chosen_atoms, shown_terms

_MOST_SUPPOSED, _MOST_IN_A_PUZZLE = 60, 150  # steps under a supposition
_MOST_SEARCHES = 2
_MOST_ATOMS = 150  # a game that chooses among more, such as the words of a list, is argued in its cells alone


class Case:
    """It argues from the `lines` of a guarded program or some of them, and from the rules whose switches are `on`."""

    def __init__(
        self, excerpts: Excerpts, program: Program, lines: Sequence[int], on: Collection[int], effort: int
    ) -> None:
        self._excerpts = excerpts
        self._game = excerpts.log.game
        self._lines = tuple(lines)
        self._on = on
        self._effort = effort
        self._nodes = Nodes()
        self._constraints = cache(self._folded(program).constraints)
        self._search = cache(self._search_from)
        self._under = cache(lambda rules: self._folded(excerpts.guarded(lines, rules)).constraints(lines))
        self._claim = cache(self._claim_of)

    def direct_lines(self) -> list[int] | None:
        """Those of the shortest argument that needs no cases, if there is one."""
        if not (root := self._search(self._lines).direct):
            return None
        return sorted({line for each in root.tree() for constraint in each.constraints for line in constraint.lines})

    def steps(self, lines: Sequence[int]) -> list[ArgumentStep] | None:
        """None if it finds no argument that is short enough to read."""
        search = self._search(self._lines if lines == self.direct_lines() else tuple(lines))
        most = _MOST_SUPPOSED if self._game.complete_alone else _MOST_IN_A_PUZZLE
        with suppress(RecursionError):  # a chain of hundreds of steps, which nobody would read
            if root := search.argument(is_puzzle=not (self._game.built_in or self._excerpts.log.moves)):
                for _ in range(1 + _MOST_SEARCHES):
                    steps = Telling(root, self._nodes.facts, self._claim, self._excerpts.wording).steps
                    if sum(bool(step.supposing) for step in steps) <= most:
                        return steps
                    _abridge(root)
        return None

    def _search_from(self, lines: tuple[int, ...]) -> Search:
        nodes = self._nodes
        goal = self._excerpts.goal
        constraints = list(self._constraints(lines).values())
        literal = nodes.literal(goal) if goal else CONTRADICTION
        subtheories = None
        if not self._game.built_in:
            subtheories = Subtheories(constraints, nodes)
        elif goal and goal.grid == CONDITION:  # the game has words for its own constraints, but not for the user's
            subtheories = Subtheories(constraints, nodes, abs(literal))
        return Search(Theory(constraints, nodes, self._effort), subtheories, literal)

    def _claim_of(self, constraint: Constraint) -> Claim:
        nodes = self._nodes
        literals, _, bound = constraint.threshold
        lines = constraint.lines

        def is_demanded_under(rules: Rules) -> bool:
            same = self._under(rules).get(constraint.threshold)
            return bool(same and same.lines in ((), lines))

        if self._game.built_in:
            rules = self._excerpts.edits.behind(is_demanded_under)
        else:
            rules = rules_at(self._game.cited, constraint.rules or self._externals(literals))
        if not nodes.is_count(constraint.threshold):
            cells = sorted(nodes.facts.keys() & nodes.below(literals))
            return Claim(tuple(nodes.facts[each] for each in cells), 0, lines, rules)
        no_more = self._constraints(self._lines).get(nodes.threshold(-nodes.at_least(bound + 1, list(literals))))
        facts = tuple(nodes.facts[each] for each in sorted(literals, key=abs))
        return Claim(facts, bound, lines, rules, exact=bool(no_more and no_more.lines == lines))

    def _externals(self, literals: Sequence[int]) -> frozenset[int]:
        """The lines that may give a lone atom its value from outside. They have no switch to trace."""
        fact = self._nodes.facts.get(literals[0]) if len(literals) == 1 else None
        if not fact:
            return frozenset()
        predicate = predicate_of(fact.atom if self._game.complete_alone else fact.item)
        statements = outline_of(self._game.cited).statements
        return frozenset(each.line for each in statements if each.kind == "external" and predicate in each.derives)

    def _folded(self, program: Program) -> Folding:
        game = self._game
        goal = self._excerpts.goal
        source = program.circuit.source
        # The order of the sheet becomes the order of speech.
        cells = {atom: self._nodes.literal(fact) for fact, atom in self._excerpts.wording.spoken(program).items()}
        # `#show (X, Y) : queen(X, Y).` makes cells of which no rule speaks, so the argument keeps to the queens.
        renamed = set() if game.complete_alone else shown_terms(program)
        chosen = {} if game.built_in else chosen_atoms(program, set(map(source, cells.keys() - renamed)))
        if len(chosen) <= _MOST_ATOMS or not game.complete_alone:
            cells |= {each: self._nodes.literal(Fact(ATOM, "", atom, True)) for each, atom in chosen.items()}
        if goal and goal.grid == CONDITION:
            cells[program.literal(goal.item)] = abs(self._nodes.literal(goal))
        if not game.built_in:  # rules speak of the atoms that cells only repeat
            cells = {source(atom): cells[atom] for atom in reversed(cells) if atom not in renamed} | cells
        on = {*self._on, *(program.guards[line] for line in self._lines)}
        cells = {atom: node for atom, node in cells.items() if atom > TRUE and atom not in on}
        return Folding(program, cells, self._nodes, on, self._excerpts.literal(program))


def _abridge(root: Deduction) -> None:
    """Turn the longest group of cases, short of the whole argument, into one step."""
    nested = (each for each in root.tree()[1:] if each.cases and each not in root.cases)
    for longest in nlargest(1, nested, key=lambda each: len(each.parts()[0])):
        inside, outside = longest.parts()
        longest.constraints = tuple(own for each in (longest, *inside) for own in each.constraints)
        longest.kind = "search"
        longest.premises = tuple(outside)
        longest.cases = ()
