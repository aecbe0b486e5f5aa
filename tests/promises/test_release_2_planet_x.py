"""Solo games that release 2 saved, each with the log that it showed, and its copy of the rules."""

import json
import shutil
from pathlib import Path

import pytest

import pyreason

STORED = Path(__file__).parent / "release_2"


@pytest.mark.parametrize("code", ["S42", "S102", pytest.param("E11", marks=pytest.mark.slow)])
def test_a_saved_game_opens_whole(cli, tmp_path, code):
    path = shutil.copy(STORED / "solo" / f"{code}.json", tmp_path)
    run = cli("solo", path)
    shown = [line.strip() for line in run.out.splitlines() if line.startswith("  ")]
    expected = (STORED / "solo" / f"{code}.txt").read_text().splitlines()
    assert (run.status, shown[: len(expected)]) == (0, expected)
    assert ("The game is over" in run.out) == (code != "E11")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"level": "god"}, "$.level"),
        ({"choices": [["target 12"]]}, "choice 1 cannot be replayed"),
        ({"choices": [["topic A: comets"]]}, "choice 1 cannot be replayed"),
        ({"code": "S43"}, "another map"),
    ],
)
def test_a_damaged_one_is_refused(cli, tmp_path, edit, cause):
    (tmp_path / "game.json").write_text(json.dumps(json.loads((STORED / "solo" / "S42.json").read_text()) | edit))
    run = cli("solo", tmp_path / "game.json")
    assert (run.status, cause in run.err) == (2, True)


def test_a_copy_of_its_rules_plays_the_same_games_and_its_edits_count(tmp_path):
    def rows(**options):
        return pyreason.simulate("planet-x", ["publisher"] * 2, games=1, seed=5, workers=1, **options).to_csv()

    copy = shutil.copytree(STORED / "asp", tmp_path / "asp")
    assert rows(asp=copy) == rows()
    turns = copy / "planet_x" / "turns.lp"
    turns.write_text(turns.read_text().replace("(Time, Arrival, Seat)", "(Time, Arrival, -Seat)"))
    assert pyreason.loads("game: planet-x\nplayers: Ann, Bob", asp=copy).turn().to_dict()["player"] == "Bob"
