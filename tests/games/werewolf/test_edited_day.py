"""The rule files decide a simulated game: each edit changes it as it should."""

import re
import shutil

import clingo
import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.registry import game_class
from pyreason.games.rule_files import RuleOptions
from pyreason.games.werewolf.events import Accusation, Claim
from tests.games.werewolf.test_arena import those_who, views, votes
from tests.games.werewolf.test_own_rules import edited
from tests.support import ROOT

SETUP = "roles: Werewolf, Werewolf, Seer, Robber, Villager, Villager\n"


class Chatty(pyreason.Strategy):
    def move(self, view):
        return view.truth if view.stage == "claim" else f"{view.me} {view.stage}s {view.targets[0]}"


def games(options, number=4, strategy=Chatty):
    match = match_of("werewolf", [strategy] * 3, 1, setup=SETUP, options=options)
    return [match.play(game) for game in range(1, number + 1)]


@pytest.fixture
def edit(tmp_path):
    return lambda *change, **more: games(RuleOptions.of(None, edited(tmp_path, *change)), **more)


@pytest.fixture
def house(tmp_path):
    def play(rules, **more):
        (tmp_path / "house.lp").write_text(f"#const claim_rounds = 1. [override]\n{rules}")
        return games(RuleOptions.of(tmp_path / "house.lp", None), **more)

    return play


def speakers(game):
    return [event.player for event in game.view(0).heard]


def test_the_order_of_the_night(edit):
    both = 0
    for game in edit("roles/robber.lp", "wakes(robber, 60)", "wakes(robber, 5)", number=12):
        verbs = re.findall(r" (robs|looks|wakes) ", game.story().partition("The day")[0])
        assert "robs" not in verbs[1:]
        both += "robs" in verbs and "looks" in verbs
    assert both


def test_the_order_of_speaking(edit):
    for game in edit("day.lp", ":- speaking_lot(Player, Nth)", ":- seat(Player, 4 - Nth), Nth = 1..3"):
        assert speakers(game) == ["Cat", "Bob", "Ann"] * 4
        assert game.view(0).order == ("Cat", "Bob", "Ann")


def test_the_end(edit):
    assert {len(game.view(0).heard) for game in edit("day.lp", "claim_rounds = 3", "claim_rounds = 5")} == {18}


@pytest.mark.slow
def test_a_very_long_day(edit):
    assert len(edit("day.lp", "claim_rounds = 3", "claim_rounds = 99", number=1)[0].view(0).heard) == 300


def test_legal_votes(edit):
    change = ("day.lp", "(vote, Player, Target) :- other", "(vote, Player, Target) :- Target != ann, other")
    assert {target for game in edit(*change, strategy="reasoner") for target in votes(game).values()} == {"Bob", "Cat"}


def test_a_house_rule_lets_players_vote_for_themselves(house):
    rules = "may_name(vote, P, ann) :- player(P). forbidden(vote(P, T)) :- other(P, T), T != ann."
    (game,) = house(rules, number=1)
    assert (list(votes(game).values()), those_who("died", game)) == (["Ann"] * 3, ["Ann"])
    advice = pyreason.loads(game.log(1).partition("Ann votes")[0], program=rules).advise().to_dict()
    assert [move["move"] for move in advice["moves"]] == ["Bob votes Ann"]


def test_an_illegal_vote_is_refused(house):
    class Stubborn(Chatty):
        def move(self, view):
            return f"{view.me} votes {view.others[0]}" if view.stage == "vote" else None

    with pytest.raises(pyreason.LogError, match="the rules allow only Ann votes Cat"):
        house("forbidden(vote(ann, bob)).", strategy=Stubborn)


def test_what_is_seen(edit):
    played = edit("observations.lp", "lies(Time, Place, Card).", "lies(Time, Place, Card), Turn != robber.")
    robberies = [
        each for game in played for view in views(game) for each in view.night if getattr(each, "verb", "") == "rob"
    ]
    assert robberies
    assert not any(robbery.cards for robbery in robberies)


def test_a_house_rule_shows_a_card(house):
    for game in house("sees_at_start(ann, dealt(center_1, Role)) :- dealt(center_1, Role)."):
        ann, card = game.view(0), re.search(r"center 1: (\w+)", game.story())[1]
        assert (ann.sees, game.view(1).sees) == ((("dealt", "center_1", card.lower()),), ())
        assert ann.odds().certain["center 1", card]
        cells = pyreason.loads(game.log(0), program="sees_at_start(ann, dealt(center_1, R)) :- dealt(center_1, R).")
        assert {"center 1": card}.items() <= {
            cell["place"]: cell["item"] for cell in cells.sheet().to_dict()["dealt"] if cell["state"] == "yes"
        }.items()


