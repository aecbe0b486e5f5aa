"""Altair charts in one theme: the sheet, and the figures that reports share. Drawing one needs no network.

A figure takes a frame of results, with a row for each mark, and keeps the order of its rows. Every column of the frame
shows in the tooltip, so put the sample size in one. `low` and `high` hold the interval.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import altair as alt
import pandas as pd
import vl_convert
from altair.utils import update_nested

from pyreason.analysis.sheet import Sheet
from pyreason.logs.names import unknown
from pyreason.views.sheet import STATES, Grid, Square, drawing_of
from pyreason.views.terminal import as_text, printable, stacked

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK, AMBER, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
INK, GREY, PALE = "#1f2328", "#6b7280", "#eef0f2"
SERIES = [BLUE, ORANGE, GREEN, PINK, AMBER, SKY, INK, "#8c6d31", "#7b4fb0", "#9ca3af"]
RISING = ["#f3f8fc", "#9cc8e6", "#3b8fc4", "#084a7a"]
DIVERGING = ["#b34a00", "#f0b27f", "#f7f7f7", "#8fbfe0", "#0b5c93"]
WIDTH = 560

_TEXT = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK, "titleFontWeight": 600}
CONFIG: dict[str, Any] = {
    "background": "white",
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None, "continuousWidth": WIDTH, "continuousHeight": 280},
    "title": {"anchor": "start", "fontSize": 14, "color": INK, "subtitleColor": GREY, "subtitleFontSize": 12},
    "axis": _TEXT | {"gridColor": PALE, "domainColor": GREY, "tickColor": GREY, "titlePadding": 8, "labelLimit": 240},
    "legend": _TEXT | {"labelLimit": 280},
    "header": _TEXT,
    "mark": {"color": BLUE},
    "text": {"color": INK},
    "range": {"category": SERIES, "heatmap": RISING, "ramp": RISING, "diverging": DIVERGING},
}


Spec = dict[str, Any]
# JupyterLab and VS Code draw this type with their own copy of Vega.
VEGA_LITE = "application/vnd.vegalite.v5+json"
_SVG_ID = re.compile(r'(id="|url\(#)((?:clip|gradient_)\d+)')


def chart_spec(chart: alt.TopLevelMixin) -> Spec:
    """The chart as Vega-Lite, with its data and our theme."""
    with alt.data_transformers.enable("default", max_rows=None), alt.theme.enable("none"):
        return themed(chart.to_dict())


def themed(spec: Spec) -> Spec:
    """The chart's own configuration overrides the theme."""
    return {**spec, "config": update_nested(CONFIG, spec.get("config", {}), copy=True)}


def chart_svg(spec: Spec) -> str:
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Vega numbers its ids through the whole process, so they would depend on what was drawn before.
    numbers: dict[str, int] = {}
    return _SVG_ID.sub(lambda match: f"{match[1]}part{numbers.setdefault(match[2], len(numbers))}", svg)


def chart_bundle(chart: alt.TopLevelMixin) -> dict[str, Any]:
    """The chart for Jupyter: live, with tooltips, where the front end has Vega, and a picture anywhere else."""
    spec = chart_spec(chart)
    return {VEGA_LITE: spec, "image/svg+xml": chart_svg(spec)}


_COLUMN_WIDTH, _ROW_HEIGHT = 64, 22  # in pixels, as are the next two
_SMALLEST_SQUARE = 40
_LETTER_WIDTH = 7
_LETTERS_A_COLUMN = 9
_LETTERS_A_LINE = 90
TOOLTIP = ("place:N", "item:N", "state:N", alt.Tooltip("p:Q", title="odds", format=".2%"))


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    drawing = drawing_of(sheet)
    summary = as_text(stacked(*drawing.summary), _LETTERS_A_LINE)
    title = alt.Title("What is where", subtitle=summary.splitlines(), offset=12)
    chart = sheet.log.game.part(draw_chart)(drawing.grids or [Grid.of(sheet.cells)])
    titled: alt.TopLevelMixin = chart.properties(title=title).configure(**CONFIG)
    return titled


def draw_chart(grids: Sequence[Grid]) -> alt.TopLevelMixin:
    """A game may have its own version of this."""
    return alt.vconcat(*map(grid_chart, grids), spacing=28) if len(grids) > 1 else grid_chart(grids[0])


