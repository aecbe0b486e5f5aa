"""What a Clue sheet says beyond its cells."""

from collections import defaultdict
from typing import Any

from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import Term
from pyreason.model.game import Cell


def findings(sheet: Sheet) -> dict[str, Any]:
    marks = [sheet.cells[cell] for cell in unexplained(sheet)]
    return {"unexplained": [{"place": mark.place, "item": mark.item} for mark in marks]}


def unexplained(sheet: Sheet) -> list[Cell]:
    """The open cells that a yes may be about, where none of its cards is proved to be the player's."""
    yeses: defaultdict[tuple[Term, Term], list[Cell]] = defaultdict(list)
    for step, player, card in sheet.knowledge.program.facts("yes_may_be_about", 3):
        if (player, card) in sheet.cells:
            yeses[step, player].append((player, card))
    states = {cell: mark.state for cell, mark in sheet.cells.items()}
    named = {cell for cells in yeses.values() if "yes" not in map(states.get, cells) for cell in cells}
    return [cell for cell, state in states.items() if state == "open" and cell in named]
