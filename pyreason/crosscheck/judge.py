"""Claims about one position, judged by what clingo proves from the rule files. Each difference gets its proof."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.crosscheck.cnf import DEEP, UNMEASURED, CellName, Formula, SatSolver
from pyreason.crosscheck.encoding import cell_literals, encode
from pyreason.crosscheck.findings import (
    CONSISTENT,
    CONTRADICTION,
    STRICT,
    CheckFindings,
    Difference,
    Standard,
    by_place,
)
from pyreason.crosscheck.translation import UntranslatableError
from pyreason.engine.circuit import FALSE
from pyreason.engine.knowledge import State
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.model.log import Log
from pyreason.progress import progress

Case = Mapping[CellName, bool]
"""Some cells, each supposed to hold or not to hold."""

SAT_SOLVER = "the SAT solver"
TRANSLATED = (
    "The SAT solver was given a translation of the ground program. That checks clingo's solver and pyreason's counts, "
    "but not the grounder, nor that the rules say what you mean."
)
_CONFLICTS = 20_000


def check_log(log: Log, every_turn: bool = False, standard: Standard = STRICT) -> CheckFindings:
    """Compare clingo on the rule files with Glucose on the CNF."""
    with CheckFindings(SAT_SOLVER, standard).until_the_limit() as findings:
        if every_turn:
            _check_turns(log, findings)
        else:
            Judge(log, findings).glucose()
    return findings


def _check_turns(log: Log, findings: CheckFindings) -> None:
    header_end = max((field.line.number for field in log.game.header.fields), default=1)
    with progress("Checking each turn", len(log.entries) + 1) as advance:
        for taken, line in enumerate([header_end, *(entry.line for entry in log.entries)]):
            judge = Judge(log.keeping(log.entries[:taken]), findings)
            checked, before = findings.checked, len(findings.differences)
            judge.glucose(line)
            proved = Counter(judge.depth(cell) for cell, state in judge.states.items() if state != "open")
            row = {
                "line": line,
                "checked": findings.checked - checked,
                "differences": len(findings.differences) - before,
            }
            findings.turns.append(row | {"proved": proved.total(), "by_depth": dict(proved)})
            advance(taken + 1)


def about_cell(cell: CellName) -> str:
    place, item = cell
    return f"{'sector ' * place.isdecimal()}{place} holds {item}"


def verdict_word(consistent: bool) -> str:
    return CONSISTENT if consistent else CONTRADICTION


class Judge:
    """It adds what it finds to `findings`. A cell that the rule files do not have holds in no world."""

    def __init__(self, log: Log, findings: CheckFindings) -> None:
        self.log, self.findings = log, findings
        self._deals: list[list[CellName]] = []
        findings.positions += 1

    @cached_property
    def cells(self) -> dict[CellName, int]:
        return cell_literals(self.log, self.log.program)

    @cached_property
    def formula(self) -> Formula:
        return encode(self.log)

    @cached_property
    def sheet(self) -> Sheet | None:
        return sheet_of(self.log)

    @cached_property
    def states(self) -> dict[CellName, State]:
        """Each cell's state, by clingo's brave and cautious consequences. It is empty if the entries clash."""
        try:
            found = Solver(self.log.program, self.cells.values()).consequences(conflicts=_CONFLICTS)
        except OutOfBudgetError:
            self.findings.left_to_counts += 1
            return self._counted()
        if found is None:
            return {}
        brave, cautious = found
        return {cell: "yes" if of in cautious else "open" if of in brave else "no" for cell, of in self.cells.items()}

    def _counted(self) -> dict[CellName, State]:
        return {(mark.place, mark.item): mark.state for mark in self.sheet.cells.values()} if self.sheet else {}

    def depth(self, cell: CellName | None = None) -> str:
        """How deep an argument a proved cell needs, or without a cell, the contradiction."""
        if self._depths is None:
            return UNMEASURED
        variable = self.formula.cells.get(cell, 0) if cell else 0
        return self._depths.get(variable) or self._depths.get(-variable, DEEP)

    @cached_property
    def _depths(self) -> dict[int, str] | None:
        try:
            return self.formula.depths()
        except UntranslatableError:
            return None

    def possible(self, case: Case) -> bool:
        return self._prover.satisfiable(_assumptions(self.cells, case))

    def deal(self, case: Case, conflicts: int | None = None) -> list[CellName] | None:
        """A deal that fits the log and the case. An earlier one is used again, to leave fewer to read."""
        for deal in self._deals[:20]:
            if all((cell in deal) == holds for cell, holds in case.items()):
                return deal
        true = self._prover.solver.model(_assumptions(self.cells, case), conflicts)
        if true is None:
            return None
        self._deals.append([cell for cell, literal in self.cells.items() if literal in true])
        return self._deals[-1]

    def entries_against(self, cases: Sequence[Case]) -> dict[int, str]:
        """An irreducible set of entries that rules out each of these cases, by their lines."""
        prover, cells = self._guarded
        assumed = [_assumptions(cells, case) for case in cases]
        lines = {line for given in assumed for line in prover.irreducible(list(prover.program.guards), given)}
        for line in sorted(lines, reverse=True) if len(assumed) > 1 else ():
            if not any(prover.fits(lines - {line}, given) for given in assumed):
                lines.remove(line)
        return {entry.line: entry.text for entry in self.log.entries if entry.line in lines}

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.log.program)

    @cached_property
    def _guarded(self) -> tuple[Prover, dict[CellName, int]]:
        return Prover(self.log.guarded_program), cell_literals(self.log, self.log.guarded_program)

    def claim(self, difference: Difference, denies: Mapping[str | float, Sequence[Case]]) -> Difference | None:
        """Record a claim, and return it if the two sides differ. `denies` has the cases that each side rules out."""
        self.findings.checked += 1
        if difference.ours == difference.theirs:
            return None
        if self.findings.add(difference):
            deals = (self.deal(case) for case in denies.get(difference.theirs, ()))
            difference.deal = next((by_place(deal) for deal in deals if deal is not None), None)
            if difference.ours in denies:
                difference.lines = self.entries_against(denies[difference.ours])
        return difference

    def verdict(self, consistent: bool, line: int | None = None) -> Difference | None:
        """Judge their verdict on the whole log."""
        ours = self.possible({})
        if ours and consistent:
            return None
        if self.findings.standard.allow_missed and not ours:
            self.findings.deductions[f"contradiction, {self.depth()}", not consistent] += 1
        difference = Difference("the entries as a whole", verdict_word(ours), verdict_word(consistent), line=line)
        return self.claim(difference, {CONTRADICTION: [{}]})

    def mark(self, cell: CellName, theirs: State, line: int | None = None) -> Difference | None:
        """Judge the state that they give to a cell of a consistent log."""
        ours = self.states.get(cell, "no")
        if self.findings.standard.allow_missed and ours != "open":
            self.findings.deductions[self.depth(cell), ours == theirs] += 1
        difference = Difference(about_cell(cell), ours, theirs, *cell, line=line)
        return self.claim(difference, {"yes": [{cell: False}], "no": [{cell: True}]})

    def whole_deal(self, case: Case) -> Difference | None:
        """The difference, if the rule files forbid a deal that the other side allows."""
        if self.possible(case):
            return None
        deal = by_place([cell for cell in case if case[cell]])
        return Difference("one whole deal", "no", "open", their_deal=deal, lines=self.entries_against([case]))

    def broken_rule(self, deal: Mapping[str, Sequence[str]]) -> str | None:
        """The first rule or entry of the CNF that the deal breaks, in words."""
        for group in self.formula.broken_by(
            {(place, item) for place in deal for item in deal[place]}, self.formula.groups
        ):
            return f"That deal breaks {f'line {group.line}' if group.line else 'a rule of the CNF'}: {group.words}"
        return None

    def own_counts(self) -> None:
        """The sheet that users see must say what clingo says, and so must the counts behind its odds."""
        counted, differences = self._counted(), self.findings.differences
        if self.sheet and self.sheet.overruled:
            differences.append(Difference("the first way of counting is right", "no", "yes", kind="internal"))
        for cell in self.cells:
            ours, theirs = self.states.get(cell, CONTRADICTION), counted.get(cell, CONTRADICTION)
            if ours != theirs:
                differences.append(Difference(about_cell(cell), ours, theirs, *cell, kind="internal"))

    def glucose(self, line: int | None = None) -> None:
        solver = SatSolver(self.formula.clauses())
        self.own_counts()
        self.sat_solver(solver, line)

    def sat_solver(self, solver: SatSolver, line: int | None = None) -> None:
        """Judge the sheet that a SAT solver finds in the position's CNF."""
        formula, findings = self.formula, self.findings
        if not formula.independent:
            findings.scope[TRANSLATED] = None

        def explain(difference: Difference, against_ours: list[int]) -> None:
            """Someone who edits the rules wants to see the rule that was dropped, or a deal that is now forbidden."""
            if difference.deal is not None:
                difference.note = self.broken_rule(difference.deal)
            elif findings.proving and solver.solve(against_ours):
                difference.their_deal = by_place(formula.deal_in(solver.model))

        consistent = solver.solve()
        if difference := self.verdict(consistent, line):
            return explain(difference, [])
        if not consistent:
            findings.contradiction = True
            return None
        cells, start = list(formula.cells), len(findings.differences)
        for cell in self.cells:
            if cell not in formula.cells and (difference := self.mark(cell, "no", line)):
                difference.note = "The CNF has no such cell."
        for variable, state in solver.backbone(formula.cells.values()):
            if difference := self.mark(cells[variable - 1], state, line):
                difference.variable = variable
                explain(difference, [-variable if difference.ours == "yes" else variable])
        # The solver settles cells in an order of its own.
        findings.differences[start:] = sorted(findings.differences[start:], key=lambda each: each.variable or 0)
        return None


def _assumptions(cells: Mapping[CellName, int], case: Case) -> list[int]:
    return [cells.get(cell, FALSE) * (1 if holds else -1) for cell, holds in case.items()]
