"""The sandbox's other end: a process that runs one job after another until its parent closes the pipe, or dies."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any


def send(stream: IO[bytes], message: object) -> None:
    """Pickled twice, so that a message which cannot be read costs only itself, and not those after it."""
    pickle.dump(pickle.dumps(message), stream)
    stream.flush()


def listen(stream: IO[bytes], messages: "SimpleQueue[bytes]") -> None:
    """Pass on each message until the other end is gone, and then an empty one."""
    with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(stream))
    messages.put(b"")


def serve(most_bytes: int, scratch_path: str, jobs_pipe: int, replies_pipe: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    incoming, outgoing = os.fdopen(os.dup(jobs_pipe), "rb"), os.fdopen(os.dup(replies_pipe), "wb")
    # On Windows, importing numpy hangs while another thread waits on standard input. And clingo prints when it crashes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (jobs_pipe, replies_pipe, 0, 1, 2):
        os.dup2(nowhere, descriptor)
    _limit_resources(most_bytes)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen_and_end, args=(incoming, jobs, scratch_path), daemon=True).start()
    while True:
        send(outgoing, _reply(jobs.get()))


def _reply(message: bytes) -> tuple[Any, Exception | None]:
    try:
        job, arguments = pickle.loads(message)
        return job(*arguments), None
    except Exception as error:
        # Its frames hold clingo's objects, and with them the memory and the open scratch file.
        error.__context__ = None
        return None, error.with_traceback(None)


def _listen_and_end(incoming: IO[bytes], jobs: "SimpleQueue[bytes]", scratch_path: str) -> None:
    """In a thread of its own, so that the end of the pipe is seen in the middle of a grounding."""
    try:
        listen(incoming, jobs)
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
