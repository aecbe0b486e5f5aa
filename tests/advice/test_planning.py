"""The general adviser on whole games, as they are shipped and as they might be written."""

from math import log2

import numpy as np
import pytest

import pyreason
from benchmarks.general_play import mean_over_all_secrets
from pyreason.advice.catalogue import Catalogue, legal_moves
from pyreason.advice.lifting import lifted
from pyreason.advice.outlook import Forecast, Outlook
from pyreason.games.reading import read_log
from tests.advice import rewritten
from tests.support import ROOT

GAMES = ROOT / "asp" / "examples"
SMALL_MASTERMIND = "const pegs: 3\nconst colours: 4\n"


def moves(text, **options):
    return pyreason.loads(text).advise(**options).to_dict()["moves"]


def test_the_expected_cost_is_what_the_arena_takes(game, tmp_path):
    (setup := tmp_path / "setup.log").write_text(text := game("mastermind_to_win") + "const pegs: 2\nconst colours: 3")
    best = moves(text)[0]
    assert (best["expected_cost"], best["p_success"], best["exact"]) == (pytest.approx(21 / 9), 1, True)
    assert "2.33 moves on average to win, this one included (exact)" in best["reason"]
    rows = pyreason.simulate("mastermind_to_win.lp", ["adviser"], 60, setup=setup, workers=1)
    assert rows["cost"].mean() == pytest.approx(21 / 9, abs=0.25)


@pytest.mark.parametrize(
    ("shipped", "header", "rules"),
    [
        ("mastermind_to_win", SMALL_MASTERMIND, rewritten.MASTERMIND),
        ("bulls_and_cows", "const highest: 4", rewritten.BULLS_AND_COWS),
    ],
    ids=["mastermind", "bulls and cows"],
)
def test_a_game_of_guesses_is_played_as_well_however_it_is_written(game, shipped, header, rules):
    means = [mean_over_all_secrets(read_log(text)) for text in (game(shipped) + header, game(rules))]
    assert means[0] == pytest.approx(means[1])


def test_the_first_move_does_not_depend_on_how_many_are_listed(game):
    text = game("mastermind_to_win") + SMALL_MASTERMIND
    listed = moves(text, top=99)
    assert moves(text, top=1) == listed[:1]
    assert len({move["move"] for move in listed}) == 64
    assert "expected_cost" not in moves(text, effort=0)[0]


@pytest.mark.parametrize("effort", [-1, 6, 1.5, True, "2"])
def test_an_effort_out_of_range_is_refused(game, effort):
    with pytest.raises(pyreason.LogError, match="effort is a whole number from 0 to 5"):
        moves(game("cave"), effort=effort)


def test_a_dear_question_is_worth_it_only_if_guessing_costs_more(game):
    rules = """cell(1..4, coin). { holds(1..4, coin) } = 1. move(buy; open(1..4)). cost(buy, price).
        answer(buy, B) :- asked(buy), holds(B, coin). winning(open(B)) :- asked(open(B)), holds(B, coin).
        #const price = 1."""
    cheap, dear = (moves(game(rules) + f"const price: {price}")[0] for price in (1, 2))
    assert [(each["move"], each["expected_cost"]) for each in (cheap, dear)] == [("buy", 2), ("open(1)", 2.5)]


def test_no_plan_is_made_of_moves_that_cannot_win_yet(game):
    rules = """cell(1..4, coin). { holds(1..4, coin) } = 1. move(look(1..3)). cost(look(2), 2).
        answer(look(N), yes) :- asked(look(N)), holds(1..N, coin).
        move(open(B)) :- holds(B, coin). winning(open(B)) :- asked(open(B)), holds(B, coin)."""
    assert "expected_cost" not in moves(game(rules))[0]
    known = moves(game(rules) + "look(1): yes")[0]
    assert (known["move"], known["expected_cost"]) == ("open(1)", 1)


