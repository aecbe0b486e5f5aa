"""Clashing claims, the sheet's other fields, and advice."""

from itertools import combinations
from random import Random

import pytest

import pyreason
from pyreason.games.reading import read_log
from pyreason.games.werewolf.events import Claim
from tests.games.werewolf import plain_night as plain
from tests.support import EXAMPLES

ARTICLE = plain.header(("Villager", "Mason", "Mason", "Werewolf", "Werewolf", "Seer"), "me: Ann")
LONE_WOLF = ARTICLE + "Ann is dealt Werewolf\nAnn wakes with nobody\nAnn looks at center 1: Seer\n"


def minimal(sets):
    return [each for each in sets if not any(set(other) < set(each) for other in sets)]


def test_the_example(cli):
    sheet = cli("sheet", EXAMPLES / "werewolf.log", "--json").json
    assert (sheet["exact"], sheet["worlds"]) == (True, 1260)
    assert (sheet["clashes"], sheet["liars"]) == ([[10, 12], [11, 12]], [["Dan"]])
    werewolf = next(cell for cell in sheet["cells"] if (cell["place"], cell["item"]) == ("Ann", "Werewolf"))
    assert sheet["changed_team"] == pytest.approx(werewolf["p"])
    assert {"place": "Ann", "item": "Robber", "state": "yes", "p": 1.0} in sheet["dealt"]
    shown = cli("sheet", EXAMPLES / "werewolf.log").out
    assert "Lines 10 and 12 cannot both be true (Bob and Dan)." in shown
    assert f"The odds that I have changed team: {werewolf['p']:.0%}." in shown


def test_the_chart_has_both_grids():
    spec = pyreason.load(EXAMPLES / "werewolf.log").sheet().to_chart().to_json()
    assert "The cards at daybreak" in spec
    assert "The cards as dealt" in spec


@pytest.mark.slow
def test_clashes_and_liars_match_trying_every_set():
    roles, random = ("Werewolf", "Werewolf", "Seer", "Robber", "Mason", "Mason", "Mason"), Random(3)
    nights = plain.all_nights(roles)
    told = {frozenset(plain.honest_claim(night, player) for player in night.plays) for night in nights}
    for _ in range(6):
        speakers = [*plain.NAMES[:4], *random.sample(plain.NAMES[:4], 2)]
        claims = list(dict.fromkeys(plain.honest_claim(random.choice(nights), player) for player in speakers))
        together = {each & set(claims) for each in told}

        def fit(chosen, together=together):
            return any(each.issuperset(chosen) for each in together)

        header = plain.header(roles)
        sheet = pyreason.loads(header + "\n".join(map(read_log(header).game.write, claims))).sheet().to_dict()
        subsets = [each for size in range(7) for each in combinations(claims, size)]
        clashes = minimal([each for each in subsets if not fit(each)])
        assert sheet["clashes"] == [[4 + claims.index(claim) for claim in clash] for clash in clashes]
        groups = [each for size in range(5) for each in combinations(plain.NAMES[:4], size)]
        liars = [each for each in groups if fit([claim for claim in claims if claim.player not in each])]
        assert sheet["liars"] == [list(each) for each in liars if len(each) == len(liars[0]) > 0]


def test_two_looks_of_one_seer_clash():
    looks = "Bob claims Seer: Cat is Mason\nBob claims Seer: center 1 is Villager\nBob claims Seer: center 2 is Mason"
    assert pyreason.loads(ARTICLE + looks).sheet().to_dict()["clashes"] == [[5, 6], [5, 7]]


def test_a_finished_vote_shows_its_result():
    shown = repr(pyreason.loads(LONE_WOLF + "Ann votes Bob\nBob votes Ann\nCat votes Ann\nCat votes Bob").sheet())
    assert "Dead: Bob." in shown
    assert "Winners: Ann." in shown


def test_why_works_on_what_i_saw():
    why = pyreason.loads(LONE_WOLF + "Bob claims Seer").why("Bob", "Seer").to_dict()
    assert (why["state"], why["lines"]) == ("no", [7])


@pytest.mark.slow
def test_the_vote_scores_are_the_simulations():
    roles = ("Werewolf", "Minion", "Tanner", "Hunter", "Robber", "Troublemaker", "Villager")
    text = plain.header(roles, "me: Ann", "Ann is dealt Hunter", "Cat votes Dan", "Bob claims Villager")
    claim = Claim("Bob", "Villager")
    nights = [night for night in plain.all_nights(roles) if night.dealt["Ann"] == "Hunter"]
    weights = [night.chance * plain.chance_of_claim(night, claim, 1) for night in nights]

    def chance(*targets):
        votes = dict(zip(plain.NAMES, targets, strict=False))
        return sum(
            p for night, p in zip(nights, weights, strict=True) if "Ann" in plain.outcome(night, votes)[1]
        ) / sum(weights)

    moves = pyreason.loads(text).advise().to_dict()["moves"]
    assert {move["move"]: move["score"] for move in moves} == pytest.approx(
        {
            "Ann votes Bob": max(chance("Bob", "Ann", "Dan", "Bob"), chance("Bob", "Cat", "Dan", "Ann")),
            "Ann votes Cat": chance("Cat", "Cat", "Dan", "Cat"),
            "Ann votes Dan": chance("Dan", "Dan", "Dan", "Ann"),
        }
    )
    assert [move["score"] for move in moves] == sorted((move["score"] for move in moves), reverse=True)


