"""A process for what clingo does with rules, which may never end, fill the memory, or crash.

A worker is kept for the next job, as starting one costs more than most groundings. It ends when its pipe closes, so
it cannot outlive this process however that ends. It is not made with `multiprocessing`, which would import the
user's main script again, and which a daemonic process may not use.
"""

import atexit
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from pyreason import limits
from pyreason.errors import LimitError, LogError
from pyreason.files import clear_drafts

if TYPE_CHECKING:
    import subprocess

Result = TypeVar("Result")

_START = """
import sys
_, most_bytes, scratch_path, *sys.path = sys.argv
from pyreason.engine.ground.sandbox import serve
serve(int(most_bytes), scratch_path, 0, 1)
"""
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_UNMEASURED = 0.2  # so short a job cannot fill the memory, and psutil is slow to import
_GROWTH = 16  # about how much larger a ground program is once it has been read than as text
_idle: list["Worker"] = []
_running: set["Worker"] = set()
_disowned: list["Worker"] = []
"""Kept, since a `Popen` that is dropped while its process runs gives a warning."""
_IN_MEMORY = hasattr(os, "memfd_create") and Path("/proc/self/fd").is_dir()


class Scratch:
    """clingo writes a ground program only to a file. This one is in memory if it can be, so that no disk is needed."""

    def __init__(self) -> None:
        self.descriptors: tuple[int, ...] = ()
        """What a child process must inherit to find the file under the same path."""
        if _IN_MEMORY:
            self.descriptors = (os.memfd_create("pyreason"),)
            self.path = f"/proc/self/fd/{self.descriptors[0]}"
        else:
            import tempfile

            name = Path(tempfile.gettempdir(), "pyreason.aspif")
            clear_drafts(name)
            self.path = str(name.with_name(f".{name.name}.{os.getpid()}-{os.urandom(4).hex()}.tmp"))
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))

    def size(self) -> int:
        return os.stat(self.path).st_size  # noqa: PTH116 (pathlib would take a fifth of a small grounding)

    def take(self) -> str:
        """What was written. The file is left empty."""
        with open(self.path, "r+b", buffering=0) as stream:  # noqa: PTH123
            text = stream.read().decode(errors="replace")
            stream.truncate(0)
        return text.replace("\r\n", "\n") if os.name == "nt" else text

    def close(self) -> None:
        if self.descriptors:
            os.close(self.descriptors[0])
        else:
            Path(self.path).unlink(missing_ok=True)


class _Forked:
    """The little of `Popen` that a worker needs, for a copy of this process."""

    def __init__(self, scratch_path: str) -> None:
        jobs = os.pipe()
        replies = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.close(jobs[1])
                os.close(replies[0])
                serve(limits.MAX_GROUNDING_BYTES, scratch_path, jobs[0], replies[1])
            finally:
                os._exit(1)
        os.close(jobs[0])
        os.close(replies[1])
        self.stdin = os.fdopen(jobs[1], "wb")
        self.stdout = os.fdopen(replies[0], "rb")

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        os.waitpid(self.pid, 0)


