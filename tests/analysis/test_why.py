import random
from dataclasses import replace

import pytest

import pyreason
from benchmarks.clue_games import random_game
from benchmarks.table import pigeonhole
from pyreason.analysis import evidence
from pyreason.analysis.sheet import sheet_of
from pyreason.analysis.why import explain
from pyreason.api import log_from_file
from pyreason.engine.terms import show
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.analysis.checks import CLUE, Checker, assert_irreducible
from tests.support import EXAMPLES, ROOT, cases, plain_worlds


def why(text, place, item):
    return pyreason.loads(text).why(place, item).to_dict()


def check_some(log, count, seed=0, irreducible=True):
    """Cells that need an entry, at random. Returns the kinds of step that were seen."""
    sheet, checker, kinds = sheet_of(log), Checker(log), set()
    opening = sheet_of(log.keeping([])).cells
    marks = [mark for cell, mark in sheet.cells.items() if mark.state != opening[cell].state]
    assert marks
    for mark in random.Random(seed).sample(marks, min(count, len(marks))):
        found = explain(sheet.log, mark.place, mark.item)
        checker.assert_sound(found.steps, found.lines, found.fact)
        if irreducible:
            assert_irreducible(log, found.lines, found.fact)
        kinds |= {step.kind for step in found.steps}
    return kinds


def test_a_shown_card_is_found_by_elimination():
    found = why(CLUE + "Cat has Hall\nAnn suggests Mustard, Rope, Hall: Bob shows\nDan has Study", "Bob", "Rope")
    assert (found["state"], found["lines"]) == ("yes", [6, 7])
    assert found["steps"] == [
        "Cat holds Hall (line 6).",
        "Bob showed one of Mustard, Rope and Hall (line 7). Ann holds Mustard (my cards) and Cat holds Hall (step 1), "
        "so Bob holds Rope.",
    ]
    assert found["argument"][1] == {
        "kind": "follows",
        "lines": [7],
        "uses": [1],
        "rules": [],
        "supposing": [],
        "conclusion": [{"grid": "holds", "place": "Bob", "item": "Rope", "state": "yes"}],
    }


@pytest.mark.parametrize(("place", "item", "state"), [("me", "knife", "yes"), ("Bob", "Mustard", "no")])
def test_the_header_needs_no_line(place, item, state):
    found = why(CLUE + "Bob lacks Mustard", place, item)
    assert (found["state"], found["lines"]) == (state, [])
    assert "my cards" in found["steps"][-1]


def test_refutations_that_fill_a_hand_are_counted():
    header = "game: clue\nplayers: Ann, Bob, Cat, Dan, Eve, Fay\nhands: 3\n"
    triples = ("Plum, Rope, Hall", "Green, Pipe, Study", "White, Wrench, Lounge")
    found = why(header + "".join(f"Ann suggests {cards}: Bob shows\n" for cards in triples), "Bob", "Kitchen")
    assert [step["kind"] for step in found["argument"]] == ["count"]
    assert "three different cards. But Bob holds only three cards" in found["steps"][0]


def test_a_pigeonhole_is_one_count_and_not_a_search():
    found = why(pigeonhole(), "Jon", "Plum")
    assert (found["state"], len(found["lines"])) == ("no", 5)
    assert [step["kind"] for step in found["argument"]] == ["follows"] * 5 + ["count"]
    assert [len(step["lines"]) for step in found["argument"]] == [1] * 5 + [0]  # all five name the same cards
    assert all(words in found["steps"][-1] for words in ("takes 15 different cards", "leaves room for 15"))


def test_wrong_accusations_are_argued_by_cases():
    lacks = "envelope lacks Pipe, Revolver, Kitchen, Conservatory, Billiard Room, Library, Dining Room\n"
    wrong = [
        f"Bob accuses Plum, {weapon}, {room}: wrong" for weapon in ("Rope", "Wrench") for room in ("Hall", "Study")
    ]
    log = read_log(CLUE + lacks + "\n".join(wrong))
    found = explain(log, "envelope", "Plum")
    Checker(log).assert_sound(found.steps, [6, 7, 8, 9, 10], found.fact)
    assert [step.kind for step in found.steps if step.kind != "follows"] == [
        "suppose",
        "either",
        "suppose",
        "suppose",
        "refuted",
    ]
    assert "wrongly named Plum, Rope and Hall (line 7)" in " ".join(step.text for step in found.steps)
    assert found.steps[-1].text.startswith("Both cases fail")


def test_the_checker_notices_a_missing_premise():
    log = read_log(CLUE + "Cat has Hall\nAnn suggests Mustard, Rope, Hall: Bob shows")
    steps = explain(log, "Bob", "Rope").steps
    assert not Checker(log).follows(replace(steps[1], uses=()), steps)
    assert not Checker(log).follows(replace(steps[1], claims=()), steps)


TABLES = [
    ("clue", 4, 16, {}),
    ("clue", 6, 30, {"spectator": True, "slips": 0.3}),
    ("clue", 5, 25, {"state_hands": False}),
    ("clue", 2, 10, {"extra_header": "face up: Hall\nface down: 3"}),
    ("ultimate-detective", 4, 12, {}),
    ("master-detective", 6, 12, {}),
    ("kripke-clue", 3, 12, {"spectator": True}),
    ("generalized-clue", 3, 14, {"extra_header": "hands: 4\nhidden: 2", "spectator": True}),
]


