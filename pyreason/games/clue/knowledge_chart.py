"""Each player's possible worlds, shrinking through a game."""

import altair as alt
import pandas as pd

from pyreason.views.charts.theme import RISING, WIDTH


def worlds_chart(deals: pd.DataFrame, truth: str) -> alt.FacetChart:
    """`deals` has the columns player, suggestions, envelope and deals. `truth` is the real envelope."""
    players, steps = list(dict.fromkeys(deals["player"])), deals["suggestions"].nunique()
    marked = deals.assign(envelope=deals["envelope"].replace(truth, f"\N{BLACK STAR} {truth}"))
    order = list(dict.fromkeys(marked["envelope"].iloc[deals["envelope"].argsort(kind="stable")]))
    ticks = list(range(0, steps, max(1, steps // 5)))
    shade = alt.Scale(type="log", range=RISING[1:], interpolate="rgb")
    grid = (
        alt.Chart(marked, width=(WIDTH - 60) // len(players), height=alt.Step(14))
        .mark_rect(stroke="white", strokeWidth=0.5)
        .encode(
            alt.X("suggestions:O", title="Suggestions made").axis(values=ticks, labelAngle=0),
            alt.Y("envelope:N", sort=order, title="Envelope").axis(ticks=False, labelFontSize=11),
            alt.Color("deals:Q", title="Deals", scale=shade),
            tooltip=["player", "suggestions", "envelope", "deals"],
        )
    )
    chart: alt.FacetChart = grid.facet(column=alt.Column("player:N", sort=players, title=None), spacing=12)
    return chart
