"""Faults outside us end in a message and a status, and finished games are kept."""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import islice

import pytest

import pyreason
from pyreason.arena import workers
from pyreason.arena.match import Match
from pyreason.games.matches import match_of

ARENA = ["arena", "kripke-clue", "--seats", "unknown,random,random", "--workers", "1"]
SEATS = ["unknown", "random", "random"]


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")  # noqa: PTH110
def test_a_full_disk_keeps_the_games(cli, monkeypatch):
    full = cli(*ARENA, "--games", 5, "--rows", "/dev/full")
    assert (full.status, "No space left" in full.err) == (3, True)
    monkeypatch.setattr(Match, "rows", None)
    assert cli(*ARENA, "--games", 5, "--json").json["games"] == 5


def test_a_log_is_utf8_whatever_the_locale(tmp_path):
    (tmp_path / "setup.log").write_text("game: kripke-clue\nplayers: Zoë, 李雷, Cat\n", "utf-8")
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "pyreason", *ARENA, "--setup", tmp_path / "setup.log", "--log", "1"]
    assert "Zoë, 李雷" in subprocess.check_output(command, env=os.environ | locale).decode()


@pytest.mark.parametrize(
    ("body", "line", "cause"), [("1 / 0", 6, "ZeroDivisionError"), ("('Axe', 'Rope')", 5, "view.suggestions")]
)
def test_a_strategys_error_says_where_and_when(cli, write, body, line, cause):
    write(
        "mine.py",
        f"import pyreason\n\n\nclass Mine(pyreason.Strategy):\n    def move(self, view):\n        return {body}\n",
    )
    failed = cli("arena", "kripke-clue", "--seats", "mine.py:Mine,random,random", "--seed", 7)
    assert failed.status == 2
    assert all(part in failed.err for part in (f"mine.py, line {line}", cause, "game 1 of kripke-clue, seed 7"))


def test_a_class_keeps_its_own_exception():
    class Faulty(pyreason.Strategy):
        def move(self, view):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="game 1 of kripke-clue, seed 2"):
        pyreason.simulate("kripke-clue", [Faulty, *SEATS[1:]], 3, 2)


@contextmanager
def cluster(monkeypatch, size):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "SECONDS_TO_WAIT", 2)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=size, threads_per_worker=1, **local) as started:
        yield started


@pytest.mark.slow
def test_a_cluster_with_no_workers(monkeypatch):
    with cluster(monkeypatch, 0) as empty, pytest.raises(pyreason.LimitError, match="no worker"):
        pyreason.simulate("kripke-clue", SEATS, 5, scheduler=empty.scheduler_address)


@pytest.mark.slow
@pytest.mark.parametrize(("gone", "cause"), [("worker", "no worker"), ("scheduler", "went away|no worker")])
def test_a_cluster_that_goes_away(monkeypatch, cache, gone, cause):
    series = match_of("kripke-clue", SEATS).series(10**5)

    def play(started):
        with workers.playing([series], scheduler=started.scheduler_address) as batches:
            list(islice(batches, 3))
            started.scale(0) if gone == "worker" else started.close()
            list(batches)

    with cluster(monkeypatch, 1) as started, pytest.raises(pyreason.LimitError, match=cause):
        play(started)
    assert len(list(cache.glob("kept/games-*"))) >= 3


DYING = """
import os, pyreason

class Mine(pyreason.Strategy):
    games = set()

    def move(self, view):
        self.games.add(self)
        return os._exit(9) if len(self.games) > 3 else view.suggestions[0]
"""


def test_a_killed_run_leaves_no_file_behind(write, tmp_path):
    seats = f"{write('mine.py', DYING)}:Mine,random,random"
    (tmp_path / "out").mkdir()
    command = [sys.executable, "-m", "pyreason", *ARENA, "--seats", seats, "--games", "9", "--rows", "out/rows.csv"]
    assert subprocess.run(command, check=False).returncode == 9
    assert list((tmp_path / "out").iterdir()) == []
