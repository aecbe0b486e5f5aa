"""The rule files decide a simulated game: each edit changes it as it should."""

import shutil

import clingo
import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.games.registry import game_class
from pyreason.games.rule_files import RuleOptions
from pyreason.games.werewolf.events import Accusation, Action, Claim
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
    return [event.player for event in game.heard]


def test_the_order_of_the_night(edit):
    both = 0
    for game in edit("roles/robber.lp", "wakes(robber, 60)", "wakes(robber, 5)", number=12):
        verbs = [event.verb for event in game.night.events if isinstance(event, Action)]
        assert "rob" not in verbs[1:]
        both += "rob" in verbs and "look" in verbs
    assert both


def test_the_order_of_speaking(edit):
    for game in edit("day.lp", ":- speaking_lot(Player, Nth)", ":- seat(Player, 4 - Nth), Nth = 1..3"):
        assert speakers(game) == ["Cat", "Bob", "Ann"] * 4
        assert game.views[0].order == ("Cat", "Bob", "Ann")


def test_the_end(edit):
    assert {len(game.heard) for game in edit("day.lp", "claim_rounds = 3", "claim_rounds = 5")} == {18}


def test_a_day_without_an_end_is_refused(edit):
    with pytest.raises(pyreason.LimitError, match="has not ended"):
        edit("day.lp", "claim_rounds = 3", "claim_rounds = 99")


def test_legal_votes(edit):
    change = ("day.lp", "(vote, Player, Target) :- other", "(vote, Player, Target) :- Target != ann, other")
    assert {vote.target for game in edit(*change, strategy="reasoner") for vote in game.votes} == {"Bob", "Cat"}


def test_a_house_rule_lets_players_vote_for_themselves(house):
    rules = "may_name(vote, P, ann) :- player(P). forbidden(vote(P, T)) :- other(P, T), T != ann."
    (game,) = house(rules, number=1)
    assert ([vote.target for vote in game.votes], game.dead) == (["Ann"] * 3, ["Ann"])
    advice = pyreason.loads(game.log(1), program=rules).advise().to_dict()
    assert [move["move"] for move in advice["moves"]] == ["Bob votes Ann"]


def test_an_illegal_vote_is_refused(house):
    class Stubborn(Chatty):
        def move(self, view):
            return f"{view.me} votes {view.others[0]}" if view.stage == "vote" else None

    with pytest.raises(pyreason.LogError, match="the rules let Ann name only Cat"):
        house("forbidden(vote(ann, bob)).", strategy=Stubborn)


def test_what_is_seen(edit):
    played = edit("observations.lp", "lies(Time, Place, Card).", "lies(Time, Place, Card), Turn != robber.")
    robberies = [each for game in played for each in game.night.events if getattr(each, "verb", "") == "rob"]
    assert robberies
    assert not any(robbery.cards for robbery in robberies)


def test_a_house_rule_shows_a_card(house):
    for game in house("sees_at_start(ann, dealt(center_1, Role)) :- dealt(center_1, Role)."):
        ann, card = game.views[0], game.night.dealt["center 1"]
        assert (ann.sees, game.views[1].sees) == ((("dealt", "center_1", card.lower()),), ())
        assert ann.odds().certain["center 1", card]
        cells = pyreason.loads(game.log(0), program="sees_at_start(ann, dealt(center_1, R)) :- dealt(center_1, R).")
        assert {"center 1": card}.items() <= {
            cell["place"]: cell["item"] for cell in cells.sheet().to_dict()["dealt"] if cell["state"] == "yes"
        }.items()


def test_what_is_heard(edit):
    for game in edit("day.lp", "aloud(accuse(Player, Target)) :- asked(accuse(Player, Target)).", ""):
        assert [list(view.accusations) for view in game.views] == [["Ann"], ["Bob"], ["Cat"]]
        assert "accuses" not in game.log(None)
        assert not game.views[2].votes


def test_a_house_rule_garbles_what_one_player_hears(house):
    rule = "heard(ann, claim(bob), told(bob, R, P), told(bob, villager, ())) :- answer(claim(bob), told(bob, R, P))."
    for game in house(rule):
        assert game.views[0].claims["Bob"] == Claim("Bob", "Villager")
        assert game.views[2].claims["Bob"] == game.views[1].truth


def test_the_winner(edit):
    for game in edit("vote.lp", "all_voted, werewolf(_), not werewolf_dies", "all_voted, werewolf(_), dies(_)"):
        assert not game.dead
        assert "werewolves" not in map(game.night.teams.get, game.winners)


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
    assert [vote.player for vote in game.votes] == ["Bob", "Cat"]
    assert (game.winners, game.rows()[2]["score"]) == (["Cat"], 30)


def test_a_winning_move_ends_the_game(house):
    (game,) = house("winning(accuse(bob, Target)) :- asked(accuse(bob, Target)).", number=1)
    assert (game.heard[-1], game.votes, game.winners) == (Accusation("Bob", "Cat"), [], ["Bob"])


@pytest.mark.slow
def test_clingo_turn_by_turn_plays_the_same_games(house, monkeypatch):
    usual = house("", number=2, strategy="reasoner")
    monkeypatch.setattr("pyreason.games.werewolf.arena.day_rules._is_fixed", lambda rules: False)
    asked = house("% another referee", number=2, strategy="reasoner")
    assert [game._schedule is None for game in (usual[0], asked[0])] == [False, True]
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
