"""A contradiction in a terminal."""

from rich.console import Group, RenderableType

from pyreason.analysis.conflict import Conflict
from pyreason.logs.words import listing
from pyreason.views.terminal import say


def render_conflict(conflict: Conflict) -> RenderableType:
    parts = [say("These entries cannot all be true:", "bold red")]
    parts += [say(f"  line {line}: {conflict.log.entry(line).text}") for line in conflict.lines]
    if conflict.culprits:
        parts.append(say(f"Removing line {listing(map(str, conflict.culprits), 'or')} would end the clash."))
    return Group(*parts)
