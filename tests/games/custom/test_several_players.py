"""Games for several, with private views."""

import gc
import re
import types
from random import Random

import clingo
import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.play.host import Seeds
from pyreason.play.turn import turn_of
from pyreason.views.export import lp_text
from tests.support import ROOT

GAMES = ROOT / "asp" / "examples"
KRIPKE, MISSING = str(GAMES / "kripke_clue.lp"), str(GAMES / "missing_card.lp")
TABLE = "players: Ann, Bob, Cat\n"
HATS = """\
cell(P, red) :- player(P). { holds(P, red) } :- player(P).
sees_at_start(P, red(Q)) :- player(P), holds(Q, red), P != Q.
move(poll). answer(poll, P, yes) :- asked(poll), holds(P, red).
answer(poll, P, no) :- asked(poll), player(P), not holds(P, red).
"""
PICK = """\
cell(pot, 1..2). { holds(pot, 1..2) } = 1.
move(pick(1..3)) :- not logged(3, _, _). answer(pick(N), ok) :- asked(pick(N)).
final_score(P, N) :- seat(P, S), logged(S, pick(N), _).
"""


def missing(text):
    return read_log(f"game: missing_card.lp\n{TABLE}me: Ann\nI see: 2; 5; 9\n{text}", folder=GAMES)


def cells(position):
    return {(c["place"].lower(), c["item"].lower()): pytest.approx(c["p"]) for c in position.sheet().to_dict()["cells"]}


@pytest.mark.parametrize("seat", [0, 1, 2, None])
def test_kripke_clue_as_one_file_gives_the_built_in_sheets(seat):
    header, entries = match_of(KRIPKE, "random,random,random", 3).play(1 + (seat or 0)).log(seat).split("\n\n")
    built_in = re.sub("I see:(.*)", lambda seen: "my cards:" + seen[1].replace(";", ","), header)
    built_in = built_in.replace("kripke_clue.lp", "kripke-clue\nhands: 3, 3, 3")
    for length in (0, 2, 7):
        lines = "\n".join(entries.splitlines()[:length])
        own = pyreason.loads(f"{header.replace('game: ', 'game: asp/examples/')}\n{lines}")
        assert cells(own) == cells(pyreason.loads(f"{built_in}\n{lines}"))


@pytest.mark.slow
def test_kripke_clue_plays_as_a_separate_simulation_does():
    rows = pyreason.simulate(KRIPKE, "random,random,random", 300, 1, workers=1)
    assert (rows.groupby("game")["won"].sum() == 1).all()
    assert rows[rows["seat"] == 1]["won"].mean() == pytest.approx(0.384, abs=0.085)
    assert rows["rounds"].mean() == pytest.approx(6.2, abs=0.5)


def test_what_i_see_is_all_that_i_see(play):
    def worlds(header):
        return play(HATS, TABLE + header).sheet().to_dict()["worlds"]

    assert [worlds(each) for each in ("", "me: Ann", "me: Ann\nI see: red(bob)", "me: Ann\nI see: nothing")] == [
        8,
        8,
        2,
        2,
    ]
    assert cells(play(HATS, f"{TABLE}me: Ann\nI see: red(bob)"))["cat", "red"] == 0


@pytest.mark.parametrize(
    "seen", ["red(bob);red(cat);", "red(bob), red(cat).", "Red(Bob); Red(Cat)", "red(bob)；red(cat)"]
)
def test_what_i_see_as_people_type_it(play, seen):
    assert cells(play(HATS, f"{TABLE}me: Ann\ni See : {seen}")) == {
        ("ann", "red"): 0.5,
        ("bob", "red"): 1,
        ("cat", "red"): 1,
    }


def test_the_sheet_says_whose_turn_it_is(cli):
    assert "It is Cat's turn." in cli("sheet", GAMES / "missing_card.log").out.splitlines()


def test_an_answer_in_parts_is_heard_part_by_part(play):
    rules, header = HATS + "heard(poll, yes, murmur).", f"{TABLE}me: Bob\n"
    assert play(rules, f"{header}poll: murmur, unseen, murmur").sheet().to_dict()["worlds"] == 1
    assert not play(rules, f"{header}poll: yes, no, yes").sheet().consistent
    assert play(rules, f"{header}poll\npoll: yes, no, yes").sheet().consistent
    assert pyreason.simulate(str(play.file), "random,random,random", 4, workers=1)["rounds"].eq(1).all()


def test_whose_turn_it_is_and_what_they_may_play():
    assert (turn_of(missing("")).player, turn_of(missing("")).mine) == ("Ann", True)
    paid = turn_of(missing("Ann asks Cat above 9: none"))
    assert (paid.player, paid.mine, len(paid.offer)) == ("Cat", False, 2 * 9 + 10)
    assert (paid.moves, turn_of(missing("")).moves[0]) == ([], "Ann asks Bob above 1")
    skipped = "Ann asks Cat above 1: 3\nBob names 1: wrong\nCat asks Ann above 1: some\nAnn asks Cat above 2: 3"
    assert turn_of(missing(skipped)).player == "Cat"
    assert turn_of(missing("Ann names 1: right")).in_words() == "The game is over: Ann won on line 5."


