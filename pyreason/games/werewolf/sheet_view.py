"""The Werewolf sheet: the cards at daybreak and as dealt, my team, and the claims."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.games.werewolf.findings import DECLINES_HINT
from pyreason.games.werewolf.game import table_of
from pyreason.logs.words import listing
from pyreason.model.game import Cell
from pyreason.views.sheet import Grid, accuracy, legend, solutions
from pyreason.views.terminal import LABEL, TEXT, percent, plural, say, tabulated

if TYPE_CHECKING:
    import altair as alt

_MOST_CLAIMS = 24
_MOST_LISTED = 6


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    return Group(*sections(sheet, changed))


def sections(sheet: Sheet, changed: Collection[Cell] = ()) -> list[RenderableType]:
    """The summary, the result, the cards, the claims, and what the proofs assume."""
    dealt = sheet.grid("dealt")
    cards: list[RenderableType] = [say("The cards", "bold"), Grid(sheet.cells, changed)]
    if dealt != sheet.cells:
        cards = [say("At daybreak", "bold"), cards[1], Text(), say("As dealt", "bold"), Grid(dealt)]
    return [
        Group(*_werewolves(sheet), *_my_team(sheet)),
        Group(*_result(sheet)),
        Group(Text(), *cards, legend(changed)),
        Group(*_claims(sheet.extra_fields)),
        Group(*_assumptions(sheet)),
    ]


def sheet_chart(sheet: Sheet) -> "alt.TopLevelMixin":
    import altair as alt  # slow to import, and the terminal does without it

    from pyreason.views.charts import grid_chart

    dealt, notes = sheet.grid("dealt"), [each.plain for each in (accuracy(sheet, "night"), *_my_team(sheet))]
    daybreak = grid_chart(sheet.cells.values()).properties(title=alt.Title("The cards at daybreak", subtitle=notes))
    if dealt == sheet.cells:
        return daybreak
    return alt.vconcat(daybreak, grid_chart(dealt.values()).properties(title="The cards as dealt"), spacing=28)


def _assumptions(sheet: Sheet) -> Iterator[Text]:
    assumed = sheet.extra_fields["assumes_acted"]
    proofs = [
        f"{cell['place']} {verbs[cell['state'] == 'no']} {cell['item']}"
        for grid, verbs in (("cells", ("ends as", "does not end as")), ("dealt", ("was dealt", "was not dealt")))
        for cell in assumed[grid]
    ]
    proofs += [f"what is said of line {line}" for line in assumed["claims"]]
    if proofs:
        more = f"; and {len(proofs) - _MOST_LISTED} more" if len(proofs) > _MOST_LISTED else ""
        yield Text()
        yield say(f"These proofs assume that the others acted: {'; '.join(proofs[:_MOST_LISTED])}{more}.")
        yield say(DECLINES_HINT, "dim")


def _werewolves(sheet: Sheet) -> Iterator[RenderableType]:
    if not sheet.log.program.atoms("secret", 1):
        yield accuracy(sheet, "night")
    elif sheet.secrets.number == 1:
        yield say(f"Werewolves at daybreak: {sheet.solutions(1)[0][0]}", "bold green")
        yield accuracy(sheet, "night")
    else:
        yield from solutions(sheet, "Likeliest Werewolves at daybreak", "night")


def _my_team(sheet: Sheet) -> Iterator[Text]:
    me = table_of(sheet.log.game).me
    for row in sheet.extra_fields["players"]:
        if row["player"] == me:
            teams = ", ".join(f"{team} {'100%' if p == 1 else percent(p)}" for team, p in row["teams"].items() if p)
            change = {0: "I have not changed team.", 1: "I have changed team."}.get(row["changed_team"])
            change = change or f"The odds that I have changed team: {percent(row['changed_team'])}."
            yield say(f"My team: {teams}. {change}")


def _result(sheet: Sheet) -> Iterator[Text]:
    for key, title in (("dies", "Dead"), ("wins", "Winners")):
        if key in sheet.extra_fields["players"][0]:
            rows = [(row["player"], row[key]) for row in sheet.extra_fields["players"] if row[key]]
            names = [player if p == 1 else f"{player} {percent(p)}" for player, p in rows]
            yield say(f"{title}: {', '.join(names) or 'nobody'}.")


def _claims(fields: dict[str, Any]) -> Iterator[RenderableType]:
    if not fields["claims"]:
        return
    yield Text()
    yield say("Claims, and the odds that each is true", "bold")
    shown, settled = fields["claims"][-_MOST_CLAIMS:], {"yes": "true", "no": "false"}
    rows = ((f"line {row['line']}", settled.get(row["state"]) or percent(row["p"]), row["text"]) for row in shown)
    yield tabulated(rows, LABEL, LABEL, TEXT, pad_edge=True)
    if earlier := fields["claims"][:-_MOST_CLAIMS]:
        yield say(f"Not shown: {plural(len(earlier), 'earlier claim')}.", "dim")
    if not fields["liars"]:
        yield say("They could all be true.")
        return
    speakers = {claim["line"]: claim["player"] for claim in fields["claims"]}
    for clash in fields["clashes"][:_MOST_LISTED]:
        lines, who = listing(map(str, clash)), listing(dict.fromkeys(speakers[line] for line in clash))
        verdict = {1: "Line {} cannot be true", 2: "Lines {} cannot both be true"}.get(len(clash))
        yield say(f"{(verdict or 'Lines {} cannot all be true').format(lines)} ({who}).")
    if not fields["clashes_complete"]:
        yield say("There are too many clashes to list them all.")
    elif more := fields["clashes"][_MOST_LISTED:]:
        yield say(f"--json lists {len(more)} more.")
    liars = [listing(each) for each in fields["liars"]]
    others = f"; or {len(liars) - _MOST_LISTED} other sets" if len(liars) > _MOST_LISTED else ""
    yield say(f"The fewest liars: {'; or '.join(liars[:_MOST_LISTED])}{others}.", "bold")
