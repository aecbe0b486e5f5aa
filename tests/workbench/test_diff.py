"""`pyreason rules diff`, and the notebook that shows the same."""

import random

import pytest

from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.workbench import diff
from pyreason.workbench.diff import compare, edited
from tests.support import EXAMPLES, plain_worlds

COMET_RULE = ":- holds(Sector, comet), not comet_sector(Sector)."
BASES = [
    "{ holds(1..5, a) }.",
    "2 { holds(1..5, a) } 3.",
    "{ holds(1..4, a) }. holds(5, a) :- holds(1, a), not holds(2, a).",
    "{ helper(1..5) }. holds(N, a) :- helper(N), helper(1).",
    "{ holds(1..3, a) }. holds(4, a) :- holds(5, a). holds(5, a) :- holds(4, a). holds(4, a) :- holds(1, a).",
]
EDITS = [
    "",
    ":- holds(1, a), holds(2, a).",
    ":- #sum { N : holds(N, a) } = 7.",
    ":- 6 { holds(N, a) }.",
    "{ holds(5, a) }.",
    "{ holds(6, a) }.",
    "holds(3, a) :- holds(2, a).",
    "{ coin }. :- coin, holds(1, a). :- not coin, holds(2, a).",
]


def cells(world):
    return {(cell["place"], cell["item"]) for cell in world["cells"]}


def test_a_house_rule_changes_odds_and_removes_a_world_that_breaks_it(cli):
    found = cli("rules", "diff", EXAMPLES / "clue.log", "--rules", EXAMPLES / "weapon-in-every-hand.lp", "--json").json
    weapons = {"Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench"}
    assert (found["before"]["worlds"], found["after"]["worlds"]) == (1428, 710)
    assert len({place for place, item in cells(found["removed"]) if item in weapons}) < 5
    assert (found["added"], found["certain"]) == (None, True)
    assert all(change["before"] != change["after"] for change in found["changes"])


def test_removing_the_comet_rule_adds_maps_and_opens_cells(cli, write, tmp_path):
    cli("rules", "copy", "mine")
    objects = tmp_path / "mine/planet_x/objects.lp"
    objects.write_text(objects.read_text("utf-8").replace(COMET_RULE, ""), "utf-8")
    log = write("sky.log", "game: planet-x\nsurvey asteroids 1-6: 4\ntarget 12: gas cloud")
    found = cli("rules", "diff", log, "--asp", "mine", "--json").json
    opened = [(c["place"], c["item"]) for c in found["changes"] if c["before"]["state"] != c["after"]["state"]]
    assert ("8", "comet") in opened
    assert {place for place, item in cells(found["added"]) if item == "comet"} - {"2", "3", "5", "7", "11"}
    assert (found["removed"], found["certain"]) == (None, True)
    text = cli("rules", "diff", log, "--asp", "mine").out
    assert all(
        words in text for words in ("changed state", "ruled out", "It removes no world.", "A world that it adds")
    )


def test_one_world_in_billions_is_found():
    log = read_log("game: clue\nplayers: Ann, Bob, Cat\nhands: 6")
    hands = {"ann": "mustard plum green peacock scarlett dagger", "bob": "pipe revolver rope wrench hall study"}
    atoms = [f"holds({player}, {card})" for player, cards in hands.items() for card in cards.split()]
    other = edited(log, add=f":- {', '.join(atoms)}, holds(envelope, lounge).")
    found = cells(compare(log, other).removed.to_dict())
    assert {card.lower() for place, card in found if place in ("Ann", "Bob")} == set(" ".join(hands.values()).split())
    assert ("envelope", "Lounge") in found


@pytest.mark.parametrize("seed", range(40))
def test_the_worlds_shown_are_those_that_clingo_alone_finds(write, monkeypatch, seed):
    monkeypatch.setattr(diff, "_FEW", 1)  # so that the search decides, and not a listing
    draw = random.Random(seed)
    write("own.lp", "cell(1..6, a)." + BASES[seed % len(BASES)])
    game = read_log("game: own.lp")
    logs = [edited(game, add=edit) for edit in draw.sample(EDITS, 2)]
    before, after = (set(plain_worlds(log)) for log in logs)
    difference = compare(*logs)
    for example, only in ((difference.removed, before - after), (difference.added, after - before)):
        assert example.certain
        assert (example.world is None) == (not only)
        assert not only or {f"holds({place},a)" for place, _ in cells(example.to_dict())} in only


def test_an_edit_that_clashes_with_the_log_says_so(cli, write):
    run = cli("rules", "diff", EXAMPLES / "clue.log", "--rules", write("house.lp", ":- holds(cat, scarlett)."))
    assert run.status == 1
    assert run.out.startswith("The edit clashes with the log")
    assert cli("rules", "diff", EXAMPLES / "clue.log").status == 2


def test_two_versions_of_an_own_game_are_compared(cli, write):
    write("old.lp", "cell(1..2, a). { holds(P, a) } :- cell(P, a).")
    new, log = write("new.lp", "cell(2..3, a). { holds(P, a) } :- cell(P, a)."), write("a.log", "game: old.lp")
    changes = cli("rules", "diff", log, "--game", new, "--json").json["changes"]
    assert [(each["place"], bool(each["before"]), bool(each["after"])) for each in changes] == [
        ("1", True, False),
        ("3", False, True),
    ]
    assert "no cell" in cli("rules", "diff", log, "--game", new).out
    assert "--game" in cli("rules", "diff", log, "--asp", ".").err
    assert "--asp" in cli("rules", "diff", EXAMPLES / "clue.log", "--game", new).err


def test_an_edit_can_end_a_contradiction():
    log = read_log("game: planet-x\ntarget 4: comet")
    found = compare(log, edited(log, remove=COMET_RULE.replace(" ", "  "))).to_dict()
    assert (found["before"]["consistent"], found["after"]["consistent"]) == (False, True)
    assert ("4", "comet") in cells(found["added"])


def test_a_rule_to_remove_must_be_one_of_the_rules(write):
    write("own.lp", 'cell(1, ("a"; "b")). { holds(P, I) } :- cell(P, I).\n:- holds(1, "a"). :- holds(1, "b").')
    log = read_log("game: own.lp")
    assert edited(log, remove=':- holds(1,"a").').knowledge.worlds == 2
    with pytest.raises(LogError, match=r"the nearest is in own.lp, line 2: :- holds"):
        edited(log, remove=':- holds(1, "c").')


def test_an_edit_that_only_tells_worlds_apart_removes_none(cli, write, kripke):
    detail = write("detail.lp", "{ detail(picked(Card)) : holds(cat, Card) } = 1.")
    found = cli("rules", "diff", kripke, "--rules", detail, "--json").json
    assert (found["after"]["worlds"], found["removed"], found["added"], found["certain"]) == (900, None, None, True)
    assert "only changes which worlds are told apart" in cli("rules", "diff", kripke, "--rules", detail).out


def test_an_edit_may_change_only_what_is_shown(write):
    write("three.lp", "{ a; b; c }. #show a/0.")
    log = read_log("game: three.lp")
    changes = compare(log, edited(log, add="#show b/0.", remove="#show a/0.")).changes
    assert [(each.item, bool(each.before), bool(each.after)) for each in changes] == [
        ("a", True, False),
        ("b", False, True),
    ]
