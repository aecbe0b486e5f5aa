"""One game with a running C solver, through its prompts."""

import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import pexpect
import psutil

from pyreason.crosscheck.csolver.lines import Said, said_in
from pyreason.crosscheck.csolver.opponents import Opponents
from pyreason.crosscheck.csolver.screen import screen_rows
from pyreason.crosscheck.process import ending, stopping
from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_LOG_BYTES
from pyreason.logs.words import quoted

_HAS_PTY = sys.platform != "win32"
_WAITING = re.compile(r"(?:\?> |Press enter for next round\.)(?:\x1b\[[0-?]*[@-~])*\Z")
_MOST_PROMPTS = 5_000
_SOURCE = "the solver's output"


@dataclass
class Dialogue:
    transcript: str = ""
    answered: int = 0
    """How much of the transcript ends with an answer. What follows may be broken off anywhere."""
    failure: str | None = None
    """Completes "the solver ..."."""
    hung: bool = False


class _FailedError(Exception):
    pass


def play(command: list[str], opponents: Opponents, seconds: float) -> Dialogue:
    """`seconds` is the longest wait for one prompt."""
    dialogue = Dialogue()
    with _running(command) as child:
        try:
            _converse(child, dialogue, opponents, seconds)
        except _FailedError as error:
            dialogue.failure = str(error)
        except (LogError, LimitError) as error:
            dialogue.failure = f"printed what cannot be read: {getattr(error, 'cause', error)}"
    return dialogue


@contextmanager
def _running(command: list[str]) -> Iterator[Any]:
    options: dict[str, Any] = {"encoding": "utf-8", "codec_errors": "replace"}
    try:
        if _HAS_PTY:
            # A plain, wide terminal and no key bindings of the user's: readline then prints each prompt just once.
            environment = os.environ | {"TERM": "dumb", "INPUTRC": os.devnull}
            options |= {"env": environment, "dimensions": (50, 500), "preexec_fn": _end_with_the_terminal}
            child: Any = pexpect.spawn(command[0], command[1:], **options)
        else:
            from pexpect.popen_spawn import PopenSpawn

            child = PopenSpawn(command, **options)
    except (OSError, pexpect.ExceptionPexpect) as error:
        raise LogError(f"--solver {quoted(command[0])} cannot be started: {error}") from None
    child.delaybeforesend = None
    try:
        with stopping(child.pid):  # it never ends by itself
            yield child
    finally:
        if _HAS_PTY:
            child.ptyproc.delayafterclose = 0.01
            child.close(force=True)
        else:
            child.wait()


def _end_with_the_terminal() -> None:
    """Under nohup the solver would outlive a killed campaign, and spin on its closed input."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def _converse(child: Any, dialogue: Dialogue, opponents: Opponents, seconds: float) -> None:
    typed, before_answer = None, 0
    for _ in range(_MOST_PROMPTS):
        lines = list(said_in(_listen(child, dialogue, typed, seconds), _SOURCE))
        for said in lines:
            if said.kind in ("ended", "impossible"):
                return
            if said.kind in ("refused", "hands refused"):
                dialogue.answered = before_answer
                raise _FailedError(f"refused the answer {quoted(typed or '')}: {said.text}")
            opponents.hear(said)
        typed = _answer(opponents, lines)
        before_answer = dialogue.answered
        dialogue.transcript += f"{typed}\r\n"
        dialogue.answered = len(dialogue.transcript)
        with suppress(OSError):  # it has died, which the next read reports
            child.sendline(typed)
    raise _FailedError(f"did not end the game within {_MOST_PROMPTS:,} prompts")


def _answer(opponents: Opponents, lines: list[Said]) -> str:
    if not lines or lines[-1].typed is None:
        raise _FailedError("left the game without ending it")
    answer = opponents.answer(lines[-1])
    if answer is None:
        raise _FailedError(f"asked what this game has no answer to: {quoted(lines[-1].text)}")
    return answer


def _listen(child: Any, dialogue: Dialogue, typed: str | None, seconds: float) -> str:
    """All that the solver prints up to its next prompt, without the echo of what was typed."""
    output, deadline = "", time.monotonic() + seconds
    try:
        while not _WAITING.search(output[-200:]):
            if len(dialogue.transcript) + len(output) > MAX_LOG_BYTES // 3:  # a box's line takes 3 bytes a character
                raise _FailedError("printed without end")
            if time.monotonic() > deadline:
                dialogue.hung = True
                raise _FailedError(f"gave no prompt within the time limit of {seconds:g} s")
            with suppress(pexpect.TIMEOUT):
                output += child.read_nonblocking(1 << 16, timeout=0.2) or _nothing_yet()
    except pexpect.EOF:
        if "== Game ended" not in output and "This is not possible" not in output:
            raise _FailedError(_how_it_ended(child)) from None
    finally:
        echo, _, rest = output.partition("\n")
        if typed is not None and len(echo) < 1000 and [row.text.strip() for row in screen_rows(echo, "")] == [typed]:
            output = rest
        dialogue.transcript += output
    return output


def _nothing_yet() -> str:
    time.sleep(0.002)  # on pipes a read does not wait
    return ""


def _how_it_ended(child: Any) -> str:
    with suppress(psutil.Error):
        for _ in range(100):
            if psutil.Process(child.pid).status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.01)
        else:
            return "closed its terminal"
    child.wait()
    return (
        ending(-child.signalstatus) if child.signalstatus else f"{ending(child.exitstatus)} in the middle of the game"
    )
