"""The Clue sheet, with the deck's categories set apart."""

from collections.abc import Collection

from rich.cells import cell_len, set_cell_size
from rich.console import Group, RenderableType
from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.games.clue.game import table_of, unexplained
from pyreason.model.game import Cell
from pyreason.views.sheet import Grid, legend, mark_text, solutions
from pyreason.views.terminal import printable

_WIDEST_COLUMN, _NARROWEST_COLUMN = 9, 6


def render_sheet(sheet: Sheet, changed: Collection[Cell]) -> RenderableType:
    queried = set(unexplained(sheet))
    grid = Grid(sheet.cells, changed, section_ends=_last_cards(sheet), queried=queried)
    more = "   ? may explain a yes" if queried else ""
    return Group(*solutions(sheet, worlds="deal"), Text(), grid, legend(changed, more))


def compact_sheet(sheet: Sheet, changed: Collection[Cell] = (), width: int = 80) -> RenderableType:
    """The grid alone, in a line for each card and one more: 22 for the classic deck. Long names are cut short."""
    queried, last_cards = set(unexplained(sheet)), _last_cards(sheet)[:-1]
    places = {place: mark.place for (place, _), mark in sheet.cells.items()}
    cards = {card: mark.item for (_, card), mark in sheet.cells.items()}
    label = min(max(map(cell_len, cards.values()), default=0), max(8, width - _NARROWEST_COLUMN * len(places)))
    column = max(_NARROWEST_COLUMN, min(_WIDEST_COLUMN, (width - label) // max(1, len(places))))
    heads = (_cut(name, column - 1).rstrip() for name in places.values())
    lines = [Text(" " * label + "".join(" " * (column - cell_len(head)) + head for head in heads), "bold")]
    for card, name in cards.items():
        line = Text(_cut(name, label), "underline" if name in last_cards else "")
        for cell in ((place, card) for place in places):
            text = mark_text(sheet.cells[cell]) if cell in sheet.cells else Text()
            text = Text.assemble("*" * (cell in changed) + "?" * (cell in queried), text)
            text.stylize("reverse" if cell in changed else "")
            line += Text(" " * (column - len(text))) + text
        lines.append(line)
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def _cut(name: str, width: int) -> str:
    return set_cell_size(printable(name).replace("\n", " "), width)


def _last_cards(sheet: Sheet) -> list[str]:
    return [cards[-1] for cards in table_of(sheet.log).deck.categories.values()]
