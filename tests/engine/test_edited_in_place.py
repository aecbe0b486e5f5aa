"""An edit in the checkout's own asp/ is as safe as one in a copy."""

import shutil

import pytest

import pyreason
from pyreason import cache, limits
from pyreason.engine.ground import sandbox
from pyreason.engine.rules import files
from pyreason.engine.rules.files import shipped_rules
from tests.support import ROOT


@pytest.fixture
def asp(tmp_path, monkeypatch):
    """A folder that stands in for it."""
    folder = shutil.copytree(ROOT / "asp", tmp_path / "checkout" / "asp")
    monkeypatch.setattr("pyreason.engine.rules.files.shipped", lambda _: folder)
    return folder


def append(path, rule):
    """Gives its line."""
    text = path.read_text("utf-8")
    path.write_text(text + rule, "utf-8")
    return text.count("\n") + 1


def test_line_ends_are_no_edit(asp):
    deal = asp / "clue/deal.lp"
    before = shipped_rules("clue/kripke.lp")
    deal.write_bytes("\r\n".join([*deal.read_text("utf-8").splitlines(), ""]).encode())
    assert shipped_rules("clue/kripke.lp") == before


def test_an_edit_counts_at_once_in_a_running_process(asp, kripke):
    assert pyreason.load(kripke).sheet().to_dict()["worlds"] == 300
    append(asp / "clue/deal.lp", ":- holds(envelope, plum).")
    assert pyreason.load(kripke).sheet().to_dict()["worlds"] == 200


def test_a_damaged_note_of_the_parse_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path))
    assert cache.kept(lambda: ["first"], "parsed", "a.") == ["first"]
    assert cache.kept(lambda: ["second"], "parsed", "a.") == ["first"]
    (note,) = tmp_path.glob("kept/parsed-*")
    for damaged in (note.read_bytes().replace(b"first", b"fist"), b"[1", b""):
        note.write_bytes(damaged)
        assert cache.kept(lambda: ["again"], "parsed", "a.") == ["again"]


def test_a_second_process_parses_no_shipped_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path))
    for _ in range(2):
        files._kept.clear()
        files.mistakes_in.cache_clear()
        files.statements_in.cache_clear()
        assert [each for source in shipped_rules("clue/kripke.lp").sources for each in source.statements]
        monkeypatch.setattr(sandbox, "run", None)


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


def test_an_edit_that_relates_two_entries_counts(asp, kripke):
    rule = ":- logged(S, check(P, _), has), logged(T, check(Q, _), has), S < T, holds(P, pipe), holds(Q, wrench)."
    append(asp / "clue/evidence.lp", rule)
    assert pyreason.load(kripke).add("Bob has Plum").add("Cat has Dagger").sheet().to_dict()["worlds"] == 48 - 8


def test_an_edit_that_looks_into_the_cards_of_a_move_counts_in_play(asp):
    append(asp / "clue/turns.lp", "winning(Move) :- asked(Move), Move = suggest(_, (_, _, _)).")
    assert set(pyreason.simulate("clue", "random,random,random", 2, workers=1)["rounds"]) == {1}


def test_longer_games_leave_no_more_groundings_on_disk(cli, write, tmp_path, monkeypatch):
    rules = """#const last = 0. cell(box, 1..2). { holds(box, 1..2) } = 1. at_start(total(0)).
    move(wait). winning(wait) :- asked(wait), true_now(total(last * 100)).
    becomes_false(total(N)) :- happened(_, _), true_now(total(N)).
    becomes_true(total(N + 100)) :- happened(_, _), true_now(total(N))."""
    kept = []
    for last in (20, 40):
        monkeypatch.setenv("PYREASON_CACHE", str(tmp_path / str(last)))
        options = "--seats", "random", "--games", "1", "--workers", "1", "-c", f"last={last}"
        assert f"{last + 1}.00 rounds" in cli("arena", write("wait.lp", rules), *options).out
        kept.append(len(list(tmp_path.glob(f"{last}/kept/ground-*"))))
    assert 0 < kept[1] <= kept[0]