def _spawned(scratch: Scratch) -> "subprocess.Popen[bytes]":
    import subprocess

    # -P, and no "" in the path: the working directory may be a stranger's, with a clingo.py in it.
    path = [*filter(None, map(str, sys.path)), str(Path(__file__).parents[3])]
    return subprocess.Popen(
        [sys.executable, "-P", "-S", "-c", _START, str(limits.MAX_GROUNDING_BYTES), scratch.path, *path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        pass_fds=scratch.descriptors,
    )


class Worker:
    def __init__(self, fork: bool = False) -> None:
        self.scratch = Scratch()
        """A file that both ends can open, for a result that should be measured before it is read."""
        self.memory = 0
        """In bytes, when last looked at."""
        self.process = _Forked(self.scratch.path) if fork else _spawned(self.scratch)
        self._jobs = cast(BufferedWriter, self.process.stdin)
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        # Windows cannot wait on a pipe with a timeout, but any system can wait on a queue.
        self._listener = threading.Thread(target=_listen, args=(self.process.stdout, self._replies), daemon=True)
        self._listener.start()
        _running.add(self)

    @property
    def is_alive(self) -> bool:
        return self._listener.is_alive()

    def run(
        self,
        activity: str,
        job: Callable[..., Result],
        *arguments: object,
        meanwhile: Callable[[], object] = lambda: None,
        abandoned: Callable[[], bool] = bool,
    ) -> Result:
        """Run `job`, a module's function on plain values, while this process calls `meanwhile`.

        `activity` completes "while ..." if a limit is reached. The job is stopped as soon as it is `abandoned`.
        """
        try:
            with limits.time_limit():
                with suppress(OSError):  # the worker has died
                    _send(self._jobs, (job, arguments))
                meanwhile()
                reply = self._wait(activity, abandoned)
        except BaseException:
            self.stop()
            raise
        result, fault = pickle.loads(reply) if reply else (None, RecursionError())
        if isinstance(fault, MemoryError | RecursionError):
            self.stop()
            raise self._cause_of(fault, activity)
        if fault:
            raise fault
        return cast(Result, result)

    def _wait(self, activity: str, abandoned: Callable[[], bool]) -> bytes:
        reply = None
        first_measure = time.monotonic() + _SECONDS_UNMEASURED
        try:
            while reply is None:
                try:
                    reply = self._replies.get(timeout=_SECONDS_BETWEEN_LOOKS)
                except Empty:
                    if time.monotonic() > first_measure:
                        self._measure()
                    if abandoned():
                        raise LimitError(f"stopped while {activity}, since nobody waits for the answer") from None
                if self.scratch.size() > (most := limits.MAX_GROUNDING_BYTES // _GROWTH):
                    raise _out_of_memory(activity, f": the ground program passed {most // 2**20} MB as text")
                if self.memory > limits.MAX_GROUNDING_BYTES:
                    raise _out_of_memory(activity)
        except limits.TimeLimitError as error:
            raise error.during(activity) from None
        return reply

    def _measure(self) -> None:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            # In a virtual environment on Windows, python.exe only launches the real one.
            family = [process, *(process.children() if os.name == "nt" else ())]
            self.memory = sum(member.memory_info().rss for member in family)

    def _cause_of(self, error: Exception, activity: str) -> Exception:
        # When memory runs out the system may kill the worker, or clingo abort, before either can say why.
        if isinstance(error, MemoryError) or self.memory * _GROWTH > limits.MAX_GROUNDING_BYTES:
            return _out_of_memory(activity, ", or this machine has less to give")
        return LogError(f"clingo crashed while {activity}; a term may be nested too deeply, or a number too large")

    def stop(self) -> None:
        if self in _running:
            _running.discard(self)
            with suppress(OSError):
                self.process.kill()
                self.process.wait()
            self._listener.join(1)
            self.hang_up()
            with suppress(OSError):
                self.scratch.close()

    def hang_up(self) -> None:
        """Close the pipe, without sending the rest of a message that was interrupted."""
        self._jobs.raw.close()


def _out_of_memory(activity: str, detail: str = "") -> LimitError:
    limit = f"{limits.MAX_GROUNDING_BYTES / 2**30:g} GB"
    return LimitError(f"the limit of {limit} of memory for a user's rules was reached while {activity}{detail}")


def fork_worker() -> None:
    """Make a worker by forking, so that it need not load clingo. Call it only before any thread has started."""
    from pyreason.engine.ground import grounder  # noqa: F401 (both ends need them)
    from pyreason.engine.solving import consequences  # noqa: F401 (both ends need them)

    if hasattr(os, "fork"):
        _idle.append(Worker(fork=True))


@contextmanager
def worker(idle: list[Worker] = _idle) -> Iterator[Worker]:
    """A worker that no other thread is using: the one of `idle` that was used last, or a new one."""
    try:
        taken = idle.pop()
    except IndexError:
        taken = Worker()
    if not taken.is_alive:
        taken.stop()
        taken = Worker()
    try:
        yield taken
    finally:
        if taken.memory * _GROWTH > limits.MAX_GROUNDING_BYTES:  # it would not give that back
            taken.stop()
        if taken in _running:
            idle.append(taken)


def run(activity: str, job: Callable[..., Result], *arguments: object) -> Result:
    with worker() as taken:
        return taken.run(activity, job, *arguments)


@atexit.register
def stop_workers() -> None:
    _idle.clear()
    for each in list(_running):
        each.stop()


def _disown() -> None:
    """A forked child must neither talk to its parent's workers, nor hold their pipes open."""
    for each in _running:
        each.hang_up()
        _disowned.append(each)
    _idle.clear()
    _running.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def _send(stream: IO[bytes], message: object) -> None:
    """Pickled twice, so that a message which cannot be read costs only itself, and not those after it."""
    pickle.dump(pickle.dumps(message), stream)
    stream.flush()


def _listen(stream: IO[bytes], messages: "SimpleQueue[bytes]") -> None:
    """Pass on each message until the other end is gone, and then an empty one."""
    with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(stream))
    messages.put(b"")


def serve(most_bytes: int, scratch_path: str, jobs_pipe: int, replies_pipe: int) -> None:
    """The worker's end: run one job after another until the parent closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    incoming = os.fdopen(os.dup(jobs_pipe), "rb")
    outgoing = os.fdopen(os.dup(replies_pipe), "wb")
    # On Windows, importing numpy hangs while another thread waits on standard input. And clingo prints when it crashes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (jobs_pipe, replies_pipe, 0, 1, 2):
        os.dup2(nowhere, descriptor)
    _limit_resources(most_bytes)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen_and_end, args=(incoming, jobs, scratch_path), daemon=True).start()
    while True:
        _send(outgoing, _reply(jobs.get()))


def _reply(message: bytes) -> tuple[Any, Exception | None]:
    try:
        job, arguments = pickle.loads(message)
        return job(*arguments), None
    except Exception as error:
        # Its frames hold clingo's objects, and with them the memory and the open scratch file.
        error.__context__ = None
        return None, error.with_traceback(None)


def _listen_and_end(incoming: IO[bytes], jobs: "SimpleQueue[bytes]", scratch_path: str) -> None:
    """This runs in a thread of its own, so that a closed pipe ends the process even in mid-grounding."""
    try:
        _listen(incoming, jobs)
    finally:
        with suppress(OSError):
            os.unlink(scratch_path)  # noqa: PTH108
        os._exit(0)


def _limit_resources(most_bytes: int) -> None:
    """The parent watches the memory in use, on every system. This holds while it is not looking."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, most_bytes * 3 // 2 + 2**28)):
            soft, hard = resource.getrlimit(kind)
            if soft == resource.RLIM_INFINITY or soft > most:
                with suppress(ValueError, OSError):  # macOS refuses a limit on address space
                    resource.setrlimit(kind, (most, hard))
