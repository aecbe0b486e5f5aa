"""Finds the command, runs it, and turns every way that it can end into an exit status."""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from typing import TextIO

from pyreason import __version__
from pyreason.cli import BAD_INPUT, DONE, INTERNAL_ERROR, INTERRUPTED, LIMIT_REACHED, PIPE_CLOSED
from pyreason.errors import LimitError, LogError
from pyreason.progress import progress_bar, showing_progress

COMMANDS = {
    "sheet": ("questions:SheetCommand", "what is certain, what is ruled out, and the odds of the rest"),
    "why": ("questions:WhyCommand", "the entries that prove a cell or a condition, and the argument in words"),
    "ask": ("questions:AskCommand", "whether a condition holds, and its odds"),
    "worlds": ("questions:WorldsCommand", "whole worlds that fit the log"),
    "knows": ("questions:KnowsCommand", "who knows what, such as whether Bob knows the weapon"),
    "turn": ("questions:TurnCommand", "whose turn it is, your legal moves, and whether the game is over"),
    "advise": ("questions:AdviseCommand", "the best moves"),
    "play": ("play", "a prompt for use at the table"),
    "serve": ("serve", "a page for a phone at the table"),
    "crosscheck": ("crosscheck", "compare clingo's deductions with another solver's"),
    "export": ("export", "write a position as a logic program, CNF, CSV or a web page"),
    "rules": ("rules", "list, copy, check, compare, test and profile rule files"),
    "arena": ("arena", "play simulated games between strategies"),
    "report": ("report", "run a notebook into a report, or rerun a report's page"),
    "solo": ("solo", "play any game against the program"),
    "completion": ("main:CompletionCommand", "print the script that completes commands in a shell"),
}
"""Where each is in this package, and its summary. It has a docstring, `EXAMPLES`, `configure` and `run`."""
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def build_parser(commands: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """Only `commands` get their arguments, and are imported."""
    parser = argparse.ArgumentParser(
        prog="pyreason",
        description="A reasoner for deduction games whose rules are logic programs.",
        epilog="example:\n  pyreason sheet examples/clue.log\n\n"
        "exit status: 0 done, 1 a contradiction or a disagreement, 2 bad input, 3 a limit, 4 a fault in pyreason",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pyreason {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (home, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, formatter_class=parser.formatter_class, allow_abbrev=False
        )
        if name in commands:
            from pkgutil import resolve_name  # `pyreason --help` imports as little as it can

            command = resolve_name(f"pyreason.cli.{home}")
            subparser.description = command.__doc__
            subparser.epilog = "examples:\n" + "\n".join(f"  {example}" for example in command.EXAMPLES)
            subparser.set_defaults(run=command.run, command=name)
            command.configure(subparser)
    return parser


class CompletionCommand:
    """Print the script that completes commands and options in a shell. Evaluate it in the shell's start-up file."""

    EXAMPLES = ("pyreason completion bash",)

    @staticmethod
    def configure(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))

    @staticmethod
    def run(arguments: argparse.Namespace) -> int:
        from argcomplete.shell_integration import shellcode

        print(shellcode(["pyreason"], shell=arguments.shell))
        return DONE


def launch() -> int:
    """`main`, for a process of its own. Most commands are over in less time than Python takes to start and stop."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here is worth a thread, and workers have the cores
    gc.set_threshold(100_000)  # collecting while modules load finds nothing
    try:
        if sys.argv[1:2] and sys.argv[1] in COMMANDS:
            from pyreason.engine.ground.sandbox import fork_worker

            fork_worker()
        status = main(when_stuck=_give_up)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python would exit with status 1, which here means a contradiction
        import traceback

        print(traceback.format_exc(), "pyreason: an internal error; please report it", sep="", file=sys.stderr)
        return INTERNAL_ERROR
    gc.freeze()  # nor does collecting on the way out
    return status


def _give_up(error: LimitError) -> None:
    """For work that is past its time limit, in native code that cannot be interrupted."""
    os.write(2, f"pyreason: {error}\n".encode())
    os._exit(LIMIT_REACHED)


def main(argv: Sequence[str] | None = None, when_stuck: Callable[[LimitError], object] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the locale may not have every letter of a name
    sys.set_int_max_str_digits(200_000)  # the number of worlds can pass Python's usual 4,300 digits
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv), when_stuck)
        sys.stdout.flush()
    except LogError as error:
        return _fail(str(error), BAD_INPUT)
    except LimitError as error:
        return _fail(str(error), LIMIT_REACHED)
    except MemoryError:
        return _fail("this machine's limit on memory was reached", LIMIT_REACHED)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        _flush_or_drop_output()
        return PIPE_CLOSED
    except OSError as error:
        _flush_or_drop_output()
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        return _fail(message, LIMIT_REACHED if error.errno in _NO_ROOM else BAD_INPUT)
    return status


def _run(argv: list[str], when_stuck: Callable[[LimitError], object] | None) -> int:
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        argcomplete.autocomplete(build_parser(os.environ.get("COMP_LINE", "").split()[1:2]))
    parser = build_parser(argv[:1])
    if not argv:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    arguments, rest = parser.parse_known_args(argv)
    if rest:  # as in clingo, options may stand between the files of a program
        takes_files = "parser" in arguments
        arguments = arguments.parser.parse_intermixed_args(argv[1:]) if takes_files else parser.parse_args(argv)

    from pyreason.files import guarding_inputs
    from pyreason.limits import time_limit

    run: Callable[[argparse.Namespace], int] = arguments.run
    with showing_progress(progress_bar), guarding_inputs():
        if "time_limit" not in arguments or "times_itself" in arguments:
            return run(arguments)
        with _HeldOutput(sys.stdout) as held, redirect_stdout(held), time_limit(arguments.time_limit, when_stuck):
            return run(arguments)


class _HeldOutput(io.TextIOWrapper):
    """Written when it is closed, so that the time limit neither cuts an answer short nor counts a pager's time."""

    def __init__(self, stream: TextIO) -> None:
        self._held = io.BytesIO()
        super().__init__(self._held, stream.encoding, "backslashreplace", write_through=True)
        self._stream = stream

    def isatty(self) -> bool:
        return self._stream.isatty()

    def __exit__(self, *error: object) -> None:
        self._stream.buffer.write(self._held.getvalue())


def _flush_or_drop_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:  # which Python would report again on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    from pyreason.views.terminal import printable

    with suppress(OSError):
        print(f"pyreason: {printable(message)}", file=sys.stderr)
    return status
