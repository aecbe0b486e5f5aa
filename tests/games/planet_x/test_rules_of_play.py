"""The rule files decide the whole game: for each part of it, an edit changes simulated games."""

import shutil
from itertools import groupby

import pytest

import pyreason
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.games.matches import match_of
from pyreason.games.planet_x.events import Action, Conference, Locate, Research, SectorFact, Survey, Theory, Title
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.rule_files import RuleOptions
from tests.games.planet_x.sky import events_in, sky_in


class Steady(pyreason.Strategy):
    """It takes the first survey and the first theory that it may."""

    def move(self, view):
        return view.legal("survey")[0]

    def theories(self, view, count):
        return [Theory(view.player, *cell) for cell in sorted(view.placeable)[:1]][:count]


SHORT = "game_over :- rearmost(Time), Time >= 12."


@pytest.fixture
def play(tmp_path):
    def play(house="", edit=None, seats=("publisher", "publisher"), setup=None):
        (tmp_path / "house.lp").write_text(house)
        asp = edit and shutil.copytree(shipped("asp"), tmp_path / "asp")
        if edit:
            file, old, new = edit
            text = (asp / "planet_x" / file).read_text()
            assert old in text
            (asp / "planet_x" / file).write_text(text.replace(old, new))
        options = RuleOptions((tmp_path / "house.lp",) if house else (), asp)
        return match_of("planet-x", seats, seed=2, setup=setup, options=options).play(1)

    return play


@pytest.fixture(scope="module")
def usual():
    return match_of("planet-x", ["publisher"] * 2, seed=2).play(1)


def of_kind(kind, events, player=None):
    return [event for event in events if isinstance(event, kind) and (not player or event.player == player)]


def rearmost(table):
    return table.state.standing["rearmost", 1][0][0]


def column(table, key):
    return [row[key] for row in table.rows()]


def test_the_order_of_play(play, usual):
    table = play(SHORT, ("turns.lp", "(Time, Arrival, Seat)", "(Time, Arrival, -Seat)"))
    assert [of_kind(Action, events_in(each))[0].player for each in (usual, table)] == ["Ann", "Bob"]


def test_a_house_rule_overrules_the_track(play):
    table = play(SHORT + "next_turn(bob) :- seat(bob, _), #count { Step : action(Step, bob, _) } < 3.")
    player, run = next(groupby(action.player for action in of_kind(Action, events_in(table))))
    assert (player, len(list(run))) == ("Bob", 3)


def test_a_move_that_is_one_players(play, usual):
    table = play(SHORT + "mover(research(Topic), bob) :- topic(Topic).")
    assert [[bool(count) for count in column(each, "research")] for each in (usual, table)] == [[1, 1], [0, 1]]


def test_what_is_seen_at_the_start(play):
    table = play(
        SHORT + "sees_at_start(bob, holds(Sector, comet)) :- holds(Sector, comet).",
        ("hearing.lp", "player(Player), topic", "seat(Player, 1), topic"),
    )
    comets = [SectorFact(sector, name, True) for sector, name in enumerate(sky_in(table), 1) if name == "comet"]
    assert [of_kind(SectorFact, events_in(table, seat)) for seat in (0, 1)] == [[], comets]
    assert [len(of_kind(Title, events_in(table, seat))) for seat in (0, 1)] == [6, 0]


def test_what_is_heard(play, usual):
    table = play(
        SHORT
        + "heard(survey(L, F, T), Count, Count) :- answer(survey(L, F, T), Count)."
        + "heard(ann, Move, Answer, unseen) :- answer(Move, Answer), Move = survey(_, _, _)."
    )

    def overhears(game, seat, other):
        return {survey.count is not None for survey in of_kind(Survey, events_in(game, seat), other)}

    assert (overhears(usual, 1, "Ann"), overhears(table, 1, "Ann"), overhears(table, 0, "Bob")) == ({0}, {1}, {0})


def test_what_is_concealed(play, usual):
    table = play(edit=("hearing.lp", "concealed(locate(Sector, Before, After)) :-", "%"))
    assert [of_kind(Locate, events_in(each, None))[0].sector is None for each in (usual, table)] == [True, False]


