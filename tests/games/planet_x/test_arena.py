"""The maker of games, the procedure at the table, and the strategies."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import pyreason
from pyreason.errors import LogError
from pyreason.games.matches import match_of
from pyreason.games.planet_x import mix
from pyreason.games.planet_x.catalogue import Catalogue
from pyreason.games.planet_x.events import Conference, Locate, Target, Theory
from pyreason.games.planet_x.host import PlanetHost
from pyreason.games.planet_x.maker import make_puzzle, starting_facts
from pyreason.games.reading import read_log
from tests.games.planet_x.sky import catalogue, events_in, game_of, is_true, log_of, maps_of, sky_in

HOST = PlanetHost(log_of("players: Ann, Bob").game, ("Ann", "Bob"))


@pytest.mark.parametrize(("board", "games"), [("standard", 12), ("expert", 2)])
def test_every_game_can_be_solved(board, games):
    for seed in range(games):
        puzzle = make_puzzle(catalogue(board), Random(seed))
        sky, titles = puzzle.objects, {frozenset(mix.title_of(clue)) for clue in puzzle.topics.values()}
        assert len(titles) == 6
        assert all(is_true(clue, sky) for clue in (*puzzle.topics.values(), *puzzle.conferences.values()))
        facts = starting_facts(catalogue(board), puzzle, "Ann")[:12]
        assert len(set(facts)) == 12
        assert all(sky[sector - 1] != name for sector, name in facts)
        seen = [Target("me", sector, name.replace("planet x", "empty")) for sector, name in enumerate(sky, 1)]
        log = log_of(board=board).add_events([*seen, *(Conference(*pair) for pair in puzzle.conferences.items())])
        assert maps_of(log.knowledge.columns(10)) == [sky]


@pytest.mark.parametrize("seats", ["random", "random,random"])
@pytest.mark.parametrize("seat", [None, 0])
def test_a_game_set_up_from_a_solitary_log_reads_back(tmp_path, seats, seat):
    (tmp_path / "alone.log").write_text("game: planet-x\nboard: standard\nme: Zoe\nsurvey comets 2-7: 1\n")
    text = match_of("planet-x", seats, setup=tmp_path / "alone.log").play(1).log(seat)
    assert pyreason.loads(text).sheet().to_dict()["consistent"]


def test_topics_come_in_the_publishers_mix():
    clues = [clue for seed in range(120) for clue in make_puzzle(catalogue("standard"), Random(seed)).topics.values()]
    kinds = Counter(map(mix.kind_of, clues))
    pairs, singles = kinds["no"] + kinds["some"] + kinds["every"], kinds["band or run"] + kinds["own kind or empty"]
    assert [kinds[kind] / pairs for kind in ("no", "some", "every")] == pytest.approx([0.40, 0.39, 0.20], abs=0.06)
    assert kinds["band or run"] / singles == pytest.approx(0.75, abs=0.08)


def test_a_seed_makes_the_same_game_in_any_order_of_the_table():
    usual, game = catalogue("standard"), game_of("standard")
    shuffled = Catalogue(game.setup, game.board)
    shuffled.all_maps = usual.all_maps.take(np.random.default_rng(0).permutation(usual.all_maps.size))
    first, second = (make_puzzle(each, Random(5)) for each in (usual, shuffled))
    assert (first.objects, first.topics, first.conferences) == (second.objects, second.topics, second.conferences)


class Script:
    """A game on a known map, with Ann in seat 0 and Bob in seat 1."""

    host = HOST

    def __init__(self):
        puzzle = make_puzzle(catalogue("standard"), Random(1))
        self.state = HOST.begin(puzzle, (Random(0), Random(0)))
        sky = puzzle.objects
        self.comet, x = sky.index("comet") + 1, sky.index("planet x")
        self.right = Locate("Ann", x + 1, sky[x - 1], sky[(x + 1) % 12])

    def play(self, *lines):
        """An empty line passes. Gives (seat, decision), with the theories allowed and the steps behind, if any."""
        for line in lines:
            self.state.apply(HOST.move_of(line or "pass", self.state.advance()))
            while (decision := self.state.advance()) and decision.word == "review":
                self.state.apply(next(iter(decision.moves)))
        if decision := self.state.advance():
            own = (
                n for name in ("room", "chance_left") for who, n in decision.summary[name, 2] if who == decision.player
            )
            return decision.seat, decision.word, *own
        return None

    @property
    def times(self):
        return [time for _, time in sorted(self.state.standing["time", 2])]


def test_a_whole_game_by_the_book():
    game = Script()
    comet, wrong = game.comet, "Bob theorizes 1 comet"
    assert game.play("Ann surveys empty 1-4", "Bob surveys empty 1-6") == (0, "theory", 1)  # both at 3
    assert game.play(f"Ann theorizes {comet} comet", wrong) == (0, "move")  # she arrived first
    assert events_in(game, 0)[-1] == Theory("Bob", 1)
    assert game.play("Ann targets 4", "Bob surveys empty 4-9") == (1, "theory", 1)  # 7 and 6
    assert game.play(f"Bob theorizes {comet} comet", "", "Bob surveys comets 7-11") == (0, "move")
    assert game.play("Ann surveys empty 8-1", "", "") == (0, "move")  # the phase at 9 reviews that at 3
    assert game.times == [10, 10]  # his wrong theory cost him 1, and so he arrived last
    assert isinstance(events_in(game, None)[-1], Conference)
    assert game.play("Ann researches A", "Bob surveys empty 11-2") == (0, "move")
    game.play(game.right)
    assert game.play() == (1, "last_chance", 1, 3)
    assert events_in(game, 1)[-1] == Locate("Ann", right=True)
    game.play(replace(game.right, player="Bob"))
    assert game.play() is None
    earned = {(player, kind): points for player, kind, points in game.state.true(("earned", 3))}
    assert [[earned[who, kind] for kind in ("theories", "firsts", "locate")] for who in HOST.seats] == [
        [3, 1, 10],
        [3, 0, 6],
    ]
    assert game.state.result() == ({"ann": 14, "bob": 9}, ["ann"])
    assert HOST.rows(game.state)[0]["located_at"] == 11


def test_reviews_go_by_sector_and_a_right_theory_turns_up_the_others():
    game = Script()
    comet = game.comet
    assert comet > 1
    game.play("Ann surveys empty 1-4", "Bob surveys empty 1-4", f"Ann theorizes {comet} comet", "Bob theorizes 1 comet")
    game.play("Ann surveys empty 4-9", "Bob surveys empty 4-9", "", f"Bob theorizes {comet} gas cloud")
    game.play("Ann surveys empty 7-12", "Bob surveys empty 7-12", "", "")
    reviews = [event for event in events_in(game, None) if isinstance(event, Theory) and event.right is not None]
    assert reviews == [
        Theory("Bob", 1, "comet", False),
        Theory("Ann", comet, "comet", True),
        Theory("Bob", comet, "gas cloud", False),
    ]
    assert game.times == [9, 11]


def test_players_who_tie_on_every_count_share_the_win():
    game = Script()
    game.play(game.right)
    game.play(replace(game.right, player="Bob"))  # five behind, for 10 points
    assert [(row["score"], row["won"]) for row in HOST.rows(game.state)] == [(10, True), (10, True)]


@pytest.mark.parametrize(
    ("before", "line", "reason"),
    [
        ([], "Ann surveys asteroids 2-7", "only sectors 1 to 6 are visible"),
        ([], "Ann surveys asteroids 5-2", "clockwise, in sight"),
        ([], "Ann surveys comets 2-4", "begins and ends in 2, 3, 5, 7 or 11"),
        ([], "Ann targets 7", "only sectors 1 to 6"),
        ([], "Ann targets", 'such as .* "target 4"'),
        ([], "Ann targets 3: comet", "without an answer"),
        ([], "Ann locates", "locate 5 between asteroid and comet"),
        ([], "Bob targets 3", "Ann's turn"),
        ([], "Ann theorizes 3 comet", "this turn needs"),
        (["Ann researches A", "Bob targets 1"], "Ann researches B", "twice running"),
        (["Ann targets 1", "Bob targets 1"], "Ann targets 5", "theory phase"),
        (["Ann targets 1", "Bob targets 1"], "Ann theorizes 5", "name a sector and an object"),
        (
            ["Ann targets 1", "Bob targets 1", "", "", "Ann targets 5", "Bob targets 5", "", ""],
            "Ann targets 9",
            "no targets",
        ),
        (
            ["Ann targets 1", "Bob targets 1", "Ann theorizes 5 comet", "", "Ann targets 5", "Bob targets 5"],
            "Ann theorizes 5 comet",
            "placed before",
        ),
        (
            ["Ann targets 1", "Bob targets 1", "Ann theorizes 5 dwarf planet", "", "Ann targets 5", "Bob targets 5"],
            "Ann theorizes 6 dwarf planet",
            "no theory token",
        ),
    ],
)
def test_an_illegal_move_is_refused_and_costs_nothing(before, line, reason):
    game = Script()
    state = game.play(*before), game.times, events_in(game)
    with pytest.raises(LogError, match=reason):
        game.play(line)
    assert (game.play(), game.times, events_in(game)) == state


@pytest.mark.slow
def test_four_seats_keep_logs_that_fit_the_map_and_hide_the_rest():
    match = match_of("planet-x", ["random", "publisher", "adviser:depth=1", "watchful:depth=1"], seed=3)
    played = match.play(1)
    assert played.rows() == match.play(1).rows()
    assert sum(row["won"] for row in played.rows()) >= sum(row["located_first"] for row in played.rows()) == 1
    for seat in (0, 3, None):
        log = read_log(played.log(seat))
        assert sky_in(played) in maps_of(log.knowledge.columns(10**4))
        for event in log.events():
            if getattr(event, "player", log.game.me) != log.game.me and not isinstance(event, Theory | Locate):
                assert log.game.write_answer(event) == ""
    assert read_log(played.story()).knowledge.worlds >= 1


class Theorist(pyreason.Strategy):
    def move(self, view):
        return view.legal("survey")[0]

    def theories(self, view, count):
        return [f"theory {sector} {name}" for sector, name in sorted(view.placeable)[:1] if self.late(view)]

    def late(self, view):
        return isinstance(view.events[-1], Locate)


def test_a_strategy_without_a_last_chance_is_asked_for_theories():
    events = events_in(match_of("planet-x", ["publisher", Theorist], seed=1).play(1))
    found = next(place for place, event in enumerate(events) if isinstance(event, Locate))
    assert events[found + 1] == replace(events[found + 1], player="Bob", right=None)


class Wordy(pyreason.Strategy):
    def move(self, view):
        return "locate 4 between comet and comet" if view.turn.time else "target 12"


def test_a_users_strategy_is_told_why_it_is_refused():
    with pytest.raises(LogError, match=r"Ann's strategy.*target 12.*only sectors 1 to 6"):
        pyreason.simulate("planet-x", [Wordy], games=1, workers=1)


@pytest.mark.parametrize(
    ("seats", "setup", "cause"),
    [
        (["random"] * 5, None, "1 to 4 seats"),
        (["random"], "starting facts: 5\n", "0, 4, 8 or 12"),
        (["adviser:depth=9"], None, "depth"),
        (["publisher:noise=-1"], None, "0 or more"),
    ],
)
def test_bad_matches(seats, setup, cause):
    with pytest.raises(LogError, match=cause):
        pyreason.simulate("planet-x", seats, games=1, setup=setup, workers=1)


@pytest.mark.slow
def test_the_adviser_beats_the_publishers_method():
    rows = pyreason.simulate("planet-x", ["watchful:depth=1", "publisher"], games=100, seed=9, rotate=True, workers=1)
    assert rows[rows.entrant == 1].won.mean() > 0.6


class Eager(Theorist):
    def theories(self, view, count):
        return ["theory 2 comet", "theory 3 comet"]


def test_more_theories_than_the_rules_allow_are_refused():
    with pytest.raises(LogError, match="places 2 theories, where the rules allow 1"):
        pyreason.simulate("planet-x", [Eager], games=1, workers=1)


def test_a_rule_file_plays_and_places_only_the_theories_that_it_prefers(tmp_path):
    (tmp_path / "mine.lp").write_text("""
        prefer(survey(Look, First, Last), 1) :- legal(survey(Look, First, Last)).
        prefer(place(Sector, Object), 1) :- legal(place(Sector, Object)), certain(Sector, Object).
    """)
    played = match_of("planet-x", [str(tmp_path / "mine.lp")], setup="starting facts: 12\nconst last_time: 30\n").play(
        1
    )
    (row,) = played.rows()
    assert row["right_theories"] > 0 == row["wrong_theories"] + row["research"] + row["wrong_locates"]


def test_a_seat_plays_by_the_odds_that_it_believes(tmp_path):
    (tmp_path / "hunch.lp").write_text("weight(hunch, 100000, 1) :- holds(6, planet_x).")
    seats = ["adviser:depth=1", f"adviser:depth=1:believes={tmp_path / 'hunch.lp'}"]
    stories = [match_of("planet-x", [seat], setup="const last_time: 9\n").play(1).story() for seat in seats]
    assert stories[0] != stories[1]
