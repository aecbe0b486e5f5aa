"""Check someone's solver against clingo, or clingo against a SAT solver.

With --solver and --protocol json, the other side is any solver that answers a line of JSON with a line of JSON. With
a transcript, --sheet or --solver alone, it is the C solver for Ultimate Detective. With a log, it is python-sat on a
CNF that is written apart from the rule files, so an edit to those shows as a difference.
"""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pyreason.api.loading import STANDARD_INPUT, is_transcript, log_from_text, text_of_file
from pyreason.cli.common import add_json, add_rule_options, open_log, positive_int, print_json, rule_options
from pyreason.cli.statuses import DISAGREED, DONE
from pyreason.crosscheck.campaign import Campaign, Plan, run_campaign
from pyreason.crosscheck.compare import check_log
from pyreason.crosscheck.csolver.check import check_games, check_sheet
from pyreason.crosscheck.csolver.transcript import read_transcript
from pyreason.crosscheck.dimacs import write_proofs
from pyreason.crosscheck.dimacs_check import check_dimacs
from pyreason.crosscheck.dimacs_reader import dimacs_from_file
from pyreason.crosscheck.findings import STRICT, Findings, Standard
from pyreason.crosscheck.positions import GAMES, STYLES, Positions, can_seat
from pyreason.crosscheck.process import command_line
from pyreason.crosscheck.protocol.plans import Corpus, SolverPositions
from pyreason.crosscheck.protocol.reply import check_json_sheet
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.games.registry import find_game
from pyreason.limits import MAX_PLAYERS, time_limit
from pyreason.logs.words import listing
from pyreason.progress import showing_progress

EXAMPLES = (
    'pyreason crosscheck --random 20 --solver "python examples/clue_solver.py" --protocol json',
    "pyreason crosscheck examples/clue.log --every-turn",
    "pyreason crosscheck examples/solver-transcript.txt",
    "pyreason crosscheck --random 20 --game clue",
)
_FOLDER = "disagreements"
_NOT_LOGS = {
    r"^p cnf +\d+ +\d+\s*$": "this is a CNF file; give it as --dimacs FILE",
    r'^[^#│\n]*│ [^│\n]{0,20}Mustard|\A\s*\{\s*"': "this is a sheet; give the game's LOG, and this as --sheet FILE",
}
_ONLY_WITH = {
    "random": ("solver", "game", "seed", "out", "workers", "players", "positions", "setup", "corpus", "protocol"),
    "solver": ("protocol",),
    "dimacs": ("map",),
    "log": ("map",),
}
_NEVER_WITH = {
    "proof": ("solver", "corpus", "sheet", "dimacs"),
    "corpus": ("solver", "allow_missed"),
    "setup": ("players",),
    "advice": ("protocol", "corpus", "sheet", "dimacs"),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", nargs="?", help="a log, or a transcript of the C solver; - reads stdin")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--every-turn", action="store_true", help="compare after each entry, not only the last")
    add("--sheet", metavar="FILE", help="check a sheet for LOG: JSON, or as the C solver prints it")
    add("--dimacs", metavar="FILE", help="check what a CNF file claims; with LOG, that it encodes that game")
    add("--random", metavar="N", type=positive_int, help="check N random positions")
    add = parser.add_argument
    add("--map", metavar="FILE", help="with --dimacs and LOG: which variable is which cell")
    add("--proof", metavar="DIR", type=Path, help="write the SAT solver's proofs here, in DRAT")
    add("--advice", action="store_true", help="check the C solver's recommendations too")
    add("--allow-missed", action="store_true", help="count missed deductions, without failing")
    add("--tolerance", metavar="P", type=_tolerance, default=STRICT.tolerance, help="of odds (default: %(default)g)")
    add("--junit", metavar="FILE", type=Path, help="also write a report for CI")
    add = parser.add_argument_group("with --random").add_argument
    add("--solver", metavar="COMMAND", help="test this solver; without --protocol, in N games as the C solver")
    add("--protocol", choices=["json"], type=str.lower, help="send it a line of JSON for each position")
    add("--corpus", metavar="DIR", type=Path, help="instead, write the positions here with their right replies")
    add("--game", metavar="GAME", action="append", help="a built-in game or a rule file; may be repeated")
    add("--players", metavar="N,N", type=_sizes, help="only these sizes of table")
    add("--positions", metavar="KIND,KIND", type=_styles, help=f"only these kinds: {', '.join(STYLES)}")
    add("--setup", metavar="LOG", type=Path, help="the header for a game whose positions are simulated")
    add("--seed", metavar="S", type=int, help="the same seed gives the same games (default: 1)")
    add("--out", metavar="DIR", help=f"where disagreements are saved (default: {_FOLDER})")
    add("--workers", metavar="N", type=positive_int, help="processes to check in (default: 1)")
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)
    add_json(parser)


def _tolerance(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"expected a number from 0 to 1, found {text!r}")
    return float(text)


def _sizes(text: str) -> tuple[int, ...]:
    sizes = tuple(dict.fromkeys(positive_int(size.strip()) for size in text.split(",")))
    if max(sizes) > MAX_PLAYERS:
        raise ArgumentTypeError(f"a table has at most {MAX_PLAYERS} players")
    return sizes


def _styles(text: str) -> tuple[str, ...]:
    styles = tuple(dict.fromkeys(style.strip().lower() for style in text.split(",")))
    if not set(styles) <= set(STYLES):
        raise ArgumentTypeError(f"expected some of {listing(STYLES)}, found {text!r}")
    return styles


