"""Advice in a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pyreason.advice.base import Advice, RankedMove
from pyreason.views.terminal import percent, say


def render_advice(advice: Advice) -> RenderableType:
    """The notes come first: what to do now matters more than the next turn."""
    parts: list[RenderableType] = [say(note) for note in advice.notes]
    if advice.moves:
        table = Table.grid(padding=(0, 2))
        table.add_column(justify="right", no_wrap=True)
        table.add_column(overflow="fold")
        for place, move in enumerate(advice.worded or advice.moves):
            score = f"{move.score:.2f}" + (f"\n±{max(move.error, 0.01):.2f}" if move.error else "")
            table.add_row(score, _described(move, "bold green" if place == 0 else "bold"))
        parts += [Text()] * bool(parts) + [table, Text(), say(f"Score: {advice.measure}.", "dim")]
    return Group(*parts)


def _described(move: RankedMove, style: str) -> Text:
    lines = [say(move.move, style), say(move.reason)]
    if move.answers:
        odds = [f"{answer} ({'certain' if p > 1 - 1e-12 else percent(p)})" for answer, p in move.answers]
        lines.append(say(f"Likely: {'; '.join(odds)}", "dim"))
    return Text("\n").join(lines)
