import numpy as np
import pytest

import pyreason
from benchmarks.adviser_strength import SUBJECTS, Choice, fit
from benchmarks.clue_games import random_game
from pyreason.games.clue import adviser, horizon
from tests.support import EXAMPLES, cases

SMALL = "suspects: Plum, Green, White\nweapons: Rope, Pipe, Dagger\nrooms: Hall, Study, Lounge\n"
CLASSIC = "game: clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Plum, Green, Rope, Pipe, Hall, Study\n"
RING = CLASSIC.replace("clue", "ultimate-detective") + "my pawn: Scarlett\n"
# Only the suspect is left to find: Mustard, Peacock, Scarlett or White.
LATE = "envelope has Dagger, Lounge\n"


def advice(text, rules=None, **options):
    return pyreason.loads(text, rules).advise(**options).to_dict()


def moves(text, rules=None, **options):
    return [move["move"] for move in advice(text, rules, **options)["moves"]]


def rooms(text, **options):
    return {move.rpartition(", ")[2] for move in moves(text, top=324, **options)}


@pytest.mark.parametrize("name", ["clue", "ultimate-detective", "kripke-clue", "generalized-clue", "two-player"])
def test_moves_and_their_answers_are_log_lines(name):
    position = pyreason.load(EXAMPLES / f"{name}.log")
    ranked = position.advise(top=3).to_dict()["moves"]
    assert len(ranked) == 3
    assert [move["score"] for move in ranked] == pytest.approx(sorted((move["score"] for move in ranked), reverse=True))
    assert 0.5 < sum(answer["p"] for answer in ranked[0]["answers"]) < 1 + 1e-9
    for answer in ranked[0]["answers"]:
        assert position.add(f"{ranked[0]['move']}: {answer['answer']}").sheet().consistent
    assert position.advise(top=3).to_dict()["moves"] == ranked


def test_advice_respects_who_answers_first():
    """Bob, who answers first, would show the Kitchen. With Cat holding it, Bob must answer first about the suspect."""
    text = CLASSIC + LATE + "Bob lacks Ballroom\nCat has Mustard, Peacock\n"

    def score(holder):
        ranked = advice(f"{text}{holder} has Kitchen", rooms=["Kitchen"], top=1)["moves"]
        return ranked[0]

    assert score("Bob")["score"] < score("Cat")["score"] - 0.1
    assert all(answer["answer"].startswith("Bob shows") for answer in score("Bob")["answers"])


def test_my_own_cards_narrow_the_question():
    best = advice(CLASSIC + "Bob has Revolver, Wrench\nCat has Candlestick\nenvelope has Mustard")["moves"][0]
    suspect, weapon, room = best["move"].removeprefix("Ann suggests ").split(", ")
    assert suspect in ("Plum", "Green", "Mustard")
    assert weapon in ("Rope", "Pipe", "Dagger")
    assert room not in ("Hall", "Study")
    assert "to narrow the question" in best["reason"]


def test_house_rules_change_the_advice(tmp_path):
    text = f"game: clue\nplayers: Ann, Bob, Cat\n{SMALL}me: Ann\nmy cards: Plum, Rope\n"
    text += "Ann suggests Green, Pipe, Hall: Bob shows Hall\nenvelope has Green, Pipe\n"

    def ranked(rule):
        (tmp_path / "house.lp").write_text(rule)
        return {move["move"]: move["score"] for move in advice(text, [tmp_path / "house.lp"], top=27)["moves"]}

    usual = ranked("")
    assert usual["Ann suggests Plum, Rope, Study"] == pytest.approx(1)
    no_own = ranked("forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), names(Cards, C), holds(P, C).")
    assert set(no_own) == {move for move in usual if "Plum" not in move and "Rope" not in move}
    no_repeat = ranked("forbidden(Move) :- proposed(Move), logged(_, Move, _).")
    assert set(usual) - set(no_repeat) == {"Ann suggests Green, Pipe, Hall"}
    dear = ranked("cost(suggest(P, Cards), 4) :- proposed(suggest(P, Cards)), names(Cards, study).")
    assert dear["Ann suggests Plum, Rope, Study"] == pytest.approx(1 / 4)
    assert list(ranked(":- holds(envelope, study).")) == ["Ann accuses Green, Pipe, Lounge"]


