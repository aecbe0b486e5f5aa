"""Reports made from outputs that are written out here, so that no kernel is needed."""

import re

import pandas as pd
import pytest
from nbformat import v4

from pyreason import LogError
from pyreason.reports import folder as folder_module
from pyreason.reports import kit
from pyreason.reports.folder import publish
from pyreason.reports.notebooks import open_notebook
from pyreason.reports.report import assemble
from pyreason.views import charts
from tests.support import ROOT

ODD = "<script>alert(1)</script> ![x](y) | *z*"
WINS = pd.DataFrame({"strategy": ["=1+1", ODD], "mean": [0.25, 0.5], "low": [0.2, 0.4], "high": [0.3, 0.6]})


@pytest.fixture
def report(notebook, monkeypatch):
    def make(calls, name="mine"):
        outputs = []
        monkeypatch.setattr(kit, "in_report", lambda: True)
        monkeypatch.setattr(kit, "display", lambda data, raw: outputs.append(v4.new_output("display_data", data)))
        calls()
        opened = open_notebook(notebook("# Who wins?\nA setting.", name=name))
        return assemble(opened, {"games": 4}, [*opened.node.cells, v4.new_code_cell("calls()", outputs=outputs)])

    return make


def everything():
    kit.lines(ODD)
    kit.table(WINS, {"mean": ".0%"})
    kit.figure(charts.estimates(WINS, "strategy", "mean", title="Won", baseline=(0.3, "par")), kit.plain(ODD))
    kit.answer(f"It is {kit.plain(ODD)}, or <b>.")
    kit.rows(WINS.assign(mean=[1 / 3, None], low=-1))
    kit.rules_used("clue")


def test_a_report_is_a_page_its_rows_and_a_place_in_the_index(report, tmp_path, contents):
    publish(report(everything), out := tmp_path / "out")
    files = {name: data.decode() for name, data in contents(out).items()}
    assert files.keys() == {"mine.html", "mine.csv", "index.html", "README.md", "charts/mine.1.svg", "data/mine.1.csv"}
    assert files["data/mine.1.csv"].splitlines()[1:] == [
        "1,'=1+1,0.25,0.2,0.3,,",
        f"1,{ODD},0.5,0.4,0.6,,",
        "2,,,,,0.3,par",
    ]
    assert files["mine.csv"].splitlines()[1:] == ["'=1+1,0.333333,-1,0.3", f"{ODD},,-1,0.6"]
    body = files["mine.html"].partition("<body>")[2]
    assert body.index("Who wins?") < body.index("It is") < body.index("A setting.")
    assert re.search(r"the rules of clue</td><td><code>[0-9a-f]{64}", body)
    assert "pyreason report mine.ipynb -p games 4" in body
    assert "clingo 5." in body
    assert "![The chart](charts/mine.1.svg)" in files["README.md"]
    assert not re.search(r"(?<!\\)<(?!!--)", files["README.md"])
    for name in ("mine.html", "index.html", "charts/mine.1.svg"):
        assert "<script>alert" not in files[name]
        assert 'src="y"' not in files[name]
        assert str(tmp_path) not in files[name]


def test_the_index_keeps_the_other_reports_and_stale_files_go(report, tmp_path, contents):
    publish(report(everything, "first"), out := tmp_path / "out")
    publish(report(everything, "second"), out)
    publish(report(lambda: kit.answer("Nobody."), "second"), out)
    assert contents(out).keys() == {
        "first.html",
        "first.csv",
        "charts/first.1.svg",
        "data/first.1.csv",
        "second.html",
        "index.html",
        "README.md",
    }
    assert re.findall(r"report (\w+)\.ipynb", (out / "README.md").read_text()) == ["first", "second"]


def test_the_index_says_a_headline_once_and_a_page_leads_back_to_it(report, tmp_path):
    chart = charts.estimates(WINS, "strategy", "mean", title="Won")
    publish(report(lambda: (kit.figure(chart, "Ann wins."), kit.answer("At Clue,", "**Ann wins.**"))), tmp_path)
    assert (tmp_path / "README.md").read_text().count("Ann wins.") == 1
    assert "<figcaption>" not in (tmp_path / "index.html").read_text()
    assert 'href="index.html"' in (tmp_path / "mine.html").read_text()


def test_a_users_own_readme_is_left_alone(report, tmp_path):
    (readme := tmp_path / "README.md").write_text("Mine.")
    assert publish(report(lambda: None), tmp_path) == [readme]
    assert readme.read_text() == "Mine."


def test_a_failure_to_write_one_file_replaces_none(report, tmp_path, contents, monkeypatch):
    publish(report(everything), out := tmp_path / "out")
    before, replacing = contents(out), folder_module.replacing

    def disk_full_at_the_end(path):
        if path.name == "README.md":
            raise OSError("No space left on device")
        return replacing(path)

    monkeypatch.setattr(folder_module, "replacing", disk_full_at_the_end)
    with pytest.raises(OSError, match="No space"):
        publish(report(lambda: kit.rows(WINS)), out)
    assert contents(out) == before


def test_rows_keep_the_labels_of_their_groups(report):
    assert report(lambda: kit.rows(WINS.assign(seat=[1, 2]).groupby("seat")[["mean"]].max())).csv == (
        "seat,mean\n1,0.25\n2,0.5\n"
    )
    assert report(lambda: kit.rows(WINS[["mean"]][1:])).csv == "mean\n0.5\n"


def test_a_chart_of_a_column_that_is_not_there_is_refused():
    with pytest.raises(LogError, match='unknown column "won"'):
        charts.estimates(WINS, "strategy", "won", title="Won")


def test_rows_given_twice_are_refused(report):
    with pytest.raises(LogError, match="twice"):
        report(lambda: (kit.rows(WINS), kit.rows(WINS)))


def test_a_house_rule_changes_the_hash(report, tmp_path):
    (tmp_path / "house.lp").write_text(":- holds(envelope, rope).")
    plain, edited = (report(lambda rules=rules: kit.rules_used("clue", rules=rules)) for rules in ([], ["house.lp"]))
    assert plain.digests["the rules of clue"] != edited.digests["the rules of clue"]


def test_the_projects_own_reports_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "reports").rglob("*") if path.is_file()) < 15_000_000