def test_ships_are_shot_at_for_hits_and_not_for_bits(game):
    text = game(rewritten.BATTLESHIPS) + "bomb(3,3): boom\nbomb(3,2): splash\nbomb(3,4): splash\nbomb(2,3): boom\n"
    position = pyreason.loads(text + "bomb(4,3): splash")
    best = position.advise().to_dict()["moves"][0]
    assert (best["move"], best["p_progress"]) == ("bomb(1,3)", pytest.approx(1))
    assert best["score"] == pytest.approx(0)


@pytest.mark.slow
def test_no_move_tells_more_than_its_answers_can_carry(game):
    misses = "".join(f"{square}: miss\n" for square in ["A1", "B2", "C3", "D4", "G7", "H8", "I9", "J10", "A5", "B6"])
    position = pyreason.loads(game("battleships") + misses + "C7: miss\nD8: miss\nE9: miss\nF3: hit")
    best = position.advise(effort=0).to_dict()["moves"][0]
    assert 0.9 < best["score"] <= sum(-each["p"] * log2(each["p"]) for each in best["answers"]) + 1e-9
    assert best["error"] > 0
    likeliest = max(cell["p"] for cell in position.sheet().to_dict()["cells"] if cell["state"] == "open")
    assert position.advise().to_dict()["moves"][0]["p_progress"] == pytest.approx(likeliest, abs=0.02)


def test_a_sampled_score_is_within_its_error(game):
    rules = """cell(1..12, on). { holds(1..12, on) }. secret(N) :- holds(N, on), N <= 2. move(count(1..12)).
        answer(count(Last), N) :- asked(count(Last)), N = #count { At : holds(At, on), At <= Last }."""
    log, counts = read_log(game(rules)), [("count", last) for last in range(1, 13)]
    catalogue = Catalogue(log.game.setup.ground(("asked", move) for move in counts), counts)
    exact = Outlook(catalogue, log.knowledge.columns(4096))
    shares = []
    for seed in range(20):
        sample = Outlook(catalogue, log.knowledge.draw(1000, seed))
        errors = np.abs(sample.measure(range(12)) - exact.measure(range(12)))
        shares += list(errors / sample.errors(range(12), Forecast.information))
    assert np.mean(np.array(shares) > 1) <= 0.02
    assert np.mean(shares) > 0.1


@pytest.mark.parametrize("effort", [0, 2])
def test_a_field_is_cleared_without_opening_a_square_twice(game, tmp_path, effort):
    game(rewritten.MINESWEEPER)
    rows = pyreason.simulate(str(tmp_path / "game.lp"), [f"adviser:effort={effort}"], 3, seed=2, workers=1)
    assert rows["solved"].any()
    assert set(rows[rows["solved"]]["cost"]) == {13}


def test_a_forced_guess_is_planned_alike_however_the_field_is_written(game):
    shipped = moves(game("minesweeper") + "const columns: 4\nconst rows: 4\nconst mines: 2\nA1: 1")[0]
    other = moves(game(rewritten.MINESWEEPER) + "const bombs: 2\nprobe(1,1): count(1)")[0]
    assert shipped["p_success"] == pytest.approx(other["p_success"])
    assert 0.5 < shipped["p_success"] <= 1 - shipped["p_lose"] < 1


def test_of_equal_risks_the_one_that_may_open_the_field_comes_first(game):
    best = moves(game("minesweeper") + "A1: 1")[0]
    assert best["p_lose"] == pytest.approx(9 / 77)
    assert best["move"] in {"open(1,9)", "open(9,1)", "open(9,9)", "open(1,3)", "open(3,1)"}
    assert 0.8 < best["p_two_safe"] < 1 - best["p_lose"]


FEW_GUESSES = """cell(1..2, 1..3). { holds(P, 1..3) } = 1 :- P = 1..2. move(guess(1..3, 1..3)).
    puts(G, 1, A; G, 2, B) :- asked(G), G = guess(A, B). hit(G, P) :- puts(G, P, D), holds(P, D).
    answer(G, N) :- asked(G), N = #count { P : hit(G, P) }."""