def test_conferences(play, usual):
    table = play(SHORT, ("time.lp", "conference_at(x1, 10)", "conference_at(x1, 0)"))
    assert [isinstance(events_in(each)[6], Conference) for each in (usual, table)] == [False, True]


def test_the_rhythm_of_theories(play):
    table = play(SHORT, ("phases.lp", "(Phase + 1) * Interval, 1)", "(Phase + 1) * Interval * 2, 1)"), [Steady])
    assert len([theory for theory in of_kind(Theory, events_in(table)) if theory.right is None]) == 1


def test_the_tokens(play):
    table = play(
        SHORT, ("tokens.lp", "theory_tokens(Object, Count) :- supply", "theory_tokens(Object, 0) :- supply"), [Steady]
    )
    assert not of_kind(Theory, events_in(table))


def test_last_chances(play, usual):
    table = play(edit=("phases.lp", "Behind > 0", "Behind > 9"))
    assert [sum(step.decision == "last_chance" for step in each.state.history) for each in (usual, table)] == [1, 0]


def test_the_end(play, usual):
    table = play(SHORT)
    assert rearmost(usual) > 15 >= rearmost(table) >= 12
    assert "unseen" not in [verdict for *_, verdict in table.state.true(("placed", 4))]
    assert any(column(table, "won"))


def test_a_game_that_is_given_up_has_no_winner(play):
    table = play(seats=[Steady], setup="const last_time: 7\n")
    assert (rearmost(table) >= 7, column(table, "won")) == (True, [False])


def test_a_winning_move(play):
    table = play("winning(research(Topic)) :- asked(research(Topic)).")
    assert isinstance(of_kind(Action, events_in(table))[-1], Research)
    assert max(column(table, "score")) == 10


def test_a_losing_move(play):
    table = play("losing(research(Topic)) :- asked(research(Topic)), to_move(ann).")
    assert isinstance(of_kind(Action, events_in(table), "Ann")[-1], Research)
    assert column(table, "won") == column(table, "located_first") == [False, True]


def test_advice_keeps_from_moves_that_may_lose(tmp_path):
    (tmp_path / "house.lp").write_text("losing(survey(L, F, T)) :- asked(survey(L, F, T)), holds(F, asteroid).")
    position = pyreason.loads("game: planet-x\ntarget 5: comet", rules=[tmp_path / "house.lp"])
    surveys = [each["move"] for each in position.advise(top=60).to_dict()["moves"] if "survey" in each["move"]]
    assert {move.split()[-1].split("-")[0] for move in surveys} == {"5"}


def test_the_score_and_the_winner(play, usual):
    table = play("final_score(Player, -Sum) :- all_earned(Player, Sum).")
    assert column(table, "score") == [-score for score in column(usual, "score")]
    assert column(table, "won") == column(usual, "won")[::-1] != column(usual, "won")


def test_a_copy_without_the_newer_files(tmp_path, usual):
    asp = shutil.copytree(shipped("asp"), tmp_path / "asp")
    top = asp / PlanetX.rule_file
    for file in PlanetX.added_files:
        (asp / file).unlink()
        top.write_text(top.read_text().replace(f'#include "{file.partition("/")[2]}".', ""))
    assert match_of("planet-x", ["publisher"] * 2, seed=2, options=RuleOptions(asp=asp)).play(1).rows() == usual.rows()


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("heard(Move, Answer, some) :- answer(Move, Answer), Move = survey(_, _, _).", "a whole answer, or none"),
        ("sees_at_start(ann, holds(1, comet)).", r"holds\(1,comet\) at the start"),
    ],
)
def test_rules_of_play_that_cannot_be_followed(play, rule, cause):
    with pytest.raises(LogError, match=cause):
        play(rule, seats=["watchful:depth=1"] * 2)


@pytest.mark.parametrize("rule", ["next_event(lunch) :- seat(_, _).", "review(1, 1) :- placed(_, _, _, _)."])
def test_an_event_with_nothing_to_do_changes_nothing(play, usual, rule):
    assert play(rule).rows() == usual.rows()
