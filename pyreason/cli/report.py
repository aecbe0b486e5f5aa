"""Rerun a notebook into a report: NAME.html, which opens offline, and its rows as NAME.csv.

The folder's index.html and README.md sum up every report in it. With no NAME, list the shipped reports and their
parameters. A notebook is a program: run only those that you trust.
"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyreason.cli.main import DONE
from pyreason.errors import LimitError, LogError
from pyreason.views.terminal import printable

if TYPE_CHECKING:
    from pyreason.reports.notebooks import Notebook

EXAMPLES = (
    "pyreason report",
    "pyreason report kripke-strategies -p games 200 -p seed 7 --out my-reports",
    "pyreason report game-review -p log examples/clue.log --out my-reports",
)


def configure(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("name", metavar="NAME", nargs="?", help="a shipped report, or your own notebook's .ipynb file")
    which.add_argument("--all", action="store_true", help="every shipped report")
    parser.add_argument(
        "-p",
        dest="typed",
        metavar=("KEY", "VALUE"),
        nargs=2,
        action="append",
        default=[],
        help="set a parameter; a list is typed with commas. With --all, of each report that has it",
    )
    for name, metavar in (("rules", "FILE"), ("asp", "DIR")):
        parser.add_argument(
            f"--{name}",
            dest="typed",
            metavar=metavar,
            type=partial(_setting, name),
            action="append",
            help=f"the same as -p {name} {metavar}",
        )
    parser.add_argument("--out", metavar="DIR", type=Path, default=Path("reports"), help="(default: %(default)s)")


def _setting(name: str, value: str) -> tuple[str, str]:
    return name, value


def run(arguments: Namespace) -> int:
    from pyreason.reports.notebooks import open_notebook, shipped_names
    from pyreason.reports.parameters import check_names, read_values

    notebooks = [open_notebook(name) for name in (shipped_names() if arguments.name is None else [arguments.name])]
    if arguments.name is None and not arguments.all:
        if arguments.typed:
            raise LogError(f"name a report, or give --all; the reports are {', '.join(shipped_names())}")
        print("\n\n".join(map(_description, notebooks)))
        return DONE
    known = dict.fromkeys(name for notebook in notebooks for name in notebook.parameters)
    check_names([key for key, _ in arguments.typed], known, "the set of reports" if arguments.all else arguments.name)
    _make([(notebook, read_values(notebook.parameters, arguments.typed)) for notebook in notebooks], arguments.out)
    return DONE


def _description(notebook: "Notebook") -> str:
    from pyreason.reports.parameters import as_typed

    lines = [f"{notebook.name}: {notebook.question}"]
    for name, parameter in notebook.parameters.items():
        setting = f"  -p {name} {as_typed(parameter.default) or '...'}"
        lines.append(f"{setting:26}  {parameter.meaning}".rstrip())
    return printable("\n".join(lines))


def _make(jobs: "list[tuple[Notebook, dict[str, Any]]]", folder: Path) -> None:
    """One report's failure does not cost the others, which may have taken many minutes."""
    from pyreason.reports.execution import execute
    from pyreason.reports.folder import prepare_folder, publish
    from pyreason.reports.report import assemble

    prepare_folder(folder, [notebook.name for notebook, _ in jobs])
    failures: dict[str, LogError | LimitError] = {}
    in_the_way: list[Path] = []
    for notebook, values in jobs:
        try:
            in_the_way = publish(assemble(notebook, values, execute(notebook, values)), folder)
        except (LogError, LimitError) as error:
            if len(jobs) == 1:
                raise
            failures[notebook.name] = error
            print(printable(f"pyreason: {notebook.name} failed: {error}"), file=sys.stderr)
        else:
            print(printable(str(folder / f"{notebook.name}.html")), flush=True)
    for path in in_the_way:
        print(printable(f"pyreason: {path} is not pyreason's own, so it was left as it is"), file=sys.stderr)
    if failures:
        kind = type(next(iter(failures.values())))
        raise kind(f"{len(failures)} of {len(jobs)} reports failed, and were left as they were: {', '.join(failures)}")
