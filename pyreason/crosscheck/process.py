"""Someone's solver as a process: the words that start it, how it ended, and how it is stopped."""

import os
import shlex
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from pyreason.errors import LogError
from pyreason.logs.words import quoted

_WINDOWS = sys.platform == "win32"


def command_line(command: str) -> list[str]:
    """Split as a shell would, but run by none. The program's path may have spaces, with or without quotes."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if _WINDOWS:  # where a backslash is part of a path, and so is an apostrophe
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = [command] if shutil.which(command) else list(lexer)
    except ValueError as error:
        raise LogError(f"--solver {quoted(command)} cannot be read: {error}") from None
    for end in range(1, len(words) + 1):
        if program := shutil.which(os.path.expanduser(" ".join(words[:end]))):  # noqa: PTH111 (Path drops a leading ./)
            return [program, *words[end:]]
    hint = "; for one in this folder, put ./" if words and shutil.which(f"./{words[0]}") else ""
    raise LogError(f"--solver {quoted(command)} is not a program that can be run{hint}")


@contextmanager
def stopping(pid: int) -> Iterator[None]:
    """At the end, kill this process and all that it started. It is the leader of a session, where there are such."""
    solver = None
    try:
        with suppress(psutil.Error):  # taken now, so that a later process with the same id is never taken for it
            solver = psutil.Process(pid)
        yield
    finally:
        with suppress(psutil.Error):
            for process in [*solver.children(recursive=True), solver] if solver else []:
                with suppress(psutil.Error):
                    process.kill()
        if sys.platform != "win32":
            with suppress(OSError):  # what a wrapper left behind when it died is nobody's child
                os.killpg(pid, signal.SIGKILL)


def ending(status: int) -> str:
    """Completes "the solver ...". A negative status is a signal's."""
    return f"crashed: {signal.strsignal(-status)} (signal {-status})" if status < 0 else f"exited with status {status}"
