"""The shipped examples, against the same games written in Python."""

from collections import Counter
from itertools import permutations, product
from random import Random

import clingo
import pytest

from pyreason.analysis.sheet import sheet_of
from pyreason.errors import LogError
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.play.host import Seeds
from pyreason.views.render import render
from pyreason.views.terminal import as_text
from tests.support import ROOT

GAMES = ROOT / "asp" / "examples"


def dealt(game, setup, deal):
    """(the game, the arguments of its world's atoms)."""
    race = match_of(str(GAMES / game), "random", setup=f"{setup}\n").host.start(Seeds(0, deal))
    return race, [atom[1:] for atom in race.world()]


def answer_to(race, move):
    host = race.referee.game
    race.apply(host.game.read(move).move)
    return host.log_text(race, 0).splitlines()[-1].partition(": ")[2]


@pytest.mark.parametrize("file", sorted(GAMES.glob("*.lp")), ids=lambda file: file.stem)
def test_each_runs_in_plain_clingo_and_shows_a_world(file):
    complaints = []
    control = clingo.Control([], lambda _, message: complaints.append(message))
    control.load(str(file))
    control.add("player(a; b; c). seat(a, 1; b, 2; c, 3)." * ("players:" in file.read_text()))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        assert len({symbol.name for symbol in next(iter(models)).symbols(shown=True)}) == 1
    assert (complaints, file.read_text().split()[-2]) == ([], "#show")


def test_each_has_a_log_whose_expectations_hold(cli):
    assert all("expect" in file.with_suffix(".log").read_text() for file in GAMES.glob("*.lp"))
    assert cli("rules", "test", GAMES, "--json").json["ok"]


@pytest.mark.parametrize("deal", [1, 2])
def test_minesweeper_is_won_by_the_move_that_clears_the_last_safe_square(deal):
    race, world = dealt("minesweeper.lp", "const columns: 5\nconst rows: 4\nconst mines: 3", deal)
    field, mines = set(product(range(1, 6), range(1, 5))), {square[1:] for square, _ in world}
    safe, cleared = [(1, 1), *Random(deal).sample(sorted(field - mines - {(1, 1)}), 16)], set()
    while cleared != field - mines:
        x, y = safe.pop(0)
        near = field & set(product(range(x - 1, x + 2), range(y - 1, y + 2)))
        assert answer_to(race, f"open({x},{y})") == str(len(near & mines))
        cleared |= {(x, y)} if near & mines else near
    assert (race.decision, race.referee.game.rows(race)[0]["solved"]) == (None, True)


def test_battleships_tells_the_length_of_a_sunk_ship_and_ends_with_the_last():
    race, world = dealt("battleships.lp", "const size: 7", 1)
    lengths, ships = {"carrier": 5, "battleship": 4, "cruiser": 3, "submarine": 3, "destroyer": 2}, {}
    for _, ship, (way, x, y) in (of[0] for of in world if len(of) == 1):
        ships[ship] = {(x + at, y) if way == "across" else (x, y + at) for at in range(lengths[ship])}
    shots = Random(0).sample(list(product(range(1, 8), repeat=2)), 49)
    while any(ships.values()):
        shot = shots.pop()
        struck = next((ship for ship in ships if shot in ships[ship]), None)
        ships = {ship: afloat - {shot} for ship, afloat in ships.items()}
        expected = "miss" if not struck else "hit" if ships[struck] else f"sunk {lengths[struck]}"
        assert answer_to(race, f"fire{shot}") == expected
    assert (race.decision, race.referee.game.rows(race)[0]["solved"]) == (None, True)


def test_bulls_and_cows_keeps_the_numbers_that_give_every_score():
    def score(guess, code):
        bulls = sum(map(int.__eq__, guess, code))
        return bulls, len({*guess} & {*code}) - bulls

    scores = {(0, 1, 2, 3): (0, 2), (1, 4, 5, 6): (1, 0), (2, 7, 3, 8): (1, 1)}
    left = [code for code in permutations(range(10), 4) if all(score(each, code) == scores[each] for each in scores)]
    assert read_log((GAMES / "bulls_and_cows.log").read_text(), folder=GAMES).knowledge.worlds == len(left)


def test_repeated_letters_are_marked_as_often_as_the_word_has_them():
    def marks(guess, word):
        spare, found = Counter(b for a, b in zip(guess, word, strict=True) if a != b), ""
        for a, b in zip(guess, word, strict=True):
            found += "g" if a == b else "y" if spare[a] > 0 else "-"
            spare[a] -= a != b
        return found

    words = ["geese", "level", "eagle", "speed", "lolly", "allee"]
    header = "const sample_words: no\n" + "\n".join(f"fact: word({','.join(word)})" for word in words)
    for deal in range(1, 13):
        race, world = dealt("word_guess.lp", header, deal)
        word = "".join(letter for _, letter in sorted(world))
        for guess in sorted(words, key=word.__eq__):
            assert answer_to(race, guess) == marks(guess, word)
        assert race.referee.game.rows(race)[0] == {"won": True, "rounds": 6, "cost": 6, "solved": True}


def test_mastermind_counts_the_winning_guess_only_in_the_file_that_says_so():
    setup, last = "const pegs: 2\nconst colours: 3\n", {}
    for game in ("mastermind.lp", "mastermind_to_win.lp"):
        match = match_of(str(GAMES / game), "adviser", setup=setup)
        last[game] = {match.play(number).log(0).split(": ")[-1].strip() for number in range(1, 7)}
    assert last["mastermind_to_win.lp"] == {"2 black, 0 white"} != last["mastermind.lp"]


def test_any_five_letters_are_a_guess():
    log = read_log("game: word_guess.lp\nFuzzy: g----\n", folder=GAMES)
    assert (log.entries[0].event.move, log.knowledge.worlds) == (("guess", *"fuzzy"), 2)  # flame and frost
    with pytest.raises(LogError, match="the nearest are crane"):
        log.add("cranes: -----")


def test_a_solution_is_worded_as_a_guess():
    log = read_log((GAMES / "mastermind_to_win.log").read_text(), folder=GAMES)
    assert "Solved: blue purple blue green" in as_text(render(sheet_of(log)))


def test_minesweeper_names_its_columns_past_z():
    log = read_log("game: minesweeper.lp\nconst columns: 54\nZ1: 0\nAA1: 0\nbb9: 1\n", folder=GAMES)
    assert [entry.event.move for entry in log.entries] == [("open", 26, 1), ("open", 27, 1), ("open", 54, 9)]


def test_a_game_in_which_nothing_is_dealt_yet_is_not_called_solved():
    sheet = sheet_of(read_log("game: courtiers.lp\nplayers: Ann, Bob\nme: Ann", folder=GAMES))
    assert as_text(render(sheet)).startswith("No cell holds.")
