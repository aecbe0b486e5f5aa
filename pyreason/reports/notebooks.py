"""Finding a notebook, and reading it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from pyreason.errors import LogError, located
from pyreason.files import shipped
from pyreason.logs.decoding import encoding_of
from pyreason.logs.names import Names
from pyreason.reports.parameters import Parameter, read_parameters

_NOT_REPORTS = {"workbench", "template"}
"""Notebooks to work in. They run by name, but are in no listing and not among `--all`."""
_SUFFIX = ".ipynb"


@dataclass(frozen=True)
class Notebook:
    name: str
    """What its report is called."""
    argument: str
    """What names it on the command line."""
    text: str
    node: Any
    parameters: dict[str, Parameter]

    @property
    def is_shipped(self) -> bool:
        return not self.argument.lower().endswith(_SUFFIX)

    @property
    def question(self) -> str:
        """Its first heading."""
        prose = (line for cell in self.node.cells if cell.cell_type == "markdown" for line in cell.source.splitlines())
        return next((line[2:].strip() for line in prose if line.startswith("# ")), self.name)


def shipped_names() -> list[str]:
    return sorted({path.stem for path in shipped("notebooks").glob(f"*{_SUFFIX}")} - _NOT_REPORTS)


def open_notebook(argument: str) -> Notebook:
    """A shipped notebook by its name, or any by its path."""
    if argument.lower().endswith(_SUFFIX):
        path = Path(argument)
    else:
        argument = Names("report", [*shipped_names(), *_NOT_REPORTS]).find(argument)
        path = shipped("notebooks") / f"{argument}{_SUFFIX}"
    with located(source=argument):
        node = _read(path)
        text = json.dumps(_without_outputs(node), indent=1, sort_keys=True)
        tagged = [cell.source for cell in node.cells if "parameters" in cell.metadata.get("tags", ())]
        if len(tagged) > 1:
            raise LogError(f"{len(tagged)} cells are tagged `parameters`; a report has one")
        return Notebook(path.stem, argument, text, node, read_parameters("".join(tagged)))


def _without_outputs(node: Any) -> Any:
    for cell in node.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return node


def _read(path: Path) -> Any:
    try:
        data = path.read_bytes()
        text = data.decode(encoding_of(data))
        invalid: dict[str, Exception] = {}
        node = nbformat.reads(text, as_version=4, capture_validation_error=invalid)  # type: ignore[no-untyped-call]
        if invalid:
            raise invalid["ValidationError"]
    except OSError as error:
        raise LogError(f"cannot be read: {error.strerror}") from None
    except Exception as error:  # nbformat lets through whatever odd JSON makes it stumble on
        raise LogError(f"this is not a Jupyter notebook: {str(error).partition(chr(10))[0][:100]}") from None
    language = node.metadata.get("kernelspec", {}).get("language", "python")
    if str(language).lower() != "python":
        raise LogError(f"this notebook is in {language}; reports run Python")
    return node
