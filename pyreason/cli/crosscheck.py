"""Check someone's solver against clingo, or clingo against a SAT solver.

With --solver, the other side is your program: a SAT solver under --protocol dimacs, one that answers a line of JSON
with a line of JSON under --protocol json, or else the C solver for Ultimate Detective. With only a log, it is
python-sat on a CNF that is written apart from the rule files, so an edit to those shows as a difference.
"""

import io
import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pyreason.api import STANDARD_INPUT, is_transcript, log_from_text, text_of_file
from pyreason.cli import DISAGREED, DONE
from pyreason.cli.common import add_json, add_rule_options, open_log, positive_int, rule_options, show
from pyreason.crosscheck.campaign import Campaign, CampaignPlan
from pyreason.crosscheck.csolver.check import C_SOLVER, check_games, check_sheet
from pyreason.crosscheck.csolver.games import DialogueProtocol
from pyreason.crosscheck.csolver.transcript import read_transcript
from pyreason.crosscheck.dimacs_check import check_dimacs
from pyreason.crosscheck.dimacs_protocol import DimacsProtocol
from pyreason.crosscheck.dimacs_reader import read_dimacs_files
from pyreason.crosscheck.encoding import write_proofs
from pyreason.crosscheck.findings import STRICT, CheckFindings, Standard
from pyreason.crosscheck.json_protocol import Corpus, JsonProtocol
from pyreason.crosscheck.json_sheet import check_json_sheet
from pyreason.crosscheck.judge import check_log
from pyreason.crosscheck.positions import GAMES, STYLES, Positions, cannot_deal
from pyreason.crosscheck.process import command_line
from pyreason.errors import LimitError, LogError
from pyreason.files import check_output, note_input, temporary_folder, write_whole
from pyreason.games.registry import find_game
from pyreason.limits import MAX_PLAYERS, time_limit
from pyreason.logs.words import listing
from pyreason.progress import showing_progress

EXAMPLES = (
    "pyreason crosscheck --random 20 --solver cadical --protocol dimacs",
    'pyreason crosscheck --random 20 --solver "python examples/clue_solver.py" --protocol json',
    "pyreason crosscheck examples/clue.log --every-turn",
    "pyreason crosscheck examples/solver-transcript.txt",
    "pyreason crosscheck --random 20 --game clue",
)
_NOT_LOGS = {
    r"^p cnf +\d+ +\d+\s*$": "this is a CNF file; give it as --dimacs FILE",
    r'^[^#│\n]*│ [^│\n]{0,20}Mustard|\A\s*\{\s*"': "this is a sheet; give the game's LOG, and this as --sheet FILE",
}
_ONLY_WITH = [  # (options, any one of those that they need, how to say those)
    (("game", "seed", "players", "positions", "setup", "corpus", "workers"), ("random",), "--random N"),
    (("out",), ("random", "solver"), "--random N or --solver"),
    (("protocol",), ("solver",), "--solver"),
    (("map",), ("dimacs",), "--dimacs"),
    (("map",), ("log",), "a LOG"),
]
_NEVER_WITH = {
    "random": ("every_turn", "sheet", "dimacs"),
    "sheet": ("every_turn", "dimacs", "solver"),
    "dimacs": ("every_turn", "solver"),
    "proof": ("corpus", "sheet", "dimacs"),
    "corpus": ("solver", "allow_missed"),
    "setup": ("players",),
    "advice": ("protocol", "corpus", "sheet", "dimacs"),
}


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [LOG | --random N] [--solver COMMAND --protocol {dimacs,json}] [options]"
    add = parser.add_argument_group("which positions").add_argument
    add("log", metavar="LOG", nargs="?", help="a log, or a transcript of the C solver; - reads standard input")
    add("--every-turn", action="store_true", help="compare after each entry of LOG, not only the last")
    add("--random", metavar="N", type=positive_int, help="check N random positions instead")
    add = parser.add_argument_group("random positions").add_argument
    add("--game", metavar="GAME", action="append", help="a built-in game or a rule file; may be repeated")
    add("--players", metavar="N,N", type=_sizes, help="only these sizes of table")
    add("--positions", metavar="KIND,KIND", type=_styles, help=f"only these kinds: {', '.join(STYLES)}")
    add("--setup", metavar="LOG", type=Path, help="the header for a game whose positions are simulated")
    add("--seed", metavar="S", type=int, help="the same seed gives the same positions (default: 1)")
    add = parser.add_argument_group("testing a solver").add_argument
    add("--solver", metavar="COMMAND", help="the program; under dimacs it may name {cnf}, {result} and {proof}")
    add(
        "--protocol",
        choices=["dimacs", "json"],
        type=str.lower,
        help="what it reads (default: the C solver's dialogue)",
    )
    add("--workers", metavar="N", type=positive_int, help="processes to check in (default: 1)")
    add = parser.add_argument_group("checking what a solver has written").add_argument
    add("--sheet", metavar="FILE", help="a sheet for LOG, as JSON or as the C solver prints it")
    add("--dimacs", metavar="FILE", nargs="+", action="extend", help="CNF files or folders; with LOG, of that game")
    add("--map", metavar="FILE", help="with --dimacs and LOG: which variable is which cell")
    add = parser.add_argument_group("what counts as a difference").add_argument
    add("--allow-missed", action="store_true", help="count missed deductions, without failing")
    add("--tolerance", metavar="P", type=_tolerance, default=STRICT.tolerance, help="of odds (default: %(default)g)")
    add("--advice", action="store_true", help="check the C solver's recommendations too")
    add = parser.add_argument_group("files to write").add_argument
    add("--out", metavar="DIR", type=Path, help=f"where disagreements are saved (default: {CampaignPlan.folder})")
    add("--junit", metavar="FILE", type=Path, help="a report for CI")
    add("--proof", metavar="DIR", type=Path, help="the SAT solver's proofs, in DRAT")
    add("--corpus", metavar="DIR", type=Path, help="the random positions with their right replies, instead of a check")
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
    _take_log_from_dimacs_files(arguments)
    _check_usage(arguments)
    standard = Standard(arguments.allow_missed, arguments.tolerance, arguments.advice)
    with ExitStack() as stack:
        if not sys.stderr.isatty():  # in a CI log, progress is only noise
            stack.enter_context(showing_progress(None))
        if arguments.random or arguments.solver:
            return _run_campaign(_plan(arguments, standard, stack), arguments, stack)
        with time_limit(arguments.time_limit):
            findings = _check(arguments, standard)
    _report(findings, arguments)
    return _status(bool(findings.differences), findings)


