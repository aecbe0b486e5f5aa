"""An argument in a terminal: why a cell or a condition is so, or why some entries clash."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from pyreason.analysis.argument.claims import ArgumentStep, rules_of
from pyreason.analysis.conflict import Conflict
from pyreason.analysis.why import Explanation
from pyreason.analysis.wording import wording_of
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.views.terminal import LABEL, TEXT, percent, say, tabulated


def render_explanation(explanation: Explanation) -> RenderableType:
    if explanation.witnesses:
        return Group(*_both_sides(explanation))
    wording = wording_of(explanation.log)
    title = say(wording.sentences(wording.statement(explanation.fact)), "bold")
    grounds = [say("It needs no entry: the header and the rules prove it.")]
    entries = [say("It follows from:"), quoted_lines(explanation.log, explanation.lines)]
    return Group(title, *(entries if explanation.lines else grounds), argument(explanation.steps))


def labelled(rows: Iterable[tuple[str, RenderableType]]) -> RenderableType:
    """Paragraphs that hang from their labels."""
    table = tabulated(rows, LABEL | {"style": "dim"}, TEXT)
    table.padding = (0, 1)
    return Padding.indent(table, 2)


def quoted_lines(log: Log, lines: Sequence[int]) -> RenderableType:
    return labelled((f"line {line}:", log.entry(line).text) for line in lines)


def argument(steps: Sequence[ArgumentStep]) -> RenderableType:
    """What holds only under a supposition is indented."""
    depths = (len(step.supposing) - (step.kind == "suppose") for step in steps)
    texts = (Padding.indent(say(step.text), 2 * depth) for step, depth in zip(steps, depths, strict=True))
    told = [Text(), labelled((f"{number}.", text) for number, text in enumerate(texts, 1))]
    if rules := [rule for rule in rules_of(claim for step in steps for claim in step.claims) if rule.line]:
        cited = labelled((f"{PurePath(rule.file).name}, line {rule.line}:", rule.text) for rule in rules)
        told += [Text(), say("The rules that it uses:"), cited]
    return Group(*told)


def _both_sides(explanation: Explanation) -> Iterator[RenderableType]:
    wording = wording_of(explanation.log)
    odds = percent(explanation.verdict["p"])
    yield say(f"It is still open whether {wording.statement(explanation.fact)}: {odds}.", "bold")
    yield say(f"Both of these {wording.world}s fit the log. They differ in the starred rows.\n")
    headings = ["", *(wording.statement(side) for side, _ in explanation.witnesses)]
    table = tabulated((), TEXT, TEXT, TEXT, headings=headings, box=box.HORIZONTALS, safe_box=False)
    yes, no = (dict(wording.world_rows(cells)) for _, cells in explanation.witnesses)
    for place in yes | no:
        differs = yes.get(place) != no.get(place)
        cells = (f"{'*' if differs else ' '} {place}", yes.get(place, ""), no.get(place, ""))
        table.add_row(*map(say, cells), style="bold" if differs else "")
    yield table


def render_conflict(conflict: Conflict) -> RenderableType:
    return Group(*_clash(conflict), argument(conflict.steps), Text(), *_remedies(conflict))


def _clash(conflict: Conflict) -> Iterator[RenderableType]:
    log, lines, edits = conflict.log, conflict.lines, conflict.edits
    rules = f"your rule{'s' * (len(edits) > 1)}" if edits else "the rules"
    if conflict.illegal:
        yield say(conflict.illegal.partition("\n")[0], "bold red")
        yield from map(say, conflict.illegal.splitlines()[1:])
        yield say("It rests on:", "bold")
    elif not (lines or log.game.header.fields):
        yield say(f"No {wording_of(log).world} fits the rules.", "bold red")
    elif not lines:
        yield say(
            f"The header clashes with {rules}: no {wording_of(log).world} fits, whatever the entries.",
            "bold red",
        )
        yield labelled((f"line {field.line.number}:", field.line.text) for field in log.game.header.fields)
    elif len(lines) == 1:
        yield say(f"This entry clashes with the header and {rules}:", "bold red")
    else:
        yield say(f"These entries cannot all be true{f' under {rules}' if edits else ''}:", "bold red")
    if lines:
        yield quoted_lines(log, lines)
    if edits:
        yield say(f"The clash rests on {'these' if len(edits) > 1 else 'this'}:", "bold")
        yield labelled(("-", f"{edit}: {edit.text}" if edit.text else f"the changes in {edit}") for edit in edits)


def _remedies(conflict: Conflict) -> Iterator[RenderableType]:
    if conflict.fits_shipped_rules:
        yield say("Under the shipped rules the whole log fits, so the fault may be in the rules, not in the log.")
    if culprits := listing(map(str, conflict.culprits), "or"):
        yield say(f"{wording_of(conflict.log).removing} line {culprits} would end the clash.")
    elif conflict.lines:
        yield say("Removing any one entry would not end the clash: more than one is wrong, or the header is.")
    yield from map(say, conflict.hints)
    if conflict.corrections:
        yield say("Any one of these corrections would end it, the likeliest first:", "bold")
        yield labelled(
            (
                f"{number})",
                Group(*(say(f"line {at}: {text}") for at, text in each.lines), say(f"  {each.change}", "dim")),
            )
            for number, each in enumerate(conflict.corrections, 1)
        )
