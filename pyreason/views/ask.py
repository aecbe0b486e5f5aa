"""The answer to a condition, in a terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table

from pyreason.analysis.ask import Reply, Verdict
from pyreason.engine.counting.conditioning import Odds
from pyreason.engine.terms import show
from pyreason.logs.words import listing
from pyreason.views.terminal import percent, say

_MOST_ROWS = 200


def render_verdict(verdict: Verdict | Odds) -> RenderableType:
    unsettled = f"The log does not settle it: the odds are {percent(verdict.p)}."
    return say({"yes": "Yes.", "no": "No.", "open": unsettled}[verdict.state])


def render_reply(reply: Reply) -> RenderableType:
    if not reply.condition.variables:
        return Group(render_verdict(reply.rows[0][1]), *_notes(reply))
    if not reply.rows:
        return Group(say("No: it holds for no values of its variables."), *_notes(reply))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for variable in reply.condition.variables:
        table.add_column(say(variable), overflow="fold")
    table.add_column("odds", justify="right", no_wrap=True)
    for values, odds in sorted(reply.rows, key=lambda row: -round(row[1].p, 9))[:_MOST_ROWS]:
        table.add_row(*(say(show(value)) for value in values), _amount(odds))
    parts: list[RenderableType] = [table]
    if len(reply.rows) > _MOST_ROWS:
        parts.append(say(f"and {len(reply.rows) - _MOST_ROWS:,} less likely rows; --json has them all", "dim"))
    if reply.overall and len(reply.rows) > 1:
        parts.append(say(f"\nFor some values: {_amount(reply.overall)}"))
    return Group(*parts, *_notes(reply))


def _amount(odds: Odds) -> str:
    return "YES" if odds.state == "yes" else percent(odds.p)


def _notes(reply: Reply) -> Iterator[RenderableType]:
    if reply.unknown_names:
        yield say(f"The rules and the header never mention {listing(reply.unknown_names, 'or')}.", "dim")
    if any(odds.state == "open" for _, odds in reply.rows):
        if reply.error:
            yield say(f"The odds are sampled, to within {reply.error:.1%}.", "dim")
        if not reply.settled:
            yield say("It hangs on choices that are no part of a world. The odds are that it can hold.", "dim")
