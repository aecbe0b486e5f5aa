"""Werewolf logs as people type them, and the nights that are refused."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyreason.analysis.sheet import sheet_of
from pyreason.engine.solving.solver import Solver
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.games.werewolf.night_faults import night_fault
from tests.games.werewolf import plain_night as plain

ROLES = (*plain.ROLES, "Werewolf")
HEADER = plain.header(ROLES, "me: Ann")
SMALL = plain.header(("Doppelganger", "Werewolf", "Seer", "Robber", "Mason", "Mason"), "me: Ann")


def refusal(text):
    with pytest.raises(LogError) as caught:
        read_log(text)
    return caught.value


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("i was dealt the doppelgänger.", "Ann is dealt Doppelganger"),
        ("I wake up alone", "Ann wakes with nobody"),
        ("Ann wakes with Cat and Bob", "Ann wakes with Bob, Cat"),
        ("Ann looks at centre 3 and 1: Robber; Wolf", "Ann looks at center 1, center 3: Werewolf, Robber"),
        ("Ann sees middle 1: Seer, center2: Tanner", "Ann looks at center 1, center 2: Seer, Tanner"),
        ("I look at my own card – Drunk", "Ann looks at Ann: Drunk"),
        ("Ann looks at Bob’s card", "Ann looks at Bob"),
        ("Ann robs Bob:", "Ann robs Bob"),
        ("ANN SWAPPED CAT WITH BOB", "Ann swaps Bob, Cat"),
        ("Ann takes the center card 2", "Ann takes center 2"),
        ("Bob claims to be a Trouble Maker: me & Cat", "Bob claims Troublemaker: Ann, Cat"),
        (
            "Bob claims Seer: center is Vill and center is a Mason",
            "Bob claims Seer: center is Villager, center is Mason",
        ),
        ("Bob claims Insomniac: Robber", "Bob claims Insomniac: Bob is Robber"),
        ("Bob claims Insomniac: I saw the Mason", "Bob claims Insomniac: Bob is Mason"),
        ("Bob claims Mason: no one", "Bob claims Mason: nobody"),
        ("I robbed Bob and got the Werewolf", "Ann robs Bob: Werewolf"),
        ("I saw center 1 (Mason), center 2 (Minion)", "Ann looks at center 1, center 2: Mason, Minion"),
        ("Bob says he is the Seer: saw Cat Werewolf", "Bob claims Seer: Cat is Werewolf"),
        ("Bob claims Seer: center 1, center 2: Mason, Drunk", "Bob claims Seer: center 1 is Mason, center 2 is Drunk"),
        ("Bob claims Seer: center 1 and 2 are Wolves", "Bob claims Seer: center 1 is Werewolf, center 2 is Werewolf"),
        ("Bob claims Robber: I robbed Cat and got the Mason", "Bob claims Robber: Cat is Mason"),
        ("Bob claims Troublemaker: swapped me with Dan", "Bob claims Troublemaker: Ann, Dan"),
        ("Bob claims Mason with Cat", "Bob claims Mason: Cat"),
        ("Bob claims Insomniac: I am now the Robber", "Bob claims Insomniac: Bob is Robber"),
        ("Bob claims Seer: I am a Werewolf", "Bob claims Seer: Ann is Werewolf"),
        ("Bob accuses Cat of being a Werewolf", "Bob accuses Cat"),
        ("Ann looks at center cards 1 and 2: Seer, Mason", "Ann looks at center 1, center 2: Seer, Mason"),
        ("I saw centers one and three: both Wolves", "Ann looks at center 1, center 3: Werewolf, Werewolf"),
        ("Ann takes the second middle card", "Ann takes center 2"),
        ("Bob says I’m the Seer", "Bob claims Seer"),
        ("Bob says he's a Robber and Cat's the Mason", "Bob claims Robber: Cat is Mason"),
        ("Bob says I'm the Insomniac, I'm still the Insomniac", "Bob claims Insomniac: Bob is Insomniac"),
        ("Bob says Seer: centre cards 2 & 3 were both Masons", "Bob claims Seer: center 2 is Mason, center 3 is Mason"),
        ("I'm dealt the Seer", "Ann is dealt Seer"),
        ("I robbed no one", "Ann robs nobody"),
        ("Ann didn't swap anyone", "Ann swaps nobody"),
        ("Ann chose not to look", "Ann looks at nothing"),
        ("Bob claims Robber: nobody", "Bob claims Robber: did nothing"),
        ("Bob says I'm the Troublemaker but I didn't swap", "Bob claims Troublemaker: did nothing"),
        ("Bob claims Seer: looked at nothing", "Bob claims Seer: did nothing"),
        ("Bob claims Werewolf: saw nobody, nothing", "Bob claims Werewolf: nobody, did nothing"),
        (
            "Bob claims Doppelganger: Cat is Robber, robbed nobody",
            "Bob claims Doppelganger: Cat is Robber, did nothing",
        ),
        ("Bob votes for me", "Bob votes Ann"),
    ],
)
def test_table_speech(typed, clean):
    log = read_log(HEADER + typed)
    assert log.game.write(*log.events()) == clean
    assert log.events() == read_log(HEADER + clean).events()


@pytest.mark.parametrize(
    "roles", ["2 Werewolves, Seer, Villager x3", "wolf (2); seer; three villagers", "2x Wolf Seer 3 Vill"]
)
def test_roles_may_be_counted(roles):
    table = read_log(f"game: werewolf\nroles: {roles}\nplayers: A, B, C").game.table
    assert table.cards == {"Werewolf": 2, "Seer": 1, "Villager": 3}


@pytest.mark.parametrize("role", ["Mystic Wolf", "Apprentice Seer", "Village Idiot", "Witch"])
@pytest.mark.parametrize(
    "text",
    [
        SMALL.replace("Seer", "{}"),
        SMALL.replace("Seer", "{} x1"),
        SMALL + "Ann is dealt {}",
        SMALL + "Bob claims to be the {}: Cat",
        SMALL + "Bob claims Seer: Cat is {}",
    ],
)
def test_an_unknown_role_is_quoted_whole(text, role):
    cause = refusal(text.format(role)).cause
    assert f'unknown role "{role.lower()}"' in cause
    assert "To add a role" in cause


@pytest.mark.parametrize(
    ("third", "typed", "clean"),
    [
        ("Rob", "Troublemaker: I swapped Rob with Ann", "Troublemaker: Rob, Ann"),
        ("Rob", "Troublemaker: Ann Rob", "Troublemaker: Ann, Rob"),
        ("Cat", "Doppelganger: Cat rob Ann", "Doppelganger: Cat is Robber, Ann"),
        ("Cat", "Seer: center 1, center 2: Mason were", "Seer: center 1 is Mason, center 2 is Werewolf"),
        ("Cat", "Robber: rob Cat", "Robber: Cat"),
    ],
)
def test_a_word_may_be_a_verb_a_player_or_short_for_a_role(third, typed, clean):
    log = read_log(f"{SMALL.replace('Cat', third)}Bob claims {typed}")
    assert log.game.write(log.entries[0].event) == f"Bob claims {clean}"


def test_a_role_may_be_cut_short():
    game = read_log(SMALL.replace("Mason, Mason", "vill x2")).game
    assert game.write(game.read("Bob claims trouble Ann Cat")) == "Bob claims Troublemaker: Ann, Cat"


def test_every_simulated_night_is_accepted_and_reads_back():
    random, log = Random(1), read_log(HEADER)
    for _ in range(40):
        night = plain.random_night(ROLES, random)
        events = [*night.events, *(plain.honest_claim(night, player) for player in night.plays)]
        assert log.add("\n".join(map(log.game.write, events))).events() == events


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roles: Werewolf, Seer, Villager", "3 players need 6 roles"),
        ("roles: Werewolf, Seer, 5 Villagers", "this line names 7"),
        ("roles: Werewolf, Sear, 4 Villagers", "nearest"),
        ("roles: Werewolf, M, 4 Villagers", "Minion or Mason"),
        ("roles: 2 Robbers, 4 Villagers", "one Robber only"),
        ("players: Ann, Bob", "3 to 10 players"),
        ("players: Ann, Bob, Center 1", "cannot be called"),
        ("players: Ann Lee, Ann_Lee, Bob", "two players"),
        ("wolves lie: 101%", "percentage"),
        ("wolves lie: 1", "1% or 100%"),
        ("villagers lie: 2.5%", "whole percentage"),
        ("bluffs: Seer 3", "not among the roles"),
        ("bluffs: Villager", "number of shares"),
    ],
)
def test_a_bad_header_names_its_line(line, cause):
    fields = {"game": "werewolf", "roles": "Werewolf, 5 Villagers", "players": "Ann, Bob, Cat"} | dict(
        [line.split(": ")]
    )
    error = refusal("\n".join(f"{key}: {value}" for key, value in fields.items()))
    assert error.line == list(fields).index(line.split(":")[0]) + 1
    assert cause in error.cause


@pytest.mark.parametrize(
    ("night", "cause"),
    [
        ("is dealt Villager / looks at Bob: Seer", "Villager, who does nothing"),
        ("looks at Bob: Seer / is dealt Villager", "Villager, who does nothing"),
        ("is dealt Seer / looks at Bob: Robber / looks at center 1: Drunk", "one other player, or looks at two center"),
        ("is dealt Seer / looks at center 1, 2, 3", "two center cards"),
        ("is dealt Seer / wakes with nobody", "does not see other players"),
        ("is dealt Robber / robs Ann", "robs one other player"),
        ("is dealt Robber / robs Bob / robs Cat", "robs one other player"),
        ("is dealt Troublemaker / swaps Ann, Bob", "swaps two other players"),
        ("is dealt Drunk / takes center 1: Seer", "does not see"),
        ("is dealt Insomniac / looks at Bob", "their own card"),
        ("is dealt Werewolf / wakes with Bob / looks at center 1", "only when alone"),
        ("is dealt Werewolf / wakes with Bob, Cat, Dan", "at most 2 other players"),
        ("is dealt Doppelganger / copies Bob: Seer / robs Cat", "copied the Seer"),
        ("is dealt Seer / is dealt Robber", "already dealt the Seer"),
        ("robs Bob / swaps Cat, Dan", "no role in this game"),
        ("looks at center 4", "no center 4"),
        ("looks at center: Seer", "say which center card"),
        ("votes Ann", "another player"),
        ("is the Seer", 'write "Ann is dealt Seer" for a card seen at the start, or "Ann claims Seer"'),
        ("swaps with center 2", "takes center 2"),
        ("is dealt Drunk / takes nothing", "may not decline"),
        ("is dealt Seer / robs nobody", "Seer, who looks at"),
        ("is dealt Robber / robs Bob / robs nobody", "both act and decline"),
        ("is dealt Werewolf / wakes with Bob / looks at nothing", "only when alone"),
        ("does nothing", "say what Ann declined"),
        ("dances", "expected a verb"),
        ("claims Robber: I didn't rob Cat", "only say what was done"),
    ],
)
def test_a_night_that_the_role_cannot_have_had(night, cause):
    lines = [f"Ann {entry}" for entry in night.split(" / ")]
    error = refusal(HEADER + "\n".join(lines))
    assert error.line == 4 + len(lines)
    assert cause in error.cause


@pytest.mark.slow
def test_clingo_allows_no_night_that_is_refused():
    roles = ("Doppelganger", "Werewolf", "Mason", "Seer", "Robber", "Troublemaker", "Insomniac")
    random, game, refused = Random(1), read_log(plain.header(roles)).game, 0
    deeds = "looks at Bob/looks at Ann/looks at center 1/looks at center 2/robs Bob/robs Cat/swaps Bob, Cat/copies Dan"
    deeds = [*deeds.split("/"), "wakes with nobody", "wakes with Bob", "wakes with Bob, Cat"]
    for _ in range(60):
        lines = [f"is dealt {random.choice(roles)}"] * (random.random() < 0.7) + random.sample(
            deeds, random.choice([1, 2])
        )
        night = [game.read(f"Ann {line}") for line in lines]
        program = game.setup.ground([fact for step, event in enumerate(night) for fact in game.facts(step, event)])
        if night_fault(game.table, "Ann", night):
            refused += 1
            assert not Solver(program).satisfiable(), lines
    assert 15 < refused < 55


def test_cards_that_clash_are_a_contradiction(cli):
    run = cli("sheet", "-", "--json", stdin=SMALL + "Ann is dealt Seer\nBob claims Seer\nAnn looks at Bob: Seer")
    assert run.status == 0  # Bob may be a Doppelganger who robbed her
    run = cli("sheet", "-", "--json", stdin=SMALL + "Ann is dealt Werewolf\nBob claims Seer\nBob is dealt Werewolf")
    assert (run.status, run.json["conflict"]) == (1, [5, 7])


places = st.sampled_from(["Ann", "Bob", "Cat", "center", "center 1", "center 2", "nobody"])
cards = st.sampled_from(plain.ROLES)
parts = st.one_of(places, st.builds("{} is {}".format, places.filter("nobody".__ne__), cards))
claims = st.builds(
    "{} claims {}: {}".format, st.sampled_from(["Bob", "Cat"]), cards, st.lists(parts, max_size=5).map(", ".join)
)


@pytest.mark.slow
@settings(max_examples=8)
@given(st.lists(claims, min_size=1, max_size=3))
def test_no_claim_is_an_error_or_proves_a_cell(lines):
    log = read_log(SMALL + "Ann is dealt Mason\nAnn wakes with nobody")
    before, after = sheet_of(log), sheet_of(log.add("\n".join(lines)))
    assert [mark.state for mark in after.cells.values()] == [mark.state for mark in before.cells.values()]
    assert sum(mark["p"] for mark in after.to_dict()["cells"]) == pytest.approx(6)


def test_the_longest_story_does_not_overflow():
    story = "Bob claims Minion: Ann, " + ", ".join(plain.NAMES[2:])
    assert all(0 < factor < 1e7 for _, factor in read_log(HEADER + story).program.weights)


VOCABULARY = "Ann Bob I center 1 4 ² : , - is dealt claims looks at swaps with wakes Seer the 's card \0"
words = st.sampled_from(VOCABULARY.split(" "))


@settings(max_examples=150)
@given(
    st.one_of(st.lists(words, max_size=9).map(" ".join), st.text(max_size=20)),
    st.sampled_from(["", "Ann ", "Ann claims Seer: "]),
)
def test_any_line_is_read_or_refused(line, start):
    game = read_log(SMALL).game
    try:
        event = game.read(start + line)
    except LogError:
        return
    assert game.read(game.write(event)) == event


def test_names_stay_text(cli):
    text = "game: werewolf\nroles: Werewolf, Seer, 4 Villagers\nplayers: [bold], a). b(, Seer\nme: Seer\n"
    run = cli("sheet", "-", stdin=text + "Seer is dealt Seer\nSeer looks at [bold]: Werewolf\na). b( claims Seer")
    assert "Werewolves at daybreak: [bold]" in run.out
    assert "The fewest liars: a). b(." in run.out
