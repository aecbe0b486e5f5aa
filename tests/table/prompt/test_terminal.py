"""The prompt through a real terminal."""

import os
import signal
import sys

import pytest

from benchmarks.clue_games import random_game
from pyreason.games.reading import read_log
from tests.analysis.checks import CLUE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")


@pytest.fixture
def play(tmp_path, monkeypatch):
    import pexpect

    children = []
    for size in ("LINES", "COLUMNS"):  # readline hands pytest's own on to its workers
        monkeypatch.delenv(size, raising=False)

    def start(**options):
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
        arguments = ["-m", "pyreason", "play", str(tmp_path / "game.log")]
        child = pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8", timeout=120, **options)
        children.append(child)
        return child

    yield start
    for child in children:
        child.close(force=True)


def answer(child, question, keys):
    child.expect_exact(question)
    child.expect_exact("\x1b[?2004h")  # the prompt has taken over the keyboard
    child.send(keys)


def status(child):
    child.read()
    child.close()
    return child.exitstatus


def test_a_game_from_its_first_question(play, tmp_path):
    child = play(dimensions=(24, 200))
    answer(child, "Which game", "clue\r")
    answer(child, "Who plays", "Ann, Bob, Cat, Dan\r")
    answer(child, "Which of them", "A\t\r")
    answer(child, "Which deck", "\r")
    answer(child, "face up", "\r")
    answer(child, "How many", "5, 5, 4, 5\r")
    answer(child, "add up to 19", "\x7f4\r")
    answer(child, "Which cards", "Mus\t, candle, knife, Ball\t, Lounge\r")
    answer(child, "Likeliest", "Bob has Bil\t\r")
    answer(child, "Bob holds Billiard Room.", "Cat has Billiard Room\r")
    answer(child, "cannot all be true", "undo\r")
    answer(child, "Removed line 8", "half a line\x03")
    answer(child, "", "edit\r")
    answer(child, "", ", Rope\r")
    answer(child, "Bob holds Rope.", "\x04")
    assert status(child) == 0
    log = read_log((tmp_path / "game.log").read_text())
    assert log.game.table.my_cards == read_log(CLUE).game.table.my_cards
    assert [entry.text for entry in log.entries] == ["Bob has Billiard Room, Rope"]


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_game(play, tmp_path):
    game, path = random_game(1, turns=60), tmp_path / "game.log"
    path.write_text(f"# keep me\n{game.header}\n")
    child = play(dimensions=(50, 80))
    answer(child, "ruled out", "".join(f"{entry}\r" for entry in game.entries))
    for _ in range(8):
        child.expect_exact("Exact odds")
    child.kill(signal.SIGKILL)
    child.close()
    kept = len(read_log(path.read_text()).entries)
    assert 8 <= kept < 60
    assert path.read_text() == f"# keep me\n{game.text(kept)}"

    child = play()
    answer(child, "Likeliest", f"{game.entries[kept]}\rquit\r")
    assert (status(child), path.read_text()) == (0, f"# keep me\n{game.text(kept + 1)}")


@pytest.mark.slow
def test_a_write_that_the_system_cuts_short(play, tmp_path):
    import resource

    path, text = tmp_path / "game.log", CLUE + "# padding\n" * 30_000
    path.write_text(text)
    child = play(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(text) + 5,) * 2))
    answer(child, "Likeliest", "Bob has Rope\r")
    answer(child, "NOT SAVED", "quit\r")
    answer(child, "Quit again", "quit\r")
    child.expect_exact("Bob has Rope")
    assert (status(child), path.read_text(), list(tmp_path.iterdir())) == (2, text, [path])