@pytest.mark.parametrize(
    ("rules", "is_lifted"),
    [
        (rewritten.MASTERMIND, True),
        (rewritten.BULLS_AND_COWS, True),
        (FEW_GUESSES + "winning(G) :- answer(G, 2). losing(G) :- puts(G, 1, D), puts(G, 2, D).", True),
        (FEW_GUESSES + "chance(G, blank, 2) :- puts(G, 1, 1). chance(G, P, 1) :- hit(G, P).", True),
        (FEW_GUESSES + "losing(guess(1, B)) :- hit(guess(1, B), 1).", False),
        (FEW_GUESSES + "losing(G) :- hit(G, 1), G != guess(1, 1).", False),
        (FEW_GUESSES + "losing(G) :- asked(G), hit(H, 1), puts(H, 2, 3).", False),
        (FEW_GUESSES + "losing(G; guess(1, 1)) :- hit(G, 1).", False),
        (FEW_GUESSES + "{ answer(G, lie) } :- asked(G).", False),
        (FEW_GUESSES + "answer(G, N - 1) :- answer(G, N), N > 0.", False),
        (FEW_GUESSES + "winning(G) :- puts(G, 1, A), puts(G, 2, B), holds(1, C), holds(2, D), A + B < C + D.", True),
    ],
)
def test_a_lifted_catalogue_equals_the_one_that_grounds_every_move(game, rules, is_lifted):
    log = read_log(game(rules))
    worlds = log.knowledge.columns(1000)
    legal = list(legal_moves(log.program, worlds))

    def meaning(catalogue):
        outlook = Outlook(catalogue, worlds)
        forecast = outlook.forecast(range(len(legal)))
        answers = [(move, *forecast.answer(at)) for at, move in enumerate(forecast.moves)]
        return dict(zip(answers, forecast.joint.T.round(9).tolist(), strict=True)), outlook.endings.tolist()

    catalogue = lifted(log.game.setup, legal, ())
    assert (catalogue is not None) == is_lifted
    if catalogue:
        assert meaning(catalogue) == meaning(Catalogue(log.game.setup.ground(("asked", each) for each in legal), legal))


@pytest.mark.parametrize(
    "answers", ["", "puts(M, 1, N) :- asked(M), M = say(N), N < 2. answer(M, X) :- puts(M, 2, X), holds(1, X)."]
)
def test_thousands_of_moves_without_an_answer_are_refused_like_a_few(game, answers):
    with pytest.raises(pyreason.LogError, match="derive no answer"):
        moves(game("cell(1, 0..1). { holds(1, 0..1) } = 1. move(say(0..999)). " + answers))


def test_advice_gives_the_parts_of_an_answer_in_the_order_of_a_log(game):
    text = game("""cell(1, 0..1). { holds(1, 0..1) } = 1. move(poll).
        answer(poll, 3, b(X); poll, 10, c(X); poll, 2, a(X)) :- asked(poll), holds(1, X).""")
    answers = {each["answer"] for each in moves(text)[0]["answers"]}
    assert answers == {"a(0), b(0), c(0)", "a(1), b(1), c(1)"}
    assert all(pyreason.loads(f"{text}poll: {answer}").sheet().consistent for answer in answers)


def test_rules_that_would_ground_to_millions_are_not_lifted(game):
    rules = """cell(1..6, 0..29). { holds(1, 0..1) } = 1. move(say(0..999)).
        puts(M, P, (N * P + N / 30) \\ 30) :- asked(M), M = say(N), P = 1..6.
        answer(M, (A, B, C, D, E, F)) :-
            holds(1, 0), puts(M, 1, A), puts(M, 2, B), puts(M, 3, C), puts(M, 4, D), puts(M, 5, E), puts(M, 6, F)."""
    assert lifted(read_log(game(rules)).game.setup, [("say", n) for n in range(1000)], ()) is None
