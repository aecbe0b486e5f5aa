"""An edit in the checkout's own asp/ is as safe as one in a copy."""

import shutil

import pytest

import pyreason
from pyreason import limits
from pyreason.analysis.edits import edits_touch, only_adds
from pyreason.engine import checksums, sandbox
from pyreason.engine.rules import shipped_rules
from pyreason.games.registry import GAMES
from pyreason.workbench import lint
from tests.support import ROOT


@pytest.fixture
def asp(tmp_path, monkeypatch):
    """A folder that stands in for it."""
    folder = shutil.copytree(ROOT / "asp", tmp_path / "checkout" / "asp")
    for module in ("engine.rules", "engine.checksums"):
        monkeypatch.setattr(f"pyreason.{module}.shipped", lambda _: folder)
    lint.shipped_text.cache_clear()
    yield folder
    lint.shipped_text.cache_clear()


def append(path, rule):
    """Gives its line."""
    text = path.read_text("utf-8")
    path.write_text(text + rule, "utf-8")
    return text.count("\n") + 1


def test_the_checksums_are_those_of_the_rule_files():
    advice = "if the edit of asp/ is meant to be shipped, run: python -m pyreason.engine.checksums"
    assert checksums.RECORD.read_text("utf-8") == checksums.current_record(), advice
    assert all(shipped_rules(listed.rule_file).trusted for listed in GAMES.values())


def test_line_ends_are_no_edit(asp):
    deal = asp / "clue/deal.lp"
    before = shipped_rules("clue/kripke.lp")
    deal.write_bytes("\r\n".join([*deal.read_text("utf-8").splitlines(), ""]).encode())
    assert shipped_rules("clue/kripke.lp") == before


def test_an_edit_counts_at_once_in_a_running_process(asp, kripke):
    assert pyreason.load(kripke).sheet().to_dict()["worlds"] == 300
    append(asp / "clue/deal.lp", ":- holds(envelope, plum).")
    assert pyreason.load(kripke).sheet().to_dict()["worlds"] == 200


def test_an_endless_rule_is_stopped_and_named(cli, asp, kripke, monkeypatch):
    sandbox.stop_workers()
    monkeypatch.setattr(limits, "MAX_GROUNDING_BYTES", 100 * 2**20)
    line = append(asp / "clue/deal.lp", "n(0). n(N + 1) :- n(N).")
    run = cli("sheet", kripke)
    assert (run.status, f"The likely cause is asp/clue/deal.lp, line {line}" in run.err) == (3, True)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("#script (python) #end.", "#script is not allowed"),
        ('#include "../../outside.lp".', "outside"),
        (":- holds(envelope, plum)", "a full stop is missing"),
        ("never(X) :- asked(_).", "unsafe variable X"),
    ],
)
def test_a_fault_is_told_with_its_line(cli, asp, kripke, rule, cause):
    (asp.parent / "outside.lp").write_text("a.")
    line = append(asp / "clue/deal.lp", rule)
    run = cli("sheet", kripke)
    assert (run.status, f"asp/clue/deal.lp, line {line}," in run.err, cause in run.err) == (2, True, True)


def test_check_reads_the_edit_as_the_users(cli, asp):
    line = append(asp / "clue/deal.lp", ":- holds(envelope, C), card(C, wepon).")
    faults = cli("rules", "check", asp / "clue/deal.lp", "--json").json["faults"]
    assert {(fault["line"], "wepon" in fault["cause"]) for fault in faults} == {(line, True)}


def test_no_shortcut_takes_the_edit_for_a_shipped_rule(asp):
    append(asp / "clue/moves.lp", "forbidden(M) :- proposed(M), logged(_, M, _).")
    rules = shipped_rules("clue/kripke.lp")
    assert edits_touch(rules, rules, [("logged", 3)])
    assert not only_adds(rules, rules)
