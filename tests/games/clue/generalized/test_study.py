from collections import Counter

import pytest

from pyreason.games.rule_files import RuleOptions
from pyreason.reports.studies import generalized_clue
from pyreason.reports.studies.generalized_clue import GRID, PUBLISHED, Study

WAYS = ["random-list", "pad-all", "forcing"]


def test_the_grid_is_the_tournaments():
    assert Counter(setting.players for setting in GRID) == {2: 20, 3: 20, 5: 20, 7: 18, 9: 16, 10: 1}
    assert {setting[:2] for setting in GRID} == {
        (players, hand) for players in PUBLISHED for hand in PUBLISHED[players]
    }


def test_every_entrant_plays_each_deal_from_every_seat():
    rows = Study(1, RuleOptions()).tournament(WAYS, 14)
    assert set(rows["players"]) == {2, 3}
    for _, deal in rows.groupby("deal"):
        seats = deal["players"].iloc[0]
        assert len(set(zip(deal["entrant"], deal["seat"], strict=True))) == len(deal) == seats**2
        assert deal["strategy"].nunique() == seats
        assert deal["standing"].mean() == pytest.approx(0.5)


@pytest.mark.slow
def test_workers_give_the_same_rows(monkeypatch):
    alone = Study(1, RuleOptions()).tournament(WAYS, 14)
    monkeypatch.setattr(generalized_clue, "_FEWEST_GAMES_FOR_WORKERS", 1)
    assert Study(1, RuleOptions()).tournament(WAYS, 14).equals(alone)
