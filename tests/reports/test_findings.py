"""The words of the Clue reports claim no more than their rows show."""

import pandas as pd
import pytest

from pyreason.arena.statistics import Estimate, mean
from pyreason.reports.studies import head_to_head, kripke_strategies, ultimate_detective
from pyreason.reports.studies.clue_arena import FULL_DECK, SMALL_DECK, points


def rows(game=SMALL_DECK, **wins):
    """Of 100 deals, each strategy wins the first so many."""
    played = [(game, name, deal, deal < won) for name, won in wins.items() for deal in range(100)]
    return pd.DataFrame(played, columns=["game", "strategy", "deal", "won"])


def test_an_interval_shows_which_side_of_zero_it_ends_on():
    assert points(Estimate(0.0003, -0.0002, 0.0008, 9)) == "+0.03 points (95% interval -0.02 to +0.08)"
    assert points(Estimate(0.031, 0.012, 0.05, 9)) == "+3.1 points (95% interval +1.2 to +5.0)"


def test_a_lead_within_chance_is_called_so():
    clear, close = rows(a=60, b=30, c=10), rows(FULL_DECK, a=31, b=30)
    assert head_to_head.leaders(clear, clear.assign(game=FULL_DECK)) == "*a* wins most on both decks."
    assert head_to_head.leaders(clear, close).endswith("not beyond chance on the full deck.")
    assert "*c*" in head_to_head.left_out(clear, close)
    assert kripke_strategies.ranking(clear).endswith("*c* wins least, 10.0%.")
    assert kripke_strategies.ranking(close).endswith("perhaps by chance.")


def test_the_worth_of_a_key_has_the_interval_of_a_ratio():
    keys, saved = [2, 4, 2, 4], [1, 2, 2, 1]
    count = pd.DataFrame({"experiment": "count", "strategy": "a", "deal": range(4)})
    spent = count.assign(keys=ultimate_detective.SPENT, suggestions=3, keys_spent=keys)
    kept = count.assign(keys=ultimate_detective.KEPT, suggestions=[3 + each for each in saved], keys_spent=0)
    [found] = ultimate_detective.key_table(pd.concat([spent, kept])).to_dict("records")
    assert (found["saved a key"], found["±"]) == pytest.approx((0.5, mean([0, 0, 1, -1]).margin / 3))
