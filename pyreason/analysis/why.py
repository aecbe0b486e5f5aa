"""Why a cell or a condition is so: the entries that prove it and the argument, or else a world on each side."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from pyreason.analysis.argument.claims import CONDITION, ArgumentStep, Fact
from pyreason.analysis.ask import odds_that, program_with
from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.evidence import Evidence
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.sheet import Sheet, cells_of, sheet_of
from pyreason.analysis.wording import wording_of
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import parse
from pyreason.errors import LogError
from pyreason.model.log import Log

_CONFLICTS = 500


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
                {"state": side.state, "cells": [cell.to_dict(game) for cell in cells]} for side, cells in self.witnesses
            ],
        }

    def _in_words(self, side: Fact, cells: Sequence[Fact]) -> str:
        wording = wording_of(self.log)
        rows = "; ".join(f"{place}: {items}" for place, items in wording.world_rows(cells))
        return f"In this {wording.world}, which fits the log, {wording.statement(side)}. {rows}."


def explain(log: Log, place: str, item: str) -> Explanation | Conflict:
    game = log.game
    cells = cells_of(game, log.program)
    try:
        cell = game.find_cell(place, item, cells)
        if cell not in cells:
            raise LogError(f"the sheet has no cell for {game.place_name(cell[0])} and {game.item_name(cell[1])}")
    except LogError:
        if sheet_of(log):
            raise
        return conflict_of(log)  # the grounder stops at a clash that it sees, so cells may be missing
    return _explain(log, Fact("holds", *cell, True), {})


def explain_condition(log: Log, condition: Condition) -> Explanation | Conflict:
    """That it holds for some values of its variables."""
    cell = None
    grid = "holds"
    asked = {"condition": condition.text}
    with suppress(ValueError):
        atom = parse(condition.text)
        if isinstance(atom, tuple) and atom[0] in log.game.extra_grids:
            grid = atom[0]
            atom = ("holds", *atom[1:])
        cell = log.game.cell_named(atom, cells_of(log.game, log.program))
    if cell:
        return _explain(log, Fact(grid, *cell, True), asked)
    return _explain(log, Fact(CONDITION, condition.text, condition.atom, True), asked, condition)


def _explain(log: Log, fact: Fact, asked: dict[str, Any], condition: Condition | None = None) -> Explanation | Conflict:
    program = program_with(log, condition.asked()) if condition else log.program
    if not condition:
        asked |= {"place": log.game.place_name(fact.place), "item": log.game.item_name(fact.item)}
    literal = fact.literal(program)
    if (true := _settled(program, literal)) is None:
        if not (sheet := sheet_of(log)):
            return conflict_of(log)
        odds = odds_that(sheet, condition)[0] if condition else sheet.grid(fact.grid)[fact.place, fact.item]
        if odds.state == "open":
            witnesses = zip((fact, fact.opposite()), _worlds_on_each_side(sheet, program, literal), strict=True)
            return Explanation(log, fact, asked | {"state": "open", "p": odds.p}, witnesses=list(witnesses))
        true = odds.state == "yes"
    fact = fact._replace(true=true)
    lines, steps = Evidence(Excerpts(log, fact, condition)).plainest()
    return Explanation(log, fact, asked | {"state": fact.state, "p": float(true)}, lines, steps)


def _settled(program: Program, literal: int) -> bool | None:
    """Its value, if clingo soon proves that it has just one. Then the worlds need not be counted."""
    with suppress(OutOfBudgetError):
        solver = Prover(program).solver
        can_hold = solver.satisfiable([literal], _CONFLICTS)
        if can_hold != solver.satisfiable([-literal], _CONFLICTS):
            return can_hold
    return None


def _worlds_on_each_side(sheet: Sheet, program: Program, target: int) -> list[list[Fact]]:
    """The cells of a world where the literal is true, and of one where it is not, as alike as can readily be found."""
    facts = wording_of(sheet.log).spoken(program)
    literals = [*facts.values(), target]

    def true_in(knowledge: Knowledge | None) -> set[int]:
        assert knowledge
        columns = Evaluator(program, literals)(knowledge.columns(1))
        return {literal for literal, column in zip(literals, columns, strict=True) if column[0]}

    first = true_in(sheet.knowledge)
    solver = Solver(program, literals)
    # What is proved spares clingo from proving it again, which can be the hard part.
    settled = (Fact("holds", *each, mark.state == "yes") for each, mark in sheet.cells.items() if mark.state != "open")
    given = [-target if target in first else target, *(fact.literal(program) for fact in settled)]
    try:
        second = solver.model(given, 10 * _CONFLICTS) or set()
    except OutOfBudgetError:
        second = true_in(reason(program, given[:1], setup=sheet.log.game.setup))
    for wish in filter(first.__contains__, facts.values()):
        with suppress(OutOfBudgetError):
            if wish not in second:
                second = solver.model([*given, wish], _CONFLICTS) or second
        if wish in second:
            given.append(wish)
    pair = (first, second) if target in first else (second, first)
    return [[fact for fact, literal in facts.items() if literal in true] for true in pair]
