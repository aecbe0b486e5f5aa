"""Our side of a cross-check: what clingo proves from the rule files, and the proofs of it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.crosscheck.depth import UNMEASURED, depth_of_contradiction, depths_of
from pyreason.crosscheck.encoding import cell_literals, encode
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Deal, Difference, Findings, kind_of
from pyreason.crosscheck.formula import CellName, Formula
from pyreason.crosscheck.translation import UntranslatableError
from pyreason.engine.circuit import FALSE
from pyreason.engine.knowledge import State
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.model.log import Entry, Log

States = dict[CellName, State] | None
"""None when the entries contradict each other."""
Given = Sequence[tuple[CellName, bool]]

_CONFLICTS = 20_000
_WHOLE_LOG = "the entries as a whole"


class Ours:
    """One position. A cell that the rule files do not have holds in no world."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self._by_clingo = True
        self._deals: list[Deal] = []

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
    def depths(self) -> dict[CellName | None, str]:
        """Of the argument for each proved cell; or under None, for the contradiction."""
        try:
            if self.states is None:
                return {None: depth_of_contradiction(self.formula)}
            return {**depths_of(self.formula, self.states)}  # type: ignore[dict-item]
        except UntranslatableError:
            return {}

    @cached_property
    def states(self) -> States:
        try:
            found = Solver(self.log.program, self.cells.values()).consequences(conflicts=_CONFLICTS)
        except OutOfBudgetError:
            self._by_clingo = False
            return self._counted
        if found is None:
            return None
        brave, cautious = found
        return {cell: "yes" if of in cautious else "open" if of in brave else "no" for cell, of in self.cells.items()}

    @cached_property
    def _counted(self) -> States:
        sheet = self.sheet
        return {(mark.place, mark.item): mark.state for mark in sheet.cells.values()} if sheet else None

    def check_counts(self, findings: Findings) -> None:
        """The sheet that users see must say what clingo says, and so must the counts behind its odds."""
        solved, counted = self.states, self._counted
        findings.left_to_counts += not self._by_clingo
        if self.sheet and self.sheet.overruled:
            findings.differences.append(Difference("internal", "the first way of counting is right", "no", "yes"))
        if solved is None or counted is None:
            if solved is not counted:
                findings.differences.append(Difference("internal", _WHOLE_LOG, _verdict(solved), _verdict(counted)))
            return
        for cell in (cell for cell in solved if solved[cell] != counted[cell]):
            findings.differences.append(Difference("internal", about_cell(cell), solved[cell], counted[cell], *cell))

    def state(self, cell: CellName) -> State:
        assert self.states is not None
        return self.states.get(cell, "no")

    def possible(self, given: Given = ()) -> bool:
        if not given and "states" in vars(self):
            return self.states is not None
        return self._prover.satisfiable(_assumptions(self.cells, given))

    def deal(self, given: Given = (), conflicts: int | None = None) -> Deal | None:
        """One that fits the log, and has these cells so. An earlier one is used again, to leave fewer to read."""
        for deal in self._deals[:20]:
            if all((cell in deal) == holds for cell, holds in given):
                return deal
        true = self._prover.solver.model(_assumptions(self.cells, given), conflicts)
        if true is None:
            return None
        self._deals.append([cell for cell, literal in self.cells.items() if literal in true])
        return self._deals[-1]

    def entries_against(self, *cases: Given) -> list[Entry[Any]]:
        """An irreducible set of entries that rules out each of these cases; with no case, one that clashes."""
        prover, cells = self._guarded
        assumed = [_assumptions(cells, given) for given in cases or [()]]
        lines = {line for given in assumed for line in prover.irreducible(list(prover.program.guards), given)}
        for line in sorted(lines, reverse=True) if len(assumed) > 1 else ():
            if not any(prover.fits(lines - {line}, given) for given in assumed):
                lines.remove(line)
        return [entry for entry in self.log.entries if entry.line in lines]

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.log.program)

    @cached_property
    def _guarded(self) -> tuple[Prover, dict[CellName, int]]:
        return Prover(self.log.guarded_program), cell_literals(self.log, self.log.guarded_program)

    def judge_verdict(self, consistent: bool, findings: Findings, line: int | None = None) -> Difference | None:
        """Compare their verdict on the whole log. A difference is added to the findings, and then proved."""
        if findings.standard.allow_missed and not self.possible():
            findings.shares.count(f"contradiction, {self.depths.get(None, UNMEASURED)}", not consistent)
        if self.possible() == consistent:
            findings.checked += not consistent
            return None
        ours, theirs = (CONTRADICTION, CONSISTENT) if consistent else (CONSISTENT, CONTRADICTION)
        difference = Difference(kind_of(theirs), _WHOLE_LOG, ours, theirs, line=line)
        findings.checked += 1
        if not findings.add(difference):
            return difference
        if consistent:
            difference.entries = self.entries_against()
        else:
            difference.deal = self.deal()
        return difference

    def judge(self, cell: CellName, theirs: State, findings: Findings, line: int | None = None) -> Difference | None:
        """Compare their mark on a cell, likewise."""
        findings.checked += 1
        ours = self.state(cell)
        if findings.standard.allow_missed and ours != "open":
            findings.shares.count(self.depths.get(cell, UNMEASURED), ours == theirs)
        if ours == theirs:
            return None
        difference = Difference(kind_of(theirs), about_cell(cell), ours, theirs, *cell, line=line)
        if not findings.add(difference):
            return difference
        if theirs != "open":
            difference.deal = self.deal([(cell, theirs == "no")])
        if ours != "open":
            difference.entries = self.entries_against([(cell, ours == "no")])
        return difference


def _assumptions(cells: dict[CellName, int], given: Given) -> list[int]:
    return [cells.get(cell, FALSE) * (1 if holds else -1) for cell, holds in given]


def _verdict(states: States) -> str:
    return CONTRADICTION if states is None else CONSISTENT


def about_cell(cell: CellName) -> str:
    place, item = cell
    return f"{'sector ' * place.isdecimal()}{place} holds {item}"
