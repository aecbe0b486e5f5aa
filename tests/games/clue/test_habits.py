"""The house rule that reads the opponents, against Bayes' rule worked out over every deal."""

from itertools import combinations, product

import pytest

import pyreason

SUSPECTS, WEAPONS = ("Green", "Mustard", "Scarlett"), ("Axe", "Candlestick", "Dagger", "Pipe", "Wrench")
LOG = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Plum, Revolver, Rope\n"
HABITS = '#include "clue/habits.lp".'


def likelihood(hand, suggestions):
    total = 0
    for share, liking in ((3, 1 / 5), (2, 1), (1, 5)):
        for cards in suggestions:
            for card, category, size in zip(cards, (SUSPECTS, WEAPONS), (4, 7), strict=True):
                share *= (liking if card in hand else 1) / (size + (liking - 1) * len({*hand} & {*category}))
        total += share
    return total


def test_the_odds_follow_from_what_was_named():
    suggestions = [("Green", "Axe"), ("Green", "Pipe"), ("Green", "Rope")]
    others = [{*SUSPECTS, *WEAPONS} - {*envelope} for envelope in product(SUSPECTS, WEAPONS)]
    weights = [(hand, likelihood(hand, suggestions)) for cards in others for hand in combinations(cards, 3)]
    expected = sum(weight for hand, weight in weights if "Green" in hand) / sum(weight for _, weight in weights)
    log = LOG + "".join(f"Bob suggests {', '.join(cards)}\n" for cards in suggestions)
    plain, reading = (pyreason.loads(log, program=text).sheet().to_frame() for text in (None, HABITS))
    assert reading.set_index(["place", "item"])["p"]["Bob", "Green"] == pytest.approx(expected)
    assert expected != pytest.approx(1 / 3, abs=0.01)
    assert reading["state"].equals(plain["state"])
