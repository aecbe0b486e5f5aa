"""A page, taken to an empty folder and made again."""

import json
import re
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from pyreason.reports.recipe import Recipe
from tests.support import EXAMPLES

STUDY = """\
import pandas as pd, pyreason, mine_too
from pyreason.reports import kit
sheets = [pyreason.load(path).sheet().to_dict()["worlds"] for path in ("logs/game.log", log)]
kit.rows(pd.DataFrame({"worlds": sheets, "games": games * mine_too.FACTOR}))
"""


def page_of(recipe):
    Path("page.html").write_text(f'<script type="application/json" id="recipe">{json.dumps(recipe)}</script>\n')
    return "page.html"


def moved(page, folder, monkeypatch):
    folder.mkdir()
    shutil.copy(page, folder)
    monkeypatch.chdir(folder)
    return Path(page).name


@pytest.mark.slow
def test_a_users_notebook_has_its_provenance_without_asking(
    cli, notebook, write, tmp_path, tmp_path_factory, monkeypatch
):
    write("logs/game.log", (EXAMPLES / "clue.log").read_text().replace("game: clue", "game: clue\nrules: house.asp"))
    write("logs/house.asp", ":- holds(envelope, revolver).")
    write("mine_too.py", "FACTOR = 2")
    elsewhere = shutil.copy(EXAMPLES / "clue.log", tmp_path_factory.mktemp("elsewhere"))
    name = notebook(STUDY, parameters="games = 1\nlog = None")
    assert cli("report", name, "-p", "games", 4, "-p", "log", elsewhere, "--name", "first try").status == 0
    rows = Path("reports/first try.csv").read_text()
    assert rows == "worlds,games\n550,8\n1428,8\n"

    page = moved("reports/first try.html", tmp_path / "empty", monkeypatch)
    refused = cli("report", page, "--check")
    assert (refused.status, "--trust" in refused.err) == (2, True)
    assert cli("report", page, "--check", "--trust", "--out", "again").status == 0
    assert Path("again/first try.csv").read_text() == rows
    assert Path("again", page).read_bytes() == Path(page).read_bytes()
    assert cli("report", page, "--trust", "-p", "games", 5, "--name", "more").status == 0
    assert "550,10" in Path("reports/more.csv").read_text()


@pytest.mark.slow
def test_a_check_says_what_differs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("rules", "copy", "copy")
    with Path("copy/clue/deal.lp").open("a") as deal:
        deal.write(":- holds(envelope, axe).\n")
    assert cli("report", "template", "-p", "games", 6, "-p", "players", 4, "--asp", "copy").status == 0
    text = Path("reports/template.html").read_text("utf-8")
    assert re.search(r'class="banner".*asp: copy.*players: 4 \(usually 3\).*<h1>', text, re.DOTALL)

    page = Path(moved("reports/template.html", tmp_path / "empty", monkeypatch))
    assert cli("report", page, "--check").status == 0
    assert list(Path().iterdir()) == [page]
    page.write_text(
        re.sub(r'"clingo":"[^"]*"', '"clingo":"5.0"', text).replace("envelope, axe", "envelope, rope"), "utf-8"
    )
    differing = cli("report", page, "--check")
    assert differing.status == 1
    assert "the rows differ" in differing.out
    assert "clingo was 5.0" in differing.out


@pytest.mark.slow
def test_data_is_kept_out_of_the_page_is_never_replaced_and_serves_a_rerun(cli, notebook, write):
    write("mine.csv", "won\n31415926\n2\n")
    write("in/factor.json", "2")
    study = "import json, pandas as pd\nfrom pyreason.reports import kit\n"
    name = notebook(study + "kit.rows(pd.read_csv('mine.csv') * json.load(open('in/factor.json')))")
    assert "will not replace it" in cli("report", name, "--out", ".").err
    assert cli("report", name).status == 0
    page = Path("reports/mine.html").read_text("utf-8")
    assert "does not hold in/factor.json, mine.csv" in page
    assert "31415926" not in page

    assert cli("report", "reports/mine.html", "--check", "--trust").status == 0
    assert "will not replace it" in cli("report", "reports/mine.html", "--trust", "--out", ".").err
    assert Path("mine.csv").read_text() == "won\n31415926\n2\n"
    write("in/factor.json", "3")
    differing = cli("report", "reports/mine.html", "--check", "--trust")
    assert (differing.status, "in/factor.json differs" in differing.out) == (1, True)


def test_a_page_with_nothing_to_compare_does_not_pass_a_check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("report", page_of(asdict(Recipe("mine", "template", {}))), "--check")
    assert (run.status, "nothing to compare" in run.err) == (2, True)


def test_a_changed_rule_file_is_named():
    was = Recipe("a", "a", {}, shipped={"asp/clue/deal.lp": "1", "asp/clue/ring.lp": "2"})
    assert was.differences(replace(was, shipped=was.shipped | {"asp/clue/deal.lp": "3"})) == [
        "asp/clue/deal.lp differs"
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"notebook": "mine.ipynb"}, "--trust"),
        ({"files": {"pandas.py": ""}}, "--trust"),
        ({"files": {"pandas.PYC": ""}}, "--trust"),
        ({"values": {"strategies": "random, theirs.py:Bold"}}, "--trust"),
        ({"files": {"house.clingo": ""}, "values": {"gmaes": "1"}}, "unknown parameter"),  # and not --trust
        ({"files": {"/elsewhere/a.lp": ""}}, "outside its folder"),
        ({"data": {"/elsewhere/a.csv": ""}}, "outside its folder"),
        ({"files": {"../" * 20 + "a.lp": ""}}, "outside its folder"),
        ({"values": {"rules": "a.lp,/elsewhere/a.lp"}}, "outside its folder"),
        ({"values": {"strategies": "a.lp:n=1: believes = /elsewhere/a.lp"}}, "outside its folder"),
        ({"values": {"strategies": "theirs.py:Bold:believes=a.lp"}}, "--trust"),
        ({"values": {"rules": "a.lp:n=" + "/.." * 20 + "/a.lp"}}, "outside its folder"),
        ({"values": {"scheduler": "tcp://127.0.0.1:1"}}, "scheduler"),
        ({"name": "../up"}, "cannot be called"),
        ({"values": {"gmaes": "1"}}, "unknown parameter"),
        ({"values": {"games": 1}}, "damaged"),
        ({"files": []}, "damaged"),
        ({"format": 2}, "later pyreason"),
    ],
)
def test_a_strangers_page_is_refused_before_anything_runs(cli, tmp_path, monkeypatch, fields, cause):
    monkeypatch.chdir(tmp_path)
    run = cli("report", page_of(asdict(Recipe("mine", "template", {})) | fields))
    assert (run.status, cause in run.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<p>Hello</p>", "not a page"),
        ("<pre>pyreason report game-review -p log &#39;a b.log&#39;</pre>\n</main>", "game-review -p log 'a b.log'"),
    ],
)
def test_a_page_without_a_recipe(cli, write, text, cause):
    assert cause in cli("report", write("page.html", text)).err
