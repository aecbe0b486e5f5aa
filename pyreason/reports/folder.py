"""A folder of reports: each one's page, rows and pictures, with an index and a Markdown summary of them all."""

import base64
import re
import tempfile
from collections.abc import Container, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import msgspec
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from pyreason.errors import LogError
from pyreason.files import check_output, replacing
from pyreason.logs.words import quoted
from pyreason.reports.report import Report
from pyreason.views.charts import chart_svg
from pyreason.views.html import page

INDEX = "index.html"
SUMMARY = "README.md"
_MARKS = {INDEX: '<meta name="generator" content="pyreason', SUMMARY: "<!-- Written by `pyreason report`. -->"}
_TITLE = "Reports"
# A code span, an escaped character, or else a tag's first character, which a code host would not show.
_TAG_START = re.compile(r"(`[^`\n]*`|\\.)|<")


class Picture(msgspec.Struct):
    claim: str
    note: str


class Abstract(msgspec.Struct):
    """What the index says of a report. It is kept in the report's own page, so the two cannot drift apart."""

    format: Literal[1]
    name: str
    question: str
    answer: str
    command: str
    rows: int | None
    pictures: list[Picture]
    figures: Annotated[int, msgspec.Meta(le=1000)] = 0

    def picture_files(self) -> dict[str, Picture]:
        """The paths come from the report's name, so that an edited page cannot have other files deleted."""
        return {f"charts/{self.name}.{number}.svg": each for number, each in enumerate(self.pictures, 1)}

    def caption(self, picture: Picture) -> str:
        """The picture's claim, or nothing if the report's answer has the same words."""
        return "" if picture.claim in self.answer.replace("**", "") else picture.claim

    def data_files(self) -> list[str]:
        return [f"data/{self.name}.{number + 1}.csv" for number in range(self.figures)]

    def files(self) -> set[str]:
        rows = [] if self.rows is None else [f"{self.name}.csv"]
        return {*self.picture_files(), *self.data_files(), *rows}


def held_in(page: str, part: str) -> str:
    """The JSON that a page keeps under this id, or nothing."""
    found = re.search(rf'^<script type="application/json" id="{part}">(.*)</script>\r?$', page, re.MULTILINE)
    return found[1] if found else ""


def prepare_folder(folder: Path, names: list[str]) -> None:
    """Check that reports with these names can be written there, before minutes are spent on running them."""
    for name in names:
        if not re.fullmatch(r'(?i)(?!\.|index$)[^\\/:*?"<>|\x00-\x1f]{1,100}', name):
            raise LogError(f"a report cannot be called {quoted(name)}; --name takes any file's name but index")
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise LogError(f"cannot be written: {error.strerror}", source=str(folder)) from None


def publish(report: Report, folder: Path) -> list[Path]:
    """Write a report, and bring the index up to date. Returns the user's own files that were in the index's way."""
    summaries = _summaries(folder)
    earlier = summaries[report.name].files() if report.name in summaries else set()
    pictures = [Picture(figure.claim, figure.note) for figure in report.headlines]
    summary = summaries[report.name] = Abstract(
        1, report.name, report.question, report.answer, report.command, report.rows, pictures, len(report.figures)
    )
    files = dict(zip(summary.picture_files(), (chart_svg(figure.spec) for figure in report.headlines), strict=True))
    files |= zip(summary.data_files(), (figure.csv for figure in report.figures), strict=True)
    if report.csv:
        files[f"{report.name}.csv"] = report.csv
    files[f"{report.name}.html"] = page(
        "report.html",
        title=report.question,
        report=report,
        summary=msgspec.to_builtins(summary),
        recipe=asdict(report.recipe),
        data_files=summary.data_files(),
        has_charts=bool(report.figures),
        highlighted=lambda code: highlight(code, PythonLexer(), HtmlFormatter()),
    )
    foreign = [name for name, mark in _MARKS.items() if (folder / name).exists() and mark not in _text(folder / name)]
    overviews = _overviews([summaries[name] for name in sorted(summaries)], folder, files)
    _write_together(folder, files | {name: text for name, text in overviews.items() if name not in foreign})
    for name in earlier - files.keys():
        with suppress(LogError):  # this run has read it
            check_output(folder / name)
            (folder / name).unlink(missing_ok=True)
    return [folder / name for name in foreign]


def _summaries(folder: Path) -> dict[str, Abstract]:
    summaries = {}
    for path in folder.glob("*.html"):
        with suppress(msgspec.DecodeError, RecursionError):
            summary = msgspec.json.decode(held_in(_text(path), "summary"), type=Abstract)
            if summary.name == path.stem:
                summaries[path.stem] = summary
    return summaries


def _overviews(summaries: list[Abstract], folder: Path, new_files: Mapping[str, str]) -> dict[str, str]:
    drawn = {file: new_files.get(file) or _text(folder / file) for each in summaries for file in each.picture_files()}
    embedded = {file: base64.b64encode(svg.encode()).decode() for file, svg in drawn.items() if svg}
    introduction = "Each report is a page that opens offline: download it, or open `index.html` in a checkout."
    sections = (_section(summary, embedded) for summary in summaries)
    return {
        INDEX: page(INDEX, title=_TITLE, summaries=summaries, has_charts=False, embedded=embedded),
        SUMMARY: "\n\n".join([_MARKS[SUMMARY], f"# {_TITLE}", introduction, *sections]) + "\n",
    }


def _section(summary: Abstract, drawn: Container[str]) -> str:
    parts = [f"## {summary.question}", summary.answer]
    for file, picture in summary.picture_files().items():
        if file in drawn:
            parts += [summary.caption(picture), f"![The chart]({quote(file)})", picture.note]
    parts.append(f"[The full report]({quote(summary.name)}.html), made by:")
    prose = _TAG_START.sub(lambda match: match[1] or "\\<", "\n\n".join(filter(None, parts)))
    return f"{prose}\n\n    {' '.join(summary.command.splitlines())}"


def _write_together(folder: Path, files: Mapping[str, str]) -> None:
    """No old file is replaced until every new one is written."""
    with ExitStack() as drafts:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            stream = drafts.enter_context(replacing(folder / name))
            stream.write(text.encode(errors="backslashreplace"))
            stream.flush()


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="replace")
    except OSError:
        return ""
