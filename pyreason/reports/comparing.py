"""The kit's comparison of one position under two sets of rules."""

from typing import Any

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Sheet
from pyreason.api.position import Position
from pyreason.limits import time_limit
from pyreason.reports import showing
from pyreason.views.render import render
from pyreason.views.terminal import as_text, plural
from pyreason.workbench import diff
from pyreason.workbench.chart import side_by_side
from pyreason.workbench.view import NO_CHANGE, example_parts, headline

_WIDTH = 88


def compare(before: Position, after: Position, *, seed: int = 0, show: bool = True) -> dict[str, Any]:
    """What `pyreason rules diff --json` gives, with its `headline`. `show` sets the two sheets side by side."""
    with time_limit(after._seconds):
        difference = diff.compare(before._log, after._log, seed)
        if show:
            _show(difference)
        return difference.to_dict() | {"headline": headline(difference)}


def _show(difference: diff.Difference) -> None:
    before, after, changes = difference.before, difference.after, difference.changes
    if isinstance(before, Sheet) and isinstance(after, Sheet):
        states = sum(change.of_state for change in changes)
        note = f"{plural(states, 'cell')} changed state (framed). The odds of {len(changes) - states:,} more moved."
        showing.figure(side_by_side(before, after, changes), headline(difference), note if changes else NO_CHANGE)
    else:
        showing.say(f"**{headline(difference)}**")
        showing.lines(as_text(render(after), _WIDTH))
    if not isinstance(after, Conflict):
        showing.lines("\n".join(as_text(part, _WIDTH) for part in example_parts(difference)).strip())
