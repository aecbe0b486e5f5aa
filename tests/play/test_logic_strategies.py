"""Strategies that are rule files, and seats that believe a house rule."""

import re

import pytest

import pyreason
from pyreason.games.matches import match_of
from tests.support import ROOT

KRIPKE = str(ROOT / "asp" / "examples" / "kripke_clue.lp")
DOORS = """\
door(1..4). cell(D, prize) :- door(D). { holds(D, prize) : door(D) } = 1.
weight(last, 3, 1) :- holds(4, prize).
move(open(D)) :- door(D).
answer(open(D), yes) :- asked(open(D)), holds(D, prize).
answer(open(D), no) :- asked(open(D)), not holds(D, prize).
winning(Move) :- answer(Move, yes).
"""
COUNTER = """\
cell(coin, (heads; tails)). { holds(coin, (heads; tails)) } = 1.
at_start(count(0)). move(say(0..3)).
becomes_false(count(N)) :- true_now(count(N)). becomes_true(count(N + 1)) :- true_now(count(N)), N < 3.
game_over :- true_now(count(3)).
"""


def moves(write, strategy, game=DOORS, games=1, parameters=""):
    match = match_of(write("game.lp", game), [write("mine.lp", strategy) + parameters])
    return [[step.move[1] for step in match.play(number).states[0].history] for number in range(1, games + 1)]


def test_moves_are_drawn_by_their_weights_which_add_up(write):
    rules = "prefer(open(1), (1; 2)). prefer(open(2), 1). prefer(open(9), 50). prefer(open(3), 0)."
    firsts = [each[0] for each in moves(write, rules + "prefer(open(3..4), 1) :- logged(_, _, _).", games=120)]
    assert set(firsts) == {1, 2}
    assert firsts.count(1) / len(firsts) == pytest.approx(0.75, abs=0.12)


@pytest.mark.parametrize(
    "rules",
    [
        "prefer(open(D), 1) :- possible(D, prize), not possible(Other, prize) : door(Other), Other > D.",
        "prefer(open(4 - N), 1) :- N = #count { Step : logged(Step, _, _) }.",
        "prefer(open(D), 1) :- odds(D, prize, P), (P, D) >= (Q, E) : odds(E, prize, Q).",
    ],
)
def test_it_reads_what_its_player_knows(write, rules):
    for opened in moves(write, rules, games=6):
        assert opened == [4, 3, 2, 1][: len(opened)]


def test_it_knows_the_state_that_is_the_same_in_every_world(write):
    assert moves(write, "prefer(say(N), 1) :- i_know(count(N)).", COUNTER) == [[0, 1, 2]]


def test_a_move_is_preferred_if_any_answer_set_prefers_it(write):
    rules = "{ prefer(M, 1) : legal(M) } = 1. :- prefer(open(D), _), D < 3, not logged(_, _, _)."
    assert {opened[0] for opened in moves(write, rules, games=12)} == {3, 4}


def test_a_parameter_sets_a_constant(write):
    rules = "#const first = 1. prefer(open(first), 1) :- not logged(_, _, _)."
    assert moves(write, rules, parameters=":first=3")[0][0] == 3
    with pytest.raises(pyreason.LogError, match='no parameter "frist"; it takes first'):
        moves(write, rules, parameters=":frist=3")


@pytest.mark.parametrize(
    ("game", "rules", "cause"),
    [
        (DOORS, "\nprefer(open(D), 1) :- holds(D, prize).", "mine.lp, line 2.*holds/2 hangs on the world"),
        (DOORS, "prefer(open(1), 1) :- weight(_, _, _).", "weight/3 hangs on the world"),
        (COUNTER, "prefer(say(N), 1) :- true_now(count(N)).", "true_now/1 hangs on the world"),
        (DOORS, "prefer(M, 1) :- legall(M).", "line 1.*the nearest is legal/1"),
        (DOORS, "perfer(M, 1) :- legal(M).", "no rule here does"),
        (DOORS, "prefer(M, high) :- legal(M).", "a weight is a number"),
        (DOORS, "prefer(M, 1) :- legal(M).\n:- prefer(open(1), _).", "line 2.*no effect"),
        (DOORS, "{ prefer(M, 1) } :- legal(M).\n#maximize { D : prefer(open(D), _) }.", "line 2.*no effect"),
    ],
)
def test_a_slip_is_named(write, game, rules, cause):
    with pytest.raises(pyreason.LogError, match=cause):
        moves(write, rules, game)


def test_the_story_says_why_a_move_was_drawn(write, cli):
    write("mine.lp", "prefer(open(1), 2) :- not logged(_, _, _).\nprefer(open(1), 1) :- not logged(_, _, _).")
    story = cli("arena", write("game.lp", DOORS), "--seats", "mine.lp", "--story", 1).out
    assert "had weight 3 of 3, among 1 preferred of 4 legal, by mine.lp, line 1 and mine.lp, line 2" in story


