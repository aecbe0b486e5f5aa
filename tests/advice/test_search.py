"""Advice in games with rivals, chance or a state that changes."""

import pytest

import pyreason
from benchmarks.rivals import advised, value_against_random
from pyreason.games.custom.host import RuleFileHost
from pyreason.games.reading import read_log
from pyreason.play import host
from pyreason.play.host import Seeds
from tests.advice import rewritten
from tests.advice.test_planning import moves

ANN = "players: Ann, Bob\nme: Ann\n"
MOLE = r"""cell(mole, 1..5). { at_start(in(1..5)) } = 1. { at_start(heading(-1; 1)) } = 1.
    holds(mole, H) :- true_now(in(H)). move(dig(1..5)).
    answer(dig(H), caught) :- asked(dig(H)), true_now(in(H)).
    answer(dig(H), missed) :- asked(dig(H)), not true_now(in(H)).
    winning(M) :- answer(M, caught). becomes_false(in(H)) :- happened(_, missed), true_now(in(H)).
    becomes_true(in((H + W + 4) \ 5 + 1)) :- happened(_, missed), true_now(in(H)), true_now(heading(W))."""
BOXES = """cell(1..4, coin). { holds(1..4, coin) } = 1. #defined player/1.
    mover(M, P) :- player(P), M = (aloud(P); whisper(P); open(P, 1..4)). move(M) :- mover(M, _).
    answer(M, B / 3) :- asked(M), M = (aloud(P); whisper(P)), player(P), holds(B, coin).
    heard(aloud(P), A, A) :- answer(aloud(P), A).
    winning(open(P, B)) :- asked(open(P, B)), holds(B, coin).
    losing(open(P, B)) :- asked(open(P, B)), not holds(B, coin)."""


def test_a_move_that_the_others_do_not_hear_comes_first(game):
    text = game(BOXES) + "players: Ann, Bob\nme: Ann"
    told = [(move["move"], move["bits_to_others"]) for move in moves(text, top=2)]
    assert told == [("whisper(ann)", 0), ("aloud(ann)", pytest.approx(1))]
    assert moves(text, effort=0)[0]["move"] == "aloud(ann)"


def test_a_rival_who_knows_the_secret_forces_a_gamble(game):
    peeking = "sees_at_start(bob, B) :- holds(B, coin), player(bob)."
    best = moves(game(BOXES + peeking) + "players: Ann, Bob\nme: Ann")[0]
    assert (best["move"], best["p_win"], best["p_rival_knows"]) == ("open(ann,1)", 0.25, 1)


def test_moves_that_tell_me_nothing_go_by_what_they_give_away(game):
    rules = BOXES + "sees_at_start(ann, B / 3) :- holds(B, coin), player(ann)."
    listed = moves(game(rules) + ANN + "I see: 0", top=99)
    told = [(move["move"], move["score"], move["bits_to_others"]) for move in listed if not move["p_lose"]]
    assert told == [("whisper(ann)", 0, 0), ("aloud(ann)", 0, pytest.approx(1))]


def test_a_loss_that_opens_later_comes_last(game):
    rules = """cell(box, 1..4). { holds(box, 1..4) } = 1. move(M) :- mover(M, _).
        mover(begin, P) :- player(P), not logged(_, begin, _).
        mover((ask(P); seize(P)), P) :- player(P), logged(_, begin, _).
        answer(ask(P), N / 3) :- asked(ask(P)), holds(box, N). answer(seize(P), N) :- asked(seize(P)), holds(box, N).
        losing(seize(P)) :- answer(seize(P), _)."""
    listed = moves(game(rules) + "players: Bob, Ann\nme: Ann\nbegin")
    assert [(move["move"], move["p_lose"]) for move in listed] == [("ask(ann)", 0), ("seize(ann)", 1)]


def test_the_answers_are_those_of_the_present_state(game):
    best = moves(game(MOLE) + "dig(2): missed\ndig(3): missed\ndig(3): missed")[0]
    assert (best["move"], best["p_win"]) == ("dig(3)", pytest.approx(0.4))
    assert best["answers"] == [
        {"answer": each, "p": pytest.approx(p)} for each, p in (("missed", 0.6), ("caught", 0.4))
    ]


def test_rules_of_a_changing_game_may_take_one_move_at_a_time_for_granted(game):
    text = game("courtiers") + ANN + "Ann draws: guard\nBob draws\nAnn draws: princess"
    listed = {move["move"]: move for move in moves(text, top=99)}
    assert listed["play(ann,princess,none)"]["answers"] == [{"answer": "out(ann,guard)", "p": 1}]
    assert listed["play(ann,guard,(bob,baron))"]["answers"][1]["p"] == pytest.approx(2 / 14)
    assert (list(listed)[-1], listed["play(ann,princess,none)"]["p_success"]) == ("play(ann,princess,none)", 0)


