"""The sheet of a plain program: its atoms by signature, and in each by their state."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.text import Text

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.analysis.wording import grouped
from pyreason.model.game import Cell
from pyreason.views.terminal import percent, plural, printable, say

_MOST_FALSE = 12
_LABELS = {"yes": "YES", "no": "no"}
_STYLES = {"YES": "bold green", "no": "dim"}
_INDENT = 7


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    knowledge, cost = sheet.knowledge, sheet.extra_fields.get("cost")
    noun = "optimal answer set" if cost else "answer set"
    if knowledge.worlds is None:
        title = f"Too many {noun}s to count. The odds are sampled, to within {knowledge.error:.1%}."
    else:
        title = f"{plural(knowledge.worlds, noun)}, told apart by the shown atoms."
    if cost:
        title += f" The cost is {' '.join(map(str, cost))}."
    starred = {sheet.cells[cell].item for cell in changed if cell in sheet.cells}
    return Group(say(title, "bold"), _Atoms(list(sheet.cells.values()), starred))


@dataclass
class _Atoms:
    """A program may show thousands of predicates, and a table for each would take longer than solving it."""

    marks: Sequence[Mark]
    starred: Collection[str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        width, style = max(1, options.max_width - _INDENT), console.get_style
        places = grouped(self.marks, lambda mark: "without arguments" if mark.place.endswith("/0") else mark.place)
        for place, marks in places.items():
            yield from (Segment.line(), Segment(place, style("bold")), Segment.line())
            for label, atoms in self._rows(marks):
                lines = [atoms] if cell_len(atoms) <= width else map(str, Text(atoms).wrap(console, width))
                for number, line in enumerate(lines):
                    yield Segment(f"{'' if number else label:>{_INDENT - 1}} ", style("dim"))
                    yield from (Segment(line.rstrip(), style(_STYLES.get(label, "none"))), Segment.line())

    def _rows(self, marks: Sequence[Mark]) -> Iterator[tuple[str, str]]:
        likeliest_first = sorted(marks, key=lambda mark: -round(mark.p, 9))
        for label, alike in grouped(likeliest_first, lambda mark: _LABELS.get(mark.state) or percent(mark.p)).items():
            if label == "no" and len(alike) > _MOST_FALSE:
                yield label, f"the other {len(alike):,}"
            else:
                yield label, printable(" ".join("*" * (mark.item in self.starred) + mark.item for mark in alike))
