"""Entries and headers as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyreason
from pyreason import LogError
from pyreason.games.reading import read_log

HEADER = "game: clue\nplayers: Ann, Bob, Cat, Dan\nme: Ann\n"
CLEAN = "Ann suggests Scarlett, Pipe, Billiard Room: Cat shows Pipe"


def rewritten(entry, header=HEADER):
    log = read_log(header + entry)
    return log.game.write(log.entries[0].event)


def refusal(text):
    with pytest.raises(LogError) as caught:
        read_log(text, "game.log")
    assert str(caught.value).startswith(f"game.log, line {caught.value.line}: ")
    return caught.value.line, caught.value.cause


@pytest.mark.parametrize(
    "entry",
    [
        "ANN   SUGGESTS scarlett ,pipe,billiard   room :cat SHOWS pipe.",
        "Ann suggests Billiard Room; Lead Piping and Miss Scarlet: Cat shows lead pipe",
        "Ann suggests Scarlett, Pipe, and Billiard Room: Cat shows Pipe",
        "Ann suggests sca pi bil: Cat shows pi",
        "I suggest Miss Scarlett with the Pipe in the Billiard Room: Cat shows me the Pipe",
        "I suggested it was Scarlet, in the billiard room, with a pipe — Cat showed the pipe to me!",
        "Ann suggests “Scarlett”, ‘Pipe’, Billiard\u00a0Room: Cat shows Ann the Pipe",
        "Ann\tsuggests\tScarlett，Pipe，Billiard-Room：Cat shows Pipe  # at last",
        "I suggest that Scarlett did it with the pipe in the billiard room. Cat shows me her Pipe card.",
        "12. Ann suggests: Scarlett/Pipe/Billiard Room -> Cat has the Pipe",
        "3. - Ann suggests Scarlett, Pipe, Billiard Room: Cat shows Pipe",
        "• Ann suggests Scarlett - Pipe - Billiard Room (Cat shows Pipe)",
    ],
)
def test_ways_to_type_one_entry(entry):
    assert rewritten(entry) == CLEAN


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Bob suggests Plum, Knife, Hall:", "Bob suggests Plum, Dagger, Hall"),
        ("Bob suggests Plum, Pistol, Hall: no one shows", "Bob suggests Plum, Revolver, Hall: nobody shows"),
        (
            "Cat suggests Plum, Spanner, Hall: Dan no and I show a card",
            "Cat suggests Plum, Wrench, Hall: Dan passes, Ann shows",
        ),
        ("Cat suggests Plum, Rope, Hall: Dan shows nothing", "Cat suggests Plum, Rope, Hall: Dan passes"),
        ("Dan doesn’t have the Rope or the Hall", "Dan lacks Rope, Hall"),
        ("I ask Bob about the rope: Bob says no", "Ann asks Bob about Rope: no"),
        ("I accuse Plum with the Rope in the Hall: Correct.", "Ann accuses Plum, Rope, Hall: right"),
        ("I am in the dining room", "Ann is in Dining Room"),
        ("bob asks cat.", "Bob asks Cat"),
        ("I’m in the Hall", "Ann is in Hall"),
        ("Dan has neither Rope nor Hall", "Dan lacks Rope, Hall"),
        ("Bob accuses Plum, Rope, Hall, wrong", "Bob accuses Plum, Rope, Hall: wrong"),
        ("I ask Bob if he has the Rope? No", "Ann asks Bob about Rope: no"),
        ("Bob suggests Plum, Rope, Hall: ?", "Bob suggests Plum, Rope, Hall"),
        ("Bob suggests Plum, Rope, Hall: everyone passes", "Bob suggests Plum, Rope, Hall: nobody shows"),
        ("Bob suggests Plum, Rope, Hall: Cat shows, nobody else", "Bob suggests Plum, Rope, Hall: Cat shows"),
        (
            "Bob suggests Plum, Rope, Hall: Cat ?, the others pass",
            "Bob suggests Plum, Rope, Hall: Cat unknown, nobody shows",
        ),
        (
            "Bob suggests Plum, Rope, Hall: Cat and Dan can't help, but I show him one",
            "Bob suggests Plum, Rope, Hall: Cat passes, Dan passes, Ann shows",
        ),
    ],
)
def test_other_entries(typed, clean):
    assert rewritten(typed) == clean


@pytest.mark.parametrize(
    "names",
    [
        ("Mary Ann", "Mary", "Zoë"),
        ("Plum", "Miss Scarlett", "Green"),
        ("李雷", "Ольга", "O’Neil"),
        ("No", "Will Shows", "I"),
        ("<script>", "=1+1", "a). b("),
        ("Jean-Luc", "Dr. Who", "[bold]"),
        ("1", "2", "3"),
        ("Everyone", "Then", "But"),
        ("1. FC", "-J", "R&D"),
        ("Ann (mum)", "Tom and Jo", "Has"),
    ],
)
def test_any_name_can_play(names):
    first, second, third = names
    log = read_log(
        f"game: clue\nplayers: {', '.join(names)}\n"
        f"{first} suggests Plum, Rope, Hall: {second} passes, {third} shows Plum\n"
        f"{second.upper()} asks {first} about Rope: no\n{third} has Study"
    )
    players = log.game.table.players
    suggestion, question, holding = log.events()
    assert suggestion.replies == ((players[1], "passes", None), (players[2], "shows", "Plum"))
    assert (suggestion.player, question.player, question.asked, holding.place) == (
        players[0],
        players[1],
        *players[::2],
    )
    assert (
        log.knowledge.worlds
        == read_log(
            "game: clue\nplayers: A, B, C\nB lacks Plum, Rope, Hall\nA lacks Rope\nC has Plum, Study"
        ).knowledge.worlds
    )


@pytest.mark.parametrize("card", ["Ann Marie", "No Exit", "Got Milk", "Bob Cat", "Not Got"])
def test_a_cards_name_may_begin_like_something_else(card):
    header = f"game: clue\nplayers: Ann, Bob, Cat\nweapons: Axe, {card}, Saw\n"
    for entry in (f"Ann suggests Plum, {card}, Hall: Bob shows {card}", f"Bob has {card}"):
        assert pyreason.loads(header + entry).why("Bob", card).to_dict()["state"] == "yes"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Ann suggests Green Rope Kit and Hal pass", "Ann suggests Green, Rope, Kitchen: Hal passes"),
        ("Ann suggests Green, Rope, Hall, Plum unknown", "Ann suggests Green, Rope, Hall: Plum unknown"),
        ("Ann suggests Green/Rope/Hall/Plum ?", "Ann suggests Green, Rope, Hall: Plum unknown"),
        ("Ann asks Kit about Rope, Hal no", "Ann asks Kit about Rope, Hall: no"),
        ("Ann asks Hal about Rope, Hal shows", "Ann asks Hal about Rope: yes"),
    ],
)
def test_without_a_colon_a_name_may_be_a_player_or_a_card(typed, clean):
    assert rewritten(typed, "game: clue\nplayers: Ann, Hal, Plum, Kit\n") == clean


def test_has_no_denies_even_beside_dr_no():
    position = pyreason.loads(
        "game: clue\nplayers: Ann, Bob\nsuspects: Dr No, Jaws, Oddjob\nBob has no Rope\nAnn has No"
    )
    assert [position.why(*cell).to_dict()["state"] for cell in (("Bob", "Rope"), ("Ann", "No"))] == ["no", "yes"]


def test_numbered_cards():
    header = "game: generalized-clue\nplayers: Ann, Bob\nhands: 5\nhidden: 2\n"
    assert (
        rewritten("Ann asks Bob about 1 2, 10–12: shows 11.", header) == "Ann asks Bob about 1, 2, 10, 11, 12: shows 11"
    )
    assert rewritten("Bob guesses 3 and 1: wrong", header) == "Bob guesses 1, 3: wrong"
    assert rewritten("Bob lacks the cards 3-5", header) == "Bob lacks 3, 4, 5"
    assert "1 is named twice" in refusal(header.replace("5", "99") + "Ann has " + "1-200 " * 600)[1]
    assert 'unknown card "13"' in refusal(header + "Ann has 13")[1]
    assert len(read_log(header + "face up: 1-3").game.table.deck.cards) == 15


def test_other_names_are_taken_only_where_they_fit_one():
    header = (
        "game: clue\nplayers: Miss Scarlett, Plum, Knife\nsuspects: Mrs White, Mr White, Dr Black, Scarlett, Plum\n"
    )
    assert rewritten("Scarlet asks Prof. Plum about Black", header) == "Miss Scarlett asks Plum about Dr Black"
    assert {"Mrs White", "Mr White"} == set(refusal(header + "Plum has White")[1].split(" are ")[1].split(" and "))
    assert 'unknown player "dagger"' in refusal(header + "Dagger has Rope")[1]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("Ann suggests Plum, Rpoe, Hall", 'unknown card "rpoe"; the nearest are Rope and Pipe'),
        ("Ann suggests P, Rope, Hall", '"p" could be Plum, Peacock or Pipe'),
        ("Bbo suggests Plum, Rope, Hall", 'unknown player "bbo"; the nearest is Bob'),
        ("Ann sugests Plum, Rope, Hall", "suggests"),
        ("Ann suggests Plum, Green, Hall", "names one suspect, but this one names Plum and Green"),
        ("Ann suggests Plum, Rope", "names one room"),
        ("Ann suggests Plum, Rope, Hall: Bob shows Pipe", "Pipe, which was not named"),
        ("Ann suggests Plum, Rope, Hall: Bob passes, Bob shows", "Bob is named twice"),
        ("Ann suggests Plum, Rope, Hall: Ann shows", "does not answer"),
        ("Ann suggests Plum, Rope, Hall: Bob shows, Cat shows", "Cat is not asked once Bob has shown"),
        ("Ann suggests Plum, Rope, Hall: Dan passes, Cat shows", "Dan is not asked once Cat has shown"),
        ("Ann suggests Plum, Rope, Hall: nobody shows, Cat shows", "nobody shows, and that Cat does"),
        ("Ann suggests Plum, Rope, Hall: Bob maybe", '"shows", "passes" or "unknown", found "maybe"'),
        ("Ann accuses Plum, Rope, Hall: perhaps", '"right" or "wrong"'),
        ("Ann asks Ann about Rope: no", "another player"),
        ("Ann is in Rope", "not a room"),
        ("Ann has", "expected a card"),
        ("Dan has Rope or Hall", '"or" leaves open'),
        ("face up: Rope or Hall", '"or" leaves open'),
        ("Ann suggests Plum with the Spaner in the Hall", 'unknown card "spaner"; the nearest is Wrench'),
        ("Ann suggests Plum in the Biliard Rom with the Rope", '"biliard"; the nearest is Billiard Room'),
        ("Ann suggests Plum, Rope, Hall: Bob, Cat shows", "say what Bob did"),
        ("Ann suggests Plum, Rope, Hall: nobody passes", 'expected "nobody shows"'),
        ("Ann suggests Plum, Rope, Hall: everyone shows", "can only be said to pass"),
        ("Bob suggests Plum, Rope, Hall: Cat shows me the Rope", "shown to Bob"),
        ("Bob passes", "follows its suggestion"),
        ("Ann has Rope\nhands: 5, 5, 4, 4", "belongs in the header"),
        ("hand: 5, 5, 4, 4", 'unknown header key "hand"; the nearest is hands'),
        ("hands: 5, 5, 5, 5", "add up to 20, but 18 cards are dealt"),
        ("hands: 5, 5, 8", "4 players, but 3 hand sizes"),
        ("hands: five", "expected the size of a hand"),
        ("my cards: Plum, Rope", "Ann holds 4 or 5 cards, but this line names 2"),
        ("my cards: Plum, Rope, Plum, Hall", "Plum is named twice"),
        ("me: Bob", "already given on line 3"),
        ("edition: 2061", "2016"),
        ("weapons: Rope, Hall", '"Hall" is named twice'),
        ("face down: 30", "too small"),
    ],
)
def test_refusals_name_the_line_and_the_cause(entry, cause):
    line, said = refusal(HEADER + entry)
    assert line == 4 + entry.count("\n")
    assert cause in said


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "a log begins with"),
        ("game: cleu", 1, "clue"),
        ("gaem: clue\nplayers: Ann, Bob", 1, 'unknown header key "gaem"'),
        ("game: clue\nplayrs: Ann, Bob", 2, "players"),
        ("hnds: 9, 9\ngame: clue\nplayers: Ann, Bob", 1, "hands"),
        ("Ann has Rope\ngame: clue\nplayers: Ann, Bob", 1, "above the header"),
        ("game: clue\nplayers: Ann", 2, "2 to 6 players"),
        ("game: clue\nplayers: Ann, ANN", 2, "named twice"),
        ("game: clue\nplayers: Ann Lee, Ann_Lee", 2, "two players"),
        ("game: clue\nplayers: Ann, Envelope", 2, "cannot be called"),
        ("game: clue\nplayers: Ann, Bob\nI have Rope", 3, 'needs a line "me:"'),
        ("game: kripke-clue\nplayers: Ann, Bob, Cat\nAnn suggests Plum, Axe: Cat shows", 3, "only Bob"),
    ],
)
def test_bad_headers(text, line, cause):
    found, said = refusal(text)
    assert found == line
    assert cause in said


WORDS = """Ann Bob I me nobody suggests asks accuses has lacks is in about shows passes unknown right yes no Plum Rope
or else all ? / ) \
Hall P the a and to card 1 2 - , ; : . ' " ( players: hands: my cards: face up: down: category rooms: const rules: \n"""