def test_a_sheet_grounds_what_players_see_only_where_something_reads_it():
    header = f"game: werewolf\nplayers: Ann, Bob, Cat\n{SETUP}"
    assert not read_log(f"{header}Ann is dealt Seer").program.named("sees_at_start")
    seen = "sees_at_start(ann, awake(bob))"
    for position in (pyreason.loads(f"{header}given: {seen}"), pyreason.loads(header, program=f":- not {seen}.")):
        dealt = position.sheet().to_dict()["dealt"]
        assert {"place": "Bob", "item": "Werewolf", "state": "yes", "p": 1.0} in dealt


def test_what_is_heard(edit):
    for game in edit("day.lp", "aloud(accuse(Player, Target)) :- asked(accuse(Player, Target)).", ""):
        assert [list(view.accusations) for view in views(game)] == [["Ann"], ["Bob"], ["Cat"]]
        assert "accuses" not in game.log(None)
        assert list(game.view(2).votes) == ["Cat"]


def test_a_house_rule_garbles_what_one_player_hears(house):
    rule = "heard(ann, claim(bob), told(bob, R, P), told(bob, villager, ())) :- answer(claim(bob), told(bob, R, P))."
    for game in house(rule):
        assert game.view(0).claims["Bob"] == Claim("Bob", "Villager")
        assert game.view(2).claims["Bob"] == game.view(1).truth


def test_the_winner(edit):
    for game in edit("vote.lp", "all_voted, werewolf(_), not werewolf_dies", "all_voted, werewolf(_), dies(_)"):
        assert not those_who("died", game)
        assert not any(row["won"] for row in game.rows() if row["team"] == "werewolves")


def test_the_score(edit):
    for game in edit(
        "score.lp", "final_score(Player, Score) :- usual", "final_score(Player, Score + N) :- seat(Player, N), usual"
    ):
        rows = game.rows()
        assert [row["score"] - seat in (0, 1) for seat, row in enumerate(rows, 1)] == [True] * 3
        assert [row["won"] for row in rows] == [row["score"] == max(each["score"] for each in rows) for row in rows]


def test_house_rules_that_read_the_day_and_the_cards(house):
    (game,) = house(
        """
        next_turn(cat) :- current_round(_, claim).
        losing(accuse(ann, Target)) :- asked(accuse(ann, Target)), dealt(Target, _).
        final_score(Player, 10 * N) :- player(Player), N = #count { Step : logged(Step, claim(Player), _) }, N > 0.
        """,
        number=1,
    )
    assert speakers(game)[:3] == ["Cat"] * 3
    assert list(votes(game)) == ["Bob", "Cat"]
    assert (those_who("won", game), game.rows()[2]["score"]) == (["Cat"], 30)


def test_a_winning_move_ends_the_game(house):
    (game,) = house("winning(accuse(bob, Target)) :- asked(accuse(bob, Target)).", number=1)
    assert (game.view(0).heard[-1], votes(game), those_who("won", game)) == (Accusation("Bob", "Cat"), {}, ["Bob"])


@pytest.mark.slow
def test_rules_that_are_grounded_turn_by_turn_play_the_same_games(house):
    usual = house("", number=2, strategy="reasoner")
    asked = house(
        "losing(Move) :- asked(Move), logged(999, _, _). forbidden(pass(P)) :- logged(999, _, P).",
        number=2,
        strategy="reasoner",
    )
    assert [game.host.referee.reads_log for game in (usual[0], asked[0])] == [False, True]
    assert [(game.rows(), game.log(0)) for game in asked] == [(game.rows(), game.log(0)) for game in usual]


def test_a_copy_without_the_added_files_plays_the_same_games(tmp_path):
    copy = shutil.copytree(ROOT / "asp", tmp_path / "asp")
    top = copy / "werewolf" / "werewolf.lp"
    for added in game_class("werewolf").added_files:
        (copy / added).unlink()
        top.write_text(top.read_text().replace(f'#include "{added.partition("/")[2]}".', ""))
    assert [game.rows() for game in games(RuleOptions.of(None, copy))] == [game.rows() for game in games(RuleOptions())]


def test_the_rules_run_in_plain_clingo():
    messages = []
    control = clingo.Control(["0"], logger=lambda _, message: messages.append(message))
    control.load(str(ROOT / "asp" / "werewolf" / "werewolf.lp"))
    control.add("player(ann; bob; cat). cards(werewolf, 1). cards(villager, 4). cards(robber, 1).")
    control.ground([("base", [])])
    shown = []
    control.solve(on_model=lambda model: shown.append({atom.name for atom in model.symbols(shown=True)}))
    assert (len(shown), set.union(*shown), messages) == (45, {"dealt", "does", "holds"}, [])
