"""Whole worlds in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.wording import Wording
from pyreason.analysis.worlds import Selection, World
from pyreason.limits import check_time
from pyreason.views.terminal import plural, printable, say


def render_selection(selection: Selection) -> RenderableType:
    log, count = selection.sheet.log, selection.sheet.knowledge.worlds
    wording = log.game.spec.wording(log)
    amount = plural(len(selection.worlds), wording.world)
    if selection.odds:
        title = f"The log leaves {amount}."
    else:
        title = f"{amount} drawn by the odds, " + ("which are sampled." if count is None else f"from {count:,}.")
    weighted = selection.odds and selection.odds[0] > selection.odds[-1] * (1 + 1e-9)
    lines = []
    for index, world in enumerate(selection.worlds):
        odds = f" ({selection.odds[index]:.3%})" if selection.odds and weighted else ""
        lines += ["", f"{wording.world.capitalize()} {index + 1}{odds}:", *world_lines(world, wording)]
    return Group(say(title, "bold"), _Lines(lines))


@dataclass
class _Lines:
    """Laying out each line as a paragraph would take far longer than finding its world."""

    lines: Sequence[str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in map(printable, self.lines):
            check_time("listing the worlds")
            if cell_len(line) <= options.max_width:
                yield Segment(f"{line}\n")
            else:
                yield from (Text(part) for part in wrap(line, options.max_width, subsequent_indent="    "))


def world_lines(world: World, wording: Wording) -> Iterator[str]:
    rows = wording.world_rows([Fact("holds", *cell, True) for cell in world.cells])
    yield from (f"  {place}: {items}" for place, items in rows)
    if world.details or not rows:
        yield f"  {' '.join(world.details) or '(nothing holds)'}"
