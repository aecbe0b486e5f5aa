from contextlib import suppress
from itertools import islice

import pandas as pd
import pytest

import pyreason
from pyreason import cache
from pyreason.arena.match import Match
from pyreason.arena.workers import playing
from pyreason.files import cache_folder
from pyreason.games.matches import match_of
from pyreason.games.rule_files import RuleOptions
from pyreason.reports import kit

SEATS = ["unknown", "random", "one-own"]


def simulate(games=40, seed=3, seats=SEATS, **options):
    return pyreason.simulate("kripke-clue", seats, games, seed, **{"workers": 1} | options)


def test_a_row_a_seat_and_game():
    rows = simulate(5)
    assert list(rows.columns[:7]) == ["game", "deal", "seat", "entrant", "strategy", "won", "rounds"]
    assert rows["strategy"].tolist() == SEATS * 5
    assert rows.groupby("game")["won"].sum().tolist() == [1] * 5


def test_a_seed_decides_the_rows_and_a_short_run_begins_a_long_one():
    assert simulate(10).equals(simulate(40).head(30))
    assert not simulate(10).equals(simulate(10, seed=4))


def test_deals_do_not_depend_on_the_strategies():
    one, other = match_of("kripke-clue", SEATS, 3), match_of("kripke-clue", ["reasoning"] * 3, 3)
    assert one.play(7).state.world() == other.play(7).state.world() != one.play(8).state.world()


def test_rotation_plays_each_deal_from_every_seat():
    rows = simulate(6, rotate=True)
    first = rows[rows["entrant"] == 1]
    assert first[["deal", "seat"]].to_numpy().tolist() == [[deal, seat] for deal in (1, 2) for seat in (1, 2, 3)]
    assert set(first["strategy"]) == {"unknown"}
    match = match_of("kripke-clue", SEATS, 3, rotate=True)
    assert match.play(1).state.world() == match.play(3).state.world() != match.play(4).state.world()


def local_strategy():
    class Last(pyreason.Strategy):
        def move(self, view):
            return view.random.choice(view.suggestions[-20:])

    return Last


def test_workers_change_nothing():
    seats = [local_strategy(), "random", "unknown"]
    pd.testing.assert_frame_equal(simulate(seats=seats, workers=2), simulate(seats=seats))


MARKING = """
import os, pathlib, pyreason

class Marking(pyreason.Strategy):
    def move(self, view):
        pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
        return view.random.choice(view.suggestions)
"""


@pytest.mark.slow
def test_a_dask_cluster_plays_the_games_and_changes_nothing(tmp_path):
    (tmp_path / "marking.py").write_text(MARKING)
    seats = [f"{tmp_path / 'marking.py'}:Marking", "random", "unknown"]
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**settings, worker_dashboard_address="127.0.0.1:0") as cluster:
        rows = simulate(20, seats=seats, scheduler=cluster.scheduler_address, workers=None)
        assert (tmp_path / f"{cluster.workers[0].pid}.pid").exists()
    pd.testing.assert_frame_equal(rows, simulate(20, seats=seats))


@pytest.fixture
def played(monkeypatch, tmp_path):
    """The numbers of the games that are really played, under a fresh cache."""
    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path))
    numbers, rows = [], Match.rows
    monkeypatch.setattr(Match, "rows", lambda match, games: numbers.extend(games) or rows(match, games))
    return numbers


def run(match, games):
    with playing([match.series(games)], workers=1) as batches:
        return [row for _, rows in batches for row in rows]


def interrupted(match, games, played):
    """Stop a run after three batches, and give the last game that it finished."""
    with suppress(KeyboardInterrupt), playing([match.series(games)], workers=1) as batches:
        list(islice(batches, 3))
        raise KeyboardInterrupt
    last = played[-1]
    played.clear()
    return last


def test_a_run_goes_on_after_an_interrupt(played):
    match = match_of("kripke-clue", SEATS, 3)
    assert interrupted(match, 200, played) == 6
    resumed = run(match, 200)
    assert played == list(range(7, 201))
    assert resumed == match.rows(range(1, 201))
    assert not list(cache_folder().glob("kept/games-*"))


def test_equal_seats_play_each_rotated_deal_once(monkeypatch):
    match, numbers, play = match_of("kripke-clue", ["unknown"] * 3, 3, rotate=True), [], Match.play
    every = [row for game in range(2, 8) for row in match.rows_of(game, match.play(game))]
    monkeypatch.setattr(Match, "play", lambda match, game, host: numbers.append(game) or play(match, game, host))
    assert (match.rows(range(2, 8)), numbers) == (every, [1, 4, 7])


def test_an_experiment_does_not_play_its_finished_matches_again(played, monkeypatch):
    table, trials = kit.Table("kripke-clue", 1), [kit.Trial(SEATS, 4, stream=stream) for stream in (0, 1)]
    rows = Match.rows

    def stopping(match, games):
        if match.seed != 1:
            raise KeyboardInterrupt
        return rows(match, games)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Match, "rows", stopping)
        table.play(trials)
    played.clear()
    rows = table.play(trials)
    assert played == [1, 2, 3, 4]
    assert not list(cache_folder().glob("kept/games-*"))
    assert rows.head(12).equals(simulate(4, 1))
    assert rows["deal"].unique().tolist() == [1, 2, 3, 4, 5, 6, 7, 8]


def test_a_shorter_run_leaves_a_longer_ones_rows(played):
    match = match_of("kripke-clue", SEATS, 3)
    last = interrupted(match, 200, played)
    assert len(run(match, 3)) == 9
    played.clear()
    run(match, 200)
    assert played[0] == last + 1


@pytest.mark.parametrize("damage", ["truncate", "another batch"])
def test_stored_rows_that_cannot_be_trusted_are_played_again(played, damage):
    match = match_of("kripke-clue", SEATS, 3)
    interrupted(match, 4, played)
    first, file = (cache._entry(("games", match.series(4).digest, range(game, game + 1)))[0] for game in (1, 2))
    file.write_bytes(file.read_bytes()[:-50] if damage == "truncate" else first.read_bytes())
    run(match, 4)
    assert played == [2, 4]


def test_other_rules_seeds_or_seats_share_no_stored_rows(tmp_path):
    (tmp_path / "rule.lp").write_text(":- holds(envelope, axe).")
    rules = RuleOptions.of(tmp_path / "rule.lp", None)
    matches = [
        match_of("kripke-clue", SEATS, 3),
        match_of("kripke-clue", SEATS, 4),
        match_of("kripke-clue", SEATS, 3, rotate=True),
        match_of("kripke-clue", SEATS, 3, options=rules),
        match_of("kripke-clue", SEATS, 3, setup="hands: 4, 3, 2\n"),
        match_of("kripke-clue", ["unknown:show=random", *SEATS[1:]], 3),
    ]
    assert len({match.series(1).digest for match in matches}) == len(matches)
    assert match_of("kripke-clue", [local_strategy()] * 3).series(1).digest is None


def test_a_cache_that_cannot_be_written_costs_nothing(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path / "file"))
    assert len(simulate(20)) == 60


@pytest.mark.parametrize("bad", [{"games": 0}, {"games": 2.5}, {"seed": "x"}, {"workers": 0}, {"seats": []}])
def test_bad_arguments(bad):
    with pytest.raises(pyreason.LogError, match=next(iter(bad)).removesuffix("s")):
        simulate(**bad)
