"""An argument in a terminal: why a cell or a condition is so, or why some entries clash."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from rich import box
from rich.console import RenderableType
from rich.padding import Padding

from pyreason.analysis.argument.claims import ArgumentStep, rules_of
from pyreason.analysis.conflict import Conflict
from pyreason.analysis.why import Explanation
from pyreason.analysis.wording import wording_of
from pyreason.logs.words import listing, percent
from pyreason.model.log import Log
from pyreason.views.terminal import LABEL, TEXT, Parts, say, stacked, tabulated


def labelled(rows: Iterable[tuple[str, RenderableType]]) -> RenderableType:
    """Paragraphs that hang from their labels."""
    table = tabulated(rows, LABEL | {"style": "dim"}, TEXT)
    table.padding = (0, 1)
    return Padding.indent(table, 2)


def _quoted(log: Log, lines: Sequence[int]) -> RenderableType:
    return labelled((f"line {line}:", log.entry(line).text) for line in lines)


def _argument(steps: Sequence[ArgumentStep]) -> Parts:
    """What holds only under a supposition is indented."""
    yield ""
    yield labelled(
        (f"{number}.", Padding.indent(say(step.text), 2 * (len(step.supposing) - (step.kind == "suppose"))))
        for number, step in enumerate(steps, 1)
    )
    if rules := [rule for rule in rules_of(claim for step in steps for claim in step.claims) if rule.line]:
        yield "\nThe rules that it uses:"
        yield labelled((f"{PurePath(rule.file).name}, line {rule.line}:", rule.text) for rule in rules)


def explanation_parts(explanation: Explanation) -> Parts:
    wording = wording_of(explanation.log)
    statement = wording.statement(explanation.fact)
    if explanation.witnesses:
        yield say(f"It is still open whether {statement}: {percent(explanation.verdict['p'])}.", "bold")
        yield f"Both of these {wording.world}s fit the log. They differ in the starred rows.\n"
        headings = ["", *(wording.statement(side) for side, _ in explanation.witnesses)]
        table = tabulated((), TEXT, TEXT, TEXT, headings=headings, box=box.HORIZONTALS, safe_box=False)
        yes, no = (dict(wording.world_rows(cells)) for _, cells in explanation.witnesses)
        for place in yes | no:
            sides = yes.get(place, ""), no.get(place, "")
            star, style = (" ", "") if sides[0] == sides[1] else ("*", "bold")
            table.add_row(*map(say, (f"{star} {place}", *sides)), style=style)
        yield table
        return
    yield say(wording.sentences(statement), "bold")
    if explanation.lines:
        yield from ("It follows from:", _quoted(explanation.log, explanation.lines))
    else:
        yield "It needs no entry: the header and the rules prove it."
    yield from _argument(explanation.steps)


def conflict_parts(conflict: Conflict) -> Parts:
    """The corrections are the last two parts."""
    log = conflict.log
    lines = conflict.lines
    edits = conflict.edits
    wording = wording_of(conflict.log)
    title, *more = _headline(conflict).split("\n")
    yield say(title, "bold red")
    yield from more
    if lines:
        yield _quoted(log, lines)
    elif not conflict.illegal:
        yield labelled((f"line {field.line.number}:", field.line.text) for field in log.game.header.fields)
    if edits:
        yield say(f"The clash rests on {'these' if edits[1:] else 'this'}:", "bold")
        yield labelled(("-", f"{edit}: {edit.text}" if edit.text else f"the changes in {edit}") for edit in edits)
    yield from (*_argument(conflict.steps), "")
    if conflict.fits_shipped_rules:
        yield "Under the shipped rules the whole log fits, so the fault may be in the rules, not in the log."
    if culprits := listing(map(str, conflict.culprits), "or"):
        yield f"{wording.removing} line {culprits} would end the clash."
    elif lines:
        yield "Removing any one entry would not end the clash: more than one is wrong, or the header is."
    yield from conflict.hints
    if conflict.corrections:
        yield say("Any one of these corrections would end it, the likeliest first:", "bold")
        yield labelled(
            (f"{number})", stacked(*(f"line {at}: {text}" for at, text in each.lines), say(f"  {each.change}", "dim")))
            for number, each in enumerate(conflict.corrections, 1)
        )


def _headline(conflict: Conflict) -> str:
    edits = conflict.edits
    world = wording_of(conflict.log).world
    rules = f"your rule{'s' * (len(edits) > 1)}" if edits else "the rules"
    if conflict.illegal:
        return f"{conflict.illegal}\nIt rests on:"
    if conflict.lines[1:]:
        return f"These entries cannot all be true{f' under {rules}' if edits else ''}:"
    if conflict.lines:
        return f"This entry clashes with the header and {rules}:"
    if conflict.log.game.header.fields:
        return f"The header clashes with {rules}: no {world} fits, whatever the entries."
    return f"No {world} fits the rules."
