"""Altair charts in one theme: the sheet, and the figures that reports share. Drawing one needs no network.

A figure takes a frame of results, with a row for each mark, and keeps the order of its rows. Every column of the frame
shows in the tooltip, so put the sample size in one. `low` and `high` hold the interval.
"""

import re
from collections.abc import Sequence
from typing import Any, Literal

import altair as alt
import pandas as pd
import vl_convert
from altair.utils import update_nested

from pyreason.analysis.sheet import Sheet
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
    """The chart as Vega-Lite, with its data and our theme. The chart's own configuration overrides the theme."""
    with alt.data_transformers.enable("default", max_rows=None), alt.theme.enable("none"):
        spec = chart.to_dict()
    return spec | {"config": update_nested(CONFIG, spec.get("config", {}), copy=True)}


def chart_svg(spec: Spec) -> str:
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Vega numbers its ids through the whole process, so they would depend on what was drawn before.
    numbers: dict[str, int] = {}
    return _SVG_ID.sub(lambda match: f"{match[1]}part{numbers.setdefault(match[2], len(numbers))}", svg)


def chart_bundle(chart: alt.TopLevelMixin) -> dict[str, Any]:
    """The chart for Jupyter: live, with tooltips, where the front end has Vega, and a picture anywhere else."""
    spec = chart_spec(chart)
    return {VEGA_LITE: spec, "image/svg+xml": chart_svg(spec)}


_COLUMN_WIDTH, _ROW_HEIGHT, _LETTERS_A_COLUMN = 64, 22, 9
_SMALLEST_SQUARE, _A_LETTER, _LETTERS_A_LINE = 40, 7, 90
TOOLTIP = ("place:N", "item:N", "state:N", alt.Tooltip("p:Q", title="odds", format=".2%"))


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    drawing = drawing_of(sheet)
    title = alt.Title("What is where", subtitle=as_text(stacked(*drawing.summary), _LETTERS_A_LINE).splitlines())
    chart = sheet.log.game.part(draw_chart)(drawing.grids or [Grid.of(sheet.cells)])
    themed: alt.TopLevelMixin = chart.properties(title=title).configure(**CONFIG)
    return themed


def draw_chart(grids: Sequence[Grid]) -> alt.TopLevelMixin:
    """A game may have its own version of this."""
    return alt.vconcat(*map(grid_chart, grids), spacing=28) if grids[1:] else grid_chart(grids[0])


