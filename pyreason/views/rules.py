"""The workbench in a terminal: the shipped files, a file's faults, and what an edit changes."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Mark, Sheet
from pyreason.engine.rules.faults import Fault
from pyreason.limits import MAX_SECRETS
from pyreason.logs.words import listing
from pyreason.views.render import render
from pyreason.views.sheet import mark_text
from pyreason.views.terminal import plural, printable, say
from pyreason.workbench.check import Findings
from pyreason.workbench.diff import Change, Difference, Example
from pyreason.workbench.shipped import RuleFile

NO_CHANGE = "No cell changes. An edit of moves or their costs shows in advice, and not on the sheet."
_MOST_FAULTS, _MOST_STATES, _MOST_ODDS = 20, 40, 6
_AROUND_COLUMN = 60


def render_files(files: Sequence[RuleFile]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold", no_wrap=True)
    table.add_column(overflow="fold")
    for before, file in zip([None, *files], files, strict=False):
        folder, _, name = file.path.partition("/")
        if not (before and before.path.startswith(f"{folder}/")):
            table.add_row(say(f"{folder}/", "bold"))
        table.add_row(
            say(f"  {name}"),
            Text.assemble(say(file.summary), say(f" (game: {file.game})" if file.game else "", "bold")),
        )
    return Group(table, Text(), say('"pyreason rules copy DIR" makes a copy to edit; --asp DIR then reads it.', "dim"))


def fault_lines(faults: Sequence[Fault]) -> Iterator[Text]:
    """Not to be wrapped, or the carets would stray."""
    for fault in faults[:_MOST_FAULTS]:
        severity = say("error: ", "bold red") if fault.fatal else say("warning: ", "bold yellow")
        yield Text.assemble(say(f"{fault.where}: ", "bold"), severity, say(fault.cause))
        if fault.column and fault.quote.strip():
            quote, at = fault.quote.replace("\t", " "), fault.column - 1
            start = max(0, at - _AROUND_COLUMN)
            yield say(f"    {quote[start : at + _AROUND_COLUMN].rstrip()}")
            yield say(f"    {' ' * cell_len(printable(quote[start:at]))}^", "bold green")
    if len(faults) > _MOST_FAULTS:
        yield say(f"... and {len(faults) - _MOST_FAULTS:,} more.")


def verdict(findings: Findings) -> Text:
    errors = sum(fault.fatal for fault in findings.faults)
    counts = {"error": errors, "warning": len(findings.faults) - errors}
    found = listing(plural(count, kind) for kind, count in counts.items() if count) or "no faults"
    how = f", checked as {listing(findings.checked_as)}" if findings.checked_as else ""
    return say(f"{findings.name}: {found}{how}.", "" if findings.faults or findings.conflict else "green")


def render_difference(difference: Difference) -> RenderableType:
    parts: list[RenderableType] = [say(headline(difference), "bold")]
    if isinstance(difference.after, Conflict):
        return Group(*parts, Text(), render(difference.after))
    states = [change for change in difference.changes if change.of_state]
    odds = [change for change in difference.changes if not change.of_state]
    if states:
        parts += _changes(f"{plural(len(states), 'cell')} changed state:", states, _MOST_STATES)
    if odds:
        title = f"The odds of {plural(len(odds), 'other cell' if states else 'cell')} moved:"
        parts += _changes(title, odds, _MOST_ODDS)
    if isinstance(difference.before, Sheet) and not difference.changes:
        parts.append(say(NO_CHANGE))
    return Group(*parts, *example_parts(difference))


def example_parts(difference: Difference) -> list[RenderableType]:
    if all(example.items is None and example.certain for example in (difference.removed, difference.added)):
        return [Text(), say("It adds no world, and removes none.")]
    return [*_example(difference.removed, "removes"), *_example(difference.added, "adds")]


def headline(difference: Difference) -> str:
    before, after = difference.before, difference.after
    if isinstance(after, Conflict):
        return (
            "The log does not fit the rules with or without the edit."
            if isinstance(before, Conflict)
            else f"The edit clashes with the log: without it there are {size_of(before)}."
        )
    if isinstance(before, Conflict):
        return f"The edit ends the log's contradiction: there are now {size_of(after)}."
    if size_of(before) == size_of(after):
        return f"There are still {size_of(after)}."
    return f"From {size_of(before)} to {size_of(after)}."


def size_of(sheet: Sheet) -> str:
    number = sheet.secrets.number
    solutions = f"over {MAX_SECRETS:,} solutions" if number is None else plural(number, "solution")
    return solutions if sheet.knowledge.worlds is None else f"{plural(sheet.knowledge.worlds, 'world')} and {solutions}"


def _changes(title: str, changes: Sequence[Change], most: int) -> list[RenderableType]:
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right", "left", "right"):
        table.add_column(justify=justify, overflow="fold")
    for change in changes[:most]:
        close = abs(change.shift) < 0.01
        table.add_row(
            say(change.place), say(change.item), _mark(change.before, close), "->", _mark(change.after, close)
        )
    rest = [say(f"  and {len(changes) - most:,} more; --json has them all", "dim")] if len(changes) > most else []
    return [Text(), say(title), _indented(table), *rest]


def _mark(mark: Mark | None, close: bool) -> Text:
    if mark is None or mark.state == "no":
        return say("ruled out" if mark else "no cell", "dim")
    return say(f"{mark.p:.2%}") if close and 1e-4 < mark.p < 1 - 1e-4 else mark_text(mark)


def _example(example: Example, verb: str) -> list[RenderableType]:
    if example.items is None:
        return [Text(), say(_no_example(example, verb))]
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold")
    table.add_column(overflow="fold")
    for place, items in example.items.items():
        table.add_row(say(place), say(", ".join(items)))
    if example.details or not example.items:
        table.add_row("", say(" ".join(example.details) or "(nothing holds)", "dim"))
    return [Text(), say(f"A world that it {verb}:"), _indented(table)]


def _no_example(example: Example, verb: str) -> str:
    return (
        f"It {verb} no world." if example.certain else f"No world that it {verb} was found, but a rare one may exist."
    )


def _indented(table: Table) -> Padding:
    return Padding(table, (0, 0, 0, 2), expand=False)
