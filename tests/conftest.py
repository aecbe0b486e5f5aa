import gc
import io
import json
import sys
import time
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from hypothesis import settings

from pyreason.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command line has it: the suite's imports make every collection dear


def pytest_sessionfinish():
    gc.freeze()  # or pytest's last collections outlast the time that xdist gives a worker to end


@pytest.fixture(autouse=True, scope="session")
def own_cache(request):
    """Tables go to pytest's cache folder, never to the user's, and are kept between runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYREASON_CACHE", str(request.config.cache.mkdir("tables")))
        yield


@pytest.fixture
def time_is_up(monkeypatch):
    """`time_is_up(condition)` stops the clock until that holds, and then puts it an hour forward and lets it run.

    A test of a time limit then gives the same result on a fast machine and a slow one.
    """

    def when(condition, module="pyreason.limits"):
        stopped, since = time.monotonic(), []

        def monotonic():
            if not since and condition():
                since.append(time.monotonic())
            return stopped + (3600 + time.monotonic() - since[0] if since else 0)

        monkeypatch.setattr(f"{module}.time", SimpleNamespace(monotonic=monotonic, sleep=time.sleep))

    return when


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process: cli("sheet", path, "--json", stdin="...")."""

    def run(*arguments, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working directory, and give its relative name."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write_file


@pytest.fixture
def kripke(write):
    """A log with 300 worlds: few enough to list."""
    return write("game.log", "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Rope, Axe\n")
