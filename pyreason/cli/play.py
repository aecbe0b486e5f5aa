"""A prompt for use at the table. It starts the log if it is new, and saves it after every entry.

From a pipe it reads one entry or command a line (a new log's header first), and prints the sheet at the end.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from rich.console import Console

from pyreason.api import STANDARD_INPUT
from pyreason.cli import BAD_INPUT, DISAGREED, DONE, LIMIT_REACHED
from pyreason.cli.common import add_rule_options, rule_options
from pyreason.errors import LimitError, LogError
from pyreason.games.registry import GAMES, game_class
from pyreason.limits import MAX_LOG_BYTES, time_limit
from pyreason.logs.decoding import decode
from pyreason.logs.header import COMMON_KEYS, as_field, is_key
from pyreason.logs.lines import Line, split_lines
from pyreason.table.prompt.commands import Commands
from pyreason.table.session import Session
from pyreason.views.terminal import console, say

EXAMPLES = ("pyreason play friday.log", 'echo "Dan has Study" | pyreason play examples/clue.log')
_STDIN = "<stdin>"
_MOST_HEADER_LINES = 200


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="the file that the game is kept in")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)


def open_session(arguments: Namespace, *mendable: type[LogError]) -> Session:
    path = Path(arguments.log)
    if arguments.log == STANDARD_INPUT:
        raise LogError("this needs a file to keep the game in; standard input cannot be written to")
    if not path.resolve().parent.is_dir():
        raise LogError("there is no such folder", source=str(path.parent))
    session = Session(path, rule_options(arguments))
    if not session.is_new:
        with time_limit(arguments.time_limit), suppress(*mendable):
            session.log  # noqa: B018 (a log that cannot be read is refused before anything is added to it)
    return session


def report_unsaved(session: Session, errors: Console) -> None:
    for change in session.store.unsaved:
        lost = change.new if change.new is not None else f"(removed) {change.old}"
        errors.print(say(f"not saved, line {change.number}: {lost}"), soft_wrap=True)


def run(arguments: Namespace) -> int:
    session, out = open_session(arguments), console()
    interactive = bool(sys.stdin) and sys.stdin.isatty() and out.is_terminal
    errors = out if interactive else console(sys.stderr)
    commands = Commands(session, out, errors, arguments.time_limit, redraw=interactive)
    try:
        if interactive:
            status = _at_terminal(commands, out, arguments.time_limit)
        else:
            status = _from_pipe(commands, errors, arguments.time_limit)
    finally:
        report_unsaved(session, errors)
    return status if session.store.is_saved else BAD_INPUT


def _at_terminal(commands: Commands, out: Console, seconds: float) -> int:
    from pyreason.table.prompt.terminal import converse, set_up

    if not commands.session.is_new or set_up(commands.session, out, seconds):
        converse(commands, out)
    return DONE


def _from_pipe(commands: Commands, errors: Console, seconds: float) -> int:
    lines, header, status = _piped_lines(sys.stdin.buffer) if sys.stdin else iter(()), list[str](), DONE
    if commands.session.is_new:
        header, lines = _split_header(lines)
        with time_limit(seconds):
            commands.session.start(header)
        commands.save()
    for number, line in enumerate(lines, len(header) + 1):
        try:
            commands.run(line)
        except (LogError, LimitError) as error:
            errors.print(say(f"pyreason: {_STDIN}, line {number}: {error}"), soft_wrap=True)
            status = max(status, BAD_INPUT if isinstance(error, LogError) else LIMIT_REACHED)
        if commands.finished:
            break
    fits = commands.draw()
    return status or (DONE if fits else DISAGREED)


def _piped_lines(stream: BinaryIO) -> Iterator[str]:
    """Each line as soon as it arrives. UTF-16, as PowerShell sends it, is read all at once."""
    data = stream.readline(MAX_LOG_BYTES + 1)
    if b"\0" in data:
        data += stream.read(MAX_LOG_BYTES)
    while data:
        yield from split_lines(decode(data, _STDIN))
        data = stream.readline(MAX_LOG_BYTES + 1)


def _split_header(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """The lines up to the end of the header, and the rest. A header can be checked only once it is whole."""
    keys = {*COMMON_KEYS, *(key for name in (*GAMES, "any.lp") for key in game_class(name).header_keys)}
    header: list[str] = []
    begun = False
    for line in lines:
        content = line.partition("#")[0].strip()
        field = as_field(Line(0, content))
        if (begun and content and not (field and is_key(field.key, keys))) or len(header) == _MOST_HEADER_LINES:
            return header, chain([line], lines)
        begun = begun or (field is not None and field.key == "game")
        header.append(line)
    return header, lines