def run(arguments: Namespace) -> int:
    _check_usage(arguments)
    standard = Standard(arguments.allow_missed, arguments.tolerance, arguments.advice)
    # In a CI log, progress is only noise.
    with nullcontext() if sys.stderr.isatty() else showing_progress(lambda *_: nullcontext(lambda done: None)):
        if arguments.random:
            folder, workers = Path(arguments.out or _FOLDER), arguments.workers or 1
            campaign = run_campaign(_plan(arguments, standard), arguments.random, folder, workers)
            _report(campaign, arguments)
            if campaign.interrupted:
                raise KeyboardInterrupt
            return _status(bool(campaign.total("differ")), campaign.undecided)
        with time_limit(arguments.time_limit):
            findings = _check(arguments, standard)
    _report(findings, arguments)
    return _status(bool(findings.differences) or findings.contradiction, findings.undecided)


def _check_usage(arguments: Namespace) -> None:
    given = {
        name: f"--{name.replace('_', '-')}"
        for name, value in vars(arguments).items()
        if value is not None and value is not False
    }
    if arguments.random and arguments.log:
        raise LogError("--random deals its own games, and takes no LOG")
    for needed, names in _ONLY_WITH.items():
        if needed not in given and (stray := [given[name] for name in names if name in given]):
            usage = {"random": "--random N", "log": "a LOG"}.get(needed, f"--{needed}")
            raise LogError(f"{listing(stray)} can only go with {usage}")
    for option, names in _NEVER_WITH.items():
        if option in given and (stray := [given[name] for name in names if name in given]):
            raise LogError(f"{given[option]} cannot go with {listing(stray, 'or')}")
    stray = [given[name] for name in ("game", "positions", "setup") if name in given]
    if stray and "solver" in given and "protocol" not in given:
        raise LogError(f"without --protocol json, --solver plays Ultimate Detective, and takes no {stray[0]}")
    if arguments.advice and arguments.random and "solver" not in given:
        raise LogError("--advice needs a transcript of the C solver, or --solver")
    if not (arguments.log or arguments.random or arguments.dimacs):
        raise LogError("--sheet needs the game's LOG too" if arguments.sheet else "give a LOG, --dimacs or --random")
    if [arguments.log, arguments.sheet, arguments.dimacs, arguments.map].count(STANDARD_INPUT) > 1:
        raise LogError("only one file can come from standard input")
    if arguments.junit and arguments.junit.is_dir():
        raise LogError("this is a folder; --junit names a file", source=str(arguments.junit))


def _check(arguments: Namespace, standard: Standard) -> Findings:
    options = rule_options(arguments)
    if arguments.dimacs is not None:
        file, log = dimacs_from_file(arguments.dimacs), open_log(arguments) if arguments.log else None
        return check_dimacs(file, log, text_of_file(arguments.map)[:2] if arguments.map else None, standard)
    if arguments.sheet is not None:
        log, (text, source, _) = open_log(arguments), text_of_file(arguments.sheet)
        if text.lstrip().startswith("{") or '"consistent"' in text:
            return check_json_sheet(log, text, source, standard)
        return check_sheet(log, text, source, options, standard)
    text, source, folder = text_of_file(arguments.log)
    if is_transcript(text):
        games = read_transcript(text, source, options)
        log, findings = games[-1].log, check_games(games, standard)
    else:
        for mark, usage in _NOT_LOGS.items():
            if re.search(mark, text, re.MULTILINE):
                raise LogError(usage, source=source)
        if arguments.advice:
            raise LogError("--advice needs a transcript of the C solver, and this is a log", source=source)
        log = log_from_text(text, source, folder, options)
        findings = check_log(log, arguments.every_turn, standard=standard)
    if arguments.proof and not findings.undecided:
        with findings.until_the_limit():
            findings.notes.append(f"DRAT proofs written to {arguments.proof}: {write_proofs(log, arguments.proof)}.")
    return findings


def _plan(arguments: Namespace, standard: Standard) -> Plan:
    common: dict[str, Any] = {"seed": 1 if arguments.seed is None else arguments.seed, "seconds": arguments.time_limit}
    common |= {"options": rule_options(arguments), "standard": standard, "players": arguments.players or ()}
    if arguments.solver is not None and not arguments.protocol:
        from pyreason.crosscheck.csolver.games import SolverGames  # only it needs pexpect

        return SolverGames(**common, command=command_line(arguments.solver))
    games = list(dict.fromkeys(find_game(game) for game in arguments.game or ()))
    if not (arguments.protocol or arguments.corpus):
        games = games or [game for game in GAMES if can_seat(game, common["players"])]
        styles = arguments.positions or STYLES[:1]
        return Positions(**common, games=games, styles=styles, setup=arguments.setup, proofs=arguments.proof)
    common |= {"games": games or GAMES[:1], "styles": arguments.positions or STYLES, "setup": arguments.setup}
    if arguments.corpus:
        return Corpus(**common, folder=arguments.corpus)
    return SolverPositions(**common, command=command_line(arguments.solver))


def _report(result: Findings | Campaign, arguments: Namespace) -> None:
    _show(result, arguments.json)
    if arguments.junit:
        from pyreason.crosscheck.junit import junit_xml

        arguments.junit.parent.mkdir(parents=True, exist_ok=True)
        write_whole(arguments.junit, junit_xml(result, arguments.sheet or arguments.dimacs or arguments.log))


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
