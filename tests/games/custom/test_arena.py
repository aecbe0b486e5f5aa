import shutil

import pyreason
from pyreason.engine.terms import show
from pyreason.games.custom.host import AnyMove
from pyreason.games.matches import match_of
from pyreason.play.host import Seeds
from tests.support import ROOT

MASTERMIND, HOT_AND_COLD = (str(ROOT / "asp" / "examples" / name) for name in ("mastermind.lp", "hot_and_cold.lp"))
MISSING_CARD, MINESWEEPER = (str(ROOT / "asp" / "examples" / name) for name in ("missing_card.lp", "minesweeper.lp"))
SMALL = "const pegs: 2\nconst colours: 4\n"


def test_every_seat_ends_with_the_one_true_code(tmp_path):
    played = match_of(MASTERMIND, ["adviser", "random"], 1, setup=SMALL).play(1)
    shutil.copy(MASTERMIND, tmp_path)
    for seat in (0, 1):
        (tmp_path / "game.log").write_text(played.log(seat))
        cells = pyreason.load(tmp_path / "game.log").sheet().to_dict()["cells"]
        proved = {f"holds({cell['place']},{cell['item']})" for cell in cells if cell["state"] == "yes"}
        assert proved == set(map(show, played.states[0].world()))


def test_the_cheapest_wins_where_costs_follow_the_log():
    rows = pyreason.simulate(HOT_AND_COLD, ["adviser", "random"], 2, 1, setup="const size: 3\n", workers=1)
    assert rows["solved"].all()
    assert (rows["cost"] >= 4 * rows["rounds"]).all()
    assert rows["won"].equals(rows["cost"] == rows.groupby("game")["cost"].transform("min"))


def test_an_answer_in_parts(tmp_path, cli):
    rules = """cell(1..2, on). { holds(1..2, on) }. move(look).
    answer(look, Lamp, lit) :- asked(look), holds(Lamp, on).
    answer(look, Lamp, dark) :- asked(look), cell(Lamp, on), not holds(Lamp, on)."""
    (tmp_path / "lamps.lp").write_text(rules)
    found = cli("arena", tmp_path / "lamps.lp", "--seats", "random", "--games", 4, "--json").json
    assert (found["mean_rounds"], found["seats"][0]["win_rate"]) == (1, 1)


def test_a_world_that_moves_with_the_log_is_refused(tmp_path, cli):
    rules = """cell(fox, 0..2). { start(0..2) } = 1. move(look). answer(look, Hole) :- holds(fox, Hole).
    holds(fox, (Start + N) \\ 3) :- start(Start), N = #count { Step : logged(Step, _, _) }."""
    (tmp_path / "fox.lp").write_text(rules)
    run = cli("arena", tmp_path / "fox.lp", "--seats", "random", "--games", 1)
    assert (run.status, "keep it in true_now/1" in run.err) == (2, True)


def test_games_go_the_same_way_whether_or_not_the_worlds_are_listed(monkeypatch):
    def stories(game, seats, setup):
        match = match_of(game, seats, setup=setup)
        host = type(match.host)(match.host.game, match.venue.players)
        states = [host.play(Seeds(0, deal), [AnyMove()] * len(match.entrants)) for deal in (1, 2)]
        return [(state.story(), state.log(0), state.rows()) for state in states]

    games = [
        (HOT_AND_COLD, "random", "const size: 4\n"),
        (MISSING_CARD, "random,random", "players: Ann, Bob\nconst hand: 2\n"),
        (MINESWEEPER, "random", "const columns: 4\nconst rows: 3\nconst mines: 1\n"),
    ]
    listed = [stories(*game) for game in games]
    monkeypatch.setattr("pyreason.play.host._Partition", lambda *_: None)  # the same deals, and each seat's own sheet
    assert [stories(*game) for game in games] == listed
