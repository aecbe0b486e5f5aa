"""Text for other programs: a position as one logic program for clingo, and rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import PurePath

from pyreason import __version__
from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.model.log import Log
from pyreason.views.terminal import printable

_USAGE = """\
%   clingo FILE --eq=0 --enum-mode=cautious --quiet=1    the cells that are proved
%   clingo FILE --eq=0 --enum-mode=brave --quiet=1       the cells that are possible
%   clingo FILE --eq=0 0 --project --quiet               counts the worlds
% Without --eq=0, clingo 5.8 can lose answer sets of a disjunction, or add some on a loop."""
_SHOW = """\
#defined detail/1.
#show holds/2.
#project holds/2.
#project detail/1."""
# Spreadsheets take the full-width forms as the plain ones.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def lp_text(log: Log) -> str:
    game = log.game
    facts = log.facts_by_line()
    title = f"A game of {PurePath(game.name).name}, exported by pyreason {__version__}. It needs no other file."
    parts = [
        f"% {_one_line(title)}\n{_USAGE}",
        f"% ---- The rules\n{_tidy(game.setup.rules)}",
        "#program base.",
        f"% ---- The header\n{fact_text([*game.setup.facts, *game.private_facts()])}",
        "% ---- The entries",
        *(f"% Line {each.line}: {_one_line(each.text)}\n{fact_text(facts[each.line])}" for each in log.entries),
        _SHOW,
    ]
    return "\n\n".join(map(str.rstrip, parts)) + "\n"


def _tidy(rules: Rules) -> str:
    """The rules without blank runs, and without costs and projections, which would change what clingo counts."""
    idle = (
        each for each in outline_of(rules).statements if each.kind == "preference" or each.text.startswith("#project")
    )
    text = rules.without(each.span for each in idle).text
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip(" ") for line in text.split("\n"))).strip()


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV, in which no field can be run as a spreadsheet's formula."""
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(_field, row) for row in rows)
    return stream.getvalue()


def sheet_csv(sheet: Sheet) -> str:
    """A row for each cell."""
    return csv_text([("place", "item", "state", "p"), *(mark[:4] for mark in sheet.cells.values())])


def _field(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
