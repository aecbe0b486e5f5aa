"""`why` on programs that have no words of their own: puzzles, and games whose cells follow the log."""

import itertools
import random

import pytest

import pyreason
from pyreason.analysis import evidence
from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import sheet_of
from pyreason.analysis.why import explain
from pyreason.games.reading import read_log
from tests.analysis.checks import Checker
from tests.support import ROOT

BOATS = """\
boat(tern; gull; auk). cargo(salt; wool; tea). slot(1..3).
{ in(B,S) : slot(S) } = 1 :- boat(B).
{ in(B,S) : boat(B) } = 1 :- slot(S).
{ lands(C,S) : slot(S) } = 1 :- cargo(C).
{ lands(C,S) : cargo(C) } = 1 :- slot(S).
% The wool comes in
% just after the tern.
clue1 :- in(tern,S), lands(wool,S+1).
clue2 :- in(gull,S), lands(salt,S).  % The gull has the salt.
% clue3 :- in(auk,1), once tried here.
clue3 :- in(gull,S), in(auk,T), S < T.
solved :- clue1, clue2, clue3.
:- not solved.
row(S,B,C) :- in(B,S), lands(C,S).
#show row/3.
"""


@pytest.fixture
def opened(tmp_path):
    def log_of(rules, entries=()):
        (tmp_path / "rules.lp").write_text(rules)
        return read_log("\n".join(["game: rules.lp", *entries]), folder=tmp_path)

    return log_of


def test_a_grid_is_argued_clue_by_clue(opened):
    log = opened(BOATS)
    found = explain(log, "row/3", "row(2,tern,tea)")
    Checker(log).assert_sound(found.steps, [], found.fact)
    clues = [{rule.line for rule in step.rules} & {8, 9, 11} for step in found.steps]
    assert set().union(*clues) == {8, 9, 11}
    # No clue alone tells whether the tern or the gull is first, so one step takes two.
    assert [each for each in clues if len(each) > 1] == [{8, 9}]
    assert len(found.steps) <= 8
    assert {step.kind for step in found.steps} == {"follows"}
    text = " ".join(step.text for step in found.steps)
    assert '"The wool comes in just after the tern." (rules.lp, line 8)' in text
    assert '"The gull has the salt." (rules.lp, line 9)' in text
    assert '"clue3 :- in(gull,S), in(auk,T), S < T." (rules.lp, line 11)' in text
    assert [index for index, step in enumerate(found.steps, 1) if "row(" in step.text] == [len(found.steps)]
    chosen = {"grid": "atom", "place": "lands/2", "item": "lands(tea,2)", "state": "yes"}
    assert any(chosen in (step["conclusion"] or ()) for step in found.to_dict()["argument"])


def random_grid(seed):
    """(the rules of a four by three grid, clues that are true of one filling)."""
    chance, kinds = random.Random(seed), {"pet": "abcd", "hat": "efgh", "tea": "ijkl"}
    rules = ["pos(1..4). row(P,A,B,C) :- pet(P,A), hat(P,B), tea(P,C). #show row/4."]
    for kind, values in kinds.items():
        pool = f"({';'.join(values)})"
        rules.append(f"{{ {kind}(P,V) : V = {pool} }} = 1 :- pos(P). {{ {kind}(P,V) : pos(P) }} = 1 :- V = {pool}.")
    at = [(kind, value, p) for kind in kinds for p, value in enumerate(chance.sample(kinds[kind], 4), 1)]
    pairs = (chance.sample(at, 2) for _ in range(11))
    return rules, [f":- {k}(P,{v}), {j}(Q,{w}), |P-Q| != {abs(p - q)}." for (k, v, p), (j, w, q) in pairs] + [
        ":- not {0}({2},{1}).".format(*at[0])
    ]


@pytest.mark.parametrize("seed", range(4))
def test_each_step_follows_from_the_one_or_two_clues_that_it_cites(opened, seed):
    rules, clues = random_grid(seed)
    sheet = sheet_of(opened("\n".join(rules + clues)))
    settled = [mark for mark in sheet.cells.values() if mark.state == "yes"]
    for mark in (settled or [mark for mark in sheet.cells.values() if mark.state == "no"])[-2:]:
        steps = explain(sheet.log, mark.place, mark.item).steps
        for step in steps:
            cited = [clues[rule.line - len(rules) - 1] for rule in step.rules if rule.line > len(rules)]
            assert len(cited) <= 2, step
            assert Checker(opened("\n".join(rules + cited))).follows(step, steps), step
            if len(cited) == 2:
                assert not any(Checker(opened("\n".join([*rules, one]))).follows(step, steps) for one in cited), step


