"""Play a game against the program, with the sheet and hints on request. Every move is saved."""

import os
import re
import shlex
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from typing import Any

from pyreason.arena.entrants import split_seats
from pyreason.cli import DONE
from pyreason.cli.common import add_rule_options, rule_options
from pyreason.cli.play import is_interactive, piped_lines
from pyreason.cli.serve import add_server_options, serve
from pyreason.engine.rules.files import is_inside
from pyreason.errors import LogError, located
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.header import Field
from pyreason.table.solo.planet_x import BOARDS, LEVELS, PlanetDialogue, PlanetSession, read_code
from pyreason.table.solo.prompt import SoloDialogue
from pyreason.table.solo.session import FORMAT, Save, SoloSession, new_code
from pyreason.views.terminal import console, say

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
    parser.add_argument("--against", metavar="A,B", type=split_seats, help="a strategy for each other seat")
    parser.add_argument("--seat", metavar="N", type=int, help="yours (default: 1)")
    parser.add_argument("--setup", metavar="LOG", type=Path, help="a log whose header sets up the game")
    parser.add_argument("--code", help="the game to play: a code such as S7K2Q, or any number (default: a new one)")
    parser.add_argument("--serve", action="store_true", help="play on the page, whose address is printed first")
    add_server_options(parser)
    planet = parser.add_argument_group("for Planet X")
    planet.add_argument("--board", choices=BOARDS.values(), help="(default: standard, or the code's)")
    planet.add_argument("--level", choices=LEVELS, help="the bot (default: publisher)")
    planet.add_argument("--facts", metavar="N", type=int, help="your starting facts: 0, 4, 8 or 12 (default: 0)")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)


def run(arguments: Namespace) -> int:
    if arguments.lan and not arguments.serve:
        raise LogError("--lan goes with --serve")
    begin = _resumed if arguments.file and arguments.file.exists() else _begun
    with time_limit(arguments.time_limit):
        session = begin(arguments, rule_options(arguments))
    if arguments.serve:
        from pyreason.table.web.shared import SharedSolo

        serve(SharedSolo(session, arguments.time_limit), arguments)
    else:
        kind = PlanetDialogue if isinstance(session, PlanetSession) else SoloDialogue
        _play(kind(session, console(), arguments.time_limit))
    return DONE


def _play(dialogue: SoloDialogue) -> None:
    session = dialogue.session
    dialogue.say(say(f'{dialogue.title()} "help" lists what you can type.\n', "bold"))
    with time_limit(dialogue.seconds):
        dialogue.go_on()
    dialogue.save()
    if is_interactive():
        from pyreason.table.terminal import converse

        converse(dialogue)
    for line in piped_lines(dialogue):
        dialogue.say(f"{dialogue.prompt()}> {line.strip()}")  # so that the output reads as a dialogue
        dialogue.attempt(line)
    if session.state.decision and session.is_saved and session.path.exists():
        dialogue.say(f"To go on: pyreason solo {shlex.quote(str(session.path))}")


def _chosen(arguments: Namespace) -> dict[str, Any]:
    """The fields of a save that the options set."""
    options = {name: getattr(arguments, name) for name in ("code", "seat", "level", "facts", "against")}
    return {name: value for name, value in options.items() if value not in (None, "")}


def _begun(arguments: Namespace, options: RuleOptions) -> SoloSession:
    game = find_game(arguments.game or _PLANET_X)
    foreign = ["setup"] if game == _PLANET_X else ["board", "level", "facts"]
    if given := [option for option in foreign if getattr(arguments, option) is not None]:
        raise LogError(f"--{given[0]} does not go with {game}")
    if arguments.level and arguments.against:
        raise LogError("--level does not go with --against")
    code = read_code(arguments.code, arguments.board) if game == _PLANET_X else arguments.code or new_code()
    path = arguments.file or _unused_name(game, code)
    fields: dict[str, Any] = _chosen(arguments) | {"code": code}
    terms = Save(kind="pyreason solo", format=FORMAT, game=game, own_rules=options != RuleOptions(), **fields)
    if game not in GAMES:
        terms.game = Path(os.path.relpath(game, path.parent)).as_posix()
    if setup := arguments.setup:
        header = read_log(read_text(setup), str(setup), setup.parent, options).game.header
        folder = Path(os.path.relpath(setup.parent, Path(game).parent))
        terms.setup = [_moved(field, folder) for field in header.fields if field.key != "game"]
    return (PlanetSession if game == _PLANET_X else SoloSession)(terms, path, options, game)


def _moved(field: Field, folder: Path) -> str:
    """A line of a log in `folder`. A save's paths start beside the user's game, or else in the working directory."""
    if field.key in ("rules", "asp") and folder.parts:
        return f"{field.key}: {', '.join((folder / each).as_posix() for each in field.items())}"
    return field.line.text


def _unused_name(game: str, code: str) -> Path:
    stem = re.sub(r"[\W_]+", "-", f"{Path(game).stem}-{code}")
    names = (Path(f"{stem}-{number}.json" if number > 1 else f"{stem}.json") for number in count(1))
    return next(name for name in names if not name.exists())


def _resumed(arguments: Namespace, options: RuleOptions) -> SoloSession:
    path = arguments.file
    chosen = _chosen(arguments)
    with located(source=str(path)):
        text = read_text(path)
        terms = Save.of(text)
        if not 1 <= terms.format <= FORMAT:
            raise LogError(f"it is in format {terms.format}, and this version of pyreason reads 1 to {FORMAT}")
        if terms.own_rules != (options != RuleOptions()):
            began = "with rules of your own: give the same" if terms.own_rules else "with the shipped rules: drop"
            raise LogError(f"this game began {began} --rules or --asp")
        # A save may be a stranger's, so it can neither run Python nor open a file from elsewhere.
        game = find_game(arguments.game or (terms.game if terms.game in GAMES else str(path.parent / terms.game)))
        if not (game in GAMES or arguments.game or is_inside(Path(game), path.parent)):
            raise LogError(f"its game is outside the save's folder; to go on, add --game {game}")
        against = ",".join(terms.against)
        if re.search(r"\.[^\d]", against) and not arguments.against:
            raise LogError(f"its strategies name files; to go on, add --against {against}")
        if GAMES.keys() & {game, terms.game}:
            chosen["game"] = game
        if terms.game == _PLANET_X:
            chosen["code"] = read_code(arguments.code or terms.code, arguments.board or BOARDS.get(terms.code[:1]))
        for option, value in chosen.items():
            if value != (saved := getattr(terms, option)):
                saved = against if option == "against" else saved
                raise LogError(f"it holds a game with --{option} {saved}; name another file for a new game")
        if terms.format < FORMAT:
            return PlanetSession.migrated(text, path, options)
        return (PlanetSession if game == _PLANET_X else SoloSession)(terms, path, options, game, text)
