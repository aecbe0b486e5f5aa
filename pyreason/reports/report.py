"""A report as data, made from the cells of a notebook that has run."""

import base64
import hashlib
import json
import platform
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

from altair.utils import update_nested

from pyreason import __version__
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.logs.decoding import encoding_of
from pyreason.logs.lines import split_lines
from pyreason.reports.execution import COLOUR_CODES
from pyreason.reports.kernel import PART
from pyreason.reports.notebooks import Notebook
from pyreason.reports.parameters import as_typed
from pyreason.views.charts.output import Spec
from pyreason.views.charts.theme import CONFIG

_LIBRARIES = ("clingo", "python-sat", "numpy", "pandas", "altair", "vl-convert-python", "papermill")
_MOST_INPUT_BYTES = 100_000
_VEGA_LITE = re.compile(r"application/vnd\.vegalite\.v\d+[+.]json")


class Figure(NamedTuple):
    spec: Spec
    claim: str = ""
    note: str = ""
    headline: bool = False


class Rows(NamedTuple):
    total: int
    csv: str


class Block(NamedTuple):
    kind: Literal["markdown", "code", "figure", "html", "image", "text"]
    content: Any


@dataclass
class Report:
    name: str
    question: str
    command: str
    parameters: list[tuple[str, str, str]]
    """(name, value, meaning)."""
    versions: list[str]
    answer: str = ""
    blocks: list[Block] = field(default_factory=list)
    rows: Rows | None = None
    digests: dict[str, str] = field(default_factory=dict)
    """Of the rules, and of the files that parameters name."""
    inputs: dict[str, str] = field(default_factory=dict)
    """The text of the user's own rule files, strategies and logs, without which nobody else can rerun it."""

    @property
    def figures(self) -> list[Figure]:
        return [block.content for block in self.blocks if block.kind == "figure"]

    @property
    def headlines(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.headline] or self.figures[:1]


def assemble(notebook: Notebook, values: Mapping[str, Any], cells: Sequence[Any]) -> Report:
    used = {name: values.get(name, parameter.default) for name, parameter in notebook.parameters.items()}
    typed = [word for name in used if name in values for word in ("-p", name, as_typed(values[name]))]
    report = Report(
        notebook.name,
        notebook.question,
        shlex.join(["pyreason", "report", as_typed(notebook.argument), *typed]),
        [(name, as_typed(value), notebook.parameters[name].meaning) for name, value in used.items()],
        [f"pyreason {__version__}", f"Python {platform.python_version()}", *(f"{n} {version(n)}" for n in _LIBRARIES)],
    )
    title = re.compile(rf"^# +{re.escape(notebook.question)}\s*$", re.MULTILINE)
    for cell in cells:
        if cell.cell_type == "markdown":
            report.blocks.append(Block("markdown", _with_attachments(title.sub("", cell.source), cell)))
        elif cell.cell_type == "code" and cell.source.strip():
            report.blocks.append(Block("code", cell.source))
            for output in cell.outputs:
                _add_output(report, output)
    if not report.digests:
        folder = Path(used["asp"]) if isinstance(used.get("asp"), str) and used["asp"] else shipped("asp")
        report.digests["the rules of every built-in game"] = _digest(sorted(folder.rglob("*.lp")))
        _add_inputs(report, map(str, sorted(folder.rglob("*.lp"))))
    named = _named_files(used | {"": notebook.argument})
    report.digests |= {as_typed(name): _digest([path]) for name, path in named.items()}
    _add_inputs(report, [name for name in named if name.endswith((".lp", ".py")) or name == used.get("log")])
    return report


def _add_inputs(report: Report, names: Iterable[str]) -> None:
    """Of an edited copy of `asp/`, only the files that differ."""
    as_shipped = {path.read_bytes() for path in shipped("asp").rglob("*.lp")}
    for path in map(Path, names):
        if path.is_file() and path.stat().st_size <= _MOST_INPUT_BYTES:
            data = path.read_bytes()
            if data not in as_shipped:
                report.inputs[as_typed(str(path))] = "\n".join(split_lines(data.decode(encoding_of(data), "replace")))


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
        _add_inputs(report, part["files"])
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


def _named_files(values: Mapping[str, Any]) -> dict[str, Path]:
    """Logs, rule files, and the files of strategies named as `file.py:Name`."""
    items = [item for value in values.values() for item in (value if isinstance(value, list | tuple) else [value])]
    names = [re.sub(r"(?<=\.py):.*$", "", item) for item in items if isinstance(item, str) and len(item) < 250]
    return {name: Path(name) for name in names if Path(name).suffix and Path(name).is_file()}


def _digest(files: Sequence[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
