import shutil
from collections import Counter
from itertools import pairwise

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.games.clue.generalized.reasoners import Complete, Notes
from pyreason.games.clue.generalized.strategies import STRATEGIES, Forcing, RandomList
from pyreason.games.clue.generalized.view import Answered, cards_in
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.games.clue.played import hands
from tests.support import ROOT

GAME = "generalized-clue"
SMALL = "hands: 3\nhidden: 2\n"
TABLES = [SMALL, "hands: 1, 4, 2\nhidden: 3\n", "hands: 2\nhidden: 1\nface up: 3\nface down: 1\n"]


def match(seats, setup=SMALL, rules=None, asp=None):
    return match_of(GAME, seats, 5, setup=setup, options=RuleOptions.of(rules, asp))


def simulate(seats, games, setup=SMALL, **more):
    return pyreason.simulate(GAME, seats, games, 5, setup=setup, workers=1, **more)


@pytest.fixture
def house(tmp_path):
    def write(text):
        (path := tmp_path / "house.lp").write_text(text)
        return path

    return write


@pytest.mark.parametrize("setup", TABLES)
def test_the_open_list_plays_as_a_grounding_of_each_move_does(setup, house):
    fast, plain = (
        match(["forcing", "random-list", "pad-all"], setup, each) for each in (None, [house("forbidden(nothing).")])
    )
    assert fast.host.open_facts
    assert not plain.host.open_facts
    assert [fast.play(1).log(seat) for seat in (None, 0, 1, 2)] == [plain.play(1).log(seat) for seat in (None, 0, 1, 2)]


@pytest.mark.parametrize(
    ("setup", "rule"),
    [
        *((setup, "") for setup in TABLES),
        (SMALL, ":- holds(envelope, C), holds(envelope, C + 1)."),
        ("hands: 2\nhidden: 1\n", "forbidden(nothing)."),
    ],
)
def test_the_complete_reasoner_agrees_with_the_sheet_and_the_notes_claim_no_more(setup, rule, house):
    seen = Counter()

    class Checked(RandomList):
        def move(self, view):
            sheet, notes, complete = sheet_of(view.seat.belief.log), Notes(view), Complete(view, 10**6)
            notes.take(view.history)
            complete.take(view.history)
            states = {(mark.place, int(mark.item)): mark.state for mark in sheet.cells.values()}
            assert all(states[place, card] == "yes" for place in view.sizes for card in cards_in(notes.holds[place]))
            assert all(notes.may_hold[place] >> card & 1 for (place, card), state in states.items() if state != "no")
            unique = sorted(sheet.secrets.likeliest[0].terms) if sheet.secrets.number == 1 else []
            assert sorted(complete.secret() or []) == unique
            seen[bool(unique)] += 1
            return super().move(view)

    played = match([Checked, "random-list", "pad-some"], setup, [house(rule)] if rule else None)
    assert (not played.host.open_facts) == (not played.host.evidence) == ("forbidden" in rule)
    played.rows(range(1, 2 if rule else 4))
    assert seen[False]
    assert seen[True] or "face down" in setup


@pytest.mark.slow
def test_deals_are_uniform_over_what_a_house_rule_allows(house):
    played = match(["forcing"] * 2, "hands: 1\nhidden: 1\n", [house(":- holds(envelope, 1).")])
    deals = Counter(tuple(hands(played.play(number)).values()) for number in range(1, 801))
    assert len(deals) == 4
    assert all(150 < count < 250 and deal[2] != ("1",) for deal, count in deals.items())


def test_weights_move_the_deal(house):
    played = match(["forcing"] * 2, "hands: 1\nhidden: 1\n", [house("weight(likely, 8, 1) :- holds(envelope, 1).")])
    assert 130 < sum(hands(played.play(number))["envelope"] == ("1",) for number in range(1, 201)) < 185


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if name != "reader"])
def test_a_careful_player_always_guesses_right(strategy):
    rows = simulate([strategy, "random-list", "forcing", "pad-all"], 8)
    assert rows["right"].all()
    assert all(sorted(game["rank"]) == [1, 2, 3, 4] and game["won"].sum() == 1 for _, game in rows.groupby("game"))


