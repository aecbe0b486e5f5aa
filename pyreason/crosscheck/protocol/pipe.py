"""One running solver, which is sent a line and answers with a line."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from pyreason.crosscheck.process import ending, stopping
from pyreason.crosscheck.protocol.reply import json_object
from pyreason.errors import LogError
from pyreason.logs.words import quoted

CRASH, NOISE, STALE, HANG = (
    "ends without a reply",
    "prints a line that is not a reply",
    "replies to another request",
    "gives no reply in time",
)
_LONGEST_REPLY = 32 * 2**20
_SECONDS_TO_END = 2.0
_KEPT_BYTES = 1000


class BreakdownError(Exception):
    def __init__(self, symptom: str, detail: str) -> None:
        super().__init__(f"the solver {detail}")
        self.symptom = symptom


class SolverProcess:
    """Started at its first request, and again after `close`. Threads tend its pipes, since any of them may block."""

    def __init__(self, command: Sequence[str], seconds: float) -> None:
        self._command, self._seconds = command, seconds
        self._stack = ExitStack()
        self._process: Any = None
        self.requests: list[str] = []
        """All that this process has been sent."""
        self._errors = b""

    @property
    def last_errors(self) -> str:
        """The end of its standard error."""
        return self._errors.decode(errors="replace")

    def ask(self, request: str, number: int) -> dict[str, Any]:
        if self._process is None:
            self._start()
        self.requests.append(request)
        line = self._next_line(request, self._seconds)
        if line is None:
            raise BreakdownError(HANG, f"gave no reply within the time limit of {self._seconds:g} s")
        if not line:
            raise BreakdownError(CRASH, self._ending())
        try:
            reply = json_object(line.decode("utf-8-sig", errors="replace"))
        except LogError as error:
            raise not_a_reply(error.cause) from None
        if "id" not in reply:
            raise not_a_reply(f'it has no "id": {quoted(line.decode(errors="replace").strip())}')
        if reply["id"] != number:
            raise BreakdownError(STALE, f"replied to request {reply['id']!r:.40} when it was sent request {number}")
        return reply

    def finish(self) -> None:
        """End its input. Whatever it prints after its last reply is no reply either."""
        if self._process and (line := self._next_line(None, min(self._seconds, _SECONDS_TO_END))):
            raise not_a_reply(f"after its last reply came {quoted(line.decode(errors='replace').strip())}")

    def close(self) -> None:
        self._stack.close()
        self._process = None

    def _start(self) -> None:
        pipe = subprocess.PIPE
        try:
            # In a session of its own, Ctrl-C comes to us alone, and is not taken for a crash.
            process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        except OSError as error:
            raise LogError(f"--solver {quoted(self._command[0])} cannot be started: {error.strerror}") from None
        self._stack.callback(process.wait)
        self._stack.enter_context(stopping(process.pid))
        self._process, self.requests, self._errors = process, [], b""
        self._to_send, self._received = SimpleQueue[str | None](), SimpleQueue[bytes]()
        self._stack.callback(self._to_send.put, None)
        self._listener = Thread(target=self._keep_errors, args=[process], daemon=True)
        self._listener.start()
        Thread(target=_exchange, args=[process, self._to_send, self._received], daemon=True).start()

    def _next_line(self, request: str | None, seconds: float) -> bytes | None:
        """Empty at the end of its output, and None after so many seconds."""
        deadline = time.monotonic() + seconds
        self._to_send.put(request)
        while True:
            with suppress(Empty):
                return self._received.get(timeout=0.2)
            if self._process.poll() is not None:  # a child of its own may hold the pipe open
                with suppress(Empty):
                    return self._received.get(timeout=_SECONDS_TO_END)
                return b""
            if time.monotonic() > deadline:
                return None

    def _keep_errors(self, process: Any) -> None:
        with process.stderr:
            while chunk := process.stderr.read1():
                if process is self._process:
                    self._errors = (self._errors + chunk)[-_KEPT_BYTES:]

    def _ending(self) -> str:
        try:
            status = self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            return "closed its output"
        self._listener.join(_SECONDS_TO_END)
        return f"{ending(status)}, without a reply"


def not_a_reply(cause: str) -> BreakdownError:
    return BreakdownError(NOISE, f"printed a line that is not a reply: {cause}")


def _exchange(process: Any, requests: SimpleQueue[str | None], replies: SimpleQueue[bytes]) -> None:
    """A line of output for each request, and one more for the end of them."""
    with process.stdout:
        for request in iter(requests.get, None):
            with suppress(OSError):  # it has died, which the read reports
                process.stdin.write(f"{request}\n".encode())
                process.stdin.flush()
            replies.put(process.stdout.readline(_LONGEST_REPLY))
        with suppress(OSError):
            process.stdin.close()
        replies.put(process.stdout.readline(_LONGEST_REPLY))