def test_with_no_werewolf_among_the_players_nobody_should_die():
    night = "Ann is dealt Seer\nAnn looks at center 1, center 2: Werewolf, Werewolf"
    advice = pyreason.loads(ARTICLE + night).advise().to_dict()
    assert (advice["moves"][0]["move"], advice["moves"][0]["score"]) == ("Ann votes Bob", 1)
    assert "nobody" in advice["moves"][0]["reason"]
    assert advice["claims"][0] == {
        "claim": "Ann claims Seer: center 1 is Werewolf, center 2 is Werewolf",
        "chance": pytest.approx(0.95, abs=0.01),
        "safety": 1,
        "true": True,
    }


def test_a_lone_werewolf_claims_the_role_that_it_saw_until_it_has_claimed():
    position = pyreason.loads(LONE_WOLF)
    claims = position.advise().to_dict()["claims"]
    # No honest player was dealt a Werewolf, so none can deny that both are in the center.
    assert claims[0]["claim"].startswith("Ann claims Seer: center")
    assert claims[0]["claim"].count("Werewolf") == 2
    assert {claim["claim"].split()[2].rstrip(":"): claim["safety"] for claim in claims} == pytest.approx(
        {"Seer": 1, "Villager": 1 / 3, "Mason": 0}
    )
    assert position.add(claims[0]["claim"]).advise().to_dict()["claims"] == []


@pytest.mark.parametrize("others", ["Villager", "Villager, Villager, Insomniac"])
def test_a_werewolf_is_not_told_to_give_its_partner_away(others):
    roles = ("Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", *others.split(", "))
    text = plain.header(roles, "me: Ann", "Ann is dealt Werewolf", "Ann wakes with Bob")
    claims = pyreason.loads(text).advise().to_dict()["claims"]
    assert not any("Bob is Werewolf" in claim["claim"] for claim in claims)
    assert [claim["chance"] for claim in claims] == sorted((claim["chance"] for claim in claims), reverse=True)


def test_a_story_that_a_believed_claim_refutes_is_not_advised():
    roles = ("Werewolf", "Werewolf", "Seer", "Insomniac", "Mason", "Mason", "Villager")
    night = ("Ann is dealt Werewolf", "Ann wakes with nobody", "Ann looks at center 1: Villager")
    position = pyreason.loads(plain.header(roles, "me: Ann", *night))

    def best(position):
        return position.advise().to_dict()["claims"][0]["claim"]

    assert best(position) == "Ann claims Villager"
    assert best(position.add("Bob claims Seer: center 1 is Villager, center 2 is Werewolf")) != "Ann claims Villager"


def test_the_truth_comes_first_only_while_i_am_probably_with_the_village():
    swapped = (EXAMPLES / "werewolf.log").read_text()
    left_alone = swapped.replace("Troublemaker: Ann, Dan", "Troublemaker: Bob, Eve")
    firsts = [pyreason.loads(text).advise().to_dict()["claims"][0]["true"] for text in (left_alone, swapped)]
    assert firsts == [True, False]


def test_a_robber_who_took_a_werewolf_is_not_told_to_say_so():
    roles = ("Werewolf", "Robber", "Seer", "Villager", "Villager", "Villager")
    text = plain.header(roles, "me: Ann", "Ann is dealt Robber", "Ann robs Bob: Werewolf")
    claims = pyreason.loads(text).advise().to_dict()["claims"]
    assert claims
    assert not any(claim["true"] for claim in claims)


def test_a_spectator_gets_no_advice(cli):
    run = cli("advise", "-", stdin=ARTICLE.replace("me: Ann", ""))
    assert run.status == 2
    assert '"me:"' in run.err


def test_a_tanner_is_told_to_draw_the_vote():
    text = plain.header(("Tanner", "Werewolf", "Seer", "Villager", "Villager", "Villager"), "me: Ann")
    notes = [pyreason.loads(f"{text}Ann is dealt {role}").advise().to_dict()["notes"][0] for role in ("Tanner", "Seer")]
    assert "if they all vote for me, my chance is 100%" in notes[0]
    assert notes[1].startswith("The best claim")
