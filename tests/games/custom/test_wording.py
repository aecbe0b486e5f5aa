"""`wording/3` and `sheet_square/3`."""

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.games.reading import read_log
from pyreason.model.entries import Turn
from pyreason.views.charts import sheet_chart
from pyreason.views.sheet import drawing_of
from tests.support import ROOT

GAMES = ROOT / "asp" / "examples"
FIELD = "game: minesweeper.lp\nconst columns: 3\nconst rows: 2\nconst mines: 1\n"
COIN = "cell(coin, (h; t)). { holds(coin, (h; t)) } = 1. move(look; peek). answer(M, S) :- asked(M), holds(coin, S).\n"


@pytest.fixture(scope="module")
def battleships():
    return read_log("game: battleships.lp", folder=GAMES).game


@pytest.mark.parametrize("typed", ["B4: sunk 3", "b4:SUNK  3.", "B 4 : sunk3", "fire(2,4): sunk(3)", "B4: sunk(3)"])
def test_an_entry_is_read_in_words_or_in_terms(battleships, typed):
    assert battleships.read(typed) == Turn(("fire", 2, 4), ("sunk", 3))
    assert battleships.write(battleships.read(typed)) == "B4: sunk 3"


def test_an_answer_that_is_one_word_needs_no_wording(battleships):
    assert battleships.read("J10: Miss") == Turn(("fire", 10, 10), "miss")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("B11: miss", 'unknown move "B11"; the nearest are B1'), ("b11", "unknown move.*B1"), ("B4: sunk 6", "sunk 5")],
)
def test_a_slip_gets_the_nearest_phrases(battleships, typed, cause):
    with pytest.raises(pyreason.LogError, match=cause):
        battleships.read(typed)


def test_json_keeps_the_terms_and_people_get_the_words(cli, tmp_path):
    (tmp_path / "minesweeper.lp").write_text((GAMES / "minesweeper.lp").read_text())
    (log := tmp_path / "field.log").write_text(f"{FIELD}A1: 0\nB1: 1")
    assert cli("sheet", log, "--json").json["cells"][-1] == {
        "place": "(3,2)",
        "item": "mine",
        "state": "open",
        "p": 0.5,
    }
    assert cli("advise", log, "--json").json["moves"][0]["move"].startswith("open(")
    assert "open(" not in cli("advise", log).out
    assert "B2 does not hold mine" in cli("why", log, "b2", "mine").out
    lines = [line.split() for line in cli("sheet", log).out.splitlines()]
    assert lines[-4:-1] == [["A", "B", "C"], ["1", "0", "1", "50%"], ["2", "-", "-", "50%"]]
    assert ["50.0%", "C1:", "mine"] in lines


def test_the_board_as_data_and_as_a_chart():
    sheet = sheet_of(read_log(f"{FIELD}A1: 0", folder=GAMES))
    (board,) = drawing_of(sheet).grids
    assert (board.columns, board.rows) == ({1: "A", 2: "B", 3: "C"}, {1: "1", 2: "2"})
    corner = board.squares[1, 1]
    assert (corner.atom[1], corner.label, corner.kind) == (("", 1, 1), "0", "played")
    assert corner.mark.to_dict() == {"place": "A1", "item": "mine", "state": "no", "p": 0}
    assert sheet_chart(sheet).to_dict()["layer"][0]["encoding"]["x"]["scale"]["domain"] == ["A", "B", "C"]


def test_a_square_with_several_items_and_a_cell_off_the_board(play, cli):
    rules = (
        "cell((a; b; c), 1..2). { holds(P, 1..2) } = 1 :- cell(P, _). :- holds(a, 1). weight(w, 3, 1) :- holds(b, 1).\n"
    )
    play(rules + "sheet_square(a, 1, 1; b, 2, 2).")
    lines = [line.split() for line in cli("sheet", play.file.with_suffix(".log")).out.splitlines()]
    assert lines[-9:-4] == [["1", "2"], ["1", "2"], ["2", "1", "75%"], [], ["c"]]


def test_wording_stays_text(play, cli):
    play(
        COIN + 'wording(place, coin, "[red]\x1b[2J<b>"). sheet_square(coin, 1, 1). wording(column, 1, "[/x]\x1b").',
        "look: h",
    )
    shown = cli("sheet", play.file.with_suffix(".log")).out
    assert ("[red]" in shown, "[/x]" in shown, "\x1b" in shown) == (True, True, False)


def test_an_exported_page_words_its_solutions(play, cli):
    play(COIN + 'wording(place, coin, "the penny").', "look: h")
    page = cli("export", play.file.with_suffix(".log"), "--to", "html").out
    assert "Solved: the penny: h" in page


def test_a_move_that_is_worded_as_a_keyword_is_written_as_its_term(play):
    play(COIN + 'wording(move, look, "given").')
    game = read_log("game: game.lp", folder=play.file.parent).game
    assert game.write(Turn("look", "h")) == "look: h"


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ('wording(move, (look; peek), "see").', "could not tell them apart"),
        ('wording(move, look, "look: now").', "a log could not hold that"),
        ('wording(answer, h, "#1").', "a log could not hold that"),
        ('wording(answer, h, " ").', "a log could not hold that"),
    ],
)
def test_wording_that_could_not_be_read_back_is_refused(play, added, cause):
    with pytest.raises(pyreason.LogError, match=cause):
        play(COIN + added, "look: h")