@given(
    st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=14),
    st.sampled_from(["", "Ann suggests Plum, Rope, Hall:"]),
)
def test_any_line_is_read_or_refused_by_its_number(words, start):
    try:
        log = read_log(f"{HEADER}{start} {' '.join(words)}")
    except LogError as error:
        line = error.line
    else:
        line = log.last_line
        assert [log.game.read(log.game.write(event)) for event in log.events()] == log.events()
    assert line >= 4


OWN_DECK = """game: clue
players: Ann, Bob, Cat
suspects: Captain Jack Thistle, Bishop Marrow, Nurse Marrow
rooms: Attic, Wine Cellar, Cellar Door
category times: Dawn, Midnight
category motives: Greed, Envy
"""


@pytest.mark.parametrize(
    "typed",
    [
        "Thistle, Rope, At, Midnight, Greed",
        "Jack Thistle with the Rope in the Attic at Midnight out of Greed",
        "thistle near the attic around midnight by the rope because of greed",
        "Thistle, Rope, room Attic, time Midnight, for the motive Greed",
    ],
)
def test_surnames_and_further_categories_in_table_speech(typed):
    clean = "Ann suggests Captain Jack Thistle, Rope, Attic, Midnight, Greed: Bob shows Captain Jack Thistle"
    assert rewritten(f"Ann suggests {typed}: Bob shows Thistle", OWN_DECK) == clean


def test_a_surname_never_takes_the_place_of_another_card():
    assert rewritten("Bob has Cellar", OWN_DECK) == "Bob has Cellar Door"
    assert "Bishop Marrow" in refusal(OWN_DECK + "Bob has Marrow")[1]
