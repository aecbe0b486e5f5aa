"""What a terminal would be shown goes in, and elements of a page come out, so that the two use the same words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.views.page import Element, element, square, squares
from pyreason.views.sheet import LEGEND, Grid
from pyreason.views.terminal import as_text, percent

_STYLES = ("bold", "dim", "red", "green", "yellow")
_SIGNS = {"yes": "✓", "no": "–"}
_COLUMN, _ROW_HEADING = 39, 76  # in pixels


@dataclass
class Layout:
    """A grid needs the `sheet` that it is of, and the `width` that it has, in pixels."""

    plain: Callable[[str], str]
    """Rewords a message for someone who has no terminal."""
    sheet: Sheet | None = None
    width: int = 360

    def elements(self, part: RenderableType) -> Iterator[Element]:
        """A blank line is an `hr`."""
        if isinstance(part, Group):
            yield from (each for inner in part.renderables for each in self.elements(inner))
        elif isinstance(part, Padding):
            yield element("div", *self.elements(part.renderable), class_=f"indent-{min(part.left // 2, 4)}")
        elif isinstance(part, Table):
            yield self._table(part)
        elif isinstance(part, Grid):
            yield from self._grid(part)
        elif isinstance(part, Text | str):
            yield from self._paragraphs(Text(part) if isinstance(part, str) else part)
        else:
            yield element("pre", as_text(part))

    def _table(self, table: Table) -> Element:
        def cells(tag: str, parts: Sequence[RenderableType]) -> Iterator[Element]:
            for column, part in zip(table.columns, parts, strict=True):
                inner = (each for each in self.elements(part) if each.tag != "hr")
                yield element(tag if part else "td", *inner, class_="label" if column.no_wrap else None)

        rows = [
            element("tr", *cells("td", row)) for row in zip(*(column.cells for column in table.columns), strict=True)
        ]
        heads = [element("tr", *cells("th", [column.header for column in table.columns]))] * table.show_header
        return element("table", *heads, *rows, role=None if heads else "presentation", class_="plain")

    def _grid(self, grid: Grid) -> Iterator[Element]:
        """Columns that do not fit go on to another table, so that nothing scrolls sideways."""
        assert self.sheet
        others = self.sheet.log.game.extra_grids if grid.cells is not self.sheet.cells else ()
        predicate = next((name for name in others if self.sheet.grid(name) == grid.cells), "holds")
        rows: dict[str, dict[str, Element]] = {}
        for cell, mark in grid.cells.items():
            row, column = (mark.place, mark.item) if grid.rows_are_places else (mark.item, mark.place)
            label, queried = _SIGNS.get(mark.state) or percent(mark.p), cell in grid.queried and mark.state == "open"
            rows.setdefault(row, {})[column] = square(
                (predicate, *cell), mark, label, ", may explain a yes" * queried, class_="queried" * queried
            )
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        tables = ceil(len(columns) / max(1, (self.width - _ROW_HEADING) // _COLUMN))
        for table in range(tables):
            shown = columns[len(columns) * table // tables : len(columns) * (table + 1) // tables]
            lines = ((name, map(row.get, shown)) for name, row in rows.items())
            yield squares("grid", shown, lines, grid.section_ends)

    def _paragraphs(self, text: Text) -> Iterator[Element]:
        if not text.plain:
            yield element("hr")
        elif not text.plain.startswith(LEGEND):  # the page has signs of its own
            styles = " ".join(style for style in _STYLES if style in str(text.style).split())
            yield element("p", self.plain(text.plain.strip("\n")), class_=styles or None)
