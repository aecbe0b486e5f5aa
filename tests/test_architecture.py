"""Imports run one way, each game keeps to its package, and the public surface is what the manual says."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

import pyreason
from tests.support import EXAMPLES, ROOT

BUILT_IN = re.compile(r"(?i)(?<![a-z])(clue|cluedo|kripke|detective|planet.?x|werewolf)(?![a-z])")
MAY_NAME_A_GAME = ("games.clue", "games.planet_x", "games.werewolf", "games.registry", "crosscheck", "arena.planet_x")


def name_of(path):
    return ".".join(path.relative_to(ROOT / "pyreason").with_suffix("").parts).removesuffix(".__init__")


MODULES = {name_of(path): ast.parse(path.read_text("utf-8")) for path in sorted((ROOT / "pyreason").rglob("*.py"))}


def running(node):
    """Every node but those that only a type checker reads."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from running(child)


def imports(module):
    for node in running(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(module):
    names = (name.removeprefix("pyreason.") for name in imports(module) if name.startswith("pyreason."))
    return {name if name in MODULES else name.rpartition(".")[0] for name in names} - {""}


def test_there_is_no_circle_of_imports():
    TopologicalSorter({module: own_imports(module) for module in MODULES}).prepare()
    assert "games.registry" in own_imports("games.reading")


@pytest.mark.parametrize(
    ("part", "below"),
    [
        ("logs", ""),
        ("engine", "logs"),
        ("analysis", "logs engine model games"),
        ("advice", "logs engine model analysis play"),
        ("arena", "logs engine model games analysis play advice"),
        ("workbench", "logs engine model games analysis play advice"),
        ("views", "logs engine model analysis play advice arena workbench"),
        ("games", "logs engine model analysis play advice arena views table"),
    ],
)
def test_imports_run_one_way(part, below):
    allowed = {part, "errors", "limits", "files", "progress", *below.split()}
    inside = [module for module in MODULES if module.partition(".")[0] == part]
    assert inside
    assert [
        (module, name) for module in inside for name in own_imports(module) if name.split(".")[0] not in allowed
    ] == []


def code_words(tree):
    """Names and strings, without the docstrings, and the sentences of help and of errors, which give examples."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    nodes = (node for node in ast.walk(tree) if not (isinstance(node, ast.Constant) and node in docstrings))
    return [
        value
        for node in nodes
        for _, value in ast.iter_fields(node)
        if isinstance(value, str) and len(value.split()) < 3
    ]


def test_no_game_is_named_outside_its_package():
    outside = (module for module in MODULES if not module.startswith((*MAY_NAME_A_GAME, "cli.crosscheck", "cli.solo")))
    assert [(module, word) for module in outside for word in code_words(MODULES[module]) if BUILT_IN.search(word)] == []


def test_one_game_does_not_import_another():
    games = {"clue", "planet_x", "werewolf"}
    pairs = [(module.split("."), name.split(".")) for module in MODULES for name in own_imports(module)]
    assert [
        pair for pair in pairs if all(path[0] == "games" for path in pair) and len(games & {*pair[0], *pair[1]}) > 1
    ] == []


def test_nothing_is_imported_by_a_constructed_name():
    assert [module for module in MODULES if {"import_module", "__import__"} & set(code_words(MODULES[module]))] == []


@pytest.mark.parametrize(
    ("library", "parts"), [("clingo", {"engine"}), ("pysat", {"crosscheck"}), ("benchmarks", set())]
)
def test_who_may_import(library, parts):
    importers = (module for module in MODULES if any(name.split(".")[0] == library for name in imports(module)))
    assert {module.partition(".")[0] for module in importers} == parts


def test_a_sheet_loads_no_heavy_library():
    script = "import sys; from pyreason.cli.main import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    run = subprocess.run([sys.executable, "-c", script, "sheet", EXAMPLES / "clue.log"], capture_output=True, text=True)
    loaded = set(run.stderr.split())
    assert "clingo" in loaded
    assert loaded.isdisjoint({"pandas", "altair", "papermill", "joblib", "pysat", "prompt_toolkit", "scipy"})


def test_the_public_names():
    assert sorted(pyreason.__all__) == ["LimitError", "LogError", "Position", "Strategy", "load", "loads", "simulate"]
    assert all(getattr(pyreason, name).__doc__ for name in pyreason.__all__)
