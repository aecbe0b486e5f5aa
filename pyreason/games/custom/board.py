"""The sheet of a user's game as people see it: in the rule file's words, and laid out by `sheet_square/3`."""

from collections.abc import Collection, Mapping

from rich.console import RenderableType

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.analysis.wording import grouped
from pyreason.engine.rules.vocabulary import SHEET_SQUARE
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.games.custom.game import custom_game
from pyreason.model.game import Cell
from pyreason.model.log import Log
from pyreason.views.sheet import Drawing, Grid, Square, mark_label, solutions

_MOST_SQUARES = 40_000
_MOST_COLUMNS = 12


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> Drawing:
    game = custom_game(sheet.log)
    body: list[RenderableType] = []
    cells = {
        (place, item): mark._replace(place=game.place_in_words(place), item=game.item_in_words(item))
        for (place, item), mark in sheet.cells.items()
    }
    spots = _spots(sheet.log, {place for place, _ in cells})
    if spots:
        body += [_board(sheet.log, spots, cells, changed), ""]
    if rest := {cell: mark for cell, mark in cells.items() if cell[0] not in spots}:
        places, items = map(set, zip(*rest, strict=True))
        body += [Grid.of(rest, changed, rows_are_places=len(places) > max(len(items), _MOST_COLUMNS)), ""]
    summary = [*solutions(sheet)]
    if game.players:
        from pyreason.play.turn import turn_of  # the sheet of a game for one needs no referee

        if turn := turn_of(sheet.log):
            summary.append(turn.in_words())
    return Drawing(summary, body[:-1])


def _spots(log: Log, places: Collection[Term]) -> dict[Term, list[Cell]]:
    """The column and the row of each place that is on the board. Empty if the board would be too large."""
    game = custom_game(log)
    taken: dict[Cell, Term] = {}
    for place, column, row in sorted(game.presentation.facts(*SHEET_SQUARE), key=lambda of: sort_key(of[0])):
        if place in places and (other := taken.setdefault((column, row), place)) != place:
            cause = f"sheet_square/3 puts both {show(other)} and {show(place)} at {show(('', column, row))}"
            raise LogError(cause, source=game.written.sources[0].name)
    size = len({column for column, _ in taken}) * len({row for _, row in taken})
    return grouped(taken, taken.__getitem__) if size <= _MOST_SQUARES else {}


def _board(log: Log, spots: Mapping[Term, list[Cell]], cells: Mapping[Cell, Mark], changed: Collection[Cell]) -> Grid:
    """A square that was played shows its answer. Any other shows what is proved there, or else the likeliest item."""
    say = custom_game(log).phrases.say
    squares: dict[Cell, Square] = {}
    answers = {say("move", turn.move): turn.answer for turn in log.events() if turn.answer is not None}
    for place, own in grouped((cell for cell in cells if cell[0] in spots), lambda cell: cell[0]).items():
        best = max(own, key=lambda cell: cells[cell].p)
        mark = cells[best]
        kind = ""
        label = mark_label(mark)
        if len(own) > 1 and mark.state != "no":
            label = " ".join(cells[cell].item for cell in own if cells[cell].state == "yes") or f"{mark.item} {label}"
        sign = {"YES": say("sign", best[1], mark.item), "-": "·"}.get(label, label)
        if (answer := answers.get(mark.place)) is not None:
            label = say("answer", answer)
            kind = "played"
            sign = say("sign", answer, label)
        square = Square(("holds", *best), mark, label, sign, any(cell in changed for cell in own), kind)
        squares |= dict.fromkeys(spots[place], square)
    columns = {column: say("column", column) for column in sorted({at[0] for at in squares}, key=sort_key)}
    rows = {row: say("row", row) for row in sorted({at[1] for at in squares}, key=sort_key)}
    return Grid(columns, rows, squares, is_board=True)
