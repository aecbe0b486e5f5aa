"""Entries as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyreason.errors import LogError
from pyreason.games.planet_x.events import Locate, Survey
from tests.games.planet_x.sky import log_of

TABLE = ("players: Ann, Bob, Dr. Target, Sector", "me: Ann")
GAME = log_of(*TABLE).game


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("SURVEY  Asteroids 1 – 6 :2.", "survey asteroids 1-6: 2"),
        ("I survey for gas clouds in sectors 11 to 4: one gas cloud", "survey gas clouds 11-4: 1"),
        ("survey empty sectors 3: none", "survey empty 3-3: 0"),
        ("Ann surveys dwarf 1-3 = 1", "survey dwarf planets 1-3: 1"),
        ("Bob surveyed comets 2-7", "Bob surveys comets 2-7"),
        ("target sector 4: appears empty", "target 4: empty"),
        ("Target 4: a Gas-Cloud", "target 4: gas cloud"),
        ("Dr. Target targets 4", "Dr. Target targets 4"),
        ("Sector researches topic b", "Sector researches B"),
        ("Sector 3 isn’t a comet", "sector 3 is not a comet"),
        ("sector 3: no asteroid", "sector 3 is not an asteroid"),
        ("Topic c: Comets & Asteroids", "topic C: comets, asteroids"),
        ("survey sectors 1-6 for asteroids: There are 2 asteroids in sectors 1-6.", "survey asteroids 1-6: 2"),
        ("3. survey comets (2-3): no comets", "survey comets 2-3: 0"),
        ("target 4: Sector 4 appears empty.", "target 4: empty"),
        ("target 4: There is a comet in sector 4.", "target 4: comet"),
        ("Bob targets 4: ?", "Bob targets 4"),
        ("There is no comet in sector 3", "sector 3 is not a comet"),
        ("theory asteroid in sector 7: right", "theory 7 asteroid: right"),
        (
            "research A (comets): Both comets are within 3 sectors of the other comet",
            "research A: Every comet is within 3 sectors of another comet.",
        ),
        ("theory 7: asteroid", "theory 7 asteroid"),
        ("Bob theorises 9 is a gas cloud: Incorrect", "Bob theorizes 9 gas cloud: wrong"),
        ("Bob locates Planet X: wrong", "Bob locates: wrong"),
        ("locate planet x in sector 5 between an asteroid; truly empty", "locate 5 between asteroid and empty"),
        ("conference: planet x isn't next to a comet", "conference X1: Planet X is not adjacent to a comet."),
        ("research a: “No comets are adjacent to an asteroid”", "research A: No comet is adjacent to an asteroid."),
        (
            "research A: every comet is within two sectors of the dwarf planet",
            "research A: Every comet is within 2 sectors of the dwarf planet.",
        ),
        (
            "research A: No dwarf planet is directly opposite a truly empty sector",
            "research A: The dwarf planet is not directly opposite an empty sector.",
        ),
    ],
)
def test_forms_of_one_entry(typed, clean):
    (event,) = log_of(*TABLE, typed).events()
    assert (event, GAME.write(event)) == (GAME.read(clean), clean)


def test_known_entries():
    assert GAME.read("survey asteroids 11-4: 2") == Survey("Ann", "asteroid", 11, 4, 2)
    assert GAME.read("locate 5 between asteroid and comet: wrong") == Locate("Ann", 5, "asteroid", "comet", False)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("survey astroids 1-6: 2", 'unknown object "astroids"; the nearest is asteroid'),
        ("servey asteroids 1-6: 2", "the nearest is survey"),
        ("Bobb surveys comets 2-7", "the nearest is Bob"),
        ("Bob scans comets 2-7", 'locates or passes, found "scans'),
        ("survey asteroids 1-13: 2", "board: expert"),
        ("survey asteroids 1-2: 3", "has room for 2"),
        ("survey asteroids 1-6: -1", "negative"),
        ("survey asteroids 1-6 -1", "negative"),
        ("survey asteroids 1 2", '"1-2"'),
        ("survey asteroids 1-6: 2 comets", "another object"),
        ("survey planet x 1-6: 1", "cannot see Planet X"),
        ("target 4: planet x", "cannot see Planet X"),
        ("survey truly empty 1-6: 1", "cannot tell"),
        ("survey comets 2-5: There is 1 comet in sectors 2-7", "another range"),
        ("target 4: There is a comet in sector 5", "another sector"),
        ("Bob theorizes 9 and 10", "a line of its own"),
        ("theory 4 empty", "a theory cannot be"),
        ("theory 4 comet: maybe", '"right" or "wrong"'),
        ("locate 5: right", "both neighbours"),
        ("locate 5 between planet x and comet", "a neighbour cannot be"),
        ("sector 3 is not", "expected an object"),
        ("There is no in sector 3", "unknown object"),
        ("survey comets 2-: 1", "expected a sector's number"),
        ("Zed surveys comets 2-7", '"players:"'),
        ("research G", "unknown topic"),
        ("conference X2: Planet X is adjacent to a comet", "unknown conference"),
        ("research A: A comet is adjacent to an asteroid", "must begin with"),
        ("research A: Every comet is not adjacent to an asteroid", '"not" cannot follow'),
        ("research A: No comet is adjacent to another asteroid", "same object"),
        ("research A: No comet is beside an asteroid", "\n  No comet is adjacent to an asteroid."),
        ("research A: All the comets are in a band of 6 sectors", "All the comets are in a band of 6 sectors or less."),
        ("research A: Every comet is within 0 sectors of a gas cloud", "from 1 to 12"),
    ],
)
def test_refusals_name_the_line_and_the_cause(entry, cause):
    with pytest.raises(LogError) as refusal:
        log_of(*TABLE, "target 1", entry)
    assert refusal.value.line == 6
    assert cause in refusal.value.cause


def test_a_spectator_must_name_the_player():
    with pytest.raises(LogError, match='no "me:" line'):
        log_of("players: Ann, Bob", "survey comets 2-7: 1")


def test_names_that_are_program_text_or_keywords_stay_names():
    log = log_of(
        "players: a). b(, unseen, Not", "me: unseen", "a). b( targets 4", "Not locates: wrong", "target 2: comet"
    )
    assert log.knowledge.worlds == log_of("target 2: comet").knowledge.worlds


_SENTENCES = (
    "Bob survey target research theory locate conference topic sector A X1 : - , 0 1 3 12 99 ² ٣ two right wrong "
    "between and is are not no every all the at least one there comet asteroids gas cloud dwarf planet x empty "
    "within sectors of adjacent to directly opposite another a in band or less consecutive"
)
_CLEAN = [
    "survey asteroids 1 - 6 : 2",
    "Bob theorizes 9 gas cloud : wrong",
    "locate 5 between asteroid and comet : wrong",
    "research A : Every comet is within 3 sectors of another comet",
    "research A : All the comets are in a band of 6 sectors or less",
    "conference X1 : Planet X is not directly opposite a comet",
    "topic A : comets , asteroids",
]


@settings(max_examples=120)
@given(
    st.sampled_from(_CLEAN),
    st.lists(
        st.tuples(st.integers(0, 14), st.integers(0, 2), st.sampled_from(_SENTENCES.split()) | st.text(max_size=4)),
        max_size=3,
    ),
)
def test_any_line_is_refused_or_reads_back(clean, slips):
    words = clean.split()
    for place, dropped, word in slips:
        words[place : place + dropped] = [word]
    try:
        event = GAME.read(" ".join(words))
    except LogError:
        return
    assert GAME.read(GAME.write(event)) == event
    assert GAME.facts(1, event)
