"""A cross-check in a terminal: the verdict, then each difference with its proof."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pyreason.crosscheck.campaign import Campaign, Trial
from pyreason.crosscheck.csolver.screen import screen_rows
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Deal, Difference, Findings, by_place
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
    return Group(*_verdict(findings), *map(say, findings.notes), *_differences(findings, _MOST_PROVED, _MOST_LISTED))


def _verdict(findings: Findings) -> Iterator[Text]:
    amount = plural(findings.checked, findings.unit)
    amount += f" at {findings.positions:,} positions" if findings.positions > 1 else ""
    if findings.differences:
        count = plural(len(findings.differences), "difference")
        yield say(f"Disagree: {count} between clingo and {findings.theirs}, in {amount}.", "bold red")
    elif not findings.undecided:
        yield say(f"Agree: clingo and {findings.theirs}, on {amount}.", "bold green")
    if findings.undecided:
        yield say(f"Undecided: the check stopped at a limit, after {amount}.", "bold yellow")
    if findings.contradiction:
        yield say("Both find that the entries contradict each other; `pyreason sheet` says which.")
    if findings.left_to_counts:
        where = plural(findings.left_to_counts, "position")
        yield say(f"At {where} clingo ran out of conflicts, and the exact counts gave our side.")


def _differences(findings: Findings, most_proved: int, most_listed: int) -> Iterator[RenderableType]:
    """A difference that lasts over several turns is shown where it begins. Our own faults come first."""
    runs: dict[tuple[str, ...], list[Difference]] = {}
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
        sides = f"clingo {_SAYS[difference.ours]}, but the sheet's own count {_SAYS[difference.theirs]}"
        return say(f"A FAULT IN PYREASON, please report it: {difference.about}? {sides}.", "bold reverse red")
    sides = f"{theirs[0].upper()}{theirs[1:]} {_SAYS[difference.theirs]}; clingo {_SAYS[difference.ours]}."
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
    parts: list[RenderableType] = [_campaign_verdict(campaign), *map(say, campaign.notes), Text(), _tallies(campaign)]
    for trial in campaign.failures:
        parts += [Text(), *_failure(campaign, trial)]
    return Group(*parts)


def _campaign_verdict(campaign: Campaign) -> Text:
    tried = (
        f"{plural(campaign.total('agree', 'differ', 'undecided'), f'random {campaign.unit}')} (seed {campaign.seed})"
    )
    if differ := campaign.total("differ"):
        return say(f"Disagree: clingo and {campaign.theirs}, on {differ:,} of {tried}.", "bold red")
    if undecided := campaign.total("undecided"):
        return say(f"Undecided: {undecided:,} of {tried} stopped at a limit.", "bold yellow")
    if campaign.interrupted:
        return say(f"Interrupted after {tried}, with no difference so far.", "bold yellow")
    return say(f"Agree: clingo and {campaign.theirs}, on {tried}.", "bold green")


def _tallies(campaign: Campaign) -> Table:
    names = ("agree", "differ", "undecided", "checked")
    table = Table(box=None, pad_edge=False)
    table.add_column("")
    for name in (*names[:-1], "deductions checked"):
        table.add_column(name, justify="right")
    for group, tally in campaign.tallies.items():
        table.add_row(group, *(f"{tally[name]:,}" for name in names))
    return table


def _failure(campaign: Campaign, trial: Trial) -> Iterator[RenderableType]:
    cause = trial.failure or trial.findings.undecided or plural(len(trial.findings.differences), "difference")
    yield say(f"{campaign.unit.capitalize()} {trial.number} ({trial.group}): {cause}.", "bold")
    if trial.files:
        yield say(f"Saved as {' and '.join(map(str, trial.files))}")
    yield from _quoted(trial.log)
    if last := [row.text for row in screen_rows(trial.last_output[-1000:], "") if row.text.strip()]:
        yield say("The solver's last output:")
        yield from _quoted(last[-_MOST_LAST_LINES:])
    yield from _differences(trial.findings, 1, 1)


def _quoted(lines: Sequence[str]) -> Iterator[Text]:
    return (say(f"  {line[:400]}", "dim") for line in lines)
