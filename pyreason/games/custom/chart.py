"""The sheet of a user's own game as a chart."""

import altair as alt

from pyreason.analysis.sheet import Sheet
from pyreason.games.custom.board import Board, WordedSheet
from pyreason.games.custom.game import CustomGame
from pyreason.views.charts.sheet import grid_chart, heat_map_of, tile_of, tiles_chart
from pyreason.views.sheet import accuracy
from pyreason.views.terminal import printable

_SMALLEST_SQUARE, _A_LETTER = 40, 7


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    if not isinstance(sheet.log.game, CustomGame):  # a game that keeps this default has words of its own
        return heat_map_of(sheet)
    worded = WordedSheet.of(sheet)
    if worded.board is None:
        return heat_map_of(worded)
    title, board = alt.Title("The board", subtitle=accuracy(sheet).plain), _board_chart(worded.board)
    rest = worded.off_the_board.values()
    return (alt.vconcat(board, grid_chart(rest)) if rest else board).properties(title=title)


def _board_chart(board: Board) -> alt.LayerChart:
    columns, rows = (list(map(printable, side)) for side in (board.columns, board.rows))
    tiles = [
        tile_of(square.mark)
        | {"column": columns[square.column], "row": rows[square.row], "label": printable(square.label)}
        for square in board.squares
    ]
    side = max(_SMALLEST_SQUARE, _A_LETTER * max(len(square.label) for square in board.squares))
    x, y = alt.X("column:N").scale(domain=columns), alt.Y("row:N").scale(domain=rows)
    return tiles_chart(tiles, x, y).properties(width=alt.Step(side), height=alt.Step(min(side, 2 * _SMALLEST_SQUARE)))
