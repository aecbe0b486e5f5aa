"""The Planet X sheet as the board shows it: a wedge for each sector, and a ring for each object."""

import math
from collections.abc import Sequence

import altair as alt

from pyreason.views.charts import AMBER, BLUE, GREEN, GREY, ORANGE, PALE, PINK, SKY, TOOLTIP, tile_of
from pyreason.views.sheet import Grid
from pyreason.views.terminal import printable

_COLOURS = [AMBER, SKY, PINK, GREEN, GREY, ORANGE, BLUE]
"""In the order of the sheet's objects. The last is for one that a house rule adds."""
_RING = 28
_ROOM_A_LABEL = 30


def ring_chart(grids: Sequence[Grid]) -> alt.TopLevelMixin:
    sectors = list(grids[0].rows)
    objects = list(grids[0].columns)
    names = list(map(printable, grids[0].columns.values()))
    wedge = math.tau / len(sectors)
    edge = max(60, round(_ROOM_A_LABEL / wedge)) + _RING * len(objects)
    tiles = [
        tile_of(
            square,
            angle=round(wedge * (sectors.index(sector) + 0.5), 4),
            radius=edge - _RING * (objects.index(item) + 0.5),
        )
        for (item, sector), square in grids[0].squares.items()
    ]
    centres = alt.Chart(alt.InlineData(tiles)).encode(
        alt.Theta("angle:Q", scale=None), alt.Radius("radius:Q", scale=None), tooltip=[*TOOLTIP]
    )
    wedges = centres.encode(theta2="angle:Q", radius2="radius:Q").mark_arc(
        thetaOffset=-wedge / 2, theta2Offset=wedge / 2, radiusOffset=_RING / 2, radius2Offset=-_RING / 2, stroke=PALE
    )
    colour = alt.Color("item:N").scale(domain=names, range=_COLOURS)
    shade = alt.FillOpacity("p:Q", legend=None).scale(type="sqrt", domain=[0, 1], range=[0, 0.85])
    return alt.LayerChart(
        layer=[
            wedges.encode(colour.legend(title="From the rim inward"), shade),
            centres.mark_text(fontSize=10).encode(text="label:N").transform_filter(alt.datum.p > 0),
            centres.mark_text(fontSize=14, fontWeight="bold", radiusOffset=_RING)
            .encode(text="place:N")
            .transform_filter(alt.datum.item == names[0]),
        ],
        width=2 * (edge + _RING),
        height=2 * (edge + _RING),
    )
