from shutil import copytree

import pytest

from tests.support import ROOT


@pytest.fixture
def game(tmp_path, monkeypatch):
    """The first line of a log, for an example's name or for rules."""
    monkeypatch.chdir(tmp_path)

    def line(rules):
        if "." not in rules:
            copytree(ROOT / "asp" / "examples", tmp_path, dirs_exist_ok=True)
            return f"game: {rules}.lp\n"
        (tmp_path / "game.lp").write_text(rules)
        return "game: game.lp\n"

    return line
