"""The sheet of a plain program: its atoms by signature, and in each by their state."""

from collections.abc import Collection

from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import grouped
from pyreason.model.game import Cell
from pyreason.views.sheet import Drawing, mark_label
from pyreason.views.terminal import Lines, plural, say

_MOST_FALSE = 12
_STYLES = {"YES": "bold green", "no": "dim"}


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> Drawing:
    knowledge = sheet.knowledge
    cost = sheet.extra_fields.get("cost")
    noun = "optimal answer set" if cost else "answer set"
    if knowledge.worlds is None:
        title = f"Too many {noun}s to count. The odds are sampled, to within {knowledge.error:.1%}."
    else:
        title = f"{plural(knowledge.worlds, noun)}, told apart by the shown atoms."
    if cost:
        title += f" The cost is {' '.join(map(str, cost))}."
    rows = []
    starred = {sheet.cells[cell] for cell in changed}
    places = grouped(
        sheet.cells.values(), lambda mark: "without arguments" if mark.place.endswith("/0") else mark.place
    )
    for place, marks in places.items():
        rows += [("", "", ""), ("", place, "bold")]
        likeliest_first = sorted(marks, key=lambda mark: -round(mark.p, 9))
        for label, alike in grouped(likeliest_first, lambda mark: mark_label(mark, no="no")).items():
            atoms = " ".join(f"*{mark.item}" if mark in starred else mark.item for mark in alike)
            if label == "no" and len(alike) > _MOST_FALSE:
                atoms = f"the other {len(alike):,}"
            rows.append((f"{label:>6} ", atoms, _STYLES.get(label, "")))
    return Drawing([say(title, "bold")], [Lines(rows[1:])])
