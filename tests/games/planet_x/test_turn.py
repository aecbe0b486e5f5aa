"""`turn` on logs as people keep them, and what each predicate of play does to it, to advice and to the arena."""

import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.games.rule_files import RuleOptions
from pyreason.play.host import Seeds

TABLE = "game: planet-x\nplayers: Ann, Bob\nme: Ann\n"
# Each entry, with the player and the decision that are due after it.
GAME = [
    ("survey asteroids 1-6: 2", "Bob", "move"),
    ("Bob researches D", "Bob", "move"),
    ("Bob surveys comets 2-7", "Ann", "theory"),
    ("theory 1 asteroid", "Bob", "theory"),
    ("Bob theorizes 9", "Ann", "move"),
    ("research A: At least one comet is adjacent to an asteroid.", "Bob", "move"),
    ("Bob targets 8", "Ann", "move"),
    ("survey gas clouds 5-10: 0", "Ann", "theory"),
    ("Bob theorizes 8", "Ann", "move"),  # she passed, and did not write it down
    ("research C: The dwarf planet is not within 3 sectors of a gas cloud.", "Bob", "move"),
    ("Bob surveys asteroids 9-12", "Ann", "move"),
    ("survey empty 9-2: 1", "Bob", "theory"),
    ("theory 10 asteroid", "Ann", "review"),
    ("theory 1 asteroid: right", "Bob", "review"),
    ("Bob theorizes 9 asteroid: right", None, "conference"),
    ("conference X1: Planet X is adjacent to a comet.", "Bob", "move"),
    ("Bob targets 4", "Ann", "move"),
    ("target 4: gas cloud", "Bob", "theory"),
    ("Bob theorizes 8 gas cloud: wrong", "Ann", "theory"),  # two phases were due, and the review ends the first
    ("locate 6 between empty and comet: right", "Bob", "last_chance"),
    ("Bob locates: right", "Ann", "review"),
    ("theory 10 asteroid: right", None, None),
]
LINES = [line for line, _, _ in GAME]


def turn(lines, header=TABLE, **options):
    return pyreason.loads(header + "\n".join(lines), **options).turn().to_dict()


def due(lines, header=TABLE):
    found = turn(lines, header)
    return found["player"], found["decision"]


def test_every_point_of_a_game():
    assert [due(LINES[:end]) for end in range(1, len(GAME) + 1)] == [each[1:] for each in GAME]


@pytest.mark.parametrize("after", [[], ["survey empty 1-3", "Bob locates: right"], ["theory 10 asteroid: right"]])
def test_a_game_that_is_over_stays_so(after):
    ended = {"over": True, "player": None, "decision": None, "moves": []}
    assert turn([*LINES, *after]) == ended | {"scores": {"Ann": 16, "Bob": 11}, "winners": ["Ann"]}


@pytest.mark.parametrize(
    ("lines", "scores"),
    [
        (
            ["target 1", "Bob targets 1", LINES[3], LINES[-3], LINES[13]],
            {"Ann": 13, "Bob": 0},
        ),  # Bob's last chance went unused
        ([*LINES[:-2], "Bob passes", LINES[-1]], {"Ann": 16, "Bob": 3}),
        ([line for line in LINES if line not in ("Bob theorizes 9", "Bob theorizes 8")], {"Ann": 16, "Bob": 11}),
        ([*LINES[:19], *LINES[18:], LINES[14]], {"Ann": 16, "Bob": 11}),  # reviews that were typed twice
    ],
)
def test_entries_that_are_left_out_or_repeated(lines, scores):
    found = turn(lines)
    assert (found["over"], found["scores"]) == (True, scores)


def test_a_review_that_was_skipped_does_not_hold_up_the_turn_and_comes_again():
    skipped = [*LINES[:14], *LINES[15:18]]
    assert due(skipped[:-1]) == ("Ann", "move")
    assert due([*skipped, "Bob passes", "pass"]) == ("Bob", "review")