@pytest.mark.parametrize(("game", "players", "turns", "options"), TABLES)
def test_random_games(game, players, turns, options):
    check_some(read_log(random_game(1, game, players, turns, **options).text()), 4)


@pytest.mark.slow
def test_many_random_games():
    kinds = set()
    for seed in range(2, 4):
        for game, players, turns, options in TABLES:
            kinds |= check_some(read_log(random_game(seed, game, players, turns, **options).text()), 15, seed)
    assert kinds >= {"follows", "count", "suppose", "refuted"}


OTHER_GAMES = [EXAMPLES / "planet-x.log", EXAMPLES / "werewolf.log", ROOT / "asp/examples/mastermind.log"]


@pytest.mark.parametrize("path", OTHER_GAMES, ids=lambda path: path.stem)
@pytest.mark.parametrize("count", [2, pytest.param(12, marks=pytest.mark.slow)])
def test_other_games(path, count):
    check_some(log_from_file(str(path), RuleOptions()), count, seed=count)


def test_an_answer_that_depends_on_an_earlier_move_keeps_that_move():
    check_some(log_from_file(str(ROOT / "asp/examples/hot_and_cold.log"), RuleOptions()), 10, irreducible=False)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "answer"), cases("clue") + cases("werewolf"))
def test_outside_cases(path, answer):
    log = log_from_file(str(path), RuleOptions())
    if answer["consistent"] and path.stem != "pigeonhole":  # clingo cannot check that one
        check_some(log, 3)


def test_planet_x_speaks_of_sectors():
    found = why("game: planet-x\ntarget 4: asteroid\nsector 3 is not an asteroid", "5", "asteroid")
    assert found["steps"][-1].startswith("An asteroid needs another asteroid beside it.")


def test_what_one_clue_rules_out_is_said_at_once():
    log = "game: planet-x\ntarget 11: comet\nconference X1: Planet X is not within 4 sectors of a comet."
    steps = pyreason.loads(log).sheet().to_dict()["steps"]
    assert steps[1].endswith("so sectors 1, 2, 3, 7 to 10 and 12 are not Planet X.")


def test_the_plainest_set_of_lines_is_chosen(monkeypatch):
    log = read_log(
        "game: planet-x\nresearch B: At least one gas cloud is directly opposite a comet.\n"
        "survey asteroids 4-7: 0\nsurvey comets 7-11: 1\ntheory 9 asteroid: wrong"
    )
    found = explain(log, "11", "planet x")
    Checker(log).assert_sound(found.steps, found.lines, found.fact)
    assert_irreducible(log, found.lines, found.fact)
    monkeypatch.setattr(evidence, "_MOST_OTHERS", 0)
    assert len(found.steps) < len(explain(log, "11", "planet x").steps)


@pytest.mark.slow
def test_a_long_log_has_a_short_argument():
    game = random_game(3, turns=900)
    log = read_log(game.text())
    found = explain(log, "envelope", game.deal["envelope"][0])
    assert_irreducible(log, found.lines, found.fact)


def test_an_open_cell_has_a_world_on_each_side():
    log = log_from_file(str(EXAMPLES / "kripke-clue.log"), RuleOptions())
    sheet, worlds = sheet_of(log), plain_worlds(log)
    for (place, item), mark in list(sheet.cells.items())[::3]:
        if mark.state == "open":
            found = explain(sheet.log, mark.place, mark.item)
            yes, no = ({show(("holds", *cell[1:3])) for cell in cells} for _, cells in found.witnesses)
            assert (found.lines, yes in worlds, no in worlds) == ((), True, True)
            assert show(("holds", place, item)) in yes - no


def test_an_open_cell_beside_a_pigeonhole():
    found = why(pigeonhole(), "Jon", "Rose")
    cell = {"grid": "holds", "place": "Jon", "item": "Rose", "state": "yes"}
    assert [cell in world["cells"] for world in found["worlds"]] == [True, False]


def test_the_command(cli, tmp_path):
    assert "line 14: Cat suggests Green" in cli("why", EXAMPLES / "clue.log", "dan", "candle").out
    assert "still open" in cli("why", EXAMPLES / "clue.log", "Dan", "Rope").out
    unknown = cli("why", EXAMPLES / "clue.log", "Dan", "Roap")
    assert (unknown.status, "Rope" in unknown.err) == (2, True)
    clash = cli("why", EXAMPLES / "mistake.log", "Dan", "Rope", "--json")
    assert (clash.status, clash.json) == (1, cli("sheet", EXAMPLES / "mistake.log", "--json").json)


def test_names_stay_text(cli):
    log = "game: clue\nplayers: [bold]x, a). b(, e\x1b[2Jve\ne\x1b[2Jve has Rope"
    out = cli("why", "-", "[bold]x", "Rope", stdin=log).out
    assert "[bold]x does not hold Rope" in out
    assert "\x1b" not in out
