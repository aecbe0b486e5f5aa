"""All that a notebook needs beside `pyreason`, pandas and Altair. `docs/reference.md` describes each name.

Its outputs become the parts of a report. In Jupyter each call simply shows its result.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from typing import Any

import altair as alt
import pandas as pd
from IPython.display import display

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Sheet
from pyreason.api import Position
from pyreason.arena.frames import difference, estimate, estimates, ranking
from pyreason.games.rule_files import RuleOptions, StrPath, game_rules
from pyreason.limits import time_limit
from pyreason.logs.words import listing
from pyreason.reports.kernel import PART, in_report
from pyreason.reports.playing import Table, Trial
from pyreason.views.charts import ORANGE, chart_bundle, chart_spec, grid_chart
from pyreason.views.export import csv_text
from pyreason.views.render import render
from pyreason.views.sheet import Grid
from pyreason.views.terminal import as_text, plural, printable
from pyreason.workbench import diff
from pyreason.workbench.view import NO_CHANGE, example_parts, headline, size_of

__all__ = [
    "Table",
    "Trial",
    "answer",
    "compare",
    "difference",
    "estimate",
    "estimates",
    "figure",
    "interval",
    "lines",
    "names",
    "plain",
    "ranking",
    "rerun",
    "rows",
    "rules_used",
    "say",
    "table",
    "tied",
]


_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]")
_DIGITS_IN_ROWS = 6
_WIDTH = 88
_COLUMN_WIDTH = 46


def answer(markdown: str = "", *more: str) -> None:
    """The answer to the notebook's question. Wherever it is computed, the report has it first, under the title."""
    markdown = " ".join(filter(None, (markdown, *more)))
    _show({"text/markdown": markdown}, kind="answer", text=markdown)


def say(markdown: str = "", *more: str) -> None:
    """Prose with computed numbers in it."""
    _display({"text/markdown": " ".join(filter(None, (markdown, *more)))})


def plain(text: object) -> str:
    """A name or a log line, made safe to put into Markdown."""
    return _MARKUP.sub(r"\\\g<0>", printable(str(text)))


def names(items: Iterable[object], last: str = "and") -> str:
    """ "*a*, *b* and *c*", safe to put into Markdown."""
    return listing((f"*{plain(item)}*" for item in items), last)


def interval(found: Any, unit: str = "points") -> str:
    """A difference in words: "+3.1 points (95% interval +1.2 to +5.0)". Points are hundredths.

    `found` is an estimate, or a frame's row with its fields.
    """
    scale, digits = (100, 1) if unit == "points" else (1, 2)
    mean, low, high = (
        scale * value
        for value in (found["mean"] if isinstance(found, pd.Series) else found.mean, found.low, found.high)
    )
    if isnan(low):
        return f"{mean:+z.{digits}f} {unit} (too few games for an interval)"
    digits += any(0 < abs(end) < 0.5 * 10**-digits for end in (low, high))  # or its side of zero would not show
    return f"{mean:+z.{digits}f} {unit} (95% interval {low:+.{digits}f} to {high:+.{digits}f})"


def tied(ranked: pd.DataFrame) -> str:
    """A sentence that names the rows of a `ranking` that may be level with the best, or nothing if none may."""
    level = ranked[~ranked["behind"]].iloc[1:, 0]
    return f"These games cannot tell it from {names(level, 'or')}." if len(level) else ""


def lines(text: str | Iterable[str]) -> None:
    """Text as it is, in a fixed-width font: a log, or what a command prints."""
    _display({"text/plain": printable(text if isinstance(text, str) else "\n".join(text))})


def figure(chart: alt.TopLevelMixin, claim: str, note: str = "", *, headline: bool = False) -> None:
    """A chart under its one claim, with the sample size and the interval in the note. Both are Markdown.

    The summary of all reports shows the `headline` figures, or failing those the first.
    """
    if in_report():
        _show({}, kind="figure", spec=chart_spec(chart), claim=claim, note=note, headline=headline)
    else:
        say(f"**{claim}**")
        _display(chart_bundle(chart))
        say(note)


