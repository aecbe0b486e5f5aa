"""Several processes on one log."""

import os
import subprocess
import sys

import pytest

from pyreason.files import write_whole
from pyreason.games.rule_files import RuleOptions
from pyreason.table.document import LogFile
from pyreason.table.session import Session

HEADER = "game: kripke-clue\nplayers: Ann, Bob, Cat\n"
WRITER = """
import sys
from pathlib import Path
from pyreason.games.rule_files import RuleOptions
from pyreason.table.session import Session

store = Session(Path(sys.argv[1]), RuleOptions())
print(flush=True), input()
for number in range(40):
    store.add(f"# {sys.argv[2]} {number}")
    assert not store.save()
"""


def test_two_writers_keep_all_their_lines(tmp_path):
    (path := tmp_path / "game.log").write_text(HEADER)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, name], **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0]
    assert sorted(path.read_text().splitlines()[2:]) == sorted(f"# {name} {n}" for name in "ab" for n in range(40))
    assert list(tmp_path.iterdir()) == [path]


def test_the_same_entry_from_two_writers_is_kept_twice(tmp_path):
    (path := tmp_path / "game.log").write_text(HEADER)
    stores = [Session(path, RuleOptions()), Session(path, RuleOptions())]
    for store in stores:
        store.add("Bob lacks Axe")
    for store in stores:
        store.save()
    assert path.read_text() == HEADER + "Bob lacks Axe\n" * 2


@pytest.mark.parametrize("next_run", [LogFile, lambda path: write_whole(path, HEADER)])
def test_a_killed_writers_draft_is_cleared(tmp_path, next_run):
    (path := tmp_path / "game [1].log").write_text(HEADER)
    killed = "import os, sys, pathlib, pyreason.files as f\nwith f.replacing(pathlib.Path(sys.argv[1])): os._exit(1)"
    subprocess.run([sys.executable, "-c", killed, path])
    (living := tmp_path / f".game [1].log.{os.getpid()}-0123abcd.tmp").touch()
    assert len(list(tmp_path.iterdir())) == 3
    next_run(path)
    assert set(tmp_path.iterdir()) == {path, living}
