"""Copies of the rules of Clue as releases 1 and 2 shipped them, and the house rules of release 2's manual."""

import shutil
from pathlib import Path

import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.games.rule_files import RuleOptions
from tests.support import EXAMPLES

COPIES = [Path(__file__).parent / release / "asp" for release in ("release_1", "release_2")]
SMALL = "suspects: Plum, Green, White\nweapons: Rope, Pipe\nrooms: Hall, Study, Attic, Shed, Barn, Den, Gym, Inn\n"
TABLES = {
    "kripke-clue": ("unknown", None),
    "clue": ("one-own", SMALL),
    "master-detective": ("reasoning", SMALL),
    "ultimate-detective": ("unknown", SMALL),
    "generalized-clue": ("forcing", "hands: 2\nhidden: 1\n"),
}
copies = pytest.mark.parametrize("asp", COPIES, ids=lambda asp: asp.parent.name)


def played(game, **options):
    seat, setup = TABLES[game]
    return match_of(game, [seat] * 3, 1, setup=setup, options=RuleOptions(**options)).play(1)


@copies
@pytest.mark.parametrize(
    "game", [pytest.param(each, marks=[pytest.mark.slow] * ("kripke" not in each)) for each in TABLES]
)
def test_an_old_copy_plays_the_same_games(game, asp):
    old, new = played(game, asp=asp), played(game)
    assert (old.rows(), old.log(0), old.log(None)) == (new.rows(), new.log(0), new.log(None))


@copies
@pytest.mark.parametrize("name", ["kripke-clue", "ultimate-detective", "generalized-clue"])
def test_an_old_copy_gives_the_same_turn_and_advice(name, asp):
    old, new = (pyreason.load(EXAMPLES / f"{name}.log", asp=each) for each in (asp, None))
    turn = [position.turn().to_dict() | {"moves": None} for position in (old, new)]
    advice = [position.advise(top=1).to_dict() for position in (old, new)]
    assert turn[0] == turn[1]
    assert advice[0]["notes"][1:] == advice[1]["notes"][1:]  # the first names any one of the likeliest solutions
    assert advice[0]["moves"][0]["move"] == advice[1]["moves"][0]["move"]


def test_an_edit_in_release_2s_rules_of_play_counts(tmp_path):
    turns = shutil.copytree(COPIES[1], tmp_path / "asp") / "clue" / "turns.lp"
    turns.write_text(turns.read_text().replace("(To - From - 1", "(From - To - 1"))
    movers = [event.player for event in played("kripke-clue", asp=tmp_path / "asp").view(0).events]
    assert movers[:4] == ["Ann", "Cat", "Bob", "Ann"]


def test_whoever_holds_plum_starts():
    rule = "next_turn(Player) :- refereeing, not last_turn(_), player(Player), holds(Player, plum)."
    header = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Cat\nmy cards: Plum, Rope, Axe"
    assert pyreason.loads(header, program=rule).turn().to_dict()["player"] == "Cat"
