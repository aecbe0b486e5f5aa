"""The sheet as a summary and some grids. This draws them in a terminal; the page and the charts use the same grids."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.engine.terms import Term
from pyreason.limits import MAX_SECRETS
from pyreason.logs.words import percent
from pyreason.model.game import Cell
from pyreason.views.terminal import LABEL, TEXT, Parts, plural, printable, say, stacked, tabulated

if TYPE_CHECKING:
    from pyreason.engine.counting.conditioning import Odds

Styled = tuple[str, str]
"""A text and its style."""
STATES = {"yes": "proved", "no": "ruled out", "open": "open"}
_STYLES = {"yes": "bold green", "no": "dim", "open": ""}
_OVERRULED = " The fast counter differed from clingo on these rules, so clingo alone was used. Please report this."
_MOST_SOLUTIONS = 5
_TOO_RARE_TO_RANK = 0.001
_NARROWEST_COLUMN, _NARROWEST_SQUARE = 5, 4


def mark_label(mark: "Mark | Odds", yes: str = "YES", no: str = "-") -> str:
    return {"yes": yes, "no": no}.get(mark.state) or percent(mark.p)


def mark_text(mark: Mark) -> Text:
    return Text(mark_label(mark), _STYLES[mark.state])


class Square(NamedTuple):
    atom: Term
    mark: Mark
    label: str
    sign: str
    """What stands for the label on the page."""
    changed: bool
    kind: str
    """An open cell of Clue may be "queried", and a square of a board "played"."""

    def styled(self) -> Styled:
        style = "cyan" if self.kind == "played" and self.mark.state != "yes" else _STYLES[self.mark.state]
        text = f"?{self.label}" if self.kind == "queried" else self.label
        return (f"*{text}", f"{style} reverse") if self.changed else (text, style)


@dataclass
class Grid:
    """Squares under the headings of their columns and rows. Columns that do not fit go on to another table."""

    columns: Mapping[Term, str]
    rows: Mapping[Term, str]
    squares: Mapping[Cell, Square]
    """By column and row."""
    is_board: bool = False
    title: str = ""
    section_ends: Collection[str] = ()
    """The rows after which a line is drawn. The prompt may show a grid that has sections by itself."""
    compact: bool = False
    """Whether to save lines, by cutting long names short and underlining the ends of sections."""

    @classmethod
    def of(
        cls,
        cells: Mapping[Cell, Mark],
        changed: Collection[Cell] = (),
        rows_are_places: bool = False,
        queried: Collection[Cell] = (),
        predicate: str = "holds",
    ) -> "Grid":
        """A column for each place and a row for each item, or the other way round."""
        places = {}
        items = {}
        squares = {}
        for cell, mark in cells.items():
            places[cell[0]] = mark.place
            items[cell[1]] = mark.item
            kind = "queried" if cell in queried and mark.state == "open" else ""
            sign = mark_label(mark, "✓", "–")
            square = Square((predicate, *cell), mark, mark_label(mark), sign, cell in changed, kind)
            squares[cell[::-1] if rows_are_places else cell] = square
        return cls(items, places, squares) if rows_are_places else cls(places, items, squares)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment | Text]:
        """Laid out here, because a rich table of this size takes longer to draw than the odds take to count."""
        if self.title:
            yield say(self.title, "bold")
        texts = {at: square.styled() for at, square in self.squares.items()}
        margin = min(max(map(_length, self.rows.values()), default=0), max(8, options.max_width // 3))
        room = options.max_width - margin
        narrowest = _NARROWEST_SQUARE if self.is_board else _NARROWEST_COLUMN
        least = min(room, max([narrowest, *(_length(text) for text, _ in texts.values())]))
        at_once = max(1, room // (least + 1))
        for start in range(0, len(self.columns), at_once):
            if start:
                yield Segment.line()
            shown = dict(islice(self.columns.items(), start, start + at_once))
            widths = _widths(shown.values(), least, room)
            rule = Segment(("-" if options.ascii_only else "─") * (margin + sum(widths)) + "\n")
            yield from self._line(("", ""), margin, ((heading, "bold") for heading in shown.values()), widths)
            ruled = not self.is_board
            for row, name in self.rows.items():
                if ruled and not self.compact:
                    yield rule
                ruled = name in self.section_ends
                cells = (texts.get((column, row), ("", "")) for column in shown)
                yield from self._line((name, "underline" if ruled and self.compact else ""), margin, cells, widths)

    def _line(self, name: Styled, margin: int, cells: Iterable[Styled], widths: Sequence[int]) -> Iterator[Segment]:
        """The name is aligned to the left, and the cells to the right, with at least a space before each."""
        columns = [(_folded(text, width - 1), style, width) for (text, style), width in zip(cells, widths, strict=True)]
        lines = zip_longest(_folded(name[0], margin), *(pieces for pieces, _, _ in columns), fillvalue="")
        for first, *rest in islice(lines, 1 if self.compact else None):
            yield Segment(set_cell_size(first, margin), Style.parse(name[1]))
            for piece, (_, style, width) in zip(rest, columns, strict=True):
                yield from (Segment(" " * (width - cell_len(piece))), Segment(piece, Style.parse(style)))
            yield Segment.line()


def _widths(headings: Collection[str], least: int, room: int) -> list[int]:
    """Each column's width with the gap before it. The widest give way first."""
    widths = [1 + max(least, min(room, 1 + _length(heading))) for heading in headings]
    while sum(widths) > room and max(widths) > least + 1:
        widths[widths.index(max(widths))] -= 1
    return widths


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _length(text: str) -> int:
    return cell_len(_one_line(text))


