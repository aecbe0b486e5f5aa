import pytest

import pyreason


@pytest.fixture
def play(tmp_path):
    """A position in a game whose rules are given as text. They are left in `play.file`."""

    def position(rules, log=""):
        position.file.write_text(rules, "utf-8")
        (tmp_path / "game.log").write_text(f"game: game.lp\n{log}\n", "utf-8")
        return pyreason.load(tmp_path / "game.log")

    position.file = tmp_path / "game.lp"
    return position
