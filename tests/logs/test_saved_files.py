"""A log as editors save it, and logs past the stated limits."""

import pytest

import pyreason
from pyreason.logs.decoding import decode

LOG = """game: clue
players: Zoë, Bob, O'Neil
me: Zoë
my cards: Plum, Green, Rope, Pipe, Hall, Study

Zoë suggests White, Dagger, Lounge: O'Neil shows Lounge  # a comment
Bob suggests White, Rope, Kitchen: O'Neil shows
"""
SAVED = {
    "Notepad": ("\ufeff" + LOG.replace("\n", "\r\n")).encode(),
    "UTF-16": LOG.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": b"\xfe\xff" + LOG.encode("utf-16-be"),
    "UTF-16 without a mark": LOG.encode("utf-16-le"),
    "Windows-1252": LOG.replace("'", "’").encode("cp1252"),
    "UTF-32": LOG.encode("utf-32"),
    "UTF-16 BE without a mark": LOG.encode("utf-16-be"),
    "old Mac": LOG.replace("\n", "\r").encode(),
    "decomposed accents": LOG.replace("ë", "e\u0308").encode(),
    "a phone": "\n".join(f"{line[:1].upper()}{line[1:]}. " if line else "" for line in LOG.split("\n")).encode(),
    "a word processor": LOG.replace(" ", "\u00a0").replace("\n", "\u200b\u2028").replace("'", "’").encode(),
    "a title": f"Friday night: the rematch\n==========\n\n{LOG}".encode(),
    "a title like a key": f"Game: Friday\n{LOG}".encode(),
    "header in another order": LOG.replace("game: clue\n", "").replace("me: Zoë", "GAME : Clue\nme: zoë").encode(),
    "no last line end": LOG.rstrip().encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_result_as_a_clean_file(way, tmp_path, cli):
    (tmp_path / "game.log").write_bytes(SAVED[way])
    clean = pyreason.loads(LOG).sheet().to_dict()
    assert pyreason.load(tmp_path / "game.log").sheet().to_dict() == clean
    assert cli("sheet", "-", "--json", stdin=SAVED[way]).json == clean


NAMES = {
    "cp1252": "Íñigo Søren José François Müller Åsa Þór Núñez O’Neil Ægir Éloïse João Œdipe Ðóra Øystein",
    "cp1251": "Аня Юля Тимофей Мария Наталья",
    "utf-8": "李雷 Аня Søren",
    "utf-16-le": "李雷 Аня Søren",
}


@pytest.mark.parametrize(("encoding", "name"), [(key, name) for key, names in NAMES.items() for name in names.split()])
def test_a_name_keeps_its_letters(encoding, name):
    for text in (LOG.replace("Zoë", name), f"{name} has Rope\n"):
        assert decode(text.encode(encoding), "game.log") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"PK\x03\x04word/", "plain text"), (b"{\\rtf1 game", "plain text"), (b"game: clue\n\x81\x98\xff", "line 2")],
)
def test_what_is_not_text(data, cause, cli):
    run = cli("sheet", "-", stdin=data)
    assert run.status == 2
    assert cause in run.err


OVER = {
    "2 MB": LOG + "# padding\n" * 210_000,
    "10,000 entries": LOG + "Bob lacks Rope\n" * 9_999,
    "4,000 characters": LOG + "Bob lacks Rope" + " " * 4_000,
    "12 players": "game: clue\nplayers: " + ", ".join(f"P{seat}" for seat in range(13)),
    "200 cards": "game: generalized-clue\nplayers: Ann, Bob\nhands: 999999999\nhidden: 1",
}


@pytest.mark.parametrize("limit", OVER)
def test_a_limit_is_named(limit, cli):
    run = cli("sheet", "-", stdin=OVER[limit])
    assert (run.status, run.out) == (3, "")
    assert f"limit of {limit}" in run.err


def test_a_file_in_two_encodings_is_refused_at_the_line_that_differs(cli):
    run = cli("sheet", "-", stdin=LOG[:40].encode("cp1252") + LOG[40:].encode())
    assert (run.status, "line 3" in run.err) == (2, True)


def test_added_lines_are_numbered_on_and_leave_the_old_position():
    position = pyreason.loads(LOG)
    with pytest.raises(pyreason.LogError) as caught:
        position.add("Bob lacks Lounge").add("# nothing\nBob has Rpoe")
    assert caught.value.line == 10
    assert position.add("Bob has Lounge").sheet().to_dict()["conflict"] == [6, 8]
    assert position.sheet().consistent
