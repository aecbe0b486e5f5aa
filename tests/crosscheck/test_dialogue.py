"""`--random N --solver COMMAND`, against the stand-in."""

import shlex
import signal
import sys
from pathlib import Path

import psutil
import pytest

STAND_IN = Path(__file__).with_name("stand_in.py")


@pytest.fixture
def play(cli, tmp_path):
    def run(fault, games=1, *more):
        command = shlex.join([Path(sys.executable).as_posix(), STAND_IN.as_posix(), fault])
        result = cli("crosscheck", "--random", games, "--solver", command, "--out", tmp_path, *more)
        assert not [child for child in psutil.Process().children() if STAND_IN.as_posix() in child.cmdline()]
        return result

    return run


@pytest.mark.parametrize("pty", [True, False] if sys.platform != "win32" else [False])
def test_an_honest_solver_agrees(play, monkeypatch, tmp_path, pty):
    monkeypatch.setattr("pyreason.crosscheck.process._WINDOWS", not pty)
    run = play("honest", 1, "--json")
    assert (run.status, run.json["agree"], run.json["positions"]) == (0, True, 1)
    assert run.json["checked"] > 500
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_an_honest_solver_agrees_at_every_size_of_table(play):
    found = play("honest", 8, "--json").json
    assert (found["agree"], len({row["group"] for row in found["rows"]})) == (True, 4)


@pytest.mark.slow
def test_a_disagreement_is_saved_with_a_short_log(play, cli):
    run = play("missed", 1, "--json")
    log, transcript = run.json["failures"][0]["files"]
    first = run.json["differences"][0]
    assert (run.status, first["kind"]) == (1, "missed")
    assert cli("why", log, first["place"], first["item"], "--json").json["lines"] == [7]
    assert Path(log).read_text("utf-8").count("\n") == 7  # six of them the header
    assert {"number": 1} | cli("crosscheck", transcript, "--json").json["differences"][0] == first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "games", "expected"),
    [
        ("unsound", 1, {"kind": "unsound"}),
        ("hint", 1, {"kind": "unsound", "theirs": "no"}),
        ("deaf", 3, {"kind": "missed"}),
        ("sweeping", 3, {"kind": "unsound"}),
        ("hasty", 2, {"kind": "unsound", "place": "envelope"}),
        ("shy", 2, {"kind": "missed", "place": "envelope"}),
    ],
)
def test_a_faulty_solver_is_caught(play, fault, games, expected):
    run = play(fault, games, "--json")
    assert run.status == 1
    assert expected.items() <= run.json["differences"][0].items()


@pytest.mark.slow
def test_false_answers_test_the_finding_of_contradictions(play):
    assert play("honest", 1, "--seed", 10).status == 0
    [difference] = play("blind", 1, "--seed", 10, "--json").json["differences"]
    assert (difference["kind"], difference["ours"]) == ("missed", "contradiction")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        pytest.param("crash", "crashed", marks=pytest.mark.skipif(sys.platform == "win32", reason="no signals")),
        ("exit", "exited with status 7"),
        ("exit", "Assertion failed"),
        ("muddled", "left the game's order on line"),
        ("strange", "Your favourite colour"),
        ("fussy", "refused the answer"),
        ("flood", "printed without end"),
    ],
)
def test_a_solver_that_breaks_down_is_reported_with_the_game_so_far(play, fault, cause):
    run = play(fault)
    assert run.status == 1
    assert cause in run.out
    assert run.out.count(" suggests ") == 3


def test_a_solver_that_hangs_is_undecided(play, monkeypatch, tmp_path, time_is_up):
    monkeypatch.setenv("HANGING", str(tmp_path / "hanging"))
    time_is_up(lambda: False)
    time_is_up((tmp_path / "hanging").exists, "pyreason.crosscheck.process")
    run = play("hang", 1, "--time-limit", 5)
    assert run.status == 3
    assert "gave no prompt within the time limit of 5 s" in run.err
    assert run.out.count(" suggests ") == 3


def test_ctrl_c_is_130_and_stops_the_solver(play, monkeypatch):
    def interrupt(self, prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("pyreason.crosscheck.csolver.games.Opponents.answer", interrupt)
    assert play("honest").status == 130


@pytest.mark.parametrize(
    ("script", "says"), [("print('hello')", "exited with status 0"), ("input()", "no prompt within")]
)
def test_a_program_that_is_not_the_c_solver_is_told_the_protocols(cli, monkeypatch, script, says):
    monkeypatch.setattr("pyreason.crosscheck.csolver.games._SECONDS_TO_START", 0.3 if script == "input()" else 60)
    run = cli("crosscheck", "--random", 50, "--solver", shlex.join([Path(sys.executable).as_posix(), "-c", script]))
    assert run.status == 2
    assert all(part in run.err for part in (says, "--protocol dimacs", "--protocol json"))


def test_the_run_stops_at_the_third_failure(play):
    assert "Stopped at 3 of 50" in play("exit", 50).out


@pytest.mark.skipif(sys.platform == "win32", reason="no signals")
def test_under_nohup_the_solver_still_ends_with_its_terminal(cli, tmp_path):
    script = "import signal; signal.raise_signal(signal.SIGHUP)"
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        run = cli(
            "crosscheck", "--random", 1, "--solver", shlex.join([sys.executable, "-c", script]), "--out", tmp_path
        )
    finally:
        signal.signal(signal.SIGHUP, before)
    assert "signal 1 " in run.err
