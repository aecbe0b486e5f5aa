"""An edit to the rule files reaches advice, the arena and solo alike."""

import re
import shutil
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

import pyreason
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.games.matches import match_of
from pyreason.games.planet_x.catalogue import Clock
from pyreason.games.planet_x.events import Survey, Target, Theory
from pyreason.games.rule_files import RuleOptions
from tests.games.planet_x.sky import catalogue, events_in, sky_in

NO_REPEATS = """
forbidden(survey(Look, First, Last), "that object was surveyed last") :-
    offered(survey(Look, First, Last)), last_action(Step), logged(Step, survey(Look, _, _), _).
"""
NO_ASTEROID_THEORIES = 'forbidden(theory(Sector, asteroid), "too easy") :- sector(Sector).'
SEATS = ["random", "publisher", "watchful:depth=1"]


@pytest.fixture
def house(tmp_path):
    def write(text):
        (tmp_path / "house.lp").write_text(text)
        return RuleOptions((tmp_path / "house.lp",))

    return write


@pytest.fixture
def edited(tmp_path):
    def edit(file, old, new):
        path = shutil.copytree(shipped("asp"), tmp_path / "asp") / "planet_x" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        return RuleOptions(asp=tmp_path / "asp")

    return edit


@pytest.fixture
def solo(cli, tmp_path):
    def play(options, *lines):
        given = ("--asp", options.asp) if options.asp else ("--rules", *options.rules)
        run = cli("solo", tmp_path / "game.json", "--code", 1, "--level", "easy", *given, stdin="\n".join(lines))
        assert run.status == 0, run.err
        return run.out

    return play


def played(options, seats=SEATS):
    return match_of("planet-x", seats, seed=4, options=options).play(1)


def advice(options, *lines):
    position = pyreason.loads("\n".join(("game: planet-x", *lines)), rules=options.rules, asp=options.asp)
    return position.advise(top=60).to_dict()


def test_moves_that_are_looked_up_are_those_of_the_whole_rules():
    game = played(RuleOptions(), ["random"])
    host, steps = game.host, game.state.history
    assert not host.referee.legal.reads_log
    for count in range(6, len(steps), 9):
        whole = host.game.setup.ground([*host.facts, *host.logged(steps[:count]), ("to_move", "ann")])
        legal = {move for (move,) in whole.facts("may_make", 1)}
        state = type(game.state)(host.referee, 0, Random(0), history=steps[:count])
        assert set(state.offer("ann", "move").moves) == legal
        clock = Clock(
            *whole.facts("now", 1)[0], *whole.facts("targets_made", 1)[0], "just_researched" in whole.literals
        )
        assert catalogue("standard").forecast(clock).tolist() == catalogue("standard").among(legal).tolist()


@pytest.mark.slow
def test_a_rule_that_reads_the_log_forbids_moves(house, solo):
    options = house(NO_REPEATS)

    def repeats(table):
        moves = [
            [each for each in events_in(table) if getattr(each, "player", "") == who] for who in table.host.players
        ]
        moves = [[each for each in own if not isinstance(each, Theory)] for own in moves]
        pairs = [pair for own in moves for pair in pairwise(own)]
        return sum(isinstance(a, Survey) and isinstance(b, Survey) and a.object == b.object for a, b in pairs)

    seats = ["adviser:depth=1:research=false", "publisher", "random"]
    assert repeats(played(RuleOptions(), seats)) > 0 == repeats(played(options, seats))
    assert not any(each["move"].startswith("survey empty") for each in advice(options, "survey empty 1-6")["moves"])
    assert "Refused: that object was surveyed last" in solo(options, "survey empty 1-6", "pass", "survey empty 4-9")


