"""The outcome of `rules test`, in a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from pyreason.analysis.worlds import Selection
from pyreason.views.render import render
from pyreason.views.terminal import plural, say
from pyreason.views.worlds import world_lines
from pyreason.workbench.expectations import Failure, Outcome


def render_outcome(outcome: Outcome) -> RenderableType:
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
        wording = evidence.sheet.log.game.spec.wording(evidence.sheet.log)
        side = {"yes": ", and in it the condition fails", "no": ", and in it the condition holds"}.get(expected, "")
        parts += [say(f"This {wording.world} fits{side}:"), *map(say, next(world_lines(evidence)))]
    elif evidence:
        parts.append(render(evidence))
    yield Padding.indent(Group(*parts), 2)
    yield Text()
