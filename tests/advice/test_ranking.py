"""The ranking core, against brute force."""

from collections import Counter
from itertools import product
from math import log2, prod

import numpy as np
import pytest

from benchmarks.clue_games import random_game
from pyreason.advice.outlook import Outlook, sample_size
from pyreason.engine.terms import name_term, parse
from pyreason.games.clue.events import Suggestion
from pyreason.games.clue.horizon import Horizon, features, likely_deals
from pyreason.games.clue.moves import catalogue_of, suggestions
from pyreason.games.reading import read_log
from tests.support import plain_worlds

SMALL_DECK = "suspects: Plum, Green, White\nweapons: Rope, Pipe, Dagger\nrooms: Hall, Study, Lounge"


def deals_of(log):
    """Each as {card: place}."""
    return [{atom[2]: atom[1] for atom in map(parse, world)} for world in plain_worlds(log)]


def answers(game, table, move, deal):
    """{answer: chance}, from the printed rules."""
    choices = []
    for player in map(name_term, table.after(move.player)[: 1 if table.answering == "next" else None]):
        held = [(player, card) for card in map(name_term, move.cards) if deal[card] == player]
        if held:
            choices.append([player] if game == "ultimate-detective" else held)
            if table.answering == "first":
                break
    return dict.fromkeys(product(*choices), 1 / prod(map(len, choices)))


def entropy(masses):
    total = sum(masses.values())
    return -sum(mass / total * log2(mass / total) for mass in masses.values())


def information(game, table, move, deals, weights):
    both, heard, hidden = Counter(), Counter(), Counter()
    for deal, weight in zip(deals, weights, strict=True):
        secret = frozenset(card for card, place in deal.items() if place == "envelope")
        hidden[secret] += weight
        for answer, chance in answers(game, table, move, deal).items():
            both[answer, secret] += weight * chance
            heard[answer] += weight * chance
    return entropy(heard) + entropy(hidden) - entropy(both)


def chance_of_what_was_shown(log, deal):
    return prod(
        1 / sum(deal[name_term(card)] == name_term(reply.player) for card in event.cards)
        for event in log.events()
        if isinstance(event, Suggestion) and event.player == "Ann"
        for reply in event.replies
        if reply.card
    )


@pytest.mark.parametrize("game", ["clue", "ultimate-detective", "master-detective", "kripke-clue"])
@pytest.mark.parametrize(("seed", "players", "turns"), [(0, 3, 0), (1, 3, 1), (2, 3, 3), (3, 4, 2), (4, 4, 4)])
def test_information_equals_brute_force(game, seed, players, turns):
    log = read_log(random_game(seed, game, players, turns, extra_header=SMALL_DECK).text())
    table, deals = log.game.table, deals_of(log)
    moves = suggestions(table, "Ann")
    catalogue = catalogue_of(log.game.setup, moves)
    outlook = Outlook(catalogue, likely_deals(catalogue, log.knowledge.columns, log.events()))
    weights = [chance_of_what_was_shown(log, deal) for deal in deals]
    assert outlook.worlds.size == len(deals) > 0
    expected = [information(game, table, move, deals, weights) for move in moves]
    assert outlook.measure(range(len(moves))) == pytest.approx(expected, abs=1e-9)


def test_a_card_that_was_shown_makes_its_rivals_less_likely():
    header = f"game: clue\nplayers: Ann, Bob, Cat\n{SMALL_DECK}\nme: Ann\nmy cards: White, Hall\n"
    log = read_log(header + "Ann suggests Plum, Rope, Hall: Bob shows Plum")
    catalogue = catalogue_of(log.game.setup, suggestions(log.game.table, "Ann"))
    sheets, weighed = log.knowledge.columns(99), likely_deals(catalogue, log.knowledge.columns, log.events())
    rope = ("holds", "bob", "rope")
    # Bob's other card is the Rope in 4 deals of 18, and in those he shows Plum half of the time.
    assert sheets.odds(sheets.column(rope)[None])[0] == pytest.approx(4 / 18)
    assert weighed.odds(weighed.column(rope)[None])[0] == pytest.approx(2 / 16)


@pytest.mark.parametrize("game", ["clue", "ultimate-detective"])
def test_a_sample_comes_close_to_the_exact_figures(game):
    log = read_log(random_game(1, game, 3, 0).text())
    catalogue = catalogue_of(log.game.setup, suggestions(log.game.table, "Ann"))
    sample, whole = (log.knowledge.columns(size) for size in (sample_size(catalogue), 10**6))
    assert whole.complete
    assert not sample.complete
    moves = range(0, 324, 7)
    errors = Outlook(catalogue, sample).measure(moves) - Outlook(catalogue, whole).measure(moves)
    assert np.abs(errors).max() < 0.07
    assert abs(errors.mean()) < 0.025


def test_sifting_by_parts_keeps_the_best_move():
    deck = "suspects: Plum, Green, White, Rose\nweapons: Rope, Pipe, Dagger, Axe\nrooms: Hall, Study, Lounge, Studio"
    log = read_log(random_game(2, "master-detective", 7, 4, extra_header=deck).text())
    catalogue = catalogue_of(log.game.setup, suggestions(log.game.table, "Ann"))
    outlook = Outlook(catalogue, log.knowledge.columns(4096))
    assert len(catalogue.numbers) == 6
    assert max(outlook.best(dict.fromkeys(range(64), 1), 1).scores.values()) == pytest.approx(
        outlook.measure(range(64)).max()
    )
    assert len(outlook.secret_odds) > 2


def test_the_horizon_values_each_answer_as_it_would_the_sheet_after_it():
    log = read_log(random_game(5, "ultimate-detective", 3, 6).text())
    table, moves = log.game.table, suggestions(log.game.table, "Ann")
    catalogue = catalogue_of(log.game.setup, moves)
    horizon = Horizon.of(catalogue, table, "Ann")
    outlook = Outlook(catalogue, log.knowledge.columns(10**6))
    (index,) = outlook.best(dict.fromkeys(range(324), 1), 1).scores

    def value(log):
        cells = [("holds", place, name_term(card)) for place in ("envelope", "bob", "cat") for card in table.deck.cards]
        odds = np.array([tally.p for tally in log.knowledge.tally([log.program.literal(cell) for cell in cells])])
        return horizon.weights @ features(odds.reshape(3, 21, 1), [6, 6, 9])[:, 0]

    afters = [
        log.add(f"{log.game.write(moves[index])}: Bob {bob}, Cat {cat}")
        for bob, cat in product(("yes", "no"), repeat=2)
    ]
    later = sum(after.knowledge.worlds * value(after) for after in afters if after.knowledge) / log.knowledge.worlds
    assert value(log) - later > 0.1
    assert outlook.measure([index], horizon)[0] == pytest.approx(value(log) - later)
