"""A position as CNF, and what Glucose 4 from python-sat finds in it: models, the backbone and unit propagation."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from pysat.card import CardEnc, EncType
from pysat.solvers import Glucose4

from pyreason.engine.knowledge import State
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.model.log import Entry

Clause = list[int]
Literals = set[int]
"""A model or a backbone. In a model, a variable that is left out is false."""
Solve = Callable[[list[int]], Literals | None]
"""Takes assumptions, and gives a model if there is one."""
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
FALSUM = 0
"""Stands among literals for a contradiction."""
_SLICE = 5_000
"""The number of conflicts after which Glucose returns to Python, where the time limit and Ctrl-C can stop it."""


class ClauseGroup(NamedTuple):
    """One rule, or the entry on one line. Groups share no variable but the cells, so each can be tested alone."""

    words: str
    line: int | None
    clauses: list[Clause]


class Formula:
    independent = True
    """Whether it is written apart from the rule files."""

    def __init__(self, cells: Iterable[CellName]) -> None:
        self.cells = {cell: variable for variable, cell in enumerate(cells, 1)}
        self.variables = len(self.cells)
        self.groups: list[ClauseGroup] = []
        self.clauses: list[Clause] = []
        self.solver = SatSolver(self.clauses)
        self.propagator = Propagator(self.clauses)

    def take(self, entry: Entry[Any]) -> None:
        self.begin(entry.text, entry.line)
        self.state(entry.event)

    def state(self, event: Any) -> None:
        """Add the clauses of one of the game's events."""
        raise NotImplementedError

    def begin(self, words: str, line: int | None = None) -> None:
        """Start a new group of clauses. The words say what it means, for a report."""
        self.groups.append(ClauseGroup(words, line, []))

    def fresh(self) -> int:
        self.variables += 1
        return self.variables

    def at(self, places: Iterable[object], *items: str) -> list[int]:
        """The variables of these items in these places. One that is not in the CNF's deck gets a false variable."""
        return [self.cells.get((str(place), item)) or self.false() for place in places for item in items]

    def false(self) -> int:
        self.add([[-self.fresh()]])
        return self.variables

    def add(self, clauses: list[Clause]) -> None:
        self.groups[-1].clauses.extend(clauses)
        self.clauses += clauses

    def any_case(self, cases: Sequence[list[Clause]]) -> None:
        """All the clauses of at least one case hold."""
        chosen = {self.fresh(): case for case in cases}
        self.add([list(chosen), *([-choice, *clause] for choice, case in chosen.items() for clause in case)])

    def count(self, literals: list[int], least: int, most: int | None = None) -> None:
        """Exactly `least` of the literals are true, or up to `most`."""
        self._at_most(least if most is None else most, literals)
        self._at_most(len(literals) - least, negated(literals))

    def _at_most(self, bound: int, literals: list[int]) -> None:
        """This uses Sinz's sequential counters (2005)."""
        if bound < 0:
            self.add([[]])
        else:
            encoding = EncType.pairwise if bound == 1 else EncType.seqcounter
            counter = CardEnc.atmost(literals, bound, self.variables, encoding=encoding)
            self.variables = max(self.variables, counter.nv)
            self.add(counter.clauses)

    def deal_in(self, model: Collection[int]) -> list[CellName]:
        return [cell for cell, variable in self.cells.items() if variable in model]

    def broken_by(self, deal: Collection[CellName], groups: Iterable[ClauseGroup]) -> Iterator[ClauseGroup]:
        """Those of these rules and entries that do not hold in the deal."""
        literals = [variable if cell in deal else -variable for cell, variable in self.cells.items()]
        return (group for group in groups if SatSolver(group.clauses).solve(literals) is None)

    def depths(self, wanted: Literals) -> dict[int, str]:
        """The depth of the literals that can be found without search. It stops once it has those that are wanted."""
        propagator = self.propagator
        proved: list[int] = []
        known = direct = propagator.implied([])
        while FALSUM not in known and not wanted <= known:
            undecided = [each for each in self.cells.values() if state_in(known, each) == "open"]
            failed = [each for each in undecided + negated(undecided) if propagator.fails([*proved, each])]
            if not failed:
                break
            proved += negated(failed)
            known = propagator.implied(proved)
        return dict.fromkeys(known, SUPPOSED) | dict.fromkeys(direct, DIRECT) | dict.fromkeys(propagator.units, STATED)


def negated(literals: Iterable[int]) -> list[int]:
    return [-literal for literal in literals]


def all_of(literals: Iterable[int]) -> list[Clause]:
    return [[literal] for literal in literals]


def none_of(literals: Iterable[int]) -> list[Clause]:
    return all_of(negated(literals))


def state_in(forced: Literals, variable: int) -> State:
    return "yes" if variable in forced else "no" if -variable in forced else "open"


def backbone(solve: Solve, variables: Iterable[int]) -> Literals | None:
    """The literals of these variables that are true in every model; None if there is no model."""
    if (model := solve([])) is None:
        return None
    forced = {variable if variable in model else -variable for variable in variables}
    # False cells go first: making one true changes more of the deal, so one call settles more cells.
    for literal in sorted(forced, key=lambda each: (each > 0, abs(each))):
        model = solve([-literal]) if literal in forced else None
        if model is not None:
            forced = {each for each in forced if (abs(each) in model) == (each > 0)} - {literal}
    return forced


class SatSolver:
    """The list of clauses may grow between calls. It raises OutOfBudgetError after about this many `conflicts`."""

    def __init__(self, clauses: list[Clause], conflicts: float = inf, with_proof: bool = False) -> None:
        self._clauses = clauses
        self._taken = 0
        self._conflicts = conflicts
        self._glucose = Glucose4(with_proof=with_proof)

    def _new_clauses(self) -> list[Clause]:
        new = self._clauses[self._taken :]
        self._taken = len(self._clauses)
        return new

    def solve(self, assumptions: list[int]) -> Literals | None:
        glucose = self._glucose
        glucose.append_formula(self._new_clauses())
        while glucose.accum_stats()["conflicts"] <= self._conflicts:
            glucose.conf_budget(_SLICE)
            # Without expect_interrupt, python-sat takes over Ctrl-C and turns it into an error of its own.
            found = glucose.solve_limited(assumptions, expect_interrupt=True)
            if found is not None:
                return set(glucose.get_model()) if found else None
        raise OutOfBudgetError

    def refutation(self) -> str:
        """The DRAT proof that there is no solution. Deletions are left out, as checkers differ on their meaning."""
        self.solve([])
        lemmas = (line for line in self._glucose.get_proof() if line != "0" and not line.startswith("d"))
        return "\n".join([*lemmas, "0\n"])


class Propagator(SatSolver):
    """Unit propagation alone. Glucose reports only what follows from assumptions, so unit clauses become those."""

    units: tuple[int, ...] = ()

    def implied(self, literals: list[int]) -> Literals:
        new = self._new_clauses()
        self.units = tuple({*self.units, *(clause[0] for clause in new if len(clause) == 1)})
        self._glucose.append_formula(clause for clause in new if len(clause) != 1)
        fits, implied = self._glucose.propagate([*self.units, *literals])
        return {*implied, *self.units} if fits else {FALSUM}

    def fails(self, literals: list[int]) -> bool:
        """Whether they lead to a contradiction, by the clauses that `implied` has seen."""
        return not self._glucose.propagate([*self.units, *literals])[0]
