"""Play a game against the program, with the sheet and hints on request. Every move is saved."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pyreason.cli import DONE
from pyreason.cli.common import add_rule_options, rule_options
from pyreason.cli.serve import add_server_options, serve
from pyreason.engine.rules.files import is_inside
from pyreason.errors import LogError, located
from pyreason.games.registry import GAMES, find_game
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.views.terminal import console, say

if TYPE_CHECKING:
    from pyreason.table.solo.session import SoloSession

EXAMPLES = (
    "pyreason solo",
    "pyreason solo friday.json --board expert --level hard --facts 8",
    "pyreason solo --code S7K2Q",
    "pyreason solo evening.json --game clue --against adviser,random",
)
_PLANET_X = "planet-x"


def configure(parser: ArgumentParser) -> None:
    save_help = "where the game is saved; if it is there, the game goes on (default: GAME-CODE.json)"
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help=save_help)
    parser.add_argument("--game", help=f"a built-in game, or a rule file (default: {_PLANET_X})")
    parser.add_argument("--against", metavar="A,B", help="a strategy for each other seat, as in the arena")
    parser.add_argument("--seat", metavar="N", type=int, help="yours (default: 1)")
    parser.add_argument("--setup", metavar="LOG", type=Path, help="a log whose header sets up the game")
    parser.add_argument("--code", help="the game to play: a code such as S7K2Q, or any number (default: a new one)")
    parser.add_argument("--serve", action="store_true", help="play on the page, whose address is printed first")
    add_server_options(parser)
    planet = parser.add_argument_group("for Planet X")
    planet.add_argument("--board", choices=("standard", "expert"), help="(default: standard, or the code's)")
    planet.add_argument("--level", choices=("easy", "publisher", "hard", "master"), help="the bot (default: publisher)")
    planet.add_argument("--facts", metavar="N", type=int, help="your starting facts: 0, 4, 8 or 12 (default: 0)")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)


def run(arguments: Namespace) -> int:
    from pyreason.table.solo.planet_x import PlanetSession, PlanetTerminal
    from pyreason.table.solo.terminal import SoloTerminal

    if arguments.lan and not arguments.serve:
        raise LogError("--lan goes with --serve")
    with time_limit(arguments.time_limit):
        session = _resumed(arguments) if arguments.file and arguments.file.exists() else _begun(arguments)
    if arguments.serve:
        from pyreason.table.web.shared import SharedSolo

        serve(SharedSolo(session, arguments.time_limit), arguments)
        return DONE
    terminal = (PlanetTerminal if isinstance(session, PlanetSession) else SoloTerminal)(
        session, console(), arguments.time_limit
    )
    terminal.run(_asker([*session.host.game.vocabulary(), *terminal.commands, "quit"]))
    return DONE


def _begun(arguments: Namespace) -> "SoloSession":
    from pyreason.arena.entrants import split_seats
    from pyreason.games.reading import read_log
    from pyreason.table.solo.planet_x import LEVELS, PlanetSession, read_code
    from pyreason.table.solo.session import FORMAT, Save, SoloSession, new_code

    game, options = find_game(arguments.game or _PLANET_X), rule_options(arguments)
    for option in ("setup", *["level"] * bool(arguments.against)) if game == _PLANET_X else ("board", "level", "facts"):
        if getattr(arguments, option) is not None:
            raise LogError(
                f"--{option} does not go with {'--against' if option == 'level' and game == _PLANET_X else game}"
            )
    code = read_code(arguments.code, arguments.board) if game == _PLANET_X else arguments.code or new_code()
    stem = "-".join(filter(str.isalnum, (*Path(game).stem.replace("_", "-").split("-"), code)))
    names = (Path(f"{stem}{f'-{number}' * (number > 1)}.json") for number in count(1))
    path = arguments.file or next(name for name in names if not name.exists())
    save = Save(kind="pyreason solo", format=FORMAT, game=game, code=code, own_rules=options != RuleOptions(), moves=[])
    save.against = list(map(str, split_seats(arguments.against or [])))
    save.seat, save.facts = 1 if arguments.seat is None else arguments.seat, arguments.facts or 0
    if game == _PLANET_X and not save.against:
        save.level = arguments.level or "publisher"
        save.against = [LEVELS[save.level]]
    if game not in GAMES:
        save.game = Path(os.path.relpath(game, path.parent)).as_posix()
    if setup := arguments.setup:
        header = read_log(read_text(setup), str(setup), setup.parent, options).game.header
        save.setup = [field.line.text for field in header.fields if field.key != "game"]
    return (PlanetSession if game == _PLANET_X else SoloSession)(save, path, options, game)


def _resumed(arguments: Namespace) -> "SoloSession":
    from pyreason.table.solo.planet_x import BOARDS, PlanetSession, read_code
    from pyreason.table.solo.session import FORMAT, Save, SoloSession, Stamp, decoded

    path, options = arguments.file, rule_options(arguments)
    with located(source=str(path)):
        stamp = decoded(text := read_text(path), Stamp)
        if not 1 <= stamp.format <= FORMAT:
            raise LogError(f"it is in format {stamp.format}, and this version of pyreason reads 1 to {FORMAT}")
        if stamp.own_rules != (options != RuleOptions()):
            began = "with rules of your own: give the same" if stamp.own_rules else "with the shipped rules: drop"
            raise LogError(f"this game began {began} --rules or --asp")
        session: SoloSession
        if stamp.format < FORMAT:
            session = PlanetSession.migrated(text, path, options)
        else:
            save = decoded(text, Save)
            # A save may be a stranger's, so it can neither run Python nor open a file from elsewhere.
            game = save.game if save.game in GAMES else arguments.game or str(path.parent / save.game)
            if not (save.game in GAMES or arguments.game or is_inside(Path(game), path.parent)):
                raise LogError(f"its game is outside the save's folder; to go on, add --game {game}")
            if re.search(r"\.[^\d]", ",".join(save.against)) and not arguments.against:
                raise LogError(f"its strategies name files; to go on, add --against {','.join(save.against)}")
            if arguments.against and arguments.against.replace(" ", "") != ",".join(save.against).replace(" ", ""):
                raise LogError(
                    f"it holds a game with --against {','.join(save.against)}; name another file for a new game"
                )
            session = (PlanetSession if save.game == _PLANET_X else SoloSession)(save, path, options, game, text)
        save, given = session.save, dict(vars(arguments))
        saved = {"code": save.code, "level": save.level, "facts": save.facts, "seat": save.seat}
        if save.game in GAMES:
            saved["game"], given["game"] = save.game, arguments.game and find_game(arguments.game)
        if save.game == _PLANET_X:
            saved["board"] = BOARDS[save.code[0]]
            given["code"] = arguments.code and read_code(arguments.code, arguments.board or BOARDS[save.code[0]])
        for option, value in saved.items():
            if given[option] not in (None, value):
                raise LogError(f"it holds a game with --{option} {value}; name another file for a new game")
    return session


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
