"""The sheet as a web page."""

from pathlib import PurePath

from pyreason.analysis.sheet import Sheet
from pyreason.views.charts.output import chart_spec
from pyreason.views.charts.sheet import sheet_chart
from pyreason.views.html_page import page
from pyreason.views.sheet import render_sheet
from pyreason.views.terminal import as_text


def sheet_html(sheet: Sheet) -> str:
    game = sheet.log.game
    return page(
        "sheet.html",
        title=f"The sheet of a game of {PurePath(game.name).name}",
        solutions=sheet.solutions(5),
        secrets=sheet.secrets,
        spec=chart_spec(sheet_chart(sheet)),
        text=as_text(render_sheet(sheet), width=96),
        lines=[(field.line.number, field.line.text) for field in game.header.fields]
        + [(entry.line, entry.text) for entry in sheet.log.entries],
        digest=game.rules.digest,
        has_charts=True,
    )
