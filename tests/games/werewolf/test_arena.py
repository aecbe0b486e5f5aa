"""Simulated games against the sheet and the plain simulation."""

from collections import Counter

import pytest

import pyreason
from benchmarks.bluffer import evolved
from pyreason.analysis.sheet import sheet_of
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.werewolf.events import Action, Claim, Part
from pyreason.games.werewolf.strategies import EVOLVED
from pyreason.play.host import Seeds
from tests.games.werewolf import plain_night as plain

STILL = ("Villager", "Mason", "Mason", "Werewolf", "Werewolf", "Seer")
COPYING = ("Doppelganger", "Werewolf", "Robber", "Drunk", "Hunter", "Tanner")
SEATS = ["trapper:rate=1", "bluffer", "model"]


def match(roles, seats=SEATS, seed=1):
    return match_of("werewolf", seats, seed, setup=f"roles: {', '.join(roles)}\n")


def views(game):
    return [game.view(seat) for seat in range(len(game.rows()))]


def votes(game):
    return {view.me: view.votes[view.me] for view in views(game) if view.me in view.votes}


def those_who(column, game):
    return [view.me for view, row in zip(views(game), game.rows(), strict=True) if row[column]]


@pytest.mark.parametrize("roles", [STILL, COPYING])
def test_games_go_as_in_the_plain_simulation(roles):
    nights = {frozenset(night.events): night for night in plain.all_nights(roles)}
    playing = match(roles)
    for game in map(playing.play, range(1, 25)):
        night = nights[frozenset(event for view in views(game) for event in view.night)]
        daybreak = {view.me: row["daybreak"] for view, row in zip(views(game), game.rows(), strict=True)}
        dead, winners = plain.outcome(night._replace(cards=daybreak), votes(game))
        assert (set(those_who("died", game)), set(those_who("won", game))) == (dead, winners)
        assert [view.truth for view in views(game)] == [plain.honest_claim(night, player) for player in night.plays]


def test_nights_are_dealt_by_their_odds():
    rows = match(COPYING, [Typist] * 3).rows(range(1, 3001))
    drawn = Counter((plain.NAMES[row["seat"] - 1], row["daybreak"]) for row in rows)
    expected = plain.odds([(night, night.chance) for night in plain.all_nights(COPYING)], "cards")
    assert max(abs(drawn[cell] / 3000 - p) for cell, p in expected.items() if cell[0] in plain.NAMES) < 0.03


def test_a_seat_sees_one_look_and_no_other_vote():
    for game in map(match(STILL).play, range(1, 25)):
        for seat in game.state.seats:
            assert len({term[2] for term in seat.sees if term[0] in ("did", "saw")}) <= 1
            assert [step.player for step in seat.steps if step.move[0] == "vote"] == [seat.player]
            assert not any(
                "voted" in name for at, name in enumerate(game.host.referee.inputs.names) if seat.public >> at & 1
            )


@pytest.mark.parametrize("roles", [STILL, COPYING])
def test_a_players_odds_are_the_sheet_of_that_players_log(roles):
    playing, changed_roles = match(roles), 0
    for number in range(1, 9):
        game = playing.play(number)
        sheet = sheet_of(read_log(game.log(1)))
        assert game.view(1).odds().daybreak.ravel() == pytest.approx(
            [mark.p for mark in sheet.cells.values()], abs=1e-5
        )
        changed_roles += (
            len({event.role for event in game.view(0).heard if isinstance(event, Claim) and event.player == "Ann"}) > 1
        )
    assert changed_roles or roles == COPYING


