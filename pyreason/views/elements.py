"""What a terminal would be shown, as the elements of a page, so that the two use the same words."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.protocol import rich_cast
from rich.table import Table
from rich.text import Text

from pyreason.engine.terms import show
from pyreason.views.sheet import Grid, Square, mark_label
from pyreason.views.terminal import as_text

_COLUMN, _ROW_HEADING = 39, 76  # in pixels


class Element(NamedTuple):
    """Of HTML or SVG. A child that is a string is only ever text."""

    tag: str
    attributes: Mapping[str, object]
    children: Sequence["Element | str"]


def element(tag: str, *children: Element | str, **attributes: object) -> Element:
    """`aria_label` is `aria-label`, and `class_` is `class`. An attribute that is None is left out."""
    named = {name.strip("_").replace("_", "-"): value for name, value in attributes.items() if value is not None}
    return Element(tag, named, children)


@dataclass
class Layout:
    reword: Callable[[str], str]
    """Makes a message fit for someone who has no terminal."""
    width: int
    """In pixels."""
    moves: Collection[str] = ()
    """The squares of a board that have these names can be played."""

    def elements(self, *parts: RenderableType) -> list[Element]:
        return [each for part in parts for each in self._elements(rich_cast(part))]

    def _elements(self, part: RenderableType) -> Iterator[Element]:
        match part:
            case Group():
                yield from self.elements(*part.renderables)
            case Padding():
                yield element("div", *self.elements(part.renderable), class_=f"indent-{min(part.left // 2, 4)}")
            case Table():
                yield self._table(part)
            case Grid():
                yield from self._grid(part)
            case Text() | str():
                text = self.reword(str(part).strip("\n"))
                yield element("p", text, class_=getattr(part, "style", None)) if text else element("hr")
            case _:
                yield element("pre", as_text(part))

    def _table(self, table: Table) -> Element:
        styles = ["label" if column.no_wrap else None for column in table.columns]

        def row(tag: str, parts: Iterable[RenderableType]) -> Element:
            cells = (
                element(tag, *self.elements(part), class_=style) if part else element("td")
                for style, part in zip(styles, parts, strict=True)
            )
            return element("tr", *cells)

        heads = [row("th", (column.header for column in table.columns))] if table.show_header else []
        rows = (row("td", parts) for parts in zip(*(column.cells for column in table.columns), strict=True))
        return element("table", *heads, *rows, role=None if heads else "presentation", class_="plain")

    def _grid(self, grid: Grid) -> Iterator[Element]:
        """A board is scaled to fit. Other columns that do not fit go on to another table, so that nothing scrolls."""
        if grid.title:
            yield element("p", grid.title, class_="bold")
        columns = list(grid.columns)
        tables = 1 if grid.is_board else ceil(len(columns) / max(1, (self.width - _ROW_HEADING) // _COLUMN))
        for table in range(tables):
            shown = columns[len(columns) * table // tables : len(columns) * (table + 1) // tables]
            heads = element("tr", element("td"), *(element("th", grid.columns[each], scope="col") for each in shown))
            rows = (
                element(
                    "tr",
                    element("th", name, scope="row"),
                    *(element("td", self._button(grid.squares.get((column, row)), grid)) for column in shown),
                    class_="section-end" if name in grid.section_ends else "",
                )
                for row, name in grid.rows.items()
            )
            style = "board" if grid.is_board else "grid"
            yield element("table", element("thead", heads), element("tbody", *rows), class_=style)
        items = {square.mark.item for square in grid.squares.values()}
        if grid.is_board and len(items) == 1:
            yield element("p", f"The odds of: {items.pop()}", class_="dim")

    def _button(self, square: Square | None, grid: Grid) -> Element | str:
        if square is None:
            return ""
        mark = square.mark
        note = {"queried": ", may explain a yes", "played": f"; {square.label}"}.get(square.kind, "")
        return element(
            "button",
            square.sign,
            aria_label=f"{mark.place}, {mark.item}: {mark_label(mark, 'proved', 'ruled out')}{note}",
            tabindex=-1,
            class_=f"{square.kind} short" if len(square.sign) < 3 else square.kind,
            data_key=show(square.atom),
            data_state=mark.state,
            data_p=round(mark.p, 2),
            data_sign=square.sign,
            data_move=mark.place if grid.is_board and mark.place in self.moves else None,
        )