def test_forcing_asks_the_fewest_cards_that_force_a_yes():
    story = match(["forcing:padding=0"] * 3, "hands: 4\nhidden: 3\n").play(1).story()
    questions = read_log(story).events()[:-3]
    assert len(questions[0].cards) == 11 + 0 - 4 + 1
    assert all(question.reply.kind == "shows" for question in questions if hasattr(question, "reply"))


def test_every_seats_log_reads_back_and_proves_its_guess():
    played = match(["complete", "pad-all", "random-list"]).play(1)
    for seat in range(3):
        *before, guess = played.log(seat).splitlines()
        solution = pyreason.loads("\n".join(before)).sheet().to_dict()["solutions"]
        assert [each["solution"] for each in solution] == [guess.partition("guesses ")[2].removesuffix(": right")]
    assert "shows" not in played.log(None)
    assert pyreason.loads(played.log(None)).sheet().consistent


def test_a_player_sees_only_the_cards_shown_to_or_by_them():
    views = []

    class Spy(Forcing):
        def move(self, view):
            views.append(view)
            return super().move(view)

    match([Spy, "forcing", "forcing"]).play(1)
    questions = [event for event in views[0].history if isinstance(event, Answered)]
    assert {(event.shown is None, "Ann" in event[:2]) for event in questions} == {(True, False), (False, True)}


def test_a_wrong_guess_ranks_last():
    class Rash(pyreason.Strategy):
        def move(self, view):
            return view.guess(view.hand[:2])

    rows = simulate([Rash, Rash, "forcing"], 1)
    assert rows["rank"].tolist() == [3, 3, 1]


def test_reading_beats_players_who_do_not_pad():
    rows = simulate(["reader", "forcing:padding=0", "forcing:padding=0"], 30, "hands: 6\nhidden: 2\n", rotate=True)
    reader = rows[rows["entrant"] == 1]
    assert reader["rank"].mean() < 1.4
    assert reader["right"].mean() > 0.85


def test_a_solver_out_of_conflicts_says_so_and_plays_on():
    rows = simulate(["complete:conflicts=1", "forcing", "forcing", "forcing"], 2, "hands: 6\nhidden: 4\n")
    assert rows["cut_short"].sum() > 0
    assert rows["right"].all()


def test_a_private_guess_takes_its_player_off_the_table_and_proves_no_rank():
    start = pyreason.loads(
        f"game: {GAME}\nplayers: Ann, Bob, Cat\nhands: 1\nhidden: 1\nme: Bob\nmy cards: 2\nAnn guesses"
    )
    assert start.sheet().to_dict()["worlds"] == 6
    assert start.add("Bob asks Cat about 1: no\nCat asks Bob about 3: no").turn().to_dict()["player"] == "Bob"
    end = start.add("Bob guesses 1: right\nCat guesses").turn().to_dict()
    assert (end["over"], end["scores"], end["winners"]) == (True, {}, [])
    with pytest.raises(pyreason.LogError, match="card"):
        pyreason.loads("game: clue\nplayers: Ann, Bob, Cat\nAnn guesses")


def test_a_spectators_log_of_a_simulated_game_comes_to_its_end():
    assert pyreason.loads(match(["forcing"] * 3).play(1).log(None)).turn().to_dict()["over"]


def test_a_house_rule_on_moves_binds_the_game(house):
    rule = house("forbidden(ask(A, B, L)) :- proposed(ask(A, B, L)), #count { C : names(L, C) } > 2.")
    played = match(["forcing", "pad-all"], "hands: 2\nhidden: 2\n", [rule]).play(1)
    assert max(len(event.cards) for event in read_log(played.story()).events()) == 2
    assert all(row["right"] for row in played.rows())


