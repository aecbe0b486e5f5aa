"""Simulated games against the sheet and the plain simulation."""

from collections import Counter

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.loop import play_out
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.werewolf.events import Action, Claim, Part, Vote
from pyreason.play.seeds import Seeds
from tests.games.werewolf import plain_night as plain

STILL = ("Villager", "Mason", "Mason", "Werewolf", "Werewolf", "Seer")
COPYING = ("Doppelganger", "Werewolf", "Robber", "Drunk", "Hunter", "Tanner")
SEATS = ["trapper:rate=1", "bluffer", "model"]


def match(roles, seats=SEATS, seed=1):
    return match_of("werewolf", seats, seed, setup=f"roles: {', '.join(roles)}\n")


@pytest.mark.parametrize("roles", [STILL, COPYING])
def test_games_go_as_in_the_plain_simulation(roles):
    nights = {frozenset(night.events): night for night in plain.all_nights(roles)}
    playing = match(roles)
    for number in range(1, 25):
        game = playing.play(number)
        night = nights[frozenset(game.night.events)]
        dead, winners = plain.outcome(
            night._replace(cards=game.night.daybreak), {v.player: v.target for v in game.votes}
        )
        assert (set(game.dead), set(game.winners)) == (dead, winners)
        assert [view.truth for view in game.views] == [plain.honest_claim(night, player) for player in night.plays]


def test_nights_are_dealt_by_their_odds():
    referee = match(COPYING).referee
    drawn = Counter(cell for deal in range(3000) for cell in referee.deal(Seeds(1, deal)).daybreak.items())
    expected = plain.odds([(night, night.chance) for night in plain.all_nights(COPYING)], "cards")
    assert max(abs(drawn[cell] / 3000 - p) for cell, p in expected.items()) < 0.03


@pytest.mark.parametrize("roles", [STILL, COPYING])
def test_a_players_odds_are_the_sheet_of_that_players_log(roles):
    playing, changed_roles = match(roles), 0
    for number in range(1, 9):
        game = playing.play(number)
        sheet = sheet_of(read_log(game.log(1)))
        assert game.views[1].odds().daybreak.ravel() == pytest.approx(
            [mark.p for mark in sheet.cells.values()], abs=1e-5
        )
        changed_roles += (
            len({event.role for event in game.heard if isinstance(event, Claim) and event.player == "Ann"}) > 1
        )
    assert changed_roles or roles == COPYING


def test_the_articles_worked_game():
    playing = match(STILL, ["baseline"] * 3)
    dealt = {"Ann": "Mason", "Bob": "Werewolf", "Cat": "Villager"}

    def is_the_articles(day):
        looks = [event.cards for event in day.night.events if isinstance(event, Action)]
        return (
            day.night.dealt.items() >= dealt.items()
            and looks == [("Seer",)]
            and day.view(day.decision().seat).order == tuple(dealt)
        )

    game = playing.play(next(deal for deal in range(1, 9999) if is_the_articles(playing.referee.start(Seeds(1, deal)))))
    assert game.heard == (
        Claim("Ann", "Mason", (Part("nobody"),)),
        Claim("Bob", "Seer", (Part("center", "Villager"), Part("center", "Mason"))),
        Claim("Cat", "Villager"),
    )
    assert game.votes[:2] == [Vote("Ann", "Cat"), Vote("Bob", "Cat")]
    assert game.winners == ["Bob"]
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
    referee = match(STILL).referee
    play_out(game := referee.start(Seeds(1, 1)), [Typist() for _ in range(3)])
    assert not game.dead
    assert all(row["lied"] for row in game.rows())
    with pytest.raises(pyreason.LogError, match="Typist, made the move"):
        play_out(referee.start(Seeds(1, 1)), [Typist(vote) for _ in range(3)])


@pytest.mark.slow
def test_a_table_too_large_to_list():
    game = match_of("werewolf", ["reasoner", *["random"] * 6], 1).play(1)
    sheet = sheet_of(read_log(game.log(0)))
    assert game.views[0].odds().daybreak.ravel() == pytest.approx([mark.p for mark in sheet.cells.values()], abs=0.04)