def test_a_win_may_hang_on_the_answer_that_chance_gives(game):
    rules = """cell(a, a). holds(a, a) :- true_now(thrown). move(throw(1..2)) :- not true_now(thrown).
        chance(throw(N), hit, N; throw(N), miss, 3) :- asked(throw(N)). becomes_true(thrown) :- asked(_).
        winning(M) :- happened(M, hit)."""
    listed = moves(game(rules))
    assert [(move["move"], move["p_win"]) for move in listed] == [("throw(2)", 0.4), ("throw(1)", 0.25)]
    assert all(abs(move["p_success"] - move["p_win"]) < move["p_success_error"] < 0.3 for move in listed)


@pytest.mark.parametrize(
    "state",
    [
        "has(K) :- true_now(key(K)). becomes_true(key(K)) :- asked(take(K)).",
        "has(K) :- logged(_, take(K), _).",
    ],
)
def test_a_plan_may_rely_on_a_move_that_opens_later(game, state):
    rules = """cell(a, a). holds(a, a). move(take(1..7)) :- not has(_). move(enter) :- has(6).
        winning(enter) :- asked(enter)."""
    best = moves(game(rules + state))[0]
    assert (best["move"], best["p_success"]) == ("take(6)", 1)


def test_the_odds_of_a_call_are_those_of_the_other_die(game):
    listed = moves(game("liars_dice") + ANN + "I see: 4\nAnn bids 1 x 4\nBob bids 2 x 4")
    assert listed[0]["move"] == "call(ann)"
    assert listed[0]["p_success"] == pytest.approx(4 / 6, abs=0.03)


def test_more_effort_narrows_the_error(game):
    text = game("liars_dice") + ANN + "I see: 2"
    errors = [moves(text, effort=effort)[0]["p_success_error"] for effort in (1, 3)]
    assert errors[1] < errors[0] / 2


def test_advice_does_not_hang_on_earlier_work(game):
    text = game("courtiers") + ANN + "Ann draws: baron\nBob draws\nAnn draws: prince"
    host._hosts.clear()
    first = moves(text, effort=1)
    host._hosts.clear()
    moves(game("courtiers") + ANN + "Ann draws: king\nBob draws\nAnn draws: guard", effort=1)
    assert moves(text, effort=1) == first


def test_the_adviser_opens_alike_whatever_the_other_die(game):
    table, openings = RuleFileHost(read_log(game("liars_dice") + "players: Ann, Bob").game, ["Ann", "Bob"]), {}
    for deal in range(24):
        seat = table.start(Seeds(1, deal)).seats[0]
        assert openings.setdefault(seat.sees, bid := advised(seat)) == bid
    assert len(set(openings.values())) > 1


@pytest.mark.parametrize("rules", ["liars_dice", rewritten.LIARS_DICE], ids=["as shipped", "rewritten"])
def test_liars_dice_is_won_against_a_random_player_however_it_is_written(game, rules):
    first, second = value_against_random(read_log(game(rules) + "players: Ann, Bob"))
    assert first > 0.85
    assert second > 0.81


@pytest.mark.parametrize(
    ("name", "rules", "header", "shipped", "other"),
    [
        (
            "courtiers",
            rewritten.COURTIERS,
            ANN,
            "Ann draws: priest\nBob draws\nAnn draws: guard\nAnn plays priest on Bob: king\nBob draws\n"
            "Bob plays countess\nAnn draws: baron",
            "take(ann): 2\ntake(bob)\ntake(ann): 1\npeek(ann): 6\ntake(bob)\ndrop(bob,7)\ntake(ann): 3",
        ),
        ("pursuit", rewritten.PURSUIT, "players: Ann, Bob\nme: Bob\n", "thief takes tram", "fast"),
    ],
    ids=["courtiers", "pursuit"],
)
def test_the_odds_of_a_position_do_not_depend_on_how_the_game_is_written(game, name, rules, header, shipped, other):
    one, two = (moves(game(each) + header + entries)[0] for each, entries in ((name, shipped), (rules, other)))
    assert one["p_success"] == pytest.approx(two["p_success"], abs=max(one["p_success_error"], 0.02))
    assert one["score"] == pytest.approx(two["score"])


@pytest.mark.slow
@pytest.mark.parametrize("rules", [rewritten.COURTIERS, rewritten.PURSUIT], ids=["courtiers", "pursuit"])
def test_a_rewritten_game_is_won_against_a_random_player(game, rules):
    game(rules)
    rows = pyreason.simulate("game.lp", ["adviser:effort=1", "random"], 60, seed=1, rotate=True, workers=1)
    assert rows[rows["entrant"] == 1]["won"].mean() > 0.65
