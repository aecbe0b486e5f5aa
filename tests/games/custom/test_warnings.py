"""What `rules check` says of moves, goals, chances, players and wording."""

import pytest

BOXES = """\
box(1..3). cell(B, coin) :- box(B). { holds(B, coin) : box(B) } = 1.
move(look(B)) :- box(B).
answer(look(B), yes) :- asked(look(B)), holds(B, coin).
answer(look(B), no) :- asked(look(B)), not holds(B, coin).
"""
SEATED = "sees_at_start(P, nothing) :- player(P). "


@pytest.fixture
def check(cli, tmp_path):
    def faults(rules):
        (tmp_path / "game.lp").write_text(rules)
        return cli("rules", "check", tmp_path / "game.lp", "--json").json["faults"]

    return faults


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ("answer(lok(B), 1) :- asked(lok(B)).", "never offers lok/1, so this rule is ignored; the nearest is look/1"),
        ("winning(take(B)) :- holds(B, coin).", "never offers take/1"),
        ("move(take(B)) :- box(B), B > 3.", "this rule never applies, so its move is never offered"),
        ("move(ask). answer(ask, (yes; no)) :- asked(ask).", "possible in every world, so the sheet ignores them"),
        ("winning(B) :- holds(B, coin).", "winning/1 counts only for a move, and 1 is no move"),
        ("winning(look(B), ann) :- holds(B, coin).", "nothing reads winning/2; the nearest is winning/1"),
        ("winning(look(B); look(1)) :- holds(B, coin). losing(look(1)).", "look(1) both wins and loses"),
        ("{ luck }. winning(look(B)) :- holds(B, coin), luck.", "can be true or false with the same holds/2"),
        ("move(toss). chance(toss, up, 1; toss, down, 0).", "chance(toss,down,0) gives no answer"),
        ("chance(look(B), no, 2) :- asked(look(B)).", "can get yes by answer/2, which has none"),
        (SEATED + "mover(M, 1) :- move(M).", "since 1 is no player"),
        (SEATED + "mover(look(1), P) :- seat(P, 1).", "gives look(2) to nobody"),
        (SEATED + "heard(M, noise, yes) :- move(M).", "noise is no answer to look(1)"),
        (SEATED + "final_score(P, high) :- player(P).", "a score is a number"),
        ("sees_at_start(P, M) :- player(P), logged(_, M, _).", "depends on the moves"),
        ('wording(moves, look(1), "one").', "the kinds of wording/3 are move, answer"),
        ("sheet_square(coin, 1, 1).", "the place of no cell"),
    ],
)
def test_a_misuse_is_a_warning_at_its_line(check, added, cause):
    (fault,) = check(BOXES + added)
    assert (fault["severity"], fault["line"]) == ("warning", 5)
    assert cause in fault["cause"]


@pytest.mark.parametrize(
    "added",
    [
        "winning(B) :- holds(B, coin). secret(B) :- winning(B).",
        "move(take(B)) :- box(B). winning(take(B)) :- holds(B, coin). losing(take(B)) :- box(B), not holds(B, coin).",
        "move(dig) :- logged(_, _, no). answer(dig, B) :- asked(dig), holds(B, coin).",
        "#const hard = 0. move(peek) :- hard = 1. answer(peek, B) :- asked(peek), holds(B, coin).",
        SEATED + "secret(P) :- me(P).",
        "heard(M, yes, no) :- move(M).",
    ],
)
def test_sound_rules_raise_no_alarm(check, added):
    assert check(BOXES + added) == []


def test_a_predicate_for_several_is_a_warning_in_a_log_for_one(cli, write):
    game = write("game.lp", BOXES + "heard(M, yes, no) :- move(M).")
    (fault,) = cli("rules", "check", game, write("alone.log", "game: game.lp"), "--json").json["faults"]
    assert (fault["line"], fault["cause"]) == (5, 'heard/3 counts only in a log that has "players:"')


def test_wording_that_a_log_could_not_hold_is_an_error(check):
    (fault,) = check(BOXES + 'wording(move, look(1..2), "box").')
    assert (fault["severity"], "could not tell them apart" in fault["cause"]) == ("error", True)


def test_a_house_rule_that_answers_no_move(cli, tmp_path):
    (tmp_path / "peek.lp").write_text("answer(peek(P), C) :- asked(peek(P)), holds(P, C), card(C, weapon).")
    (fault,) = cli("rules", "check", tmp_path / "peek.lp", "--json").json["faults"]
    assert "move/1 never offers peek/1" in fault["cause"]


def test_a_state_that_no_game_reaches_proves_no_error(check):
    rules = """
    cell(total, 1..2). at_start(worth(1)). move(swap). answer(swap, done) :- asked(swap).
    holds(total, N) :- N = #sum { W : true_now(worth(W)) }.
    becomes_true(worth(3 - W)) :- happened(swap, _), true_now(worth(W)), W < 3.
    becomes_false(worth(W)) :- happened(swap, _), true_now(worth(W)).
    """
    assert [fault for fault in check(rules) if fault["severity"] == "error"] == []