def _run_campaign(plan: CampaignPlan, arguments: Namespace, stack: ExitStack) -> int:
    campaign, workers = Campaign(plan), arguments.workers or 1
    # CI cancels a job with SIGTERM. The solver is in a session of its own, so it would outlive us.
    stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
    campaign.run(arguments.random or len(getattr(plan, "given", ())), workers)
    campaign.findings.contradiction = bool(arguments.log) and any(
        each.findings.contradiction for each in campaign.trials
    )
    _report(campaign, arguments)
    if campaign.interrupted:
        raise KeyboardInterrupt
    return _status(bool(campaign.count("differ")), campaign.findings)


def _take_log_from_dimacs_files(arguments: Namespace) -> None:
    """In `--dimacs FILE LOG`, argparse takes the log for one more file."""
    files = arguments.dimacs or []
    if len(files) > 1 and not arguments.log:
        with Path(files[-1]).open("rb") if Path(files[-1]).is_file() else io.BytesIO() as stream:
            if files[-1].endswith((STANDARD_INPUT, ".lp")) or re.search(rb"(?im)^\W*game\s*:|\?> ", stream.read(2**16)):
                arguments.log = files.pop()


def _check_usage(arguments: Namespace) -> None:
    def given(*names: str) -> list[str]:
        values = ((name, getattr(arguments, name)) for name in names)
        return [f"--{name.replace('_', '-')}" for name, value in values if value is not None and value is not False]

    if arguments.random and arguments.log:
        raise LogError("--random deals its own games, and takes no LOG")
    if arguments.log and arguments.solver and not arguments.protocol:
        raise LogError("to put a LOG to a solver, add --protocol dimacs for a SAT solver, or --protocol json")
    for names, needed, usage in _ONLY_WITH:
        if given(*names) and not given(*needed):
            raise LogError(f"{listing(given(*names))} can only go with {usage}")
    for option, names in _NEVER_WITH.items():
        if given(option) and given(*names):
            raise LogError(f"--{option} cannot go with {listing(given(*names), 'or')}")
    if (stray := given("game", "positions", "setup")) and given("solver") and not arguments.protocol:
        raise LogError(f"without --protocol dimacs or json, --solver plays Ultimate Detective, and takes no {stray[0]}")
    if arguments.proof and arguments.solver and (arguments.protocol != "dimacs" or "{proof}" not in arguments.solver):
        raise LogError("--proof keeps a solver's proofs only under --protocol dimacs, with {proof} in its command")
    if arguments.advice and arguments.random and not given("solver"):
        raise LogError("--advice needs a transcript of the C solver, or --solver")
    if not (arguments.log or arguments.random or arguments.dimacs):
        raise LogError("--sheet needs the game's LOG too" if arguments.sheet else "give a LOG, --dimacs or --random")
    if [arguments.log, arguments.sheet, *(arguments.dimacs or ()), arguments.map].count(STANDARD_INPUT) > 1:
        raise LogError("only one file can come from standard input")
    if arguments.junit and arguments.junit.is_dir():
        raise LogError("this is a folder; --junit names a file", source=str(arguments.junit))
    for name in filter(None, [arguments.log, arguments.sheet, arguments.map, arguments.setup, *arguments.rules]):
        note_input(Path(name))
    if arguments.junit:  # it is refused now, and not after a long run
        check_output(arguments.junit)


