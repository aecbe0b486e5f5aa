"""The Werewolf sheet: my team, the vote and the claims, and then the cards at daybreak and as dealt."""

from collections.abc import Collection, Sequence
from typing import Any

from rich.console import RenderableType

from pyreason.analysis.sheet import Sheet
from pyreason.games.werewolf.events import Vote
from pyreason.games.werewolf.findings import DECLINES_HINT
from pyreason.games.werewolf.game import table_of
from pyreason.logs.words import listing, percent
from pyreason.model.game import Cell
from pyreason.views.sheet import Drawing, Grid, accuracy, solutions
from pyreason.views.terminal import LABEL, TEXT, Parts, and_more, plural, say, tabulated

_MOST_CLAIMS = 24
_MOST_LISTED = 6


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> Drawing:
    fields = sheet.extra_fields
    dealt = sheet.grid("dealt")
    daybreak = Grid.of(sheet.cells, changed)
    cards: list[RenderableType] = [daybreak]
    if dealt != sheet.cells:
        as_dealt = Grid.of(dealt, predicate="dealt")
        daybreak.title = "The cards at daybreak"
        as_dealt.title = "The cards as dealt"
        cards += ["", as_dealt]
    return Drawing([*_summary(sheet)], [*_vote(sheet), *_claims(fields), *_assumptions(fields), *cards])


def _some(texts: Sequence[str], separator: str, rest: str) -> str:
    """The first few, and then `rest` with the number of the others."""
    left_out = len(texts) - _MOST_LISTED
    return separator.join([*texts[:_MOST_LISTED], rest.format(left_out)] if left_out > 0 else texts)


def _summary(sheet: Sheet) -> Parts:
    if sheet.log.program.atoms("secret", 1):
        yield from solutions(sheet, "Likeliest Werewolves at daybreak", "night", solved="Werewolves at daybreak")
    else:
        yield accuracy(sheet, "night")
    for row in sheet.extra_fields["players"]:
        if row["player"] == table_of(sheet.log.game).me:
            teams = ", ".join(_with_odds(team, p) for team, p in row["teams"].items() if p)
            p = row["changed_team"]
            change = {0: "I have not changed team.", 1: "I have changed team."}.get(p)
            yield f"My team: {teams}. {change or f'The odds that I have changed team: {percent(p)}.'}"


def _with_odds(name: str, p: float) -> str:
    return f"{name} {percent(p)}" if p < 1 else name


def _vote(sheet: Sheet) -> Parts:
    players = sheet.extra_fields["players"]
    write = sheet.log.game.write
    for key, title in (("dies", "Dead"), ("wins", "Winners")):
        if key in players[0]:
            names = (_with_odds(row["player"], row[key]) for row in players if row[key])
            yield f"{title}: {', '.join(names) or 'nobody'}."
    if votes := {each.player: f"{write(each)}." for each in sheet.log.events() if isinstance(each, Vote)}:
        yield from (" ".join(votes.values()), "")


def _claims(fields: dict[str, Any]) -> Parts:
    if not (claims := fields["claims"]):
        return
    yield say("Claims, and the odds that each is true", "bold")
    rows = (
        (f"line {row['line']}", {"yes": "true", "no": "false"}.get(row["state"]) or percent(row["p"]), row["text"])
        for row in claims[-_MOST_CLAIMS:]
    )
    yield tabulated(rows, LABEL, LABEL, TEXT, pad_edge=True)
    if earlier := claims[:-_MOST_CLAIMS]:
        yield say(f"Not shown: {plural(len(earlier), 'earlier claim')}.", "dim")
    speakers = {claim["line"]: claim["player"] for claim in claims}
    for clash in fields["clashes"][:_MOST_LISTED]:
        verdict = {1: "Line {} cannot", 2: "Lines {} cannot both"}.get(len(clash), "Lines {} cannot all")
        yield f"{verdict.format(listing(map(str, clash)))} be true ({listing({speakers[at]: at for at in clash})})."
    yield from and_more(len(fields["clashes"]), _MOST_LISTED, "more")
    if not fields["clashes_complete"]:
        yield "There are too many clashes to list them all."
    liars = _some([*map(listing, fields["liars"])], "; or ", "{} other sets")
    yield from (say(f"The fewest liars: {liars}.", "bold") if liars else "They could all be true.", "")


def _assumptions(fields: dict[str, Any]) -> Parts:
    assumed = fields["assumes_acted"]
    proofs = [
        f"{cell['place']} {verbs[cell['state'] == 'no']} {cell['item']}"
        for grid, verbs in (("cells", ("ends as", "does not end as")), ("dealt", ("was dealt", "was not dealt")))
        for cell in assumed[grid]
    ]
    proofs += [f"what is said of line {line}" for line in assumed["claims"]]
    if proofs:
        yield f"These proofs assume that the others acted: {_some(proofs, '; ', 'and {} more')}."
        yield from (say(DECLINES_HINT, "dim"), "")
