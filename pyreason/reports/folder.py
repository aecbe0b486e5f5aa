"""A folder of reports: each one's page, rows and pictures, with an index and a Markdown summary of them all."""

import base64
import json
import re
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from pyreason.errors import LogError
from pyreason.files import check_output, replacing
from pyreason.logs.words import quoted
from pyreason.reports.report import Report
from pyreason.views.charts.output import chart_svg
from pyreason.views.html_page import page

Summary = dict[str, Any]
"""What the index says of a report. It is kept in the report's own page, so the two cannot drift apart."""

INDEX, SUMMARY, PICTURES, DATA = "index.html", "README.md", "charts", "data"
_FORMAT = 1
_MARKS = {INDEX: '<meta name="generator" content="pyreason', SUMMARY: "<!-- Written by `pyreason report`. -->"}
_TITLE = "Reports"
# A code span, an escaped character, or else a tag's first character, which a code host would not show.
_TAG_START = re.compile(r"(`[^`\n]*`|\\.)|<")


def held_in(page: str, part: str) -> str:
    """The JSON that a page keeps under this id, or nothing."""
    found = re.search(rf'^<script type="application/json" id="{part}">(.*)</script>\r?$', page, re.MULTILINE)
    return found[1] if found else ""


def prepare_folder(folder: Path, names: list[str]) -> None:
    """Fail now, not after the run."""
    if any(f"{name.lower()}.html" == INDEX for name in names):
        raise LogError(f"a report cannot be called index, as {INDEX} lists the others; give another --name")
    for name in names:
        if not re.fullmatch(r'[^\\/:*?"<>|\x00-\x1f.][^\\/:*?"<>|\x00-\x1f]{0,99}', name):
            raise LogError(f"a report cannot be called {quoted(name)}: its name is that of a file, without a folder")
    if folder.exists() and not folder.is_dir():
        raise LogError("this is not a folder", source=str(folder))
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest):
            pass
    except OSError as error:
        raise LogError(f"cannot be written: {error.strerror}", source=str(folder)) from None


def publish(report: Report, folder: Path) -> list[Path]:
    """Write a report, and bring the index up to date. Returns the user's own files that were in the index's way."""
    summaries = _summaries(folder)
    earlier = _files_of(summaries[report.name]) if report.name in summaries else []
    summary = summaries[report.name] = _summary(report)
    files = {_picture_file(report.name, n): chart_svg(figure.spec) for n, figure in enumerate(report.headlines, 1)}
    files |= {_data_file(report.name, number): figure.csv for number, figure in enumerate(report.figures, 1)}
    if report.rows:
        files[f"{report.name}.csv"] = report.rows.csv
    files[f"{report.name}.html"] = page(
        "report.html",
        title=report.question,
        report=report,
        summary=summary,
        recipe=asdict(report.recipe),
        data_file=_data_file,
        has_charts=bool(report.figures),
        highlighted=lambda code: highlight(code, PythonLexer(), HtmlFormatter()),
    )
    foreign = [name for name, mark in _MARKS.items() if (folder / name).exists() and mark not in _text(folder / name)]
    overviews = _overviews([summaries[name] for name in sorted(summaries)], folder, files)
    _write_together(folder, files | {name: text for name, text in overviews.items() if name not in foreign})
    for name in set(earlier) - files.keys():
        with suppress(LogError):  # this run has read it
            check_output(folder / name)
            (folder / name).unlink(missing_ok=True)
    return [folder / name for name in foreign]


def _summary(report: Report) -> Summary:
    return {
        "format": _FORMAT,
        "name": report.name,
        "question": report.question,
        "answer": report.answer,
        "command": report.command,
        "figures": len(report.figures),
        "rows": report.rows and report.rows.total,
        "pictures": [
            {"file": _picture_file(report.name, number), "claim": figure.claim, "note": figure.note}
            for number, figure in enumerate(report.headlines, 1)
        ],
    }


def _picture_file(name: str, number: int) -> str:
    return f"{PICTURES}/{name}.{number}.svg"


def _data_file(name: str, number: int) -> str:
    return f"{DATA}/{name}.{number}.csv"


def _files_of(summary: Summary) -> list[str]:
    pictures = [picture["file"] for picture in summary["pictures"]]
    data = [_data_file(summary["name"], number + 1) for number in range(summary["figures"])]
    return pictures + data + [f"{summary['name']}.csv"] * (summary["rows"] is not None)


def _summaries(folder: Path) -> dict[str, Summary]:
    summaries = {}
    for path in folder.glob("*.html"):
        with suppress(ValueError, KeyError, TypeError):
            summary = json.loads(held_in(_text(path), "summary"))
            # A page may have been copied or edited: the files that it owns follow from its name, not from its word.
            if summary["format"] == _FORMAT and summary["name"] == path.stem:
                for number, picture in enumerate(summary["pictures"], 1):
                    picture["file"] = _picture_file(path.stem, number)
                summaries[path.stem] = summary | {"figures": min(int(summary.get("figures", 0)), 1000)}
    return summaries


def _overviews(summaries: list[Summary], folder: Path, new_files: Mapping[str, str]) -> dict[str, str]:
    def picture(file: str) -> str:
        return new_files.get(file) or _text(folder / file)

    shown = [each | {"pictures": [one for one in each["pictures"] if picture(one["file"])]} for each in summaries]
    index = page(
        INDEX,
        title=_TITLE,
        summaries=shown,
        has_charts=False,
        embedded=lambda file: base64.b64encode(picture(file).encode()).decode(),
    )
    introduction = "Each report is a page that opens offline: download it, or open `index.html` in a checkout."
    return {
        INDEX: index,
        SUMMARY: "\n\n".join([_MARKS[SUMMARY], f"# {_TITLE}", introduction, *map(_section, shown)]) + "\n",
    }


def _section(summary: Summary) -> str:
    link = quote(summary["name"])
    parts = [f"## {summary['question']}", summary["answer"]]
    for picture in summary["pictures"]:
        claim = picture["claim"] and f"**{picture['claim']}**"
        parts += [claim, f"![The chart]({quote(picture['file'])})", picture["note"]]
    rows = "" if summary["rows"] is None else f", and [its {summary['rows']:,} rows]({link}.csv)"
    parts.append(f"[The full report]({link}.html){rows}, made by:")
    prose = _TAG_START.sub(lambda match: match[1] or "\\<", "\n\n".join(filter(None, parts)))
    return f"{prose}\n\n    {' '.join(summary['command'].splitlines())}"


def _write_together(folder: Path, files: Mapping[str, str]) -> None:
    """No old file is replaced until every new one is written."""
    with ExitStack() as drafts:
        for name, text in files.items():
            if (folder / name).is_dir():
                raise LogError("a folder is in the way of the report", source=str(folder / name))
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            stream = drafts.enter_context(replacing(folder / name))
            stream.write(text.encode(errors="backslashreplace"))
            stream.flush()


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="replace")
    except OSError:
        return ""
