"""Whole worlds in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from pyreason.analysis.wording import Wording
from pyreason.analysis.worlds import Selection
from pyreason.limits import check_time
from pyreason.views.terminal import plural, printable, say


def render_selection(selection: Selection) -> RenderableType:
    log, count = selection.sheet.log, selection.sheet.knowledge.worlds
    wording = log.game.part(Wording)(log)
    amount = plural(len(selection.worlds), wording.world)
    if selection.odds:
        title = f"The log leaves {amount}."
    else:
        title = f"{amount} drawn by the odds, " + ("which are sampled." if count is None else f"from {count:,}.")
    weighted = selection.odds and selection.odds[0] > selection.odds[-1] * (1 + 1e-9)
    lines = []
    for index, rows in enumerate(world_lines(selection)):
        odds = f" ({selection.odds[index]:.3%})" if selection.odds and weighted else ""
        lines += ["", f"{wording.world.capitalize()} {index + 1}{odds}:", *rows]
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


def world_lines(selection: Selection) -> Iterator[list[str]]:
    """For each world. Its details are given as terms, unless the game has words for more than the cells."""
    log = selection.sheet.log
    wording = log.game.part(Wording)(log)
    for world, facts in zip(selection.worlds, selection.facts(), strict=True):
        check_time("listing the worlds")
        lines = [f"  {place}: {items}" for place, items in wording.world_rows(facts)]
        if world.details and not wording.also_speaks_of:
            lines.append(f"  {' '.join(world.details)}")
        yield lines or ["  (nothing holds)"]
