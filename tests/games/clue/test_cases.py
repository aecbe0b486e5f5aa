"""Positions with known answers."""

from math import comb, factorial

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.games.reading import read_log
from tests.support import EXAMPLES, cases, needs_cases

SIX = "game: clue\nplayers: Ann, Bob, Cat, Dan, Eve, Fay\n"
MASTER = "game: master-detective\nplayers: Ann, Bob, Cat, Dan, Eve, Fay, Gus, Hal, Ivy, Jon\n"


@needs_cases
@pytest.mark.parametrize(("path", "answer"), cases("clue") + cases("sat"))
def test_outside_cases_count_for_count(path, answer):
    result = pyreason.load(path).sheet().to_dict()
    assert result["consistent"] == answer["consistent"]
    if not answer["consistent"]:
        assert result["culprits"] == answer["culprits"]
        return
    assert (result["worlds"], result["exact"]) == (answer["worlds"], True)
    counts = {}
    for mark in sheet_of(read_log(path.read_text("utf-8"))).cells.values():
        counts.setdefault(mark.place, {})[mark.item] = mark.worlds
    assert counts == answer["worlds_by_cell"]


@pytest.mark.parametrize(
    ("text", "worlds", "secrets"),
    [
        (SIX + "me: Ann\nmy cards: Plum, Hall, Study", 35_315_280_000, 5 * 6 * 7),
        ("game: kripke-clue\nplayers: Ann, Bob, Cat", 47_040, 28),
        ("game: generalized-clue\nplayers: Ann, Bob\nhands: 2\nhidden: 3", 210, 35),
        (MASTER + "hands: 3, 3, 3, 3, 3, 3, 3, 2, 2, 2", 960 * factorial(27) // (6**7 * 2**3), 960),
        (MASTER, 960 * comb(10, 3) * factorial(27) // (6**7 * 2**3), 960),
    ],
)
def test_the_number_of_deals(text, worlds, secrets):
    result = pyreason.loads(text).sheet().to_dict()
    assert (result["worlds"], result["secrets"]) == (worlds, secrets)


def test_five_hands_that_use_up_fifteen_cards():
    lacked = "White, Rose, Gray, Brunette, Peach, Rope, Wrench, Poison, Horseshoe, Gazebo, Courtyard, Fountain, Library"
    entries = [f"{name} lacks {lacked}, Billiard Room, Studio" for name in ("Ann", "Bob", "Cat", "Dan", "Eve")]
    position = pyreason.loads(MASTER + "hands: 3, 3, 3, 3, 3, 3, 3, 2, 2, 2").add("\n".join(entries))
    frame = position.sheet().to_frame().set_index(["place", "item"])
    assert frame.state["Fay", "Mustard"] == frame.state["envelope", "Kitchen"] == "no"
    assert frame.p["Ann", "Mustard"] == pytest.approx(1 / 5)


@pytest.mark.parametrize(
    "path", [path for path in sorted(EXAMPLES.glob("*.log")) if "expert" not in path.name], ids=lambda path: path.stem
)
def test_examples_open(path, cli):
    assert cli("sheet", path).status == (1 if path.stem == "mistake" else 0)


def test_the_secrets_of_a_wide_position_are_counted_without_a_search(monkeypatch):
    monkeypatch.delattr("pyreason.engine.knowledge.Solver")
    position = pyreason.loads("game: master-detective\nplayers: Ann, Bob, Cat, Dan, Eve, Fay, Gus, Hal")
    found = position.add("Ann suggests Plum, Rope, Gazebo: Bob shows").sheet().to_dict()
    assert (found["exact"], found["secrets"]) == (True, 959)
