"""Check clingo's deductions against a SAT solver's.

With a log, the other side is python-sat on a CNF that is written apart from the rule files, so an edit to those
shows as a difference. With a transcript, --sheet, --dimacs or --solver, it is the C solver for Ultimate Detective.
"""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyreason.cli.common import add_json, add_rule_options, open_log, positive_int, print_json, rule_options
from pyreason.cli.main import DISAGREED, DONE
from pyreason.crosscheck.campaign import Campaign, Plan, run_campaign
from pyreason.crosscheck.findings import Findings
from pyreason.errors import LimitError, LogError
from pyreason.games.registry import find_game
from pyreason.limits import time_limit
from pyreason.loading import STANDARD_INPUT, is_transcript, log_from_text, text_of_file
from pyreason.logs.words import listing

EXAMPLES = (
    "pyreason crosscheck examples/clue.log --every-turn",
    "pyreason crosscheck examples/solver-transcript.txt",
    "pyreason crosscheck --random 20 --game clue",
)
_FOLDER = "disagreements"
_NOT_LOGS = {
    r"^p cnf +\d+ +\d+\s*$": "this is a CNF file; give it as --dimacs FILE",
    r"^[^#│\n]*│ [^│\n]{0,20}Mustard": "this is a sheet; give the game's LOG, and the sheet as --sheet FILE",
}
_ONLY_WITH_RANDOM = ("solver", "game", "seed", "out", "workers")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", nargs="?", help="a log, or a transcript of the C solver; - reads stdin")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--every-turn", action="store_true", help="compare after each entry, not only the last")
    add("--sheet", metavar="FILE", help="check a sheet that the C solver printed for LOG")
    add("--dimacs", metavar="FILE", help="check a CNF file's verdict and backbone; with LOG, that it encodes that game")
    add("--random", metavar="N", type=positive_int, help="check N random positions")
    add = parser.add_argument_group("with --random").add_argument
    add("--solver", metavar="COMMAND", help="instead, play N games with this build of the C solver")
    add("--game", metavar="GAME", action="append", help="only positions of this game; may be repeated")
    add("--seed", metavar="S", type=int, help="the same seed gives the same games (default: 1)")
    add("--out", metavar="DIR", help=f"where disagreements are saved (default: {_FOLDER})")
    add("--workers", metavar="N", type=positive_int, help="processes to check in (default: 1)")
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    _check_usage(arguments)
    if arguments.random:
        campaign = run_campaign(
            _plan(arguments), arguments.random, Path(arguments.out or _FOLDER), arguments.workers or 1
        )
        _show(campaign, arguments.json)
        if campaign.interrupted:
            raise KeyboardInterrupt
        limit = next((trial.findings.undecided for trial in campaign.failures if trial.outcome == "undecided"), None)
        return _status(bool(campaign.total("differ")), limit)
    with time_limit(arguments.time_limit):
        findings = _check(arguments)
    _show(findings, arguments.json)
    return _status(bool(findings.differences) or findings.contradiction, findings.undecided)


def _check_usage(arguments: Namespace) -> None:
    if arguments.random and arguments.log:
        raise LogError("--random deals its own games, and takes no LOG")
    if stray := [f"--{name}" for name in _ONLY_WITH_RANDOM if getattr(arguments, name) is not None]:
        if not arguments.random:
            raise LogError(f"{listing(stray)} can only go with --random N")
        if arguments.solver is not None and arguments.game:
            raise LogError("--solver plays Ultimate Detective, and takes no --game")
    if not (arguments.log or arguments.random or arguments.dimacs):
        raise LogError("--sheet needs the game's LOG too" if arguments.sheet else "give a LOG, --dimacs or --random")
    if arguments.log == STANDARD_INPUT and STANDARD_INPUT in (arguments.sheet, arguments.dimacs):
        raise LogError("only one file can come from standard input")


def _check(arguments: Namespace) -> Findings:
    from pyreason.crosscheck.compare import check_log
    from pyreason.crosscheck.csolver.check import check_games, check_sheet
    from pyreason.crosscheck.csolver.transcript import read_transcript
    from pyreason.crosscheck.dimacs import dimacs_from_file
    from pyreason.crosscheck.dimacs_check import check_dimacs

    if arguments.dimacs is not None:
        return check_dimacs(dimacs_from_file(arguments.dimacs), open_log(arguments) if arguments.log else None)
    if arguments.sheet is not None:
        return check_sheet(open_log(arguments), *text_of_file(arguments.sheet)[:2])
    text, source, folder = text_of_file(arguments.log)
    if is_transcript(text):
        return check_games(read_transcript(text, source, rule_options(arguments)))
    for mark, usage in _NOT_LOGS.items():
        if re.search(mark, text, re.MULTILINE):
            raise LogError(usage, source=source)
    return check_log(log_from_text(text, source, folder, rule_options(arguments)), arguments.every_turn)


def _plan(arguments: Namespace) -> Plan:
    common = (1 if arguments.seed is None else arguments.seed, rule_options(arguments), arguments.time_limit)
    if arguments.solver is not None:
        from pyreason.crosscheck.csolver.dialogue import command_line
        from pyreason.crosscheck.csolver.games import SolverGames

        return SolverGames(*common, command_line(arguments.solver))
    from pyreason.crosscheck.positions import GAMES, Positions

    games = list(dict.fromkeys(map(find_game, arguments.game or GAMES)))
    if others := [game for game in games if game not in GAMES]:
        raise LogError(f"{others[0]} is not stated as CNF; those that are: {listing(GAMES)}")
    return Positions(*common, games)


def _show(result: Findings | Campaign, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        from pyreason.crosscheck.view import render_campaign, render_findings
        from pyreason.views.terminal import console

        drawn = render_campaign(result) if isinstance(result, Campaign) else render_findings(result)
        console().print(drawn, soft_wrap=True)  # paths and log lines stay whole, to be copied


def _status(disagreed: bool, limit: str | None) -> int:
    if limit and not disagreed:
        raise LimitError(f"undecided: {limit}")
    return DISAGREED if disagreed else DONE
