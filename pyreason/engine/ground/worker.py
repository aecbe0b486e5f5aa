"""The sandbox's other end: a process that runs one job after another until its parent closes the pipe, or dies."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

_HEADER_BYTES = 8


def send(stream: IO[bytes], message: object) -> None:
    data = pickle.dumps(message)
    rest = memoryview(len(data).to_bytes(_HEADER_BYTES) + data)
    while rest:
        rest = rest[stream.write(rest) :]
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """One pickled message. Raises EOFError once the other end is gone."""
    return _read(stream, int.from_bytes(_read(stream, _HEADER_BYTES)))


def _read(stream: IO[bytes], size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (piece := stream.read(size - len(data))):
            raise EOFError
        data += piece
    return bytes(data)


def serve(most_bytes: int, scratch_path: str, jobs_pipe: int, replies_pipe: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    incoming, outgoing = os.fdopen(jobs_pipe, "rb", 0), os.fdopen(replies_pipe, "wb", 0)
    _limit_resources(most_bytes)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, jobs, scratch_path), daemon=True).start()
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


def _listen(incoming: IO[bytes], jobs: "SimpleQueue[bytes]", scratch_path: str) -> None:
    """In a thread of its own, so that the end of the pipe is seen in the middle of a grounding."""
    try:
        while True:
            jobs.put(receive(incoming))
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
