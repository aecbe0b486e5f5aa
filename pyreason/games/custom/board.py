"""The sheet of a user's game as people see it: in the rule file's words, and laid out by `sheet_square/3`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.engine.rules.vocabulary import SHEET_SQUARE
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.games.custom.game import custom_game
from pyreason.model.game import Cell
from pyreason.play.turn import turn_of
from pyreason.views.sheet import Grid, legend, solutions
from pyreason.views.terminal import percent, printable, say

_MOST_SQUARES = 40_000
_MOST_COLUMNS = 12
_NARROWEST = 4
_STYLES = {"yes": "bold green", "no": "dim", "open": ""}


class Square(NamedTuple):
    column: int
    """From 0, as is the row."""
    row: int
    place: Term
    mark: Mark
    """Of its likeliest item, in the rule file's words."""
    label: str
    """What to write on it."""
    played: bool
    """Whether the label is an answer: that of the last move that is worded as this place is."""
    cell: Cell
    sign: str
    """A label for the page, where an answer or a proved item has the sign that the rules give it, or else its name."""


@dataclass(frozen=True)
class Board:
    columns: Sequence[str]
    """Their headings, from the left."""
    rows: Sequence[str]
    """From the top."""
    squares: Sequence[Square]


class WordedSheet(Sheet):
    """A sheet in the rule file's own words. It is for people only: JSON keeps the terms."""

    @classmethod
    def of(cls, sheet: Sheet) -> "WordedSheet":
        worded = cls(sheet.log, sheet.knowledge, sheet.by_clingo, sheet.overruled)
        game = custom_game(sheet.log)
        cells = {
            (place, item): mark._replace(place=game.place_in_words(place), item=game.item_in_words(item))
            for (place, item), mark in sheet.cells.items()
        }
        vars(worded).update(cells=cells, secrets=sheet.secrets)  # cached properties, which the sheet has worked out
        return worded

    @cached_property
    def board(self) -> Board | None:
        """The squares that `sheet_square/3` lays out, or None if there are none or too many."""
        game = custom_game(self.log)
        marks: dict[Term, dict[Term, Mark]] = {}
        for (place, item), mark in self.cells.items():
            marks.setdefault(place, {})[item] = mark
        laid_out = sorted((of for of in game.presentation.facts(*SHEET_SQUARE) if of[0] in marks), key=_by_position)
        columns, rows = (_numbered({of[side] for of in laid_out}) for side in (1, 2))
        if not 0 < len(columns) * len(rows) <= _MOST_SQUARES:
            return None
        turns = (turn for turn in self.log.events() if turn.answer is not None)
        say = game.phrases.say
        answers = {say("move", turn.move): turn.answer for turn in turns}
        squares: dict[tuple[Term, Term], Square] = {}
        for place, column, row in laid_out:
            if other := squares.get((column, row)):
                cause = f"sheet_square/3 puts both {show(other.place)} and {show(place)} at {show(('', column, row))}"
                raise LogError(cause, source=game.written.sources[0].name)
            item = max(marks[place], key=lambda item: marks[place][item].p)
            best = marks[place][item]
            label = _label([*marks[place].values()], best)
            if (answer := answers.get(best.place)) is not None:
                sign = say("sign", answer, label := say("answer", answer))
            else:
                sign = {"YES": say("sign", item, best.item), "-": "·"}.get(label, label)
            played = answer is not None
            squares[column, row] = Square(columns[column], rows[row], place, best, label, played, (place, item), sign)
        return Board(
            [say("column", each) for each in columns], [say("row", each) for each in rows], [*squares.values()]
        )

    @property
    def off_the_board(self) -> Mapping[Cell, Mark]:
        on_it = {square.place for square in self.board.squares} if self.board else set()
        return {cell: mark for cell, mark in self.cells.items() if cell[0] not in on_it}


def _by_position(arguments: Sequence[Term]) -> tuple[Any, ...]:
    return tuple(map(sort_key, reversed(arguments)))


def _numbered(terms: set[Term]) -> dict[Term, int]:
    return {term: index for index, term in enumerate(sorted(terms, key=sort_key))}


def _label(marks: Sequence[Mark], best: Mark) -> str:
    """A place with one item shows its odds; one with several, what is proved there, or else the likeliest."""
    if best.state == "no":
        return "-"
    if len(marks) == 1:
        return "YES" if best.state == "yes" else percent(best.p)
    return " ".join(mark.item for mark in marks if mark.state == "yes") or f"{best.item} {percent(best.p)}"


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
