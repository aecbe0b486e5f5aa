"""Why a cell or a condition is so: the entries that prove it and the argument, or else a world on each side."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

from pyreason.analysis.argument.claims import CONDITION, ArgumentStep, Fact
from pyreason.analysis.ask import program_with
from pyreason.analysis.evidence import Evidence
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import wording_of
from pyreason.engine.counting.conditioning import odds_of
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import parse
from pyreason.errors import LogError
from pyreason.model.game import Cell
from pyreason.model.log import Log

_CONFLICTS = 5_000


@dataclass(frozen=True, eq=False)
class Explanation:
    log: Log
    fact: Fact
    """What is proved; if it is open, that it holds."""
    verdict: dict[str, Any]
    """What was asked about, with its `state` and `p`."""
    lines: Sequence[int] = ()
    """With the header they prove it, and with any one left out they do not."""
    steps: Sequence[ArgumentStep] = ()
    witnesses: Sequence[tuple[Fact, Sequence[Fact]]] = ()
    """If it is open: each side of it, with the cells that hold in a world on that side."""

    def to_dict(self) -> dict[str, Any]:
        game = self.log.game
        return self.verdict | {
            "lines": list(self.lines),
            "entries": self.log.quote(self.lines),
            "steps": [step.text for step in self.steps] or list(starmap(self._in_words, self.witnesses)),
            "argument": [step.to_dict(game) for step in self.steps],
            "worlds": [
                {"state": "yes" if side.true else "no", "cells": [cell.to_dict(game) for cell in cells]}
                for side, cells in self.witnesses
            ],
        }

    def _in_words(self, side: Fact, cells: Sequence[Fact]) -> str:
        wording = wording_of(self.log)
        rows = "; ".join(f"{place}: {items}" for place, items in wording.world_rows(cells))
        return f"In this {wording.world}, which fits the log, {wording.statement(side)}. {rows}."


def explain(sheet: Sheet, place: str, item: str) -> Explanation:
    log = sheet.log
    cell = log.game.find_cell(place, item, list(sheet.cells))
    if cell not in sheet.cells:
        raise LogError(f"the sheet has no cell for {log.game.place_name(cell[0])} and {log.game.item_name(cell[1])}")
    return _explain_cell(sheet, cell)


def _explain_cell(sheet: Sheet, cell: Cell) -> Explanation:
    return _explain(sheet, Fact("holds", *cell, True), sheet.cells[cell].to_dict(), sheet.log.program)


def explain_condition(sheet: Sheet, condition: Condition) -> Explanation:
    """That it holds for some values of its variables."""
    log, cell = sheet.log, None
    with suppress(ValueError):
        cell = log.game.cell_named(parse(condition.text), list(sheet.cells))
    if cell:
        found = _explain_cell(sheet, cell)
        return replace(found, verdict={"condition": condition.text, **found.verdict})
    program = program_with(log, condition.asked())
    (odds,), _, _ = odds_of([condition.literal(program)], program, sheet.knowledge)
    fact = Fact(CONDITION, condition.text, "", True)
    return _explain(sheet, fact, {"condition": condition.text, **odds._asdict()}, program, condition)


def _explain(
    sheet: Sheet, fact: Fact, verdict: dict[str, Any], program: Program, asked: Condition | None = None
) -> Explanation:
    if verdict["state"] == "open":
        yes, no = _worlds_on_each_side(sheet, program, (asked or fact).literal(program))
        return Explanation(sheet.log, fact, verdict, witnesses=[(fact, yes), (fact.opposite(), no)])
    fact = fact._replace(true=verdict["state"] == "yes")
    return Explanation(sheet.log, fact, verdict, *Evidence(Excerpts(sheet.log, fact, asked)).plainest())


def _worlds_on_each_side(sheet: Sheet, program: Program, target: int) -> list[list[Fact]]:
    """The cells of a world where the literal is true, and of one where it is not, as alike as can readily be found."""
    facts = wording_of(sheet.log).spoken(program)
    literals = [*facts.values(), target]

    def true_in(knowledge: Knowledge | None) -> set[int]:
        assert knowledge
        columns = Evaluator(program, literals)(knowledge.columns(1))
        return {literal for literal, column in zip(literals, columns, strict=True) if column[0]}

    first, second, solver = true_in(sheet.knowledge), None, Solver(program, literals)
    # What is proved spares clingo from proving it again, which can be the hard part.
    settled = (Fact("holds", *each, mark.state == "yes") for each, mark in sheet.cells.items() if mark.state != "open")
    given = [-target if target in first else target, *(fact.literal(program) for fact in settled)]
    with suppress(OutOfBudgetError):
        second = solver.model(given, _CONFLICTS)
    for wish in [each for each in facts.values() if each in first and second is not None]:
        with suppress(OutOfBudgetError):
            if found := second if second and wish in second else solver.model([*given, wish], _CONFLICTS // 10):
                second = found
                given.append(wish)
    if second is None:
        second = true_in(reason(program, given[:1], setup=sheet.log.game.setup))
    pair = (first, second) if target in first else (second, first)
    return [[fact for fact, literal in facts.items() if literal in true] for true in pair]
