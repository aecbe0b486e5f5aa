"""The sheet of a user's own game in a terminal: its board, if the rules lay one out, and a grid of any other cells."""

from collections.abc import Collection
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import Term
from pyreason.games.custom.board import Board, WordedSheet
from pyreason.games.custom.game import custom_game
from pyreason.model.game import Cell
from pyreason.play.turn import turn_of
from pyreason.views.sheet import Grid, legend, solutions
from pyreason.views.terminal import printable, say

_MOST_COLUMNS = 12
_NARROWEST = 4
_STYLES = {"yes": "bold green", "no": "dim", "open": ""}


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    worded = WordedSheet.of(sheet)
    parts = [*solutions(worded), Text()]
    if worded.board:
        parts.append(_BoardView(worded.board, {place for place, _ in changed}))
    if cells := worded.off_the_board:
        places, items = ({cell[side] for cell in cells} for side in (0, 1))
        parts += [Text()] * bool(worded.board)
        parts.append(Grid(cells, changed, rows_are_places=len(places) > max(len(items), _MOST_COLUMNS)))
    parts.append(legend(changed))
    if custom_game(sheet.log).seating.players and (turn := turn_of(sheet.log)):
        parts += [Text(), say(turn.in_words())]
    return Group(*parts)


@dataclass
class _BoardView:
    """Columns that do not fit go on to another block."""

    board: Board
    changed: Collection[Term]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [[Text(), *(Text(printable(column), "bold") for column in self.board.columns)]]
        lines += [[Text(printable(row), "bold"), *(Text() for _ in self.board.columns)] for row in self.board.rows]
        for square in self.board.squares:
            style = "cyan" if square.played and square.mark.state != "yes" else _STYLES[square.mark.state]
            star = "*" * (square.place in self.changed)
            lines[square.row + 1][square.column + 1] = Text(
                star + printable(square.label), style + " reverse" * bool(star)
            )
        margin = max(cell_len(line[0].plain) for line in lines)
        width = 1 + max(_NARROWEST, *(cell_len(text.plain) for line in lines for text in line[1:]))
        at_once = max(1, (options.max_width - margin) // width)
        for start in range(0, len(self.board.columns), at_once):
            yield from [Text()] * bool(start)
            for heading, *texts in lines:
                yield Text().join(
                    [_right(heading, margin), *(_right(each, width) for each in texts[start : start + at_once])]
                )


def _right(text: Text, width: int) -> Text:
    return Text(" " * (width - cell_len(text.plain))) + text
