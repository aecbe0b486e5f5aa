"""A cross-check's report: for the terminal, the verdict and then each difference with its proof; for CI, JUnit XML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter
from statistics import median
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rich.console import RenderableType

from pyreason.analysis.wording import grouped
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Attempt, Difference, Findings, Summary
from pyreason.logs.words import listing
from pyreason.views.terminal import NUMBER, TEXT, Parts, and_more, as_text, plural, printable, say, stacked, tabulated

_MOST_SHOWN = 5
_MOST_LITERALS = 30
_SAYS: dict[object, str] = {
    "open": "leaves it open",
    CONSISTENT: "finds no contradiction",
    CONTRADICTION: "finds a contradiction",
}
_JUDGES = {"odds": "pyreason", "advice": "its own method"}
_COLOURS = {"differ": "red", "undecided": "yellow", "agree": "green"}
_JUNIT = {"differ": "failure", "undecided": "error", "skipped": "skipped"}
"""The element that marks a test with this outcome."""


def render(findings: Findings) -> RenderableType:
    return stacked(say(_headline(findings), f"bold {_COLOURS[findings.outcome]}"), *_report(findings))


def _headline(findings: Findings) -> str:
    theirs = findings.theirs
    amount = findings.amount()
    if findings.outcome == "differ":
        return f"Disagree: clingo and {theirs}, on {findings.differing():,} of {amount}."
    if findings.undecided:
        return f"Undecided, with no difference in {amount}: {findings.undecided}."
    if findings.missed:
        return f"Sound: {theirs} makes no false claim in {amount}, and misses {plural(findings.missed, 'deduction')}."
    if findings.checked:
        return f"Agree: clingo and {theirs}, on {amount}."
    return f"Nothing to compare: {theirs} makes no claim."


def _report(findings: Findings) -> Parts:
    if findings.contradiction:
        yield "Both find that the entries contradict each other; `pyreason sheet` says which."
    if findings.left_to_counts:
        yield f"At {plural(findings.left_to_counts, 'position')} clingo ran out of conflicts, and the counts decided."
    yield from findings.notes + sorted(findings.scope)
    for kind, rows in grouped(findings.advice, itemgetter("kind")).items():
        yield f"By its own method: {sum(row['by_its_method'] for row in rows)} of {plural(len(rows), kind)}."
        if ranks := [row["rank"] for row in rows if row["rank"]]:
            yield f"Our adviser puts {ranks.count(1)} of them first, and its median rank for them is {median(ranks):g}."
    # The share is rounded down, so that only all is 100%.
    shares = ((row | {"share": f"{int(1000 * row['share']) / 10}%"}).values() for row in findings.by_depth())
    yield from _table(shares, "argument needed", "deductions", "found", "share")
    yield from _campaign(findings) if isinstance(findings, Summary) else _differences(findings, _MOST_SHOWN)


def _campaign(summary: Summary) -> Parts:
    trials = summary.trials
    units = f"{summary.unit}s"
    yield f"Deductions checked: {summary.checked:,}."
    differences = Counter(each.symptom for trial in trials for each in trial.differences)
    symptoms = Counter(each for trial in trials for each in trial.symptoms)
    counts = ((symptom, count, differences[symptom]) for symptom, count in symptoms.items())
    yield from _table(counts, "what goes wrong", units, "differences")
    skipped = Counter(trial.skipped for trial in trials if trial.skipped)
    yield from _table(skipped.most_common(_MOST_SHOWN), "why skipped", units)
    for alike in grouped(summary.saved, lambda trial: trial.symptoms[0]).values():
        yield from _failure(min(alike, key=lambda trial: len(trial.log)))


def _table(rows: Iterable[Iterable[object]], *headings: str) -> Parts:
    """A table after a blank line, or nothing if it has no rows."""
    if cells := [map(str, row) for row in rows]:
        yield ""
        yield tabulated(cells, TEXT, *[NUMBER] * (len(headings) - 1), headings=headings, box=None)


def _failure(trial: Attempt) -> Parts:
    yield say(f"\n{trial.name} ({trial.group}): {trial.cause or trial.symptoms[0]}.", "bold")
    if trial.files:
        yield f"Saved as {listing(trial.files)}"
    yield from (say(f"  {line[:400]}", "dim") for line in trial.log)
    yield from trial.notes
    yield from _differences(trial, 1)


def _differences(findings: Findings, most: int) -> Parts:
    """Our own faults come first."""
    differences = sorted(findings.differences, key=lambda each: each.kind != "internal")
    for difference in differences[:most]:
        yield say(f"\n{_claim(difference, findings.theirs)}", "bold")
        yield from (f"  {line}" for line in _proof(difference, findings.theirs))
    yield from and_more(len(differences), most, "more")


def _claim(difference: Difference, who: str) -> str:
    kind = difference.kind
    ours = _says(difference.ours)
    theirs = _says(difference.theirs)
    if kind == "internal":
        return f"A FAULT IN PYREASON, please report it: {difference.about}? The counts: {theirs}; clingo: {ours}."
    label = f"Line {difference.line}, {kind}" if difference.line else kind.capitalize()
    if difference.file:
        label = f"{difference.file}: {label}"
    return f"{label}: {difference.about}? T{who[1:]} {theirs}; {_JUDGES.get(kind, 'clingo')} {ours}."


def _says(answer: str | float) -> str:
    return _SAYS.get(answer, f"says {answer}") if isinstance(answer, str) else f"says {answer:.4g}"


def _proof(difference: Difference, theirs: str) -> Iterator[str]:
    deals = {
        "This deal fits the log, and breaks the claim:": difference.deal,
        f"This deal is one that {theirs} allows, and clingo does not:": difference.their_deal,
    }
    for heading, deal in deals.items():
        if deal is not None:
            yield heading
            yield from (f"  {place}: {', '.join(items)}" for place, items in deal.items())
    if difference.model is not None:
        true = [literal for literal in difference.model if literal > 0][:_MOST_LITERALS]
        yield f"A solution breaks the claim, and --json has all of it. Its first true variables are {true}."
    if difference.lines is not None:
        yield "These entries prove it:" if difference.lines else "The header and the rules alone prove it."
        yield from (f"  line {line}: {text}" for line, text in difference.lines.items())
    if difference.note:
        yield difference.note


def junit_xml(findings: Findings, name: str) -> str:
    """A campaign has a test for each trial. A single check is one test, with this name."""
    root = Element("testsuites", name="pyreason crosscheck")
    suite = SubElement(root, "testsuite", root.attrib)
    outcomes: list[str] = []

    def add(group: str, name: str, outcome: str, message: str, details: Iterable[RenderableType]) -> None:
        outcomes.append(outcome)
        test = SubElement(suite, "testcase", classname=printable(group), name=printable(name))
        if outcome in _JUNIT:
            SubElement(test, _JUNIT[outcome], message=printable(message)).text = as_text(stacked(*details), 120)

    if isinstance(findings, Summary):
        for trial in findings.trials:
            details = (part for each in findings.saved if each.number == trial.number for part in _failure(each))
            add(trial.group, trial.name, trial.outcome, trial.cause or "; ".join(trial.symptoms), details)
    # What no trial accounts for, such as an interruption, is a test of its own.
    overall = "differ" if findings.contradiction else findings.outcome
    if overall not in outcomes:
        add("crosscheck", name, overall, _headline(findings), _report(findings))
    totals = {"tests": len(outcomes), "failures": outcomes.count("differ"), "errors": outcomes.count("undecided")}
    root.attrib |= {key: str(total) for key, total in totals.items()}
    suite.attrib = root.attrib | {"skipped": str(outcomes.count("skipped"))}  # the schema has it only on a suite
    indent(root)
    return re.sub("[\ufffe\uffff]", "?", tostring(root, "utf-8", xml_declaration=True).decode())
