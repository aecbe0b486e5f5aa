"""The sheet of a plain program: its atoms by signature, and in each by their state."""

from collections.abc import Collection, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.analysis.wording import grouped
from pyreason.model.game import Cell
from pyreason.views.terminal import percent, plural, say
from pyreason.views.why import labelled

_MOST_FALSE = 12


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    knowledge, starred = sheet.knowledge, {sheet.cells[cell].item for cell in changed if cell in sheet.cells}
    if knowledge.worlds is None:
        title = f"Too many answer sets to count. The odds are sampled, to within {knowledge.error:.1%}."
    else:
        title = f"{plural(knowledge.worlds, 'answer set')}, told apart by the shown atoms."
    parts: list[RenderableType] = [say(title, "bold")]
    for place, marks in grouped(sheet.cells.values(), lambda mark: mark.place).items():
        parts += [Text(), say(place, "bold"), labelled(_rows(marks, starred))]
    return Group(*parts)


def _rows(marks: Sequence[Mark], starred: Collection[str]) -> Iterator[tuple[str, RenderableType]]:
    labels = {"yes": "YES", "no": "no"}
    by_odds = grouped(sorted(marks, key=lambda mark: -round(mark.p, 9)), lambda m: labels.get(m.state) or percent(m.p))
    for label, alike in by_odds.items():
        atoms = " ".join(f"{'*' * (mark.item in starred)}{mark.item}" for mark in alike)
        if label == "no" and len(alike) > _MOST_FALSE:
            atoms = f"the other {len(alike):,}"
        yield label, say(atoms, {"YES": "bold green", "no": "dim"}.get(label, ""))
