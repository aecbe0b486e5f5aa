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
from functools import cache
from itertools import pairwise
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
    for block in (token for token in tokens_of(page) if token.type == "fence"):
        if title := re.search(r'title="(.+)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, "utf-8")
        elif block.info == "console":
            run_console(block.content)
        elif block.info == "python":
            exec(compile(block.content, page.name, "exec"), namespace)


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


@cache
def anchors_of(page):
    """As GitHub makes them from headings: lower case, with hyphens for spaces and without other punctuation."""
    headings = (text.content for tag, text in pairwise(tokens_of(page)) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    children = (child for token in tokens_of(page) for child in token.children or ())
    links = {child.attrs.get("href") or child.attrs.get("src") for child in children} - {None}
    return {link for link in links if "://" not in link}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [link for link in sorted(links_of(page)) if not leads_somewhere(page, link)] == []


def test_the_contents_name_every_page():
    contents = ROOT / "docs" / "README.md"
    assert {page.name for page in PAGES} - links_of(contents) == {contents.name}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_examples_that_parse(command, cli):
    examples = resolve_name(f"pyreason.cli.{COMMANDS[command][0]}").EXAMPLES
    assert examples[0] in cli(command, "--help").out
    for example in examples:
        words = shlex.split(example.partition(" > ")[0].rpartition("| ")[2], comments=True)
        assert words[:2] == ["pyreason", command]
        build_parser([command]).parse_args(words[1:])
        assert all((ROOT / word).exists() for word in words if word.startswith(("examples/", "asp/")))
    assert f"pyreason {command}" in (ROOT / "docs" / "reference.md").read_text("utf-8")
