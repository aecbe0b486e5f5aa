"""An edit to the rule files changes the simulated games."""

import shutil
from itertools import pairwise

import clingo
import pytest

import pyreason
from pyreason.games.clue.events import Accusation, CardQuestion, Suggestion
from pyreason.games.clue.generalized.strategies import Forcing
from pyreason.games.clue.generalized.view import Guessed, Left
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, game_class
from pyreason.games.rule_files import RuleOptions
from tests.games.clue.played import column, hands, moves, winners
from tests.support import ROOT

KRIPKE, GENERALIZED = "kripke-clue", "generalized-clue"
SETUPS = {KRIPKE: "suspects: Plum, Green, White\nweapons: Rope, Pipe, Axe, Wrench, Dagger\n"}
SETUPS[GENERALIZED] = "hands: 2\nhidden: 2\n"
SEATS = {KRIPKE: ["unknown"] * 3, GENERALIZED: ["forcing"] * 3}


@pytest.fixture
def games(tmp_path):
    """Plays under a house rule, or under a copy of asp/ in which `file` has `old` replaced."""

    def play(game, rule="", edit=None, count=1, seats=None):
        (house := tmp_path / "house.lp").write_text(rule)
        if edit:
            file, old, new = edit
            path = shutil.copytree(ROOT / "asp", tmp_path / "asp") / "clue" / file
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new))
        options = RuleOptions.of(house if rule else None, edit and tmp_path / "asp")
        match = match_of(game, seats or SEATS[game], 3, setup=SETUPS[game], options=options)
        return [match.play(number) for number in range(1, count + 1)]

    return play


def events(played, kind=Suggestion | CardQuestion):
    text = played.story() if "generalized" in played.log(None) else played.log(None)
    return [event for event in read_log(text).events() if isinstance(event, kind)]


@pytest.mark.parametrize("game", SEATS)
def test_play_goes_round_the_other_way(games, game):
    [played] = games(game, edit=("turns.lp", "(To - From - 1", "(From - To - 1"))
    assert [move.player for move in events(played)[:4]] == ["Ann", "Cat", "Bob", "Ann"]


def test_a_house_rule_on_turns_may_read_the_deal(games):
    for played in games(KRIPKE, "next_turn(P) :- player(P), holds(P, plum), not last_turn(_).", count=5):
        holder = next(place for place, cards in hands(played).items() if "Plum" in cards)
        assert events(played)[0].player == ("Ann" if holder == "envelope" else holder)


def test_a_house_rule_on_turns_may_read_the_log(games):
    rule = "next_turn(P) :- logged(S, suggest(P, _), _), said(S, _, passes), not logged(S + 1, _, _)."
    pairs = [pair for played in games(KRIPKE, rule) for pair in pairwise(events(played))]
    assert {(one.replies[0].kind, one.player == later.player) for one, later in pairs} == {
        ("passes", True),
        ("shows", False),
    }


def test_whoever_names_the_rope_is_out(games):
    rule = "losing(suggest(P, Cards)) :- asked(suggest(P, Cards)), names(Cards, rope)."
    put_out = 0
    for played in games(KRIPKE, rule, count=10):
        made = events(played, Suggestion | Accusation)
        for at, move in enumerate(made):
            if isinstance(move, Suggestion) and "Rope" in move.cards:
                assert move.player not in [*(later.player for later in made[at + 1 :]), *winners(played)]
                put_out += 1
    assert put_out > 5


def test_a_house_rule_makes_a_move_win(games):
    rule = "winning(suggest(P, Cards)) :- answer(suggest(P, Cards), nobody)."
    for played in games(KRIPKE, rule, count=5):
        *earlier, last = moves(played, Suggestion | Accusation)
        assert all(move.replies[0].kind == "shows" for move in earlier)
        assert winners(played) == [last.player]


def test_without_the_win_on_knowing_only_the_mover_accuses(games):
    def wins_out_of_turn(played):
        first, last = (move.player for move in moves(played, Suggestion | Accusation)[-2:])
        return played.host.players.index(last) == (played.host.players.index(first) + 2) % 3

    assert any(map(wins_out_of_turn, games(KRIPKE, count=30)))
    assert not any(map(wins_out_of_turn, games(KRIPKE, edit=("kripke.lp", '#include "knowing.lp".', ""), count=30)))


def test_the_score_decides_who_has_won(games):
    [played] = games(KRIPKE, "final_score(P, Seat / 2) :- seat(P, Seat).")
    assert column(played, "won") == [False, True, True]
    assert "Bob and Cat win," in played.story()


def test_the_limit_on_rounds(games):
    [played] = games(KRIPKE, edit=("turns.lp", "round_limit(100)", "round_limit(1)"), seats=["random:accuse=false"] * 3)
    assert column(played, "suggestions") == [1, 1, 1]


@pytest.mark.parametrize("game", SEATS)
def test_whoever_sees_the_envelope_at_the_start_wins(games, game):
    for played in games(game, "sees_at_start(bob, holds(envelope, C)) :- holds(envelope, C).", count=3):
        assert column(played, "won") == [False, True, False]
        assert "envelope has" in played.log(1)
        assert "envelope has" not in played.log(0)


