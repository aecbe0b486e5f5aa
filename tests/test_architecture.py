"""Imports run one way, and the public surface is what the manual says."""

import ast
import subprocess
import sys

import pytest

import pyreason
from tests.support import EXAMPLES, ROOT

# Lowest first. A part may import itself and the layers below it.
LAYERS = (
    {"errors"},
    {"limits", "files", "progress"},
    {"logs"},
    {"engine"},
    {"games"},
    {"analysis"},
    {"advice", "workbench"},
    {"arena"},
    {"views"},
    {"crosscheck"},
    {"loading"},
    {"results", "simulation"},
    {"position"},
    {"reports", "prompt"},
    {"cli"},
    {"__init__", "__main__"},
)
LAYER_OF = {part: height for height, parts in enumerate(LAYERS) for part in parts}
MODULES = sorted((ROOT / "pyreason").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def part_of(path):
    return path.relative_to(ROOT / "pyreason").parts[0].removesuffix(".py")


def test_imports_run_one_way():
    upward = [
        f"{path.relative_to(ROOT)} imports {'.'.join(name)}"
        for path in MODULES
        if part_of(path) != "games"  # a game's package builds on the layers that know no game
        for name in imports(path)
        if name[0] == "pyreason" and name[1:] and name[1] in LAYER_OF and name[1] != part_of(path)
        if LAYER_OF[name[1]] >= LAYER_OF[part_of(path)]
    ]
    assert upward == []
    assert {part_of(path) for path in MODULES} <= LAYER_OF.keys()


@pytest.mark.parametrize(
    ("library", "parts"), [("clingo", {"engine"}), ("pysat", {"crosscheck"}), ("benchmarks", set())]
)
def test_who_may_import(library, parts):
    assert {part_of(path) for path in MODULES if any(name[0] == library for name in imports(path))} == parts


def test_a_sheet_loads_no_heavy_library():
    script = "import sys; from pyreason.cli.main import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    run = subprocess.run([sys.executable, "-c", script, "sheet", EXAMPLES / "clue.log"], capture_output=True, text=True)
    loaded = set(run.stderr.split())
    assert "clingo" in loaded
    assert loaded.isdisjoint({"pandas", "altair", "papermill", "joblib", "pysat", "prompt_toolkit"})


def test_the_public_names():
    assert sorted(pyreason.__all__) == ["LimitError", "LogError", "Position", "Strategy", "load", "loads", "simulate"]
    assert all(getattr(pyreason, name).__doc__ for name in pyreason.__all__)
