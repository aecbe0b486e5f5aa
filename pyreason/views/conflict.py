"""A contradiction in a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.wording import Wording
from pyreason.logs.words import listing
from pyreason.views.terminal import say
from pyreason.views.why import argument, labelled, quoted_lines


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
        yield say(f"No {log.game.part(Wording)(log).world} fits the rules.", "bold red")
    elif not lines:
        yield say(
            f"The header clashes with {rules}: no {log.game.part(Wording)(log).world} fits, whatever the entries.",
            "bold red",
        )
        yield labelled((f"line {field.line.number}:", say(field.line.text)) for field in log.game.header.fields)
    elif len(lines) == 1:
        yield say(f"This entry clashes with the header and {rules}:", "bold red")
    else:
        yield say(f"These entries cannot all be true{f' under {rules}' if edits else ''}:", "bold red")
    if lines:
        yield quoted_lines(log, lines)
    if edits:
        yield say(f"The clash rests on {'these' if len(edits) > 1 else 'this'}:", "bold")
        yield labelled(("-", say(f"{edit}: {edit.text}" if edit.text else f"the changes in {edit}")) for edit in edits)


def _remedies(conflict: Conflict) -> Iterator[RenderableType]:
    if conflict.fits_shipped_rules:
        yield say("Under the shipped rules the whole log fits, so the fault may be in the rules, not in the log.")
    if culprits := listing(map(str, conflict.culprits), "or"):
        yield say(f"{conflict.log.game.part(Wording)(conflict.log).removing} line {culprits} would end the clash.")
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