def grid_chart(grid: Grid) -> alt.LayerChart:
    """A heat map, without the theme."""
    columns, rows = ({key: printable(name) for key, name in side.items()} for side in (grid.columns, grid.rows))
    tiles = [tile_of(each, column=columns[column], row=rows[row]) for (column, row), each in grid.squares.items()]
    angle = _slant(columns.values(), _LETTERS_A_COLUMN)
    plain_axis: dict[str, Any] = {"title": None, "ticks": False, "domain": False, "labelPadding": 6}
    base = alt.Chart(alt.InlineData(tiles)).encode(
        alt.X("column:N").scale(domain=[*columns.values()]).axis(orient="top", labelAngle=angle, **plain_axis),
        alt.Y("row:N").scale(domain=[*rows.values()]).axis(**plain_axis),
        tooltip=[*TOOLTIP],
    )
    odds = alt.Color("p:Q", title="Odds").scale(domain=[0, 1]).legend(format="%", gradientLength=120)
    state = alt.datum.state
    tile = base.mark_rect(stroke="white", strokeWidth=2)
    settled = alt.when(state == STATES["yes"]).then(alt.value(GREEN)).otherwise(alt.value(PALE))
    ink = alt.when(alt.datum.p > 0.55).then(alt.value("white")).when(state == STATES["no"]).then(alt.value(GREY))
    width, height = _COLUMN_WIDTH, _ROW_HEIGHT
    if grid.is_board:
        width = max(_SMALLEST_SQUARE, *(_LETTER_WIDTH * len(each["label"]) for each in tiles))
        height = min(width, 2 * _SMALLEST_SQUARE)
    layers = [
        tile.encode(odds),
        tile.encode(color=settled).transform_filter(state != STATES["open"]),
        base.mark_text(fontSize=11).encode(text="label:N", color=ink.otherwise(alt.value(INK))),
    ]
    return alt.LayerChart(layer=layers, title=grid.title, width=alt.Step(width), height=alt.Step(height))


def tile_of(square: Square, **position: object) -> dict[str, Any]:
    mark = square.mark
    texts = {"place": mark.place, "item": mark.item, "state": STATES[mark.state], "label": square.label}
    return {field: printable(text) for field, text in texts.items()} | {"p": round(mark.p, 6)} | position


Baseline = tuple[float, str]
"""A value to compare with, and what it is called."""

_INTERVAL = {"low", "high"}
_MOST_TICKS = 16


def estimates(
    frame: pd.DataFrame,
    label: str,
    value: str,
    *,
    title: str,
    format: str = ".1%",
    baseline: Baseline | None = None,
    series: str | None = None,
) -> alt.LayerChart:
    """A dot with its interval for each `label`; with `series`, several side by side. `title` names the axis."""
    base = _chart(frame, value, format, series).encode(
        alt.Y(f"{label}:N", sort=None, title=None).axis(ticks=False, domain=False, labelPadding=8)
    )
    if series:
        base = base.encode(alt.YOffset(f"{series}:N", sort=None).scale(paddingOuter=0.6))
    x = (
        alt.X(f"{value}:Q")
        .scale(zero=False, nice=True, padding=12)
        .axis(title=title, format=_trimmed(format), tickCount=8)
    )
    layers = [base.mark_circle(size=70, opacity=1).encode(x)]
    if _INTERVAL.issubset(frame):
        layers.append(base.mark_rule(strokeWidth=2, color=BLUE).encode(x="low:Q", x2="high:Q"))
    height = frame[label].nunique() * (14 + 14 * (frame[series].nunique() if series else 1))
    layers += _baseline(baseline, alt.X, y=-4, baseline="bottom")
    return alt.LayerChart(layer=layers, width=WIDTH, height=max(height, 40))


