import pytest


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
