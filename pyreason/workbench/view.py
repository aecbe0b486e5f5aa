"""The workbench in a terminal: a file's faults, what an edit changes, test results and profiles."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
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
from pyreason.views.terminal import LABEL, NUMBER, TEXT, and_more, plural, printable, say, tabulated
from pyreason.views.why import labelled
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
        counts = {side.knowledge.worlds for side in (difference.before, difference.after) if isinstance(side, Sheet)}
        told_apart = " It only changes which worlds are told apart." * (len(counts - {None}) > 1)
        return [Text(), say(f"It adds no world, and removes none.{told_apart}")]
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


def _changes(title: str, changes: Sequence[CellChange], most: int) -> list[RenderableType]:
    table = tabulated((), TEXT, TEXT, NUMBER, TEXT, NUMBER)
    for change in changes[:most]:
        close = abs(change.shift) < 0.01
        table.add_row(
            say(change.place), say(change.item), _mark(change.before, close), "->", _mark(change.after, close)
        )
    return [Text(), say(title), Padding.indent(table, 2), *and_more(len(changes), most, "more", "  ")]


def _mark(mark: Mark | None, close: bool) -> Text:
    if mark is None or mark.state == "no":
        return say("ruled out" if mark else "no cell", "dim")
    return say(f"{mark.p:.2%}") if close and 1e-4 < mark.p < 1 - 1e-4 else mark_text(mark)


def _example(example: Example, verb: str) -> list[RenderableType]:
    if example.items is None:
        doubtful = f"No world that it {verb} was found, but a rare one may exist."
        return [Text(), say(f"It {verb} no world." if example.certain else doubtful)]
    table = tabulated(((place, ", ".join(items)) for place, items in example.items.items()), TEXT, TEXT)
    if example.details or not example.items:
        table.add_row("", say(" ".join(example.details) or "(nothing holds)", "dim"))
    return [Text(), say(f"A world that it {verb}:"), Padding.indent(table, 2)]


def render_verdicts(outcome: Verdicts) -> RenderableType:
    if not outcome.checked:
        return say('Nothing was checked: no log has a line such as "expect yes: CONDITION".', "bold yellow")
    checked, failed = f"{plural(outcome.checked, 'expectation')} in {plural(outcome.logs, 'log')}", outcome.failures
    verdict = say(f"{checked}: {len(failed):,} failed.", "bold red") if failed else say(f"{checked}: all met.", "green")
    return Group(*(part for failure in failed for part in _failure(failure)), verdict)


def _failure(failure: Failure) -> Iterator[RenderableType]:
    (line, expected, _), evidence = failure.expectation, failure.evidence
    yield say(f"{failure.file}, line {line.number}: expected {expected}, got {failure.got}", "bold")
    parts: list[RenderableType] = [say(line.text, "dim")]
    if isinstance(evidence, Selection):
        wording = wording_of(evidence.sheet.log)
        side = {"yes": ", and in it the condition fails", "no": ", and in it the condition holds"}.get(expected, "")
        parts += [say(f"This {wording.world} fits{side}:"), *map(say, next(world_lines(evidence)))]
    elif evidence:
        parts.append(render(evidence))
    yield Padding.indent(Group(*parts), 2)
    yield Text()


def render_profile(profile: Profile) -> RenderableType:
    return Group(*_grounding(profile), Text(), *_counting(profile))


def _grounding(profile: Profile) -> Iterator[RenderableType]:
    total = sum(each.rules for each in profile.expenses)
    yield say(f"Grounding took {_duration(profile.grounding)}, for about {plural(total, 'ground rule')}.", "bold")
    table = tabulated((), LABEL, LABEL, TEXT, headings=("ground rules", "time", "rule"), box=box.SIMPLE_HEAD)
    for rule, count, seconds in profile.expenses[:_MOST_RULES]:
        text = rule.text if len(rule.text) <= _LONGEST_RULE else f"{rule.text[:_LONGEST_RULE]}..."
        place = say(str(rule._replace(file=PurePath(rule.file).name)), "bold")
        table.add_row(f"{count:,}", _duration(seconds), Group(place, *[say(text)] * bool(text)))
    yield table
    yield from and_more(len(profile.expenses), _MOST_RULES, "cheaper rules")


def _counting(profile: Profile) -> Iterator[RenderableType]:
    if profile.sheet is None:
        yield say(
            f'No world fits, which took {_duration(profile.counting)} to find; "pyreason sheet" says why.', "bold"
        )
        return
    knowledge = profile.sheet.knowledge
    result = "sampled odds" if knowledge.worlds is None else f"{plural(knowledge.worlds, 'world')}, exactly"
    yield say(f"Counting took {_duration(profile.counting)}, by this method: {knowledge.method} ({result}).", "bold")
    if knowledge.declined:
        yield say("The methods that come before it were passed over:")
        yield labelled((f"{method}:", say(reason)) for method, reason in knowledge.declined)
    else:
        yield say("No method is faster.")
    if not profile.sheet.by_clingo:
        yield say("clingo ran out of conflicts on some cells, and the count settled those.")


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
