"""`--protocol dimacs`, against real SAT solvers where they are installed, and a DPLL solver with planted faults."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pyreason.crosscheck.cnf import SatSolver
from pyreason.crosscheck.dimacs_reader import read_reply
from pyreason.crosscheck.process import SolverProcess
from tests.crosscheck.proofs import clauses_in, refutes
from tests.support import EXAMPLES, ROOT

SMALL = ("--game", "kripke-clue")
PIGEONHOLE = "game: clue\nplayers: A, B, C, D, E, F\n" + "".join(
    f"{asker} suggests Plum, Rope, Hall: {player} shows\n" for asker, player in ("AB", "BC", "CD")
)


def python(*words):
    return " ".join(f'"{word}"' for word in (sys.executable, "-S", *words))


def dpll(fault):
    return python(Path(__file__).with_name("dpll.py"), fault)


def installed(command):
    return pytest.param(command, marks=pytest.mark.skipif(not shutil.which(command.split()[0]), reason="not installed"))


@pytest.fixture
def test(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pyreason.crosscheck.campaign.MOST_SAVED", 1)

    def run(command, *more, **options):
        return cli(
            "crosscheck", "--solver", command, "--protocol", "dimacs", "--out", tmp_path / "out", *more, **options
        )

    return run


@pytest.mark.parametrize("command", [*map(installed, ["cadical", "picosat", "minisat {cnf} {result}", "minisat"])])
def test_real_solvers_pass_as_they_are(test, command):
    run = test(command, "--random", 6, "--positions", "counting,contradiction", "--players", 3, "--json")
    games = {row["group"] for row in run.json["rows"]}
    assert (run.status, run.json["agree"], len(games), run.json["checked"] > 300) == (0, True, 6, True)
    assert ["gave no model" in note for note in run.json["scope"]] == [True] * (command == "minisat")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["werewolf", ROOT / "asp/examples/mastermind.lp"])
@pytest.mark.parametrize("command", [installed("picosat")])
def test_a_translated_game_can_be_put_to_a_solver(test, command, game):
    found = test(command, "--random", 4, "--game", game, "--json").json
    assert (found["agree"], found["checked"] > 0, "translation" in found["scope"][0]) == (True, True, True)


def test_a_log_is_put_to_the_solver_in_few_calls(test, monkeypatch):
    calls, ask = [], SolverProcess.ask
    monkeypatch.setattr(SolverProcess, "ask", lambda *given: calls.append(1) or ask(*given))
    run = test(dpll("honest"), EXAMPLES / "kripke-clue.log")
    assert (run.status, run.out.startswith("Agree: clingo and the solver, on 1 position (")) == (0, True)
    assert 1 < len(calls) < 44 / 3


def test_a_log_that_both_find_contradictory_ends_with_status_1(test):
    text = "game: kripke-clue\nplayers: A, B, C\nme: A\nmy cards: Green, Rope, Axe\nB has Plum\nC has Plum"
    run = test(dpll("honest"), "-", "--json", stdin=text)
    assert [row["checked"] for row in run.json["rows"]] == [1]
    assert (run.status, run.json["agree"], run.json["contradiction"]) == (1, True, True)


def reply_to(command, clauses, path):
    last = max((abs(literal) for clause in clauses for literal in clause), default=0)
    path.write_text(f"p cnf {last} {len(clauses)}\n" + "".join(f"{' '.join(map(str, each))} 0\n" for each in clauses))
    return read_reply(subprocess.run([*shlex.split(command), path], capture_output=True, text=True).stdout)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the saved command is split as a POSIX shell would")
def test_a_false_verdict_is_cut_down_until_no_clause_can_go(test, tmp_path):
    run = test(dpll("no-backtracking"), "-", "--json", stdin=PIGEONHOLE)
    [failure], [difference] = run.json["failures"], run.json["differences"]
    log, cnf = map(Path, failure["files"])
    clauses, command = clauses_in(cnf), failure["notes"][-1].partition("Run: ")[2]
    assert (run.status, difference["kind"], log.read_text()) == (1, "unsound", PIGEONHOLE)
    assert all(set(clause) & set(difference["model"]) for clause in clauses)
    assert f"c run: {command}\n" in cnf.read_text()
    assert subprocess.run(shlex.split(command), capture_output=True).returncode == 20
    for at in range(len(clauses)):
        assert reply_to(dpll("no-backtracking"), clauses[:at] + clauses[at + 1 :], tmp_path / "less.cnf").satisfiable


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "status", "kinds"),
    [
        ("no-backtracking", 1, {"unsound"}),
        ("drops-first", 1, {"model", "missed"}),
        ("drops-middle", 1, {"model", "missed"}),
        ("drops-last", 1, {"model", "missed"}),
        ("wrong-literal", 1, {"model"}),
        ("gives-up-as-unsat", 1, {"unsound"}),
        ("gives-up", 3, set()),
    ],
)
def test_each_planted_fault_is_caught_within_20_positions(test, monkeypatch, fault, status, kinds):
    monkeypatch.setattr("pyreason.crosscheck.campaign.Campaign.gives_up", lambda _, trials: trials[-1].symptoms)
    run = test(dpll(fault), "--random", 20, "--json")
    [failure] = run.json["failures"]
    assert (run.status, {each["kind"] for each in run.json["differences"]} <= kinds) == (status, True)
    assert len(clauses_in(failure["files"][1])) < 100


def test_a_failure_on_a_plain_program_is_saved(test, write):
    run = test(python("-c", "print('UNSAT')"), write("pair.lp", "1 { a; b } 1."), "--json")
    assert (run.status, Path(run.json["failures"][0]["files"][-1]).suffix) == (1, ".cnf")


def test_a_solver_that_calls_everything_satisfiable_has_missed(test):
    run = test(python("-c", "import sys; sys.exit(10)"), "-", "--json", stdin=f"{PIGEONHOLE}B lacks Plum, Rope, Hall")
    clauses = clauses_in(run.json["failures"][0]["files"][1])
    assert (run.status, [each["kind"] for each in run.json["differences"]]) == (1, ["missed"])
    assert [SatSolver(each).solve([]) is not None for each in (clauses, clauses[1:], clauses[:-1])] == [
        False,
        True,
        True,
    ]


def test_a_solver_is_not_credited_with_what_unit_propagation_finds(test):
    log = EXAMPLES / "kripke-clue.log"
    hopeful = test(python("-c", "print('SAT')"), log, "--json")
    silent = test(python("-c", "print('s UNKNOWN')"), log, "--allow-missed", "--json")
    assert (hopeful.status, [each["kind"] for each in hopeful.json["differences"]]) == (1, ["missed"])
    assert (silent.status, {row["found"] for row in silent.json["by_depth"]}) == (0, {0})


def test_a_model_that_edited_rules_forbid_is_no_world(test, write):
    text = "game: kripke-clue\nplayers: A, B, C\nme: A\nmy cards: Green, Rope, Axe\nenvelope has Plum"
    run = test(dpll("honest"), "-", "--rules", write("house.lp", ":- holds(B, pipe), player(B)."), "--json", stdin=text)
    model = next(each for each in run.json["differences"] if each["kind"] == "model")
    assert (run.status, "Pipe" in model["their_deal"]["envelope"]) == (1, False)


@pytest.mark.parametrize(
    ("script", "status", "says"),
    [
        ("print('s UNKNOWN')", 3, "the solver answered UNKNOWN"),
        ("print('hello')", 1, "exited with status 0, without a reply"),
        ("import sys; sys.exit('Assertion failed')", 1, "  Assertion failed"),
        ("import sys; print('s UNSATISFIABLE'); sys.exit(10)", 1, "status 10, which its reply contradicts"),
        ("print('s SATISFIABLE'); print('v 1 x 0')", 1, 'not a reply: expected a literal, a whole number, found "x"'),
        ("print('s SATISFIABLE'); print('v 0')", 1, "model: gives a false model"),
    ],
)
def test_a_solver_that_breaks_down_is_saved_with_a_formula(test, tmp_path, script, status, says):
    run = test(python("-c", script), "--random", 1, *SMALL, "--junit", tmp_path / "ci.xml")
    assert (run.status, says in run.out) == (status, True)
    assert len(clauses_in(tmp_path / "out" / "position-1-1.cnf")) <= 1
    [[mark]] = ElementTree.parse(tmp_path / "ci.xml").iter("testcase")
    assert (mark.tag, "Run: " in mark.text) == ("failure" if status == 1 else "error", True)


def test_a_solver_that_may_give_up_has_its_share_counted(test):
    run = test(python("-c", "print('s UNKNOWN')"), "-", "--allow-missed", "--json", stdin=PIGEONHOLE)
    assert (run.status, run.json["by_depth"][-1]["depth"], run.json["by_depth"][-1]["found"]) == (
        0,
        "cases or counting",
        0,
    )


def test_a_hang_ends_the_run_and_is_saved_whole(test, tmp_path, time_is_up):
    time_is_up(lambda: False)
    time_is_up((tmp_path / "hanging").exists, "pyreason.crosscheck.process")
    hang = python("-c", "import sys, time; open(sys.argv[1], 'w'); time.sleep(600)", tmp_path / "hanging")
    run = test(hang, "--random", 5, *SMALL, "--json")
    assert (run.status, run.json["positions"], "gave no reply within" in run.err) == (3, 1, True)
    assert len(clauses_in(run.json["failures"][0]["files"][1])) > 100


def test_a_false_proof_is_kept_with_its_formula(test):
    script = "import sys; open(sys.argv[2], 'w').write('0'); print('UNSAT')"
    found = test(python("-c", script, "{cnf}", "{proof}"), "--random", 1, *SMALL, "--json").json
    assert [Path(file).suffix for file in sorted(found["failures"][0]["files"])] == [".cnf", ".drat", ".log"]


@pytest.mark.parametrize("command", [installed("cadical --no-binary --plain {cnf} {proof}")])
def test_a_solvers_proofs_are_kept_for_a_checker(test, tmp_path, command):
    assert test(command, "-", "--proof", tmp_path / "proofs", stdin=PIGEONHOLE).status == 0
    proofs = sorted(tmp_path.glob("proofs/*/*.drat"))
    assert any(path.stem.endswith("-envelope-Rope-no") for path in proofs)
    assert test(command, EXAMPLES / "kripke-clue.log", "--proof", tmp_path / "easy").status == 0
    assert any(tmp_path.glob("easy/*/*.drat"))
    assert refutes(proofs[0].read_text(), clauses_in(proofs[0].with_suffix(".cnf")))


@pytest.mark.slow
@pytest.mark.parametrize("command", [installed("picosat")])
def test_workers_change_nothing(test, command):
    one, two = (test(command, "--random", 12, "--workers", count) for count in (1, 2))
    assert (one.out.startswith("Agree"), one.out) == (True, two.out)


@pytest.mark.parametrize(
    ("output", "satisfiable", "models"),
    [
        ("c 1 2 0\r\ns SATISFIABLE\r\nv 1 -2\r\nv 3 0\r\nc done\r\n", True, [[1, -2, 3]]),
        ("SAT\n1 -2 3 0\n", True, [[1, -2, 3]]),
        ("sat\n1 -2\n3 \n", True, [[1, -2, 3]]),
        ("|  12 | 14 |\n17\nrestarts : 1\n\nUNSATISFIABLE\n", False, []),
        ("INDET\n", None, []),
    ],
)
def test_a_reply_is_read_among_other_output(output, satisfiable, models):
    reply = read_reply(output)
    assert (reply.satisfiable, list(reply.models.values()), reply.gave_up) == (satisfiable, models, satisfiable is None)