def test_rooms_limit_the_suggestions():
    assert rooms(CLASSIC, rooms="the billiard, HALL") == {"Billiard Room", "Hall"}
    assert len(moves(CLASSIC, top=999)) == 324


@pytest.mark.parametrize(
    ("entries", "roll", "expected"),
    [
        ("Ann is in Kitchen", 1, {"Dining Room", "Kitchen", "Ballroom"}),
        ("Ann suggests Plum, Rope, Lounge", 2, {"Study", "Hall", "Lounge", "Dining Room", "Kitchen"}),
        ("Ann is in Kitchen\nBob suggests Scarlett, Rope, Study", 1, {"Library", "Study", "Hall"}),
        ("Ann is in Kitchen\nBob suggests White, Rope, Study", 1, {"Dining Room", "Kitchen", "Ballroom"}),
    ],
)
def test_the_ring(entries, roll, expected):
    assert rooms(RING + entries, roll=roll) == expected


def test_before_the_roll_any_room_in_reach_is_offered():
    assert not rooms(RING + "Ann is in Kitchen") & {"Library", "Study"}
    assert "needs a roll of 3" in advice(RING + "Ann is in Kitchen", rooms="Hall")["moves"][0]["reason"]
    assert len(rooms(RING)) == 9


def test_keys_pass_to_the_player_asked():
    toss_up = RING + LATE + "Bob has Mustard, Peacock\nCat lacks Scarlett, White\n"
    assert moves(toss_up, key=True) == ["Ann asks Bob about Scarlett", "Ann asks Bob about White"]
    spent = toss_up + "Ann asks Cat about Rope: no\n"
    assert moves(spent, key=True) == []
    assert advice(spent, key=True)["keys"] == {"Ann": 0, "Bob": 1, "Cat": 2}
    assert moves(spent + "Bob asks Cat", key=True) == []
    assert len(moves(spent + "Cat asks Ann about Plum: yes", key=True)) == 2


def test_a_key_is_kept_until_it_is_worth_more():
    early = advice(RING + "Ann suggests White, Dagger, Lounge: Bob yes, Cat yes", key=True)
    assert early["moves"] == []
    assert early["notes"][-1].startswith("Keep the key")


def test_the_accusation_is_the_move_once_the_envelope_is_known():
    solved = LATE + "envelope has White"
    assert moves(CLASSIC + solved, rooms="Hall") == ["Ann accuses White, Dagger, Lounge"]
    assert advice(CLASSIC + solved)["accusation"]["now"]
    assert moves(RING + solved, key=True) == []
    numbered = "game: generalized-clue\nplayers: Ann, Bob\nhands: 2\nhidden: 2\nme: Ann\nmy cards: 1, 2\nBob has 3, 4"
    assert moves(numbered) == ["Ann guesses 5, 6"]


def test_an_accusation_waits_for_my_turn():
    solved = CLASSIC + LATE + "envelope has White\n"
    bobs, mine = "Bob suggests Plum, Rope, Lounge: Cat passes, Ann shows", "Ann suggests Plum, Rope, Hall: nobody shows"
    assert advice(solved + bobs + " Plum")["notes"] == ["Accuse on your turn: it is White, Dagger, Lounge."]
    assert advice(solved + mine)["notes"] == ["Accuse now: it is White, Dagger, Lounge."]


def test_a_player_who_must_skip_is_advised_no_suggestion():
    position = pyreason.loads(CLASSIC, program="due(ann, skip, 0) :- next_turn(ann).")
    assert position.turn().to_dict()["decision"] == "skip"
    assert position.advise().to_dict()["moves"] == []


def test_a_gamble_is_advised_only_when_an_opponent_is_about_to_win():
    toss_up = CLASSIC + LATE + "Bob has Mustard, Peacock\n"
    mine = "Ann suggests Mustard, Rope, Hall: Bob shows Mustard"
    calm = advice(toss_up + mine)["accusation"]
    assert (calm["now"], calm["risk"]) == (False, 0)
    # Everyone has heard that the envelope holds the Dagger and the Lounge, and that I do not hold White.
    heard = "Bob suggests Mustard, Dagger, Lounge: nobody shows\nCat suggests White, Dagger, Lounge: Ann passes\n"
    heard += "Bob suggests Plum, Dagger, Lounge: Ann shows Plum\nBob suggests Green, Dagger, Lounge: Ann shows Green\n"
    pressed = advice(toss_up + heard + "Cat suggests Plum, Dagger, Lounge: Ann shows Plum\n" + mine)["accusation"]
    assert pressed["now"]
    assert pressed["p"] == pytest.approx(0.5)
    assert pressed["risk"] > 0.5
    assert advice(toss_up + heard)["accusation"]["risk"] is None  # I have a suggestion to make first