def test_the_answers_that_i_may_hear():
    assert turn_of(missing("")).answers(("ask", "ann", "bob", 8)) == [[1, "none"]]
    assert turn_of(missing("")).answers(("ask", "bob", "cat", 8)) == [["none", "some"]]


def test_advice_offers_my_moves_only():
    advice = pyreason.load(GAMES / "missing_card.log").advise(top=99).to_dict()
    assert {re.match(r"\w+\((\w+)", move["move"])[1] for move in advice["moves"]} == {"ann"}
    assert (advice["turn"], advice["notes"][0]) == ("Cat", "It is Cat's turn.")


def test_a_spectator_and_a_player_who_is_out_get_no_advice():
    with pytest.raises(pyreason.LogError, match="me: Ann"):
        pyreason.loads(f"game: asp/examples/missing_card.lp\n{TABLE}").advise()
    out = pyreason.loads(f"game: asp/examples/missing_card.lp\n{TABLE}me: Ann\nAnn names 1: wrong").advise().to_dict()
    assert (out["moves"], out["notes"]) == ([], ["You are out of the game."])


def test_a_clash_with_what_i_heard_is_corrected():
    text = f"game: asp/examples/missing_card.lp\n{TABLE}me: Ann\nI see: 2; 5; 9\nBob asks Ann above 6: none"
    clash = pyreason.loads(text).sheet().to_dict()
    assert clash["conflict"] == [5]
    assert clash["corrections"][0]["change"] == "the answer was some, not none"


def test_the_export_has_the_same_worlds_in_plain_clingo():
    log = read_log((GAMES / "missing_card.log").read_text(), folder=GAMES)
    control = clingo.Control(["0", "--project"])
    control.add(lp_text(log))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        assert sum(1 for _ in models) == 36


def test_the_highest_score_wins_and_a_tie_is_shared(play):
    play(PICK, TABLE)
    rows = pyreason.simulate(str(play.file), "random,random,random", 20, workers=1)
    assert rows["won"].equals(rows["score"] == rows.groupby("game")["score"].transform("max"))
    assert (rows["rounds"] == 1).all()
    assert rows.groupby("game")["won"].sum().max() > 1


def test_rules_that_name_every_mover_end_the_game_by_naming_none(play):
    turns = "next_turn(P) :- seat(P, 3), not logged(_, _, _)."
    turns += "next_turn(P) :- seat(P, 1), logged(1, _, _), not logged(2, _, _)."
    play(PICK + turns, TABLE)
    story = match_of(str(play.file), "random,random,random").play(1).story()
    assert re.findall(r"(\w+) plays", story) == ["Cat", "Ann"]


def test_a_view_is_the_same_in_every_world_that_its_player_cannot_tell_apart():
    referee, views = match_of(MISSING, "random,random,random", setup=f"{TABLE}const hand: 1\n").host, {}
    for deal in range(1, 60):
        table = referee.start(Seeds(0, deal))
        table.apply(("ask", "ann", "bob", 1))
        view = referee.view(table.seats[2])
        shown = (view.me, view.entries, view.moves, view.sheet.to_dict())
        assert views.setdefault(referee.log_text(table, 2), shown) == shown
    assert 1 < len(views) <= 8


def test_nothing_in_a_view_leads_to_the_deal():
    state = (host := match_of(MISSING, "random,random,random").host).start(Seeds(0, 1))
    hidden = {id(each) for each in (state, state.history, state.luck, *state.seats[1:], state.seats[1].belief)}
    reached, waiting = set(), [host.view(state.seats[0])]
    while waiting:
        each = waiting.pop()
        if id(each) not in reached and not isinstance(each, type | types.ModuleType | types.FunctionType | Random):
            reached.add(id(each))
            waiting += gc.get_referents(each)
    assert not hidden & reached


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("", 'is a game for several: the header needs a line such as "players: Ann, Bob, Cat"'),
        ("me: Ann", "line 2: this needs the players too"),
        (f"{TABLE}me: Dan", 'line 3: unknown player "Dan"'),
        (f"{TABLE}I see: red(bob)", 'line 3: "I see:" needs a line that says who I am'),
        (f"{TABLE}me: Ann\nI see: red(ann)", r"line 4: the rules never derive sees_at_start\(ann, red\(ann\)\)"),
        (f"{TABLE}me: Ann\nI see: red(bob", 'line 4: expected a term, as in "I see: TERM; TERM"'),
        (f"{TABLE}poll\nme: Ann", 'line 4: "me:" belongs in the header'),
        ("poll\nplayers: Ann, Bob", "is a game for several"),
        ("players: Ann Lee, ann_lee", "line 2: the rules would know two players"),
    ],
)
def test_an_error_in_the_header_names_its_cause(play, header, cause):
    with pytest.raises(pyreason.LogError, match=cause):
        play(HATS, header)


def test_without_movers_the_turns_of_a_long_log_tell_whose_each_entry_is(play):
    rules = HATS + "heard(poll, (yes; no), hush)."
    log = "poll: hush, hush, hush\npoll: yes, no, no\npoll: hush, hush, hush\n" * 100
    assert play(rules, f"{TABLE}me: Bob\n{log}").sheet().to_dict()["worlds"] == 1
