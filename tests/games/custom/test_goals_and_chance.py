"""`winning/1`, `losing/1` and `chance/3`, on cases worked by hand."""

from fractions import Fraction
from math import comb

import pytest

import pyreason
from pyreason.games.reading import read_log

COIN = """\
cell(coin, (fair; two_headed)). { holds(coin, Kind) : cell(coin, Kind) } = 1. move(flip).
chance(flip, (heads; tails), 1) :- asked(flip), holds(coin, fair).
chance(flip, heads, 1) :- asked(flip), holds(coin, two_headed).
"""
URN = """\
cell(red, 0..10). { holds(red, N) : cell(red, N) } = 1. move(draw).
chance(draw, red, 1000 * N; draw, blue, 1000 * (10 - N)) :- holds(red, N).
"""
DOORS = """\
door(1..3). cell(D, (prize; trap)) :- door(D).
{ holds(D, prize) : door(D) } = 1. { holds(D, trap) : door(D) } = 1. :- holds(D, prize), holds(D, trap).
move(open(D)) :- door(D).
answer(open(D), Thing) :- asked(open(D)), holds(D, Thing).
answer(open(D), empty) :- asked(open(D)), not holds(D, _).
winning(open(D)) :- asked(open(D)), holds(D, prize).
losing(open(D)) :- asked(open(D)), holds(D, trap).
"""
KNOCK = "move(knock(D)) :- door(D). answer(knock(D), growl) :- asked(knock(D)), holds(D, trap).\n"
KNOCK += "answer(knock(D), quiet) :- asked(knock(D)), not holds(D, trap).\n"


def odds(position):
    return {(cell["place"], cell["item"]): cell["p"] for cell in position.sheet().to_dict()["cells"]}


def test_ten_heads(play):
    assert odds(play(COIN, "flip: heads\n" * 10))["coin", "two_headed"] == pytest.approx(1024 / 1025)
    assert odds(play(COIN, "flip: heads\nflip\nflip: tails"))["coin", "fair"] == 1
    assert not play(COIN, "flip: edge").sheet().consistent


def test_a_plain_answer_weighs_nothing(play):
    rules = COIN.replace("chance(flip, (heads; tails), 1)", "answer(flip, (heads; tails))")
    assert odds(play(rules, "flip: heads\n" * 3))["coin", "fair"] == pytest.approx(0.5)


def test_many_draws_with_large_weights_follow_bayes(play):
    found = odds(play(URN, "draw: red\n" * 70 + "draw: blue\n" * 50))
    weights = [Fraction(n**70 * (10 - n) ** 50) for n in range(11)]
    assert [found["red", str(n)] for n in range(11)] == pytest.approx([float(each / sum(weights)) for each in weights])


def test_advice_weighs_answers_by_their_chance(play):
    rules = COIN.replace("chance(flip, (heads; tails), 1)", "chance(flip, heads, 1; flip, tails, 3)")
    (flip,) = play(rules).advise().to_dict()["moves"]
    assert flip["answers"] == [{"answer": "heads", "p": 5 / 8}, {"answer": "tails", "p": 3 / 8}]


def test_the_arena_draws_answers_by_their_chance(play):
    rules = "cell(a, b). holds(a, b). move(roll; stop). winning(stop). chance(roll, six, 1; roll, other, 5)."
    play(rules)
    sixes = []

    class Roller(pyreason.Strategy):
        def move(self, view):
            if len(view.entries) < 60:
                return "roll"
            sixes.append(view.entries.count("roll: six"))
            return "stop"

    assert pyreason.simulate(str(play.file), [Roller], 20, workers=1)["solved"].all()
    assert sum(sixes) == pytest.approx(200, abs=3 * (1200 * 5 / 36) ** 0.5)


