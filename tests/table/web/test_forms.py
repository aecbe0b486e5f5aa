"""The choices of each game, and the lines that they add up to."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.views.page import Form, UnansweredError, page_of
from tests.support import EXAMPLES, ROOT

OWN = ROOT / "asp/examples"
CLUE = "game: clue\nplayers: Ann, Bob, Cat, Dan\nme: Ann\nmy cards: Library, Hall, Dagger, Green\n"
DETECTIVE = "game: ultimate-detective\nplayers: Ann, Bob, Cat\nme: Ann\n"
PLANET = "game: planet-x\nplayers: Ann, Bob\nme: Ann\n"
PHASE = PLANET + "target 1: empty\nBob targets 2\n"
REVIEW = PHASE + "pass\nBob theorizes 4\nsurvey asteroids 5-7\nBob surveys asteroids 5-7\nsurvey empty 9-12\n"
REVIEW += "Bob surveys empty 9-12\nconference X1\npass\nBob passes\n"
FOUND = PLANET + "target 1: asteroid\nBob targets 2\nlocate 8 between empty and gas cloud: right\n"
WOLVES = "game: werewolf\nplayers: Ann, Bob, Cat\nme: Ann\n"
WOLVES += "roles: Werewolf, Werewolf, Seer, Robber, Troublemaker, Doppelganger\n"
CARD = "game: missing_card.lp\nplayers: Ann, Bob, Cat\nme: Ann\nI see: 2; 5; 9\n"


def after(form, fill):
    """The step that a form's choices lead to, or the entry."""
    try:
        return fill(form)
    except UnansweredError as unanswered:
        return unanswered.step


def page(text, picks=(), **options):
    return page_of(read_log(text, folder=OWN, options=RuleOptions(**options)), picks)


def entry(text, picks=(), **options):
    return after(page(text, picks, **options), lambda form: form.entry())


