"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Iterable

from pyreason.analysis.sheet import Sheet
from pyreason.views.terminal import printable

# Spreadsheets take the full-width forms as the plain ones.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_text(columns: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(_field, columns))
    writer.writerows(map(_field, row) for row in rows)
    return stream.getvalue()


def sheet_csv(sheet: Sheet) -> str:
    """A row a cell."""
    return csv_text(("place", "item", "state", "p"), (mark[:4] for mark in sheet.cells.values()))


def _field(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
