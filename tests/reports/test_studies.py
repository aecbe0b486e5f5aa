"""The shipped notebooks' own analysis, on inputs whose answers are known."""

from collections import Counter
from math import log2

import numpy as np
import pandas as pd
import pytest

from pyreason import LogError, simulate
from pyreason.arena.statistics import Estimate
from pyreason.reports import kit
from tests.support import EXAMPLES, ROOT

HEADER = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Axe, Rope\n"
SOLVED = f"""{HEADER}\
Ann suggests Green, Axe: Bob passes
Bob has Mustard, Dagger
Cat has Plum, Pipe, Wrench
Ann suggests Green, Revolver: Bob shows Revolver
Bob suggests Green, Axe: Cat passes
"""
HOT_AND_COLD = ROOT / "asp" / "examples" / "hot_and_cold.lp"


def test_an_interval_shows_which_side_of_zero_it_ends_on():
    assert kit.interval(Estimate(0.0003, -0.0002, 0.0008, 9)) == "+0.03 points (95% interval -0.02 to +0.08)"
    assert kit.interval(Estimate(0.031, 0.012, 0.05, 9)) == "+3.1 points (95% interval +1.2 to +5.0)"


def test_wins_with_gaps_among_them_have_the_interval_of_wins():
    whole = pd.DataFrame({"deal": [1, 2, 3], "won": True})
    gapped = pd.concat([whole, pd.DataFrame({"deal": [4], "won": [None]})])
    assert kit.estimate(gapped) == pytest.approx((1, 0.4385, 1, 3), abs=1e-4)
    assert kit.difference(gapped, gapped) == kit.difference(whole, whole)


def test_games_and_seats_count_from_one():
    table = kit.Table(ROOT / "asp/examples/mastermind.lp")
    game = table.replay(["random"])
    assert simulate(table.game, ["random"], 1, workers=1).to_dict("records") == game.rows
    for wrong in (lambda: table.replay(["random"], 0), lambda: game.log(0), lambda: game.view(2)):
        with pytest.raises(LogError, match="a whole number"):
            wrong()


@pytest.mark.parametrize("how", [{"setup": "game: clue\nplayers: A, B, C, D"}, {"header": {"players": list("ABCD")}}])
def test_the_usual_seats_fill_the_table(how):
    table = kit.Table("clue", **how)
    assert "players: A, B, C, D" in table.replay(table.usual_seats()).log()


def test_a_lead_within_chance_is_called_so():
    played = [(name, deal, deal < wins) for name, wins in {"c": 10, "a": 31, "b": 30}.items() for deal in range(100)]
    ranked = kit.ranking(pd.DataFrame(played, columns=["strategy", "deal", "won"]))
    assert ranked[["strategy", "behind"]].to_numpy().tolist() == [["a", False], ["b", False], ["c", True]]


@pytest.mark.parametrize(("gain", "loss"), [(0.1, 0.1), (0.2, 0.05), (0.01, 0)])
def test_paired_intervals_cover_the_truth_19_times_in_20(gain, loss):
    random, deals, covered = np.random.default_rng(1), np.arange(600), []
    for luck in random.random((200, len(deals))):
        after, before = (pd.DataFrame({"deal": deals, "won": won}) for won in (luck < gain, luck > 1 - loss))
        covered.append(not kit.difference(after, before).excludes(gain - loss))
    assert 0.9 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("edit", ["unused(Player) :- player(Player).", ":- holds(ann, Card), holds(bob, Card)."])
def test_an_edit_that_changes_nothing_makes_no_difference(study, write, edit):
    run = study("rule-edit", rules=[write("edit.lp", edit)], games=40)
    assert "no difference at all" in run.said
    assert "The games are paired" in run.said
    assert f"+{edit}" in run.printed


