"""`pyreason solo`, through a pipe and through a terminal."""

import json
import re
import sys
from pathlib import Path

import pytest

from pyreason.games.planet_x.events import Action, move_term
from pyreason.games.planet_x.view import events_of
from pyreason.games.rule_files import RuleOptions
from pyreason.table.solo import planet_x
from pyreason.table.solo.planet_x import LEVELS, PlanetSession
from pyreason.table.solo.session import FORMAT, Save

OPENING = "survey asteroids 1-6\npass\nresearch A\n"


def session_of(code, level="publisher"):
    terms = {"game": "planet-x", "code": code, "level": level, "against": [LEVELS[level]], "moves": []}
    return PlanetSession(
        Save(kind="pyreason solo", format=FORMAT, own_rules=False, **terms),
        Path("game.json"),
        RuleOptions(),
        "planet-x",
    )


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_game_to_its_end_in_a_terminal(monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "dumb")
    arguments = ["-m", "pyreason", "solo", "game.json", "--code", "7", "--facts", "12"]
    child = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120, dimensions=(50, 120))
    prompts = [r"time \d+> $", r"theory> $", r"last chance> $", pexpect.EOF]

    def send(line):
        child.sendline(line)
        child.expect(r"\n")
        return child.expect(prompts)

    assert child.expect(prompts) == 0
    assert send("target 9") == 0
    assert "Refused: only sectors 1 to 6 are visible" in child.before
    assert child.after == "time 0> "
    for _ in range(60):
        kind = send("hint")
        move = re.search(r"\d\.\d\d +((survey|target|research|locate) [^\r\n]*)", child.before)
        if send("pass" if kind == 1 else move[1].strip()) == 3:
            break
        assert "Refused" not in child.before
    assert re.search(r"The map: 1 .*total.*The game is over: (You|Bot) won", child.before, re.DOTALL)
    child.close()
    assert child.exitstatus == 0


def test_a_resumed_game_goes_on_as_if_unbroken(cli, tmp_path):
    rest = "survey empty 5-10\npass\ntarget 9\npass\n"
    options = ("--code", "s 42", "--level", "easy")
    cli("solo", "whole.json", *options, stdin=OPENING + rest)
    assert "To go on: pyreason solo parts.json" in cli("solo", "parts.json", *options, stdin=OPENING).out
    resumed = cli("solo", "parts.json", stdin=rest)
    assert (resumed.status, "Refused" in resumed.out) == (0, False)
    assert (tmp_path / "whole.json").read_text() == (tmp_path / "parts.json").read_text()


def test_undo_takes_back_a_choice_and_the_bots_replies(cli, tmp_path):
    options = ("--code", "s 42", "--level", "easy")
    cli("solo", "straight.json", *options, stdin=OPENING)
    run = cli("solo", "back.json", *options, stdin="undo\ntarget 1\nundo\n" + OPENING + "target 5\n")
    assert "nothing to undo" in run.out
    assert "Undone: target 1" in run.out
    assert "Undone: target 5" in cli("solo", "back.json", stdin="undo\n").out
    assert (tmp_path / "back.json").read_text() == (tmp_path / "straight.json").read_text()


def test_the_score_counts_a_theory_only_once_it_is_reviewed(cli):
    comet = session_of("S42").puzzle.objects.index("comet") + 1
    lines = f"survey empty 1-6\ntheory {comet} comet\nsurvey empty 4-9\npass\nsurvey empty 7-12\npass\nscore\n"
    run = cli("solo", "--code", 42, "--level", "easy", stdin=lines)
    assert re.findall(r"Score: You (\d+)", run.out) == ["0", "0", "0", "4"]
    assert re.search(r"You +3 +1 +0 +4", run.out)


