import csv
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyreason
from pyreason.games.matches import match_of
from tests.support import EXAMPLES

MINE = """
import pyreason

class Mine(pyreason.Strategy):
    def __init__(self, offset=0):
        self.offset = offset

    def move(self, view):
        return {move}
"""


@pytest.fixture
def arena(cli):
    return lambda seats, *more, game="kripke-clue": cli("arena", game, "--seats", seats, "--games", 6, *more)


@pytest.fixture
def mine(tmp_path):
    def write(move="view.random.choice(view.suggestions[self.offset :])", name="mine.py"):
        (tmp_path / name).write_text(MINE.format(move=move))
        return f"{tmp_path / name}:Mine"

    return write


def test_json(arena):
    found = arena("unknown,random,random", "--seed", 1, "--json").json
    rows = pyreason.simulate("kripke-clue", "unknown,random,random", 6, 1)
    assert (found["games"], found["mean_rounds"]) == (6, pytest.approx(rows["rounds"].mean()))
    assert [seat["win_rate"] for seat in found["seats"]] == rows.groupby("seat")["won"].mean().tolist()
    assert all(seat["ci"][0] <= seat["win_rate"] <= seat["ci"][1] for seat in found["seats"])


def test_a_strategy_from_a_file_takes_parameters(arena, mine):
    assert arena(f"{mine()}:offset=3,random,random", "--json").json["seats"][0]["strategy"] == "mine.py:Mine:offset=3"
    log = arena(f"{mine()}:offset=27,random,random", "--log", 1).out
    assert {line.partition(":")[0] for line in log.splitlines() if "Ann sugg" in line} == {"Ann suggests Scarlett, Axe"}


def test_two_files_of_one_name_are_two_strategies(arena, mine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").mkdir()
    mine(), mine(name="old/mine.py")
    seats = arena("./mine.py:Mine,old/mine.py:Mine", "--json").json["seats"]
    assert [seat["strategy"] for seat in seats] == ["mine.py:Mine", "old/mine.py:Mine"]


def test_what_a_strategy_prints_stays_out_of_the_result(arena, mine):
    found = arena(f"{mine('print(123) or view.suggestions[0]')},random,random", "--json")
    assert (found.json["games"], "123" in found.err) == (6, True)


def test_games_that_nobody_won_are_counted(arena):
    assert "Nobody won 6 games." in arena("unknown:accuse=false,unknown:accuse=false").out
    assert "Nobody" not in arena("unknown,unknown").out


def test_a_story_explains_only_the_moves_of_a_rule_file_that_was_named(arena):
    assert "Why:" not in arena("unknown,random,random", "--story", 1).out
    why = arena("unknown,clue/strategies/unknown.lp,random", "--story", 1).out.partition("Why:")[2]
    assert {line.partition("'s move")[0] for line in why.strip().splitlines()} == {"Bob"}


@pytest.mark.parametrize("name", ["mine.lp4", "mine.asp", "mine.CLINGO"])
def test_a_strategy_may_have_any_suffix_of_a_rule_file(arena, write, name):
    seat = write(name, (EXAMPLES.parent / "asp/clue/strategies/random.lp").read_text("utf-8"))
    assert "Why:" in arena(f"{seat},random,random", "--story", 1).out


def test_a_path_may_have_a_colon(arena, mine, tmp_path):
    (tmp_path / "12:30").mkdir()
    seats = arena(f"{mine(name='12:30/mine.py')}:offset=3,random,random", "--json").json["seats"]
    assert seats[0]["strategy"] == "mine.py:Mine:offset=3"


def test_rows_as_csv(arena, tmp_path):
    arena("unknown,random,random", "--rows", tmp_path / "rows.csv")
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert (len(rows), rows[0]["strategy"], rows[0]["format"]) == (18, "unknown", "1")


def test_a_failed_run_leaves_the_old_rows(arena, mine, tmp_path):
    (tmp_path / "rows.csv").write_text("old")
    assert arena(f"{mine('1 / 0')},random,random", "--rows", tmp_path / "rows.csv").status == 2
    assert (tmp_path / "rows.csv").read_text() == "old"


def test_a_setup_gives_the_table_but_not_my_hand(arena, tmp_path):
    text = (EXAMPLES / "kripke-clue.log").read_text().replace("Bob", "[bold]Zoë").replace("3, 3, 3", "3, 4, 2")
    (tmp_path / "setup.log").write_text(text, encoding="utf-16")
    options = ("unknown,random,random", "--setup", tmp_path / "setup.log")
    assert "[bold]Zoë" in arena(*options).out
    log = arena(*options, "--log", 2, "--as", 2).out
    assert "me: [bold]Zoë" in log
    assert pyreason.loads(log).sheet().consistent
    assert len({arena(*options, "--story", game).out.splitlines()[0] for game in (1, 2, 3)}) == 3


@pytest.mark.parametrize(
    ("seats", "more", "cause"),
    [
        ("unknwn,random,random", (), "not-own, one-own, unknown"),
        ("unknown,,random", (), "a seat is empty"),
        ("unknown", (), "takes 2 to 6 players"),
        ("unknown:sho=random,random,random", (), "it takes show, keys and accuse"),
        ("unknown:show=twice,random,random", (), "again or random"),
        ("unknown:show,random,random", (), "NAME:KEY=VALUE"),
        ("missing.py:X,random,random", (), "missing.py"),
        ("missing.py,random,random", (), "name the class too"),
        ("random,random", ("--setup", EXAMPLES / "kripke-clue.log"), "it has 3, not 2"),
        ("random,random,random", ("--setup", EXAMPLES / "ultimate-detective.log"), "not of kripke-clue"),
        ("random,random,random", ("--log", 1, "--as", "Bobb"), "Bob"),
        ("random,random,random", ("--as", "Bob"), "--log"),
        (
            "random,random,random",
            ("--rows", "nowhere/rows.csv"),
            "nowhere/rows.csv: there is no such folder as nowhere",
        ),
        ("random,random,random", ("--scheduler", "nonsense://"), "no Dask scheduler"),
    ],
)
def test_bad_input_names_its_cause(arena, seats, more, cause):
    found = arena(seats, *more)
    assert (found.status, found.out) == (2, "")
    assert cause in found.err


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("1 / 0", "mine.py, line 9: ZeroDivisionError"),
        ("view.places('Nonsense')", 'mine.py, line 9: LogError: unknown card "Nonsense"'),
        ("view.odds('Envelop', 'Rope')", 'unknown place "Envelop"; the nearest is envelope'),
        ("view.odds('envelope', 'Rop')", 'unknown card "Rop"'),
        ("view.categories.clear()", "mine.py, line 9: AttributeError"),
        ("view.suggestions[0]\n    def accuse(self): pass", "mine.py: Mine.accuse() takes 1"),
        ("(", "mine.py, line 9"),
        ("None", "Mine, suggests None"),
        ("'Plum'", "suggests 'Plum', which is not one of view.suggestions"),
        ("('Plum', 'Green')", "not one of view.suggestions"),
        ("__import__('sys').exit()", "mine.py, line 9: SystemExit"),
    ],
)
def test_a_faulty_strategy_is_named(arena, mine, move, cause):
    found = arena(f"{mine(move)},random,random")
    assert found.status == 2
    assert cause in found.err


@given(st.text("unknow:show=randm1.- é\0", max_size=30))
def test_any_seat_is_a_strategy_or_refused(text):
    with suppress(pyreason.LogError):
        assert match_of("kripke-clue", [text, "random", "random"]).entrants[0].make()
