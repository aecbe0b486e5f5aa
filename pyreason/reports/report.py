"""A report as data, made from the cells of a notebook that has run."""

import base64
import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from pyreason.errors import LogError
from pyreason.reports.execution import COLOUR_CODES
from pyreason.reports.kernel import PART
from pyreason.reports.notebooks import Notebook, as_typed
from pyreason.reports.recipe import Recipe, digest, recipe_of
from pyreason.views.charts import Spec, themed
from pyreason.views.export import csv_text

_SETUP = ("rules", "asp", "setup", "players", "deck", "hands", "hidden", "board", "roles")
"""The parameters that make it another game."""
_VEGA_LITE = re.compile(r"application/vnd\.vegalite\.v\d+[+.]json")


class Figure(NamedTuple):
    spec: Spec
    claim: str = ""
    note: str = ""
    headline: bool = False

    @property
    def csv(self) -> str:
        """The data that the figure draws. Where its layers have data of their own, a column numbers them."""
        layers = list(_datasets(self.spec))
        rows = [{"layer": number} | row for number, rows in enumerate(layers, 1) for row in rows]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        if len(layers) == 1:
            del columns[0]
        return csv_text([columns, *([_rounded(row.get(column)) for column in columns] for row in rows)])


def _datasets(part: Any) -> Iterator[list[dict[str, Any]]]:
    """The tables of data in a chart. Vega-Lite has them under `datasets`, or as `values` at any depth."""
    if isinstance(part, dict):
        found = [*part.get("datasets", {}).values(), part.get("values")]
        yield from (rows for rows in found if isinstance(rows, list) and rows and isinstance(rows[0], dict))
        part = [value for key, value in part.items() if key not in ("datasets", "values")]
    if isinstance(part, list):
        for each in part:
            yield from _datasets(each)


def _rounded(value: Any) -> Any:
    """Floats are rounded, as the last digits of a sum depend on the processor."""
    return float(f"{value:.9g}") + 0.0 if isinstance(value, float) else value


Block = tuple[Literal["markdown", "code", "figure", "html", "image", "text"], Any]


@dataclass
class Report:
    recipe: Recipe
    question: str
    parameters: list[tuple[str, str, str]]
    """(name, value, meaning)."""
    unusual: list[tuple[str, str, str]]
    """(name, value, default) of the rules and the set-up, where they are not the notebook's own."""
    digests: dict[str, str]
    """Of the user's files, and of the rules of whole games."""
    answer: str = ""
    blocks: list[Block] = field(default_factory=list)
    rows: int | None = None
    csv: str = ""

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def command(self) -> str:
        recipe = self.recipe
        typed = [word for pair in recipe.values.items() for word in ("-p", *pair)]
        renamed = ["--name", recipe.name] if recipe.name != PurePath(recipe.notebook).stem else []
        return shlex.join(["pyreason", "report", recipe.notebook, *typed, *renamed])

    @property
    def check_command(self) -> str:
        command = f"pyreason report {shlex.quote(f'{self.name}.html')} --check"
        return f"{command} --trust" if self.recipe.programs() else command

    @property
    def figures(self) -> list[Figure]:
        return [content for kind, content in self.blocks if kind == "figure"]

    @property
    def headlines(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.headline] or self.figures[:1]


def assemble(notebook: Notebook, values: Mapping[str, Any], cells: Sequence[Any]) -> Report:
    parts = (output.get("data", {}).get(PART, {}) for cell in cells for output in cell.get("outputs", ()))
    recipe = recipe_of(notebook, values, [file for part in parts for file in part.get("files", ())])
    usual = {key: as_typed(parameter.default) for key, parameter in notebook.parameters.items()}
    used = usual | recipe.values
    parameters = [(key, value, notebook.parameters[key].meaning) for key, value in used.items()]
    unusual = [(key, used[key], usual[key]) for key in _SETUP if used.get(key) != usual.get(key)]
    digests = {name: digest(text) for name, text in recipe.edited_files().items()} | recipe.data
    report = Report(recipe, notebook.question, parameters, unusual, digests)
    for cell in cells:
        if cell.cell_type == "markdown":
            text = re.sub(rf"(?m)^# +{re.escape(notebook.question)}\s*$", "", cell.source)
            for name, data in cell.get("attachments", {}).items():
                text = text.replace(f"attachment:{name}", _image(data) or "")
            report.blocks.append(("markdown", text))
        elif cell.cell_type == "code":
            if cell.source.strip():
                report.blocks.append(("code", cell.source))
            for output in cell.outputs:
                _add(report, output.get("data", {}).get(PART, output))
    tables = {f"the data of figure {number}": figure.csv for number, figure in enumerate(report.figures, 1)}
    recipe.tables = {name: digest(csv) for name, csv in ({"the rows": report.csv} | tables).items() if csv}
    return report


def _add(report: Report, output: Mapping[str, Any]) -> None:
    """Add a cell's output to the report, whether it is a part that the kit made or any other."""
    match output:
        case {"kind": "answer", "text": text}:
            report.answer = f"{report.answer}\n\n{text}".strip()
        case {"kind": "figure", **fields}:
            report.blocks.append(("figure", Figure(**fields)))
        case {"kind": "rules", "digests": digests}:
            report.digests |= {f"the rules of {as_typed(game)}": each for game, each in digests.items()}
        case {"kind": "rows"} if report.csv:
            cause = "the notebook calls rows() twice; join the frames, as a report has one CSV"
            raise LogError(cause, source=report.name)
        case {"kind": "rows", "count": count, "csv": csv}:
            report.rows = count
            report.csv = csv
        case {"name": "stdout", "text": text}:  # standard error holds warnings, with this machine's paths in them
            # How the kernel cuts a stream into messages depends on the clock.
            earlier = report.blocks.pop()[1] if report.blocks[-1][0] == "text" else ""
            report.blocks.append(("text", earlier + COLOUR_CODES.sub("", text)))
        case {"data": data} if block := _block(data):
            report.blocks.append(block)


def _block(data: Mapping[str, Any]) -> Block | None:
    """The richest form of an output that needs no network."""
    if kind := next(filter(_VEGA_LITE.fullmatch, data), None):
        return "figure", Figure(themed(json.loads(data[kind]) if isinstance(data[kind], str) else data[kind]))
    if image := _image(data):
        return "image", image
    match data:
        case {"text/markdown": text}:
            return "markdown", text
        case {"text/html": text}:
            return "html", text
        case {"text/plain": text}:
            return "text", COLOUR_CODES.sub("", text) + "\n"
    return None


def _image(data: Mapping[str, Any]) -> str | None:
    for kind, content in data.items():
        if kind.startswith("image/"):
            encoded = base64.b64encode(content.encode()).decode() if content.lstrip()[:1] == "<" else content
            return f"data:{kind};base64,{''.join(encoded.split())}"
    return None
