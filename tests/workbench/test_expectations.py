"""`rules test` and `rules profile`."""

import pytest

from tests.support import ROOT

KRIPKE = "game: kripke-clue\nplayers: Ann, Bob, Cat\nhands: 3\nme: Ann\nmy cards: Plum, Revolver, Rope\n"
SHIPPED = [
    pytest.param(path, id=f"{path.parts[-3]}/{path.stem}", marks=[pytest.mark.slow] * (path.stem == "expert"))
    for path in sorted(ROOT.glob("asp/*/tests/*.log"))
]


@pytest.mark.parametrize("log", SHIPPED)
def test_the_shipped_games_meet_their_expectations(cli, log):
    result = cli("rules", "test", log, "--json").json
    assert (result["failures"], result["checked"] > 0) == ([], True)


def test_an_edit_breaks_an_expectation(cli, write):
    write("house.lp", ":- holds(cat, axe).")
    run = cli("rules", "test", ROOT / "asp/clue/tests/kripke.log", "--rules", "house.lp", "--json")
    assert (run.status, [failure["got"] for failure in run.json["failures"]]) == (1, ["180 worlds", "no"])


@pytest.mark.parametrize(
    ("line", "got"),
    [
        ("expect yes: holds(ann, rope)", None),
        ("Expect NO : holds(ann, axe).", None),
        ("expect open: #count { C : holds(bob, C), card(C, weapon) } = 1  # a comment", None),
        ("expect 33%: holds(bob, green)", None),
        ("expect 33,33 %: holds(bob, green)", None),
        ("expect 100%: holds(P, axe)", None),
        ("expect worlds: 300", None),
        ("expect 33.0%: holds(bob, green)", "33.3%"),
        ("expect 34%: holds(bob, green)", "33%"),
        ("expect open: holds(ann, rope)", "yes"),
        ("expect yes: holds(ann, axe)", "no"),
        ("expect worlds: 1,300", "300 worlds"),
        ("expect clash", "300 worlds"),
    ],
)
def test_each_kind(cli, line, got):
    run = cli("rules", "test", "-", "--json", stdin=f"{KRIPKE}{line}\nBob has Rope")
    assert (run.status, run.json["ok"], run.json["checked"]) == (int(bool(got)), not got, 1)
    assert [(failure["line"], failure["got"]) for failure in run.json["failures"]] == [(6, got)] * bool(got)


def test_a_failure_shows_a_world_or_the_proof(cli, write):
    lines = ["expect yes: holds(bob, axe)", "expect no: holds(bob, axe)", "Cat has Axe", "expect yes: holds(bob, axe)"]
    write("tests/deep/a.log", KRIPKE + "\n".join([*lines, "Bob has Axe", "expect open: holds(bob, dagger)"]))
    write("tests/other.log", "the output of some other program")
    lacking, having, refuted, clash = cli("rules", "test", "tests", "--json").json["failures"]
    assert [{"place": "Bob", "item": "Axe"} in each["world"]["cells"] for each in (lacking, having)] == [False, True]
    assert (refuted["proof"]["lines"], clash["got"], clash["proof"]["conflict"]) == ([8], "clash", [8, 10])
    out = cli("rules", "test", "tests").out
    assert all(part in out for part in ("a.log, line 6: expected yes, got open", "line 8: Cat has Axe", "4 failed"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("expect", "write"),
        ("expect: holds(bob, axe)", "write"),
        ("expect yse: holds(bob, axe)", "yes"),
        ("expect yes", "expected a condition"),
        ("expect 101%: holds(bob, axe)", "100% at most"),
        ("expect worlds: many", "a number of worlds"),
        ("expect clash: holds(bob, axe)", "takes no condition"),
        ("expect no: holds(axe, bob)", "the place comes first"),
        ("expect no: holds(bob, X), Y > 1", "unsafe variable Y"),
    ],
)
def test_a_bad_expectation(cli, line, cause):
    run = cli("rules", "test", "-", stdin=KRIPKE + line)
    assert (run.status, "line 6" in run.err, cause in run.err) == (2, True, True)


def test_nothing_to_check(cli, write):
    write("empty/rules.lp", "")
    assert cli("rules", "test", "empty").status == cli("rules", "test", "missing.log").status == 2
    run = cli("rules", "test", "-", "--json", stdin=KRIPKE)
    assert (run.status, run.out, "nothing was checked" in run.err) == (2, "", True)


def test_the_profile_counts_ground_rules_by_line(cli, write):
    rules = [
        "cell(1..20, on).",
        "{ holds(N, on) } :- cell(N, on).",
        ":- holds(A, on), holds(B, on), A < B.",
        "move(ask(1..2)).",
    ]
    write("game.lp", "\n".join([*rules, "answer(ask(N), M) :- asked(ask(N)), holds(M, on), M > N."]))
    log = write("game.log", "game: game.lp\nask(2): 5\ngiven: holds(N, on), N > 3")
    found = cli("rules", "profile", log, "--json").json
    sizes = {(rule["file"], rule["line"]): rule["ground_rules"] for rule in found["rules"]}
    assert [sizes["game.lp", line] for line in range(1, 6)] == [20, 20, 190, 2, 18]
    assert sizes["game.log", 3] >= 17
    assert (found["counting"]["exact"], found["counting"]["worlds"]) == (True, 1)
    assert found["counting"]["method"] in " ".join(cli("rules", "profile", log).out.split())


def test_the_profile_says_why_no_faster_method_would_do(cli, write):
    write("loop.lp", "{ edge(1..4, 1..4) }. at(1). at(Y) :- at(X), edge(X, Y). :- not at(3). #show edge/2.")
    passed_over = cli("rules", "profile", "loop.lp", "--json").json["counting"]["passed_over"]
    assert any("diagram" in each["method"] and "recurs" in each["reason"] for each in passed_over)
