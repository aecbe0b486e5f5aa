import random

import pytest

import pyreason
from benchmarks.clue_games import random_game
from benchmarks.table import pigeonhole
from pyreason.analysis.conflict import conflict_of
from pyreason.games.reading import read_log
from tests.analysis.checks import CLUE, Checker, assert_irreducible, fits
from tests.support import EXAMPLES, ROOT


def corrected(text, correction):
    lines = text.splitlines()
    for number, new in correction.lines:
        lines[number - 1] = new
    return "\n".join(lines)


def checked(text, folder=None):
    log = read_log(text, folder=folder)
    conflict, everything = conflict_of(log), {entry.line for entry in log.entries}
    assert_irreducible(log, conflict.lines)
    assert conflict.culprits == [line for line in sorted(everything) if fits(log, everything - {line})]
    Checker(log).assert_sound(conflict.steps, conflict.lines, None)
    assert all(fits(read_log(corrected(text, each), folder=folder)) for each in conflict.corrections)
    return conflict


def offered(conflict):
    return [line.text for correction in conflict.corrections for line in correction.lines]


def with_slip(seed, name, players, turns):
    """A random game in which one card was miswritten so that the entries clash, and what that line should say."""
    game, chance = random_game(seed, name, players, turns), random.Random(seed)
    deck = read_log(game.header).game.table.deck
    while True:
        meant = chance.choice(game.entries)
        card = chance.choice([card for card in deck.cards if card in meant])
        text = game.text().replace(meant, meant.replace(card, chance.choice(deck.categories[deck.category_of[card]])))
        if not fits(read_log(text)):
            return text, meant


@pytest.mark.parametrize(
    "seeds", [range(1), pytest.param(range(1, 6), marks=pytest.mark.slow)], ids=["one seed", "more seeds"]
)
def test_random_slips(seeds):
    tables = [("clue", 3, 20), ("clue", 6, 24), ("ultimate-detective", 4, 14), ("kripke-clue", 3, 14)]
    found = []
    for seed in seeds:
        for table in tables if seed else tables[::3]:
            text, meant = with_slip(seed, *table)
            conflict = checked(text)
            assert conflict.corrections
            game = conflict.log.game
            found.append(game.write(game.read(meant)) in offered(conflict))
    assert sum(found) >= len(found) / 2


def test_the_example(cli):
    assert "Bob suggests Plum, Rope, Lounge: Dan shows" in offered(checked((EXAMPLES / "mistake.log").read_text()))
    found = cli("sheet", EXAMPLES / "mistake.log", "--json").json
    assert (found["conflict"], found["culprits"]) == ([8, 10, 12], [8, 10, 12])
    assert found["corrections"][0] == {
        "change": "Cat showed, not Dan",
        "lines": [{"line": 12, "text": "Ann suggests Scarlett, Rope, Hall: Cat shows Rope"}],
    }


def test_entries_are_quoted_as_typed(cli):
    assert "line 7: cat HOLDS the rope" in cli("sheet", "-", stdin=CLUE + "Bob has Rope\ncat HOLDS the rope # sure").out


def test_a_hand_size():
    conflict = checked(CLUE + "Cat has Plum, Green, Rope, Hall, Study\n" * 2)
    assert conflict.culprits == []
    assert offered(conflict)[0] == "hands: 5, 4, 5, 4"


def test_the_seating_and_the_hands_that_go_with_it():
    entries = "Ann suggests Plum, Rope, Hall: Cat shows Plum\nBob has Rope\n" * 2
    assert ["players: Ann, Cat, Bob, Dan", "hands: 5, 4, 5, 4"] in [
        [line.text for line in each.lines] for each in checked(CLUE + entries).corrections
    ]


def test_one_of_my_cards():
    conflict = checked(CLUE + "Bob has Mustard\n" * 2)
    assert all(each.change.endswith("not Mustard") for each in conflict.corrections)
    assert conflict.corrections


def test_two_mistakes_have_no_single_correction(cli):
    text = CLUE + "Bob has Rope\nBob lacks Rope\nCat has Hall\nCat lacks Hall"
    conflict = checked(text)
    assert (conflict.culprits, conflict.corrections) == ([], [])
    assert "more than one is wrong" in cli("sheet", "-", stdin=text).out


def test_planet_x():
    conflict = checked("game: planet-x\nsurvey asteroids 1-6: 3\nsurvey asteroids 7-12: 2")
    assert set(offered(conflict)[:2]) == {"survey asteroids 1-6: 2", "survey asteroids 7-12: 1"}
    clue = "research A: No gas cloud is adjacent to an empty sector."
    assert clue.replace("No", "Every") in offered(checked(f"game: planet-x\n{clue}"))


def test_planet_x_corrections_are_things_that_could_be_said():
    clue = "conference X1: Planet X is not within 4 sectors of a comet."
    said = offered(checked(f"game: planet-x\ntarget 11: comet\n{clue}"))
    assert said[0] == clue.replace("not ", "")
    assert not any("one Planet X" in each or "another Planet X" in each for each in said)
    said = offered(checked("game: planet-x\nsurvey asteroids 1-6: 4\ntarget 8: asteroid"))
    assert "survey asteroids 1-6: 2" in said
    assert "survey asteroids 1-12: 4" not in said


def test_werewolf():
    header = "game: werewolf\nroles: Villager, Mason, Mason, Werewolf, Werewolf, Seer\nplayers: Ann, Bob, Cat\n"
    conflict = checked(header + "Ann is dealt Seer\nAnn looks at Bob: Seer")
    assert "Ann looks at Bob: Werewolf" in offered(conflict)


def test_a_game_of_ones_own():
    conflict = checked("game: mastermind.lp\nguess(1,1,1,1): (0,0)\nguess(1,2,3,4): (4,0)", ROOT / "asp/examples")
    assert "red red red red: 1 black, 0 white" in offered(conflict)


@pytest.mark.slow
@pytest.mark.parametrize("at", [250, 900])
def test_a_long_log(at):
    game = random_game(5, turns=900)
    wrong = f"Cat has {game.deal['envelope'][0]}"
    log = read_log("\n".join([game.header, *game.entries[:at], wrong, *game.entries[at:]]))
    conflict = conflict_of(log)
    assert_irreducible(log, conflict.lines)
    assert [log.entry(line).text for line in conflict.culprits] == [wrong]
    assert wrong.replace("Cat", "envelope") in offered(conflict)


@pytest.mark.slow
def test_a_pigeonhole_that_overflows():
    found = pyreason.loads(pigeonhole() + "Jon has Plum").sheet().to_dict()
    assert len(found["conflict"]) == len(found["culprits"]) == 6
    assert found["argument"][-1]["kind"] == "count"