def test_my_moves_are_lines_that_the_log_takes():
    for end, some in ((0, "target 6"), (3, "pass"), (3, "theory 4 comet"), (13, "theory 1 asteroid")):
        position = pyreason.loads(TABLE + "\n".join(LINES[:end]))
        moves = position.turn().to_dict()["moves"]
        assert some in moves
        assert len(position.add("\n".join(moves)).entries) == end + len(moves)
    assert "target 7" not in turn([])["moves"]
    assert turn(LINES[:1])["moves"] == []


def test_alone_and_on_the_expert_board():
    alone, expert = "game: planet-x\n", TABLE + "board: expert\n"
    assert (due(["target 1"], alone), due(["target 1", "pass"], alone)) == ((None, "theory"), (None, "move"))
    assert turn(["locate 6 between empty and comet: right"], alone)["winners"] == ["me"]
    assert due(["Zoe targets 1"], alone + "me: Zoe\n") == (None, "theory")
    begun = ["target 1", "Bob targets 1", "theory 5 comet"]
    assert [due([*begun, *more], expert) for more in ([], ["theory 7 comet"])] == [("Ann", "theory"), ("Bob", "theory")]


def test_the_sheet_and_the_advice_name_what_is_due():
    position = pyreason.loads(TABLE + "\n".join(LINES[:13]))
    assert "Ann's theory on sector 1 is due for review." in " ".join(repr(position.sheet()).split())
    assert "Ann's theory on sector 1 is due for review." in position.advise(top=1).to_dict()["notes"]


def test_rules_of_play_that_cannot_be_followed_leave_the_sheet_whole():
    position = pyreason.loads("game: planet-x\nconst theory_interval: 0\ntarget 1")
    assert "No time track: the rules must give one theory_phases/3" in " ".join(repr(position.sheet()).split())
    with pytest.raises(pyreason.LogError, match="interval above 0"):
        position.turn()
    with pytest.raises(pyreason.LogError, match="1,000 entries at most"):
        turn(["target 1"] * 1001)


class Plodder(pyreason.Strategy):
    """It targets while it may, then surveys, and places the first theory that it may."""

    def move(self, view):
        return (view.legal("target") or view.legal("survey") or view.legal())[0]

    def theories(self, view, count):
        return [f"theory {sector} {name}" for sector, name in sorted(view.placeable)[:1]]


@pytest.mark.parametrize("seats", [["publisher", Plodder], ["random", "publisher", "publisher"]])
def test_a_seats_log_of_a_simulated_game_tells_each_of_its_decisions(seats):
    match = match_of("planet-x", seats, setup="const last_time: 14\n")
    host = match.host
    state = host.start(Seeds(1, 1))

    def make(move):
        if (decision := state.decision).seat == 0:
            found = pyreason.loads(host.log_text(state, 0)).turn().to_dict()
            assert (found["player"], found["decision"]) == ("Ann", decision.word)
        state.apply(move)

    host.play_on(state, [each.make() for each in match.entrants], make=make)
    assert pyreason.loads(host.log_text(state, None)).turn().to_dict()["over"]


def kinds(moves):
    return {move.split()[0] for move in moves}


def advised(advice):
    return kinds(each["move"] for each in advice["moves"])


def notes(advice):
    return " ".join(advice["notes"])


