"""Someone's solver as a process, under any protocol: how it is started, asked and stopped."""

import os
import re
import shlex
import shutil
import signal
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Thread
from typing import Any

import psutil

from pyreason.errors import LogError
from pyreason.files import note_input
from pyreason.limits import clock_stopped
from pyreason.logs.words import quoted

# The symptoms of a solver that breaks down.
CRASH = "ends without a reply"
NOISE = "prints what is not a reply"
STALE = "replies to another request"
HANG = "gives no reply in time"
GAVE_UP = "gives up"
SECONDS_TO_END = 2.0
_WINDOWS = sys.platform == "win32"
_LONGEST_OUTPUT = 32 * 2**20
_KEPT_BYTES = 1000
_KEPT_LINES = 6
_ESCAPE = re.compile(r"\x1b\[[0-?]*[@-~]")


def command_line(command: str) -> list[str]:
    """Split as a shell would, but run by none. The program's path may have spaces, with or without quotes."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if _WINDOWS:  # where a backslash is part of a path, and so is an apostrophe
        lexer.escape = ""
        lexer.quotes = '"'
    try:
        words = [command] if shutil.which(command) else list(lexer)
    except ValueError as error:
        raise LogError(f"--solver {quoted(command)} cannot be read: {error}") from None
    for end in range(1, len(words) + 1):
        if program := shutil.which(os.path.expanduser(" ".join(words[:end]))):  # noqa: PTH111 (Path drops a leading ./)
            for word in program, *words[end:]:
                note_input(Path(word))
            return [program, *words[end:]]
    hint = "; for one in this folder, put ./" if words and shutil.which(f"./{words[0]}") else ""
    raise LogError(f"--solver {quoted(command)} is not a program that can be run{hint}")


class BreakdownError(Exception):
    def __init__(self, symptom: str, detail: str, last_words: list[str]) -> None:
        super().__init__(f"the solver {detail}")
        self.symptom = symptom
        self.last_words = last_words


class SolverProcess:
    """The solver is started when it is first asked, and again after `close` or a breakdown."""

    def __init__(self, command: Sequence[str], seconds: float, on_terminal: bool = False) -> None:
        """It may take `seconds` over each reply. Windows has no terminal to give it, and uses pipes."""
        self._command = command
        self.seconds = seconds
        self._on_terminal = on_terminal and not _WINDOWS
        self.process: Any = None
        self.unread = bytearray()

    @clock_stopped()
    def ask(self, text: str, end: re.Pattern[bytes] | None = None, awaited: str = "reply") -> str:
        """Send the text, and return the output up to `end`. Without one, close its input and wait until it exits."""
        deadline = time.monotonic() + self.seconds
        if not self.process:
            self._start()
        self.sent.append(text)
        # Either pipe may block, and only a thread can be given up on under every system.
        talker = Thread(target=_talk, args=[self.process, text, end, self.unread], daemon=True)
        talker.start()
        while talker.is_alive() and self.process.poll() is None:
            if time.monotonic() > deadline:
                cause = f"gave no {awaited} within the time limit of {self.seconds:g} s; --time-limit raises it"
                raise self.breakdown(HANG, cause)
            talker.join(0.1)
        talker.join(SECONDS_TO_END)  # it has exited, but a child of its own may hold the pipe open
        if len(self.unread) > _LONGEST_OUTPUT:
            raise self.breakdown(NOISE, "printed without end")
        reply = self.unread
        if end:
            if not (found := end.search(reply)):
                raise self.crash(awaited)
            reply, self.unread = reply[: found.end()], reply[found.end() :]
        return reply.decode("utf-8-sig", errors="replace")

    def crash(self, awaited: str = "reply") -> BreakdownError:
        """The error for a solver that has exited too soon. A negative status is a signal's."""
        status = self.process.wait()
        how = f"exited with status {status}"
        if status < 0:
            how = f"crashed with signal {-status} ({signal.strsignal(-status)})"
        return self.breakdown(CRASH, f"{how}, without a {awaited}")

    def breakdown(self, symptom: str, detail: str) -> BreakdownError:
        """Stop the solver, and make the error to raise. `detail` completes "the solver ..."."""
        self.close()
        self._listener.join(SECONDS_TO_END)
        last = (self.unread[-_KEPT_BYTES:] + bytes(self._errors)).decode(errors="replace")
        return BreakdownError(symptom, detail, _ESCAPE.sub("", last).strip().splitlines()[-_KEPT_LINES:])

    def close(self) -> None:
        """Kill the solver and all that it started."""
        process = self.process
        self.process = None
        if not process:
            return
        with suppress(psutil.Error):
            if process.poll() is None:
                for child in psutil.Process(process.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        child.kill()
        if sys.platform != "win32":
            with suppress(OSError):  # what a wrapper left behind when it died is nobody's child
                os.killpg(process.pid, signal.SIGKILL)
        with process:  # which closes its pipes, and waits for it
            process.kill()

    def _start(self) -> None:
        options: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE}
        if self._on_terminal:
            ours, theirs = os.openpty()
            # On a plain, wide terminal, with no key bindings of the user's, readline prints each prompt just once.
            plain = os.environ | {"TERM": "dumb", "COLUMNS": "500", "INPUTRC": os.devnull}
            options = {"stdin": theirs, "env": plain, "preexec_fn": _take_the_terminal}
        try:
            # In a session of its own, Ctrl-C comes to us alone, and is not taken for a crash.
            process = self.process = Popen(self._command, 0, stderr=PIPE, start_new_session=True, **options)
        except OSError as error:
            raise LogError(f"--solver {quoted(self._command[0])} cannot be started: {error.strerror}") from None
        if self._on_terminal:
            os.close(theirs)
            process.stdin = process.stdout = os.fdopen(ours, "r+b", 0)
        self.sent: list[str] = []
        """All that this process has been sent."""
        self.unread = bytearray()
        self._errors = deque[int](maxlen=_KEPT_BYTES)
        # The listener takes the pipe over, so that closing the process does not lose its last words.
        self._listener = Thread(target=_keep_the_end, args=[process.stderr, self._errors], daemon=True)
        process.stderr = None
        self._listener.start()


def _take_the_terminal() -> None:
    """The solver then ends when we do, even under nohup. It would otherwise spin on its closed input."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    os.login_tty(0)


def _talk(process: Any, text: str, end: re.Pattern[bytes] | None, output: bytearray) -> None:
    with suppress(OSError, ValueError):  # it has died, which the reading shows
        process.stdin.write(text.encode())
        if not end:
            process.stdin.close()
    with suppress(OSError, ValueError):  # a terminal reports its end as an error
        searched = 0
        while not (end and end.search(output, searched)) and len(output) <= _LONGEST_OUTPUT:
            searched = len(output) - _KEPT_BYTES
            if not (chunk := process.stdout.read(2**16)):
                break
            output += chunk
        else:
            return
    process.wait()


def _keep_the_end(stream: Any, end: deque[int]) -> None:
    with stream:
        while chunk := stream.read(2**16):
            end += chunk[-_KEPT_BYTES:]
