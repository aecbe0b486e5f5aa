from collections import defaultdict
from contextlib import suppress
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyreason import LogError
from pyreason.games.clue.kripke_model import ask, model_of
from pyreason.games.clue.moves import suggestions
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from tests.games.clue.played import hands
from tests.support import EXAMPLES

PLAYERS = ("Ann", "Bob", "Cat")
SUSPECTS, WEAPONS = ("Plum", "Green", "White"), ("Rope", "Pipe", "Axe", "Saw")
TABLE = f"suspects: {', '.join(SUSPECTS)}\nweapons: {', '.join(WEAPONS)}\nhands: 2, 2, 1\n"
HEADER = f"game: kripke-clue\nplayers: Ann, Bob, Cat\n{TABLE}me: Ann\nmy cards: Plum, Rope\n"
WORDS = "does Bob I knows that whether the weapon has not where Rope envelope ? é"


def histories(events):
    """Every deal and choice of cards shown, with all that each player saw: the model, by brute force."""
    deals = {
        (frozenset(cards[:2]), frozenset(cards[2:4]), frozenset(cards[4:5]), cards[5], cards[6])
        for cards in permutations(SUSPECTS + WEAPONS)
        if cards[5] in SUSPECTS and cards[6] in WEAPONS
    }
    worlds = [(deal, {player: (deal[seat],) for seat, player in enumerate(PLAYERS)}) for deal in deals]
    for event in events:
        seat = (PLAYERS.index(event.player) + 1) % 3
        worlds = [
            (deal, {p: (*seen[p], card if p in (event.player, PLAYERS[seat]) else bool(card)) for p in PLAYERS})
            for deal, seen in worlds
            for card in deal[seat] & set(event.cards) or [None]
        ]
    return worlds


def knows(worlds, player, values):
    alike = defaultdict(set)
    for (_, seen), value in zip(worlds, values, strict=True):
        alike[seen[player]].add(value)
    return [alike[seen[player]] for _, seen in worlds]


def test_nested_knowledge_agrees_with_brute_force():
    match, states = match_of("kripke-clue", ["random"] * 3, 6, setup=TABLE), set()
    for game in range(1, 13):
        played = match.play(game)
        log = read_log(played.log(0))
        log = log.keeping(log.entries[:-1][: 1 + game % 4])
        worlds, model = histories(log.events()), model_of(log)
        mine = (
            frozenset(hands(played)["Ann"]),
            *(e.replies[0].card if e.player != "Bob" else e.replies[0].kind == "shows" for e in log.events()),
        )
        answers = {
            "the weapon": [deal[4] for deal, _ in worlds],
            "whether I have Rope": ["Rope" in deal[0] for deal, _ in worlds],
        }
        for (outer, inner), (what, values) in product(permutations(PLAYERS, 2), answers.items()):
            first = [len(alike) == 1 for alike in knows(worlds, inner, values)]
            second = [alike == {True} for alike in knows(worlds, outer, first)]
            possible = {truth for truth, (_, seen) in zip(second, worlds, strict=True) if seen["Ann"] == mine}
            expected = "open" if len(possible) == 2 else "yes" if True in possible else "no"
            assert ask(model, f"does {outer} know that {inner} knows {what}?").state == expected
            states.add(expected)
    assert states == {"yes", "no", "open"}


@pytest.fixture(scope="module")
def model():
    return model_of(read_log(HEADER + "Cat suggests Green, Rope: Ann shows Rope"))


@pytest.mark.parametrize(
    ("question", "state"),
    [
        ("Does Cat know that I have the Rope?", "yes"),
        ("does cat know where the rope is", "yes"),
        ("Do I know that Cat knows whether Bob has Rope?", "yes"),
        ("Does Bob know that I have the Rope?", "open"),
        ("Does Bob know that I lack the Rope?", "no"),
        ("Do I know the envelope?", "no"),
        ("Does Cat know that the envelope does not have Rope?", "yes"),
        ("Bob doesn’t know the secret.", "yes"),
    ],
)
def test_questions(model, question, state):
    assert ask(model, question).state == state


def test_odds_are_the_sheets_where_no_choice_was_seen(model):
    # Bob can tell that it was the Rope only if he holds Green himself.
    assert ask(model, "does Bob know that I have Rope?").p == pytest.approx(ask(model, "Bob has Green").p)
    assert ask(model, "Bob has Green").p == pytest.approx(1 / 3)


def test_public_and_private_announcements():
    model = model_of(read_log(HEADER))
    private = model.announce_to(["Bob"], model.holds("Ann", "Plum"))
    public = model.take(model.holds("Ann", "Plum").nonzero()[0])
    questions = ("Bob knows I have Plum", "Cat knows Bob knows whether I have Plum", "Cat knows I have Plum")
    assert [ask(model, question).state for question in questions] == ["no", "no", "no"]
    assert [ask(private, question).state for question in questions] == ["yes", "yes", "no"]
    assert [ask(public, question).state for question in questions] == ["yes", "yes", "yes"]


def test_an_answer_that_i_missed_was_heard_by_the_others():
    model = model_of(read_log(HEADER + "Bob suggests Plum, Axe"))
    assert ask(model, "does Bob know whether Cat has the Axe?").state == "yes"
    assert ask(model, "do I know whether Cat has the Axe?").state == "no"


def test_what_a_suggestion_tells_the_third_player():
    model = model_of(read_log(HEADER))
    moves = list(suggestions(model.host.table, "Ann"))

    def entropy(worlds):
        odds = np.bincount(model.envelopes[worlds]) / worlds.sum()
        return -sum(p * np.log2(p) for p in odds if p)

    for move, bits in zip(moves, model.told("Cat", moves), strict=True):
        shows = model.holds("Bob", move.cards[0]) | model.holds("Bob", move.cards[1])
        cells = [(model.cells["Cat"] == model.cells["Cat"][w], shows == shows[w]) for w in np.flatnonzero(model.actual)]
        assert bits == pytest.approx(np.mean([entropy(cell) - entropy(cell & heard) for cell, heard in cells]))


@given(
    st.lists(
        st.sampled_from(
            [
                "does",
                "Bob",
                "I",
                "knows",
                "that",
                "whether",
                "the",
                "weapon",
                "has",
                "not",
                "where",
                "Rope",
                "envelope",
                "?",
                "é",
            ]
        )
    )
)
def test_any_question_is_answered_or_refused(model, words):
    with suppress(LogError):
        assert 0 <= ask(model, " ".join(words)).p <= 1 + 1e-9


def test_the_command(cli):
    def knows_(log, question):
        return cli("knows", EXAMPLES / log, question, "--json")

    assert knows_("kripke-clue.log", "does Cat know that I have the Rope?").json == {"state": "yes", "p": 1}
    assert "weapon" in knows_("kripke-clue.log", "does Cat know the wepon?").err
    assert knows_("clue.log", "does Cat know the weapon?").status == 3
    assert knows_("generalized-clue.log", "does Cat know the envelope?").status == 2