@pytest.mark.parametrize(
    ("text", "picks", "lines"),
    [
        (CLUE, "Plum|Rope|Study|Cat shows|Rope", "Ann suggests Plum, Rope, Study: Bob passes, Cat shows Rope"),
        (CLUE, "Another player|Bob|Plum|Rope|Study|Cat shows", "Bob suggests Plum, Rope, Study: Cat shows"),
        (
            CLUE,
            "Another player|Cat|Green|Rope|Hall|Skip Dan|Ann shows|Hall",
            "Cat suggests Green, Rope, Hall: Dan unknown, Ann shows Hall",
        ),
        (CLUE, "Accusation|Dan|Plum|Rope|Study|Wrong", "Dan accuses Plum, Rope, Study: wrong"),
        (CLUE, "More|Lacks cards|Bob|Rope|Plum|That is all", "Bob lacks Plum, Rope"),
        (DETECTIVE, "Plum|Rope|Study|Bob shows|Nobody else", "Ann suggests Plum, Rope, Study: Bob yes, Cat no"),
        (DETECTIVE, "Plum|Rope|Study|Cat shows|Bob shows", "Ann suggests Plum, Rope, Study: Bob yes, Cat yes"),
        (DETECTIVE, "Plum|Rope|Study|Cat shows|Nobody else", "Ann suggests Plum, Rope, Study: Bob no, Cat yes"),
        (DETECTIVE + "Ann suggests Plum, Rope, Study", "Ann uses a key|Cat|Rope|No", "Ann asks Cat about Rope: no"),
        (DETECTIVE + "Bob suggests Plum, Rope, Study", "Bob uses a key|Cat", "Bob asks Cat"),
        (
            "game: generalized-clue\nplayers: Ann, Bob\nhands: 2\nhidden: 1\nme: Ann",
            "Bob|4|2|That is all|Yes|4",
            "Ann asks Bob about 2, 4: shows 4",
        ),
        (
            "game: generalized-clue\nplayers: Ann, Bob\nhands: 2\nhidden: 2\nme: Ann",
            "Accusation|Bob|Not seen",
            "Bob guesses",
        ),
        (PLANET, "3|Not gas cloud", "sector 3 is not a gas cloud"),
        (PLANET, "No more facts|Survey|comet|2|5|1", "survey comets 2-5: 1"),
        (PLANET + "target 1: empty", "Target|3", "Bob targets 3"),
        (PLANET + "target 1: empty", "Locate|Wrong", "Bob locates: wrong"),
        (PLANET + "target 1: empty", "Research|B", "Bob researches B"),
        (PLANET + "target 1: empty", "More|Any move|Theory|4", "Bob theorizes 4"),
        (PLANET, "No more facts|More|Any move|Target|9|comet", "target 9: comet"),
        (
            PLANET,
            "No more facts|Research|A|At least one|gas cloud is|within|2 sectors of|a comet",
            "research A: At least one gas cloud is within 2 sectors of a comet.",
        ),
        (PHASE, "Theory|4|asteroid", "theory 4 asteroid"),
        (PHASE + "pass", "Theory|4", "Bob theorizes 4"),
        (PHASE + "pass", "Pass", "Bob passes"),
        (PHASE, "On to the turn|Target|7|comet", "target 7: comet"),
        (REVIEW, "comet|Wrong", "Bob theorizes 4 comet: wrong"),
        (FOUND, "Locate|Right", "Bob locates: right"),
        (WOLVES, "Robber|robs Cat|Seer", "Ann is dealt Robber\nAnn robs Cat: Seer"),
        (WOLVES, "Robber|robs nobody", "Ann is dealt Robber\nAnn robs nobody"),
        (WOLVES, "Werewolf|Bob|That is all", "Ann is dealt Werewolf\nAnn wakes with Bob"),
        (
            WOLVES,
            "Doppelganger|copies Bob|Robber|robs Cat|Seer",
            "Ann is dealt Doppelganger\nAnn copies Bob: Robber\nAnn robs Cat: Seer",
        ),
        (WOLVES + "Ann is dealt Robber\nAnn robs Cat: Seer", "Ann|The truth", "Ann claims Robber: Cat is Seer"),
        (WOLVES + "Ann is dealt Robber", "robs Cat|Seer", "Ann robs Cat: Seer"),
        (WOLVES + "Ann votes Bob", "Cat", "Bob votes Cat"),
        (CARD, "asks|Cat above|5|2", "Ann asks Cat above 5: 2"),
        (CARD + "Ann asks Cat above 5: 2", "asks|Cat above|4|some", "Bob asks Cat above 4: some"),
        ("game: word_guess.lp", "s|l|a|t|e|grey|grey|green|grey|green", "slate: --g-g"),
        ("game: word_guess.lp", "f|u|z|z|y|grey|grey|grey|grey|grey", "fuzzy: -----"),
        ("game: word_guess.lp", "From a list|s|late|Not seen", "slate"),
        ("game: mastermind.lp", "red|red|green|blue|1 black|2 white", "red red green blue: 1 black, 2 white"),
        ("game: minesweeper.lp\nA1: 0", "From a list|B|1|Another answer|mine", "B1: mine"),
    ],
)
def test_choices_make_an_entry(text, picks, lines):
    assert entry(text, picks.split("|")) == lines


def test_a_move_that_is_partly_hidden_is_offered_as_it_is_seen():
    guard = "game: pursuit.lp\nplayers: Ann, Bob\nme: Bob\nI see: nothing\n"
    thief = "game: pursuit.lp\nplayers: Ann, Bob\nme: Ann\nI see: 4\n"
    two_rides = "thief takes tram\nguard goes to 5: empty\nthief takes tram\nguard goes to 4: empty\n"
    assert entry(guard).choices == ["thief takes bus", "thief takes tram"]
    assert entry(thief).choices == ["thief takes bus to 3", "thief takes bus to 5"]
    assert "thief takes bus to 2" in page(guard + two_rides).moves()
    noisy = "answer(ride(Kind, 7), bell) :- asked(ride(Kind, 7))."
    assert entry(guard, ["thief takes tram", "bell"], program=noisy) == "thief takes tram: bell"


