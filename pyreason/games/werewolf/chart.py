"""The Werewolf sheet as heat maps: the cards at daybreak, and as dealt."""

import altair as alt

from pyreason.analysis.sheet import Sheet
from pyreason.views.charts import grid_chart
from pyreason.views.sheet import accuracy
from pyreason.views.terminal import percent


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    dealt, changed = sheet.grid("dealt"), sheet.extra_fields["changed_team"]
    notes = [accuracy(sheet, "night").plain]
    if changed:
        notes.append(
            "I have changed team." if changed == 1 else f"The odds that I have changed team: {percent(changed)}."
        )
    daybreak = grid_chart(sheet.cells.values()).properties(title=alt.Title("The cards at daybreak", subtitle=notes))
    if dealt == sheet.cells:
        return daybreak
    return alt.vconcat(daybreak, grid_chart(dealt.values()).properties(title="The cards as dealt"), spacing=28)
