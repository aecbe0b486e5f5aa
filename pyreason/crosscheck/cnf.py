"""A position as CNF, and what Glucose 4 from python-sat finds in it: models, the backbone and unit propagation."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from pysat.card import CardEnc, EncType
from pysat.solvers import Glucose4

from pyreason.engine.knowledge import State
from pyreason.engine.solving.solver import OutOfBudgetError

Clause = list[int]
CellName = tuple[str, str]
"""(place, item), as the sheet prints them."""

DEPTHS = STATED, DIRECT, SUPPOSED, DEEP, UNMEASURED = (
    "stated in the log",  # a unit clause
    "one rule at a time",  # unit propagation
    "one supposition at a time",  # the same, with failed literals
    "cases or counting",
    "not measured",
)
"""How deep an argument a deduction needs, measured by how much of a SAT solver it takes to find it."""
_SLICE = 5_000
"""The number of conflicts after which Glucose returns to Python, where the time limit and Ctrl-C can stop it."""


class ClauseGroup(NamedTuple):
    """One rule, or the entry on one line. Groups share no variable but the cells, so each can be tested alone."""

    words: str
    line: int | None
    clauses: list[Clause]


class Formula:
    def __init__(self, cells: Iterable[CellName], independent: bool = True) -> None:
        """The cells are numbered from 1. An independent formula is written apart from the rule files."""
        self.cells = {cell: variable for variable, cell in enumerate(cells, 1)}
        self.independent = independent
        self.variables = len(self.cells)
        self.groups: list[ClauseGroup] = []

    def clauses(self) -> list[Clause]:
        return [clause for group in self.groups for clause in group.clauses]

    def begin(self, words: str, line: int | None = None) -> None:
        """Start the group of clauses that says this."""
        self.groups.append(ClauseGroup(words, line, []))

    def fresh(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)

    def at(self, places: Iterable[object], *items: str) -> list[int]:
        """The variables of these items in these places. An item that only edited rule files know is nowhere."""
        return [self.cells.get((str(place), item)) or self._false() for place in places for item in items]

    def _false(self) -> int:
        self.none_of(self.fresh(1))
        return self.variables

    def add(self, clauses: Iterable[Clause]) -> None:
        self.groups[-1].clauses.extend(clauses)

    def any_of(self, literals: Iterable[int]) -> None:
        self.add([list(literals)])

    def all_of(self, literals: Iterable[int]) -> None:
        self.add([literal] for literal in literals)

    def none_of(self, literals: Iterable[int]) -> None:
        self.all_of(negated(literals))

    def any_case(self, cases: Sequence[Iterable[Clause]]) -> None:
        """All the clauses of at least one case hold."""
        chosen = self.fresh(len(cases))
        self.any_of(chosen)
        self.add([-choice, *clause] for choice, case in zip(chosen, cases, strict=True) for clause in case)

    def exactly(self, count: int, literals: Sequence[int]) -> None:
        if count == 1:
            self.any_of(literals)
            self.add(map(negated, combinations(literals, 2)))
        else:
            self.between(count, count, literals)

    def between(self, least: int, most: int, literals: Sequence[int]) -> None:
        """This uses Sinz's sequential counters (2005)."""
        for bound, counted in (most, literals), (len(literals) - least, negated(literals)):
            if bound < 0:
                self.any_of([])
            else:
                counter = CardEnc.atmost(counted, bound, self.variables, encoding=EncType.seqcounter)
                self.variables = max(self.variables, counter.nv)
                self.add(counter.clauses)

    def deal_in(self, model: Collection[int]) -> list[CellName]:
        return [cell for cell, variable in self.cells.items() if variable in model]

    def broken_by(self, deal: Collection[CellName], groups: Iterable[ClauseGroup]) -> Iterator[ClauseGroup]:
        """Those of these rules and entries that do not hold in the deal."""
        literals = [variable if cell in deal else -variable for cell, variable in self.cells.items()]
        return (group for group in groups if not SatSolver(group.clauses).solve(literals))

    def depths(self) -> dict[int, str]:
        """The depth of each literal that can be found without search. The key 0 stands for a contradiction."""
        propagator, literals = Propagator(self), [*self.cells.values(), *negated(self.cells.values())]
        stated = {clause[0]: STATED for clause in self.clauses() if len(clause) == 1}
        direct = dict.fromkeys(propagator.known, DIRECT)
        while 0 not in propagator.known and (failed := list(filter(propagator.refutes, literals))):
            propagator.learn(negated(failed))
        return dict.fromkeys(propagator.known, SUPPOSED) | direct | stated


def negated(literals: Iterable[int]) -> list[int]:
    return [-literal for literal in literals]


class SatSolver:
    """Raises LimitError at the question's time limit, and OutOfBudgetError after about `conflicts`, if given."""

    def __init__(self, clauses: Iterable[Clause], conflicts: int | None = None, with_proof: bool = False) -> None:
        self._solver = Glucose4(bootstrap_with=clauses, with_proof=with_proof)
        self._conflicts = conflicts
        self.model: set[int] = set()
        """The literals of the last solution that was found. A variable that is left out is false."""

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        while (found := self._attempt(assumptions)) is None:
            pass
        return found

    def backbone(self, variables: Iterable[int]) -> Iterator[tuple[int, State]]:
        """The state of each variable, once `solve` has found a solution. The hard ones are put off to the end."""
        literals = (variable if variable in self.model else -variable for variable in variables)
        # False cells go first: making one true changes more of the deal, so one call settles more cells.
        candidates = deque(sorted(literals))
        while candidates:
            literal = candidates.popleft()
            found = self._attempt([-literal])
            if found is None:
                candidates.append(literal)
            elif found:
                flipped = {each for each in candidates if (abs(each) in self.model) != (each > 0)}
                candidates = deque(each for each in candidates if each not in flipped)
                yield from ((abs(each), "open") for each in (literal, *flipped))
            else:
                self._learn(literal)
                yield abs(literal), "yes" if literal > 0 else "no"

    def proof(self) -> str:
        """The DRAT proof that there is no solution. Deletions are left out, as checkers differ on their meaning."""
        lemmas = (line for line in self._solver.get_proof() if line != "0" and not line.startswith("d"))
        return "\n".join([*lemmas, "0\n"])

    def _learn(self, literal: int) -> None:
        self._solver.add_clause([literal])

    def _attempt(self, assumptions: Sequence[int]) -> bool | None:
        self._solver.conf_budget(_SLICE)
        # Without expect_interrupt, python-sat takes over Ctrl-C and turns it into an error of its own.
        found: bool | None = self._solver.solve_limited(assumptions, expect_interrupt=True)
        if self._conflicts and self._solver.accum_stats()["conflicts"] > self._conflicts:
            raise OutOfBudgetError
        if found:
            self.model = set(self._solver.get_model())
        return found


class Propagator:
    """`known` has the literals that unit propagation gives, and 0 if it ends in a contradiction."""

    def __init__(self, formula: Formula) -> None:
        switch = formula.variables + 1  # the solver reports only what follows from an assumption
        self._solver = Glucose4(bootstrap_with=([-switch, *clause] for clause in formula.clauses()))
        self._assumed: list[int] = []
        self.learn([switch])

    def learn(self, literals: list[int]) -> None:
        self._assumed += literals
        fits, implied = self._solver.propagate(self._assumed)
        self.known = {*implied, *self._assumed} if fits else {0}

    def refutes(self, literal: int) -> bool:
        """Whether supposing it leads to a contradiction, though its opposite is not yet known."""
        return -literal not in self.known and not self._solver.propagate([*self._assumed, literal])[0]
