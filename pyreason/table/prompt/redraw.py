"""The sheet after a change, with the news last, where a short terminal still shows it."""

from collections.abc import Sequence

from rich.console import Console, Group, RenderableType
from rich.text import Text

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import Wording
from pyreason.views.page import page_of
from pyreason.views.sheet import changed_cells, render_sheet
from pyreason.views.terminal import percent, plural, say

_MOST_NAMED = 6


def render_redraw(
    sheet: Sheet, before: Sheet | None, notes: Sequence[Text] = (), fit: Console | None = None
) -> RenderableType:
    """Given a terminal to `fit`, a sheet that would scroll gives way to the game's short one and one line of news."""
    before = before if before and before.log is not sheet.log else None
    news = [say(_news(sheet, before), "bold")] if before else []
    whole = Group(render_sheet(sheet, before), *news, *notes)
    if fit is None or len(fit.render_lines(whole, pad=False)) < fit.height:
        return whole
    changed = changed_cells(before, sheet) if before else set()
    if (short := page_of(sheet.log).short_sheet(sheet, changed, fit.width)) is None:
        return whole
    ((solution, p),) = sheet.solutions(1)
    if sheet.secrets.number != 1:
        news.append(say(f"Likeliest: {solution} ({percent(p)})."))
    line = Text(" ").join([*notes, *(news or [say(f"Solved: {solution}.", "bold")])])
    line.truncate(fit.width, overflow="ellipsis")
    return Group(short, line)


def _news(sheet: Sheet, before: Sheet) -> str:
    changed, wording = changed_cells(before, sheet), sheet.log.game.part(Wording)(sheet.log)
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
