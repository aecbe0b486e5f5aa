"""Random games of every variant, dealt and answered without the rule files."""

from collections import Counter

import pytest

from benchmarks.clue_games import random_game
from pyreason.analysis.sheet import sheet_of
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import show
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.support import plain_worlds

SMALL = "suspects: Plum, Green, White\nweapons: Rope, Pipe, Wrench\nrooms: Hall, Study, Lounge, Kitchen"
FULL_SIZE = {
    "two players": ("clue", 2, "face up: Hall\nface down: 3"),
    "classic": ("clue", 5, ""),
    "2016": ("clue", 6, "edition: 2016"),
    "motives": ("clue", 4, "category motives: Greed, Envy, Love"),
    "ultimate": ("ultimate-detective", 4, ""),
    "master": ("master-detective", 7, ""),
    "kripke": ("kripke-clue", 3, ""),
    "generalized": ("generalized-clue", 4, "hands: 4\nhidden: 3"),
}
SMALL_DECKS = {
    "classic": ("clue", 3, SMALL),
    "table": ("clue", 2, SMALL + "\nface down: 2"),
    "ultimate": ("ultimate-detective", 3, SMALL),
    "master": ("master-detective", 3, SMALL),
    "kripke": ("kripke-clue", 3, "weapons: Rope, Pipe, Axe, Wrench"),
    "generalized": ("generalized-clue", 3, "hands: 2\nhidden: 2"),
}
HOUSE_RULES = {
    "none": "",
    "a weapon each": ":- seat(Player, 2), card(_, weapon), not holds(Player, Card) : card(Card, weapon).",
    "by hand size": ":- hand_size(bob, 3), holds(envelope, Card), card(Card, _), Card < m.",
    "a helper choice": "{ host(P) : player(P) } = 1. :- host(P), holds(P, C), C < m. :- host(ann).",
    "neighbours": "same(C) :- holds(bob, X), holds(ann, Y), card(X, C), card(Y, C). :- #count { C : same(C) } > 1.",
}


@pytest.mark.parametrize("variant", FULL_SIZE)
def test_the_true_deal_is_never_ruled_out(variant):
    name, players, header = FULL_SIZE[variant]
    for seed in range(8):
        options = {"spectator": seed % 4 == 3, "state_hands": seed % 2 == 0, "slips": 0.3}
        game = random_game(seed, name, players, 4 * seed, extra_header=header, **options)
        log = read_log(game.text())
        sheet, by_card = sheet_of(log), Counter()
        atoms = log.program.world_atoms.values()
        brave = Solver(log.program, [sign * each for each in atoms for sign in (1, -1)]).possible()
        for cell, mark in sheet.cells.items():
            assert mark.state != ("no" if mark.item in game.deal[mark.place] else "yes"), game.text()
            literal = log.program.literal(("holds", *cell))
            assert mark.state == ("no" if literal not in brave else "open" if -literal in brave else "yes")
            by_card[mark.item] += mark.p
        assert list(by_card.values()) == pytest.approx([1] * len(log.game.table.deck.cards))
        assert sum(secret.p for secret in sheet.secrets.likeliest) == pytest.approx(1)
        assert [log.game.read(log.game.write(event)) for event in log.events()] == log.events()


@pytest.mark.parametrize("house_rule", HOUSE_RULES)
def test_small_decks_equal_a_full_enumeration(house_rule, tmp_path):
    (tmp_path / "house.lp").write_text(HOUSE_RULES[house_rule])
    options, consistent = RuleOptions.of([tmp_path / "house.lp"] * (house_rule != "none"), None), 0
    for name, players, header in SMALL_DECKS.values():
        for seed in range(4):
            style = {"spectator": seed == 3, "state_hands": seed % 2 == 1, "slips": 0.3}
            text = random_game(seed, name, players, 2 * seed, extra_header=header, **style).text()
            log = read_log(text, options=options)
            worlds, sheet = plain_worlds(log), sheet_of(log)
            assert (sheet.knowledge.worlds if sheet else 0) == len(worlds), text
            counts = Counter(atom for world in worlds for atom in world)
            for cell, mark in sheet.cells.items() if sheet else ():
                assert mark.worlds == counts[show(("holds", *cell))], text
            consistent += bool(worlds)
    assert consistent >= 10


@pytest.mark.slow
def test_large_generalized_clue_is_sampled_and_says_so():
    game = random_game(1, "generalized-clue", 7, 0, extra_header="hands: 16\nhidden: 16")
    card = game.deal["Bob"][0]
    result = sheet_of(read_log(game.text() + f"Ann asks Bob about {card}: shows {card}")).to_dict()
    assert (result["exact"], result["worlds"], result["secrets"]) == (False, None, None)
    assert result["error"] < 0.02
    for cell in result["cells"]:
        if cell["item"] in (card, *game.deal["Ann"]) or cell["place"] == "Ann":
            assert (cell["state"], cell["p"]) == (("yes", 1) if cell["item"] in game.deal[cell["place"]] else ("no", 0))
        else:
            assert cell["state"] == "open"
            assert cell["p"] == pytest.approx((15 if cell["place"] == "Bob" else 16) / 111, abs=0.02)
