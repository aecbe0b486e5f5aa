"""A cross-check's report: for the terminal, the verdict and then each difference with its proof; for CI, JUnit XML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter, itemgetter
from statistics import median
from typing import Any
from xml.etree import ElementTree

from rich.cells import cell_len, set_cell_size
from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.wording import grouped
from pyreason.crosscheck.campaign import OUTCOMES, Campaign, CampaignTrial
from pyreason.crosscheck.csolver.screen import screen_rows
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, CheckFindings, Difference, Holdings
from pyreason.crosscheck.json_protocol import Corpus
from pyreason.logs.words import listing
from pyreason.views.terminal import NUMBER, TEXT, as_text, plural, printable, say, tabulated

Parts = Iterator[RenderableType]

_MOST_PROVED = 5
_MOST_LISTED = 15
_MOST_LITERALS = 30
_MOST_LAST_LINES = 6
_SAYS: dict[str | float, str] = {
    "open": "leaves it open",
    CONSISTENT: "finds no contradiction",
    CONTRADICTION: "finds a contradiction",
}
_JUNIT = {"differ": ("failure", "failures"), "undecided": ("error", "errors"), "skipped": ("skipped", "skipped")}
"""For each outcome: the element that marks a test, and the attribute that counts them."""


def render(result: CheckFindings | Campaign) -> RenderableType:
    return Group(*_campaign(result) if isinstance(result, Campaign) else _single_check(result))


def _single_check(findings: CheckFindings) -> Parts:
    amount = plural(findings.checked, findings.unit)
    amount += f" at {findings.positions:,} positions" if findings.positions > 1 else ""
    if findings.differences:
        count = plural(len(findings.differences), "difference")
        yield say(f"Disagree: {count} between clingo and {findings.theirs}, in {amount}.", "bold red")
    if findings.undecided:
        yield say(f"Undecided: the check stopped at a limit, after {amount}.", "bold yellow")
    elif not findings.differences:
        nothing = say(f"Nothing to compare: {findings.theirs} makes no claim.", "bold")
        yield _agreement(findings, amount) if findings.checked else nothing
    yield from _remarks(findings)
    yield from _differences(findings, _MOST_PROVED, _MOST_LISTED)


def _campaign(campaign: Campaign) -> Parts:
    plan, findings = campaign.plan, campaign.findings
    tried = plan.describe(len(campaign.trials) - campaign.count("skipped"))
    if differ := campaign.count("differ"):
        yield say(f"Disagree: clingo and {plan.theirs}, on {differ:,} of {tried}.", "bold red")
    elif undecided := campaign.count("undecided"):
        yield say(f"Undecided: {undecided:,} of {tried} stopped at a limit.", "bold yellow")
    elif findings.undecided:
        yield say(f"Undecided: {findings.undecided}.", "bold yellow")
    elif campaign.interrupted:
        yield say(f"Interrupted after {tried}, with no difference so far.", "bold yellow")
    elif isinstance(plan, Corpus):
        yield say(f"Wrote {tried} to {plan.corpus}.", "bold green")
        return
    else:
        yield _agreement(findings, tried)
    yield from _remarks(findings)
    groups = ((group, *tally.values()) for group, tally in campaign.groups().items())
    yield from _table(("", *OUTCOMES, "deductions checked"), groups)
    yield from _table(("what goes wrong", f"{plan.unit}s", "differences"), map(dict.values, campaign.symptoms()))
    skipped = Counter(trial.skipped for trial in campaign.trials if trial.skipped)
    yield from _table(("why skipped", f"{plan.unit}s"), skipped.most_common(_MOST_PROVED))
    # The shortest failure of each symptom is shown, and every failure that has none.
    for alike in grouped(campaign.failures, lambda trial: tuple(trial.symptoms) or trial.number).values():
        yield Text()
        yield from _failure(plan.unit, min(alike, key=lambda trial: len(trial.log)))


def _agreement(findings: CheckFindings, amount: str) -> Text:
    if findings.missed:
        misses = plural(findings.missed, "deduction")
        return say(f"Sound: {findings.theirs} makes no false claim in {amount}, and misses {misses}.", "bold green")
    return say(f"Agree: clingo and {findings.theirs}, on {amount}.", "bold green")


def _remarks(findings: CheckFindings) -> Parts:
    if findings.contradiction:
        yield say("Both find that the entries contradict each other; `pyreason sheet` says which.")
    if findings.left_to_counts:
        where = plural(findings.left_to_counts, "position")
        yield say(f"At {where} clingo ran out of conflicts, and the exact counts gave our side.")
    yield from map(say, [*findings.notes, *findings.scope, *_ranks(findings.advice)])
    # The share is rounded down, so that only all is 100%.
    shares = ((row | {"share": f"{int(1000 * row['share']) / 10}%"}).values() for row in findings.by_depth())
    yield from _table(("argument needed", "deductions", "found", "share"), shares)


def _table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Parts:
    """A table after a blank line, or nothing if it has no rows."""
    if cells := [[value if isinstance(value, str) else f"{value:,}" for value in row] for row in rows]:
        yield from (Text(), tabulated(cells, TEXT, *[NUMBER] * (len(headings) - 1), headings=headings, box=None))


def _ranks(advice: Sequence[dict[str, Any]]) -> Iterator[str]:
    for kind, rows in grouped(advice, itemgetter("kind")).items():
        ranks = [row["rank"] for row in rows if row["rank"]]
        ours = [f"puts {ranks.count(1)} first, and ranks them {median(ranks):g} at the median"] if ranks else []
        ours += [f"would not make {len(rows) - len(ranks)} of the moves"] if len(ranks) < len(rows) else []
        right = sum(row["by_its_method"] for row in rows)
        yield f"By its own method: {right} of {plural(len(rows), kind)}. Our adviser {'; it '.join(ours)}."


def _failure(unit: str, trial: CampaignTrial) -> Parts:
    yield say(f"{unit.capitalize()} {trial.number} ({trial.group}): {_headline(trial)}.", "bold")
    if trial.files:
        yield say(f"Saved as {listing(trial.files)}")
    yield from (say(f"  {line[:400]}", "dim") for line in trial.log)
    yield from map(say, trial.findings.notes)
    if last := [row.text for row in screen_rows(trial.last_output, "") if row.text.strip()]:
        yield say("The solver's last output:")
        yield from (say(f"  {line[:400]}", "dim") for line in last[-_MOST_LAST_LINES:])
    yield from _differences(trial.findings, 1, 1)


def _headline(trial: CampaignTrial) -> str:
    return trial.cause or "; ".join(trial.symptoms) or plural(len(trial.findings.differences), "difference")


def _differences(findings: CheckFindings, most_proved: int, most_listed: int) -> Parts:
    """A difference that lasts over several turns is shown where it begins. Our own faults come first."""
    ours_first = sorted(findings.differences, key=lambda each: each.kind != "internal")
    runs = grouped(ours_first, attrgetter("file", "kind", "about", "ours", "theirs"))
    shown: list[Holdings] = []
    for index, (first, *again) in enumerate(list(runs.values())[:most_listed]):
        if index <= most_proved:
            yield Text()
        repeats = f" ({plural(len(again), 'more time')})" if again else ""
        yield _heading(first, "the file" if first.file else findings.theirs) + repeats
        if index < most_proved:
            yield from (say(f"  {line}") for line in _proof(first, findings.theirs, shown))
    if len(runs) > most_proved:
        rest = f"{len(runs) - most_listed:,} more are not listed. " if len(runs) > most_listed else ""
        yield say(f"{rest}--json has every difference with its proof.", "dim")


def _heading(difference: Difference, who: str) -> Text:
    ours, theirs = (
        _SAYS.get(side) or (f"says {side}" if isinstance(side, str) else f"says {side:.4g}")
        for side in (difference.ours, difference.theirs)
    )
    if difference.kind == "internal":
        sides = f"clingo {ours}, but the sheet's own count {theirs}"
        return say(f"A FAULT IN PYREASON, please report it: {difference.about}? {sides}.", "bold reverse red")
    judge = {"odds": "pyreason", "advice": "its own method"}.get(str(difference.kind), "clingo")
    label = f"Line {difference.line}, {difference.kind}" if difference.line else str(difference.kind).capitalize()
    sides = f"{who.replace('the', 'The', 1)} {theirs}; {judge} {ours}."
    return say(": ".join(filter(None, [difference.file, label])), "bold") + say(f": {difference.about}? {sides}")


def _proof(difference: Difference, theirs: str, shown: list[Holdings]) -> Iterator[str]:
    if difference.deal is not None:
        yield from _deal(difference.deal, "fits the log, and breaks the claim", shown)
    if difference.model is not None:
        true = [str(literal) for literal in difference.model if literal > 0]
        listed = " ".join(true[:_MOST_LITERALS]) + " ... (--json has them all)" * (len(true) > _MOST_LITERALS)
        yield f"This solution breaks the claim. Its true variables: {listed or 'none'}"
    if difference.lines is not None:
        yield "These entries prove it:" if difference.lines else "The header and the rules alone prove it."
        yield from (f"  line {line}: {text}" for line, text in difference.lines.items())
    if difference.their_deal is not None:
        yield from _deal(difference.their_deal, f"is one that {theirs} allows, and clingo does not", shown)
    if difference.note:
        yield difference.note


def _deal(deal: Holdings, what: str, shown: list[Holdings]) -> Iterator[str]:
    noun = "map" if "".join(deal).isdecimal() else "deal"
    if shown[-1:] == [deal]:
        yield f"The same {noun} {what}."
        return
    shown.append(deal)
    yield f"This {noun} {what}:"
    if noun == "map":
        yield "  " + ", ".join(f"{place} {' + '.join(items)}" for place, items in deal.items())
    else:
        width = max(map(cell_len, deal), default=0)
        yield from (f"  {set_cell_size(place, width)}  {', '.join(items)}" for place, items in deal.items())


def junit_xml(result: CheckFindings | Campaign, name: str) -> str:
    """A campaign has a test for each position. A single check is one test, with this name."""
    root = ElementTree.Element("testsuites", name="pyreason crosscheck")
    suite = ElementTree.SubElement(root, "testsuite", root.attrib)

    def add(group: str, name: str, outcome: str, message: str, details: Iterable[RenderableType] = ()) -> None:
        test = ElementTree.SubElement(suite, "testcase", classname=printable(group), name=printable(name))
        if outcome in _JUNIT:
            mark = ElementTree.SubElement(test, _JUNIT[outcome][0], message=printable(message))
            mark.text = as_text(Group(*details), 120)

    if isinstance(result, Campaign):
        for trial in result.trials:
            saved = (each for each in result.failures if each.number == trial.number)
            details = (part for each in saved for part in _failure(result.plan.unit, each))
            add(trial.group, result.plan.name(trial.number), trial.outcome, _headline(trial), details)
        if result.interrupted or (result.findings.undecided and not result.count("undecided")):
            add("crosscheck", "the whole run", "undecided", result.findings.undecided or "interrupted")
    else:
        differ = result.differences or result.contradiction
        outcome = "differ" if differ else "undecided" if result.undecided else "agree"
        add("crosscheck", name, outcome, str(next(_single_check(result))), _single_check(result))
    suite.set("tests", str(len(suite)))
    for tag, attribute in _JUNIT.values():
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    root.attrib = {key: value for key, value in suite.items() if key != "skipped"}  # the schema has it only on a suite
    ElementTree.indent(root)
    return re.sub("[\ufffe\uffff]", "?", ElementTree.tostring(root, "utf-8", xml_declaration=True).decode())
