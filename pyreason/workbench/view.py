"""The workbench in a terminal: a file's faults, what an edit changes, test results and profiles."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from textwrap import shorten

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Mark, Sheet
from pyreason.analysis.wording import wording_of
from pyreason.analysis.worlds import Selection
from pyreason.engine.rules.faults import Fault
from pyreason.limits import MAX_SECRETS
from pyreason.logs.words import listing
from pyreason.views.answers import world_lines
from pyreason.views.render import render
from pyreason.views.sheet import mark_text
from pyreason.views.terminal import LABEL, NUMBER, TEXT, and_more, plural, printable, say, stacked, tabulated
from pyreason.workbench.check import Findings
from pyreason.workbench.diff import CellChange, Difference, Example
from pyreason.workbench.expectations import Failure, Verdicts
from pyreason.workbench.profile import Profile

NO_CHANGE = "No cell changes. An edit of moves or their costs shows in advice, and not on the sheet."
_MOST_FAULTS, _MOST_STATES, _MOST_ODDS = 20, 40, 6
_AROUND_COLUMN = 60
_MOST_RULES, _LONGEST_RULE = 10, 150


def fault_lines(faults: Sequence[Fault]) -> Iterator[Text]:
    """The faults, each with its line and a caret under the column. Print them without wrapping."""
    for fault in faults[:_MOST_FAULTS]:
        severity = say("error: ", "bold red") if fault.fatal else say("warning: ", "bold yellow")
        yield Text.assemble(say(f"{fault.where}: ", "bold"), severity, say(fault.cause))
        if fault.column and fault.quote.strip():
            quote = fault.quote.replace("\t", " ")
            at = fault.column - 1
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
        return stacked(*parts, "", render(difference.after))
    states = [change for change in difference.changes if change.of_state]
    odds = difference.changes[len(states) :]
    parts += _changes(f"{plural(len(states), 'cell')} changed state:", states, _MOST_STATES)
    parts += _changes(f"The odds of {plural(len(odds), 'other cell' if states else 'cell')} moved:", odds, _MOST_ODDS)
    if isinstance(difference.before, Sheet) and not difference.changes:
        parts.append(NO_CHANGE)
    return stacked(*parts, *example_parts(difference))


def example_parts(difference: Difference) -> list[RenderableType]:
    if difference.removed == difference.added == Example():
        counts = {side.knowledge.worlds for side in (difference.before, difference.after) if isinstance(side, Sheet)}
        told_apart = " It only changes which worlds are told apart." if len(counts - {None}) > 1 else ""
        return ["", f"It adds no world, and removes none.{told_apart}"]
    return ["", *_example(difference.removed, "removes"), "", *_example(difference.added, "adds")]


def headline(difference: Difference) -> str:
    match difference.before, difference.after:
        case Sheet() as before, Sheet() as after:
            old = size_of(before)
            new = size_of(after)
            return f"There are still {new}." if old == new else f"From {old} to {new}."
        case Sheet() as before, _:
            return f"The edit clashes with the log: without it there are {size_of(before)}."
        case _, Sheet() as after:
            return f"The edit ends the log's contradiction: there are now {size_of(after)}."
    return "The log does not fit the rules with or without the edit."


def size_of(sheet: Sheet) -> str:
    number = sheet.secrets.number
    worlds = sheet.knowledge.worlds
    solutions = f"over {MAX_SECRETS:,} solutions" if number is None else plural(number, "solution")
    return solutions if worlds is None else f"{plural(worlds, 'world')} and {solutions}"


def _changes(title: str, changes: Sequence[CellChange], most: int) -> list[RenderableType]:
    rows = ((each.place, each.item, _mark(each.before, each), "->", _mark(each.after, each)) for each in changes[:most])
    table = Padding.indent(tabulated(rows, TEXT, TEXT, NUMBER, TEXT, NUMBER), 2)
    return ["", title, table, *and_more(len(changes), most, "more", "  ")] if changes else []


def _mark(mark: Mark | None, change: CellChange) -> Text:
    if mark is None or mark.state == "no":
        return say("ruled out" if mark else "no cell", "dim")
    return say(f"{mark.p:.2%}") if abs(change.shift) < 0.01 and 1e-4 < mark.p < 1 - 1e-4 else mark_text(mark)


def _example(example: Example, verb: str) -> list[RenderableType]:
    if example.world:
        return [f"A world that it {verb}:", *next(world_lines(example.world))]
    return [
        f"It {verb} no world." if example.certain else f"No world that it {verb} was found, but a rare one may exist."
    ]


def render_verdicts(outcome: Verdicts) -> RenderableType:
    checked = f"{plural(outcome.checked, 'expectation')} in {plural(outcome.logs, 'log')}"
    failed = outcome.failures
    verdict = say(f"{checked}: {len(failed):,} failed.", "bold red") if failed else say(f"{checked}: all met.", "green")
    return stacked(*map(_failure, failed), verdict)


def _failure(failure: Failure) -> RenderableType:
    file, (line, expected, _), got, evidence = failure
    parts: list[RenderableType] = [say(line.text, "dim")]
    if isinstance(evidence, Selection):
        side = {"yes": ", and in it the condition fails", "no": ", and in it the condition holds"}.get(expected, "")
        parts += [f"This {wording_of(evidence.sheet.log).world} fits{side}:", *next(world_lines(evidence))]
    elif evidence:
        parts.append(render(evidence))
    title = say(f"{file}, line {line.number}: expected {expected}, got {got}", "bold")
    return stacked(title, Padding.indent(stacked(*parts), 2), "")


def render_profile(profile: Profile) -> RenderableType:
    rows = (
        (
            f"{count:,}",
            _duration(seconds),
            stacked(
                say(str(rule._replace(file=PurePath(rule.file).name)), "bold"),
                shorten(rule.text, _LONGEST_RULE, placeholder="..."),
            ),
        )
        for rule, count, seconds in profile.expenses[:_MOST_RULES]
    )
    return stacked(
        say(
            f"Grounding took {_duration(profile.grounding)}, for about {plural(profile.ground_rules, 'ground rule')}.",
            "bold",
        ),
        tabulated(rows, LABEL, LABEL, TEXT, headings=("ground rules", "time", "rule"), box=box.SIMPLE_HEAD),
        *and_more(len(profile.expenses), _MOST_RULES, "cheaper rules"),
        "",
        *_counting(profile.sheet, _duration(profile.counting)),
    )


def _counting(sheet: Sheet | None, time: str) -> Iterator[RenderableType]:
    if sheet is None:
        yield say(f'No world fits, which took {time} to find; "pyreason sheet" says why.', "bold")
        return
    knowledge = sheet.knowledge
    result = "sampled odds" if knowledge.worlds is None else f"{plural(knowledge.worlds, 'world')}, exactly"
    yield say(f"Counting took {time}, by this method: {knowledge.method} ({result}).", "bold")
    yield "The methods that come before it were passed over:" if knowledge.declined else "No method is faster."
    yield Padding.indent(tabulated(knowledge.declined, TEXT, TEXT), 2)
    if not sheet.by_clingo:
        yield "clingo ran out of conflicts on some cells, and the count settled those."


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
