"""A sheet to whole worlds that fit it: every one, or a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.ask import program_with
from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import wording_of
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.terms import show
from pyreason.engine.worlds import Worlds, unpack
from pyreason.errors import LimitError
from pyreason.limits import check_size, check_whole
from pyreason.model.game import Cell

MAX_WORLDS = 100_000


class World(NamedTuple):
    cells: list[Cell]
    """Those that hold, in the order of the sheet."""
    details: list[str]
    """Its other atoms, as clingo prints them."""


@dataclass(frozen=True, eq=False)
class Selection:
    sheet: Sheet
    columns: Worlds
    worlds: Sequence[World]
    odds: Sequence[float] | None = None
    """Of each, where they are all the worlds."""

    @classmethod
    def of(cls, sheet: Sheet, columns: Worlds) -> "Selection":
        return cls(sheet, columns, _worlds_in(columns, list(sheet.cells)))

    def facts(self) -> list[list[Fact]]:
        """Of each world, those that hold in it and that the game has words for."""
        program = self.sheet.log.program
        found: list[list[Fact]] = [[] for _ in self.worlds]
        spoken = wording_of(self.sheet.log).spoken(program)
        columns = Evaluator(program, list(spoken.values()))(self.columns)
        for fact, column in zip(spoken, columns, strict=True):
            for index in np.flatnonzero(unpack(column, self.columns.size)).tolist():
                found[index].append(fact)
        return found

    def to_dict(self) -> dict[str, Any]:
        marks = self.sheet.cells
        worlds: list[dict[str, Any]] = [
            {"cells": [{"place": marks[cell].place, "item": marks[cell].item} for cell in cells], "details": [*details]}
            for cells, details in self.worlds
        ]
        for world, p in zip(worlds, self.odds or (), strict=False):
            world["p"] = p
        return {"consistent": True, "exact": self.sheet.knowledge.exact, "worlds": worlds}


def draw_worlds(sheet: Sheet, count: int, seed: int) -> Selection:
    """Drawn independently, by their odds."""
    check_whole("sample", count)
    check_whole("seed", seed, least=0)
    check_size(count, MAX_WORLDS, "worlds in a sample")
    return Selection.of(sheet, sheet.knowledge.draw(int(count), int(seed)))


def example_of(sheet: Sheet, condition: Condition | None = None, true: bool = True) -> Selection:
    """One world; with a condition that is open, one on the given side of it."""
    knowledge = sheet.knowledge
    if condition:
        program = program_with(sheet.log, condition.required(true))
        knowledge = reason(program, setup=sheet.log.game.setup) or knowledge
    return Selection.of(sheet, knowledge.draw(1))


def every_world(sheet: Sheet) -> Selection:
    """The likeliest first, and then in the order of the sheet."""
    count = sheet.knowledge.worlds
    if count is None or count > MAX_WORLDS:
        amount = "too many worlds to count" if count is None else f"{count:,} worlds"
        raise LimitError(f"there are {amount}, and the limit for a list of them is {MAX_WORLDS:,}; draw a sample")
    columns = sheet.knowledge.columns(count)
    order = {cell: index for index, cell in enumerate(sheet.cells)}
    weights = np.ones(count) if columns.weights is None else columns.weights
    worlds = _worlds_in(columns, list(order))
    odds = (weights / weights.sum()).tolist()

    def rank(at: int) -> tuple[float, list[int], list[str]]:
        return -float(f"{odds[at]:.9e}"), [order[cell] for cell in worlds[at].cells], worlds[at].details

    ranked = sorted(range(count), key=rank)
    return Selection(sheet, columns.take(np.array(ranked)), [worlds[at] for at in ranked], [odds[at] for at in ranked])


def _worlds_in(columns: Worlds, cells: Sequence[Cell]) -> list[World]:
    named = {name: cell for cell in cells if (name := show(("holds", *cell))) in columns.rows}
    worlds = [World([], []) for _ in range(columns.size)]
    for name in [*named, *sorted(columns.rows.keys() - named.keys())]:
        for index in np.flatnonzero(unpack(columns.bits[columns.rows[name]], columns.size)).tolist():
            if name in named:
                worlds[index].cells.append(named[name])
            else:
                worlds[index].details.append(name)
    return worlds
