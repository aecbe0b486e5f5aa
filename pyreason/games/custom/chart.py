"""The sheet of a user's own game as a chart."""

import altair as alt

from pyreason.analysis.sheet import Sheet
from pyreason.games.custom.board import Board, WordedSheet
from pyreason.views.charts import draw_chart, grid_chart, tile_of, tiles_chart
from pyreason.views.sheet import accuracy
from pyreason.views.terminal import printable

_SMALLEST_SQUARE, _A_LETTER = 40, 7


def sheet_chart(sheet: Sheet) -> alt.TopLevelMixin:
    worded = WordedSheet.of(sheet)
    if worded.board is None:
        return draw_chart(worded)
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