def test_whoever_is_out_gets_no_moves_and_is_not_asked():
    assert moves(CLASSIC + "Ann accuses White, Dagger, Lounge: wrong") == []
    numbered = "game: generalized-clue\nplayers: Ann, Bob, Cat\nhands: 2\nhidden: 1\nme: Ann\nmy cards: 1, 2\n"
    assert {move.split()[2] for move in moves(numbered, top=99)} == {"Bob", "Cat"}
    assert {move.split()[2] for move in moves(numbered + "Bob guesses 7: wrong", top=99)} == {"Cat"}


def test_a_huge_deck_gets_a_stated_family_of_suggestions(monkeypatch):
    monkeypatch.setattr(adviser, "MOST_SUGGESTIONS", 20)
    found = advice(CLASSIC + "Bob lacks White\nCat lacks White", rooms="Hall, Lounge", top=99)
    assert "too many suggestions" in found["notes"][-1]
    assert 8 < len(found["moves"]) <= 20
    assert "Ann suggests White, Pipe, Lounge" in [move["move"] for move in found["moves"]]


def test_a_sampled_score_is_within_its_error(monkeypatch):
    text = "game: kripke-clue\nplayers: Ann, Bob, Cat\nAnn suggests Plum, Rope: Bob shows"
    sampled = advice(text, top=28)["moves"]
    monkeypatch.setattr(horizon, "sample_size", lambda catalogue: 10**5)
    exact = {move["move"]: move for move in advice(text, top=28)["moves"]}
    assert not any("error" in move for move in exact.values())
    assert all(abs(move["score"] - exact[move["move"]]["score"]) < move["error"] < 0.1 for move in sampled)


def test_one_bluff_each(tmp_path):
    rule = "{ bluff(P, Cards) : put_to(P, Cards) } 1 :- player(P). may_pass(P, Cards) :- bluff(P, Cards)."
    (tmp_path / "bluff.lp").write_text(rule)
    text = f"game: clue\nplayers: Ann, Bob, Cat\n{SMALL}me: Ann\nmy cards: Plum, Rope\nBob has Green, Pipe\n"

    def answers(text):
        ranked = advice(text, [tmp_path / "bluff.lp"], top=27)["moves"]
        return {each["answer"] for move in ranked if "Green, Rope, Hall" in move["move"] for each in move["answers"]}

    assert answers(text) == {"Bob shows Green", "Cat shows Hall", "nobody shows"}
    assert answers(text + "Ann suggests Plum, Pipe, Study: Bob passes") == {"Bob shows Green"}


def test_a_crowded_table_ranks_a_family_of_suggestions():
    found = advice(random_game(1, "master-detective", 10, 8).text(), top=2)
    assert "too many suggestions" in found["notes"][-1]
    assert [move["error"] > 0 for move in found["moves"]] == [True, True]


def test_a_spectator_is_advised_for_the_next_player():
    text = f"game: clue\nplayers: Ann, Bob, Cat\n{SMALL}Bob suggests Plum, Rope, Hall: Cat shows"
    assert moves(text)[0].startswith("Cat suggests")


@pytest.mark.parametrize("tail", ["", ": Ann shows"])
def test_show_a_card_that_the_asker_has_seen(tail):
    earlier = "Cat suggests White, Rope, Lounge: Ann shows Rope\nBob suggests Plum, Dagger, Lounge: Ann shows Plum\n"
    shown = advice(f"{CLASSIC}{earlier}Cat suggests Plum, Rope, Hall{tail}")["show"]
    assert shown == {"card": "Rope", "to": "Cat", "others": ["Plum", "Hall"]}


