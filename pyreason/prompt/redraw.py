"""The sheet after a change, with the news last, where a short terminal still shows it."""

from rich.console import Group, RenderableType

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.sheet import Sheet
from pyreason.views.sheet import changed_cells, render_sheet
from pyreason.views.terminal import plural, say

_MOST_NAMED = 6


def render_redraw(sheet: Sheet, before: Sheet | None) -> RenderableType:
    if before is None or before.log is sheet.log:
        return render_sheet(sheet)
    return Group(render_sheet(sheet, before), say(_news(sheet, before), "bold"))


def _news(sheet: Sheet, before: Sheet) -> str:
    changed, wording = changed_cells(before, sheet), sheet.log.game.spec.wording(sheet.log)
    cells = {
        state: [cell for cell, mark in sheet.cells.items() if cell in changed and mark.state == state]
        for state in ("yes", "no", "open")
    }
    news = []
    if proved := [Fact("holds", *cell, True) for cell in cells["yes"]]:
        news.append(wording.facts(proved) if len(proved) <= _MOST_NAMED else f"{len(proved)} cells proved")
    if cells["no"]:
        news.append(f"{plural(len(cells['no']), 'cell')} ruled out")
    if cells["open"]:
        news.append(f"{plural(len(cells['open']), 'cell')} open again")
    if sheet.secrets.number == 1:
        news.append(f"solved: {sheet.solutions(1)[0][0]}")
    return wording.sentences(*news or ["no cell has changed its state"])
