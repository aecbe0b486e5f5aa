"""The answers of `ask`, `advise` and `worlds`, in a terminal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from pyreason.advice.base import Advice, RankedMove
from pyreason.analysis.ask import Reply, Verdict
from pyreason.analysis.wording import wording_of
from pyreason.analysis.worlds import Selection
from pyreason.engine.counting.conditioning import Odds
from pyreason.engine.terms import show
from pyreason.logs.words import listing
from pyreason.play.turn import Turn
from pyreason.views.terminal import LABEL, TEXT, and_more, percent, plural, printable, say, tabulated

_MOST_ROWS, _MOST_MOVES = 200, 20


def render_turn(turn: Turn) -> RenderableType:
    lines = [say(turn.in_words(), "bold")]
    if turn.scores:
        lines.append(say(f"Scores: {', '.join(f'{player} {score}' for player, score in turn.scores.items())}."))
    if turn.decision not in (None, "move") and (turn.mine or turn.player):
        lines.append(say(f"Due: {turn.decision}."))
    if turn.moves:
        lines.append(say(f"{plural(len(turn.moves), 'legal move')}:"))
        lines += (say(f"  {move}") for move in turn.moves[:_MOST_MOVES])
    lines += and_more(len(turn.moves or ()), _MOST_MOVES, "more", "  ")
    return Group(*lines)


def render_verdict(verdict: Verdict | Odds) -> RenderableType:
    unsettled = f"The log does not settle it: the odds are {percent(verdict.p)}."
    return say({"yes": "Yes.", "no": "No.", "open": unsettled}[verdict.state])


def render_reply(reply: Reply) -> RenderableType:
    if not reply.condition.variables:
        return Group(render_verdict(reply.rows[0][1]), *_notes(reply))
    if not reply.rows:
        return Group(say("No: it holds for no values of its variables."), *_notes(reply))
    variables, likeliest = reply.condition.variables, sorted(reply.rows, key=lambda row: -round(row[1].p, 9))
    rows = ([*map(show, values), _amount(odds)] for values, odds in likeliest[:_MOST_ROWS])
    table = tabulated(rows, *[TEXT] * len(variables), LABEL, headings=[*variables, "odds"], box=box.SIMPLE_HEAD)
    parts: list[RenderableType] = [table, *and_more(len(likeliest), _MOST_ROWS, "less likely rows")]
    if reply.overall and len(reply.rows) > 1:
        parts.append(say(f"\nFor some values: {_amount(reply.overall)}"))
    return Group(*parts, *_notes(reply))


def _amount(odds: Odds) -> str:
    return "YES" if odds.state == "yes" else percent(odds.p)


def _notes(reply: Reply) -> Iterator[RenderableType]:
    if reply.unknown_names:
        yield say(f"The rules and the header never mention {listing(reply.unknown_names, 'or')}.", "dim")
    if any(odds.state == "open" for _, odds in reply.rows):
        if reply.error:
            yield say(f"The odds are sampled, to within {reply.error:.1%}.", "dim")
        if not reply.settled:
            yield say("It hangs on choices that are no part of a world. The odds are that it can hold.", "dim")


def render_advice(advice: Advice) -> RenderableType:
    """The notes come first: what to do now matters more than the next turn."""
    parts: list[RenderableType] = [say(note) for note in advice.notes]
    if advice.moves:
        table = tabulated((), LABEL, TEXT)
        for place, move in enumerate(advice.worded or advice.moves):
            score = f"{move.score:.2f}" + (f"\n±{max(move.error, 0.01):.2f}" if move.error else "")
            table.add_row(score, _described(move, "bold green" if place == 0 else "bold"))
        parts += [Text()] * bool(parts) + [table, Text(), say(f"Score: {advice.measure}.", "dim")]
    return Group(*parts)


def _described(move: RankedMove, style: str) -> Text:
    lines = [say(move.move, style), say(move.reason)]
    if move.answers:
        odds = [f"{answer} ({'certain' if p > 1 - 1e-12 else percent(p)})" for answer, p in move.answers]
        lines.append(say(f"Likely: {'; '.join(odds)}", "dim"))
    return Text("\n").join(lines)


def render_selection(selection: Selection) -> RenderableType:
    wording, count = wording_of(selection.sheet.log), selection.sheet.knowledge.worlds
    amount = plural(len(selection.worlds), wording.world)
    if selection.odds:
        title = f"The log leaves {amount}."
    else:
        title = f"{amount} drawn by the odds, " + ("which are sampled." if count is None else f"from {count:,}.")
    weighted = selection.odds and selection.odds[0] > selection.odds[-1] * (1 + 1e-9)
    lines = []
    for index, rows in enumerate(world_lines(selection)):
        odds = f" ({selection.odds[index]:.3%})" if selection.odds and weighted else ""
        lines += ["", f"{wording.world.capitalize()} {index + 1}{odds}:", *rows]
    return Group(say(title, "bold"), _Lines(lines))


@dataclass
class _Lines:
    """Laying out each line as a paragraph would take far longer than finding its world."""

    lines: Sequence[str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in map(printable, self.lines):
            if cell_len(line) <= options.max_width:
                yield Segment(f"{line}\n")
            else:
                yield from (Text(part) for part in wrap(line, options.max_width, subsequent_indent="    "))


def world_lines(selection: Selection) -> Iterator[list[str]]:
    """The lines of each world. Its details are given as terms, unless the game has words for them."""
    wording = wording_of(selection.sheet.log)
    for world, facts in zip(selection.worlds, selection.facts(), strict=True):
        lines = [f"  {place}: {items}" for place, items in wording.world_rows(facts)]
        if world.details and not wording.also_speaks_of:
            lines.append(f"  {' '.join(world.details)}")
        yield lines or ["  (nothing holds)"]


DRAWINGS: dict[type, Callable[[Any], RenderableType]] = {
    Turn: render_turn,
    Verdict: render_verdict,
    Reply: render_reply,
    Advice: render_advice,
    Selection: render_selection,
}