def curves(
    frame: pd.DataFrame,
    x: str,
    value: str,
    *,
    x_title: str,
    title: str,
    format: str = ".1%",
    baseline: Baseline | None = None,
    series: str | None = None,
    log: Literal["", "x", "y", "xy"] = "",
    steps: bool = False,
) -> alt.LayerChart:
    """`value` along a numeric `x`, with its interval as a band. With `steps`, a value holds until the next."""
    along = alt.X(f"{x}:Q", title=x_title).scale(
        type="log" if "x" in log else "linear", zero=False, nice=False, padding=10
    )
    axis: dict[str, Any] = {"format": ",d", "tickMinStep": 1} if frame[x].dtype.kind in "iu" else {}
    if frame[x].nunique() <= _MOST_TICKS:
        axis["values"] = sorted(frame[x].unique().tolist())
    base = _chart(frame, value, format, series).encode(along.axis(**axis))
    y = alt.Y(f"{value}:Q").axis(title=title, format=_trimmed(format), tickCount=6)
    y = y.scale(type="log" if "y" in log else "linear", zero=False, nice="y" not in log, padding=8)
    shape: Any = "step-after" if steps else "linear"
    layers = [base.mark_line(interpolate=shape).encode(y), base.mark_circle(size=36, opacity=1).encode(y)]
    if _INTERVAL.issubset(frame):
        band = base.mark_area(opacity=0.15, interpolate=shape)
        layers.insert(0, band.encode(y="low:Q", y2="high:Q", tooltip=alt.value(None)))
    layers += _baseline(baseline, alt.Y, x="width", dx=6, align="left")
    return alt.LayerChart(layer=layers, width=WIDTH, height=280)


def heat_map(
    frame: pd.DataFrame,
    x: str,
    y: str,
    value: str,
    *,
    x_title: str,
    y_title: str,
    title: str,
    format: str = ".0%",
    middle: float | None = None,
) -> alt.LayerChart:
    """`value` in a grid, printed in each cell. Given the `middle`, or baseline, the colours part there."""
    least = float(frame[value].min())
    most = float(frame[value].max())
    fill = alt.Color(f"{value}:Q", title=title).legend(format=_trimmed(format), gradientLength=120)
    dark = alt.datum[value] > least + 0.6 * (most - least)
    if middle is not None:
        reach = max(most - middle, middle - least) or 1
        # The scale is even about the middle, so one end may be no possible value. Each cell prints its own instead.
        fill = fill.scale(domain=[middle - reach, middle + reach], range="diverging").legend(None)
        dark = alt.expr.abs(alt.datum[value] - middle) > 0.75 * reach
    base = _chart(frame, value, format).encode(
        alt.X(f"{x}:N", sort=None, title=x_title).axis(labelAngle=_slant(frame[x], 11), ticks=False),
        alt.Y(f"{y}:N", sort=None, title=y_title).axis(ticks=False),
    )
    ink = alt.when(dark).then(alt.value("white")).otherwise(alt.value(INK))
    layers = [
        base.mark_rect(stroke="white", strokeWidth=2).encode(fill),
        base.mark_text(fontSize=12).encode(alt.Text(f"{value}:Q", format=format), color=ink),
    ]
    return alt.LayerChart(
        layer=layers, width=alt.Step(min(76, max(36, WIDTH // frame[x].nunique()))), height=alt.Step(32)
    )


def _chart(frame: pd.DataFrame, value: str, format: str, series: str | None = None) -> alt.Chart:
    """With a colour for each of the `series`, and every column in the tooltip."""
    if value not in frame:  # Vega would draw an empty chart
        raise unknown("column", value, frame.columns)
    tooltips = [
        alt.Tooltip(field=column, type="quantitative", format=format if column in (value, *_INTERVAL) else ",.3~f")
        if column == value or frame[column].dtype.kind in "iuf"
        else alt.Tooltip(field=column, type="nominal")
        for column in frame.columns
    ]
    chart: alt.Chart = alt.Chart(frame).encode(tooltip=tooltips)
    colour = alt.Color(f"{series}:N", title=None, sort=None)
    legend = colour.legend(orient="top", columns=4, symbolOpacity=1, symbolType="circle", offset=22)
    return chart.encode(legend) if series else chart


def _slant(headings: Iterable[object], most_letters: int) -> int:
    return -35 if any(len(str(heading)) > most_letters for heading in headings) else 0


def _trimmed(format: str) -> str:
    """Without trailing zeros: 40%, not 40.0%."""
    return re.sub(r"(?<!~)([a-z%])$", r"~\1", format)


def _baseline(baseline: Baseline | None, channel: Callable[[str], Any], /, **placing: Any) -> list[alt.Chart]:
    if baseline is None:
        return []
    base = alt.Chart(alt.InlineData([{"at": float(baseline[0]), "name": baseline[1]}])).encode(channel("at:Q"))
    return [base.mark_rule(color=GREY, strokeDash=[5, 4]), base.mark_text(color=GREY, **placing).encode(text="name:N")]
