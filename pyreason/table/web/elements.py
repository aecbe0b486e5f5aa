"""What a terminal would be shown goes in, and elements of a page come out, so that the two use the same words."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from rich.console import Group
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import show
from pyreason.model.game import Cell
from pyreason.views.page import Element, Part, Square, Squares, element
from pyreason.views.sheet import LEGEND, Grid
from pyreason.views.terminal import as_text, percent

_STYLES = ("bold", "dim", "red", "green", "yellow")
_STATES = {"yes": "proved", "no": "ruled out"}
_SIGNS = {"yes": "✓", "no": "–"}
# In pixels. A board is kept whole down to smaller squares, since its moves have buttons of their own.
_COLUMN, _ROW_HEADING, _BOARD_COLUMN, _BOARD_HEADING = 39, 76, 30, 24


@dataclass
class Layout:
    """A grid needs the `sheet` that it is of, and the `width` that it has, in pixels."""

    sheet: Sheet | None = None
    width: int = 360

    def elements(self, part: Part) -> Iterator[Element]:
        """A blank line is an `hr`."""
        if isinstance(part, Element):
            yield part
        elif isinstance(part, Group):
            yield from (each for inner in part.renderables for each in self.elements(inner))
        elif isinstance(part, Padding):
            yield element("div", *self.elements(part.renderable), class_=f"indent-{min(part.left // 2, 4)}")
        elif isinstance(part, Table):
            yield self._table(part)
        elif isinstance(part, Grid):
            yield from self._grid(part)
        elif isinstance(part, Squares):
            yield from self._squares(part, "board", (self.width - _BOARD_HEADING) // _BOARD_COLUMN)
        elif isinstance(part, Text | str):
            yield from _paragraphs(Text(part) if isinstance(part, str) else part)
        else:
            yield element("pre", as_text(part))

    def _table(self, table: Table) -> Element:
        def cells(tag: str, parts: Sequence[Part]) -> Iterator[Element]:
            for column, part in zip(table.columns, parts, strict=True):
                inner = (each for each in self.elements(part) if each.tag != "hr")
                yield element(tag if part else "td", *inner, class_="label" if column.no_wrap else None)

        rows = [
            element("tr", *cells("td", row)) for row in zip(*(column.cells for column in table.columns), strict=True)
        ]
        heads = [element("tr", *cells("th", [column.header for column in table.columns]))] * table.show_header
        return element("table", *heads, *rows, role=None if heads else "presentation", class_="plain")

    def _grid(self, grid: Grid) -> Iterator[Element]:
        rows: dict[str, int] = {}
        columns: dict[str, int] = {}
        squares = {}
        for cell, mark in grid.cells.items():
            row, column = (mark.place, mark.item) if grid.rows_are_places else (mark.item, mark.place)
            label = _SIGNS.get(mark.state) or "?" * (cell in grid.queried) + percent(mark.p)
            squares[rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns))] = Square(
                cell, mark, label
            )
        at_once = (self.width - _ROW_HEADING) // _COLUMN
        whole = Squares(list(columns), list(rows), squares)
        yield from self._squares(whole, "grid", at_once, self._predicate_of(grid.cells), grid.section_ends)

    def _predicate_of(self, cells: Mapping[Cell, object]) -> str:
        assert self.sheet
        others = self.sheet.log.game.extra_grids if cells is not self.sheet.cells else ()
        return next((name for name in others if self.sheet.grid(name) == cells), "holds")

    def _squares(
        self, squares: Squares, style: str, at_once: int, predicate: str = "holds", section_ends: Collection[str] = ()
    ) -> Iterator[Element]:
        """Columns that do not fit go on to another table, so that nothing scrolls sideways."""
        count = len(squares.columns)
        tables = ceil(count / max(1, at_once))
        for table in range(tables):
            shown = range(count * table // tables, count * (table + 1) // tables)
            heads = (element("th", element("span", squares.columns[column]), scope="col") for column in shown)
            rows = (
                element(
                    "tr",
                    element("th", name, scope="row"),
                    *(_cell(squares.at.get((row, column)), predicate) for column in shown),
                    class_="section-end" if name in section_ends else None,
                )
                for row, name in enumerate(squares.rows)
            )
            head = element("thead", element("tr", element("td"), *heads))
            yield element("table", head, element("tbody", *rows), class_=style)


def _cell(square: Square | None, predicate: str) -> Element:
    if square is None:
        return element("td")
    cell, mark, label, move = square
    verdict = _STATES.get(mark.state) or percent(mark.p) + ", may explain a yes" * label.startswith("?")
    told = f"; {label}" if label.lstrip("?") not in (*_SIGNS.values(), "-", "YES", percent(mark.p)) else ""
    button = element(
        "button",
        {"-": _SIGNS["no"], "YES": _SIGNS["yes"]}.get(label, label.lstrip("?")),
        class_="queried" if label.startswith("?") else None,
        aria_label=f"{mark.place}, {mark.item}: {verdict}{told}",
        tabindex=-1,
        data_cell=show((predicate, *cell)),
        data_state=mark.state,
        data_p=round(mark.p, 2),
        data_move=move,
    )
    return element("td", button)


def _paragraphs(text: Text) -> Iterator[Element]:
    if not text.plain:
        yield element("hr")
    elif not text.plain.startswith(LEGEND):  # the page has signs of its own
        styles = " ".join(style for style in _STYLES if style in str(text.style).split())
        yield element("p", text.plain.strip("\n"), class_=styles or None)
