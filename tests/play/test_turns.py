"""`turn`, illegal moves, and the slips that the language of changing state invites."""

import shutil
from random import Random
from unittest.mock import Mock

import pytest

import pyreason
from pyreason.engine import question
from pyreason.games.matches import match_of
from pyreason.play.host import Seeds
from pyreason.views.page import page_of
from tests.support import ROOT

GAMES = ROOT / "asp" / "examples"
DICE = "game: liars_dice.lp\nplayers: Ann, Bob\nme: Ann\nI see: 4\n"
CHASE = "game: pursuit.lp\nplayers: Ann, Bob\nme: Bob\n"
FIELD = "game: minesweeper.lp\nconst columns: 3\nconst rows: 2\nconst mines: 1\n"
SKY = """\
cell(today, (sun; rain)). { at_start(sky((sun; rain))) } = 1. holds(today, Sky) :- true_now(sky(Sky)).
move(wait). chance(wait, Sky, 3) :- asked(wait), holds(today, Sky).
chance(wait, Sky, 1) :- asked(wait), cell(today, Sky), not holds(today, Sky).
"""
TURNING = "becomes_false(sky(Sky)) :- true_now(sky(Sky)). becomes_true(sky(Sky)) :- cell(_, Sky), not holds(_, Sky)."


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    shutil.copytree(GAMES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def turn(text, **options):
    return pyreason.loads(text, **options).turn().to_dict()


def test_my_turn_lists_my_moves_and_anothers_lists_none():
    assert turn(f"{DICE}Ann bids 1 x 2\nBob bids 2 x 5") == {
        "over": False,
        "player": "Ann",
        "decision": "move",
        "moves": ["Ann bids 2 x 6", "Ann calls"],
        "scores": {},
        "winners": [],
    }
    assert (turn(f"{CHASE}")["player"], turn(CHASE)["decision"], turn(CHASE)["moves"]) == ("Ann", "ride", [])


@pytest.mark.parametrize("more", ["", "\nBob bids 2 x 6"])
def test_a_game_that_has_ended_stays_ended(more):
    ended = turn(f"{DICE}Ann bids 2 x 4\nBob calls: 2{more}")
    assert (ended["over"], ended["player"], ended["scores"], ended["winners"]) == (
        True,
        None,
        {"Ann": 1, "Bob": 0},
        ["Ann"],
    )


@pytest.mark.parametrize("more", ["", "\nB1: 1\nB2: 1\nA2: 0\nC2: 1", "\nC1: 0"])
def test_a_lost_game_for_one_is_never_won(more):
    ended = turn(f"{FIELD}A1: 0\nC1: mine{more}")
    assert (ended["over"], ended["player"], ended["winners"]) == (True, None, [])


def test_a_game_for_one_is_won_by_a_move_or_by_knowing():
    assert turn(f"{FIELD}A1: 0\nC1: 1")["winners"] == ["me"]
    assert turn("game: mastermind.lp\nguess(1,2,3,4): 4, 0")["winners"] == ["me"]
    going = turn("game: mastermind.lp\nguess(1,2,3,4): 3, 0")
    assert (going["over"], going["player"], going["decision"], len(going["moves"])) == (False, None, "guess", 1296)
    assert not turn("game: logic_grid.lp")["over"]


@pytest.mark.parametrize(
    ("entries", "cause", "rule"),
    [
        ("Ann bids 2 x 2\nBob bids 1 x 3", "no rule allows Bob bids 1 x 3 now (Bob is to move)", "mover(bid("),
        ("Ann bids 1 x 2\nAnn bids 1 x 3", "no rule allows Ann bids 1 x 3 now (Bob is to move)", "mover(bid("),
        ("Ann bids 1 x 2\nBob calls\nAnn bids 1 x 3", "the game is over", "game_over :-"),
    ],
)
def test_an_illegal_move_is_named_with_its_rule(cli, write, entries, cause, rule):
    run = cli("sheet", write("game.log", DICE + entries))
    said = " ".join(run.out.split())
    assert run.status == 1
    assert said.startswith(f"Line {4 + entries.count('Ann') + entries.count('Bob')} is an illegal move: {cause}.")
    assert rule in said
    assert "liars_dice.lp, line" in cli("sheet", "game.log", "--json").json["illegal"]


def test_a_wrong_answer_is_no_illegal_move_and_is_corrected():
    clash = pyreason.loads(f"{DICE}Ann bids 1 x 4\nBob calls: 0").sheet().to_dict()
    assert "illegal" not in clash
    assert {each["change"] for each in clash["corrections"]} >= {"the answer was 1, not 0"}


def test_a_given_line_holds_at_its_place(write):
    write("sky.lp", SKY + TURNING)
    rained = pyreason.loads("game: sky.lp\ngiven: holds(today, rain)\nwait")
    assert rained.ask("true_now(sky(sun))").to_dict()["any"] == {"state": "yes", "p": 1}
    assert rained.why("today", "sun").to_dict()["lines"] == [2, 3]
    assert not rained.add("given: holds(today, rain)").sheet().consistent
    with pytest.raises(pyreason.LogError, match="about the present"):
        rained.ask("at_start(sky(rain))")


def test_odds_survive_a_long_run_of_evidence_against_them(write):
    write("sky.lp", SKY)
    log = "game: sky.lp\n" + "wait: sun\n" * 800 + "wait: rain\n" * 801
    assert pyreason.loads(log).ask("holds(today, rain)").to_dict()["any"]["p"] == pytest.approx(0.75)


@pytest.mark.parametrize("by", [1, -1, 7])
def test_a_counter_may_run_past_all_that_is_left_open(write, by):
    counting = f"becomes_false(day(N)) :- true_now(day(N)). becomes_true(day(N + {by})) :- true_now(day(N))."
    write(
        "sky.lp",
        f"{SKY} at_start(day(50)). {counting} answer(wait, feast) :- asked(wait), true_now(day({50 + 99 * by})).",
    )
    waited = pyreason.loads("game: sky.lp\n" + "wait\n" * 99)
    assert waited.ask(f"true_now(day({50 + 99 * by}))").to_dict()["any"]["p"] == 1
    assert waited.add("wait: feast").sheet().consistent
    assert not waited.add("wait\nwait: feast").sheet().consistent


def test_past_the_most_states_the_odds_are_sampled_within_their_error(monkeypatch):
    log = f"{CHASE}thief takes bus\nguard goes to 2: empty\nthief takes bus\nguard goes to 3: empty"
    exact = {(cell["place"], cell["item"]): cell for cell in pyreason.loads(log).sheet().to_dict()["cells"]}
    monkeypatch.setattr("pyreason.play.forward.MOST_STATES", 8)
    sampled = pyreason.loads(log).sheet().to_dict()
    assert not sampled["exact"]
    for cell in sampled["cells"]:
        known = exact[cell["place"], cell["item"]]
        assert (cell["state"], cell["p"]) == (known["state"], pytest.approx(known["p"], abs=sampled["error"]))


@pytest.mark.parametrize(
    ("slip", "status", "cause"),
    [
        ("becomes_true(day(N + 1)) :- true_now(day(N)). at_start(day(0)).", 0, "grows without end"),
        ("becomes_true(trail(step(T))) :- true_now(trail(T)). at_start(trail(0)).", 0, "grows without end"),
        ("answer(wait, odd) :- asked(wait), true_now(skye(sun)).", 0, "the nearest is sky/1"),
        ("move(go(1..2)) :- player(_). seen_as(go(N), went(N)) :- asked(go(N)).", 0, "hides nothing"),
        ("{ becomes_true(fog) } :- happened(wait, _).", 2, "later luck is chance/3"),
        ("a :- not b, happened(wait, _). b :- not a. becomes_true(fog) :- a.", 2, "loop through not makes a choice"),
        ("at_start(fog) :- true_now(sky(rain)).", 2, "at_start/1 cannot hang on the state"),
        ("weight(S, 2, 1) :- logged(S, wait, sun), holds(today, sun).", 2, "weight/3 weighs the starts"),
        ("#false :- true_now(sky(rain)).", 2, "must have an empty head"),
        ("move(go(P)) :- player(P), me(P).", 2, "move/1 cannot hang on me/1"),
        (
            "move(go(1..2)) :- player(_), not logged(_, go(_), _). seen_as(go(N), go) :- asked(go(N)).",
            0,
            "seen_as hides go/1, so logged/3 differs",
        ),
        ("answer(wait, 1, yes) :- asked(wait).", 2, "an answer has no parts"),
    ],
)
def test_a_slip_gets_a_message_with_its_line(cli, write, slip, status, cause):
    write("sky.log", "game: sky.lp\nplayers: Ann, Bob\n")
    run = cli("rules", "check", write("sky.lp", SKY + slip), *["sky.log"] * ("player" in slip))
    assert run.status == status
    assert any("line 4" in line and cause in line for line in (run.out + run.err).replace("\n ", "").splitlines())


def test_a_loop_through_not_is_allowed_where_each_state_settles_it(write):
    loop = "a :- not b, true_now(sky(sun)). b :- not a, true_now(sky(rain)). becomes_true(fine) :- a."
    write("sky.lp", f"{SKY}{loop} cell(day, fine). holds(day, fine) :- true_now(fine).")
    cells = pyreason.loads("game: sky.lp\nwait: sun\n").sheet().to_dict()["cells"]
    assert [cell["p"] for cell in cells if cell["item"] == "fine"] == [pytest.approx(0.75)]


def test_rules_check_knows_a_strategy(cli, write):
    write("dice.log", DICE)
    good = cli("rules", "check", write("bold.lp", "prefer(bid(P, 1, F), 1) :- legal(bid(P, 1, F)), face(F)."), "--json")
    assert (good.status, good.json["checked_as"][0].startswith("a strategy for")) == (0, True)
    bad = cli("rules", "check", write("sly.lp", "prefer(call(P), 1) :- me(P), holds(_, 1)."), "dice.log", "--json")
    assert (bad.status, bad.json["faults"][0]["line"]) == (2, 1)


def test_liars_dice_goes_as_openspiels_does():
    pyspiel = pytest.importorskip("pyspiel")
    host, theirs, luck = match_of("liars_dice.lp", "random,random").host, pyspiel.load_game("liars_dice"), Random(0)
    for deal in range(200):
        state, other = host.start(Seeds(0, deal)), theirs.new_initial_state()
        for _, _, face in state.world():
            other.apply_action(face - 1)
        while state.decision:
            names = {f"{move[2]}-{move[3]}" if move[0] == "bid" else "Liar": move for move in state.decision.moves}
            actions = {other.action_to_string(action): action for action in other.legal_actions()}
            assert (state.decision.seat, names.keys()) == (other.current_player(), actions.keys())
            state.apply(names[name := luck.choice(sorted(names))])
            other.apply_action(actions[name])
        assert other.is_terminal()
        assert [row["won"] for row in host.rows(state)] == [each > 0 for each in other.returns()]


def test_to_show_one_player_the_whole_move_is_no_slip(cli, write):
    shown = "move(go(1..2)). seen_as(go(N), go) :- asked(go(N)). seen_as(P, M, M) :- asked(M), seat(P, 1)."
    write("sky.log", "game: sky.lp\nplayers: Ann, Bob\n")
    assert "no faults" in cli("rules", "check", write("sky.lp", SKY + shown), "sky.log").out


def test_a_seat_whose_log_cannot_fit_stops_the_arena_with_the_likely_cause(write):
    rules = """move(go(1..2)) :- not logged(_, go(_), _). seen_as(go(N), go) :- asked(go(N)).
    move(stop) :- logged(_, go(_), _), true_now(sky(_)). seen_as(stop, stop)."""
    game = write("sky.lp", SKY.replace("move(wait).", "") + rules)
    with pytest.raises(pyreason.LogError, match="logged/3 has only what that player saw"):
        pyreason.simulate(game, ["random", "random"], games=1, setup="players: Ann, Bob\n", workers=1)


SKY_LOG = "game: planet-x\nplayers: Ann, Bob\nme: Ann\nsurvey comets 2-5: 1\n"
CLUE = (
    "game: clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Mustard, Plum, Candlestick, Dagger, Ballroom, Lounge\n"
    "Ann suggests Green, Pipe, Kitchen: Bob shows Green\n"
)
BOARD = "game: ultimate-detective\nplayers: Ann, Bob, Cat\nAnn asks Bob\n"
NIGHT = "game: werewolf\nroles: Villager x3, Werewolf x2, Seer\nplayers: Ann, Bob, Cat\n"
NOT_OWN = "forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), names(Cards, Card), holds(P, Card)."


@pytest.mark.parametrize(
    ("log", "program", "legal", "illegal", "cause"),
    [
        (SKY_LOG, "", "Bob surveys comets 2-5", "Bob surveys comets 5-7", "only sectors 1 to 6 are visible"),
        (SKY_LOG, "", "Bob targets", "Bob targets 12", "only sectors 1 to 6 are visible"),
        (f"{SKY_LOG}Bob researches A\n", "", "Bob targets 3", "Bob researches B", "twice running"),
        (CLUE, NOT_OWN, "Bob suggests White, Rope, Hall", "Bob suggests Green, Rope, Hall", "<program>, line 1"),
        (BOARD, "", "Bob asks Cat about Rope", "Ann asks Cat about Rope", "asp/clue/ring.lp, line"),
        (NIGHT, "forbidden(accuse(cat, (ann; dan))).", "Cat accuses Bob", "Cat accuses Ann", "<program>, line 1"),
        ("game: hot_and_cold.lp\ndig 3, 3: warmer\n", "", "dig 3, 4", "dig 3, 3", "hot_and_cold.lp, line 20"),
    ],
)
def test_an_illegal_move_is_told_in_every_game(log, program, legal, illegal, cause):
    assert "illegal" not in turn(log + legal, program=program)
    (told,) = turn(log + illegal, program=program)["illegal"]
    assert told.startswith(f"Line {len(log.splitlines()) + 1} is an illegal move: ")
    assert cause in told
    position = pyreason.loads(log + illegal, program=program)
    assert told in " ".join(repr(position.turn()).split())
    assert page_of(position._log).turn().words.startswith(told)


ALONE = "game: planet-x\n"
SURVEYS = "survey asteroids 1-6\ntheory 7 asteroid\nsurvey asteroids 4-9\nsurvey asteroids 7-12\n"
TWO_PHASES = "research A\nlocate 5 between asteroid and comet: wrong\ntheory 7 asteroid\n"
ON_A_THREE = "forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), names(Cards, hall), not roll(P, 3)."
IN_ONE_ROOM = "forbidden(ask(P, Q, Cards)) :- proposed(ask(P, Q, Cards)), located(P, Room), not located(Q, Room)."


@pytest.mark.parametrize(
    ("log", "program", "illegal"),
    [
        (f"{SKY_LOG}survey comets 5-7\nBob surveys asteroids 7-11", "", False),
        (f"{SKY_LOG}survey comets 5-7\nsurvey asteroids 1-3", "", True),
        (f"{ALONE}{SURVEYS}survey asteroids 11-4", "", False),
        (f"{ALONE}{SURVEYS}theory 7 asteroid: right\nsurvey asteroids 11-4", "", True),
        (f"{ALONE}{TWO_PHASES}theory 7 comet", "", False),
        (f"{ALONE}board: expert\n{TWO_PHASES}theory 7 comet", "", True),
        (f"{BOARD}Bob suggests Plum, Rope, Hall", ON_A_THREE, False),
        (f"{BOARD}Bob suggests Plum, Rope, Hall", ON_A_THREE.replace(", not roll(P, 3)", ""), True),
        (f"{BOARD}Bob suggests Plum, Rope, Hall\nBob asks Cat about Rope", IN_ONE_ROOM, False),
        (CLUE, 'forbidden(say(":-")). forbidden(wait) :- .', False),
    ],
)
def test_a_move_is_not_called_illegal_for_what_its_log_leaves_out(log, program, illegal):
    assert ("illegal" in turn(log, program=program)) == illegal


def test_a_rule_that_reads_the_log_and_the_deal_is_not_grounded_for_each_deal(monkeypatch):
    again = f"{NOT_OWN[:-1]}, logged(_, suggest(_, Earlier), _), names(Earlier, Card)."
    position = pyreason.loads(f"{CLUE}Bob suggests Green, Rope, Hall", program=again).turn()
    monkeypatch.setattr(question, "ground_text", grounding := Mock(wraps=question.ground_text))
    assert position.to_dict()["illegal"] == ["Line 6 is an illegal move: <program>, line 1 forbids it."]
    assert 0 < grounding.call_count < 10


def test_a_house_rule_of_planet_x_is_named_once():
    told = turn(f"{ALONE}target 3", program="forbidden(target(3)).")["illegal"]
    assert told == ["Line 2 is an illegal move: <program>, line 1 forbids it."]


def test_turn_tells_the_first_illegal_moves_and_the_page_the_last():
    log = SKY_LOG + "Bob researches A\n" * 9
    assert [each.split()[1] for each in turn(log)["illegal"]] == ["6", "7", "8", "9", "10"]
    assert page_of(pyreason.loads(log)._log).turn().words.startswith("Line 13 is an illegal move")


def test_an_illegal_move_that_gets_no_answer_is_no_bare_contradiction(write):
    rules = """cell(a, 1..3). { holds(a, 1..3) } = 1.
    move(try(N)) :- cell(a, N), not logged(_, try(N), _).
    answer(try(N), no) :- asked(try(N)), move(try(N)), not holds(a, N)."""
    write("once.lp", rules)
    clash = pyreason.loads("game: once.lp\ntry(1): no\ntry(1): no").sheet().to_dict()
    assert clash["illegal"] == "Line 3 is an illegal move: no rule allows try(1) now (once.lp, line 2)."


def test_nobody_is_said_to_have_won_by_a_score_that_a_hidden_one_may_beat():
    rooms = "final_score(P, N) :- refereeing, player(P), N = #count { C : holds(P, C), card(C, room) }."
    ended = turn(f"{CLUE}Ann accuses Peacock, Revolver, Library: right", program=rooms)
    assert (ended["over"], ended["scores"], ended["winners"]) == (True, {"Ann": 2}, [])
