"""Optional actions, against the plain simulation."""

from random import Random
from unittest.mock import ANY

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.games.werewolf.events import Action
from pyreason.games.werewolf.nights import in_night
from tests.games.werewolf import plain_night as plain
from tests.games.werewolf.test_own_rules import assert_arena_has_the_sheets_odds
from tests.games.werewolf.test_rules import assert_same_odds, by_name

ROLES = ("Robber", "Werewolf", "Werewolf", "Seer", "Troublemaker", "Insomniac")
COPYING = ("Doppelganger", "Werewolf", "Seer", "Robber", "Drunk", "Villager")


@pytest.mark.slow
@pytest.mark.parametrize("roles", [ROLES, COPYING])
def test_nights_and_claims_weigh_as_in_the_simulation(roles):
    random, nights = Random(3), plain.all_nights(roles, declines=0.3)
    log = read_log(plain.header(roles, "me: Ann", "declines: 30%"))
    for night in random.sample(nights, 6):
        seen, claims = night.seen_by("Ann"), [plain.honest_claim(night, player) for player in ("Bob", "Cat")]
        fitting = [(each, each.chance) for each in nights if each.seen_by("Ann") == seen]
        chances = {
            claim: dict(plain.stories(claim.role, claim.player, roles, 0.3)).get(claim.parts) for claim in claims
        }
        told = [claim for claim in claims if chances[claim]]
        for claim in told:
            fitting = [(each, p * plain.chance_of_claim(each, claim, chances[claim])) for each, p in fitting]
        assert_same_odds(sheet_of(log.add_events([*seen, *told])), fitting)


@pytest.mark.parametrize("rate", [0, 10, 100])
def test_a_logged_decline_stands_at_any_rate(rate):
    roles = ("Robber", "Werewolf", "Werewolf", "Seer", "Villager", "Villager")
    marks = by_name(sheet_of(read_log(plain.header(roles, f"declines: {rate}%", "Ann robs nobody"))))
    assert marks["Ann", "Robber"].state == "yes"
    assert marks["Bob", "Werewolf"].p == pytest.approx(0.4)


def test_the_sheet_says_which_proofs_assume_that_the_others_acted(cli):
    roles = ("Seer", "Troublemaker", "Werewolf", "Villager", "Villager", "Villager")
    night = ("me: Ann", "Ann is dealt Seer", "Ann looks at Bob: Troublemaker", "Bob claims Troublemaker: nobody")
    text = plain.header(roles, *night)
    assumed = cli("sheet", "-", "--json", stdin=text).json["assumes_acted"]
    assert {"place": "Cat", "item": "Seer", "state": "yes"} in assumed["cells"]
    assert "Bob" not in {cell["place"] for cell in assumed["cells"]}
    assert (assumed["dealt"], assumed["claims"]) == ([], [7])
    assert "assume that the others acted" in cli("sheet", "-", stdin=text).out
    declining = plain.header(roles, "declines: 10%", *night[:3])
    assert by_name(sheet_of(read_log(declining)))["Cat", "Seer"].p == pytest.approx(0.9)
    assert "assume" not in cli("sheet", "-", stdin=declining).out


@pytest.mark.parametrize(("night", "hinted"), [("Cat looks at Cat: Insomniac", True), ("Bob is dealt Villager", False)])
def test_a_clash_that_a_decline_would_end_says_so(cli, night, hinted):
    roles = ("Seer", "Troublemaker", "Insomniac", "Werewolf", "Villager", "Villager")
    lines = ("Ann is dealt Seer", "Ann looks at Bob: Troublemaker", "Cat is dealt Insomniac", night)
    clash = cli("sheet", "-", "--json", stdin=plain.header(roles, *lines)).json
    assert not clash["consistent"]
    assert any("declines: 10%" in hint for hint in clash.get("hints", ())) == hinted
    assert bool(sheet_of(read_log(plain.header(roles, "declines: 10%", *lines)))) == hinted


def test_why_and_advice_after_a_decline():
    roles = ("Robber", "Werewolf", "Werewolf", "Seer", "Villager", "Villager")
    position = pyreason.loads(plain.header(roles, "me: Ann", "Ann is dealt Robber", "Ann robs nobody"))
    assert '("Ann robs nobody"), Ann did nothing.' in " ".join(position.why("Ann", "Robber").to_dict()["steps"])
    assert position.advise().to_dict()["claims"][0] == {
        "claim": "Ann claims Robber: did nothing",
        "chance": ANY,
        "safety": 1,
        "true": True,
    }


@pytest.mark.slow
def test_players_decline_in_the_arena_and_their_odds_are_the_sheets():
    games = assert_arena_has_the_sheets_odds(ROLES, ["reasoner", "model", "baseline"], RuleOptions(), "declines: 50%")
    views = [(game, game.view(seat)) for game in games for seat in range(3)]
    assert any(isinstance(event, Action) and not event.places for _, view in views for event in view.night)
    for game, view in views:
        assert in_night(view.common_knowledge.nights.verdicts(view.truth), game.state.dealt[0][1])[0]
