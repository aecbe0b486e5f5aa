"""A cross-check's report: for the terminal, the verdict and then each difference with its proof; for CI, JUnit XML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter, itemgetter
from statistics import median
from xml.etree import ElementTree

from rich.console import RenderableType
from rich.text import Text

from pyreason.analysis.wording import grouped
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, OUTCOMES, Attempt, Difference, Findings, Summary
from pyreason.logs.words import listing
from pyreason.views.terminal import NUMBER, TEXT, Parts, as_text, plural, printable, say, stacked, tabulated

_MOST_PROVED, _MOST_LISTED, _MOST_LITERALS = 5, 15, 30
_SAYS: dict[object, str] = {
    "open": "leaves it open",
    CONSISTENT: "finds no contradiction",
    CONTRADICTION: "finds a contradiction",
}
_JUDGES: dict[object, str] = {"odds": "pyreason", "advice": "its own method"}
_COLOURS = {"differ": "red", "undecided": "yellow", "agree": "green"}
_JUNIT = {"differ": ("failure", "failures"), "undecided": ("error", "errors"), "skipped": ("skipped", "skipped")}
"""For each outcome: the element that marks a test, and the attribute that counts them."""


def render(findings: Findings) -> RenderableType:
    return stacked(say(_headline(findings), f"bold {_COLOURS[findings.outcome]}"), *_report(findings))


def _headline(findings: Findings) -> str:
    theirs = findings.theirs
    amount = findings.amount()
    if findings.outcome == "differ":
        if isinstance(findings, Summary):
            differing = sum(trial.outcome == "differ" for trial in findings.trials)
            return f"Disagree: clingo and {theirs}, on {differing:,} of {amount}."
        return f"Disagree: {plural(len(findings.differences), 'difference')} between clingo and {theirs}, in {amount}."
    if findings.undecided:
        return f"Undecided, with no difference in {amount}: {findings.undecided}."
    if findings.missed:
        return f"Sound: {theirs} makes no false claim in {amount}, and misses {plural(findings.missed, 'deduction')}."
    return (
        f"Agree: clingo and {theirs}, on {amount}."
        if findings.checked
        else f"Nothing to compare: {theirs} makes no claim."
    )


def _report(findings: Findings) -> Parts:
    if findings.contradiction:
        yield "Both find that the entries contradict each other; `pyreason sheet` says which."
    if findings.left_to_counts:
        yield f"At {plural(findings.left_to_counts, 'position')} clingo ran out of conflicts, and the counts decided."
    yield from (*findings.notes, *sorted(findings.scope))
    for kind, rows in grouped(findings.advice, itemgetter("kind")).items():
        right = sum(row["by_its_method"] for row in rows)
        ranks = [row["rank"] for row in rows if row["rank"]]
        ours = f"would make {len(ranks)} of the moves"
        if ranks:
            ours += f", puts {ranks.count(1)} first, and ranks them {median(ranks):g} at the median"
        yield f"By its own method: {right} of {plural(len(rows), kind)}. Our adviser {ours}."
    # The share is rounded down, so that only all is 100%.
    shares = ((row | {"share": f"{int(1000 * row['share']) / 10}%"}).values() for row in findings.by_depth())
    yield from _table(("argument needed", "deductions", "found", "share"), shares)
    yield from (
        _campaign(findings) if isinstance(findings, Summary) else _differences(findings, _MOST_PROVED, _MOST_LISTED)
    )


def _campaign(summary: Summary) -> Parts:
    trials = summary.trials
    units = f"{summary.unit}s"
    yield from _table(
        ("", *OUTCOMES, "deductions checked"), ((key, *row.values()) for key, row in summary.groups().items())
    )
    differences = Counter(each.symptom for trial in trials for each in trial.differences)
    symptoms = Counter(each for trial in trials for each in trial.symptoms)
    yield from _table(
        ("what goes wrong", units, "differences"), ((*row, differences[row[0]]) for row in symptoms.items())
    )
    skipped = Counter(trial.skipped for trial in trials if trial.skipped)
    yield from _table(("why skipped", units), skipped.most_common(_MOST_PROVED))
    for alike in grouped(summary.saved, lambda trial: trial.symptoms[0]).values():
        yield from _failure(min(alike, key=lambda trial: len(trial.log)))


def _table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Parts:
    """A table after a blank line, or nothing if it has no rows."""
    if cells := [[value if isinstance(value, str) else f"{value:,}" for value in row] for row in rows]:
        yield from ("", tabulated(cells, TEXT, *[NUMBER] * (len(headings) - 1), headings=headings, box=None))


def _failure(trial: Attempt) -> Parts:
    yield say(f"\n{trial.name} ({trial.group}): {trial.cause or trial.symptoms[0]}.", "bold")
    if trial.files:
        yield f"Saved as {listing(trial.files)}"
    yield from (say(f"  {line[:400]}", "dim") for line in trial.log)
    yield from (*trial.notes, *_differences(trial, 1, 1))


def _differences(findings: Findings, most_proved: int, most_listed: int) -> Parts:
    """A difference that lasts over several turns is shown where it begins. Our own faults come first."""
    ours_first = sorted(findings.differences, key=lambda each: each.kind != "internal")
    runs = list(grouped(ours_first, attrgetter("file", "kind", "about", "ours", "theirs")).values())
    for index, (first, *again) in enumerate(runs[:most_listed]):
        if index <= most_proved:
            yield ""
        yield _claim(first, findings.theirs) + f" ({plural(len(again), 'more time')})" * bool(again)
        if index < most_proved:
            yield from (f"  {line}" for line in _proof(first, findings.theirs))
    if len(runs) > most_proved:
        yield say(f"--json has every difference with its proof, {len(findings.differences):,} in all.", "dim")


def _claim(difference: Difference, who: str) -> Text:
    about = difference.about
    kind = str(difference.kind)
    line = difference.line
    ours, theirs = (
        _SAYS.get(side) or f"says {side:{'.4g' if isinstance(side, float) else ''}}"
        for side in (difference.ours, difference.theirs)
    )
    if kind == "internal":
        sides = f"clingo {ours}, but the sheet's own count {theirs}"
        return say(f"A FAULT IN PYREASON, please report it: {about}? {sides}.", "bold reverse red")
    label = ": ".join(filter(None, [difference.file, f"Line {line}, {kind}" if line else kind.capitalize()]))
    return say(label, "bold") + say(f": {about}? T{who[1:]} {theirs}; {_JUDGES.get(kind, 'clingo')} {ours}.")


def _proof(difference: Difference, theirs: str) -> Iterator[str]:
    deals = {
        "This deal fits the log, and breaks the claim:": difference.deal,
        f"This deal is one that {theirs} allows, and clingo does not:": difference.their_deal,
    }
    for heading, deal in deals.items():
        if deal is not None:
            yield from (heading, *(f"  {place}: {', '.join(items)}" for place, items in deal.items()))
    if difference.model is not None:
        true = [str(literal) for literal in difference.model if literal > 0]
        listed = " ".join(true[:_MOST_LITERALS]) + " ... (--json has them all)" * (len(true) > _MOST_LITERALS)
        yield f"This solution breaks the claim. Its true variables: {listed or 'none'}"
    if difference.lines is not None:
        yield "These entries prove it:" if difference.lines else "The header and the rules alone prove it."
        yield from (f"  line {line}: {text}" for line, text in difference.lines.items())
    if difference.note:
        yield difference.note


def junit_xml(findings: Findings, name: str) -> str:
    """A campaign has a test for each trial. A single check is one test, with this name."""
    root = ElementTree.Element("testsuites", name="pyreason crosscheck")
    suite = ElementTree.SubElement(root, "testsuite", root.attrib)

    def add(group: str, name: str, outcome: str, message: str, details: Iterable[RenderableType]) -> None:
        test = ElementTree.SubElement(suite, "testcase", classname=printable(group), name=printable(name))
        if outcome in _JUNIT:
            mark = ElementTree.SubElement(test, _JUNIT[outcome][0], message=printable(message))
            mark.text = as_text(stacked(*details), 120)

    trials, saved = (findings.trials, findings.saved) if isinstance(findings, Summary) else ([], [])
    for trial in trials:
        details = (part for each in saved if each.number == trial.number for part in _failure(each))
        add(trial.group, trial.name, trial.outcome, trial.cause or "; ".join(trial.symptoms), details)
    # What no trial accounts for, such as an interruption, is a test of its own.
    if (outcome := "differ" if findings.contradiction else findings.outcome) not in (each.outcome for each in trials):
        add("crosscheck", name, outcome, _headline(findings), _report(findings))
    suite.set("tests", str(len(suite)))
    for tag, attribute in _JUNIT.values():
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    root.attrib = {key: value for key, value in suite.items() if key != "skipped"}  # the schema has it only on a suite
    ElementTree.indent(root)
    return re.sub("[\ufffe\uffff]", "?", ElementTree.tostring(root, "utf-8", xml_declaration=True).decode())
