"""Arguments that a player could say aloud."""

import pytest

import pyreason
from tests.games.werewolf import plain_night as plain

ROLES = ("Werewolf", "Seer", "Robber", "Troublemaker", "Drunk", "Insomniac", "Villager")


def steps(roles, night, place, role):
    return pyreason.loads(plain.header(roles, *night.split(" / "))).why(place, role).to_dict()["steps"]


def test_a_card_is_followed_move_by_move():
    night = "Bob swaps Ann, Cat / Ann robs Dan: Werewolf / Cat takes center 2"
    assert steps(ROLES, night, "center 2", "Werewolf")[-1] == (
        "Dan was dealt Werewolf (step 2). Ann robbed Dan (step 2), which moved that card to Ann. "
        "Then Bob swapped Ann with Cat (step 1), which moved that card to Cat. "
        "Then Cat took center 2 (step 3), which moved that card to center 2. "
        "No other move can change that. So center 2 ends the night as Werewolf."
    )


def test_a_cell_of_the_deal_is_explained_in_words():
    position = pyreason.loads(plain.header(ROLES, "Ann is dealt Robber"))
    assert position.why("dealt(bob,robber)").to_dict()["steps"][-1].endswith("so Bob was not dealt Robber.")
    assert position.why("dealt(bob,seer)").to_dict()["p"] == pytest.approx(1 / 6)


def test_a_look_takes_one_step_and_needs_no_supposition():
    found = steps(ROLES, "Ann takes center 2 / Bob looks at center 1, center 2: Robber, Werewolf", "Ann", "Werewolf")
    assert found[:2] == [
        'By line 4 ("Ann takes center 2"), Ann took center 2.',
        'By line 5 ("Bob looks at center 1, center 2: Robber, Werewolf"), center 2 was dealt Werewolf.',
    ]
    assert len(found) == 3


def test_a_copied_role_is_told_from_the_real_one():
    night = "Ann is dealt Doppelganger / Bob robs Ann: Werewolf / Cat swaps Bob, Dan / Dan takes center 3"
    text = " ".join(steps(("Doppelganger", *ROLES), night, "center 3", "Werewolf"))
    assert "Then Dan took center 3 as the real Drunk" in text
    assert "did not" not in text


@pytest.mark.slow
def test_those_who_are_not_the_doppelganger_take_no_steps_to_rule_out():
    night = "Ann is dealt Insomniac / Bob looks at Ann: Werewolf / Dan copies Cat: Villager"
    found = pyreason.loads(plain.header(("Doppelganger", *ROLES, "Tanner"), *night.split(" / "))).sheet().to_dict()
    denials = [step for step in found["steps"] if "did not" in step]
    assert denials
    assert all("Dan did not" in step and "as a copied" in step for step in denials)
