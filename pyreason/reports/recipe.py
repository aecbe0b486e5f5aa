"""What a page holds so that a stranger can make it again: the notebook, its parameters, and the user's own files."""

import hashlib
import platform
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from os.path import isdir, isfile
from pathlib import Path
from typing import Any

from pyreason import __version__
from pyreason.arena.entrants import with_paths
from pyreason.engine.rules.files import RULE_SUFFIXES
from pyreason.errors import LimitError, LogError
from pyreason.files import note_input, shipped
from pyreason.logs.decoding import read_text
from pyreason.logs.lines import split_lines
from pyreason.reports.notebooks import Notebook, as_typed

FORMAT = 1
_ASP = shipped("asp")
_LIBRARIES = ("clingo", "python-sat", "numpy", "scipy", "pandas", "altair", "vl-convert-python", "papermill")
_PRIVATE = ("scheduler",)
"""Parameters that change no row, and say where the run was."""
_SOURCES = (*RULE_SUFFIXES, ".log", ".py")
_NAMING_LOGS = ("log", "setup")
_INERT = (*RULE_SUFFIXES, ".log", ".txt", "")


@dataclass
class Recipe:
    name: str
    notebook: str
    """A shipped one's name, or one of `files`."""
    values: dict[str, str]
    """Of the parameters that were given, as they would be typed."""
    files: dict[str, str] = field(default_factory=dict)
    """The user's own, by the paths that the run knew them by."""
    shipped: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of the project's files that were read."""
    versions: dict[str, str] = field(default_factory=dict)
    tables: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of the rows, and of each figure's data."""
    data: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of the user's other files. They may be private, so the page does not hold them."""
    format: int = FORMAT

    def edited_files(self) -> dict[str, str]:
        """The user's files that the page prints. Of a copy of `asp/`, these are only the files that were edited."""
        as_shipped = {_text(path) for path in _ASP.rglob("*.lp")}
        copy = f"{self.values.get('asp')}/"
        return {
            name: text
            for name, text in self.files.items()
            if name != self.notebook and not (name.startswith(copy) and text in as_shipped)
        }

    def named(self) -> list[str]:
        """Every part of the parameters' values that may be a path."""
        return [path for value in self.values.values() for item in value.split(",") for path in _paths_in(item)]

    def programs(self) -> list[str]:
        """The files that would be run, or that Python might import."""
        found = [name for name in (self.notebook, *self.named()) if name.lower().endswith((".py", ".ipynb"))]
        found += [name for name in self.files if Path(name).suffix.lower() not in _INERT or "-info" in name.lower()]
        return list(dict.fromkeys(found))

    def differences(self, later: "Recipe") -> list[str]:
        """What could make a later run come out otherwise."""
        names = changed(self.versions, later.versions)
        found = [f"{name} was {self.versions.get(name)}, and is {later.versions.get(name)} here" for name in names]
        return found + [f"{name} differs" for name in changed(self.shipped | self.data, later.shipped | later.data)]


def changed(was: dict[str, str], now: dict[str, str]) -> list[str]:
    return [name for name in was | now if was.get(name) != now.get(name)]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def recipe_of(notebook: Notebook, values: Mapping[str, Any], read: Iterable[str]) -> Recipe:
    """The recipe of a run. `read` are the absolute paths of the files that it opened."""
    typed = {key: as_typed(values[key]) for key in notebook.parameters if key in values and key not in _PRIVATE}
    versions = {"pyreason": __version__, "Python": platform.python_version()} | {n: version(n) for n in _LIBRARIES}
    recipe = Recipe(notebook.name, as_typed(notebook.argument), typed, versions=versions)
    if notebook.is_shipped:
        recipe.shipped[f"the notebook {notebook.argument}"] = digest(notebook.text)
    else:
        recipe.files[recipe.notebook] = notebook.text
    named = dict(_named_paths({key: each.default for key, each in notebook.parameters.items()} | dict(values)))
    logs = {path.resolve() for path, key in named.items() if key in _NAMING_LOGS}
    for path in filter(Path.is_file, sorted({*map(Path, read), *map(Path.resolve, named)})):
        note_input(path)
        held = _held_as(path.resolve(), named)
        text = _text(path) if path.suffix.lower() in _SOURCES or path.resolve() in logs else ""
        if held is None:
            if path.is_relative_to(_ASP):
                recipe.shipped[path.relative_to(_ASP.parent).as_posix()] = digest(text)
        elif not text:
            recipe.data[held] = hashlib.sha256(path.read_bytes()).hexdigest()
        elif recipe.files.setdefault(held, text) != text:
            raise LogError(f"two of the files are called {held}; name them from the working directory")
    return recipe


def _named_paths(values: Mapping[str, Any]) -> Iterator[tuple[Path, str]]:
    """The files and folders that the parameters name, each with its parameter."""
    for key, value in values.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            paths = _paths_in(item) if isinstance(item, str) else ()
            yield from ((Path(path), key) for path in paths if (isdir if key == "asp" else isfile)(path))


def _paths_in(item: str) -> list[str]:
    """Whatever in it may be a path: all of it, or the files that a seat names."""
    paths = [item.strip()]

    def note(path: str) -> str:
        paths.append(path)
        return path

    with_paths(item, note)
    return paths


def _held_as(path: Path, named: Iterable[Path]) -> str | None:
    """A file's path from the working directory of a rerun. None for one of the project's, or one that is elsewhere."""
    for each in sorted(named, key=lambda each: each.resolve() != path):
        there = each.resolve()
        here = Path(as_typed(str(each)))
        if there == path:
            return here.as_posix()
        if there.is_file():  # what it includes, or its header names, lies beside it
            there = there.parent
            here = here.parent
        if path.is_relative_to(there) and (there.is_relative_to(_ASP) or not path.is_relative_to(_ASP)):
            return (here / path.relative_to(there)).as_posix()
    if path.is_relative_to(Path.cwd()) and not path.is_relative_to(_ASP):
        return path.relative_to(Path.cwd()).as_posix()
    return None


def _text(path: Path) -> str:
    """A file's text with Unix line ends. It is empty if the file is too large or is not text, and is then not held."""
    try:
        return "".join(f"{line}\n" for line in split_lines(read_text(path))) or "\n"
    except (LogError, LimitError):
        return ""