def table(frame: pd.DataFrame, formats: Mapping[str, str] | str | None = None) -> None:
    """A small table. `formats` are format specifications such as ".1%", by column or for all numbers."""
    by_column = dict.fromkeys(frame.columns, formats) if isinstance(formats, str) else formats or {}
    frame = _with_labels(frame)
    body = [
        [_cell(value, by_column.get(column)) for column, value in zip(frame.columns, row, strict=True)]
        for row in frame.itertuples(index=False)
    ]
    rule = ["--:" if dtype.kind in "iuf" else ":--" for dtype in frame.dtypes]
    say("\n".join(f"| {' | '.join(row)} |" for row in ([plain(name) for name in frame.columns], rule, *body)))


def rows(frame: pd.DataFrame) -> None:
    """The raw rows behind the report, which become NAME.csv. Call it once."""
    frame = _with_labels(frame)
    shown = {"text/plain": f"{len(frame):,} rows of {', '.join(map(str, frame.columns))}"}
    if not in_report():
        return _display(shown)
    rounded = frame.round(dict.fromkeys(frame.select_dtypes("float").columns, _DIGITS_IN_ROWS))
    values = rounded.astype(object).where(rounded.notna(), None).itertuples(index=False)
    return _show(shown, kind="rows", count=len(frame), csv=csv_text([frame.columns, *values]))


def rules_used(*games: str, rules: Iterable[StrPath] | StrPath | None = None, asp: StrPath | None = None) -> None:
    """Record one hash for each game's rules, beside those that every report has of the files that it read."""
    digests = {game: game_rules(game, RuleOptions.of(rules, asp)).digest for game in games}
    text = "\n".join(f"rules of {name}: SHA-256 {digest}" for name, digest in digests.items())
    _show({"text/plain": text}, kind="rules", digests=digests)


def rerun(name: str) -> None:
    """The command that makes this report. The report itself ends with the exact one, parameters and all."""
    if not in_report():
        say(f"To rerun this as a report: `pyreason report {name}`")


def _with_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """The index becomes the first columns, unless it only numbers the rows."""
    if frame.index.name or frame.index.dtype.kind != "i":
        return frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    return frame


def _cell(value: Any, specification: str | None) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, bool) or not pd.api.types.is_number(value):
        return plain(value).replace("\n", " ")
    return format(value, specification or ("," if pd.api.types.is_integer(value) else ",.3f"))


def _show(in_jupyter: dict[str, Any], **part: Any) -> None:
    _display({PART: part} if in_report() else in_jupyter)


def _display(bundle: dict[str, Any]) -> None:
    display(bundle, raw=True)  # type: ignore[no-untyped-call]


def compare(before: Position, after: Position, *, seed: int = 0, show: bool = True) -> dict[str, Any]:
    """What `pyreason rules diff --json` gives, with its `headline`. `show` sets the two sheets side by side."""
    with time_limit(after._seconds):
        found = diff.compare(before._log, after._log, seed)
        if show:
            _show_difference(found)
        return found.to_dict() | {"headline": headline(found)}


def _show_difference(found: diff.Difference) -> None:
    before = found.before
    after = found.after
    changes = found.changes
    if isinstance(before, Sheet) and isinstance(after, Sheet):
        states = sum(change.of_state for change in changes)
        note = f"{plural(states, 'cell')} changed state (framed). The odds of {len(changes) - states:,} more moved."
        figure(_side_by_side(before, after, changes), headline(found), note if changes else NO_CHANGE)
    else:
        say(f"**{headline(found)}**")
        lines(as_text(render(after), _WIDTH))
    if not isinstance(after, Conflict):
        lines("\n".join(as_text(part, _WIDTH) for part in example_parts(found)).strip())


def _side_by_side(before: Sheet, after: Sheet, changes: Sequence[diff.CellChange]) -> alt.HConcatChart:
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
        (grid_chart(Grid.of(sheet.cells, rows_are_places=rows_are_places)) + frames).properties(
            title=alt.Title(title, subtitle=size_of(sheet)), width=alt.Step(_COLUMN_WIDTH)
        )
        for title, sheet in (("Before", before), ("After", after))
    ]
    legend = alt.LegendConfig(orient="bottom", direction="horizontal")
    return alt.HConcatChart(hconcat=panels, spacing=24, config=alt.Config(legend=legend))