def test_a_move_has_its_odds_of_winning_and_losing(play):
    moves = {move["move"]: move for move in play(DOORS + KNOCK, "knock(1): quiet").advise(top=9).to_dict()["moves"]}
    assert (moves["open(1)"]["p_win"], moves["open(1)"]["p_lose"]) == (0.5, 0)
    assert (moves["open(2)"]["p_win"], moves["open(2)"]["p_lose"]) == (0.25, 0.5)
    assert next(iter(moves.values()))["p_lose"] == 0


def test_knowing_is_not_enough(play):
    (best,) = play(DOORS + KNOCK, "knock(1): growl\nopen(2): empty").advise(top=1).to_dict()["moves"]
    assert (best["move"], best["p_win"]) == ("open(3)", 1)


@pytest.mark.parametrize(("answer", "ending"), [("prize", "you won on line 2"), ("trap", "you lost on line 2")])
def test_there_is_no_advice_once_the_game_is_over(play, answer, ending):
    advice = play(DOORS, f"open(1): {answer}").advise().to_dict()
    assert (advice["moves"], ending in advice["notes"][0]) == ([], True)


def test_only_a_winning_move_solves_a_game_in_the_arena(play):
    play(DOORS + KNOCK)
    rows = pyreason.simulate(str(play.file), "adviser,random", 60, workers=1)
    adviser, random = (rows[rows["seat"] == seat] for seat in (1, 2))
    assert adviser["solved"].all()
    assert random["solved"].mean() == pytest.approx(0.5, abs=0.2)
    assert not rows[~rows["solved"]]["won"].any()


@pytest.mark.parametrize(
    "helper",
    [
        "winning(D) :- holds(D, prize).",
        "losing(D) :- asked(knock(D)), holds(D, trap).",
        "chance(D, prize, 3) :- door(D).",
        "heard(M, growl, quiet) :- move(M). mover(M, ann) :- move(M). next_turn(ann). final_score(ann, 1).",
        "winning(D) :- logged(_, open(D), prize).",
    ],
)
def test_a_helper_of_the_same_name_changes_nothing(play, helper):
    def results(rules):
        position = play(rules, "knock(1): quiet")
        rows = pyreason.simulate(str(play.file), "random", 5, workers=1)
        return position.sheet().to_dict(), position.advise().to_dict(), list(rows), list(rows["solved"])

    plain = DOORS[: DOORS.index("winning")] + KNOCK
    assert results(plain + helper) == results(plain)


def test_the_risk_of_a_square_is_exact_among_billions_of_worlds():
    position = pyreason.loads("game: asp/examples/minesweeper.lp\nA1: 1")
    risks = {move["move"]: move["p_lose"] for move in position.advise(top=80).to_dict()["moves"]}
    assert position.sheet().to_dict()["worlds"] == 3 * comb(77, 9)
    assert (risks["open(2,2)"], risks["open(9,9)"]) == pytest.approx((1 / 3, 9 / 77))


def test_a_noisy_sensor_grounds_only_the_sums_that_worlds_give(play):
    rules = """cell(1..8, buoy). { holds(1..8, buoy) } = 1. far(ping(X), |X - At|) :- asked(ping(X)), holds(At, buoy).
    chance(M, loud, 997 - 61 * D; M, soft, 13 + 37 * D; M, none, 1 + D * D) :- far(M, D).
    chance(M, soft, 5) :- far(M, 0)."""

    def likelihood(at, x, answer):
        far = abs(x - at)
        weights = {"loud": 997 - 61 * far, "soft": 13 + 37 * far + 5 * (not far), "none": 1 + far * far}
        return weights[answer] / sum(weights.values())

    weights = [likelihood(at, 1, "loud") * likelihood(at, 6, "soft") for at in range(1, 9)]
    assert list(odds(play(rules, "ping(1): loud\nping(6): soft")).values()) == pytest.approx(
        [w / sum(weights) for w in weights]
    )
    assert len(read_log("game: game.lp\nping(1): loud", folder=play.file.parent).program.weights) <= 16
