"""The command line in odd terminals, locales and pipes."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from rich.cells import cell_len

from benchmarks.clue_games import random_game
from tests.support import EXAMPLES

COMMAND = [sys.executable, "-m", "pyreason"]
CLUE = EXAMPLES / "clue.log"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def run(*arguments, text=None, **environment):
    return subprocess.run([*COMMAND, *arguments], input=text, capture_output=True, env=os.environ | environment)


@pytest.mark.parametrize("columns", [80, 40, 20])
def test_six_long_names_fit(columns, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    text = random_game(1, "clue", 6, 12, extra_header="face down: 3").text()
    out = cli("sheet", "-", stdin=text.replace("Bob", "Bartholomew the Second").replace("Cat", "李雷李雷李雷")).out
    assert max(map(cell_len, out.splitlines())) <= columns
    assert out.startswith("Likeliest")
    assert out.count("YES") > 3
    assert "\x1b" not in out
    if columns == 80:
        assert sum(line.startswith("Candlestick") for line in out.splitlines()) == 1


def test_names_stay_text(cli):
    text = "game: clue\nplayers: [bold]x, \x1b[31mRed, :smile\u202e\n"
    out = cli("sheet", "-", stdin=text.replace(":smile", "smile")).out
    assert "[bold]x" in out
    assert "\\x1b[31mRed" in out
    assert "\u202e" not in out
    assert "\x1b" not in cli("sheet", "-", stdin="game: clue\nplayers: A, B\nA has \x1b[2J").err


def test_a_locale_that_is_not_utf8():
    text = "game: clue\nplayers: Zoë, 李雷\n".encode()
    result = run("sheet", "-", text=text, LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"Candlestick" in result.stdout


@posix
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour_in_a_terminal_unless_declined(no_colour):
    import pexpect

    environment = os.environ | {"NO_COLOR": no_colour, "TERM": "xterm"}
    out = pexpect.run(" ".join([*COMMAND, "sheet", str(CLUE)]), env=environment, timeout=120)
    assert b"YES" in out
    assert (b"32m" in out) == (not no_colour)


@posix
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe(flags):
    read, write = os.pipe()
    os.close(read)
    result = subprocess.run([*COMMAND, "sheet", CLUE, *flags], stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (result.returncode, result.stderr) == (141, b"")


@posix
def test_ctrl_c(tmp_path):
    os.mkfifo(tmp_path / "game.log")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a script's `&` starts the tests with it ignored
    with subprocess.Popen(
        [*COMMAND, "sheet", tmp_path / "game.log"], stderr=subprocess.PIPE, preexec_fn=heed
    ) as process:
        with (tmp_path / "game.log").open("w"):  # opens once the command is reading
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 130
        assert process.stderr.read() == b"pyreason: interrupted\n"


def test_a_home_that_cannot_be_written():
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "PYREASON_CACHE"), str(CLUE / "home"))
    assert run("sheet", EXAMPLES / "planet-x.log", **nowhere).returncode == 0


@pytest.mark.parametrize("out", ["nowhere/sheet.csv", str(CLUE / "sheet.csv")])
def test_a_file_that_cannot_be_written_is_named_as_given(cli, out):
    result = cli("export", CLUE, "--to", "csv", "--out", out)
    assert (result.status, out in result.err, ".tmp" in result.err) == (2, True, False)


def test_an_arena_with_many_measures_fits_80_columns(cli):
    out = cli("arena", "planet-x", "--seats", "watchful,random", "--games", 1, "--workers", 1).out
    assert all(words in out for words in ("watchful", "95% interval", "wrong theories"))
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize("arguments", [[], ["shet"], ["sheet"], ["sheet", "nowhere.log"], ["sheet", EXAMPLES]])
def test_bad_usage(arguments, cli):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert "pyreason" in result.err


@pytest.mark.parametrize(("line", "completed"), [("pyreason she", "sheet"), ("pyreason sheet x --js", "--json")])
def test_shell_completion(line, completed, tmp_path, cli):
    assert "complete" in cli("completion", "bash").out
    asked = {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    run(**asked, _ARGCOMPLETE_STDOUT_FILENAME=str(tmp_path / "words"))
    assert (tmp_path / "words").read_text().strip() == completed
