import math
from random import Random

import pandas as pd
import pytest
from scipy.stats import binomtest

from pyreason.arena.frames import difference, estimate, estimates, mean
from pyreason.arena.statistics import Summary, proportion


@pytest.mark.parametrize(
    ("successes", "n", "low", "high"), [(5, 10, 0.2366, 0.7634), (0, 10, 0, 0.2775), (81, 263, 0.2553, 0.3662)]
)
def test_wilson_intervals(successes, n, low, high):
    assert proportion(successes, n)[1:3] == pytest.approx((low, high), abs=1e-4)
    assert proportion(successes, n)[1:3] == pytest.approx(binomtest(successes, n).proportion_ci(method="wilson"))


@pytest.mark.parametrize(("n", "t"), [(2, 12.706), (5, 2.776), (6, 2.571), (11, 2.228), (31, 2.042)])
def test_student_intervals(n, t):
    values = pd.Series(range(n))
    assert mean(values).margin == pytest.approx(t * values.sem(), rel=1e-3)


def test_one_value_has_no_interval():
    found = mean(pd.Series([3.0]))
    assert found.mean == 3
    assert math.isnan(found.low)
    assert not found.excludes(100)


def test_pairing_removes_the_luck_of_the_deal():
    luck = [Random(deal).random() * 100 for deal in range(20)]
    second = pd.DataFrame({"deal": range(20), "score": luck})
    assert difference(second.assign(score=second.score + 1)[2:], second[:-2], "score")[:3] == pytest.approx((1, 1, 1))


def test_a_deal_counts_once_however_often_it_is_played():
    once = pd.DataFrame({"strategy": "a", "deal": range(40), "rounds": [deal % 7 for deal in range(40)]})
    assert estimate(pd.concat([once] * 3, ignore_index=True), "rounds") == estimate(once, "rounds")
    assert estimate(pd.concat([once] * 3), "rounds") == estimate(once, "rounds")
    assert list(estimates(once, value="rounds").columns) == ["strategy", "mean", "low", "high", "n"]


def test_a_difference_uses_only_the_deals_that_both_met():
    first = pd.DataFrame({"deal": [1, 2, 3], "won": [True, True, False]})
    second = pd.DataFrame({"deal": [2, 1], "won": [False, False]})
    found = difference(first, second)
    assert (found.mean, found.n) == (1, 2)
    assert found.low < 0, "two deals that agree prove nothing"


def test_a_summary_follows_entrants_not_seats():
    summary = Summary(["a", "b"])
    for game, entrants in [(1, (1, 2)), (2, (2, 1))]:
        summary.add([{"game": game, "entrant": each, "won": each == 1, "rounds": 2 * game} for each in entrants])
    found = summary.to_dict()
    assert (found["games"], found["mean_rounds"]) == (2, 3)
    assert [seat["win_rate"] for seat in found["seats"]] == [1, 0]