@pytest.mark.slow
def test_naming_unknown_cards_wins_as_often_as_in_a_separate_simulation(write):
    rules = """placed(Card) :- certain(_, Card).
    fits(S) :- suspect(S, _), not placed(S).  fits(S) :- suspect(S, _), placed(Other) : suspect(Other, _).
    fits(W) :- weapon(W, _), not placed(W).   fits(W) :- weapon(W, _), placed(Other) : weapon(Other, _).
    prefer(suggest(Me, S, W), 1) :- legal(suggest(Me, S, W)), fits(S), fits(W)."""
    rows = pyreason.simulate(KRIPKE, [write("unknown.lp", rules), "random", "random"], 4000, 1, workers=1)
    assert rows[rows["seat"] == 1]["won"].mean() == pytest.approx(0.512, abs=0.025)


def test_a_seat_believes_a_house_rule_of_weights(write):
    likeliest = "prefer(open(D), 1) :- odds(D, prize, P), P >= Q : odds(_, prize, Q)."
    write("hunch.lp", "weight(hunch, 9, 1) :- holds(2, prize).")
    assert moves(write, likeliest)[0][0] == 4
    assert moves(write, likeliest, parameters=":believes=hunch.lp")[0][0] == 2
    write("sure.lp", "% It is never there.\n:- holds(2, prize).")
    with pytest.raises(pyreason.LogError, match=re.escape("sure.lp, line 2")):
        moves(write, likeliest, parameters=":believes=sure.lp")


@pytest.mark.parametrize("start", ["{ holds(D, prize)", "holds(D, prize) :- true_now(D). { at_start(D)"])
def test_the_adviser_plays_by_what_its_own_seat_believes(write, start):
    write("hunch.lp", "weight(hunch, 90, 1) :- holds(2, prize).")
    game = write("game.lp", DOORS.replace("{ holds(D, prize)", start))
    race = match_of(game, "adviser,adviser:believes=hunch.lp").play(1)
    assert [state.history[0].move for state in race.states] == [("open", 4), ("open", 2)]


def test_a_helper_of_the_game_is_not_one_of_the_strategy(write):
    game = DOORS + "tried(D) :- logged(_, open(D), _). answer(open(D), again) :- asked(open(D)), tried(D)."
    strategy = """tried(D) :- logged(_, open(D), yes).
    prefer(open(1), 1) :- not logged(2, _, _), not tried(1). prefer(open(4), 1) :- logged(2, _, _).
    prefer(open(3), 1) :- tried(1)."""
    assert moves(write, strategy, game + " :- not holds(4, prize).")[0] == [1, 1, 4]


def test_the_story_of_a_race_names_the_seat_of_each_reason(write):
    seats = ["random", write("mine.lp", "prefer(Move, 1) :- legal(Move).")]
    assert "\nWhy:\nBob's move" in match_of(write("game.lp", DOORS), seats).play(1).story()


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("prefer(M, 1) :- legal(M), possible(1, prise).", "the nearest is prize"),
        ("prefer(M, 1) :- legal(M), possible(1, gold).", 'the game has no name "gold"'),
        ("prefer(M, 1) :- legal(M), M = opem(1).", "the nearest is open"),
        ("prefer(opem(D), 1) :- legal(open(D)).", "the nearest is open"),
        ("prefer(try(1), 1).", 'the game has no name "try"'),
        ("prefer(open(D, prize), 1) :- door(D).", "no move has the form open/2; the nearest is open/1"),
        ("prefer(open(1), 1). prefr(open(2), 5).", "nothing reads prefr/2"),
        ("prefer(open(1), 1). prefer(open(2)).", "nothing reads prefer/1"),
    ],
)
def test_the_arena_refuses_a_strategy_with_a_rule_that_can_never_count(cli, write, rules, cause):
    run = cli("arena", write("game.lp", DOORS), "--seats", write("mine.lp", f"\n{rules}"), "--games", 1)
    assert (run.status, "mine.lp, line 2" in run.err, cause in run.err) == (2, True, True)


def test_a_strategy_may_have_names_of_its_own_and_a_seat_sets_them_as_c_does(write):
    rules = """#const mood = shy. #const first = 1. style(mood). preferred(first).
    prefer(open(D), 1) :- preferred(D), style(bold)."""
    assert {each[0] for each in moves(write, rules, games=6, parameters=":mood=bold:first=2*3-2")} == {4}


def test_a_misspelt_belief_is_refused(write):
    belief = write("hunch.lp", "weight(hunch, 3, 1) :- holds(1, prise).")
    with pytest.raises(pyreason.LogError, match=r"hunch.lp, line 1.*the nearest is prize"):
        match_of(write("game.lp", DOORS), [f"adviser:believes={belief}"])