def test_the_commands(cli, tmp_path):
    (tmp_path / "mine.txt").write_text("keep")
    lines = "help\nsheet\nsky\ntopics\nwhy 1 comet\nwhy\nsheat\n"
    lines += "log mine.txt\nsave mine.txt\nlog game.log\nsave no/where\nquit\n"
    run = cli("solo", "--code", 1, "--level", "easy", stdin=OPENING + lines)
    for text in ("Likeliest places", "not a comet", "the nearest is sheet", "already there", "Cannot write no/where"):
        assert text in run.out
    assert (tmp_path / "mine.txt").read_text() == "keep"
    assert cli("advise", "game.log", "--json").json["time"] == 4
    cli("solo", "--code", 1, "--level", "easy", stdin="target 1\n")
    assert {path.name for path in tmp_path.glob("*.json")} == {"planet-x-S1.json", "planet-x-S1-2.json"}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"format": 4}, "format 4"),
        ({"kind": "notes"}, "not a saved solo game"),
        ({"facts": "4"}, "$.facts"),
        ({"against": ["god"]}, "no strategy"),
        ({"against": ["mine.py:Bold"]}, "add --against mine.py:Bold"),
        ({"seat": 7}, "no seat 7"),
        ({"moves": [1]}, "$.moves[0]"),
        ({"moves": [[1, "move", ["target(12)"]]]}, "move 1 cannot be replayed"),
        ({"moves": [[1, "move", ["target("]]]}, "move 1 cannot be replayed"),
        ({"moves": [[2, "move", ["target(1)"]]]}, "move 1 cannot be replayed"),
        ({"code": "S43"}, "other answers"),
        ({"code": ""}, "no game code"),
        ({"own_rules": True}, "--rules"),
        (None, "damaged"),
    ],
)
def test_a_bad_save_is_refused_and_left_alone(cli, tmp_path, edit, cause):
    cli("solo", "game.json", "--code", 42, "--level", "easy", stdin="research A\n")
    path = tmp_path / "game.json"
    path.write_text(text := json.dumps(json.loads(path.read_text()) | edit) if edit else path.read_text()[:-20])
    run = cli("solo", path, stdin="target 2\n")
    assert (run.status, cause in run.err, "game.json" in run.err, path.read_text()) == (2, True, True, text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--facts", 3], "0, 4, 8 or 12"),
        (["--code", "Q1"], "no game code"),
        (["--code", "S1", "--board", "expert"], "standard"),
    ],
)
def test_bad_options(cli, arguments, cause):
    run = cli("solo", *arguments)
    assert (run.status, cause in run.err) == (2, True)


@pytest.mark.slow
def test_the_publishers_level_replays_a_run_that_it_kept():
    solo = session_of("S9")
    (row,) = solo.chosen_run.referee.game.rows(solo.chosen_run)
    assert planet_x.SOONEST <= row["located_at"] <= planet_x.LATEST
    assert row["right_theories"] >= planet_x.FEWEST_THEORIES
    while decision := solo.state.decision:
        solo.apply(
            next(move for move in decision.moves if move[0] == ("survey" if decision.word == "move" else "pass"))
        )
        solo.go_on()
    played, planned = (
        [
            move_term(each)
            for each in events_of(state.history, solo.host.names)
            if isinstance(each, Action) and each.player == "Bot"
        ]
        for state in (solo.state, solo.chosen_run)
    )
    assert played == planned


@pytest.mark.parametrize("level", LEVELS)
def test_the_bot_holds_nothing_that_leads_to_the_map(level):
    solo = session_of("S9", level)
    solo.play("target 1")
    solo.go_on()
    hidden, seen = (solo.state, solo.puzzle, solo.puzzle.map, solo.state.seats[0], solo.state.history), set()
    reachable = [solo._players[1], solo.state.seats[1].view]
    while reachable:
        each = reachable.pop()
        if id(each) not in seen:
            seen.add(id(each))
            assert not any(each is secret for secret in hidden)
            parts = vars(each).values() if hasattr(each, "__dict__") and not isinstance(each, type) else ()
            reachable += [*parts, *(each if isinstance(each, list) and len(each) < 100 else ())]
    assert len(seen) > 30
