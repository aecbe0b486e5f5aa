"""The sheet of a user's own game as a chart."""

import altair as alt

from pyreason.analysis.sheet import Sheet
from pyreason.views.charts.sheet import heat_map_of


def sheet_chart(sheet: Sheet) -> alt.LayerChart:
    return heat_map_of(sheet)
