"""List the shipped rule files, copy them, find a file's faults, see what an edit changes, or test or profile it."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from filecmp import cmpfiles
from functools import partial
from itertools import takewhile
from os.path import lexists
from pathlib import Path, PurePosixPath
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from pyreason.analysis.conflict import Conflict
from pyreason.api import log_from_file, log_from_text, text_of_file
from pyreason.cli import BAD_INPUT, DISAGREED, DONE
from pyreason.cli.common import (
    add_json,
    add_log,
    add_rule_options,
    add_time_limit,
    open_log,
    print_json,
    rule_options,
    show,
)
from pyreason.engine.rules.files import rule_texts
from pyreason.errors import LogError
from pyreason.files import shipped, write_whole
from pyreason.games.registry import GAMES, game_class
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit
from pyreason.logs.words import listing
from pyreason.views.render import render
from pyreason.views.terminal import TEXT, console, plural, say, stacked, tabulated
from pyreason.workbench.check import check_file, check_with_log
from pyreason.workbench.diff import compare
from pyreason.workbench.expectations import logs_in, run_tests
from pyreason.workbench.profile import profile
from pyreason.workbench.view import (
    fault_lines,
    render_difference,
    render_profile,
    render_verdicts,
    verdict,
)

_EXAMPLES = {
    "list": "pyreason rules list",
    "copy": "pyreason rules copy my-rules",
    "check": "pyreason rules check examples/weapon-in-every-hand.lp",
    "diff": "pyreason rules diff examples/clue.log --rules examples/weapon-in-every-hand.lp",
    "test": "pyreason rules test asp/clue/tests",
    "profile": "pyreason rules profile asp/examples/mastermind.log",
}
EXAMPLES = tuple(_EXAMPLES.values())


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(name: str, act: Callable[[Namespace], int], summary: str) -> ArgumentParser:
        added = actions.add_parser(
            name,
            help=summary,
            description=act.__doc__,
            epilog=f"example:\n  {_EXAMPLES[name]}",
            formatter_class=parser.formatter_class,
            allow_abbrev=False,
        )
        added.set_defaults(act=act)
        add_json(added)
        return added

    action("list", _list, "the shipped rule files")
    action("copy", _copy, "a copy of them to edit").add_argument("folder", metavar="DIR", help="where to put the copy")
    check = action("check", _check, "a rule file's faults")
    check.add_argument(
        "file", metavar="FILE", help="a house rule, a game, a strategy, or all or part of a copy of asp/"
    )
    check.add_argument("log", metavar="LOG", nargs="?", help="take the game and the header from this log")
    check.add_argument("--asp", metavar="DIR", help="try a house rule in this edited copy of asp/")
    add_time_limit(check)
    diff = action("diff", _diff, "what an edit changes on a sheet")
    add_log(diff)
    diff.add_argument("--game", metavar="FILE", help="an edited version of the log's own game")
    add_rule_options(diff)
    test = action("test", _test, "check the expect lines of logs")
    test.add_argument("paths", metavar="PATH", nargs="+", help="a log, or a folder of logs")
    add_rule_options(test)
    test.set_defaults(times_itself=True)
    costs = action("profile", _profile, "which rules cost most, and how the worlds are counted")
    add_log(costs)
    add_rule_options(costs)


def run(arguments: Namespace) -> int:
    status: int = arguments.act(arguments)
    return status


def _print(arguments: Namespace, fields: dict[str, Any], text: RenderableType) -> None:
    if arguments.json:
        print_json(fields)
    else:
        console().print(text, soft_wrap=isinstance(text, Text))


def _list(arguments: Namespace) -> int:
    """List the shipped rule files, and what each is for."""
    games = {game_class(name).rule_file: name for name in GAMES}
    texts = rule_texts()
    paths = sorted(
        texts, key=lambda path: (path.startswith("examples/"), PurePosixPath(path).parent, path not in games)
    )
    files = [{"path": path, "game": games.get(path), "summary": _summary(texts[path])} for path in paths]
    rows = ((path, _summary(texts[path]) + (f" (game: {games[path]})" if path in games else "")) for path in paths)
    hint = say('"pyreason rules copy DIR" makes a copy to edit; --asp DIR then reads it.', "dim")
    _print(arguments, {"files": files}, stacked(tabulated(rows, TEXT | {"no_wrap": True}, TEXT), "", hint))
    return DONE


def _summary(text: str) -> str:
    """The first sentence of a file's opening comment."""
    comment = takewhile(lambda line: line.startswith("%"), text.splitlines())
    return re.split(r"(?<=\.) ", " ".join(line.strip("% ") for line in comment))[0]


