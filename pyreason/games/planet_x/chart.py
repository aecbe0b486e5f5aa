"""The Planet X sheet as the board shows it: a wedge a sector, and a ring for each object."""

import math
import textwrap
from typing import Any

import altair as alt

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.games.planet_x.sheet import safe_theories
from pyreason.views.charts import AMBER, BLUE, GREEN, GREY, INK, ORANGE, PALE, PINK, SKY
from pyreason.views.sheet import accuracy
from pyreason.views.terminal import percent, printable

_COLOURS = {
    "asteroid": AMBER,
    "comet": SKY,
    "dwarf planet": PINK,
    "gas cloud": GREEN,
    "empty": GREY,
    "planet x": ORANGE,
}
_STATES = {"yes": "proved", "no": "ruled out", "open": "open"}
_RING, _MARGIN, _ROOM_A_LABEL = 28, 26, 30
_MOST_SOLUTIONS, _LETTERS_A_LINE = 3, 90


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    marks = list(sheet.cells.values())
    places = list(dict.fromkeys(mark.place for mark in marks))
    items = list(dict.fromkeys(mark.item for mark in marks))
    hole = max(60, round(len(places) * _ROOM_A_LABEL / math.tau))
    edge = hole + _RING * len(items)
    cells = [_cell(mark, places, edge - _RING * items.index(mark.item)) for mark in marks]
    numbers = [
        {"label": printable(place), "middle": math.tau * (at + 0.5) / len(places)} for at, place in enumerate(places)
    ]

    wedges = alt.Chart(alt.InlineData(cells)).encode(
        alt.Theta("start:Q", scale=None),
        alt.Theta2("end:Q"),
        alt.Radius("outer:Q", scale=None),
        alt.Radius2("inner:Q"),
        tooltip=["sector:N", "object:N", "state:N", alt.Tooltip("p:Q", title="odds", format=".2%")],
    )
    colours = alt.Scale(domain=list(map(printable, items)), range=[_COLOURS.get(item, BLUE) for item in items])
    legend = alt.Legend(title="From the rim inward", symbolOpacity=1)
    odds = alt.Chart(alt.InlineData(cells)).encode(
        alt.Theta("middle:Q", scale=None), alt.Radius("centre:Q", scale=None)
    )
    weight = alt.expr(f"datum.state == '{_STATES['yes']}' ? 'bold' : 'normal'")
    return alt.LayerChart(
        layer=[
            wedges.mark_arc(fill="white", stroke=PALE, strokeWidth=1.5),
            wedges.mark_arc(stroke="white", strokeWidth=1.5).encode(
                alt.Color("object:N", scale=colours, legend=legend), alt.Opacity("shade:Q", scale=None)
            ),
            odds.mark_text(fontSize=10, color=INK, fontWeight=weight).encode(text="label:N"),
            alt.Chart(alt.InlineData(numbers))
            .mark_text(fontSize=14, fontWeight="bold", radius=edge + _MARGIN / 2)
            .encode(alt.Theta("middle:Q", scale=None), text="label:N"),
        ],
        width=2 * (edge + _MARGIN),
        height=2 * (edge + _MARGIN),
        title=alt.Title("What is in each sector", subtitle=_summary(sheet)),
    )


def _cell(mark: Mark, places: list[str], outer: int) -> dict[str, Any]:
    start, width = math.tau * places.index(mark.place) / len(places), math.tau / len(places)
    return {
        "sector": printable(mark.place),
        "object": printable(mark.item),
        "state": _STATES[mark.state],
        "p": round(mark.p, 6),
        "label": {"yes": "YES", "no": ""}.get(mark.state, percent(mark.p)),
        "shade": round(0.12 + 0.73 * mark.p, 3) if mark.p else 0,
        **{name: round(start + part * width, 4) for name, part in (("start", 0), ("middle", 0.5), ("end", 1))},
        **{"outer": outer, "centre": outer - _RING / 2, "inner": outer - _RING},
    }


def _summary(sheet: Sheet) -> list[str]:
    solved = sheet.secrets.number == 1
    lines = [f"{accuracy(sheet, 'map').plain} A blank is ruled out."]
    for name, p in sheet.solutions(_MOST_SOLUTIONS):
        lines.append(f"Planet X is in {name}." if solved else f"{percent(p)}: Planet X is in {name}.")
    if safe := ", ".join(f"{mark.place} {mark.item}" for mark in safe_theories(sheet)):
        lines += textwrap.wrap(f"Safe theories: {safe}.", _LETTERS_A_LINE)
    return list(map(printable, lines))
