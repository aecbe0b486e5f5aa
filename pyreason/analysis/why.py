"""Why a cell is so: the entries that prove it and the argument, or for an open cell, a world on each side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyreason.analysis.argument.choosing import Proof, plainest
from pyreason.analysis.argument.claims import Fact, Step
from pyreason.analysis.evidence import Evidence
from pyreason.analysis.sheet import Mark, Sheet
from pyreason.analysis.witnesses import worlds_on_each_side
from pyreason.errors import LogError
from pyreason.games.log import Log


class Witness(NamedTuple):
    """A world that fits the log."""

    side: Fact
    cells: Sequence[Fact]
    """Those that hold in it."""


@dataclass(frozen=True, eq=False)
class Explanation:
    log: Log
    fact: Fact
    """What is proved; for an open cell, that it holds."""
    mark: Mark
    lines: Sequence[int] = ()
    """With the header they prove it, and with any one left out they do not."""
    steps: Sequence[Step] = ()
    witnesses: Sequence[Witness] = ()

    def to_dict(self) -> dict[str, Any]:
        game = self.log.game
        return self.mark.to_dict() | {
            "lines": list(self.lines),
            "entries": [{"line": line, "text": self.log.entry(line).text} for line in self.lines],
            "steps": [step.text for step in self.steps] or list(map(self._in_words, self.witnesses)),
            "argument": [step.to_dict(game) for step in self.steps],
            "worlds": [
                {"state": "yes" if side.true else "no", "cells": [cell.to_dict(game) for cell in cells]}
                for side, cells in self.witnesses
            ],
        }

    def _in_words(self, witness: Witness) -> str:
        wording = self.log.game.spec.wording(self.log)
        rows = "; ".join(f"{place}: {items}" for place, items in wording.world_rows(witness.cells))
        return f"In this {wording.world}, which fits the log, {wording.facts([witness.side])}. {rows}."


def explain(sheet: Sheet, place: str, item: str) -> Explanation:
    log = sheet.log
    cell = log.game.find_cell(place, item, list(sheet.cells))
    if cell not in sheet.cells:
        raise LogError(f"the sheet has no cell for {log.game.place_name(cell[0])} and {log.game.item_name(cell[1])}")
    mark = sheet.cells[cell]
    fact = Fact("holds", *cell, mark.state != "no")
    if mark.state == "open":
        yes, no = worlds_on_each_side(sheet, fact)
        return Explanation(log, fact, mark, witnesses=(Witness(fact, yes), Witness(fact.opposite(), no)))
    evidence = Evidence(log, fact)
    proof = plainest(Proof(evidence.lines, evidence.steps()), fact, evidence.excerpts, evidence.edits)
    return Explanation(log, fact, mark, proof.lines, proof.steps)
