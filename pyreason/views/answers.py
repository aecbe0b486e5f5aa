"""The answers of `turn`, `ask`, `advise` and `worlds`, in a terminal."""

from collections.abc import Callable, Iterator
from typing import Any

from rich import box

from pyreason.advice.base import SURE, Advice, RankedMove
from pyreason.analysis.ask import Reply, Verdict
from pyreason.analysis.wording import wording_of
from pyreason.analysis.worlds import Selection
from pyreason.engine.counting.conditioning import Odds
from pyreason.engine.terms import show
from pyreason.logs.words import listing, percent
from pyreason.play.turn import Turn
from pyreason.views.sheet import mark_label
from pyreason.views.terminal import (
    LABEL,
    TEXT,
    Lines,
    Parts,
    and_more,
    plural,
    say,
    scores_in_words,
    stacked,
    tabulated,
)

_MOST_ROWS = 200
_MOST_MOVES = 20


def _turn(turn: Turn) -> Parts:
    yield from (say(each, "yellow") for each in turn.illegal)
    yield say(turn.in_words(), "bold")
    if turn.scores:
        yield scores_in_words(turn.scores)
    if turn.decision not in (None, "move") and (turn.mine or turn.player):
        yield f"Due: {turn.decision}."
    if turn.moves:
        yield f"{plural(len(turn.moves), 'legal move')}:"
        yield from (f"  {move}" for move in turn.moves[:_MOST_MOVES])
        yield from and_more(len(turn.moves), _MOST_MOVES, "more", "  ")


def _verdict(verdict: Verdict | Odds) -> Parts:
    is_open = verdict.state == "open"
    yield f"The log does not settle it: the odds are {percent(verdict.p)}." if is_open else f"{verdict.state.title()}."


def _reply(reply: Reply) -> Parts:
    variables = reply.condition.variables
    if not variables:
        yield from _verdict(reply.rows[0][1])
    elif not reply.rows:
        yield "No: it holds for no values of its variables."
    else:
        likeliest = sorted(reply.rows, key=lambda row: -round(row[1].p, 9))
        rows = ([*map(show, values), mark_label(odds)] for values, odds in likeliest[:_MOST_ROWS])
        yield tabulated(rows, *[TEXT] * len(variables), LABEL, headings=[*variables, "odds"], box=box.SIMPLE_HEAD)
        yield from and_more(len(likeliest), _MOST_ROWS, "less likely rows")
        if reply.overall and len(reply.rows) > 1:
            yield f"\nFor some values: {mark_label(reply.overall)}"
    if reply.unknown_names:
        yield say(f"The rules and the header never mention {listing(reply.unknown_names, 'or')}.", "dim")
    if any(odds.state == "open" for _, odds in reply.rows):
        if reply.error:
            yield say(f"The odds are sampled, to within {reply.error:.1%}.", "dim")
        if not reply.settled:
            yield say("It hangs on choices that are no part of a world. The odds are that it can hold.", "dim")


def _advice(advice: Advice) -> Parts:
    """The notes come first: what to do now matters more than the next turn."""
    yield from advice.notes
    if advice.moves:
        table = tabulated((), LABEL, TEXT)
        for place, move in enumerate(advice.worded or advice.moves):
            score = f"{move.score:.2f}" + (f"\n±{max(move.error, 0.01):.2f}" if move.error else "")
            likely = [say(likely_answers(move), "dim")] if move.answers else []
            table.add_row(score, stacked(say(move.move, "bold" if place else "bold green"), move.reason, *likely))
        if advice.notes:
            yield ""
        yield from (table, "", say(f"Score: {advice.measure}.", "dim"))


def likely_answers(move: RankedMove) -> str:
    odds = "; ".join(f"{answer} ({'certain' if p > SURE else percent(p)})" for answer, p in move.answers)
    return f"Likely: {odds}" if odds else ""


def _selection(selection: Selection) -> Parts:
    world = wording_of(selection.sheet.log).world
    count = selection.sheet.knowledge.worlds
    odds = selection.odds
    amount = plural(len(selection.worlds), world)
    source = "which are sampled" if count is None else f"from {count:,}"
    yield say(f"The log leaves {amount}." if odds else f"{amount} drawn by the odds, {source}.", "bold")
    rows = []
    for index, lines in enumerate(world_lines(selection)):
        weight = f" ({odds[index]:.3%})" if odds and odds[0] > odds[-1] * (1 + 1e-9) else ""
        rows += [("", "", ""), ("", f"{world.capitalize()} {index + 1}{weight}:", "")]
        rows += [("  ", line.strip(), "") for line in lines]
    yield Lines(rows)


def world_lines(selection: Selection) -> Iterator[list[str]]:
    """The lines of each world. Its details are given as terms, unless the game has words for them."""
    wording = wording_of(selection.sheet.log)
    for world, facts in zip(selection.worlds, selection.facts(), strict=True):
        lines = [f"  {place}: {items}" for place, items in wording.world_rows(facts)]
        if world.details and not wording.also_speaks_of:
            lines.append(f"  {' '.join(world.details)}")
        yield lines or ["  (nothing holds)"]


DRAWINGS: dict[type, Callable[[Any], Parts]] = {
    Turn: _turn,
    Verdict: _verdict,
    Reply: _reply,
    Advice: _advice,
    Selection: _selection,
}
