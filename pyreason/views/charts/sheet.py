"""The sheet as a heat map."""

from collections.abc import Iterable
from typing import Any

import altair as alt

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.views.charts.theme import CONFIG, GREEN, GREY, INK, PALE
from pyreason.views.sheet import accuracy
from pyreason.views.terminal import percent, printable

_STATES = {"yes": "proved", "no": "ruled out", "open": "open"}
_COLUMN_WIDTH, _ROW_HEIGHT, _LETTERS_A_COLUMN = 64, 22, 9


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    themed: alt.TopLevelMixin = sheet.log.game.part(draw_chart)(sheet).configure(**CONFIG)
    return themed


def draw_chart(sheet: Sheet) -> alt.TopLevelMixin:
    """A heat map, without the theme. A game may have its own version of this."""
    title = alt.Title("What is where", subtitle=accuracy(sheet).plain)
    return grid_chart(sheet.cells.values()).properties(title=title)


def grid_chart(marks: Iterable[Mark], rows_are_places: bool = False) -> alt.LayerChart:
    """A row an item and a column a place, or the other way round, in the order of the marks."""
    tiles = [tile_of(mark) for mark in marks]
    row, column = ("place", "item") if rows_are_places else ("item", "place")
    crowded = any(len(tile[column]) > _LETTERS_A_COLUMN for tile in tiles)
    return tiles_chart(tiles, alt.X(f"{column}:N", sort=None), alt.Y(f"{row}:N", sort=None), -35 if crowded else 0)


def tiles_chart(tiles: list[dict[str, Any]], x: alt.X, y: alt.Y, heading_angle: int = 0) -> alt.LayerChart:
    plain_axis: dict[str, Any] = {"ticks": False, "domain": False, "labelPadding": 6}
    base = alt.Chart(alt.InlineData(tiles)).encode(
        x.title(None).axis(orient="top", labelAngle=heading_angle, **plain_axis),
        y.title(None).axis(**plain_axis),
        tooltip=["place:N", "item:N", "state:N", alt.Tooltip("p:Q", title="odds", format=".2%")],
    )
    odds = alt.Color("p:Q", title="Odds").scale(domain=[0, 1]).legend(format="%", gradientLength=120)
    state, tile = alt.datum.state, base.mark_rect(stroke="white", strokeWidth=2)
    settled = alt.when(state == _STATES["yes"]).then(alt.value(GREEN)).otherwise(alt.value(PALE))
    ink = alt.when(alt.datum.p > 0.55).then(alt.value("white")).when(state == _STATES["no"]).then(alt.value(GREY))
    return alt.LayerChart(
        layer=[
            tile.encode(odds),
            tile.encode(color=settled).transform_filter(state != _STATES["open"]),
            base.mark_text(fontSize=11).encode(text="label:N", color=ink.otherwise(alt.value(INK))),
        ],
        width=alt.Step(_COLUMN_WIDTH),
        height=alt.Step(_ROW_HEIGHT),
    )


def tile_of(mark: Mark) -> dict[str, Any]:
    label = {"yes": "YES", "no": "–"}.get(mark.state) or percent(mark.p)
    names = {"place": printable(mark.place), "item": printable(mark.item)}
    return names | {"state": _STATES[mark.state], "p": round(mark.p, 6), "label": label}
