"""The outcome of `rules profile`, in a terminal."""

from collections.abc import Iterator
from pathlib import PurePath

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pyreason.views.terminal import plural, say
from pyreason.views.why import labelled
from pyreason.workbench.profile import Profile

_MOST_RULES = 10
_LONGEST_RULE = 150


def render_profile(profile: Profile) -> RenderableType:
    return Group(*_grounding(profile), Text(), *_counting(profile))


def _grounding(profile: Profile) -> Iterator[RenderableType]:
    total = sum(each.cost.rules for each in profile.expenses)
    yield say(f"Grounding took {_duration(profile.grounding)}, for about {plural(total, 'ground rule')}.", "bold")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in ("ground rules", "time"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("rule", overflow="fold")
    for rule, cost in profile.expenses[:_MOST_RULES]:
        text = rule.text if len(rule.text) <= _LONGEST_RULE else f"{rule.text[:_LONGEST_RULE]}..."
        place = say(str(rule._replace(file=PurePath(rule.file).name)), "bold")
        table.add_row(f"{cost.rules:,}", _duration(cost.seconds), Group(place, *[say(text)] * bool(text)))
    yield table
    if len(profile.expenses) > _MOST_RULES:
        yield say(f"and {len(profile.expenses) - _MOST_RULES:,} cheaper rules; --json has them all", "dim")


def _counting(profile: Profile) -> Iterator[RenderableType]:
    if profile.sheet is None:
        yield say(
            f'No world fits, which took {_duration(profile.counting)} to find; "pyreason sheet" says why.', "bold"
        )
        return
    knowledge = profile.sheet.knowledge
    result = "sampled odds" if knowledge.worlds is None else f"{plural(knowledge.worlds, 'world')}, exactly"
    yield say(f"Counting took {_duration(profile.counting)}, by this method: {knowledge.method} ({result}).", "bold")
    if knowledge.declined:
        yield say("The methods that come before it were passed over:")
        yield labelled((f"{method}:", say(reason)) for method, reason in knowledge.declined)
    else:
        yield say("No method is faster.")
    if not profile.sheet.by_clingo:
        yield say("clingo ran out of conflicts on some cells, and the count settled those.")


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
