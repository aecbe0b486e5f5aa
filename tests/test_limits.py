"""The time limit holds whatever the work is doing, and a command that fails or is killed does no harm."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import pyreason
from pyreason.limits import time_limit
from tests.engine.test_sandbox import ended, wait_for
from tests.support import EXAMPLES

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")
KRIPKE = ("arena", "kripke-clue", "--games", 1, "--seats", "random,random,random")
STRATEGY = """
import pyreason

class Mine(pyreason.Strategy):
    def move(self, view):
        while True:
            pass
"""


def spin(seconds=0.1):
    with time_limit(seconds):
        while True:
            pass


def test_work_that_never_looks_at_the_clock_is_stopped_in_any_thread():
    with ThreadPoolExecutor(1) as pool:
        for work in (spin, pool.submit(spin).result):
            with pytest.raises(pyreason.LimitError, match=r"time limit of 0\.1 s"):
                work()


def test_work_that_swallows_the_error_is_stopped_again(monkeypatch):
    monkeypatch.setattr("pyreason.limits._SECONDS_OF_GRACE", 0.2)

    def stubborn():
        with time_limit(0.1):
            with pytest.raises(pyreason.LimitError):
                spin(600)
            spin(600)

    with pytest.raises(pyreason.LimitError, match=r"0\.1 s"):
        stubborn()


@pytest.mark.filterwarnings("error")
def test_an_interruption_that_lands_in_a_finaliser_is_repeated_without_a_word(monkeypatch):
    monkeypatch.setattr("pyreason.limits._SECONDS_OF_GRACE", 600)

    class Slow:
        def __del__(self):
            spin()

    with pytest.raises(pyreason.LimitError), time_limit(0.1):
        spin(bool(Slow()))


def test_a_question_that_is_over_is_left_alone():
    with pytest.raises(pyreason.LimitError):
        spin()
    with time_limit(600):
        time.sleep(0.3)


def test_a_strategy_that_never_moves_is_stopped(cli, write):
    run = cli(*KRIPKE[:-1], f"{write('mine.py', STRATEGY)}:Mine,random,random", "--time-limit", 1)
    assert (run.status, "time limit of 1 s" in run.err) == (3, True)


def with_a_sheet_that(does, *options):
    script = "import sys, time, pyreason.analysis.sheet, pyreason.cli.main\n"
    script += f"pyreason.analysis.sheet.sheet_of = lambda log: {does}\nsys.exit(pyreason.cli.main.launch())"
    command = [sys.executable, "-c", script, "sheet", EXAMPLES / "clue.log", *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_command_that_is_stuck_in_native_code_is_ended():
    run = with_a_sheet_that("time.sleep(600)", "--time-limit", "1")
    assert (run.returncode, run.stdout, "time limit of 1 s" in run.stderr) == (3, "", True)


def test_an_internal_error_is_no_contradiction():
    run = with_a_sheet_that("1 / 0")
    assert (run.returncode, "ZeroDivisionError" in run.stderr, "internal error" in run.stderr) == (4, True, True)


@pytest.mark.parametrize("output", ["game.log", "house.lp", "part.lp", "mine.py", "helper_of_mine.py", "link"])
@posix
def test_no_output_replaces_an_input(output, cli, write, kripke, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "helper_of_mine", raising=False)
    write("house.lp", '#include "part.lp".')
    write("part.lp", ":- holds(envelope, plum).")
    write("helper_of_mine.py", "# Mine.")
    write("mine.py", f"import helper_of_mine  # {tmp_path}\n{STRATEGY}")
    (tmp_path / "link").symlink_to("part.lp")
    before = (tmp_path / output).read_bytes()
    commands = [(*KRIPKE[:-1], "mine.py:Mine,random,random", "--setup", kripke, "--rows")]
    if not output.endswith(".py"):
        commands += [("export", kripke, "--to", "lp", "--out"), ("crosscheck", kripke, "--junit")]
    for command in commands:
        run = cli(*command, output, "--rules", "house.lp")
        assert (run.status, "will not replace it" in run.err) == (2, True)
    assert (tmp_path / output).read_bytes() == before


def test_an_earlier_output_is_replaced(cli, write, kripke):
    assert cli("export", kripke, "--to", "csv", "--out", write("sheet.csv", "old")).status == 0


@posix
@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [(*KRIPKE, "--games", 10**7, "--workers", 2), ("report", "kripke-strategies", "-p", "games", 10**6)]
)
def test_a_killed_command_leaves_no_process_and_no_folder(command, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary), "PYREASON_CACHE": str(tmp_path / "cache")}
    with subprocess.Popen([sys.executable, "-m", "pyreason", *map(str, command)], cwd=tmp_path, env=environment) as run:
        try:
            wait_for(lambda: len(psutil.Process(run.pid).children(recursive=True)) >= 6)
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
    wait_for(lambda: all(map(ended, family)))
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_a_time_limit_is_above_zero(seconds):
    with pytest.raises(pyreason.LogError, match="seconds above 0"):
        pyreason.load(EXAMPLES / "clue.log", time_limit=seconds)
