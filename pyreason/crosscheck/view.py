"""A cross-check in a terminal: the verdict, then each difference with its proof."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pyreason.crosscheck.campaign import OUTCOMES, Campaign, Trial
from pyreason.crosscheck.csolver.screen import screen_rows
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Deal, Difference, Findings, Shares, by_place
from pyreason.crosscheck.protocol.plans import Corpus
from pyreason.logs.words import listing
from pyreason.views.terminal import plural, say

_MOST_PROVED = 5
_MOST_LISTED = 15
_MOST_LITERALS = 30
_MOST_LAST_LINES = 6
_SAYS = {
    "yes": "says yes",
    "no": "says no",
    "open": "leaves it open",
    CONSISTENT: "finds no contradiction",
    CONTRADICTION: "finds a contradiction",
}


def render_findings(findings: Findings) -> RenderableType:
    notes = map(say, [*findings.notes, *findings.scope, *_ranks(findings.advice)])
    differences = _differences(findings, _MOST_PROVED, _MOST_LISTED)
    return Group(*_verdict(findings), *notes, *_shares(findings.shares), *differences)


def _says(claim: str | float) -> str:
    return _SAYS.get(claim, f"says {claim}") if isinstance(claim, str) else f"says {claim:.4g}"


def _agreement(theirs: str, amount: str, shares: Shares) -> Text:
    missed = shares.deductions.total() - shares.found.total()
    if missed:
        return say(
            f"Sound: {theirs} makes no false claim in {amount}, and misses {plural(missed, 'deduction')}.", "bold green"
        )
    return say(f"Agree: clingo and {theirs}, on {amount}.", "bold green")


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[RenderableType]:
    """After a blank line, unless it has no rows."""
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(say(value if isinstance(value, str) else f"{value:,}") for value in row))
    yield from (Text(), table) if table.row_count else ()


def _shares(shares: Shares) -> Iterator[RenderableType]:
    # Rounded down, so that only all is 100%.
    rows = (
        (row["depth"], row["deductions"], row["found"], f"{int(1000 * row['share']) / 10}%") for row in shares.rows()
    )
    return _table(("argument needed", "deductions", "found", "share"), rows)


def _ranks(advice: Sequence[dict[str, Any]]) -> Iterator[str]:
    for kind in dict.fromkeys(row["kind"] for row in advice):
        rows = [row for row in advice if row["kind"] == kind]
        ranks = [row["rank"] for row in rows if row["rank"]]
        ours = [f"puts {ranks.count(1)} first, and ranks them {median(ranks):g} at the median"] if ranks else []
        ours += [f"would not make {len(rows) - len(ranks)} of the moves"] if len(ranks) < len(rows) else []
        right = sum(row["by_its_method"] for row in rows)
        yield f"By its own method: {right} of {plural(len(rows), kind)}. Our adviser {'; it '.join(ours)}."


def _verdict(findings: Findings) -> Iterator[Text]:
    amount = plural(findings.checked, findings.unit)
    amount += f" at {findings.positions:,} positions" if findings.positions > 1 else ""
    if findings.differences:
        count = plural(len(findings.differences), "difference")
        yield say(f"Disagree: {count} between clingo and {findings.theirs}, in {amount}.", "bold red")
    elif not findings.undecided and not findings.checked:
        yield say(f"Nothing to compare: {findings.theirs} makes no claim.", "bold")
    elif not findings.undecided:
        yield _agreement(findings.theirs, amount, findings.shares)
    if findings.undecided:
        yield say(f"Undecided: the check stopped at a limit, after {amount}.", "bold yellow")
    if findings.contradiction:
        yield say("Both find that the entries contradict each other; `pyreason sheet` says which.")
    if findings.left_to_counts:
        where = plural(findings.left_to_counts, "position")
        yield say(f"At {where} clingo ran out of conflicts, and the exact counts gave our side.")


def _differences(findings: Findings, most_proved: int, most_listed: int) -> Iterator[RenderableType]:
    """A difference that lasts over several turns is shown where it begins. Our own faults come first."""
    runs: dict[tuple[str | float, ...], list[Difference]] = {}
    for each in sorted(findings.differences, key=lambda each: each.kind != "internal"):
        runs.setdefault((each.kind, each.about, each.ours, each.theirs), []).append(each)
    shown: list[Deal] = []
    for index, (first, *again) in enumerate(list(runs.values())[:most_listed]):
        if index <= most_proved:
            yield Text()
        yield _heading(first, findings.theirs, len(again))
        if index < most_proved:
            yield from (say(f"  {line}") for line in _proof(first, findings.theirs, shown))
    if len(runs) > most_proved:
        rest = f"{len(runs) - most_listed:,} more are not listed. " if len(runs) > most_listed else ""
        yield say(f"{rest}--json has every difference with its proof.", "dim")


def _heading(difference: Difference, theirs: str, again: int) -> Text:
    where = f"Line {difference.line}, " if difference.line else ""
    if difference.kind == "internal":
        sides = f"clingo {_says(difference.ours)}, but the sheet's own count {_says(difference.theirs)}"
        return say(f"A FAULT IN PYREASON, please report it: {difference.about}? {sides}.", "bold reverse red")
    judge = {"odds": "pyreason", "advice": "its own method"}.get(difference.kind, "clingo")
    sides = f"{theirs[0].upper()}{theirs[1:]} {_says(difference.theirs)}; {judge} {_says(difference.ours)}."
    repeats = f" ({plural(again, 'more time')})" if again else ""
    label = f"{where}{difference.kind}" if where else difference.kind.capitalize()
    return say(f"{label}: ", "bold") + say(f"{difference.about}? {sides}{repeats}")


def _proof(difference: Difference, theirs: str, shown: list[Deal]) -> Iterator[str]:
    if difference.deal is not None:
        yield from _deal(difference.deal, "fits the log, and breaks the claim", shown)
    if difference.model is not None:
        true = [str(literal) for literal in difference.model if literal > 0]
        listed = " ".join(true[:_MOST_LITERALS]) + " ... (--json has them all)" * (len(true) > _MOST_LITERALS)
        yield f"This solution breaks the claim. Its true variables: {listed or 'none'}"
    if difference.entries:
        yield "These entries prove it:"
        yield from (f"  line {entry.line}: {entry.text}" for entry in difference.entries)
    elif difference.entries is not None:
        yield "The header and the rules alone prove it."
    if difference.their_deal is not None:
        yield from _deal(difference.their_deal, f"is one that {theirs} allows, and clingo does not", shown)
    if difference.note:
        yield difference.note


def _deal(deal: Deal, what: str, shown: list[Deal]) -> Iterator[str]:
    places = by_place(deal)
    is_map = bool(places) and all(place.isdecimal() for place in places)
    if shown and shown[-1] == deal:
        yield f"The same {'map' if is_map else 'deal'} {what}."
        return
    shown.append(deal)
    yield f"This {'map' if is_map else 'deal'} {what}:"
    if is_map:
        yield "  " + ", ".join(f"{place} {' + '.join(items)}" for place, items in places.items())
        return
    width = max(map(cell_len, places), default=0)
    yield from (f"  {place}{' ' * (width - cell_len(place))}  {', '.join(items)}" for place, items in places.items())


def render_campaign(campaign: Campaign) -> RenderableType:
    plan, parts = campaign.plan, list[RenderableType]()
    parts += [_campaign_verdict(campaign), *map(say, [*campaign.notes, *campaign.scope, *_ranks(campaign.advice)])]
    outcomes = OUTCOMES if campaign.total("skipped") else OUTCOMES[:-1]
    tallies = ((group, *(tally[name] for name in (*outcomes, "checked"))) for group, tally in campaign.tallies.items())
    parts += () if isinstance(plan, Corpus) else _table(("", *outcomes, "deductions checked"), tallies)
    symptoms = ((symptom, tally["trials"], tally["differences"]) for symptom, tally in campaign.symptoms.items())
    parts += _table(("what goes wrong", f"{plan.unit}s", "differences"), symptoms)
    skipped = Counter(row["cause"] for row in campaign.rows if row["outcome"] == "skipped")
    parts += [*_table(("why skipped", f"{plan.unit}s"), skipped.most_common(_MOST_PROVED)), *_shares(campaign.shares)]
    examples: dict[object, Trial] = {}
    for trial in campaign.failures:  # the shortest of each symptom, and every failure that has none
        key = tuple(trial.symptoms) or trial.number
        examples[key] = min(examples.get(key, trial), trial, key=lambda each: len(each.log))
    for trial in examples.values():
        parts += [Text(), render_failure(campaign, trial)]
    return Group(*parts)


def _campaign_verdict(campaign: Campaign) -> Text:
    plan, count = campaign.plan, len(campaign.rows) - campaign.total("skipped")
    tried = f"{plural(count, f'random {plan.unit}')} (seed {plan.seed})"
    if differ := campaign.total("differ"):
        return say(f"Disagree: clingo and {plan.theirs}, on {differ:,} of {tried}.", "bold red")
    if undecided := campaign.total("undecided"):
        return say(f"Undecided: {undecided:,} of {tried} stopped at a limit.", "bold yellow")
    if campaign.undecided:
        return say(f"Undecided: {campaign.undecided}.", "bold yellow")
    if campaign.interrupted:
        return say(f"Interrupted after {tried}, with no difference so far.", "bold yellow")
    if isinstance(plan, Corpus):
        return say(f"Wrote {tried} to {plan.folder}.", "bold green")
    return _agreement(plan.theirs, tried, campaign.shares)


def render_failure(campaign: Campaign, trial: Trial) -> RenderableType:
    return Group(*_failure(campaign, trial))


def _failure(campaign: Campaign, trial: Trial) -> Iterator[RenderableType]:
    count = plural(len(trial.findings.differences), "difference")
    cause = trial.failure or trial.findings.undecided or "; ".join(trial.symptoms) or count
    yield say(f"{campaign.plan.unit.capitalize()} {trial.number} ({trial.group}): {cause}.", "bold")
    yield from map(say, trial.findings.notes if trial.symptoms else ())
    if trial.files:
        yield say(f"Saved as {listing(map(str, trial.files))}")
    yield from _quoted(trial.log)
    if last := [row.text for row in screen_rows(trial.last_output[-1000:], "") if row.text.strip()]:
        yield say("The solver's last output:")
        yield from _quoted(last[-_MOST_LAST_LINES:])
    yield from _differences(trial.findings, 1, 1)


def _quoted(lines: Sequence[str]) -> Iterator[Text]:
    return (say(f"  {line[:400]}", "dim") for line in lines)
