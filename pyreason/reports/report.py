"""A report as data, made from the cells of a notebook that has run."""

import base64
import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from altair.utils import update_nested

from pyreason.errors import LogError
from pyreason.reports.execution import COLOUR_CODES
from pyreason.reports.kernel import PART
from pyreason.reports.notebooks import Notebook, as_typed
from pyreason.reports.recipe import Recipe, data_digests, digest, recipe_of
from pyreason.views.charts import CONFIG, Spec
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
        """All that it draws. Where its layers have data of their own, a column numbers them."""
        layers = list(_datasets(self.spec))
        rows = [{"layer": number} | row for number, rows in enumerate(layers, 1) for row in rows]
        columns = list(dict.fromkeys(column for row in rows for column in row))[len(layers) == 1 :]
        return csv_text(columns, ([_rounded(row.get(column)) for column in columns] for row in rows))


def _datasets(part: Any) -> Iterator[list[dict[str, Any]]]:
    """Vega-Lite has them by name at the top, or in place anywhere."""
    if isinstance(part, dict):
        found = [*part.get("datasets", {}).values(), part.get("values")]
        yield from (rows for rows in found if isinstance(rows, list) and rows and isinstance(rows[0], dict))
        part = [value for key, value in part.items() if key not in ("datasets", "values")]
    for each in part if isinstance(part, list) else ():
        yield from _datasets(each)


def _rounded(value: Any) -> Any:
    """The last digits of a sum depend on the processor."""
    return float(f"{value:.9g}") + 0.0 if isinstance(value, float) else value


class Rows(NamedTuple):
    total: int
    csv: str


class Block(NamedTuple):
    kind: Literal["markdown", "code", "figure", "html", "image", "text"]
    content: Any


@dataclass
class Report:
    recipe: Recipe
    question: str
    parameters: list[tuple[str, str, str]]
    """(name, value, meaning)."""
    unusual: list[tuple[str, str, str]]
    """(name, value, default) of the rules and the set-up, where they are not the notebook's own."""
    answer: str = ""
    blocks: list[Block] = field(default_factory=list)
    rows: Rows | None = None
    digests: dict[str, str] = field(default_factory=dict)
    """Of the rules of whole games, and of the data files that parameters name."""

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def command(self) -> str:
        recipe = self.recipe
        typed = [word for pair in recipe.values.items() for word in ("-p", *pair)]
        renamed = ["--name", recipe.name] * (recipe.name != PurePath(recipe.notebook).stem)
        return shlex.join(["pyreason", "report", recipe.notebook, *typed, *renamed])

    @property
    def check_command(self) -> str:
        return shlex.join(
            ["pyreason", "report", f"{self.name}.html", "--check", *["--trust"] * bool(self.recipe.programs())]
        )

    @property
    def figures(self) -> list[Figure]:
        return [block.content for block in self.blocks if block.kind == "figure"]

    @property
    def headlines(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.headline] or self.figures[:1]


def assemble(notebook: Notebook, values: Mapping[str, Any], cells: Sequence[Any]) -> Report:
    parts = (output.get("data", {}).get(PART, {}) for cell in cells for output in cell.get("outputs", ()))
    recipe = recipe_of(notebook, values, [file for part in parts for file in part.get("files", ())])
    usual = {key: as_typed(parameter.default) for key, parameter in notebook.parameters.items()}
    used = usual | recipe.values
    report = Report(
        recipe,
        notebook.question,
        [(key, value, notebook.parameters[key].meaning) for key, value in used.items()],
        [(key, used[key], usual[key]) for key in _SETUP if used.get(key) != usual.get(key)],
    )
    title = re.compile(rf"^# +{re.escape(notebook.question)}\s*$", re.MULTILINE)
    for cell in cells:
        if cell.cell_type == "markdown":
            report.blocks.append(Block("markdown", _with_attachments(title.sub("", cell.source), cell)))
        elif cell.cell_type == "code":
            report.blocks += [Block("code", cell.source)] * bool(cell.source.strip())
            for output in cell.outputs:
                _add_output(report, output)
    report.digests |= {file: digest(text) for file, text in recipe.edited_files().items()}
    report.digests |= data_digests(notebook, values, recipe)
    recipe.tables = {"the rows": digest(report.rows.csv)} if report.rows else {}
    for number, figure in enumerate(report.figures, 1):
        recipe.tables[f"the data of figure {number}"] = digest(figure.csv)
    return report


def _add_output(report: Report, output: Any) -> None:
    data = output.get("data", {})
    if PART in data:
        _add_part(report, **data[PART])
    elif block := _block(data):
        report.blocks.append(block)
    elif output.get("name") == "stdout":  # standard error holds warnings, with this machine's paths in them
        # How the kernel cuts a stream into messages depends on the clock.
        earlier = report.blocks.pop().content if report.blocks[-1].kind == "text" else ""
        report.blocks.append(Block("text", earlier + COLOUR_CODES.sub("", output.text)))


def _add_part(report: Report, kind: str, **part: Any) -> None:
    if kind == "answer":
        report.answer = f"{report.answer}\n\n{part['text']}".strip()
    elif kind == "figure":
        report.blocks.append(Block("figure", Figure(**part)))
    elif kind == "rules":
        report.digests |= {f"the rules of {as_typed(game)}": digest for game, digest in part["digests"].items()}
    elif kind == "read":
        return
    elif report.rows:
        raise LogError("the notebook calls rows() twice; join the frames, as a report has one CSV", source=report.name)
    else:
        report.rows = Rows(part["count"], part["csv"])


def _block(data: Mapping[str, Any]) -> Block | None:
    """The richest form of an output that needs no network."""
    if kind := next(filter(_VEGA_LITE.fullmatch, data), None):
        spec = json.loads(data[kind]) if isinstance(data[kind], str) else data[kind]
        return Block("figure", Figure({**spec, "config": update_nested(CONFIG, spec.get("config", {}), copy=True)}))
    if image := _image(data):
        return Block("image", image)
    if "text/markdown" in data:
        return Block("markdown", data["text/markdown"])
    if "text/html" in data:
        return Block("html", data["text/html"])
    return Block("text", COLOUR_CODES.sub("", data["text/plain"]) + "\n") if "text/plain" in data else None


def _image(data: Mapping[str, Any]) -> str | None:
    for kind, content in data.items():
        if kind.startswith("image/"):
            encoded = base64.b64encode(content.encode()).decode() if content.lstrip()[:1] == "<" else content
            return f"data:{kind};base64,{''.join(encoded.split())}"
    return None


def _with_attachments(markdown: str, cell: Any) -> str:
    for name, data in cell.get("attachments", {}).items():
        markdown = markdown.replace(f"attachment:{name}", _image(data) or "")
    return markdown
