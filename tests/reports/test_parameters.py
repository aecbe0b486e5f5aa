import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyreason import LogError
from pyreason.reports.notebooks import as_typed, open_notebook, read_parameters, read_values, shipped_names
from tests.support import ROOT

CELL = """\
%load_ext autoreload
games: int = 10  # é, for each
share = 0.5
fast = False
title = "a # b"
names = ["x"]
sizes = [
    3,
]  # players
weights = [1, 0.5]
log = None
later = games * 2
"""
PARAMETERS = read_parameters(CELL)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("games", " 20_000 ", 20000),
        ("share", "1", 1.0),
        ("fast", "Yes", True),
        ("title", "007", "007"),
        ("names", "a, my.py:B:depth=2,", ["a", "my.py:B:depth=2"]),
        ("names", "", []),
        ("sizes", "4,5", [4, 5]),
        ("weights", "-3,0.25", [-3, 0.25]),
        ("log", "1e5.log", "1e5.log"),
        ("log", "", None),
        ("later", "7", 7),
    ],
)
def test_a_value_takes_the_type_of_its_default(name, text, value):
    found = read_values(PARAMETERS, [(name, text)])[name]
    assert (found, type(found)) == (value, type(value))


def test_comments_explain_parameters():
    meanings = {name: each.meaning for name, each in PARAMETERS.items() if each.meaning}
    assert meanings == {"games": "é, for each", "sizes": "players"}


def test_a_list_given_twice_grows_and_a_number_is_refused():
    assert read_values(PARAMETERS, [("names", "a"), ("names", "b")]) == {"names": ["a", "b"]}
    with pytest.raises(LogError, match="twice"):
        read_values(PARAMETERS, [("games", "1"), ("games", "2")])


@given(st.sampled_from(sorted(PARAMETERS)), st.text() | st.sampled_from(["nan", "1e999", "9" * 5000, "-1"]))
def test_any_text_is_read_or_refused(name, text):
    try:
        value = read_values(PARAMETERS, [(name, text)])[name]
    except LogError as error:
        value = str(error)
    json.dumps(value, allow_nan=False)


def test_a_path_is_shown_without_the_machines_folders(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert (
        as_typed([str(Path.cwd() / "rules" / "a.lp"), str(tmp_path / "b.lp"), "../c.lp"]) == "rules/a.lp,b.lp,../c.lp"
    )
    assert as_typed(f"{tmp_path / 'a.lp'}:n=1:believes={tmp_path / 'b.lp'}") == "a.lp:n=1:believes=b.lp"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["mine.ipynb", "-p", "gmaes", "4"],
            'parameter "gmaes"; the nearest are games and asp; mine.ipynb has seed, games,',
        ),
        (["mine.ipynb", "-p", "games", "many"], "takes a whole number"),
        (["mine.ipynb", "-p", "games", "0"], "1 or more"),
        (["mine.ipynb", "-p", "strategies", ","], "at least one"),
        (["mine.ipynb", "--out", "mine.ipynb"], "cannot be written"),
        (["mine.ipynb", "--out", "mine.ipynb/deeper"], "cannot be written"),
        (["--all", "-p", "sede", "4"], "the nearest are seed"),
        (["game-reveiw"], "the nearest"),
        (["lost.ipynb"], "lost.ipynb: cannot be read"),
        (["-p", "seed", "1"], "name a report"),
        (["mine.ipynb", "-p", "games", "-3,1"], 'not "-3,1"'),
        (["mine.ipynb", "--name", "../up"], "cannot be called"),
        (["--all", "--name", "one"], "one report"),
        (["mine.ipynb", "--check"], "goes with a report's page"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(cli, notebook, arguments, cause):
    notebook("1 / 0")
    run = cli("report", *arguments)
    assert run.status == 2
    assert cause in run.err
    assert not Path("reports").exists()


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe", b'{"nbformat": 4, "cells": [1], "metadata": {}}'])
def test_a_file_that_is_no_notebook_is_refused(tmp_path, content):
    (path := tmp_path / "odd.ipynb").write_bytes(content)
    with pytest.raises(LogError, match="not a Jupyter notebook"):
        open_notebook(str(path))


def test_the_listing_has_every_report_but_not_the_workbench(cli):
    listing = cli("report").out
    assert all(f"{name}: " in listing for name in shipped_names())
    assert "-p seed 1" in listing
    assert "workbench" not in listing


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_notebook_has_the_form_of_a_report(name):
    notebook = open_notebook(name)
    assert {"seed", "rules", "asp"} <= notebook.parameters.keys()
    assert notebook.question.endswith("?")
    assert not any(cell.get("outputs") for cell in notebook.node.cells)
    assert max(len(cell.source.splitlines()) for cell in notebook.node.cells) <= 25


def test_the_manual_lists_every_shipped_report():
    manual = (ROOT / "docs" / "reports.md").read_text("utf-8")
    assert [name for name in shipped_names() if f"| `{name}` |" not in manual] == []