def test_the_choices_follow_the_rules():
    assert entry(PLANET, ["No more facts", "Target"]).choices == list("123456")
    assert "Research" not in entry("game: planet-x\nresearch A", []).choices
    assert entry(CLUE + "answers: next", ["Plum", "Rope", "Study"]).choices == ["Bob shows", "Nobody"]
    unseen = entry(CLUE, ["Plum", "Rope", "Study", "Bob shows"], program="no_card_is_shown.")
    assert unseen.endswith("Study: Bob shows")


def test_planet_x_offers_no_review_or_last_chance_twice():
    reviewed = REVIEW + "Bob theorizes 4 comet: wrong"
    assert [entry(reviewed, picks).choices for picks in ([], ["More"])] == [
        ["Survey", "Target", "Research", "Locate"],
        ["Sector fact", "Topic title"],
    ]
    assert not page(FOUND).turn().over
    assert page(FOUND + "Bob locates: wrong").turn()[1:] == (True, "Scores: Ann 10, Bob 0.")


def test_a_seers_story_keeps_the_names_of_the_center_whole():
    choices = entry(WOLVES, ["Skip to the day", "Bob", "Seer"]).choices
    assert choices == ["Ann is", "Cat is", "center 1 is", "center is", "center 2 is"]


def test_which_card_to_show():
    log = CLUE + "Dan suggests Plum, Rope, Hall: Ann shows Hall"
    form = page(log, ["Another player", "Dan", "Green", "Rope", "Hall", "Ann shows"])
    assert (after(form, type(form).entry).choices, form.hint()) == (
        ["Green", "Hall"],
        "Show Dan Hall: Dan has seen it before, and learns nothing new.",
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLUE + "Ann suggests Plum, Rope, Study\nBob accuses Plum, Rope, Study: wrong", "Cat to move."),
        (DETECTIVE + "Ann suggests Plum, Rope, Study", "Bob to move. Ann may use a key first."),
        (DETECTIVE + "Ann suggests Plum, Rope, Study\nAnn asks Bob about Rope: no", "Bob to move."),
        (CLUE + "Bob accuses Plum, Rope, Study: right", "The game is over: Bob won on line 5."),
        (PLANET + "target 1: empty", "Bob to move: time 0, sky 1 to 6."),
        (CARD + "Ann asks Cat above 8: none", "Cat to move."),
        (CARD + "Ann names 7: right", "The game is over: Ann won on line 5."),
    ],
)
def test_whose_turn(text, words):
    assert page(text).turn().words == words


@pytest.mark.parametrize(
    "text",
    [CLUE, DETECTIVE, PLANET, WOLVES, CARD, (EXAMPLES / "generalized-clue.log").read_text()],
    ids=lambda text: text.split("game: ")[1].split()[0],
)
def test_any_choices_make_lines_that_read(text):
    chance, game = random.Random(1), page(text)
    for _ in range(12):
        picks = []
        while not isinstance(step := after(page_of(game.log, picks), type(game).entry), str):
            picks.append(chance.choice([*step.choices, *step.others] or ["?"]))
        try:
            assert len(game.log.add(step).entries) > len(game.log.entries)
        except LogError as error:  # such as more company than there are Werewolves
            assert "was dealt" in error.cause or "copied the" in error.cause  # noqa: PT017


@given(st.sets(st.text("ab1 ,(-", min_size=1, max_size=5), min_size=1, max_size=60))
def test_every_phrase_can_be_reached_in_one_way(phrases):
    def reached(picks):
        step = after(Form(picks), lambda form: form.phrase("?", sorted(phrases)))
        return [step] if isinstance(step, str) else [end for pick in step.choices for end in reached([*picks, pick])]

    assert sorted(reached([])) == sorted(phrases)
