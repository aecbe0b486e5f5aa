"""Every command refuses a misspelt house rule, and none refuses a sound one."""

import pytest

import pyreason
from pyreason import LogError
from pyreason.workbench.diff import edited

COIN = "cell(coin, (heads; tails)). { holds(coin, Side) : cell(coin, Side) } = 1."


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (":- hold(envelope, plum).", "the nearest is holds/2"),
        (":- holds(plum).", "the nearest is holds/2"),
        (":- player(P), not holds(P, C) : cards(C, weapon).", "the nearest is card/2"),
        (":- holds(envelope, revolvr).", "the nearest is revolver"),
        (":- holds(envelop, plum).", "the nearest is envelope"),
        (":- holds(envelope, C), C = mustrad.", "the nearest is mustard"),
        (":- holds(envelope, knife).", "the rules know knife as dagger"),
        (':- holds("Bob", plum).', 'the rules know "Bob" as bob'),
        (':- holds(bob, "Plum").', 'the rules know "Plum" as plum'),
        ("{ detail(C) : holds(bob, C), card(C, wepon) }.", "the nearest is weapon"),
        ("forbidden(sugest(P, C)) :- proposed(sugest(P, C)).", "the nearest is suggest"),
        ("forbiden(M) :- proposed(M).", "the nearest is forbidden/1"),
        ("weigth(x, 2, 1) :- holds(bob, plum).", "the nearest is weight/3"),
        ("weight(x, 2) :- holds(bob, plum).", "the nearest is weight/3"),
    ],
)
def test_a_slip_is_refused_with_its_line_and_the_nearest_word(kripke, write, rule, cause):
    with pytest.raises(LogError, match=f"house.lp, line 2, .*{cause}"):
        pyreason.load(kripke, rules=write("house.lp", f"% Our rule.\n{rule}"))


@pytest.mark.parametrize(
    "rule",
    [
        "#defined strict/0. :- strict, holds(bob, plum).",
        ":- holds(zed, plum).",
        ":- holds(envelope, rose).",
        "weight(plums, 3, 1) :- holds(envelope, plum).",
        "holder(P) :- holds(P, plum). players(N) :- N = #count { P : player(P) }. #show players/1.",
        "#defined answers/2. answers(P, C) :- holds(P, C).",
        "mood(grean; sad). :- mood(grean), holds(bob, rope).",
        ":- logged(_, suggest(ann, _), unseen), said(_, bob, passes), me(ann).",
    ],
)
def test_a_sound_rule_is_let_through(kripke, rule):
    assert pyreason.load(kripke, program=rule).sheet().to_dict()["consistent"]


@pytest.mark.parametrize(
    "command",
    [
        ["sheet", "game.log"],
        ["advise", "game.log"],
        ["export", "game.log", "--to", "lp"],
        ["rules", "diff", "game.log"],
        ["arena", "kripke-clue", "--seats", "random,random,random", "--games", "1", "--workers", "1"],
        ["sheet", "coin.lp"],
    ],
    ids=" ".join,
)
def test_every_command_refuses(cli, kripke, write, command):
    write("coin.lp", COIN)
    run = cli(*command, "--rules", write("house.lp", ":- hold(envelope, plum)."))
    assert (run.status, "house.lp, line 1" in run.err, "holds/2" in run.err) == (2, True, True)


def test_so_do_a_header_and_the_pages_editor(kripke, write):
    write("house.lp", ":- holds(envelope, plumm).")
    with pytest.raises(LogError, match="the nearest is plum"):
        pyreason.loads("game: kripke-clue\nplayers: Ann, Bob, Cat\nrules: house.lp")
    with pytest.raises(LogError, match="the nearest is plum"):
        edited(pyreason.load(kripke)._log, add=":- holds(envelope, plumm).")


def test_a_plain_program_may_leave_predicates_undefined_as_in_clingo(cli, write):
    assert cli("sheet", write("a.lp", "{ a }."), write("b.lp", ":- a, never."), "--json").json["worlds"] == 2
