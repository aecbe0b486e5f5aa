"""Sampled odds for very unlikely nights at a table of ten."""

from collections import Counter
from itertools import combinations

import pytest

from pyreason.analysis.sheet import sheet_of
from pyreason.engine.solving.solver import Solver
from pyreason.games.reading import read_log
from pyreason.games.werewolf.events import CENTERS
from tests.games.werewolf import plain_night as plain
from tests.games.werewolf.test_rules import by_name

pytestmark = pytest.mark.slow


def test_two_players_who_each_saw_a_moved_card():
    rest = ("Doppelganger", "Werewolf", "Werewolf", "Robber", "Troublemaker", "Drunk", "Tanner", *["Villager"] * 4)
    night = ("Ann is dealt Insomniac", "Ann looks at Ann: Werewolf", "Bob is dealt Seer", "Bob looks at Ann: Tanner")
    log = read_log(plain.header(("Insomniac", "Seer", *rest), *night))
    # The entries treat the eight other players alike, and the center cards. So one deal stands for all with its center.
    nights = []
    for center, ways in Counter(combinations(sorted(rest), 3)).items():
        deal = ("Insomniac", "Seer", *(Counter(rest) - Counter(center)).elements(), *center)
        nights += [(each, ways * each.chance) for each in plain.nights_of(deal, seen=log.events())]
    sheet = sheet_of(log)
    assert not sheet.knowledge.exact
    assert sheet.knowledge.error < 0.02
    for grid, side in (("holds", "cards"), ("dealt", "dealt")):
        exact = plain.odds(nights, side)
        for (place, role), mark in by_name(sheet, grid).items():
            alike = next((places for places in (plain.NAMES[2:], CENTERS) if place in places), [place])
            expected = sum(exact[each, role] for each in alike) / len(alike)
            assert mark.p == pytest.approx(expected, abs=sheet.knowledge.error)
            assert (mark.state == "no") == (expected == 0)
    # To try each player in each role, in proving that the Tanner is not in the center, takes 40,000 conflicts.
    cells = log.program.named("holds")
    assert cells["holds(center_1,tanner)"] not in Solver(log.program, cells.values()).possible(conflicts=15_000)


def test_stories_that_seem_to_clash_but_fit_together_through_a_moved_card():
    """If Hal tells the truth, so do Ann and Bob. Liars would hardly ever hit on that, and nor would a blind draw."""
    roles = (*plain.ORDER, "Werewolf", "Mason", "Villager", "Hunter")
    claims = (
        "Ann claims Seer: Hal is Villager",
        "Bob claims Robber: Dan is Doppelganger",
        "Dan claims Drunk: center 3",
        "Eve claims Mason: nobody",
        "Hal claims Doppelganger: Bob is Robber, Dan is Villager",
        "Jon claims Troublemaker: Bob, Dan",
    )
    sheet = sheet_of(read_log(plain.header(roles, *claims)))
    assert sheet.knowledge.error < 0.02
    assert by_name(sheet, "dealt")["Hal", "Doppelganger"].p > 0.97
