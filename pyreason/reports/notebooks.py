"""Reading a notebook: what its `parameters` cell declares, and their values as they are typed on a command line."""

import ast
import json
import math
from collections import UserString
from collections.abc import Collection, Iterable, Mapping
from configparser import ConfigParser
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from pyreason.arena.entrants import with_paths
from pyreason.errors import LogError, located
from pyreason.files import shipped
from pyreason.logs.decoding import encoding_of
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import listing, quoted

_NOT_REPORTS = {"workbench", "template"}
"""Notebooks to work in. They run by name, but are in no listing and not among `--all`."""
_SUFFIX = ".ipynb"
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number"}
# The parameters that mean the same in every report can be refused before a kernel starts.
_LEAST = {"seed": 0, "games": 1, "players": 1}


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    meaning: str
    """The comment on its line."""

    def read(self, text: str) -> Any:
        """Read a value of the default's type. A list is typed with commas; in a mixed list, types are guessed."""
        if not isinstance(self.default, list | tuple):
            return self._scalar(text, type(self.default))
        items = [item.strip() for item in text.split(",") if item.strip()]
        if self.name == "strategies" and not items:
            raise LogError("the parameter strategies takes at least one name")
        kind, *others = set(map(type, self.default)) or {str}
        return [self._scalar(item, object if others else kind) for item in items]

    def _scalar(self, text: str, kind: type) -> Any:
        if kind not in _EXPECTED:
            return text if kind is str else _guessed(text)
        value = ConfigParser.BOOLEAN_STATES.get(text.strip().lower()) if kind is bool else _number(text, kind)
        least = _LEAST.get(self.name)
        if value is None or (least is not None and value < least):
            expected = _EXPECTED[kind] + ("" if least is None else f", {least} or more")
            raise LogError(f"the parameter {self.name} takes {expected}, not {quoted(text)}")
        return value


def read_parameters(cell: str) -> dict[str, Parameter]:
    lines = ["" if line.startswith(("%", "!")) else line for line in cell.split("\n")]
    try:
        statements = ast.parse("\n".join(lines)).body
    except (SyntaxError, ValueError) as error:
        raise LogError(f"the `parameters` cell is not Python: {error}") from None
    parameters = {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                rest = lines[(statement.end_lineno or 1) - 1].encode()[statement.end_col_offset :].decode()
                parameters[name] = Parameter(name, _default(value), rest.partition("#")[2].strip())
    return parameters


def check_names(typed: Iterable[str], known: Collection[str], owner: str) -> None:
    for name in typed:
        if name not in known:
            names = listing(known) or "none: a cell tagged `parameters` declares them, as one NAME = VALUE a line"
            raise unknown("parameter", name, known, f"; {owner} has {names}")


def read_values(parameters: Mapping[str, Parameter], typed: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The values of those `-p KEY VALUE` that are this notebook's. Giving a list again adds to it."""
    values: dict[str, Any] = {}
    for name, text in typed:
        if parameter := parameters.get(name):
            value = parameter.read(text)
            if name in values and not isinstance(value, list):
                raise LogError(f"the parameter {name} is given twice")
            values[name] = values[name] + value if name in values else value
    return values


def as_typed(value: Any) -> str:
    """A value as it would be typed on another machine."""
    if isinstance(value, list | tuple):
        return ",".join(map(as_typed, value))
    if isinstance(value, str):
        return with_paths(value, _portable)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _portable(text: str) -> str:
    """An absolute path would tell of the user's machine, so it is made relative, or cut down to the file's name."""
    path = Path(text)
    if not path.is_absolute():
        return text
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name


def _default(value: ast.expr) -> Any:
    try:
        return ast.literal_eval(value)
    except (ValueError, TypeError):
        return UserString(ast.unparse(value))  # only the notebook can work it out, so it is shown but gives no type


def _number(text: str, kind: type) -> Any:
    with suppress(ValueError, OverflowError):
        if math.isfinite(number := kind(text)):
            return number
    return None


def _guessed(text: str) -> Any:
    """The value of a parameter whose default gives no type: a number if it looks like one, and None if empty."""
    numbers = (_number(text, kind) for kind in (int, float))
    return next((number for number in numbers if number is not None and str(number) == text), text or None)


@dataclass(frozen=True)
class Notebook:
    name: str
    """What its report is called."""
    argument: str
    """What names it on the command line."""
    node: Any
    parameters: dict[str, Parameter]

    @property
    def text(self) -> str:
        return json.dumps(self.node, indent=1, sort_keys=True)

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
        for cell in node.cells:
            if cell.cell_type == "code":
                cell.outputs = []
                cell.execution_count = None
        tagged = [cell.source for cell in node.cells if "parameters" in cell.metadata.get("tags", ())]
        if len(tagged) > 1:
            raise LogError(f"{len(tagged)} cells are tagged `parameters`; a report has one")
        return Notebook(path.stem, argument, node, read_parameters("".join(tagged)))


def _read(path: Path) -> Any:
    try:
        data = path.read_bytes()
        node = nbformat.convert(nbformat.reader.reads(data.decode(encoding_of(data))), 4)  # type: ignore[no-untyped-call]
        nbformat.validate(node)
    except OSError as error:
        raise LogError(f"cannot be read: {error.strerror}") from None
    except Exception as error:  # nbformat lets through whatever odd JSON makes it stumble on
        raise LogError(f"this is not a Jupyter notebook: {str(error).partition(chr(10))[0][:100]}") from None
    language = node.metadata.get("kernelspec", {}).get("language", "python")
    if str(language).lower() != "python":
        raise LogError(f"this notebook is in {language}; reports run Python")
    return node