def _copy(arguments: Namespace) -> int:
    """Copy the shipped rule files into a folder, for --asp to read. An edited file is never written over."""
    asp = shipped("asp")
    folder = Path(arguments.folder)
    files = [path.relative_to(asp).as_posix() for path in sorted(asp.rglob("*")) if path.suffix in (".lp", ".log")]
    present = [file for file in files if lexists(folder / file)]
    _, edited, unreadable = cmpfiles(asp, folder, present, shallow=False)
    if own := edited + unreadable:
        names = listing(own if len(own) < 4 else [*own[:2], f"{len(own) - 2} other files"])
        raise LogError(f"{folder} has its own {names}, which a copy would write over; choose another folder")
    for file in set(files).difference(present):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / file, (asp / file).read_bytes())
    done = f"Copied {plural(len(files), 'file')} to {folder}. To play by them, add --asp {folder}"
    _print(arguments, {"folder": arguments.folder, "files": files}, say(done))
    return DONE


def _check(arguments: Namespace) -> int:
    """Find a rule file's faults. Exit status: 2 an error, 1 a clash with the log."""
    path = Path(arguments.file)
    asp = Path(arguments.asp) if arguments.asp else None
    if path.suffix.lower() == ".log":
        raise LogError(f"{path} is a log; the rule file comes first, as in: pyreason rules check FILE.lp {path}")
    if arguments.log:
        findings = check_with_log(path, partial(log_from_text, *text_of_file(arguments.log)), asp)
    else:
        findings = check_file(path, asp)
    if arguments.json:
        print_json(findings.to_dict())
    else:
        for line in fault_lines(findings.faults):
            console(sys.stderr).print(line, soft_wrap=True)
        console().print(verdict(findings), soft_wrap=True)
        if findings.conflict:
            console().print(render(findings.conflict))
    return BAD_INPUT if not findings.sound else DISAGREED if findings.conflict else DONE


def _diff(arguments: Namespace) -> int:
    """Compare a log's sheet without an edit and with it. Show a world that the edit adds or removes."""
    if not (arguments.rules or arguments.asp or arguments.game or arguments.const):
        raise LogError(
            "there is no edit to compare; name one with --rules FILE, --asp DIR, --game FILE or -c NAME=VALUE"
        )
    read = partial(log_from_text, *text_of_file(arguments.log))
    edit = replace(rule_options(arguments), game=Path(arguments.game) if arguments.game else None)
    before = read(RuleOptions(optimal=edit.optimal))
    if arguments.asp and before.game.name not in GAMES:
        raise LogError("--asp replaces the built-in games; name an edited version of your own with --game FILE")
    difference = compare(before, read(edit))
    show(difference, arguments.json, render_difference)
    return DISAGREED if isinstance(difference.after, Conflict) else DONE


def _test(arguments: Namespace) -> int:
    """Check the expect lines of logs. A failure shows a world that breaks it, or the proof against it."""
    read = partial(log_from_file, options=rule_options(arguments))
    outcome = run_tests(list(dict.fromkeys(logs_in(arguments.paths))), read, arguments.time_limit)
    with time_limit(arguments.time_limit):
        show(outcome, arguments.json, render_verdicts)
    return DISAGREED if outcome.failures else DONE


def _profile(arguments: Namespace) -> int:
    """Print the rules that cost most to ground, how the log's worlds are counted, and why not in a faster way."""
    log = open_log(arguments)
    found = profile(log)
    show(found, arguments.json, render_profile)
    return DONE if found.sheet else DISAGREED