def _folded(text: str, width: int) -> list[str]:
    text = _one_line(text)
    if cell_len(text) <= width:
        return [text]
    return [piece for line in wrap(text, max(1, width)) for piece in chop_cells(line, max(1, width))]


class Drawing(NamedTuple):
    summary: Sequence[RenderableType]
    """The page folds it up, and a chart has it under its title."""
    body: Sequence[RenderableType]

    @property
    def grids(self) -> list[Grid]:
        return [part for part in self.body if isinstance(part, Grid)]

    def __rich__(self) -> Group:
        squares = [square for grid in self.grids for square in grid.squares.values()]
        legend = "YES proved   - ruled out   25% the odds"
        if any(square.kind == "queried" for square in squares):
            legend += "   ? may explain a yes"
        if any(square.changed for square in squares):
            legend += "   * changed"
        return stacked(*self.summary, "", *self.body, *([say(legend, "dim")] if squares else []))


def drawing_of(sheet: Sheet, changed: Collection[Cell] = ()) -> Drawing:
    """The cells that have `changed` are starred."""
    return sheet.log.game.part(draw_sheet)(sheet, changed)


def draw_sheet(sheet: Sheet, changed: Collection[Cell]) -> Drawing:
    """A game may have its own version of this."""
    return Drawing([*solutions(sheet)], [Grid.of(sheet.cells, changed)])


def solutions(sheet: Sheet, title: str = "Likeliest solutions", worlds: str = "world", solved: str = "Solved") -> Parts:
    number, likeliest, error = sheet.secrets
    amount = f"over {MAX_SECRETS:,}" if number is None else f"{number:,}"
    if number == 1 and not (likeliest[0].terms or sheet.log.program.atoms("secret", 1)):
        yield say("No cell holds.", "bold")
    elif number == 1:
        yield say(f"{solved}: {sheet.solutions(1)[0][0]}", "bold green")
    elif likeliest[0].p <= error or (number is None and likeliest[0].p <= _TOO_RARE_TO_RANK):
        yield say(f"{amount.capitalize()} solutions are possible, and none stands out.", "bold")
    else:
        yield say(f"{title}, of {amount}:", "bold")
        about = "about " if error else ""
        rows = ((about + percent(p, decimals=1), name) for name, p in sheet.solutions(_MOST_SOLUTIONS))
        yield tabulated(rows, LABEL, TEXT, pad_edge=True)
    yield accuracy(sheet, worlds)


def accuracy(sheet: Sheet, worlds: str = "world") -> str:
    knowledge = sheet.knowledge
    if knowledge.worlds is not None:
        text = f"Exact odds, over {plural(knowledge.worlds, f'possible {worlds}')}."
    elif knowledge.error_trusted:
        text = f"Too many {worlds}s to count: the odds are sampled, within {knowledge.error:.3f}. Proofs are exact."
    else:
        text = (
            f"The odds are rough: sampling may have missed some {worlds}s, so their error is unknown. Proofs are exact."
        )
    return text + _OVERRULED if sheet.overruled else text
