"""Rerun a notebook into a report: NAME.html, which opens offline, and its rows as NAME.csv.

The folder's index.html and README.md sum up every report in it. With no NAME, list the shipped reports and their
parameters. Given a report's page, make it again from what it holds. A notebook is a program: run only those
that you trust.
"""

import re
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyreason.cli import DISAGREED, DONE
from pyreason.errors import LimitError, LogError, located
from pyreason.views.terminal import printable

if TYPE_CHECKING:
    from pyreason.reports.notebooks import Notebook
    from pyreason.reports.report import Report

EXAMPLES = (
    "pyreason report",
    "pyreason report kripke-strategies -p games 200 -p seed 7 --out my-reports",
    "pyreason report game-review -p log examples/clue.log --out my-reports",
    "pyreason report rule-edit -p game clue --rules examples/weapon-in-every-hand.lp --name armed --out my-reports",
    "pyreason report reports/game-review.html --check",
)
_USUAL_FOLDER = Path("reports")


def configure(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("report", metavar="NAME", nargs="?", help="a shipped report, your own NAME.ipynb, or PAGE.html")
    which.add_argument("--all", action="store_true", help="every shipped report")
    # argparse takes "-3,1" for an option, as it is no single number.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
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
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, help="the folder to write to (default: reports, but none with --check)")
    add("--name", metavar="OTHER", help="write OTHER.html and OTHER.csv, to keep runs side by side")
    add("--check", action="store_true", help="with a page: status 1 if the rerun's rows differ")
    add("--trust", action="store_true", help="with a page: run the Python or the notebook that it holds")


def _setting(name: str, value: str) -> tuple[str, str]:
    return name, value


def run(arguments: Namespace) -> int:
    from pyreason.reports.notebooks import check_names, open_notebook, read_values, shipped_names

    named = arguments.report
    if named and named.lower().endswith((".html", ".htm")):
        return _rerun(Path(named), arguments)
    if arguments.check:
        raise LogError("--check goes with a report's page, as in: pyreason report reports/planet-x.html --check")
    if arguments.name is not None and not named:
        raise LogError("--name goes with one report")
    notebooks = [open_notebook(name) for name in (shipped_names() if named is None else [named])]
    if named is None and not arguments.all:
        if arguments.typed:
            raise LogError(f"name a report, or give --all; the reports are {', '.join(shipped_names())}")
        print("\n\n".join(map(_description, notebooks)))
        return DONE
    if arguments.name is not None:
        notebooks = [replace(notebooks[0], name=arguments.name)]
    known = dict.fromkeys(name for notebook in notebooks for name in notebook.parameters)
    check_names([key for key, _ in arguments.typed], known, "the set of reports" if arguments.all else named)
    jobs = [(notebook, read_values(notebook.parameters, arguments.typed)) for notebook in notebooks]
    _make(jobs, arguments.out or _USUAL_FOLDER)
    return DONE


def _rerun(page: Path, arguments: Namespace) -> int:
    from pyreason.reports.folder import prepare_folder
    from pyreason.reports.recipe import changed
    from pyreason.reports.rerun import read_recipe, rerun

    if arguments.check and arguments.typed:
        raise LogError("--check compares a run with the page's own parameters, so it takes no others")
    was = read_recipe(page)
    if arguments.check and not was.tables:
        raise LogError("there is nothing to compare: the notebook has no figure, and no kit.rows()", source=str(page))
    name = was.name if arguments.name is None else arguments.name
    folder = arguments.out or (None if arguments.check else _USUAL_FOLDER)
    if folder:
        prepare_folder(folder, [name])
    with located(source=str(page)):
        report = rerun(replace(was, name=name), arguments.typed, arguments.trust)
    differing = [f"{name} differ" for name in changed(was.tables, report.recipe.tables) if arguments.check]
    if folder and not (differing and (folder / f"{name}.html").resolve() == page.resolve()):
        _publish(report, folder)
    if arguments.check:
        causes = was.differences(report.recipe) or (["no version and no rule file differs"] if differing else [])
        verdict = f"{page}: the rerun differs." if differing else f"{page}: the rerun has the same rows."
        print(printable("\n".join((verdict, *(f"  {line}" for line in (*differing, *causes))))))
    return DISAGREED if differing else DONE


def _description(notebook: "Notebook") -> str:
    from pyreason.reports.notebooks import as_typed

    lines = [f"{notebook.name}: {notebook.question}"]
    for name, parameter in notebook.parameters.items():
        setting = f"  -p {name} {as_typed(parameter.default) or '...'}"
        lines.append(f"{setting:26}  {parameter.meaning}".rstrip())
    return printable("\n".join(lines))


def _make(jobs: "list[tuple[Notebook, dict[str, Any]]]", folder: Path) -> None:
    """One report's failure does not cost the others, which may have taken minutes."""
    from pyreason.reports.execution import execute, execute_all
    from pyreason.reports.folder import prepare_folder
    from pyreason.reports.report import assemble

    prepare_folder(folder, [notebook.name for notebook, _ in jobs])
    if len(jobs) == 1:
        return _publish(assemble(*jobs[0], execute(*jobs[0])), folder)
    failures: dict[str, LogError | LimitError] = {}
    for (notebook, values), outcome in zip(jobs, execute_all(jobs), strict=True):
        try:
            if isinstance(outcome, Exception):
                raise outcome
            _publish(assemble(notebook, values, outcome), folder)
        except (LogError, LimitError) as error:
            failures[notebook.name] = error
            print(printable(f"pyreason: {notebook.name} failed: {error}"), file=sys.stderr)
    if failures:
        kind = type(next(iter(failures.values())))
        raise kind(f"{len(failures)} of {len(jobs)} reports failed, and were left as they were: {', '.join(failures)}")
    return None


def _publish(report: "Report", folder: Path) -> None:
    from pyreason.reports.folder import publish

    for path in publish(report, folder):
        print(printable(f"pyreason: {path} is not pyreason's own, so it was left as it is"), file=sys.stderr)
    print(printable(str(folder / f"{report.name}.html")), flush=True)
