"""`fact:`, `given:`, `expect` and a house rule's moves, which every game reads alike."""

import contextlib
import random

import pytest

import pyreason
from pyreason import LimitError, LogError
from tests.support import EXAMPLES, ROOT

KRIPKE = "game: kripke-clue\nplayers: Ann, Bob, Cat\nhands: 3\nme: Ann\nmy cards: Plum, Revolver, Rope\n"
COIN = """\
cell(coin, (heads; tails)).
{ holds(coin, (heads; tails)) } = 1.
:- never(Side), holds(coin, Side).
"""
PEEK = "move(peek(Card)) :- card(Card, _).\nanswer(peek(Card), Place) :- asked(peek(Card)), holds(Place, Card).\n"


def worlds(text, **options):
    return pyreason.loads(text, **options).sheet().to_dict().get("worlds", 0)


def cell(position, place, item):
    return next(each for each in position.sheet().to_dict()["cells"] if (each["place"], each["item"]) == (place, item))


@pytest.mark.parametrize(
    ("log", "condition", "place", "item"),
    [
        (EXAMPLES / "clue.log", "holds(envelope, rope)", "envelope", "Rope"),
        (EXAMPLES / "planet-x.log", "holds(S, comet), S = 3", "3", "comet"),
        (EXAMPLES / "werewolf.log", "holds(bob, werewolf)", "Bob", "Werewolf"),
        (ROOT / "asp/examples/mastermind.log", "holds(1, 5)", "1", "5"),
    ],
)
def test_a_given_is_cited_and_advice_goes_on(log, condition, place, item):
    before = pyreason.load(log)
    after = before.add(f"given: {condition}")
    assert (cell(before, place, item)["state"], cell(after, place, item)["state"]) == ("open", "yes")
    assert [entry["text"] for entry in after.why(place, item).to_dict()["entries"]] == [f"given: {condition}"]
    assert after.advise().to_dict() != before.advise().to_dict()


def test_a_given_holds_for_some_values_and_clashes_like_any_entry():
    # Of 300 deals the envelope has the Axe in a fifth, and the others split evenly.
    assert worlds(KRIPKE + "given: holds(Someone, axe), player(Someone)") == 240
    clash = pyreason.loads(KRIPKE + "given: holds(bob, axe)\nexpect clash\nCat has Axe").sheet().to_dict()
    assert (clash["conflict"], clash["culprits"]) == ([6, 8], [6, 8])
    assert {line["line"] for each in clash["corrections"] for line in each["lines"]} == {8}