def test_a_player_who_may_not_look_at_their_hand(games):
    [played] = games(KRIPKE, edit=("sight.lp", "at_table(Player)),", "at_table(Player)), Player != bob,"))
    assert (played.view(0).hand, played.view(1).hand) == (hands(played)["Ann"], ())
    assert "my cards" not in played.log(1)


def test_an_eavesdropper_hears_only_in_the_deals_that_the_rules_say(games):
    seen = set()
    for played in games(KRIPKE, "heard(cat, Move, A, A) :- answer(Move, A), holds(cat, rope).", count=22):
        shown = [move.replies[0] for move in played.view(2).events if isinstance(move, Suggestion)][::3]
        seen |= {("Rope" in hands(played)["Cat"], bool(reply.card)) for reply in shown if reply.kind == "shows"}
    assert seen == {(True, True), (False, False)}


def test_ranks_follow_the_rules(games):
    [usual] = games(GENERALIZED)
    [backwards] = games(GENERALIZED, edit=("guessing.lp", "Players + 1 - Nth", "Nth"))
    assert column(backwards, "rank") == [4 - rank for rank in column(usual, "rank")]


def test_legal_questions_follow_the_rules(games):
    class Silent(Forcing):
        def move(self, view):
            return super().move(view) if view.history or view.refused else view.ask("Bob", [])

    seats = [Silent, "forcing", "forcing"]
    assert games(GENERALIZED, seats=seats)[0].view(0).history[0].cards
    [played] = games(GENERALIZED, edit=("guessing.lp", "not names(Cards, _)", "#false"), seats=seats)
    assert played.view(0).history[0][:3] == ("Ann", "Bob", ())


def test_a_public_guess_tells_the_others(games):
    [played] = games(GENERALIZED, "heard(accuse(P, C), A, A) :- answer(accuse(P, C), A).")
    assert [type(event) for event in read_log(played.log(None)).events()[-6:]].count(Accusation) == 3
    last = played.view(column(played, "rank").index(3))
    assert [type(event) for event in last.history[-4:]] == [Guessed, Left] * 2


def test_a_guessers_hand_may_stay_hidden(games):
    [played] = games(GENERALIZED, edit=("guessing.lp", "hand_is_shown(Player) :-", "hand_is_shown(Player) :- #false,"))
    assert " has " not in played.log(None)


def test_a_question_may_lose_generalized_clue(games):
    [played] = games(GENERALIZED, "losing(ask(ann, P, L)) :- asked(ask(ann, P, L)).")
    assert (column(played, "turns")[0], column(played, "rank")[0]) == (1, 3)
    assert "# Ann is out." in played.log(None)


def test_an_edit_that_changes_nothing_meets_the_same_games(games):
    usual, edited = (games(KRIPKE, rule, count=3) for rule in ("", "roped(P) :- holds(P, rope), player(P)."))
    assert [played.story() for played in usual] == [played.story() for played in edited]


def test_the_reader_takes_the_order_of_answers_from_the_rules(tmp_path):
    replies = shutil.copytree(ROOT / "asp", tmp_path / "asp") / "clue" / "replies.lp"
    replies.write_text(replies.read_text().replace("(To - From +", "(From - To +"))
    text = "game: clue\nplayers: Ann, Bob, Cat\nAnn suggests Plum, Rope, Hall: Cat passes, Bob shows"
    assert pyreason.loads(text, asp=tmp_path / "asp").sheet().consistent
    with pytest.raises(pyreason.LogError, match="Cat is not asked once Bob has shown"):
        pyreason.loads(text)


@pytest.mark.parametrize("name", [name for name, home in GAMES.items() if ".clue." in home])
def test_a_copy_without_the_added_files_plays_the_same_games(name, tmp_path):
    asp = shutil.copytree(ROOT / "asp", tmp_path / "asp")
    for added in game_class(name).added_files:
        (asp / added).unlink()
        for file in (asp / "clue").glob("*.lp"):
            file.write_text(file.read_text().replace(f'#include "{added.partition("/")[2]}".', ""))
    seats = SEATS.get(name, SEATS[KRIPKE])
    setup = SETUPS.get(name, "suspects: Plum, Green\nweapons: Rope, Pipe\nrooms: Hall, Study, Attic, Shed, Barn\n")
    old, new = (match_of(name, seats, setup=setup, options=RuleOptions(asp=each)) for each in (asp, None))
    assert not old.host.referee.reads_log
    assert old.play(1).story() == new.play(1).story()


@pytest.mark.parametrize("file", sorted((ROOT / "asp" / "clue").glob("*.lp")), ids=lambda file: file.name)
def test_each_file_ends_in_show_and_runs_in_plain_clingo(file):
    assert file.read_text().splitlines()[-1].startswith("#show")
    control = clingo.Control(["--warn=none"])
    control.load(str(file))
    control.ground([("base", [])])
    assert control.solve().satisfiable
