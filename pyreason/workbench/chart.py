"""Two sheets side by side, before an edit of the rules and after."""

from collections.abc import Sequence

import altair as alt

from pyreason.analysis.sheet import Sheet
from pyreason.views.charts import ORANGE, grid_chart
from pyreason.views.terminal import printable
from pyreason.workbench.diff import CellChange
from pyreason.workbench.view import size_of

_COLUMN_WIDTH = 46


def side_by_side(before: Sheet, after: Sheet, changes: Sequence[CellChange]) -> alt.HConcatChart:
    """The cells whose state changed are framed."""
    framed = [{"place": printable(each.place), "item": printable(each.item)} for each in changes if each.of_state]
    places, items = ({cell[side] for cell in before.cells} for side in (0, 1))
    rows_are_places = len(places) > len(items)  # the narrower way round
    row, column = ("place", "item") if rows_are_places else ("item", "place")
    frames = (
        alt.Chart(alt.InlineData(framed))
        .mark_rect(filled=False, stroke=ORANGE, strokeWidth=2)
        .encode(alt.X(f"{column}:N", sort=None), alt.Y(f"{row}:N", sort=None))
    )
    panels = [
        (grid_chart(sheet.cells.values(), rows_are_places) + frames).properties(
            title=alt.Title(title, subtitle=size_of(sheet)), width=alt.Step(_COLUMN_WIDTH)
        )
        for title, sheet in (("Before", before), ("After", after))
    ]
    legend = alt.LegendConfig(orient="bottom", direction="horizontal")
    return alt.HConcatChart(hconcat=panels, spacing=24, config=alt.Config(legend=legend))