def _check(arguments: Namespace, standard: Standard) -> CheckFindings:
    options = rule_options(arguments)
    if arguments.dimacs is not None:
        files, log = read_dimacs_files(arguments.dimacs), open_log(arguments) if arguments.log else None
        return check_dimacs(files, log, text_of_file(arguments.map)[:2] if arguments.map else None, standard)
    if arguments.sheet is not None:
        log, (text, source, _) = open_log(arguments), text_of_file(arguments.sheet)
        if text.lstrip().startswith("{") or '"consistent"' in text:
            return check_json_sheet(log, text, source, standard)
        return check_sheet(log, text, source, options, standard)
    text, source, folder = text_of_file(arguments.log)
    if is_transcript(text):
        games = read_transcript(text, source, options)
        log, findings = games[-1].log, CheckFindings(C_SOLVER, standard, "deduction")
        check_games(games, findings)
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


def _plan(arguments: Namespace, standard: Standard, stack: ExitStack) -> CampaignPlan:
    common: dict[str, Any] = {
        "seed": 1 if arguments.seed is None else arguments.seed,
        "options": rule_options(arguments),
        "seconds": arguments.time_limit,
        "standard": standard,
        "players": arguments.players or (),
        "command": () if arguments.solver is None else command_line(arguments.solver),
        "folder": arguments.out or CampaignPlan.folder,
    }
    for word in common["command"]:
        note_input(Path(word))
    if arguments.solver and not arguments.protocol:
        return DialogueProtocol(**common)
    styles = arguments.positions or (STYLES if arguments.protocol or arguments.corpus else STYLES[:1])
    # A solver that reads JSON knows some games, and most know only Clue. A SAT solver takes them all.
    usual = GAMES[:1] if arguments.protocol == "json" or arguments.corpus else GAMES
    games = list(dict.fromkeys(map(find_game, arguments.game or ())))
    games = games or [game for game in usual if not cannot_deal(game, common["players"], styles)] or [usual[0]]
    common |= {"games": games, "styles": styles, "setup": arguments.setup, "proofs": arguments.proof}
    if arguments.log:
        log = open_log(arguments)
        ends = range(len(log.entries) + 1) if arguments.every_turn else [len(log.entries)]
        common["given"] = [log.keeping(log.entries[:end]) for end in ends]
    if arguments.protocol == "dimacs":
        return DimacsProtocol(**common, scratch=stack.enter_context(temporary_folder()))
    if arguments.corpus:
        return Corpus(**common, corpus=arguments.corpus)
    return JsonProtocol(**common) if arguments.protocol else Positions(**common)


def _report(result: CheckFindings | Campaign, arguments: Namespace) -> None:
    from pyreason.crosscheck.view import junit_xml, render

    show(result, arguments.json, render, wrap=False)  # paths and log lines stay whole, to be copied
    if arguments.junit:
        arguments.junit.parent.mkdir(parents=True, exist_ok=True)
        name = arguments.sheet or " ".join(arguments.dimacs or ()) or arguments.log
        write_whole(arguments.junit, junit_xml(result, name))


def _status(differ: bool, findings: CheckFindings) -> int:
    if differ or findings.contradiction:
        return DISAGREED
    if findings.undecided:
        raise LimitError(f"undecided: {findings.undecided}")
    return DONE