def test_a_planted_edit_is_found(study, write):
    edit = "losing(suggest(ann, Cards)) :- asked(suggest(ann, Cards))."
    run = study("rule-edit", rules=[write("edit.lp", edit)], games=40)
    ann = run.found[run.found["measure"] == "won"].iloc[0]
    assert (ann["after"], ann["unclear"], run.paired) == (0, False, True)
    assert ann["mean"] == pytest.approx(-ann["before"])
    assert "In Kripke Clue, the edit in *edit.lp* changes the wins" in run.said


def test_other_deals_are_not_called_paired(study, write):
    assert "not paired" in study("rule-edit", rules=[write("edit.lp", ":- holds(envelope, axe).")], games=4).said


def test_an_edit_of_a_users_game(study, write):
    dearer = write("dearer.lp", HOT_AND_COLD.read_text().replace("4 + |X", "5 + |X"))
    run = study("rule-edit", game=str(HOT_AND_COLD), edited=dearer, strategies=["random"], games=3)
    assert run.found.set_index("measure")["mean"]["cost"] == pytest.approx(run.was["rounds"].mean())


def test_another_game_needs_an_edit(study):
    with pytest.raises(LogError, match="name the edit"):
        study("rule-edit", game="clue")


def test_a_sweep_of_the_players(study):
    run = study("sweep", game="kripke-clue", header="players", values=["3", "2"], games=6)
    assert run.rows.groupby("value")["seat"].max().to_dict() == {"2": 2, "3": 3}
    assert "not paired" in run.said


def test_a_sweep_of_a_constant(study):
    run = study("sweep", game=str(HOT_AND_COLD), const="size", values=["1", "3"], strategies=["random"], games=4)
    rounds = run.rows.groupby("value")["rounds"].max()
    assert rounds["1"] == 0 < rounds["3"]


def test_a_review_finds_when_the_secret_was_known_and_the_wasted_move(study, write):
    run = study("game-review", log=write("game.log", SOLVED))
    assert run.timeline["solutions"].tolist() == [15, 15, 8, 2, 1, 1]
    assert run.timeline["bits"][0] == pytest.approx(log2(15))
    assert "after entry 4 of 5:** Scarlett, Candlestick" in run.said
    assert run.lead.endswith("has led since entry 4.")
    wasted, last = run.moves.to_dict("records")
    assert (wasted["entry"], last["entry"]) == (1, 4)
    assert wasted["score"] < wasted["best score"]
    assert last["score"] == pytest.approx(last["best score"])


@pytest.mark.parametrize(
    ("entries", "said"),
    [("", "cannot be known yet"), ("Bob has Plum\ngiven: holds(bob, pipe)\nCat has Plum\n", "(lines 5, 7)")],
)
def test_a_review_of_no_entries_or_a_clash(study, write, entries, said):
    assert said in study("game-review", log=write("game.log", HEADER + entries)).said


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["generalized-clue", "ultimate-detective", "planet-x", "werewolf", "../asp/examples/mastermind"]
)
def test_every_kind_of_game_has_a_review(study, name):
    run = study("game-review", log=str(EXAMPLES / f"{name}.log"))
    assert (run.refusals, len(run.timeline)) == ([], len(run.entries) + 1)


@pytest.mark.slow
def test_the_tournament_has_its_grid_and_every_entrant_in_every_seat(study):
    run = study("generalized-clue", games=14)
    assert Counter(players for players, _, _ in run.grid) == {2: 20, 3: 20, 5: 20, 7: 18, 9: 16, 10: 1}
    for _, deal in run.tournament.groupby("deal"):
        assert len(set(zip(deal["entrant"], deal["seat"], strict=True))) == len(deal) == deal["players"].iloc[0] ** 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "published"), [({}, True), ({"players": 4}, False), ({"hands": ["4", "3", "2"]}, False)]
)
def test_published_figures_are_only_for_the_published_game(study, setup, published):
    run = study("kripke-strategies", games=30, strategies=["unknown", "one-own"], **setup)
    assert ("wins, published" in run.summary) == published == (run.dots["source"].nunique() == 2)