@pytest.mark.parametrize(("cost", "comes_first"), [(1, True), (50, False)])
def test_an_added_move_is_ranked_by_what_it_tells_for_its_cost(house, solo, cost, comes_first):
    options = house(f"""
        move(probe).
        cost(probe, {cost}).
        answer(probe, Sector) :- asked(probe), holds(Sector, planet_x).
    """)
    assert (advice(options)["moves"][0]["move"] == "probe") == comes_first
    if comes_first:
        assert re.search(r"(?s)probe.*> probe\n  probe: \d+\n.*time 1> quit", solo(options, "hint", "probe", "quit"))
        game = played(options, ["adviser:depth=1"])
        assert f"\nprobe: {sky_in(game).index('planet x') + 1}\n" in game.log(0)
        assert pyreason.loads(game.log(0), rules=options.rules).turn().to_dict()["over"]
        assert advice(options, "probe: 4")["time"] == 1


@pytest.mark.slow
def test_a_rule_about_a_late_time(house):
    options = house("forbidden(locate(S, A, B)) :- offered(locate(S, A, B)), now(Time), Time < 80.")
    assert played(options, ["publisher"]).rows()[0]["located_at"] >= 80


def test_a_rule_forbids_theories(house, solo):
    options = house(NO_ASTEROID_THEORIES)

    def objects(table):
        return {event.object for event in events_in(table) if isinstance(event, Theory)}

    assert "asteroid" in objects(played(RuleOptions())) - objects(played(options))
    known = ("target 1: asteroid", "target 5: comet")
    assert [each["move"] for each in advice(options, *known)["theories"]] == ["theory 5 comet"]
    assert "Refused: too easy" in solo(options, "survey empty 1-6", "theory 3 asteroid")


@pytest.mark.parametrize(
    ("old", "new", "time"),
    [
        ("survey_cost(4..6, 3)", "survey_cost(4..6, 2)", 2),
        ("cost(Move, Cost).\n", "cost(Move, Price), Cost = Price - 1.\n", 2),
        ("survey_cost(4..6, 3).", "", 1),
    ],
)
def test_the_time_is_the_rules(edited, solo, old, new, time):
    options = edited("time.lp", old, new)
    assert advice(options, "survey empty 1-6")["time"] == time
    assert f"time {time}> quit" in solo(options, "survey empty 1-6", "quit")
    game = played(options, ["publisher"])
    *before, _ = (line for line in game.log(0).partition("locate")[0].split("\n") if not line.startswith("game"))
    assert advice(options, *before)["time"] == game.rows()[0]["located_at"]


def test_a_planet_x_that_scans_can_see(edited, solo):
    options = edited("map.lp", "looks_like(planet_x, empty)", "looks_like(planet_x, planet_x)")
    assert any(each["move"].startswith("survey Planet X") for each in advice(options)["moves"])
    game = played(options, ["random"] * 2)
    targets = [each for each in events_in(game) if isinstance(each, Target)]
    assert targets
    assert all(each.object == sky_in(game)[each.sector - 1] for each in targets)
    assert "  survey Planet X 1-6: " in solo(options, "survey planet x 1-6")


class Stubborn(pyreason.Strategy):
    def move(self, view):
        return "survey empty 1-6"


def test_one_of_several_answers_is_drawn(house, edited):
    still = replace(
        edited("moves.lp", "Time \\ Size + 1", "1"), constants=(("last_time", "40"),)
    )  # the sky does not turn
    failing = house("answer(survey(Look, First, Last), 0) :- wanted(survey(Look, First, Last)).").rules

    def counts(options):
        return {each.count for each in events_in(played(options, [Stubborn])) if isinstance(each, Survey)}

    (true,) = counts(still)
    assert true > 0
    assert counts(replace(still, rules=failing)) == {0, true}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (
            "forbidden(Move) :- offered(Move), logged(_, (survey(_, _, _); target(_); research(_)), _).",
            "no move to make",
        ),
        ("forbidden(target(S)) :- offered(target(S)), holds(S, comet), to_move(_).", "depend on the world"),
        ("answer(target(S), empty) :- wanted(target(S)), logged(_, research(_), _).", "depend on the log"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(house, rule, cause):
    with pytest.raises(LogError, match=cause):
        played(house(rule), ["random"])


def test_the_sky_is_named_from_its_first_sector():
    assert advice(RuleOptions(), "target 1", "locate 4 between comet and comet")["sky"] == [10, 11, 12, 1, 2, 3]
