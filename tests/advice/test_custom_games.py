from collections import Counter
from itertools import product
from math import log2

import pytest

import pyreason
from pyreason.advice import options as advice_options
from tests.support import ROOT

GAMES = ROOT / "asp" / "examples"
BOXES = "box(1..4). cell(B, coin) :- box(B). { holds(B, coin) : box(B) } = 1.\n"
LOOK = "move(look(B)) :- box(B). answer(look(B), yes) :- asked(look(B)), holds(B, coin).\n"
EMPTY = "answer(look(B), no) :- asked(look(B)), not holds(B, coin).\n"
ONE_IN_FOUR = 2 - 0.75 * log2(3)


@pytest.fixture
def advise(tmp_path):
    def run(rules, entries="", **options):
        (tmp_path / "game.lp").write_text(rules)
        (tmp_path / "game.log").write_text(f"game: game.lp\n{entries}")
        return pyreason.load(tmp_path / "game.log").advise(**options).to_dict()

    return run


def scores(advice):
    return {move["move"]: move["score"] for move in advice["moves"]}


def mastermind_entropy(guess, codes):
    counts = Counter(
        (sum(a == b for a, b in zip(guess, code, strict=True)), (Counter(guess) & Counter(code)).total())
        for code in codes
    )
    return -sum(count / len(codes) * log2(count / len(codes)) for count in counts.values())


def test_mastermind_opens_with_the_guess_of_highest_entropy(advise):
    best = advise((GAMES / "mastermind.lp").read_text(), effort=0)["moves"][0]
    codes = list(product(range(1, 7), repeat=4))
    patterns = [(1, 1, 1, 1), (1, 1, 1, 2), (1, 1, 2, 2), (1, 1, 2, 3), (1, 2, 3, 4)]
    assert best["move"] == "guess(1,2,3,4)"
    assert best["score"] == pytest.approx(max(mastermind_entropy(guess, codes) for guess in patterns))
    assert best["answers"][0] == {"answer": "(0,2)", "p": pytest.approx(312 / 1296)}


def test_every_later_guess_scores_its_entropy(advise):
    advice = advise(
        (GAMES / "mastermind.lp").read_text(), "const pegs: 3\nconst colours: 4\nguess(1,1,2): (0,0)", top=99
    )
    codes = list(product((3, 4), repeat=3))
    guesses = product(range(1, 5), repeat=3)
    expected = {f"guess({a},{b},{c})": mastermind_entropy((a, b, c), codes) for a, b, c in guesses}
    assert scores(advice) == pytest.approx(expected)


def test_moves_costs_and_answers_follow_the_log(advise):
    rules = (GAMES / "hot_and_cold.lp").read_text()
    ranked = scores(advise(rules, "const size: 3\ndig(2,2): warmer", top=99))
    assert len(ranked) == 8
    assert "dig(2,2)" not in ranked
    # The treasure is at (2,3), (3,2) or (3,3). A dig at (2,3), one step away, tells them all apart.
    assert ranked["dig(2,3)"] == pytest.approx(log2(3) / 5)


def test_the_score_is_per_unit_of_cost(advise):
    advice = advise(BOXES + LOOK + EMPTY + "cost(look(1), 4). cost(look(3), 0). cost(look(4), 3) :- holds(4, coin).")
    expected = {"look(3)": 100, "look(2)": 1, "look(4)": 1 / 1.5, "look(1)": 1 / 4}
    assert list(scores(advice)) == list(expected)
    assert scores(advice) == pytest.approx({move: share * ONE_IN_FOUR for move, share in expected.items()})


def test_several_true_answers_are_equally_likely(advise):
    best = advise(BOXES + LOOK + "answer(look(B), no) :- asked(look(B)).")["moves"][0]
    assert best["answers"] == [{"answer": "no", "p": 7 / 8}, {"answer": "yes", "p": 1 / 8}]
    assert best["score"] == pytest.approx(3 - 7 / 8 * log2(7) - 1 / 4)


def test_silence_is_an_answer(advise):
    best = advise(BOXES + LOOK)["moves"][0]
    assert (best["answers"][0]["answer"], best["score"]) == ("no answer", pytest.approx(ONE_IN_FOUR))


def test_weights_count(advise):
    best = advise(BOXES + LOOK + EMPTY + "weight(third, 3, 1) :- holds(3, coin).")["moves"][0]
    assert (best["move"], best["score"]) == ("look(3)", pytest.approx(1))


def test_only_the_secret_counts(advise):
    ranked = scores(advise(BOXES + LOOK + EMPTY + "secret(in_two) :- holds(2, coin)."))
    assert ranked["look(2)"] == pytest.approx(ONE_IN_FOUR)
    assert ranked["look(1)"] == pytest.approx(ONE_IN_FOUR - 0.75 * (log2(3) - 2 / 3))


def test_an_answer_that_hangs_on_a_free_choice(advise):
    lying = "{ lie }. answer(look(B), no) :- asked(look(B)), lie."
    assert advise(BOXES + LOOK + EMPTY + lying)["moves"][0]["score"] == pytest.approx(3 - 7 / 8 * log2(7) - 1 / 4)


def test_a_move_must_be_legal_in_every_world(advise):
    assert "peek" not in scores(advise(BOXES + LOOK + EMPTY + "move(peek) :- holds(1, coin)."))


def test_where_no_one_move_bears_on_the_secret_the_world_decides(advise):
    rules = """cell(1..2, on). { holds(1..2, on) }. secret(odd) :- { holds(1..2, on) } = 1.
        move(idle; look(1..2)). answer(look(N), on) :- asked(look(N)), holds(N, on)."""
    advice = advise(rules)
    assert list(scores(advice)) == ["look(1)", "look(2)", "idle"]
    assert "No single move" in advice["notes"][0]


def test_too_many_moves_are_sampled_and_that_is_said(advise, monkeypatch):
    monkeypatch.setattr(advice_options, "MOST_MOVES", 3)
    advice = advise(BOXES + LOOK + EMPTY)
    assert len(advice["moves"]) == 3
    assert "Of the 4 legal moves, 3" in advice["notes"][0]


def test_a_solved_game_and_a_game_without_moves(advise):
    solved = advise(BOXES + LOOK + EMPTY, "look(2): yes")
    assert (solved["moves"], solved["solution"]) == ([], "2: coin")
    assert advise(BOXES)["moves"] == []


@pytest.mark.parametrize(
    ("rules", "options", "cause"),
    [
        (BOXES + "move(look(1)).", {}, "no answer"),
        (BOXES + LOOK + "cost(look(1), (2; 3)).", {}, "more than one cost"),
        (BOXES + LOOK + "cost(look(1), dear).", {}, "a cost is a number"),
        (BOXES + LOOK, {"roll": 2}, "--roll does not apply"),
    ],
)
def test_faults_are_named(advise, rules, options, cause):
    with pytest.raises(pyreason.LogError, match=cause):
        advise(rules, **options)


def test_chances_weigh_the_answers_in_the_worlds_that_have_them(advise):
    rules = """move(shake). answer(shake, no) :- asked(shake), not holds(1, coin).
        chance(shake, yes, 1000000000; shake, no, 500000000) :- asked(shake), holds(1, coin)."""
    answers = advise(BOXES + rules)["moves"][0]["answers"]
    assert answers == [{"answer": "no", "p": pytest.approx(5 / 6)}, {"answer": "yes", "p": pytest.approx(1 / 6)}]
