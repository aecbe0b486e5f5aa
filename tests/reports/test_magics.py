"""Cells that hold a log or a rule file."""

from types import SimpleNamespace

import pytest
from IPython.core.error import UsageError

import pyreason
from pyreason.reports import kit, magics
from tests.support import EXAMPLES

COINS = "cell(1..3, up). { holds(Coin, up) } :- cell(Coin, up).\n"


@pytest.fixture
def cells(monkeypatch):
    made = magics.Cells(shell=None)
    made.shell, made.shown = SimpleNamespace(user_ns={}), []
    monkeypatch.setattr(magics, "display", made.shown.append)
    monkeypatch.setattr(kit, "in_report", lambda: True)
    monkeypatch.setattr(kit, "display", lambda data, raw: made.shown.append(data))
    return made


def worlds(cells, name):
    return cells.shell.user_ns[name].sheet().to_dict()["worlds"]


def test_a_log_and_an_edit_of_its_rules(cells):
    cells.log("game", (EXAMPLES / "clue.log").read_text())
    assert cells.shown[0].to_dict()["worlds"] == 1428
    cells.rules("edited --on game", ":- holds(envelope, revolver).")
    assert worlds(cells, "edited") == 550
    assert "From 1,428 worlds" in str(cells.shown)
    cells.rules("back --on edited --remove", ":- holds(envelope,revolver).")
    assert worlds(cells, "back") == 1428


def test_a_whole_game_with_entries_and_a_plain_program(cells):
    cells.rules("coins", COINS)
    cells.log("seen --on coins", "given: holds(1, up)")
    cells.rules("puzzle", "{ a; b }. :- a, b.")
    assert [worlds(cells, name) for name in ("coins", "seen", "puzzle")] == [8, 4, 3]


def test_no_keyword_of_a_log_is_dropped(cells):
    cells.shell.user_ns["patient"] = {"time_limit": 500}
    cells.log("game --using patient", (EXAMPLES / "kripke-clue.log").read_text())
    cells.rules("edited --on game", "weight(again, 2, 1) :- holds(envelope, rope).")
    assert cells.shell.user_ns["edited"]._seconds == 500
    with pytest.raises(UsageError, match="--using"):
        cells.log("--on game --using patient", "")


def test_a_mistake_is_shown_without_a_traceback(cells):
    with pytest.raises(pyreason.LogError) as refusal:
        cells.rules("", f"{COINS}secret(S) :- hold(1, S).")
    assert "line 2, column 14: error: hold/2" in refusal.value._render_traceback_()[0]
    with pytest.raises(pyreason.LogError, match=r"line 2: no rule for cell/2 ever applies.*#const"):
        cells.rules("", "coin(1..n).\ncell(C, up) :- coin(C). { holds(C, up) } :- coin(C).")
    with pytest.raises(UsageError, match="nowhere"):
        cells.rules("--on nowhere", ":- a.")


@pytest.mark.slow
def test_the_workbench_runs(cli, tmp_path):
    assert cli("report", "workbench", "--out", tmp_path).status == 0
    page, rows = ((tmp_path / f"workbench.{suffix}").read_text("utf-8") for suffix in ("html", "csv"))
    assert "From 28 worlds and 28 solutions to 10 worlds and 10 solutions." in page
    assert "4,comet,no," in rows
