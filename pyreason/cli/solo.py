"""Play The Search for Planet X against a bot, with the sheet and hints on request. Every move is saved."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pyreason.cli import DONE
from pyreason.cli.common import add_rule_options, rule_options
from pyreason.errors import LogError
from pyreason.games.planet_x.game import BOARDS
from pyreason.limits import time_limit
from pyreason.table.solo.terms import DEFAULT_LEVEL, LEVELS, Terms, read_code
from pyreason.views.terminal import console, say

if TYPE_CHECKING:
    from pyreason.table.solo.game import SoloGame

EXAMPLES = (
    "pyreason solo",
    "pyreason solo friday.json --board expert --level hard --facts 8",
    "pyreason solo --code S7K2Q",
)


def configure(parser: ArgumentParser) -> None:
    save_help = "where the game is saved; if it is there, the game goes on (default: planet-x-CODE.json)"
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help=save_help)
    parser.add_argument("--board", choices=BOARDS, help="(default: standard, or the code's)")
    levels = "; ".join(f"{level} {meaning}" for level, meaning in LEVELS.items())
    parser.add_argument("--level", choices=list(LEVELS), help=f"the bot: {levels} (default: {DEFAULT_LEVEL})")
    parser.add_argument("--facts", metavar="N", type=int, help="your starting facts: 0, 4, 8 or 12 (default: 0)")
    parser.add_argument("--code", help="the game to play: a code such as S7K2Q, or any number (default: a new one)")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)


def run(arguments: Namespace) -> int:
    from pyreason.table.solo.session import Session

    with time_limit(arguments.time_limit):
        solo = _resumed(arguments) if arguments.file and arguments.file.exists() else _begun(arguments)
    names = (Path(f"planet-x-{solo.terms.code}{f'-{number}' * (number > 1)}.json") for number in count(1))
    path = arguments.file or next(name for name in names if not name.exists())
    session = Session(solo, path, console(), arguments.time_limit)
    moves = ("survey", "target", "research", "locate", "between", "theory", *solo.game.board.supply)
    session.run(_asker([*moves, *session.commands, "quit"]))
    return DONE


def _begun(arguments: Namespace) -> "SoloGame":
    from pyreason.table.solo.game import SoloGame

    terms = Terms(read_code(arguments.code, arguments.board), arguments.level or DEFAULT_LEVEL, arguments.facts or 0)
    return SoloGame(terms, rule_options(arguments))


def _resumed(arguments: Namespace) -> "SoloGame":
    from pyreason.table.solo.saves import resume

    solo = resume(arguments.file, rule_options(arguments))
    code = arguments.code and read_code(arguments.code, arguments.board or solo.terms.board)
    for option in ("board", "level", "facts", "code"):
        given, saved = code if option == "code" else getattr(arguments, option), getattr(solo.terms, option)
        if given not in (None, saved):
            raise LogError(
                f"it holds a game with --{option} {saved}; name another file for a new game", None, str(arguments.file)
            )
    return solo


def _asker(vocabulary: Sequence[str]) -> Callable[[str], str]:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return _read_piped

    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter

    completer = WordCompleter(list(vocabulary), ignore_case=True)
    return PromptSession[str](completer=completer, complete_while_typing=False, reserve_space_for_menu=0).prompt


def _read_piped(prompt: str) -> str:
    """Echoes the line, so that the output reads as a dialogue."""
    line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
    if not line:
        raise EOFError
    console().print(say(prompt + line.strip()))
    return line
