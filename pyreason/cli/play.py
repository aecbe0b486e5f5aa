"""A prompt for use at the table. It starts the log if it is new, and saves it after every entry.

From a pipe it reads one entry or command a line (a new log's header first), and prints the sheet at the end.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path

from pyreason.api import STANDARD_INPUT
from pyreason.cli import BAD_INPUT, DISAGREED, DONE, LIMIT_REACHED
from pyreason.cli.common import add_rule_options, rule_options
from pyreason.errors import LimitError, LogError
from pyreason.files import check_output
from pyreason.games.registry import GAMES, game_class
from pyreason.limits import MAX_LOG_BYTES, time_limit
from pyreason.logs.decoding import decode
from pyreason.logs.header import COMMON_KEYS, as_field, is_key
from pyreason.logs.lines import Line, split_lines
from pyreason.table.dialogue import Dialogue
from pyreason.table.prompt import LogDialogue
from pyreason.table.session import Session
from pyreason.views.terminal import console, printable, say

EXAMPLES = ("pyreason play friday.log", 'echo "Dan has Study" | pyreason play examples/clue.log')
_STDIN = "<stdin>"
_MOST_HEADER_LINES = 200


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="the file that the game is kept in")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)


@contextmanager
def kept_session(arguments: Namespace, *mendable: type[LogError]) -> Iterator[Session]:
    """The log must read, but for a `mendable` fault. Changes that are unsaved at the end are printed, and not lost."""
    path = Path(arguments.log)
    if arguments.log == STANDARD_INPUT:
        raise LogError("this needs a file to keep the game in; standard input cannot be written to")
    check_output(path)
    session = Session(path, rule_options(arguments))
    if not session.is_new:
        with time_limit(arguments.time_limit), suppress(*mendable):
            session.log  # noqa: B018 (reading it is the check)
    try:
        yield session
    finally:
        for change in session.unsaved:
            print(printable(f"Not saved. {change.in_words()}"), file=sys.stderr)


def is_interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def run(arguments: Namespace) -> int:
    with kept_session(arguments) as session:
        dialogue = LogDialogue(session, console(), arguments.time_limit)
        status = _at_terminal(dialogue) if is_interactive() else _from_pipe(dialogue)
    return status if session.is_saved else BAD_INPUT


def _at_terminal(dialogue: LogDialogue) -> int:
    from pyreason.table.terminal import converse, set_up

    with suppress(EOFError):  # the player gave up the set-up, and nothing is written
        if dialogue.session.is_new:
            set_up(dialogue.session, dialogue.out, dialogue.seconds)
        dialogue.say(say(f'Every entry is saved to {dialogue.session.path}. "help" lists the commands.', "dim"))
        converse(dialogue, "")
    return DONE


def _from_pipe(dialogue: LogDialogue) -> int:
    dialogue.errors = console(sys.stderr)
    dialogue.redraws = False
    lines = piped_lines(dialogue)
    header: list[str] = []
    status = DONE
    if dialogue.session.is_new:
        header, lines = _split_header(lines)
        with time_limit(dialogue.seconds):
            dialogue.session.start(header)
        dialogue.save()
    for number, line in enumerate(lines, len(header) + 1):
        try:
            dialogue.run(line)
        except (LogError, LimitError) as error:
            print(printable(f"pyreason: {_STDIN}, line {number}: {error}"), file=sys.stderr)
            status = max(status, BAD_INPUT if isinstance(error, LogError) else LIMIT_REACHED)
    with time_limit(dialogue.seconds):
        return max(status, DONE if dialogue.draw() else DISAGREED)


def piped_lines(dialogue: Dialogue) -> Iterator[str]:
    """Each line as soon as it arrives, until the dialogue is finished."""
    while sys.stdin and not dialogue.finished and (data := sys.stdin.buffer.readline(MAX_LOG_BYTES + 1)):
        if b"\0" in data:  # UTF-16, as PowerShell sends it, can only be read all at once
            data += sys.stdin.buffer.read(MAX_LOG_BYTES)
        yield from takewhile(lambda _: not dialogue.finished, split_lines(decode(data, _STDIN)))


def _split_header(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """The lines up to the end of the header, and the rest. A header can be checked only once it is whole."""
    keys = {*COMMON_KEYS, *(key for name in (*GAMES, "any.lp") for key in game_class(name).header_keys)}
    header: list[str] = []
    begun = False
    for line in lines:
        content = line.partition("#")[0].strip()
        field = as_field(Line(0, content))
        is_entry = content and not (field and is_key(field.key, keys))
        if (begun and is_entry) or len(header) == _MOST_HEADER_LINES:
            return header, chain([line], lines)
        begun = begun or (field is not None and field.key == "game")
        header.append(line)
    return header, lines
