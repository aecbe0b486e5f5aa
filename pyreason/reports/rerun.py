"""A page in, its report out again: in a new folder that has only the files of its run."""

import html
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from os.path import exists
from pathlib import Path, PureWindowsPath

import msgspec

from pyreason.arena.entrants import with_paths
from pyreason.errors import LogError, located
from pyreason.files import note_input, temporary_folder, write_whole
from pyreason.limits import check_size
from pyreason.logs.words import listing, quoted
from pyreason.reports.execution import execute
from pyreason.reports.folder import held_in
from pyreason.reports.notebooks import check_names, open_notebook, read_values
from pyreason.reports.recipe import FORMAT, Recipe
from pyreason.reports.report import Report, assemble

_MOST_PAGE_BYTES = 256 * 2**20
_DEPTH = 8
"""How many folders a path may climb."""


class _Stored(msgspec.Struct):
    format: int


def read_recipe(page: Path) -> Recipe:
    with located(source=str(page)):
        check_size(page.stat().st_size, _MOST_PAGE_BYTES, "bytes in a page")
        text = page.read_bytes().decode(errors="replace")
        if not (held := held_in(text, "recipe")):
            if command := re.search(r"<pre>(pyreason report [^<]*)</pre>\s*</main>", text):
                cause = "this page is from pyreason 1.0, and does not hold its run. To make it again, run"
                raise LogError(f"{cause}: {html.unescape(command[1])}")
            raise LogError("this is not a page that `pyreason report` wrote")
        try:
            if msgspec.json.decode(held, type=_Stored).format != FORMAT:
                raise LogError("this page is from a later pyreason")
            return msgspec.json.decode(held, type=Recipe)
        except (msgspec.DecodeError, RecursionError) as error:
            raise LogError(f"the part of this page that holds its run is damaged: {error}") from None


def rerun(recipe: Recipe, changed: Sequence[tuple[str, str]], trusted: bool) -> Report:
    """Make a page's report again. The `changed` parameters replace the page's, and may name local files."""
    _check_safe(recipe, trusted)
    typed = [pair for pair in recipe.values.items() if pair[0] not in dict(changed)]
    typed += [(key, ",".join(with_paths(item, _absolute) for item in value.split(","))) for key, value in changed]
    with _unpacked(recipe, trusted):
        notebook = replace(open_notebook(recipe.notebook), name=recipe.name)
        check_names([key for key, _ in typed], notebook.parameters, recipe.notebook)
        values = read_values(notebook.parameters, typed)
        return assemble(notebook, values, execute(notebook, values))


def _absolute(path: str) -> str:
    return str(Path(path).absolute()) if path and exists(path) else path  # noqa: PTH110 (it may be no path at all)


def _check_safe(recipe: Recipe, trusted: bool) -> None:
    """A stranger's page may name no file but those that it holds, and runs no code of its own unless trusted."""
    for name in (recipe.notebook, *recipe.files, *recipe.data, *recipe.named()):
        path = PureWindowsPath(name)  # which knows both kinds of slash
        if path.root or path.parts.count("..") > _DEPTH or (path.drive and name in recipe.files | recipe.data):
            raise LogError(f"the page names {quoted(name)}, which is outside its folder")
    if "scheduler" in recipe.values:
        raise LogError("a page may not name a scheduler")
    held = listing(recipe.programs())
    if held and not trusted:
        raise LogError(f"the page holds a program, which would run as you: {held}. Read it, and give --trust")


@contextmanager
def _unpacked(recipe: Recipe, trusted: bool) -> Iterator[None]:
    """Change to a new working directory that has the page's files. A trusted page gets its data from the old one."""
    with temporary_folder() as scratch:
        folder = scratch.resolve().joinpath(*["in"] * _DEPTH)
        folder.mkdir(parents=True)
        for name in (*recipe.files, *recipe.data):
            path = (folder / name).resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            if name in recipe.files:
                write_whole(path, recipe.files[name])
            elif trusted and Path(name).is_file():
                note_input(Path(name))
                shutil.copyfile(name, path)
        with chdir(folder):
            yield
