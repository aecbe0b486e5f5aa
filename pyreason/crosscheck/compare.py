"""clingo on the rule files against a SAT solver on the CNF."""

from collections import Counter

from pyreason.crosscheck.backbone import SatSolver, allows
from pyreason.crosscheck.encoding import TRANSLATED
from pyreason.crosscheck.findings import STRICT, Deal, Difference, Findings, Standard
from pyreason.crosscheck.formula import Formula
from pyreason.crosscheck.ours import Ours
from pyreason.model.log import Log
from pyreason.progress import progress

SAT_SOLVER = "the SAT solver"


def check_log(log: Log, every_turn: bool = False, prove: bool = True, standard: Standard = STRICT) -> Findings:
    with Findings(SAT_SOLVER, proving=prove, standard=standard).until_the_limit() as findings:
        if not every_turn:
            compare(Ours(log), findings)
            return findings
        with progress("Checking each turn", len(log.entries) + 1) as advance:
            for taken in range(len(log.entries) + 1):
                _compare_turn(log.keeping(log.entries[:taken]), findings)
                advance(taken + 1)
    return findings


def _compare_turn(log: Log, findings: Findings) -> None:
    line = (
        log.entries[-1].line if log.entries else max((each.line.number for each in log.game.header.fields), default=1)
    )
    ours, checked, differences = Ours(log), findings.checked, len(findings.differences)
    compare(ours, findings, line)
    proved = Counter(depth for cell, depth in ours.depths.items() if cell)
    row = {"line": line, "checked": findings.checked - checked, "differences": len(findings.differences) - differences}
    findings.turns.append(row | {"proved": proved.total(), "by_depth": dict(proved)})


def compare(ours: Ours, findings: Findings, line: int | None = None) -> None:
    """One position, cell by cell."""
    formula = ours.formula
    if not formula.independent and TRANSLATED not in findings.scope:
        findings.scope.append(TRANSLATED)
    findings.positions += 1
    ours.check_counts(findings)
    solver = SatSolver(formula.clauses())
    consistent = solver.model() is not None
    if difference := ours.judge_verdict(consistent, findings, line):
        _add_their_side(difference, formula, solver, [])
    elif not consistent:
        findings.contradiction = True
    else:
        _compare_cells(ours, formula, solver, findings, line)


def _compare_cells(ours: Ours, formula: Formula, solver: SatSolver, findings: Findings, line: int | None) -> None:
    names = {variable: cell for cell, variable in formula.cells.items()}
    start, order = len(findings.differences), {cell: index for index, cell in enumerate(ours.cells)}
    for cell in (cell for cell in ours.cells if cell not in formula.cells):
        if difference := ours.judge(cell, "no", findings, line):
            difference.note = "The CNF has no such cell."
    for variable, state in solver.states(names):
        if difference := ours.judge(names[variable], state, findings, line):
            _add_their_side(difference, formula, solver, [-variable if difference.ours == "yes" else variable])
    # The solver settles cells in an order of its own.
    findings.differences[start:] = sorted(
        findings.differences[start:], key=lambda each: order.get((each.place or "", each.item or ""), len(order))
    )


def _add_their_side(difference: Difference, formula: Formula, solver: SatSolver, against_ours: list[int]) -> None:
    """What a rule's editor wants next: the rule that the edit dropped, or a deal that it forbids."""
    if difference.deal is not None:
        difference.note = broken_rule(formula, difference.deal)
    elif (true := solver.model(against_ours)) is not None:
        difference.their_deal = [cell for cell, variable in formula.cells.items() if variable in true]


def broken_rule(formula: Formula, deal: Deal) -> str | None:
    true = set(deal)
    group = next((group for group in formula.groups if not allows(group, formula, true)), None)
    if group is None:
        return None
    return f"That deal breaks {f'line {group.line}' if group.line else 'a rule of the CNF'}: {group.words}"