BOTH = ["target 1: asteroid", "Bob targets 1"]
FOUND = ["Bob researches A", "locate 6 between empty and comet: right"]
# A rule and a log; then what holds of the turn, of the advice and of a simulated game with the rule, and not without.
RULES = {
    "forbidden": (
        "forbidden(target(S)) :- offered(target(S)).",
        [],
        lambda turn: "target" not in kinds(turn["moves"]),
        lambda advice: "target" not in advised(advice),
        lambda story: "targets" not in story,
    ),
    "forbidden theory": (
        "forbidden(theory(1, asteroid)).",
        BOTH,
        lambda turn: "theory 1 asteroid" not in turn["moves"],
        lambda advice: "theory 1 asteroid" not in notes(advice),
        lambda story: "theorizes 1 asteroid" not in story,
    ),
    "mover": (
        "mover(target(S), bob) :- sector(S).",
        [],
        lambda turn: "target" not in kinds(turn["moves"]),
        lambda advice: "target" not in advised(advice),
        lambda story: "Ann targets" not in story,
    ),
    "move": (
        "move(target(12)) :- playing, targets_made(0). forbidden(target(1..11)).",
        [],
        lambda turn: "target 12" in turn["moves"],
        lambda advice: "target 12" in [each["move"] for each in advice["moves"]],
        lambda story: "Ann targets 12" in story,
    ),
    "cost": (
        "spent(Step, Player, 2) :- action(Step, Player, target(_)).",
        ["target 1", "Bob targets 1", "pass", "Bob passes"],
        lambda turn: turn["decision"] == "theory",
        lambda advice: advice["time"] == 6,
        lambda story: "Ann targets 7" in story,
    ),
    "next_turn": (
        "next_turn(bob) :- seat(bob, _), not action(_, bob, _).",
        [],
        lambda turn: turn["player"] == "Bob",
        lambda advice: "Bob moves before you" in notes(advice),
        lambda story: story.index("Bob targets") < story.index("Ann targets"),
    ),
    "next_event": (
        "next_event(conference(x1)) :- rearmost(Time), Time > 0.",
        BOTH,
        lambda turn: turn["decision"] == "conference",
        lambda advice: "Conference X1 is due" in notes(advice),
        lambda story: story.index("conference") < story.index("theorizes"),
    ),
    "review": (
        "review(Step, Step) :- placed(Step, _, _, _).",
        [*BOTH, "theory 1 asteroid"],
        lambda turn: turn["decision"] == "review",
        lambda advice: "due for review" in notes(advice),
        lambda story: story.index("Ann theorizes 1 asteroid: ") < story.index("Bob theorizes"),
    ),
    "winning": (
        "winning(target(S)) :- asked(target(S)).",
        BOTH[:1],
        lambda turn: turn["decision"] == "last_chance",
        lambda advice: "you have no last chance" in notes(advice),
        lambda story: "Bob targets" not in story,
    ),
    "losing": (
        "losing(target(S)) :- asked(target(S)), to_move(bob).",
        [*BOTH[::-1], "pass"],
        lambda turn: turn["player"] == "Ann",
        lambda advice: "theory phase is due" not in notes(advice),
        lambda story: "Bob theorizes" not in story,
    ),
    "last_chance": (
        "winning(target(S)) :- asked(target(S)), to_move(bob). last_chance(ann, 3, 1) :- finder(bob).",
        BOTH,
        lambda turn: (turn["player"], turn["decision"]) == ("Ann", "last_chance"),
        lambda advice: "your last chance, 3 behind" in notes(advice),
        lambda story: "Ann theorizes" in story and "Bob theorizes" not in story,
    ),
    "game_over": (
        "game_over :- rearmost(Time), Time >= 4.",
        BOTH,
        lambda turn: turn["over"],
        lambda advice: "The game is over" in notes(advice),
        lambda story: "theorizes" not in story,
    ),
    "final_score": (
        "final_score(bob, 99) :- seat(bob, _).",
        [*FOUND, "Bob passes"],
        lambda turn: turn["winners"] == ["Bob"],
        lambda advice: "Bob 99" in notes(advice),
        lambda story: "Bob 99" in story,
    ),
}


@pytest.mark.parametrize("predicate", RULES)
def test_a_house_rule_changes_the_turn_the_advice_and_the_arena(predicate):
    rule, lines, *checks = RULES[predicate]

    def holds(program):
        position = pyreason.loads(TABLE + "\n".join(lines), program=program)
        match = match_of("planet-x", [Plodder] * 2, setup="const last_time: 10\n", options=RuleOptions(program=program))
        results = position.turn().to_dict(), position.advise(top=99).to_dict(), match.play(1).story()
        return [check(result) for check, result in zip(checks, results, strict=True)]

    assert (holds(""), holds(rule)) == ([False] * 3, [True] * 3)
