"""A log that is put together from ready formulas has the worlds of the whole program."""

import random

import pytest

import pyreason
from benchmarks.clue_games import random_game
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.reasoning import reason
from pyreason.engine.terms import name_term
from pyreason.games.clue.evidence import HINTS, TESTED, checksum, open_entry, rules_for_entries
from pyreason.games.clue.host import ClueHost
from pyreason.games.reading import read_log
from pyreason.logs.names import player_names

TABLES = [
    ("clue", 4, ""),
    ("clue", 5, "answers: everyone"),
    ("clue", 3, "answers: next"),
    ("kripke-clue", 3, ""),
    ("ultimate-detective", 3, ""),
    ("generalized-clue", 3, "hands: 3\nhidden: 2"),
]


def test_the_checksums_are_those_of_the_shipped_rules():
    """After a change of those rules, see that the other tests here and in test_arena.py pass with the new ones."""
    tables = [*TABLES, ("master-detective", 3, "")]
    headers = (f"game: {name}\nplayers: {', '.join(player_names(seats))}\n{more}" for name, seats, more in tables)
    hosts = [ClueHost.for_log(read_log(header)) for header in headers]
    sliced = [each for host in hosts for each in (rules_for_entries(host.game.setup), host.rules_for_moves())]
    assert set(map(checksum, sliced)) == TESTED


def assert_as_whole(log):
    assert not log.program.named("logged"), "it was grounded whole"
    whole = log.game.setup.ground(log.facts())
    ours, theirs = sheet_of(log), reason(whole)
    assert bool(ours) == bool(theirs)
    if ours:
        assert ours.knowledge.worlds == theirs.worlds
        assert {cell: mark[2:] for cell, mark in ours.cells.items()} == {
            cell: mark[2:] for cell, mark in Sheet(log, theirs).cells.items()
        }
        assert sorted(of[1:] for of in log.program.facts(*HINTS)) == sorted(of[1:] for of in whole.facts(*HINTS))


@pytest.mark.parametrize(("game", "players", "header"), TABLES)
@pytest.mark.parametrize("seed", range(4))
def test_a_sheet_is_that_of_the_whole_program(game, players, header, seed):
    played = random_game(
        seed, game, players, 14, slips=0.5, extra_header=header, state_hands=bool(seed % 2), spectator=seed == 3
    )
    for count in (0, 3, 14):
        assert_as_whole(read_log(played.text(count)))


@pytest.mark.parametrize("seed", range(60))
def test_entries_about_the_same_cards_do_not_bear_on_each_other(seed):
    chance = random.Random(seed)
    text = f"game: kripke-clue\nplayers: Ann, Bob, Cat\nanswers: {chance.choice(['first', 'everyone'])}\n"
    for _ in range(chance.randint(2, 4)):
        one, two, three = chance.sample(["Ann", "Bob", "Cat"], 3)
        cards = chance.choice(["Plum, Rope", "Plum, Rope", "Plum, Axe"])
        replies = [
            f"{two} shows",
            f"{two} shows Plum",
            f"{two} passes",
            f"{two} unknown, {three} passes",
            "nobody shows",
        ]
        entries = [f"{one} suggests {cards}: {reply}" for reply in replies]
        entries += [f"{one} suggests {cards}", f"{one} asks {two} about {cards}: {chance.choice(['yes', 'no'])}"]
        entries += [
            f"{one} accuses {cards}: {chance.choice(['right', 'wrong'])}",
            f"{two} has {cards}",
            f"{two} lacks Plum",
        ]
        text += f"{chance.choice(entries)}\n"
    assert_as_whole(read_log(text))


def test_a_house_rule_that_reads_no_entry_keeps_the_ready_formulas(kripke):
    rule = "answers(ann, cat, 0) :- holds(envelope, plum). :- holds(bob, pipe)."
    assert_as_whole(pyreason.load(kripke, program=rule).add("Ann suggests Green, Axe: Bob shows")._log)


def test_a_house_rule_that_relates_two_entries_is_heeded(kripke):
    rule = ":- logged(S, check(P, _), has), logged(T, check(Q, _), has), S < T, holds(P, pipe), holds(Q, wrench)."
    position = pyreason.load(kripke, program=rule).add("Bob has Plum").add("Cat has Dagger")
    assert open_entry(position._log.game.setup, name_term("Ann")) is None
    assert position.sheet().to_dict()["worlds"] == 48 - 8


@pytest.mark.parametrize("word", ["passes", "unknown", "shows", "nobody", "wrong", "lacks"])
def test_a_constant_that_is_named_like_a_word_of_the_entries_changes_nothing(word):
    text = """game: kripke-clue
    players: Ann, Bob, Cat
    answers: first
    Ann suggests Plum, Rope: Bob unknown, Cat shows
    Bob suggests Green, Axe: Cat passes
    Cat suggests Scarlett, Pipe: nobody shows
    Ann accuses Green, Axe: wrong
    Bob lacks Dagger
    """
    assert (
        pyreason.loads(text, program=f"#const {word} = 2.").sheet().to_dict() == pyreason.loads(text).sheet().to_dict()
    )
