"""Rules that never finish are stopped, by name, and leave no process."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

import pyreason
from pyreason import limits
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import typed_rules
from tests.support import EXAMPLES

ENDLESS = "n(0).\nn(N + 1) :- n(N).\n"
ENDLESS_AND_SMALL = "n(1..3000). :- n(A), n(B), n(C), n(D), A * B * C * D = -1 - A * A * A."
posix_only = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals or fork")


@pytest.fixture(autouse=True)
def no_workers():
    sandbox.stop_workers()
    yield
    sandbox.stop_workers()


def workers(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            found += [child] if parent or "pyreason.engine.ground.sandbox" in " ".join(child.cmdline()) else []
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def ended(process):
    """A process shows as a zombie once its main thread is gone, but has ended only with its last."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def worlds(log, rules):
    return pyreason.load(log, rules=[rules]).sheet().to_dict()["worlds"]


def test_all_rules_share_one_worker(write, kripke):
    pyreason.load(kripke).sheet()
    assert worlds(kripke, write("a.lp", ":- holds(envelope, plum).")) == 200
    first = workers()
    assert worlds(kripke, write("b.lp", ":- not holds(envelope, plum).")) == 100
    assert len(first) == 1
    assert workers() == first


def test_a_failure_of_this_process_leaves_no_stale_reply():
    with sandbox.worker() as worker, pytest.raises(ZeroDivisionError):
        worker.run("counting", len, "abc", meanwhile=lambda: 1 / 0)
    assert sandbox.run("counting", len, "ab") == 2


def test_the_time_limit_stops_grounding_and_the_next_question_works(write, kripke, time_is_up):
    log = pyreason.load(kripke, rules=[write("a.lp", ":- holds(envelope, plum).")])._log
    assert log.game.setup.ground()
    (busy,) = workers()
    rules = log.game.rules.plus(typed_rules(ENDLESS, "endless.lp"))
    idle = busy.cpu_times().user
    time_is_up(lambda: busy.is_running() and busy.cpu_times().user > idle + 0.1)
    with (
        pytest.raises(pyreason.LimitError, match=r"time limit of 0.3 s .* grounding a.lp and endless.lp"),
        limits.time_limit(0.3),
    ):
        ground(rules)
    assert not busy.is_running()
    assert log.knowledge.worlds == 200


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (ENDLESS, "house.lp, line 2: that rule makes new terms"),
        ("small(1..3).\nbig(1..2000000000).", "house.lp, line 2: that rule has a huge range"),
        ("{ n(1..2000) }. :- n(A), n(B), n(C).", "the ground program passed 6 MB"),
    ],
)
def test_the_memory_limit_names_itself_and_the_cause(cli, write, kripke, monkeypatch, rules, cause):
    monkeypatch.setattr(limits, "MAX_GROUNDING_BYTES", 100 * 2**20)
    run = cli("sheet", kripke, "--rules", write("house.lp", rules))
    assert run.status == 3
    assert "GB of memory for a user's rules was reached while grounding house.lp" in run.err
    assert cause in run.err


def test_a_crash_in_clingo_is_a_message(cli, write, kripke):
    run = cli("sheet", kripke, "--rules", write("house.lp", "p(" * 200_000 + "a" + ")" * 200_000 + "."))
    assert (run.status, "house.lp" in run.err) == (2, True)


def test_a_worker_that_died_while_idle_is_replaced(write, kripke):
    assert worlds(kripke, write("a.lp", "a.")) == 300
    (idle,) = workers()
    idle.kill()
    wait_for(lambda: ended(idle) and not sandbox._idle[0].is_alive)  # a thread must notice that the pipe has closed
    assert worlds(kripke, write("b.lp", "b.")) == 300


def test_the_working_directory_cannot_give_the_worker_code(write, kripke, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend("")
    write("clingo.py", "open('ran', 'w')")
    assert worlds(kripke, write("a.lp", "own_folder.")) == 300
    assert not (tmp_path / "ran").exists()


def test_a_temporary_folder_may_have_any_letters(write, kripke, monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "_IN_MEMORY", False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "Zoë"))
    write("Zoë/other", "")
    assert worlds(kripke, write("a.lp", "in_a_folder.")) == 300
    assert sandbox.run("looking", os.getcwd) == str(tmp_path)


def test_a_job_cannot_reach_the_pipes_through_the_standard_streams():
    assert sandbox.run("reading", os.read, 0, 1) == b""
    assert sandbox.run("writing", os.write, 1, b"noise") == 5
    assert sandbox.run("counting", len, "ab") == 2


def test_without_files_in_memory_a_temporary_one_is_used_and_removed(write, kripke, monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "_IN_MEMORY", False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    write(f".pyreason.aspif.{2**22 + 1}-0badf00d.tmp", "left by a process that was killed")
    assert pyreason.load(kripke).sheet().to_dict()["worlds"] == worlds(kripke, write("a.lp", "on_disk.")) == 300
    assert len(list(tmp_path.glob("*.aspif.*"))) == 1
    sandbox.stop_workers()
    assert not list(tmp_path.glob("*.aspif.*"))


@posix_only
def test_a_ground_program_that_is_cut_short_is_never_used(monkeypatch, tmp_path):
    import resource

    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path))
    run = subprocess.run(
        [sys.executable, "-B", "-m", "pyreason", "sheet", EXAMPLES / "clue.log"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (22 * 1024, 22 * 1024)),
    )
    assert (run.returncode, run.stdout, "limit on the size of a file" in run.stderr) == (3, "", True)


def test_threads_do_not_share_a_worker(write, kripke):
    files = [write(f"{n}.lp", f":- holds(envelope, ({cards})).") for n, cards in enumerate(["plum", "plum; mustard"])]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(worlds, [kripke] * 8, files * 4)) == [200, 100] * 4


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_a_worker_of_its_own(write, kripke):
    assert worlds(kripke, write("a.lp", "before_fork.")) == 300
    ours = workers()
    if (child := os.fork()) == 0:
        try:
            os._exit(worlds(kripke, write("b.lp", ":- holds(envelope, plum).")))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 200
    assert worlds(kripke, write("c.lp", "after_fork.")) == 300
    assert workers() == ours


@pytest.mark.slow
def test_joblib_workers_have_their_own(write, kripke):
    games = {"games": 4, "seed": 1, "rules": [write("a.lp", ":- holds(envelope, plum).")]}
    alone, spread = (pyreason.simulate("kripke-clue", ["random"] * 3, workers=n, **games) for n in (1, 2))
    assert alone.equals(spread)


@posix_only
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_the_worker_ends_with_its_parent_in_the_middle_of_grounding(write, kripke, ending):
    command = [sys.executable, "-m", "pyreason", "sheet", kripke, "--rules", write("house.lp", ENDLESS_AND_SMALL)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as parent:
        try:
            (worker,) = wait_for(lambda: workers(parent.pid))
            wait_for(lambda: worker.cpu_times().user > 0.4)
            parent.send_signal(getattr(signal, ending))
            assert parent.communicate()[1] == ("pyreason: interrupted\n" if ending == "SIGINT" else "")
        finally:
            parent.kill()
    wait_for(lambda: ended(worker))
