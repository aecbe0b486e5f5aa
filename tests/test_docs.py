"""The manual's examples, run as a reader would run them.

A `console` block's `$` lines run in order, and the lines under each must appear in its output; `...` skips.
A block with `title="NAME"` is written to that file first. A page's `python` blocks share one namespace.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest
from markdown_it import MarkdownIt

from pyreason.cli.main import COMMANDS, build_parser
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "80", "PYTHONUTF8": "1"}
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = example.replace("\\\n", "").partition("\n")
        status = re.search(r"# exits (\d+)", command)
        run = subprocess.run(
            ["bash", "-c", command],
            env=environment,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert run.returncode == (int(status[1]) if status else 0), f"{command}\n{run.stdout}"
        output, at = " ".join(run.stdout.split()), 0
        for piece in filter(None, (" ".join(piece.split()) for piece in re.split(r"\n|\.\.\.", shown))):
            at = output.find(piece, at)
            assert at >= 0, f"{command}\ndid not print\n{piece}\nbut\n{run.stdout}"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    for folder in ("examples", "asp"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in (token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"):
        if title := re.search(r'title="(.+)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, "utf-8")
        elif block.info == "console":
            run_console(block.content)
        elif block.info == "python":
            exec(compile(block.content, page.name, "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    tokens = (
        child for token in MarkdownIt().enable("table").parse(page.read_text("utf-8")) for child in token.children or ()
    )
    targets = {token.attrs.get("href") or token.attrs.get("src") for token in tokens} - {None}
    assert [
        target for target in targets if "://" not in target and not (page.parent / target.partition("#")[0]).exists()
    ] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_examples_that_parse(command, cli):
    examples = resolve_name(f"pyreason.cli.{COMMANDS[command][0]}").EXAMPLES
    assert examples[0] in cli(command, "--help").out
    for example in examples:
        words = shlex.split(example.partition(" > ")[0].rpartition("| ")[2], comments=True)
        assert words[:2] == ["pyreason", command]
        build_parser([command]).parse_args(words[1:])
        assert all((ROOT / word).exists() for word in words if word.startswith(("examples/", "asp/")))
    assert f"pyreason {command}" in (ROOT / "docs" / "commands.md").read_text("utf-8")