def grid_chart(grid: Grid) -> alt.LayerChart:
    """A heat map, without the theme."""
    columns, rows = ({key: printable(name) for key, name in side.items()} for side in (grid.columns, grid.rows))
    tiles = [tile_of(each, column=columns[column], row=rows[row]) for (column, row), each in grid.squares.items()]
    angle = -35 * any(len(name) > _LETTERS_A_COLUMN for name in columns.values())
    plain_axis: dict[str, Any] = {"title": None, "ticks": False, "domain": False, "labelPadding": 6}
    base = alt.Chart(alt.InlineData(tiles)).encode(
        alt.X("column:N").scale(domain=[*columns.values()]).axis(orient="top", labelAngle=angle, **plain_axis),
        alt.Y("row:N").scale(domain=[*rows.values()]).axis(**plain_axis),
        tooltip=[*TOOLTIP],
    )
    odds = alt.Color("p:Q", title="Odds").scale(domain=[0, 1]).legend(format="%", gradientLength=120)
    state, tile = alt.datum.state, base.mark_rect(stroke="white", strokeWidth=2)
    settled = alt.when(state == STATES["yes"]).then(alt.value(GREEN)).otherwise(alt.value(PALE))
    ink = alt.when(alt.datum.p > 0.55).then(alt.value("white")).when(state == STATES["no"]).then(alt.value(GREY))
    width, height = _COLUMN_WIDTH, _ROW_HEIGHT
    if grid.is_board:
        width = max(_SMALLEST_SQUARE, *(_A_LETTER * len(each["label"]) for each in tiles))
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
    scale, axis = alt.Scale(zero=False, nice=True, padding=12), alt.Axis(format=_tick_format(format), tickCount=8)
    base = alt.Chart(frame).encode(
        alt.Y(f"{label}:N", sort=_order(frame, label), title=None).axis(ticks=False, domain=False, labelPadding=8),
        tooltip=_tooltips(frame, value, format),
    )
    if series:
        offset = alt.YOffset(f"{series}:N", sort=_order(frame, series)).scale(paddingOuter=0.6)
        base = base.encode(_colours(frame, series), offset)
    layers = [base.mark_circle(size=70, opacity=1).encode(alt.X(f"{value}:Q", title=title, scale=scale, axis=axis))]
    if _INTERVAL.issubset(frame):
        layers.append(base.mark_rule(strokeWidth=2, color=BLUE).encode(alt.X("low:Q", title=title), alt.X2("high:Q")))
    rows = frame[label].nunique() * (14 + 14 * (frame[series].nunique() if series else 1))
    return alt.LayerChart(layer=[*layers, *_baseline(baseline, "x", title)], width=WIDTH, height=max(rows, 40))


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
    xs = sorted(frame[x].unique().tolist())
    ticks: dict[str, Any] = {"values": xs} if len(xs) <= 16 else {}
    whole: dict[str, Any] = {"format": ",d", "tickMinStep": 1} if pd.api.types.is_integer_dtype(frame[x]) else {}
    base = alt.Chart(frame).encode(
        alt.X(f"{x}:Q", title=x_title, scale=_scale("x" in log, nice=False, padding=10)).axis(**ticks, **whole),
        tooltip=_tooltips(frame, value, format),
    )
    if series:
        base = base.encode(_colours(frame, series))
    y = alt.Y(f"{value}:Q", title=title, scale=_scale("y" in log, nice="y" not in log, padding=8)).axis(
        format=_tick_format(format), tickCount=6
    )
    shape: Any = "step-after" if steps else "linear"
    layers = [base.mark_line(interpolate=shape).encode(y), base.mark_circle(size=36, opacity=1).encode(y)]
    if _INTERVAL.issubset(frame):
        band = base.mark_area(opacity=0.15, interpolate=shape)
        layers.insert(0, band.encode(alt.Y("low:Q", title=title), alt.Y2("high:Q"), tooltip=alt.value(None)))
    return alt.LayerChart(layer=[*layers, *_baseline(baseline, "y", title)], width=WIDTH, height=280)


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
    least, most = float(frame[value].min()), float(frame[value].max())
    legend: alt.Legend | None = alt.Legend(format=_tick_format(format), gradientLength=120)
    if middle is None:
        scale, dark = alt.Scale(), alt.datum[value] > least + 0.6 * (most - least)
    else:
        reach = max(most - middle, middle - least) or 1
        # The scale is even about the middle, so one end may be no possible value. Each cell prints its own instead.
        scale, legend = alt.Scale(domain=[middle - reach, middle + reach], range="diverging"), None
        dark = alt.expr.abs(alt.datum[value] - middle) > 0.75 * reach
    crowded = max(len(str(name)) for name in frame[x]) > 11
    base = alt.Chart(frame).encode(
        alt.X(f"{x}:N", sort=_order(frame, x), title=x_title).axis(labelAngle=-35 if crowded else 0, ticks=False),
        alt.Y(f"{y}:N", sort=_order(frame, y), title=y_title).axis(ticks=False),
        tooltip=_tooltips(frame, value, format),
    )
    fill = alt.Color(f"{value}:Q", title=title, scale=scale, legend=legend)
    ink = alt.when(dark).then(alt.value("white")).otherwise(alt.value(INK))
    return alt.LayerChart(
        layer=[
            base.mark_rect(stroke="white", strokeWidth=2).encode(fill),
            base.mark_text(fontSize=12).encode(alt.Text(f"{value}:Q", format=format), color=ink),
        ],
        width=alt.Step(min(76, max(36, WIDTH // frame[x].nunique()))),
        height=alt.Step(32),
    )


def _order(frame: pd.DataFrame, column: str) -> list[Any]:
    return list(dict.fromkeys(frame[column].tolist()))


def _colours(frame: pd.DataFrame, series: str) -> alt.Color:
    legend = alt.Legend(orient="top", columns=4, symbolOpacity=1, symbolType="circle", offset=22)
    return alt.Color(f"{series}:N", title=None, scale=alt.Scale(domain=_order(frame, series)), legend=legend)


def _scale(log: bool, **settings: Any) -> alt.Scale:
    return alt.Scale(type="log", **settings) if log else alt.Scale(zero=False, **settings)


def _tick_format(format: str) -> str:
    """Without trailing zeros: 40%, not 40.0%."""
    return format if "~" in format or not format[-1:].strip("0123456789,") else f"{format[:-1]}~{format[-1]}"


def _tooltips(frame: pd.DataFrame, value: str, format: str) -> list[alt.Tooltip]:
    def tooltip(column: str) -> alt.Tooltip:
        if column in (value, *_INTERVAL):
            return alt.Tooltip(field=column, type="quantitative", format=format)
        if frame[column].dtype.kind in "iuf":
            return alt.Tooltip(field=column, type="quantitative", format=",.3~f")
        return alt.Tooltip(field=column, type="nominal")

    return [tooltip(column) for column in frame.columns]


def _baseline(baseline: Baseline | None, channel: Literal["x", "y"], title: str) -> list[alt.Chart]:
    if baseline is None:
        return []
    base = alt.Chart(alt.InlineData([{"at": float(baseline[0]), "name": baseline[1]}]))
    if channel == "x":
        base = base.encode(alt.X("at:Q", title=title))
        text = base.mark_text(color=GREY, y=-4, baseline="bottom")
    else:
        base = base.encode(alt.Y("at:Q", title=title))
        text = base.mark_text(color=GREY, x="width", dx=6, align="left")
    return [base.mark_rule(color=GREY, strokeDash=[5, 4]), text.encode(text="name:N")]
