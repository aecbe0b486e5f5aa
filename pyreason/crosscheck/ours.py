"""Our side of a cross-check: what clingo proves from the rule files, and the proofs of it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pyreason.analysis.sheet import cells_of, sheet_of
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Deal, Difference, Findings, kind_of
from pyreason.crosscheck.formula import CellName
from pyreason.engine.circuit import FALSE
from pyreason.engine.cores import Prover
from pyreason.engine.knowledge import State
from pyreason.engine.program import Program
from pyreason.engine.solver import OutOfBudgetError, Solver
from pyreason.games.log import Entry, Log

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
        return self._literals(self.log.program)

    def _literals(self, program: Program) -> dict[CellName, int]:
        game = self.log.game
        return {
            (game.place_name(place), game.item_name(item)): program.literal(("holds", place, item))
            for place, item in cells_of(game, program)
        }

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
        sheet = sheet_of(self.log)
        return {(mark.place, mark.item): mark.state for mark in sheet.cells.values()} if sheet else None

    def check_counts(self, findings: Findings) -> None:
        """The sheet that users see comes from the exact counts, so it must say what clingo says."""
        solved, counted = self.states, self._counted
        findings.left_to_counts += not self._by_clingo
        if solved is None or counted is None:
            if solved is not counted:
                findings.differences.append(Difference("internal", _WHOLE_LOG, _verdict(solved), _verdict(counted)))
            return
        for cell in (cell for cell in solved if solved[cell] != counted[cell]):
            findings.differences.append(Difference("internal", _about(cell), solved[cell], counted[cell], *cell))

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
        return Prover(self.log.guarded_program), self._literals(self.log.guarded_program)

    def judge_verdict(self, consistent: bool, findings: Findings, line: int | None = None) -> Difference | None:
        """Compare their verdict on the whole log. A difference is added to the findings, and then proved."""
        if self.possible() == consistent:
            findings.checked += not consistent
            return None
        ours, theirs = (CONTRADICTION, CONSISTENT) if consistent else (CONSISTENT, CONTRADICTION)
        difference = Difference(kind_of(theirs), _WHOLE_LOG, ours, theirs, line=line)
        findings.checked += 1
        findings.differences.append(difference)
        if not findings.proving:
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
        if ours == theirs:
            return None
        difference = Difference(kind_of(theirs), _about(cell), ours, theirs, *cell, line=line)
        findings.differences.append(difference)
        if not findings.proving:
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


def _about(cell: CellName) -> str:
    place, item = cell
    return f"{'sector ' * place.isdecimal()}{place} holds {item}"
