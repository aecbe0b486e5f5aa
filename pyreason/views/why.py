"""An argument in a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pyreason.analysis.argument.claims import Step, rules_of
from pyreason.analysis.why import Explanation
from pyreason.analysis.wording import Wording
from pyreason.model.log import Log
from pyreason.views.terminal import percent, say


def render_explanation(explanation: Explanation) -> RenderableType:
    if explanation.witnesses:
        return Group(*_both_sides(explanation))
    wording = explanation.log.game.part(Wording)(explanation.log)
    title = say(wording.sentences(wording.statement(explanation.fact)), "bold")
    grounds = [say("It needs no entry: the header and the rules prove it.")]
    entries = [say("It follows from:"), quoted_lines(explanation.log, explanation.lines)]
    return Group(title, *(entries if explanation.lines else grounds), argument(explanation.steps))


def labelled(rows: Iterable[tuple[str, RenderableType]]) -> RenderableType:
    """Paragraphs that hang from their labels."""
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(say(row[0]), row[1])
    return Padding.indent(table, 2)


def quoted_lines(log: Log, lines: Sequence[int]) -> RenderableType:
    return labelled((f"line {line}:", say(log.entry(line).text)) for line in lines)


def argument(steps: Sequence[Step]) -> RenderableType:
    """What holds only under a supposition is indented."""
    depths = (len(step.supposing) - (step.kind == "suppose") for step in steps)
    texts = (Padding.indent(say(step.text), 2 * depth) for step, depth in zip(steps, depths, strict=True))
    told = [Text(), labelled((f"{number}.", text) for number, text in enumerate(texts, 1))]
    if rules := [rule for rule in rules_of(claim for step in steps for claim in step.claims) if rule.line]:
        cited = labelled((f"{PurePath(rule.file).name}, line {rule.line}:", say(rule.text)) for rule in rules)
        told += [Text(), say("The rules that it uses:"), cited]
    return Group(*told)


def _both_sides(explanation: Explanation) -> Iterator[RenderableType]:
    wording = explanation.log.game.part(Wording)(explanation.log)
    odds = percent(explanation.verdict["p"])
    yield say(f"It is still open whether {wording.statement(explanation.fact)}: {odds}.", "bold")
    yield say(f"Both of these {wording.world}s fit the log. They differ in the starred rows.\n")
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, safe_box=False)
    table.add_column(overflow="fold")
    for witness in explanation.witnesses:
        table.add_column(say(wording.statement(witness.side)), overflow="fold")
    yes, no = (dict(wording.world_rows(witness.cells)) for witness in explanation.witnesses)
    for place in yes | no:
        differs = yes.get(place) != no.get(place)
        cells = (f"{'*' if differs else ' '} {place}", yes.get(place, ""), no.get(place, ""))
        table.add_row(*map(say, cells), style="bold" if differs else "")
    yield table