def test_the_articles_worked_game():
    playing = match(STILL, ["baseline"] * 3)
    dealt = {"Ann": "Mason", "Bob": "Werewolf", "Cat": "Villager"}

    def is_the_articles(game):
        looks = [event.cards for view in views(game) for event in view.night if isinstance(event, Action)]
        cards = {view.me: view.truth.role for view in views(game)}
        return (cards, looks, game.view(0).order) == (dealt, [("Seer",)], tuple(dealt))

    game = next(filter(is_the_articles, map(playing.play, range(1, 9999))))
    assert game.view(0).heard == (
        Claim("Ann", "Mason", (Part("nobody"),)),
        Claim("Bob", "Seer", (Part("center", "Villager"), Part("center", "Mason"))),
        Claim("Cat", "Villager"),
    )
    assert votes(game).items() >= {"Ann": "Cat", "Bob": "Cat"}.items()
    assert those_who("won", game) == ["Bob"]
    assert "Ann: Ann 0% (0%), Bob " in game.story()


def test_the_same_seed_plays_the_same_games():
    def rows(seed):
        return match(STILL, ["random", "reasoner", "sides:village=baseline:wolves=bluffer"], seed).rows(range(1, 9))

    assert rows(1) == rows(1) != rows(2)


class Typist(pyreason.Strategy):
    def __init__(self, vote="votes {other}"):
        self.vote = vote

    def move(self, view):
        said = {"claim": "claims Seer: center 1 is Tanner", "accuse": None, "vote": self.vote}[view.stage]
        return said and f"{view.me} {said.format(other=view.others[0], me=view.me)}"


@pytest.mark.parametrize("vote", ["votes {me}", "claims Seer", None])
def test_a_users_strategy_may_type_its_moves_but_not_break_the_rules(vote):
    host = match(STILL).host
    game = host.play(Seeds(1, 1), [Typist() for _ in range(3)])
    assert not those_who("died", game)
    assert all(row["lied"] for row in game.rows())
    with pytest.raises(pyreason.LogError, match="Typist, made the move"):
        host.play(Seeds(1, 1), [Typist(vote) for _ in range(3)])


def test_a_rule_file_plays_with_the_sheets_odds(tmp_path):
    (strategy := tmp_path / "sure.lp").write_text(
        """
        prefer(claim(Me), 1) :- legal(claim(Me)), not logged(_, claim(Me), _), logged(_, deal(Me), _).
        prefer(pass(Me), 1) :- legal(pass(Me)), logged(_, claim(Me), _).
        prefer(vote(Me, Target), 1) :-
            legal(vote(Me, Target)), odds(Target, werewolf, Odds),
            Odds >= Other : legal(vote(Me, Rival)), odds(Rival, werewolf, Other).
        """
    )
    for game in map(match(STILL, [str(strategy), "model", "model"]).play, range(1, 4)):
        view, suspects = game.view(0), game.view(0).odds().werewolves
        assert len([said for said in view.heard if said.player == "Ann"]) == 1
        assert suspects[view.votes["Ann"]] >= max(suspects["Bob"], suspects["Cat"]) - 0.01


def test_a_seat_may_believe_a_house_rule(tmp_path):
    (hunch := tmp_path / "hunch.lp").write_text("weight(hunch, 1000, 1) :- dealt(cat, werewolf).")
    plainly, biased = (match(STILL, [seat, "model", "model"]) for seat in ("reasoner", f"reasoner:believes={hunch}"))
    gains = [
        biased.play(game).view(0).odds(()).werewolves["Cat"] - plainly.play(game).view(0).odds(()).werewolves["Cat"]
        for game in range(1, 7)
    ]
    assert min(gains) > -1e-9
    assert max(gains) > 0.4


@pytest.mark.slow
def test_a_table_too_large_to_list():
    game = match_of("werewolf", ["reasoner", *["random"] * 6], 1).play(1)
    sheet = sheet_of(read_log(game.log(0)))
    assert game.view(0).odds().daybreak.ravel() == pytest.approx([mark.p for mark in sheet.cells.values()], abs=0.04)


@pytest.mark.slow
def test_the_shipped_bluffer_is_the_one_that_its_report_evolves():
    assert evolved() == EVOLVED, "run: python -m benchmarks.bluffer"
