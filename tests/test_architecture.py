"""Imports run one way, each game keeps to its package, and the public surface is what the manual says."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from inspect import isclass, signature

import pytest

import pyreason
from pyreason.advice.generic import advise
from pyreason.analysis.ask import knows
from pyreason.analysis.sheet import findings
from pyreason.analysis.slips import Slips
from pyreason.analysis.wording import Wording
from pyreason.games.plain.game import PlainGame
from pyreason.games.registry import GAMES, game_class
from pyreason.play.host import Host
from pyreason.views.charts import draw_chart
from pyreason.views.page import Page
from pyreason.views.sheet import draw_sheet
from tests.support import EXAMPLES, ROOT

BUILT_IN = re.compile(r"(?i)(?<![a-z])(clue|cluedo|kripke|detective|planet.?x|werewolf)(?![a-z])")
MAY_NAME_A_GAME = ("games.clue", "games.planet_x", "games.werewolf", "games.registry", "crosscheck", "table.solo")


def name_of(path):
    return ".".join(path.relative_to(ROOT / "pyreason").with_suffix("").parts).removesuffix(".__init__")


MODULES = {name_of(path): ast.parse(path.read_text("utf-8")) for path in sorted((ROOT / "pyreason").rglob("*.py"))}


def running(node):
    """Every node but those that only a type checker reads."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from running(child)


def imports(module, walk=ast.walk):
    for node in walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(module, walk=ast.walk):
    names = (name.removeprefix("pyreason.") for name in imports(module, walk) if name.startswith("pyreason."))
    return {name if name in MODULES else name.rpartition(".")[0] for name in names} - {""}


# From the bottom up. A package may import only from those on earlier lines.
ORDER = """
    errors
    limits files progress
    cache
    logs
    engine
    model
    analysis
    play
    advice
    arena
    views
    games.custom
    games.clue games.planet_x games.werewolf games.plain
    games
    crosscheck workbench
    api
    table reports
    cli __init__
    __main__
"""
LEVELS = {package: level for level, line in enumerate(ORDER.splitlines()) for package in line.split()}


def package_of(module):
    parts = module.split(".")
    return ".".join(parts[:2]) if ".".join(parts[:2]) in LEVELS else parts[0]


def test_imports_run_one_way():
    """Those inside functions and under TYPE_CHECKING count too."""
    uses = {(module, package_of(name)) for module in MODULES for name in own_imports(module)}
    assert ("games.reading", "model") in uses
    outward = {(module, used) for module, used in uses if used != package_of(module)}
    assert {(module, used) for module, used in outward if LEVELS[used] >= LEVELS[package_of(module)]} == set()


def test_no_modules_import_each_other_when_they_run():
    TopologicalSorter({module: own_imports(module, running) for module in MODULES}).prepare()


def parameter_types(part):
    return [each.annotation for each in signature(part).parameters.values()]


@pytest.mark.parametrize("kind", [*map(game_class, [*GAMES, "own.lp"]), PlainGame])
def test_each_part_of_a_game_fits_the_general_one(kind):
    generals = [Wording, Slips, findings, knows, advise, Host, Page, draw_sheet, draw_chart]
    assert set(kind.parts) <= {general.__name__ for general in generals}
    for general in generals:
        own = kind.part(general)
        assert issubclass(own, general) if isclass(general) else parameter_types(own) == parameter_types(general)
    assert {package_of(home.removeprefix("pyreason.")) for home in kind.parts.values()} == {
        package_of(kind.__module__.removeprefix("pyreason."))
    }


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


def test_only_games_their_parts_and_commands_are_imported_by_name():
    by_name = {"import_module", "__import__", "resolve_name"}
    assert {module for module in MODULES if by_name & set(code_words(MODULES[module]))} == {
        "games.registry",
        "model.game",
        "cli.main",
    }


@pytest.mark.parametrize(
    ("library", "parts"), [("clingo", {"engine"}), ("pysat", {"crosscheck"}), ("benchmarks", set())]
)
def test_who_may_import(library, parts):
    importers = (module for module in MODULES if any(name.split(".")[0] == library for name in imports(module)))
    assert {module.partition(".")[0] for module in importers} == parts


def test_a_sheet_loads_no_heavy_library_and_no_other_game():
    script = "import sys; from pyreason.cli.main import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    run = subprocess.run([sys.executable, "-c", script, "sheet", EXAMPLES / "clue.log"], capture_output=True, text=True)
    loaded = set(run.stderr.split())
    assert "clingo" in loaded
    assert loaded.isdisjoint({"pandas", "altair", "papermill", "joblib", "pysat", "prompt_toolkit", "scipy"})
    assert {package_of(name[len("pyreason.") :]) for name in loaded if ".games." in name} == {"games", "games.clue"}


def test_the_public_names():
    assert sorted(pyreason.__all__) == ["LimitError", "LogError", "Position", "Strategy", "load", "loads", "simulate"]
    assert all(getattr(pyreason, name).__doc__ for name in pyreason.__all__)