def test_a_house_rule_may_read_the_log(house):
    rule = house(
        "forbidden(ask(A, B, L)) :- proposed(ask(A, B, L)), logged(S, ask(_, B, _), _), not logged(S + 1, _, _)."
    )
    events = read_log(match(["forcing"] * 4, "hands: 2\nhidden: 1\n", [rule]).play(1).story()).events()[:12]
    assert all(earlier.asked != later.asked for earlier, later in pairwise(events))


def test_an_edited_copy_changes_the_answers(tmp_path):
    shutil.copytree(ROOT / "asp", tmp_path / "asp")
    with (tmp_path / "asp/clue/generalized.lp").open("a") as file:
        file.write("no_card_is_shown.\n")
    story = match(["random-list"] * 2, "hands: 1\nhidden: 2\n", asp=tmp_path / "asp").play(1).story()
    assert ": yes" in story
    assert "shows" not in story


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (lambda view: None, "returned None"),
        (lambda view: view.ask(view.me, [1]), "can ask Bob"),
        (lambda view: view.ask("Bob", []), "one or more"),
        (lambda view: view.ask("Bob", [99]), "cards 1 to 8"),
        (lambda view: view.ask("Bob", ["1"]), "cards 1 to 8"),
        (lambda view: view.guess([1]), "the envelope has 2"),
    ],
)
def test_a_malformed_move_is_refused(move, cause):
    kind = type("Odd", (pyreason.Strategy,), {"move": staticmethod(move)})
    with pytest.raises(pyreason.LogError, match=cause):
        simulate([kind, "forcing"], 1)


@pytest.mark.parametrize(
    "seat", ["forcing:padding=2", "forcing:reasoner=psychic", "complete:conflicts=0", "reader:confidence=x"]
)
def test_a_bad_parameter_is_refused(seat):
    with pytest.raises(pyreason.LogError, match=seat.partition(":")[2].partition("=")[0]):
        match([seat, "forcing"])


def test_a_game_does_not_depend_on_those_before_it():
    played = match(["complete", "reader", "random-list"])
    assert played.rows(range(4, 5)) == played.rows(range(1, 5))[-3:]


@pytest.mark.slow
def test_the_largest_setting_finishes():
    rows = simulate([*STRATEGIES, "complete"], 1, "hands: 16\nhidden: 16\n", time_limit=600)
    assert rows[rows["strategy"] != "reader"]["right"].all()


ONE_CARD = (
    "prefer(ask(Me, Other, (Card,)), 1) :- me(Me), player(Other), possible(Other, Card), not certain(Other, Card)."
)


def asks_of_ann(rule, house):
    played = match([str(house(rule)), "forcing", "forcing"]).play(1)
    return [step for step in played.state.history if step.player == "ann" and step.decision == "ask"], played


def test_a_rule_file_spells_out_its_lists_and_the_default_guesses(house):
    (*asks, guess), _ = asks_of_ann(ONE_CARD, house)
    assert {(step.move[0], len(step.move[-1][1:])) for step in asks} == {("ask", 1)}
    assert (guess.move[0], guess.answer) == ("accuse", "right")


def test_a_rule_file_may_guess_by_itself(house):
    steps, _ = asks_of_ann("prefer(accuse(Me, (2, 1)), 1) :- me(Me).", house)
    assert [step.move for step in steps] == [("accuse", "ann", ("", 1, 2))]


def test_a_forbidden_list_is_never_played_or_explained(house):
    steps, played = asks_of_ann("prefer(ask(Me, Me, (1,)), 1) :- me(Me).", house)
    assert all(step.move[2] != "ann" for step in steps)
    assert played.strategies[0].draws == []


@pytest.mark.parametrize("move", ["skip_turn(ann)", "ask(ann, bob, 1)", "ask(ann, bob, (99,))", "ask(bob, cat, (1,))"])
def test_a_rule_file_is_told_the_form_of_a_move(house, move):
    with pytest.raises(pyreason.LogError, match="Cards is a tuple"):
        asks_of_ann(f"prefer({move}, 1).", house)