def test_the_cages_of_one_rule_are_separate_clues(opened):
    cages = "".join(f"cage({2 * n - 1}, {2 * n}, {3 + n % 2 * 4}). " for n in range(1, 9))
    log = opened(
        f"{{ x(P,1..4) }} = 1 :- P = 1..16. {cages}\n:- cage(P,Q,Sum), x(P,A), x(Q,B), A + B != Sum. #show x/2."
    )
    assert [step.kind for step in explain(log, "x/2", "x(1,2)").steps] == ["follows"]


def test_a_step_that_needs_distinct_digits_cites_the_rule_for_them():
    log = read_log("game: bulls_and_cows.lp\n1456: 1 bull, 0 cows", folder=ROOT / "asp/examples")
    (step,) = explain(log, "3", "4").steps
    assert "Test: no digit is used twice." in {rule.comment for rule in step.rules}


def test_a_loop_is_the_last_resort(opened):
    log = opened("{ a; b }.\nc :- d. d :- c.\nc :- a.\n:- not d.")
    (step,) = explain(log, "a/0", "a").steps
    assert (step.kind, {rule.line for rule in step.rules} >= {2, 3, 4}) == ("search", True)


def test_a_condition_is_argued_like_a_cell():
    log = "game: clue\nplayers: Ann, Bob, Cat\nhands: 6\nBob has Rope"
    assert pyreason.loads(log).why("holds(bob, W), card(W, weapon)").to_dict()["steps"] == [
        "Bob holds Rope (line 4).",
        'Bob holds Rope (step 1), so "holds(bob, W), card(W, weapon)" holds.',
    ]
    assert pyreason.loads(log).why("holds(bob, hall), holds(cat, hall)").to_dict()["steps"] == [
        'Hall is in one place only, so "holds(bob, hall), holds(cat, hall)" does not hold.'
    ]


def test_a_long_chain_of_definitions_is_one_step(opened):
    log = opened("{ a }.\np(0) :- a.\np(N + 1) :- p(N), N < 2000.\n:- not p(2000). #show a/0.")
    (step,) = explain(log, "a/0", "a").steps
    assert (step.kind, [rule.line for rule in step.rules]) == ("follows", [2, 3, 4])


MOUSE = """\
cell(mouse, 1..4). move(look(1..4)).
{{ at(T, 1..4) }} = 1 :- T = 0..4.
:- at(T, H), at(T + 1, Next), |H - Next| != 1.
{now}
holds(mouse, H) :- now(T), at(T, H).
answer(look(H), yes) :- asked(look(H)), now(T), at(T + 1, H).
answer(look(H), no) :- asked(look(H)), now(T), not at(T + 1, H).
"""
CLOCKS = {
    "moves": "now(N) :- N = #count { S : logged(S, _, _) }.",
    "last move": "now(N) :- N = #max { 0; S : logged(S, look(_), _) }.",
    "answers": "now(N) :- N = #count { S, A : logged(S, _, A) }.",
}
WALKS = [
    walk
    for walk in itertools.product(range(1, 5), repeat=5)
    if all(abs(here - there) == 1 for here, there in itertools.pairwise(walk))
]


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("seed", range(4))
def test_the_cited_lines_alone_prove_where_a_moving_target_is_now(opened, clock, seed):
    chance = random.Random(seed)
    truth, holes = chance.choice(WALKS), chance.choices(range(1, 5), k=chance.randint(2, 4))
    seen = {step + 1: (step, hole, truth[step] == hole) for step, hole in enumerate(holes, 1)}
    entries = [f"look({hole}): {'yes' if found else 'no'}" for _, hole, found in seen.values()]

    def states(hole, lines):
        looks = [seen[line] for line in lines]
        fitting = (walk for walk in WALKS if all((walk[step] == at) == found for step, at, found in looks))
        return {walk[len(holes)] == hole for walk in fitting}

    sheet = sheet_of(opened(MOUSE.format(now=CLOCKS[clock]), entries))
    settled = [hole for hole in range(1, 5) if len(states(hole, seen)) == 1]
    assert settled
    for hole in settled:
        lines = explain(sheet.log, "mouse", str(hole)).lines
        assert states(hole, lines) == states(hole, seen)
        if clock != "answers":  # there, every answer is part of the time
            assert all(len(states(hole, set(lines) - {line})) == 2 for line in lines)


HOPPER = """\
cell(frog, 1..5). move(hop; peek(1..5)).
{ at_start(on(1..5)) } = 1.
holds(frog, Pad) :- true_now(on(Pad)).
answer(peek(Pad), yes) :- asked(peek(Pad)), true_now(on(Pad)).
answer(peek(Pad), no) :- asked(peek(Pad)), not true_now(on(Pad)).
becomes_false(on(Pad)) :- happened(hop, _), true_now(on(Pad)).
becomes_true(on(Pad \\ 5 + 1)) :- happened(hop, _), true_now(on(Pad)).
"""


