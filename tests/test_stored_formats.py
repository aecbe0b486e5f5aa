"""What users have stored must open in every later release. Add to these samples; never change one."""

import json

SOLO_FORMAT_1 = {
    "kind": "pyreason solo",
    "format": 1,
    "code": "S7K2Q",
    "level": "easy",
    "facts": 4,
    "fingerprint": "e8052585ee96a2db",
    "own_rules": False,
    "choices": [["survey asteroids 1-6"], ["Bot researches A"], ["Bot surveys asteroids 2-2"]],
}


def test_a_solo_game_in_format_1(cli, tmp_path):
    # A save holds a code and no map, so this also fails if the maker of games comes to draw differently.
    (tmp_path / "saved.json").write_text(json.dumps(SOLO_FORMAT_1))
    run = cli("solo", tmp_path / "saved.json", stdin="log\nquit\n")
    assert run.status == 0
    assert (
        "sector 10 is not a gas cloud\nsurvey asteroids 1-6: 2\nBot researches A\nBot surveys asteroids 2-2" in run.out
    )
