"""Claims about one position, judged by what clingo proves from the rule files. Each difference gets its proof."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

from pyreason.crosscheck.cnf import DEEP, FALSUM, UNMEASURED, CellName, Formula, Literals, Solve, backbone, state_in
from pyreason.crosscheck.encoding import cell_literals, encode
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Case, Denials, Difference, Findings, Holdings
from pyreason.crosscheck.translation import UntranslatableError
from pyreason.engine.circuit import FALSE
from pyreason.engine.knowledge import State
from pyreason.engine.solving import consequences
from pyreason.engine.solving.cores import Prover, irreducible
from pyreason.engine.solving.solver import Solver
from pyreason.model.log import Entry, Log
from pyreason.progress import progress

States = dict[CellName, State]

SAT_SOLVER = "the SAT solver"
TRANSLATED = (
    "The SAT solver was given a translation of the ground program. That checks clingo's solver and pyreason's counts, "
    "but not the grounder, nor that the rules say what you mean."
)
VERDICTS = {True: CONSISTENT, False: CONTRADICTION}
_CONFLICTS = 20_000


def check_every_turn(log: Log, findings: Findings) -> None:
    line = max((field.line.number for field in log.game.header.fields), default=1)
    with progress("Checking each turn", len(log.entries) + 1) as advance:
        for judge in accumulate(log.entries, Judge.after, initial=Judge(log.keeping([]), findings)):
            checked = findings.checked
            line = judge.log.entries[-1].line if judge.log.entries else line
            judge.glucose()
            for difference in judge.differences:
                difference.line = line
            proved = Counter(judge.depths.values() if judge.states else ())
            row = {"line": line, "checked": findings.checked - checked, "differences": len(judge.differences)}
            findings.turns.append(row | {"proved": proved.total(), "by_depth": proved})
            advance(findings.positions)


def about_cell(cell: CellName) -> str:
    place, item = cell
    return f"{'sector ' * place.isdecimal()}{place} holds {item}"


def by_place(deal: Iterable[CellName]) -> Holdings:
    places = defaultdict(list)
    for place, item in deal:
        places[place].append(item)
    return places


class Judge:
    """Judges claims about one position, into `findings`. A cell that the rule files lack holds in no world."""

    def __init__(self, log: Log, findings: Findings, proving: bool = True) -> None:
        """Without `proving`, differences get no proofs, which saves time while a position is being cut down."""
        self.log = log
        self.findings = findings
        self.proving = proving
        self.cells = cell_literals(log, log.program)
        self.differences: list[Difference] = []
        """Those of the findings that are about this position."""
        findings.positions += 1

    def after(self, entry: Entry[Any]) -> "Judge":
        """The judge of the next position. Where it can, it takes over this CNF, with all that Glucose has learnt."""
        judge = Judge(self.log.keeping([*self.log.entries, entry]), self.findings)
        if self.formula.independent and entry.is_games_own:
            judge.formula = self.formula
            judge.formula.take(entry)
        return judge

    # Our side

    @cached_property
    def formula(self) -> Formula:
        return encode(self.log)

    @cached_property
    def states(self) -> States | None:
        """Each cell's state, by clingo's brave and cautious consequences; None if the entries clash."""
        found = consequences.states(self.log.program, [FALSE, *self.cells.values()], conflicts=_CONFLICTS)
        if found is None:
            return None
        states = {cell: found[literal] for cell, literal in self.cells.items() if literal in found}
        if len(states) == len(self.cells):
            return states
        self.findings.left_to_counts += 1
        return self._counted and self._counted | states

    @cached_property
    def _counted(self) -> States | None:
        """The states by the counts behind the sheet's odds."""
        if not (knowledge := self.log.knowledge):
            return None
        tallies = knowledge.tally(list(self.cells.values()))
        return {cell: tally.state for cell, tally in zip(self.cells, tallies, strict=True)}

    def state(self, cell: CellName) -> State:
        return (self.states or {}).get(cell, "no")

    @cached_property
    def depths(self) -> dict[CellName | None, str]:
        """How deep an argument each proved cell needs. A contradiction has the key None."""
        try:
            variables = self.formula.cells
        except UntranslatableError:
            return {}
        literals: dict[CellName | None, int] = {None: FALSUM}
        if self.states is not None:
            proved = {cell: variable for cell, variable in variables.items() if self.state(cell) != "open"}
            literals = {cell: each if self.state(cell) == "yes" else -each for cell, each in proved.items()}
        depths = self.formula.depths(set(literals.values()))
        return {cell: depths.get(literal, DEEP) for cell, literal in literals.items()}

    def possible(self, case: Case) -> bool:
        return self._prover.satisfiable(_assumptions(self.cells, case))

    def deal(self, case: Case, conflicts: int | None = None) -> list[CellName] | None:
        """A deal that fits the log and the case."""
        true = self._solver.model(_assumptions(self.cells, case), conflicts)
        return None if true is None else [cell for cell, literal in self.cells.items() if literal in true]

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self.log.program, self.cells.values())

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.log.program)

    # Their claims

    def claim(self, difference: Difference) -> None:
        """Count a claim, and record it if the two sides differ."""
        self.findings.checked += 1
        if difference.ours != difference.theirs:
            self.record(difference)

    def record(self, difference: Difference) -> None:
        if self.findings.add(difference):
            self.differences.append(difference)
            if self.proving:
                self.prove(difference)

    def verdict(self, consistent: bool, line: int | None = None) -> bool:
        """Judge their verdict on the whole log. Return whether both sides find it consistent."""
        ours = self.states is not None
        if self.findings.standard.allow_missed and not ours:
            self.findings.deductions[f"contradiction, {self.depths.get(None, UNMEASURED)}", not consistent] += 1
        if not (ours and consistent):
            sides = VERDICTS[ours], VERDICTS[consistent]
            self.claim(Difference("the entries as a whole", *sides, line=line, denies={CONTRADICTION: [{}]}))
        return ours and consistent

    def mark(self, cell: CellName, theirs: State, line: int | None = None, variable: int | None = None) -> None:
        """Judge the state that they give to a cell of a consistent log."""
        ours = self.state(cell)
        if self.findings.standard.allow_missed and ours != "open":
            self.findings.deductions[self.depths.get(cell, UNMEASURED), ours == theirs] += 1
        denies: Denials = {"yes": [{cell: False}], "no": [{cell: True}]}
        self.claim(Difference(about_cell(cell), ours, theirs, *cell, line=line, variable=variable, denies=denies))

    def whole_deal(self, case: Case, kind: Literal["missed", "model"]) -> None:
        """Judge a deal that the other side allows."""
        if not self.possible(case):
            deal = by_place(filter(case.get, case))
            self.record(Difference("one whole deal", "no", "open", kind=kind, their_deal=deal, denies={"no": [case]}))

    def own_counts(self) -> None:
        """The counts behind the odds that users see must say what clingo says."""
        for cell in self.cells:
            ours, theirs = (states[cell] if states else CONTRADICTION for states in (self.states, self._counted))
            if ours != theirs:
                self.record(Difference(about_cell(cell), ours, theirs, *cell, kind="internal"))

    def glucose(self) -> None:
        self.own_counts()
        self.sat_solver(self.formula.solver.solve)

    def sat_solver(self, solve: Solve) -> None:
        """Judge the sheet that a SAT solver finds in the position's CNF."""
        formula = self.formula
        if not formula.independent:
            self.findings.scope.add(TRANSLATED)
        forced = backbone(solve, formula.cells.values())
        self.findings.contradiction = forced is None and self.states is None
        if self.verdict(forced is not None):
            self.backbone(forced or set(), formula.cells)
            for cell in sorted(self.cells.keys() - formula.cells):
                self.mark(cell, "no")
        if self.proving:
            for difference in self.differences:
                self._explain_by_the_cnf(difference)

    def backbone(self, forced: Literals, variables: dict[CellName, int]) -> None:
        for cell, variable in variables.items():
            self.mark(cell, state_in(forced, variable), variable=variable)

    # Proofs

    def prove(self, difference: Difference) -> None:
        """Give it a deal that breaks their claim, and an irreducible set of entries that prove ours."""
        deals = map(self.deal, difference.denies.get(difference.theirs, ()))
        difference.deal = next((by_place(deal) for deal in deals if deal is not None), difference.deal)
        if cases := difference.denies.get(difference.ours):
            prover, cells = self._guarded

            def if_they_prove_it(lines: list[int]) -> list[int] | None:
                return None if any(prover.fits(lines, _assumptions(cells, case)) for case in cases) else lines

            lines = irreducible(list(prover.program.guards), if_they_prove_it)
            difference.lines = {line: self.log.entry(line).text for line in sorted(lines)}

    def _explain_by_the_cnf(self, difference: Difference) -> None:
        """Someone who edits the rules wants to see the rule that was dropped, or a deal that is now forbidden."""
        if difference.deal is not None:
            difference.note = self.broken_rule(difference.deal)
            return
        for case in difference.denies.get(difference.ours, ()):
            if model := self.formula.solver.solve(_assumptions(self.formula.cells, case)):
                difference.their_deal = by_place(self.formula.deal_in(model))

    @cached_property
    def _guarded(self) -> tuple[Prover, dict[CellName, int]]:
        return Prover(self.log.guarded_program), cell_literals(self.log, self.log.guarded_program)

    def broken_rule(self, deal: Holdings) -> str:
        """The first rule or entry of the CNF that the deal breaks, in words."""
        cells = {(place, item) for place in deal for item in deal[place]}
        for words, line, _ in self.formula.broken_by(cells, self.formula.groups):
            return f"That deal breaks {f'line {line}' if line else 'a rule of the CNF'}: {words}"
        return "The CNF has no such deal."


def _assumptions(cells: dict[CellName, int], case: Case) -> list[int]:
    return [cells.get(cell, FALSE) * (1 if holds else -1) for cell, holds in case.items()]
