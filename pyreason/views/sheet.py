"""The sheet in a terminal."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from textwrap import wrap

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.limits import MAX_SECRETS
from pyreason.model.game import Cell
from pyreason.views.terminal import LABEL, TEXT, percent, plural, printable, say, tabulated

LEGEND = "YES proved   - ruled out   25% the odds"
_OVERRULED = " The fast counter differed from clingo on these rules, so clingo alone was used. Please report this."
_MOST_SOLUTIONS = 5
_TOO_RARE_TO_RANK = 0.001
_NARROWEST_COLUMN = 5


def render_sheet(sheet: Sheet, before: Sheet | None = None) -> RenderableType:
    """Given the sheet `before` the last entry, cells whose state has changed are starred."""
    return sheet.log.game.part(draw_sheet)(sheet, changed_cells(before, sheet) if before else set())


def draw_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    """A game may have its own version of this."""
    return Group(Grid(sheet.cells, changed), legend(changed), *solutions(sheet))


def changed_cells(before: Sheet, after: Sheet) -> set[Cell]:
    earlier = before.cells
    return {cell for cell, mark in after.cells.items() if cell in earlier and earlier[cell].state != mark.state}


def solutions(sheet: Sheet, title: str = "Likeliest solutions", worlds: str = "world") -> Iterator[RenderableType]:
    number = sheet.secrets.number
    amount = f"over {MAX_SECRETS:,}" if number is None else f"{number:,}"
    if number == 1:
        yield say(f"Solved: {sheet.solutions(1)[0][0]}", "bold green")
    elif sheet.secrets.likeliest[0].p <= max(sheet.secrets.error, _TOO_RARE_TO_RANK * (number is None)):
        yield say(f"{amount.capitalize()} solutions are possible, and none stands out.", "bold")
    else:
        yield say(f"{title}, of {amount}:", "bold")
        table = tabulated((), LABEL, TEXT, pad_edge=True)
        for name, p in sheet.solutions(_MOST_SOLUTIONS):
            odds = "<0.1%" if p < 0.001 else ">99.9%" if p > 0.999 else f"{p:.1%}"
            table.add_row(odds if sheet.secrets.exact else f"about {odds}", say(name))
        yield table
    yield accuracy(sheet, worlds)


def accuracy(sheet: Sheet, worlds: str = "world") -> Text:
    knowledge = sheet.knowledge
    if knowledge.worlds is not None:
        text = f"Exact odds, over {plural(knowledge.worlds, f'possible {worlds}')}."
    elif knowledge.error_trusted:
        text = f"Too many {worlds}s to count: the odds are sampled, within {knowledge.error:.3f}. Proofs are exact."
    else:
        text = f"The odds are rough: sampling may have missed some {worlds}s, so their error is unknown. "
        text += "Proofs are exact."
    return say(text + _OVERRULED * sheet.overruled)


def legend(changed: Collection[Cell], more: str = "") -> Text:
    return say(LEGEND + more + ("   * changed" if changed else ""), "dim")


def mark_text(mark: Mark) -> Text:
    return Text(*_styled(mark, changed=False))


def _styled(mark: Mark, changed: bool, queried: bool = False) -> tuple[str, str]:
    text, style = {"yes": ("YES", "bold green"), "no": ("-", "dim")}.get(mark.state) or (
        "?" * queried + percent(mark.p),
        "",
    )
    return (f"*{text}", f"{style} reverse") if changed else (text, style)


@dataclass
class Grid:
    """A row an item and a column a place, or the other way round. Columns that do not fit go on to another table."""

    cells: Mapping[Cell, Mark]
    changed: Collection[Cell] = ()
    rows_are_places: bool = False
    section_ends: Collection[str] = ()
    """The rows after which a line is drawn."""
    queried: Collection[Cell] = ()
    """Open cells that get a "?" before their odds."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Laid out here, because a rich table of this size takes longer to draw than the odds take to count."""
        marks: dict[str, dict[str, tuple[str, str]]] = {}
        for cell, mark in self.cells.items():
            row, column = (mark.place, mark.item) if self.rows_are_places else (mark.item, mark.place)
            marks.setdefault(row, {})[column] = _styled(mark, cell in self.changed, cell in self.queried)
        columns = list(dict.fromkeys(column for row in marks.values() for column in row))
        label = min(max((cell_len(_one_line(row)) for row in marks), default=0), max(8, options.max_width // 3))
        room = options.max_width - label
        at_once = max(1, room // (_NARROWEST_COLUMN + 1))
        for start in range(0, len(columns), at_once):
            if start:
                yield Segment.line()
            widths, gap = _widths(columns[start : start + at_once], room)
            rule = Segment(("-" if options.ascii_only else "─") * (label + sum(widths.values()) + gap * len(widths)))
            for pieces in zip_longest(*(_folded(*column) for column in widths.items()), fillvalue=""):
                cells = zip(pieces, widths.values(), strict=True)
                heads = "".join(" " * (gap + width - cell_len(piece)) + piece for piece, width in cells)
                yield from (Segment(" " * label + heads.rstrip(), Style(bold=True)), Segment.line())
            ruled = True
            for row, texts in marks.items():
                yield from (rule, Segment.line()) if ruled else ()
                first, *rest = _folded(row, label)
                yield Segment(set_cell_size(first, label))
                for column, width in widths.items():
                    text, style = texts.get(column, ("", ""))
                    yield from (Segment(" " * (gap + width - len(text))), Segment(text, Style.parse(style)))
                yield from (segment for piece in rest for segment in (Segment.line(), Segment(piece)))
                yield Segment.line()
                ruled = row in self.section_ends


def _widths(columns: Sequence[str], room: int) -> tuple[dict[str, int], int]:
    """Each column's width, the widest giving way first, and the gap before each."""
    widths = {column: max(_NARROWEST_COLUMN, min(room, cell_len(_one_line(column)))) for column in columns}
    while sum(widths.values()) + len(widths) > room and max(widths.values()) > _NARROWEST_COLUMN:
        widths[max(widths, key=widths.__getitem__)] -= 1
    return widths, 2 if sum(widths.values()) + 2 * len(widths) <= room else 1


def _one_line(name: str) -> str:
    return printable(name).replace("\n", "\\n")


def _folded(name: str, width: int) -> list[str]:
    name = _one_line(name)
    if cell_len(name) <= width:
        return [name]
    return [piece for line in wrap(name, width) for piece in chop_cells(line, width)] or [""]
