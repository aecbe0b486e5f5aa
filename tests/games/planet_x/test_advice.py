"""`advise`: legal moves only, sure theories that are right, and the time read from the log."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyreason
from benchmarks.adviser_strength import SUBJECTS, fitted
from pyreason.advice import generic
from pyreason.advice.base import Request
from pyreason.analysis.sheet import sheet_of
from pyreason.games.planet_x import strategies
from pyreason.games.planet_x.events import Action, Locate, Research, Survey, Target, Theory
from pyreason.games.planet_x.host import PlanetHost
from pyreason.games.planet_x.hunches import Hunches
from pyreason.games.planet_x.maker import make_puzzle
from pyreason.games.planet_x.sheet import safe_theories
from pyreason.games.planet_x.track import TimeTrack
from tests.games.planet_x.sky import catalogue, log_of

TABLE = ("players: Ann, Bob", "me: Ann")


def advice_on(*lines, top=5, **options):
    return generic.advice_on(sheet_of(log_of(*lines, **options)), Request(top=top)).to_dict()


def time_of(events, size):
    def cost(event):
        if isinstance(event, Survey):
            return 4 - min((event.last - event.first) % size // 3, 2)
        return (
            int(event.right is False) if isinstance(event, Theory) else {Target: 4, Research: 1, Locate: 5}[type(event)]
        )

    return sum(map(cost, events))


def is_legal(move, events, size):
    """The printed rules, stated apart from the rule files."""
    mine = [event for event in events if isinstance(event, Action | Theory) and event.player == "Ann"]
    actions, time = [event for event in mine if isinstance(event, Action)], time_of(mine, size)
    sky = [(time + step) % size + 1 for step in range(size // 2)]
    if isinstance(move, Survey):
        ends = {move.first, move.last}
        in_sight = ends <= set(sky) and sky.index(move.first) <= sky.index(move.last)
        return in_sight and (move.object != "comet" or ends <= {2, 3, 5, 7, 11, 13, 17})
    if isinstance(move, Target):
        return move.sector in sky and sum(isinstance(action, Target) for action in actions) < 2
    return isinstance(move, Locate) or not (actions and isinstance(actions[-1], Research))


def check_a_game(board, seed, every):
    luck, empty = Random(seed), log_of(*TABLE, board=board)
    puzzle = make_puzzle(catalogue(board), luck)
    host = PlanetHost(empty.game, ("Ann", "Bob"))
    state, players = host.begin(puzzle, (luck, luck), (4, 4)), (strategies.RandomScanner(), strategies.Advised(depth=1))
    views = [host.view(seat) for seat in state.seats]
    view, size, checked = views[0], len(puzzle.objects), 0
    while decision := state.advance():
        if decision.seat == 0 and decision.word == "move" and (not checked or luck.random() < every):
            log = empty.add_events(view.events)
            advice = generic.advice_on(sheet_of(log), Request(top=6)).to_dict()
            assert (advice["time"], log.knowledge.worlds) == (view.turn.time, view.maps.size)
            assert advice["moves"]
            for each in advice["moves"]:
                assert is_legal(log.game.read(each["move"]), view.events, size), each
            assert all(is_legal(move, view.events, size) for move in view.legal())
            for each in advice["theories"]:
                theory = log.game.read(each["move"])
                assert not each["sure"] or puzzle.objects[theory.sector - 1] == theory.object
            checked += 1
        state.apply(host.choose(players[decision.seat], views[decision.seat], decision))
    assert checked
    assert host.rows(state)[0]["wrong_theories"] == 0  # it placed only what it was sure of


@pytest.mark.slow
@settings(max_examples=4)
@given(st.integers(0, 10**6))
def test_advice_is_legal_and_sure_theories_are_right(seed):
    check_a_game("standard", seed, every=0.6)


@pytest.mark.slow
@pytest.mark.parametrize(("board", "games"), [("standard", 20), ("expert", 4)])
def test_advice_is_legal_at_every_turn(board, games):
    for seed in range(games):
        check_a_game(board, seed, every=1)


def test_the_time_is_my_costs_and_wrong_theories():
    mine = (
        "survey comets 2-3",
        "survey empty 12-4: 1",
        "target 4",
        "locate 4 between comet and comet: wrong",
        "research A",
    )
    others = ("theory 9 asteroid", "theory 9 asteroid: wrong", "Bob theorizes 2 comet: wrong", "Bob targets 3")
    advice = advice_on(*TABLE, *mine, *others, top=30)
    assert (advice["time"], advice["sky"]) == (4 + 3 + 4 + 5 + 1 + 1, [7, 8, 9, 10, 11, 12])
    assert not any(each["move"].startswith("research") for each in advice["moves"])
    assert "Conference X1 was due at time 10" in advice["notes"][1]


def test_two_targets_a_game():
    def targets(*lines):
        return [each for each in advice_on(*lines, top=60)["moves"] if each["move"].startswith("target")]

    known = ("survey asteroids 1-6: 0", "survey gas clouds 1-6: 2", "survey comets 2-5: 1", "target 1: empty")
    assert targets(*known)
    assert not targets(*known, "target 7")


def test_a_known_secret_is_the_only_move():
    advice = advice_on("sector 4 is planet x", "target 3: comet", "target 5: gas cloud")
    assert [each["move"] for each in advice["moves"]] == ["locate 4 between comet and gas cloud"]
    assert [(each["p_win"], each["p_lose"]) for each in (*advice["moves"], *advice_on(top=1)["moves"])] == [
        (1, 0),
        (0, 0),
    ]


def test_research_is_valued_by_its_title():
    known = ("survey asteroids 1-2: 2", "survey asteroids 9-10: 2", "topic A: asteroids", "topic B: comets, gas clouds")
    scores = {each["move"]: each["score"] for each in advice_on(*known, top=30)["moves"]}
    assert scores["research B"] < scores.get("research A", 99)  # the asteroids are all found


def test_a_last_chance():
    known = (*TABLE, "target 3: comet", "Bob researches A", "Bob locates: right")
    advice = advice_on(*known)
    assert advice["notes"][0].startswith("This is your last chance, 2 behind. Do not locate")
    assert [each["move"] for each in advice["theories"]] == ["theory 3 comet"]
    sure = advice_on(*known, "sector 4 is planet x", "sector 5 is empty")
    assert (sure["moves"][0]["move"], sure["theories"]) == ("locate 4 between comet and empty", [])


def test_a_face_down_theory_moves_the_odds_and_proves_nothing():
    log = log_of(*TABLE, "Bob surveys comets 2-3", "Bob theorizes 3")
    belief = Hunches(catalogue("standard"), "Ann", log.events(), log.knowledge.columns(10**6))
    plain, watchful = (
        maps.odds(catalogue("standard").holding([(3, "comet")], maps))[0] for maps in (belief.fitting, belief.likely)
    )
    assert plain + 0.2 < watchful < 1


def test_a_house_rule_forbids_moves(tmp_path):
    rule = tmp_path / "house.lp"
    rule.write_text("forbidden(Move) :- offered(Move), Move = survey(_, _, _), logged(_, target(_), _).")
    moves = pyreason.loads("game: planet-x\ntarget 1: empty", rules=[rule]).advise(top=20).to_dict()["moves"]
    assert {each["move"].split()[0] for each in moves} == {"research", "target", "locate"}


def test_refusals(cli):
    assert "--roll does not apply" in cli("advise", "-", "--roll", 2, stdin="game: planet-x").err
    spectator = cli("advise", "-", stdin="game: planet-x\nplayers: Ann, Bob")
    assert (spectator.status, '"me: Ann"' in spectator.err) == (2, True)


def test_a_lost_token_is_not_advised_again():
    lines = (*TABLE, "theory 1 dwarf planet", "target 4: dwarf planet", "theory 1 dwarf planet: wrong")
    assert "theory 4 dwarf planet" not in str(advice_on(*lines))
    assert not safe_theories(sheet_of(log_of(*lines)))
    others = [line.replace("theory", "Bob theorizes") for line in lines]
    assert [each["move"] for each in advice_on(*others)["theories"]] == ["theory 4 dwarf planet"]


@pytest.mark.slow
def test_two_theories_do_not_share_the_last_token():
    lines = ("theory 2 comet: wrong", "target 3: comet", "target 5: comet", "survey asteroids 6-9: 4")
    placed = [each["move"].split()[-1] for each in advice_on(*lines, board="expert")["theories"]]
    assert placed.count("comet") == 1


@pytest.mark.parametrize(
    ("lines", "track"),
    [
        ([], ("Ann", {"Ann": 0, "Bob": 0}, [1, 2, 3, 4, 5, 6], None, {})),
        (["target 1", "Bob researches A", "Bob surveys empty 2-5"], ("Ann", {"Ann": 4, "Bob": 4}, [5, 6, 7, 8, 9, 10])),
        (["Bob targets 1", "target 1"], ("Bob", {"Ann": 4, "Bob": 4})),
        (["Bob targets 1", "target 1", "Bob theorizes 2 comet: wrong"], ("Ann", {"Ann": 4, "Bob": 5})),
        (["research A", "Bob locates: right"], (None, {"Ann": 1, "Bob": 5}, [], "Bob", {"Ann": 4})),
    ],
)
def test_the_time_track_of_a_log(lines, track):
    found = TimeTrack.of(log_of(*TABLE, *lines))
    assert (found.mover, found.times, found.sky, found.finder, found.behind)[: len(track)] == track


def test_the_sheet_shows_the_time_track(cli):
    run = cli("sheet", "-", stdin="\n".join(("game: planet-x", *TABLE, "target 1", "Bob researches A")))
    assert "Bob to move: time 1, sky 2 to 7. Times: Ann 4, Bob 1." in run.out


@pytest.mark.slow
def test_the_fit_repeats_and_learns_that_doubt_takes_time():
    brief = SUBJECTS["standard"]._replace(settings=(4,), rounds=(2, 2))
    weights = fitted(brief, seed=1)
    assert weights.tolist() == fitted(brief, seed=1).tolist()
    assert [1, 6, 2.5, 1, 12, 1] @ weights @ [1, 1, 1, 1, 1] > 5
