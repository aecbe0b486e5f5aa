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


# Its second dwarf planet has no token under the printed rules, which also review sector 2 before sector 5.
SOLO_FORMAT_1_AGAINST_THE_BOOK = SOLO_FORMAT_1 | {
    "facts": 0,
    "choices": [
        *(["survey empty 1-6"], ["Bot researches A"], ["Bot surveys asteroids 2-2"]),
        *(["theory 5 dwarf planet"], ["Bot theorizes 2 asteroid"], ["survey empty 4-9"], ["Bot researches F"]),
        *(["theory 2 dwarf planet"], [], ["survey empty 7-12"], ["Bot targets 7"], [], ["Bot theorizes 3 comet"]),
        ["Bot targets 1"],
    ],
}


def test_a_solo_game_in_format_1_keeps_its_rules(cli, tmp_path):
    path = tmp_path / "saved.json"
    path.write_text(json.dumps(SOLO_FORMAT_1_AGAINST_THE_BOOK))
    for line in ("research A\n", ""):  # the second time, as this version saved it
        run = cli("solo", path, stdin=f"log\n{line}")
        assert "theory 5 dwarf planet: wrong\nBot theorizes 2 asteroid: right\nconference X1" in run.out
    assert "research A: " in run.out
    path.write_text(json.dumps(SOLO_FORMAT_1_AGAINST_THE_BOOK | {"format": 2}))
    assert "no theory token is left" in cli("solo", path).err