def test_changing_state_is_argued_up_to_the_present(opened):
    log = opened(HOPPER, ["peek(4): no", "peek(2): yes", "hop", "peek(1): no", "hop"])
    found = explain(log, "frog", "4")
    Checker(log).assert_sound(found.steps, [3, 4, 6], found.fact)
    assert [step.text for step in found.steps] == [
        'After line 3 ("peek(2): yes"), on(2) is true.',
        'After line 4 ("hop"), with line 3, on(3) is true.',
        'After line 6 ("hop"), with lines 3 and 4, on(4) is true.',
        "So now frog holds 4 (lines 3, 4 and 6).",
    ]


def test_a_long_history_is_argued_from_its_last_entries(opened):
    log = opened(HOPPER, ["peek(1): no", *["hop"] * 35, "peek(2): yes", "hop"])
    found = explain(log, "frog", "3")
    assert found.lines == (*range(2, 30), 38, 39)
    assert all(Checker(log).follows(step, found.steps) for step in found.steps)
    assert found.steps[-2].text == 'After line 39 ("hop"), with the lines before it, on(3) is true.'


PIGEONS = """\
{{ in(P, 1..{holes}) }} = 1 :- P = 1..{holes}.
{{ grey(P) }} :- P = 1..{holes}.
:- in(P, H), in(Q, H), P < Q.
:- grey(1).
:- not in(2, 1).
:- not in(1, 1).
"""


@pytest.mark.parametrize(("holes", "spelt_out"), [(5, True), (25, False)])
def test_a_program_without_an_answer_set_names_the_rules_that_clash(opened, holes, spelt_out):
    steps = conflict_of(opened(PIGEONS.format(holes=holes))).steps
    assert {rule.line for step in steps for rule in step.rules} - {1} == {3, 5, 6}
    assert (steps[-1].kind != "search") == spelt_out


def test_a_large_program_names_the_rules_of_clingos_first_core(opened, monkeypatch):
    monkeypatch.setattr(evidence, "_MOST_WORK", 0)
    (step,) = conflict_of(opened(PIGEONS.format(holes=25))).steps
    assert {rule.line for rule in step.rules} >= {3, 5, 6}


def test_a_clash_is_traced_without_the_rows_that_are_only_shown(opened):
    rows = "row(A, B, C) :- in(3, A), in(4, B), in(5, C), pad(1..40). { pad(1..40) }. #show row/3."
    conflict = conflict_of(opened(PIGEONS.format(holes=5) + rows))
    assert {rule.line for step in conflict.steps for rule in step.rules} - {1} == {3, 5, 6}
    assert not conflict._evidence._program.named("row")


def test_a_clash_that_the_grounder_sees_is_the_answer_to_any_question(opened):
    assert explain(opened("a. :- a. { b }."), "b/0", "b").to_dict()["consistent"] is False


def test_rules_are_argued_in_their_own_atoms_and_not_in_shown_terms(opened):
    log = opened("{ s(1..3) } = 2.\n:- s(1).\n#show.\n#show t(X * 2) : s(X).")
    found = explain(log, "t/1", "t(4)")
    Checker(log).assert_sound(found.steps, [], found.fact)
    assert [fact["item"] for step in found.to_dict()["argument"] for fact in step["conclusion"]] == [
        "s(1)",
        "s(2)",
        "t(4)",
    ]


@pytest.mark.parametrize(
    ("rules", "atom", "lines"),
    [
        ("#external e.\na :- e.\n{ b }.", "a", {1, 2}),
        ("{ a; b }.\n#edge (1, 2) : a.\n#edge (2, 1) : b.\n:- not a.", "b", {1, 2, 3, 4}),
        ("{ a }.\nb :- c.\nc :- b.\nb :- a.\n:- not c.\n{ z }.\ny :- z.", "a", {1, 2, 3, 4, 5}),
    ],
)
def test_the_rules_that_a_proof_needs_are_cited_and_no_others(opened, rules, atom, lines):
    steps = explain(opened(rules), f"{atom}/0", atom).steps
    assert {rule.line for step in steps for rule in step.rules} == lines


def test_an_atom_and_its_classical_negation_are_named(opened):
    (step,) = conflict_of(opened("bird(t).\nflies(X) :- bird(X).\n-flies(X) :- bird(X).")).steps
    assert [rule.line for rule in step.rules] == [2, 3]
    assert "flies(t) and -flies(t)" in step.text
