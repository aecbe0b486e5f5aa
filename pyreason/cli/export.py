"""Write a position for another program.

  lp      the rules and the entries as one logic program, which runs in plain clingo
  dimacs  a CNF, for any SAT solver
  csv     a row for each cell: place, item, state, p
  html    the sheet as a page that opens offline

Entries that contradict each other have no sheet, so csv and html end with status 1; lp and dimacs are still written.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import sheet_of
from pyreason.cli import DISAGREED, DONE
from pyreason.cli.common import add_log, add_rule_options, open_log
from pyreason.files import check_output, write_whole
from pyreason.model.log import Log

EXAMPLES = (
    "pyreason export examples/clue.log --to lp",
    "pyreason export examples/clue.log --to html --out sheet.html",
)
FORMATS = ("lp", "dimacs", "csv", "html")


def configure(parser: ArgumentParser) -> None:
    add_log(parser, several=True)
    parser.add_argument(
        "--to", metavar="FORMAT", choices=FORMATS, type=str.lower, required=True, help=", ".join(FORMATS)
    )
    parser.add_argument("--out", metavar="FILE", default="-", help="(default: standard output)")
    add_rule_options(parser)


def run(arguments: Namespace) -> int:
    log = open_log(arguments)
    out = None if arguments.out == "-" else Path(arguments.out)
    if out:
        check_output(out)
    text = _exported(log, arguments.to)
    if text is None:
        from pyreason.views.render import render
        from pyreason.views.terminal import console

        console(sys.stderr).print(render(conflict_of(log)))
        return DISAGREED
    data = text.encode(errors="backslashreplace")  # a file's format, whatever the terminal's encoding
    if out:
        write_whole(out, data)
    else:
        sys.stdout.buffer.write(data)
    return DONE


def _exported(log: Log, form: str) -> str | None:
    """None if the format needs a sheet, and there is none."""
    if form == "lp":
        from pyreason.views.export import lp_text

        _ = log.program  # a fault in the rules is told now, by its own file and line
        return lp_text(log)
    if form == "dimacs":
        from pyreason.crosscheck.encoding import export_dimacs

        return export_dimacs(log)
    sheet = sheet_of(log)
    if sheet is None:
        return None
    if form == "csv":
        from pyreason.views.export import sheet_csv

        return sheet_csv(sheet)
    from pyreason.views.html import sheet_html

    return sheet_html(sheet)