def test_failing_that_show_a_card_that_someone_else_has_seen():
    found = advice(CLASSIC + "Bob suggests White, Dagger, Hall: Ann shows Hall\nCat suggests Plum, Rope, Hall")
    assert found["show"] == {"card": "Hall", "to": "Cat", "others": ["Plum", "Rope"]}


@pytest.mark.parametrize(
    "text",
    [
        CLASSIC + "Cat suggests White, Dagger, Lounge",
        CLASSIC + "Bob suggests Plum, Dagger, Lounge: Cat shows",
        CLASSIC + "Cat suggests Plum, Rope, Hall: Ann shows Plum",
        RING + "Cat suggests Plum, Rope, Hall",
    ],
)
def test_no_card_is_named_when_none_is_wanted(text):
    assert "show" not in advice(text)


def test_where_everyone_answers_i_show_after_another():
    text = f"game: master-detective\nplayers: Ann, Bob, Cat\n{SMALL}me: Ann\nmy cards: Plum, Rope\n"
    assert advice(text + "Bob suggests Plum, Pipe, Hall: Cat shows, Ann shows")["show"]["card"] == "Plum"


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (CLASSIC, ["--roll", "2"], "--roll does not apply"),
        (CLASSIC, ["--key"], "clue has no keys"),
        (CLASSIC, ["--rooms", "Hal,Kitchn"], 'unknown room "kitchn"; the nearest is Kitchen'),
        (CLASSIC, ["--rooms", "Plum"], "unknown room"),
        (CLASSIC, ["--rooms", ""], "expected a room"),
        (CLASSIC, ["--top", "0"], "above 0"),
        (RING, ["--roll", "2"], "where the pawn is"),
        (RING + "Ann is in Hall", ["--roll", "4"], "the die shows 1, 2 or 3"),
        (RING + "Ann is in Hall", ["--roll", "1", "--rooms", "Kitchen"], "reaches none"),
        (RING, ["--key", "--rooms", "Hall"], "from any room"),
        ("game: kripke-clue\nplayers: Ann, Bob, Cat", ["--rooms", "Hall"], "has no rooms"),
    ],
)
def test_options_that_do_not_apply_are_refused(cli, text, options, cause):
    run = cli("advise", "-", *options, stdin=text)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize("options", [{"top": 0}, {"top": "5"}, {"roll": 1.5}, {"roll": True}, {"rooms": [3]}])
def test_python_arguments_are_checked(options):
    with pytest.raises(pyreason.LogError, match=f"^{next(iter(options))} (is|are) "):
        advice(RING + "Ann is in Hall", **options)


def test_a_contradiction_is_reported_as_the_sheet_does(cli):
    text = CLASSIC + "Bob has Plum"
    run = cli("advise", "-", "--json", stdin=text)
    assert (run.status, run.json) == (1, cli("sheet", "-", "--json", stdin=text).json)


def test_names_stay_text(cli):
    run = cli("advise", "-", stdin=f"game: clue\nplayers: [bold]x, a). b(, <script>\n{SMALL}me: [bold]x\n")
    assert "[bold]x suggests" in run.out
    assert "a). b( shows" in run.out


@pytest.mark.slow
@pytest.mark.parametrize(("path", "known"), cases("clue"))
def test_the_outside_cases_get_advice(path, known):
    position = pyreason.load(path, time_limit=600)
    for move in position.advise().to_dict().get("moves", []):
        assert position.add(move["move"]).sheet().consistent


@pytest.mark.slow
@pytest.mark.parametrize("game", ["clue", "ultimate-detective"])
def test_the_strength_benchmark_records_what_each_answer_brought(game):
    games = SUBJECTS[game].play(3, 3, 1, SUBJECTS[game].shipped.ravel())
    assert len(games) == 3
    assert any(steps[-1].reached[0] == 0 for steps in games), "the first feature is that the envelope is in doubt"
    assert all(step.reached[0] for steps in games for step in steps[:-2])


def test_the_fit_finds_a_planted_value():
    """Games in which the first feature is the number of moves to come. A second move is dearer, and gets no further."""
    games = [
        [Choice(np.array([1, 2]), np.array([[left, 0]] * 2), np.array([left, 0.0])) for left in reversed(range(length))]
        for length in (2, 3, 5, 8) * 5
    ]
    assert fit(games, np.zeros(2)) == pytest.approx([1, 0], abs=0.01)
