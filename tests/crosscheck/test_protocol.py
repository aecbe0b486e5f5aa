"""`--protocol json` and `--corpus`, against the sample solver and a stand-in with planted faults."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

import pyreason
from examples.clue_solver import solve
from pyreason.crosscheck.cnf import DEEP, DIRECT, STATED, SUPPOSED
from pyreason.crosscheck.findings import STYLES, Attempt, Findings
from pyreason.crosscheck.json_protocol import request_for
from pyreason.crosscheck.judge import Judge
from pyreason.crosscheck.positions import Positions
from pyreason.crosscheck.process import command_line
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.crosscheck.proofs import assert_proved
from tests.support import EXAMPLES, ROOT

STAND_IN = Path(__file__).with_name("json_stand_in.py")
SMALL = ("--game", "kripke-clue")
BY_PYREASON = """
import json, sys, pyreason
for request in map(json.loads, sys.stdin):
    print(json.dumps({"id": request["id"]} | pyreason.loads(request["log"]).sheet().to_dict()), flush=True)
"""


def python(*words):
    return " ".join(f'"{word}"' for word in (sys.executable, *words))


@pytest.fixture
def test(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pyreason.crosscheck.campaign.MOST_SAVED", 1)

    def run(faults, count, *more):
        command = python(STAND_IN, *faults.split())
        result = cli(
            "crosscheck", "--random", count, "--solver", command, "--protocol", "json", "--out", tmp_path, *more
        )
        assert not [child for child in psutil.Process().children() if str(STAND_IN) in child.cmdline()]
        return result

    return run


def judge_of(text):
    return Judge(read_log(text), Findings(""))


def data(text):
    return json.loads(
        json.dumps(request_for(judge_of(text), Attempt("", number=1, name="", group="", log=text.splitlines())))
    )


def test_the_sample_solver_agrees_on_every_kind_of_position(cli):
    games = [word for game in ("clue", "ultimate-detective", "generalized-clue") for word in ("--game", game)]
    command = python(EXAMPLES / "clue_solver.py")
    run = cli("crosscheck", "--random", 18, "--solver", command, "--protocol", "json", *games, "--players", 4, "--json")
    assert (run.status, run.json["agree"], run.json["positions"], run.err) == (0, True, 18, "")
    assert {row["style"] for row in run.json["rows"]} == set(STYLES)


def test_a_false_mark_is_cut_down_until_no_line_can_go(test):
    found = test("hasty", 3, *SMALL, "--positions", "accusations", "--json").json
    [failure], [difference] = found["failures"], found["differences"]
    assert failure["symptoms"] == ["unsound: marks a cell that does not follow"]
    assert [line.split()[0 if line.split()[0].endswith(":") else 1] for line in failure["log"]] == [
        "game:",
        "players:",
        "accuses",
    ]
    log, exchange = map(Path, failure["files"])
    assert_proved(read_log(log.read_text("utf-8")), difference)
    assert json.loads(exchange.read_text("utf-8"))["request"]["log"] == log.read_text("utf-8")


def test_missed_deductions_fail_unless_they_are_allowed(test):
    options = (*SMALL, "--positions", "full-hands", "--json")
    strict, lenient = test("uncounted", 2, *options), test("uncounted", 2, *options, "--allow-missed")
    assert (strict.status, {each["kind"] for each in strict.json["differences"]}) == (1, {"missed"})
    assert all("lines" in each for each in strict.json["differences"])
    assert (lenient.status, lenient.json["agree"], lenient.json["differences"]) == (0, True, [])
    assert lenient.json["missed"] == sum(row["differences"] for row in strict.json["rows"]) > 0
    assert lenient.json["by_depth"][0]["share"] == 1 > lenient.json["share_found"]
    assert test("hasty", 3, *SMALL, "--positions", "accusations", "--allow-missed").status == 1


def test_odds_are_checked_to_the_tolerance(test):
    options = (*SMALL, "--positions", "counting")
    assert test("odds", 2, *options).status == test("off", 1, *options, "--tolerance", 0.021).status == 0


@pytest.mark.slow
def test_odds_that_are_two_points_off_are_caught(test):
    first = test("off", 1, *SMALL, "--positions", "counting", "--json").json["differences"][0]
    assert (first["kind"], first["theirs"] - first["ours"]) == ("odds", pytest.approx(0.02))


@pytest.mark.slow
def test_three_faults_are_few_symptoms(test):
    found = test("hasty uncounted rare", 200, "--json").json
    symptoms = {symptom for row in found["rows"] for symptom in row["symptoms"]}
    assert {failure["symptoms"][0] for failure in found["failures"]} == symptoms
    assert len(found["failures"]) < 8 < sum(row["differences"] for row in found["rows"]) / 20


@pytest.mark.slow
def test_a_false_mark_in_one_position_of_fifty_is_caught(test):
    assert test("rare", 200, "--json").json["differences"][0]["kind"] == "unsound"


def test_state_that_leaks_is_saved_with_the_requests_before_it(test):
    failure = test("stale", 2, *SMALL, "--positions", "counting", "--json").json["failures"][0]
    assert "requests that led to it" in failure["notes"][-1]
    requests = Path(failure["files"][-1]).read_text("utf-8").splitlines()
    assert [json.loads(request)["id"] for request in requests] == [1, 2]


def test_a_fault_that_does_not_come_again_still_has_its_proof(test, tmp_path, monkeypatch):
    monkeypatch.setenv("ONCE", str(tmp_path / "once"))
    found = test("once", 1, *SMALL, "--positions", "counting", "--json").json
    [failure], [difference] = found["failures"], found["differences"]
    assert "no such fault" in failure["notes"][0]
    assert_proved(read_log("\n".join(failure["log"])), difference)


@pytest.mark.parametrize(
    ("fault", "count", "says"),
    [
        ("late", 2, "replied to request 1 when it was sent request 2"),
        ("farewell", 1, 'after its last reply came "Goodbye"'),
        pytest.param("noise", 3, 'found "thinking..."', marks=pytest.mark.slow),
        pytest.param("crash", 3, "Assertion failed", marks=pytest.mark.slow),
    ],
)
def test_a_solver_that_breaks_down_fails_with_a_saved_log(test, tmp_path, fault, count, says):
    run = test(fault, count, *SMALL, "--positions", "counting,full-hands,accusations")
    assert (run.status, says in run.out) == (1, True)
    assert pyreason.load(tmp_path / f"position-1-{count}.log").sheet().consistent


def test_a_program_that_never_replies_stops_the_campaign(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pyreason.crosscheck.campaign.MOST_SAVED", 1)
    command = python("-S", "-c", "import sys; sys.exit('no such deck')")
    run = cli(
        "crosscheck",
        "--random",
        50,
        "--solver",
        command,
        "--protocol",
        "json",
        *SMALL,
        "--positions",
        "counting",
        "--out",
        tmp_path,
    )
    assert run.status == 1
    assert all(part in run.out for part in ("Stopped at 3 of 50", "exited with status 1", "no such deck"))
    assert "keeps failing" in run.out


def has_ended(pids):
    def running(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return any(not any(map(running, pids.read_text().split())) or time.sleep(0.05) for _ in range(200))


def test_a_hang_is_undecided_and_leaves_nothing_running(test, tmp_path, monkeypatch, time_is_up):
    monkeypatch.setenv("HANGING", str(pids := tmp_path / "hanging"))
    time_is_up(lambda: False)
    time_is_up(pids.exists, "pyreason.crosscheck.process")
    run = test("hang", 9, *SMALL, "--positions", "counting,accusations", "--junit", tmp_path / "ci" / "report.xml")
    assert (run.status, "gave no reply within" in run.err, has_ended(pids)) == (3, True, True)
    assert " accuses " in (tmp_path / "position-1-2.log").read_text("utf-8")
    suite = ElementTree.parse(tmp_path / "ci" / "report.xml").find("testsuite")
    assert [[child.tag for child in case] for case in suite] == [[], ["error"]]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="no signals")
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("send", "name"), [("kill", "SIGINT"), ("killpg", "SIGINT"), ("kill", "SIGTERM")])
def test_ctrl_c_leaves_no_solver_running(tmp_path, send, name, workers):
    pids = tmp_path / "hanging"
    command = [sys.executable, "-m", "pyreason", "crosscheck", "--random", "2", "--positions", "accusations"]
    command += ["--protocol", "json", "--solver", python(STAND_IN, "hang"), "--workers", str(workers)]
    options = {"cwd": ROOT, "env": os.environ | {"HANGING": str(pids)}, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as run:
        while not pids.exists() and run.poll() is None:
            time.sleep(0.05)
        getattr(os, send)(run.pid, getattr(signal, name))
        output = run.communicate(timeout=60)[0]
    assert (run.returncode, b"Traceback" in output, has_ended(pids)) == (130, False, True)


def test_skipped_positions_are_counted_and_are_no_agreement(test, tmp_path):
    some = test("picky", 4, "--players", "3,4", "--json", "--junit", tmp_path / "report.xml")
    skipped = sum(row["outcome"] == "skipped" for row in some.json["rows"])
    assert (some.status, 0 < skipped < 4) == (0, True)
    root = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert root.attrib == {"name": "pyreason crosscheck", "tests": "4", "failures": "0", "errors": "0"}
    assert root.find("testsuite").get("skipped") == str(skipped)
    every = test("picky", 1, "--players", 4, "--json")
    assert (every.status, every.json["agree"]) == (3, False)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["werewolf", "planet-x", "asp/examples/mastermind.lp"])
def test_any_game_can_be_put_to_a_solver(cli, tmp_path, monkeypatch, game):
    monkeypatch.chdir(ROOT)
    (tmp_path / "solver.py").write_text(BY_PYREASON)
    command = python(tmp_path / "solver.py")
    found = cli(
        "crosscheck",
        "--random",
        4,
        "--game",
        game,
        "--solver",
        command,
        "--protocol",
        "json",
        "--out",
        tmp_path,
        "--json",
    ).json
    assert (found["agree"], found["checked"] > 0) == (True, True)


@pytest.mark.parametrize(("game", "suffixes"), [("kripke-clue", ".cnf .json .log"), ("coin.lp", ".json .log")])
def test_a_corpus_holds_each_position_with_its_reply(cli, write, game, suffixes):
    write("coin.lp", "cell(coin,(h;t)). 1 {holds(coin,(h;t))} 1. move(look). answer(look,S) :- holds(coin,S).")
    run = cli("crosscheck", "--random", 2, "--game", game, "--corpus", "corpus")
    assert (run.status, run.out.startswith("Wrote 2 ")) == (0, True)
    assert sorted(path.suffix for path in Path("corpus").glob("position-1-2.*")) == suffixes.split()
    for log in Path("corpus").glob("*.log"):
        case = json.loads(log.with_suffix(".json").read_text("utf-8"))
        assert (case["request"]["log"], case["request"]["id"]) == (log.read_text("utf-8"), case["reply"]["id"])
        assert cli("crosscheck", log, "--sheet", log.with_suffix(".json"), "--json").json["agree"]


def test_a_log_is_put_to_a_solver_and_saved_with_its_rule_file(cli, write):
    write("coin.lp", "cell(coin,(h;t)). 1 {holds(coin,(h;t))} 1. move(look). answer(look,S) :- holds(coin,S).")
    script = "[print('{\\42id\\42: 1, \\42consistent\\42: true}', flush=True) for _ in open(0)]"
    log = write("toss.log", "game: coin.lp\ngiven: holds(coin,h)\nlook: h")
    found = cli("crosscheck", log, "--solver", python("-S", "-c", script), "--protocol", "json", "--json").json
    assert [each["kind"] for each in found["differences"]] == ["missed", "missed"]
    assert found["failures"][0]["log"] == ["game: coin.lp", "given: holds(coin,h)"]
    assert pyreason.load("disagreements/position-1-1.log").sheet().to_dict()["worlds"] == 1


def test_a_users_game_for_several_is_seen_from_one_seat(cli, tmp_path):
    assert (
        cli("crosscheck", "--random", 1, "--game", ROOT / "asp/examples/missing_card.lp", "--corpus", tmp_path).status
        == 0
    )
    request = json.loads((tmp_path / "position-1-1.json").read_text("utf-8"))["request"]
    header = request["header"]
    assert (header["players"], header["me"] in header["players"]) == (["ann", "bob", "cat"], True)
    assert f"I see: {'; '.join(map(str, header['seen']))}\n" in request["log"]
    assert pyreason.load(tmp_path / "position-1-1.log").sheet().consistent


def test_a_clue_request_spells_out_who_passed():
    request = data("game: clue\nplayers: A, B, C, D\nme: A\nA suggests Plum, Rope, Hall: C shows Rope\nB has Study")
    assert (request["header"]["hands"]["B"], request["header"]["my_cards"]) == ({"least": 4, "most": 5}, None)
    suggestion, holding = ({key: entry[key] for key in entry if key != "text"} for entry in request["entries"])
    replies = [{"player": "B", "kind": "passes", "card": None}, {"player": "C", "kind": "shows", "card": "Rope"}]
    assert suggestion == {
        "line": 4,
        "type": "suggestion",
        "player": "A",
        "cards": ["Plum", "Rope", "Hall"],
        "replies": replies,
    }
    assert holding == {"line": 5, "type": "holding", "place": "B", "cards": ["Study"], "has": True}


@pytest.mark.parametrize("name", ["ultimate-detective", "generalized-clue", "planet-x", "werewolf"])
def test_the_manual_has_every_key_of_a_request(name):
    request = data((EXAMPLES / f"{name}.log").read_text("utf-8"))
    manual = (ROOT / "docs/reference.md").read_text("utf-8").partition("## The JSON protocol for solvers")[2]
    keys = {*request, *request["header"], *(key for entry in request["entries"] for key in (*entry, entry["type"]))}
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_a_claim_has_its_type_and_named_parts():
    entries = data((EXAMPLES / "werewolf.log").read_text("utf-8"))["entries"]
    claim = next(entry for entry in entries if entry["text"] == "Dan claims Seer: Cat is Werewolf")
    assert (claim["type"], claim["parts"]) == ("claim", [{"place": "Cat", "card": "Werewolf"}])


@pytest.mark.parametrize(
    ("entries", "cell", "depth"),
    [
        ("B has Rope", ("B", "Rope"), STATED),
        ("B has Rope", ("C", "Rope"), DIRECT),
        ("B has Plum, Green\nA suggests White, Rope, Hall: B shows", ("B", "Study"), SUPPOSED),
        ("\n".join(f"{a} suggests Plum, Rope, Hall: {b} shows" for a, b in ("AB", "BC", "CD")), ("E", "Rope"), DEEP),
    ],
)
def test_the_depth_of_an_argument(entries, cell, depth):
    assert judge_of(f"game: clue\nplayers: A, B, C, D, E, F\n{entries}").depths[cell] == depth


@pytest.mark.parametrize("game", ["clue", "master-detective", "kripke-clue", "generalized-clue"])
def test_built_positions_are_true_unless_they_are_meant_to_clash(game):
    plan, clashes = Positions(RuleOptions(), seed=5, game=[game], positions=STYLES[1:], players=(3, 4)), []
    for trial in map(plan.blank, range(1, 16)):
        request = data("\n".join(plan.lines(trial)))
        if solve(request["header"], request["entries"]) is None:
            clashes.append(trial.style)
    assert set(clashes) == {"contradiction"}


@pytest.mark.parametrize("form", ['"{}" -x "a b"', '{} -x "a b"'])
def test_a_windows_path_with_spaces_is_one_program(monkeypatch, form):
    program = r"C:\Program Files\O'Neill\solver.exe"
    monkeypatch.setattr("pyreason.crosscheck.process._WINDOWS", True)
    monkeypatch.setattr("shutil.which", lambda name: name if name == program else None)
    assert command_line(form.format(program)) == [program, "-x", "a b"]


@pytest.mark.skipif(sys.platform == "win32", reason="its quoting is tested above")
def test_a_path_with_spaces_needs_no_quotes(tmp_path):
    (program := tmp_path / "my solver").touch(0o755)
    assert command_line(f"{program} -x") == command_line(shlex.join([str(program), "-x"])) == [str(program), "-x"]
