"""An argument names the user's rule where it rests on one, and only there."""

import shutil
from pathlib import Path

import pytest

import pyreason
from benchmarks.clue_games import random_game
from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.excerpts import Edits
from pyreason.analysis.sheet import sheet_of
from pyreason.analysis.why import explain
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.analysis.checks import CLUE, Checker
from tests.support import EXAMPLES, ROOT

WEAPON = EXAMPLES / "weapon-in-every-hand.lp"
NO_WEAPONS = "Bob lacks Pipe, Revolver, Rope\n"


@pytest.fixture
def edited(tmp_path):
    def edit(file, old, new):
        copy = shutil.copytree(ROOT / "asp", tmp_path / "asp")
        text = (copy / file).read_text("utf-8")
        (copy / file).write_text(text.replace(old, new), "utf-8")
        return copy, text[: text.index(old)].count("\n") + 1

    return edit


def test_a_house_rule_is_cited_by_file_and_line():
    found = pyreason.loads(CLUE + NO_WEAPONS, rules=[WEAPON]).why("Bob", "Wrench").to_dict()
    assert [[(rule["file"], rule["line"]) for rule in step["rules"]] for step in found["argument"]] == [
        [],
        [(str(WEAPON), 2)],
    ]
    assert found["steps"][-1].startswith(f"By your rule ({WEAPON}, line 2), Bob holds at least one of Candlestick")


def test_a_step_without_a_house_rule_holds_under_the_shipped_rules():
    cited = 0
    for seed in range(5):
        text = random_game(seed, players=4, turns=10).text()
        log = read_log(text, options=RuleOptions((WEAPON,)))
        if not (sheet := sheet_of(log)):
            continue
        standard = sheet_of(read_log(text))
        own, shipped = Checker(log), Checker(standard.log)
        for mark in [mark for cell, mark in sheet.cells.items() if mark.state != standard.cells[cell].state][:3]:
            found = explain(sheet.log, mark.place, mark.item)
            own.assert_sound(found.steps, found.lines, found.fact)
            assert all(shipped.follows(step, found.steps) for step in found.steps if not step.rules)
            assert all((WEAPON.name in step.text) == bool(step.rules) for step in found.steps)
            assert any(step.rules for step in found.steps)
            cited += 1
    assert cited >= 3


def test_a_rule_that_looks_like_a_shipped_one_is_not_taken_for_it(tmp_path):
    (rule := tmp_path / "house.lp").write_text(":- holds(5, comet).")
    steps = pyreason.loads("game: planet-x", rules=[rule]).why(5, "comet").to_dict()["steps"]
    assert steps == [f"By your rule ({rule}, line 1), sector 5 is not a comet."]


def test_an_edited_definition_is_cited(edited):
    old = "may_pass(Player, Cards) :- put_to(Player, Cards), not holds(Player, Card) : names(Cards, Card)."
    copy, line = edited("clue/replies.lp", old, old.replace(", not", ", not holds(Player, study), not"))
    position = pyreason.loads(CLUE + "Ann suggests Plum, Rope, Hall: Bob passes", asp=copy)
    assert position.why("Bob", "Rope").to_dict()["steps"] == [
        "Bob passed on Plum, Rope and Hall (line 6), so Bob does not hold Rope."
    ]
    assert f"replies.lp, line {line})" in position.why("Bob", "Study").to_dict()["steps"][0]


def test_a_clash_names_the_rule_and_not_its_neighbours(cli, tmp_path):
    (rules := tmp_path / "house.lp").write_text(
        "has_room(P) :- holds(P, C), card(C, room).\n:- player(P), not has_room(P). % 1..2\n"
        "%* one.\n two. *%\n1 { holds(P, C) : card(C, weapon) } :-\n  player(P).\n"
    )
    run = cli("sheet", "-", "--rules", rules, "--json", stdin=CLUE + NO_WEAPONS + "Bob lacks Wrench")
    assert run.json["conflict"] == [6, 7]
    assert [rule["line"] for rule in run.json["rules"]] == [5]
    out = " ".join(cli("sheet", "-", "--rules", rules, stdin=CLUE + NO_WEAPONS + "Bob lacks Wrench").out.split())
    assert "under your rule" in out
    assert "Under the shipped rules the whole log fits" in out


def test_a_clash_that_needs_no_house_rule_names_none():
    assert not conflict_of(read_log(CLUE + "Bob has Rope\nCat has Rope", options=RuleOptions((WEAPON,)))).edits


def test_a_header_that_clashes_with_a_rule(cli):
    header = CLUE.replace("Candlestick, Dagger", "Plum, Green")
    run = cli("sheet", "-", "--rules", WEAPON, stdin=header + "Bob has Rope")
    assert (run.status, "The header clashes with your rule" in run.out, "line 5: my cards" in run.out) == (
        1,
        True,
        True,
    )
    found = cli("sheet", "-", "--rules", WEAPON, "--json", stdin=header).json
    assert (found["conflict"], found["culprits"], found["rules"][0]["line"]) == ([], [], 2)


def test_a_rule_added_to_a_game_of_ones_own(tmp_path):
    (rule := tmp_path / "distinct.lp").write_text(":- holds(P, C), holds(Q, C), P < Q.")
    shutil.copy(ROOT / "asp/examples/mastermind.lp", tmp_path)
    (log := tmp_path / "game.log").write_text("game: mastermind.lp\nguess(1,1,1,1): (2,0)")
    found = pyreason.load(log, rules=[rule]).sheet().to_dict()
    assert (found["conflict"], [each["file"] for each in found["rules"]]) == ([2], [str(rule)])


def test_where_either_of_two_rules_would_do_only_their_file_is_named(tmp_path):
    (rules := tmp_path / "house.lp").write_text(":- holds(bob, rope).\n:- holds(bob, C), card(C, weapon).")
    found = pyreason.loads(CLUE + "Bob has Rope", rules=[rules]).sheet().to_dict()
    assert [(rule["file"], rule["line"]) for rule in found["rules"]] == [(str(rules), None)]


def test_a_removed_rule_is_cited_by_its_file_and_a_changed_comment_is_no_edit(edited):
    copy, _ = edited("planet_x/objects.lp", ":- holds(Sector, comet), not comet_sector(Sector).", "")
    (copy / "planet_x/time.lp").write_text("% Our copy.\n" + (copy / "planet_x/time.lp").read_text("utf-8"), "utf-8")
    edits = Edits(read_log("game: planet-x", options=RuleOptions(asp=copy)).game)
    cited = edits.behind(lambda rules: "not comet_sector(Sector)" not in rules.text)
    assert [(Path(rule.file).name, rule.line) for rule in cited] == [("objects.lp", None)]