@pytest.mark.parametrize(
    "line",
    [
        "given: #count { P : holds(P, axe), P = bob } = 1",
        "given: #sum { 2 : holds(bob, axe) } > 1, #max { 1 } = 1 # a comment",
        "given: 1 = #min { 1 : holds(bob, axe) }  #minimal, and a comment",
        'Given : holds(bob, axe), "#" != "a. b".',
        "- GIVEN: holds(bob,\u00a0axe), “a” != “b”",
        "3. given: holds(bob, axe) % as in a rule",
        "given： holds(bob, axe)",
    ],
)
def test_a_given_as_people_type_it(line):
    assert worlds(KRIPKE + line) == worlds(KRIPKE + "Bob has Axe") == 120


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("given:", "expected a condition"),
        ("given holds(bob, axe)", "expected a colon"),
        ("given: holds(bob, axe", '")" is missing'),
        ("given: not holds(P, axe)", "unsafe variable P"),
        ("given: hold(bob, axe)", "no hold/2; the nearest is holds/2"),
        ("given: holds(bob)", "no holds/1; the nearest is holds/2"),
        ("given: not holds(bob, dagegr)", 'unknown name "dagegr"'),
        ("given: not holds(dan, axe)", 'unknown name "dan"'),
        ('given: seat("Bob", 2)', 'the rules know "Bob" as bob'),
        ("given: holds(Bob, axe)", "capitals make Bob a variable"),
        ("given: holds(bob, axe). holds(cat, axe)", "no full stop inside"),
        ("given: holds(bob, axe) :- player(bob)", 'no ":-"'),
        ("given: seat(P, N), N % 2 = 0", "remainder"),
        ("given: holds(bob, @code())", "runs no code"),
        ("given: _entry(1)", "keeps this name"),
        ('given: holds(bob, "axe)', "not closed"),
        ("given: holds(bob, axe) %* on", "never closed"),
        ("fact: wall(X)", "no variables"),
        ("fact: a :- b", 'no ":-"'),
        ("fact: a. b", "no full stop inside"),
        ("fact: { a }", "expected one fact"),
        ("fact: a(1); b(2)", "expected one fact"),
        ("fact: a(1 2)", "syntax error"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(LogError) as error:
        pyreason.loads(KRIPKE + line)
    assert (error.value.line, error.value.source) == (6, "<log>")
    assert cause in error.value.cause


@pytest.mark.parametrize("condition", ['player(P). #include "x.lp"', "player(P). #script (python) 1 #end", "#show"])
def test_a_condition_is_no_way_to_a_directive(condition):
    with pytest.raises(LogError, match="the condition"):
        pyreason.loads(KRIPKE).ask(condition)


@pytest.mark.parametrize("line", ["given: X = 1..50000, Y = 1..50000, X * Y = -1", "fact: wall(1..2000000000)"])
def test_a_runaway_line_meets_the_limit(line):
    with pytest.raises(LimitError):
        pyreason.loads(KRIPKE + line, time_limit=0.5).sheet()


def test_damaged_lines_end_in_a_sheet_or_a_message():
    position, rng = pyreason.loads(KRIPKE), random.Random(1)
    lines = ['given: holds(P, axe), not #count { C : holds(P, C) } < 3, P != "x"', "fact: wall(1..2, (a, b))"]
    read = 0
    for _ in range(150):
        text = list(rng.choice(lines))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(5, len(text))
            text[at : at + rng.randint(0, 1)] = rng.choice(["", *'.,;:()[]{}"\\%#@&_X-é\0', ":-", "..", "%*"])
        line = "".join(text)
        with contextlib.suppress(LogError):
            damaged = position.add(line) if line[0] == "g" else pyreason.loads(KRIPKE + line)
            assert damaged.sheet().to_dict().get("worlds", 0) <= 300
            read += 1
    assert read > 5


def test_a_name_in_another_spelling_is_not_taken_as_false():
    position = pyreason.loads(KRIPKE.replace("Bob", "Zoë"))
    assert position.ask('holds("Zoë", axe)').to_dict()["rows"][0]["p"] == pytest.approx(0.4)
    with pytest.raises(LogError, match='the rules know zoe as "Zoë"'):
        position.ask("holds(zoe, axe)")


def test_an_answer_points_out_a_name_that_the_rules_lack():
    position = pyreason.loads(KRIPKE)
    assert "never mention sword" in str(position.ask("holds(bob, sword)"))
    with pytest.raises(LogError, match="the rules know knife as dagger"):
        position.ask("holds(bob, knife)")
    assert "never mention" not in str(position.ask("not holds(bob, axe)"))


@pytest.mark.parametrize("bullet", ["- ", "1. ", "2)  ", "• "])
def test_a_bullet_before_a_term(write, bullet):
    write("look.lp", f"{COIN}move(look). answer(look, Side) :- asked(look), holds(coin, Side).")
    assert worlds(f"game: look.lp\n{bullet}look: heads") == 1
    assert worlds(f"{KRIPKE}{bullet}peek(axe): bob", program=PEEK) == 120


def test_a_fault_in_the_header_is_not_blamed_on_a_given():
    with pytest.raises(LogError, match="line 5: unknown card"):
        pyreason.loads(KRIPKE.replace("Rope", "Roap") + "given: holds(bob, axe)")


def test_facts(write):
    write("coin.lp", COIN)
    assert worlds("game: coin.lp") == 2
    assert worlds('fact: name("A # B.")\ngame: coin.lp\nFact: never(tails).  # so heads\nfact:') == 1
    assert worlds("game: coin.lp\nfact: never(heads; tails)") == 0
    rules = pyreason.loads("game: coin.lp\n\nfact: never(tails)").why("coin", "tails").to_dict()["argument"][0]["rules"]
    assert {(rule["file"], rule["line"]) for rule in rules} == {("coin.lp", 3)}
    with pytest.raises(LogError, match=r"line 3.*belongs in the header"):
        pyreason.loads("game: coin.lp\ngiven: holds(coin, heads)\nfact: never(tails)")


def test_a_program_is_added_to_the_rules():
    assert worlds(KRIPKE, program=":- holds(envelope, axe).") == 240
    with pytest.raises(LogError, match="<program>, line 2"):
        pyreason.loads(KRIPKE, program="a.\nb :- c(.")


def test_other_commands_pass_over_expect_lines():
    header = KRIPKE.replace("hands:", "expect worlds: 1\nhands:")
    assert worlds(header + "expect yes: nonsense(\nBob has Axe\nexpect clash") == 120


def test_a_given_takes_no_step(write):
    write("steps.lp", COIN + "move(flip). answer(flip, N) :- asked(flip), N = #max { S : logged(S, _, _); 0 }.")
    assert worlds("game: steps.lp\ngiven: holds(coin, _)\nflip: 0\ngiven: holds(coin, _)\nflip: 1\nflip: 2") == 2


@pytest.mark.parametrize("word", ["given", "fact", "expect"])
def test_a_move_may_have_the_name_of_a_keyword(write, word):
    write("old.lp", f"{COIN}move({word}). answer({word}, Side) :- asked({word}), holds(coin, Side).")
    assert worlds(f"game: old.lp\n{word}: heads") == 1


def test_a_player_may_have_the_name_of_a_keyword():
    assert worlds(KRIPKE.replace("Bob, Cat", "Given, Expect") + "Given has Axe\nExpect lacks Axe") == 120


def test_a_house_rules_move_is_an_entry():
    position = pyreason.loads(KRIPKE, program=PEEK)
    seen = position.add("peek(axe): bob\npeek(dagger)")
    assert seen.sheet().to_dict()["cells"] == position.add("Bob has Axe").sheet().to_dict()["cells"]
    assert seen.why("Bob", "Axe").to_dict()["lines"] == [6]
    assert seen.add("Cat has Axe").sheet().to_dict()["conflict"] == [6, 8]
    with pytest.raises(LogError, match=r"the nearest are peek\(axe\)"):
        position.add("peek(ax): bob")
    with pytest.raises(LogError, match='unknown player "peek"'):
        pyreason.loads(KRIPKE + "peek(axe): bob")


def test_capitals_make_no_difference_to_a_house_rules_move():
    assert worlds(KRIPKE + "Peek(Axe): BOB", program=PEEK) == 120
    assert worlds(KRIPKE.replace("Bob", "Zoë") + 'peek(Axe): "Zoë"', program=PEEK) == 120


def test_a_house_rules_move_is_corrected():
    clash = pyreason.loads(KRIPKE + "Bob has Axe\npeek(axe): cat", program=PEEK).sheet().to_dict()
    assert {"change": "the answer was bob, not cat", "lines": [{"line": 7, "text": "peek(axe): bob"}]} in clash[
        "corrections"
    ]


def test_a_house_rules_answer_is_as_of_its_step():
    rule = "move(tally). answer(tally, N) :- asked(tally), N = #count { S : logged(S, _, _) }."
    assert worlds(KRIPKE + "tally: 0\nBob has Axe\ntally: 2\nCat lacks Axe", program=rule) == 120
    assert worlds(KRIPKE + "tally: 1\nBob has Axe", program=rule) == 0


def test_a_house_rules_chance_weighs_the_worlds():
    rule = """move(hunch). chance(hunch, (yes; no), 1) :- asked(hunch), not holds(bob, axe).
              chance(hunch, yes, 1) :- asked(hunch), holds(bob, axe)."""
    # Two fifths of the deals weigh 1, and the others 1/4.
    assert cell(pyreason.loads(KRIPKE + "hunch: yes\nhunch: yes", program=rule), "Bob", "Axe")["p"] == pytest.approx(
        8 / 11
    )


def test_a_house_rules_move_is_ranked():
    look = "move(look). answer(look, (A, B)) :- asked(look), holds(envelope, A), holds(envelope, B), A < B."
    advice = pyreason.loads(KRIPKE, program=look + PEEK).advise(top=3).to_dict()
    assert advice["moves"][0]["move"] == "look"
    assert advice["moves"][0]["score"] == pytest.approx(3.90689, abs=1e-4)  # one of 15 envelopes
