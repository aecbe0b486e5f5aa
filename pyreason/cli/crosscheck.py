"""Check someone's solver against clingo, or clingo against a SAT solver.

With --solver, the other side is your program: a SAT solver under --protocol dimacs, one that answers a line of JSON
with a line of JSON under --protocol json, or else the C solver for Ultimate Detective. With only a log, it is
python-sat on a CNF that is written apart from the rule files, so an edit to those shows as a difference.
"""

import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path
from typing import Any

from pyreason.api import STANDARD_INPUT, is_transcript, log_from_text, text_of_file
from pyreason.cli import DISAGREED, DONE
from pyreason.cli.common import add_json, add_rule_options, open_log, positive_int, rule_options, show
from pyreason.crosscheck.csolver.check import C_SOLVER, check_games, check_sheet
from pyreason.crosscheck.csolver.transcript import read_transcript
from pyreason.crosscheck.dimacs_check import check_dimacs
from pyreason.crosscheck.dimacs_reader import read_dimacs_files
from pyreason.crosscheck.encoding import encode, write_proofs
from pyreason.crosscheck.findings import INTERRUPTED, STRICT, STYLES, Findings, Standard, Summary
from pyreason.crosscheck.json_sheet import json_object, judge_sheet
from pyreason.crosscheck.judge import SAT_SOLVER, Judge, check_every_turn
from pyreason.engine.rules.files import names_rule_file
from pyreason.errors import LimitError, LogError, located
from pyreason.files import check_output, note_input, write_whole
from pyreason.limits import time_limit
from pyreason.logs.words import listing
from pyreason.model.log import Log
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
_ONLY_WITH = {
    "--random": {"--game", "--seed", "--players", "--positions", "--setup", "--corpus", "--workers"},
    "--random or --solver": {"--out"},
    "--solver": {"--protocol"},
    "--dimacs": {"--map"},
    "a LOG": {"--map", "--sheet"},
}
_NEVER_WITH = {
    "--random": {"a LOG", "--every-turn", "--sheet", "--dimacs"},
    "--every-turn": {"--sheet", "--dimacs", "--solver"},
    "--sheet": {"--dimacs", "--solver"},
    "--dimacs": {"--solver"},
    "--proof": {"--corpus", "--sheet", "--dimacs"},
    "--corpus": {"--solver", "--allow-missed"},
    "--setup": {"--players"},
    "--advice": {"--protocol", "--corpus", "--sheet", "--dimacs"},
    "without --protocol dimacs or json, --solver": {"a LOG", "--game", "--positions", "--setup"},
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
    add("--out", metavar="DIR", type=Path, help="where disagreements are saved (default: disagreements)")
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


def _sizes(text: str) -> list[int]:
    return [positive_int(size.strip()) for size in text.split(",")]


def _styles(text: str) -> list[str]:
    styles = [style.strip() for style in text.lower().split(",")]
    if not set(styles) <= set(STYLES):
        raise ArgumentTypeError(f"expected some of {listing(STYLES)}, found {text!r}")
    return styles


def run(arguments: Namespace) -> int:
    files = arguments.dimacs or []
    # In `--dimacs FILE LOG`, argparse takes the log for one more file.
    if len(files) > 1 and not arguments.log and _is_log(files[-1]):
        arguments.log = files.pop()
    _check_usage(arguments)
    _check_files(arguments, [arguments.log, arguments.sheet, arguments.map, arguments.setup, *files, *arguments.rules])
    standard = Standard(arguments.allow_missed, arguments.tolerance, arguments.advice)
    with nullcontext() if sys.stderr.isatty() else showing_progress(None):  # in a CI log, progress is only noise
        if arguments.random or arguments.solver:
            findings: Findings = _campaign(arguments, standard)
        else:
            findings = Findings(SAT_SOLVER, standard)
            with findings.until_the_limit(), time_limit(arguments.time_limit):
                _check(arguments, findings)
    _report(findings, arguments)
    if findings.undecided == INTERRUPTED:
        raise KeyboardInterrupt
    if findings.outcome == "differ" or findings.contradiction:
        return DISAGREED
    if findings.undecided:
        raise LimitError(f"undecided: {findings.undecided}")
    return DONE


def _check_usage(arguments: Namespace) -> None:
    given = {
        "a LOG" if name == "log" else f"--{name.replace('_', '-')}"
        for name, value in vars(arguments).items()
        if value is not None and value is not False
    }
    if "--solver" in given and not arguments.protocol:
        given.add("without --protocol dimacs or json, --solver")
    for needed, options in _ONLY_WITH.items():
        if given & options and given.isdisjoint(needed.split(" or ")):
            raise LogError(f"{listing(sorted(given & options))} can only go with {needed}")
    for option, others in _NEVER_WITH.items():
        if option in given and given & others:
            raise LogError(f"{option} cannot go with {listing(sorted(given & others), 'or')}")
    if arguments.proof and arguments.solver and (arguments.protocol != "dimacs" or "{proof}" not in arguments.solver):
        raise LogError("--proof keeps a solver's proofs only under --protocol dimacs, with {proof} in its command")
    if arguments.advice and arguments.random and "--solver" not in given:
        raise LogError("--advice needs a transcript of the C solver, or --solver")
    if given.isdisjoint({"a LOG", "--dimacs", "--random"}):
        raise LogError("give a LOG, --dimacs or --random")


def _check_files(arguments: Namespace, inputs: list[Any]) -> None:
    if inputs.count(STANDARD_INPUT) > 1:
        raise LogError("only one file can come from standard input")
    for name in filter(None, inputs):
        note_input(Path(name))
    if arguments.junit:  # it is refused now, and not after a long run
        arguments.junit.parent.mkdir(parents=True, exist_ok=True)
        check_output(arguments.junit)


def _is_log(name: str) -> bool:
    if name == STANDARD_INPUT or names_rule_file(name):
        return True
    if not Path(name).is_file():
        return False
    with Path(name).open("rb") as stream:
        return bool(re.search(rb"(?im)^\W*game\s*:|\?> ", stream.read(2**16)))


def _check(arguments: Namespace, findings: Findings) -> None:
    if arguments.dimacs:
        findings.theirs = "the file"
        findings.unit = "claim"
        log = open_log(arguments) if arguments.log else None
        map_file = text_of_file(arguments.map)[:2] if arguments.map else None
        check_dimacs(read_dimacs_files(arguments.dimacs), findings, log, map_file)
    elif arguments.sheet is not None:
        findings.theirs = "the sheet"
        log = open_log(arguments)
        text, source, _ = text_of_file(arguments.sheet)
        with located(source=source):
            if text.lstrip().startswith("{") or '"consistent"' in text:
                data = json_object(text)  # a sheet, or a request with its reply
                judge_sheet(Judge(log, findings), data["reply"] if data.keys() == {"request", "reply"} else data)
            else:
                check_sheet(log, text, source, rule_options(arguments), findings)
    else:
        log = _check_log(arguments, findings, *text_of_file(arguments.log))
        if folder := arguments.proof:
            findings.notes.append(f"DRAT proofs written to {folder}: {write_proofs(encode(log), folder)}.")


def _check_log(arguments: Namespace, findings: Findings, text: str, source: str, folder: Path | None) -> Log:
    if is_transcript(text):
        findings.theirs = C_SOLVER
        findings.unit = "deduction"
        games = read_transcript(text, source, rule_options(arguments))
        check_games(games, findings)
        return games[-1].log
    for mark, usage in _NOT_LOGS.items():
        if re.search(mark, text, re.MULTILINE):
            raise LogError(usage, source=source)
    if arguments.advice:
        raise LogError("--advice needs a transcript of the C solver, and this is a log", source=source)
    log = log_from_text(text, source, folder, rule_options(arguments))
    if arguments.every_turn:
        check_every_turn(log, findings)
    else:
        Judge(log, findings).glucose()
    return log


def _campaign(arguments: Namespace, standard: Standard) -> Summary:
    """Its modules are imported here, as they bring in the arena and psutil, which a single check does not need."""
    from pyreason.crosscheck.campaign import Campaign
    from pyreason.crosscheck.csolver.games import DialogueProtocol
    from pyreason.crosscheck.dimacs_protocol import DimacsProtocol
    from pyreason.crosscheck.json_protocol import Corpus, JsonProtocol
    from pyreason.crosscheck.positions import Positions
    from pyreason.crosscheck.process import command_line

    settings: dict[str, Any] = vars(arguments) | {"options": rule_options(arguments), "standard": standard}
    settings["given"] = open_log(arguments) if arguments.log else None
    kind: type[Campaign] = Positions
    if arguments.solver is not None:
        protocols: dict[str, type[Campaign]] = {"dimacs": DimacsProtocol, "json": JsonProtocol}
        kind = protocols.get(arguments.protocol, DialogueProtocol)
        settings["solver"] = command_line(arguments.solver)
    elif arguments.corpus:
        kind = Corpus
        settings["out"] = arguments.corpus
    else:
        settings["positions"] = arguments.positions or ["random"]
    campaign = kind(**{each.name: settings[each.name] for each in fields(kind) if settings[each.name] is not None})
    # CI cancels a job with SIGTERM. The solver is in a session of its own, so it would outlive us.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        summary = campaign.run(arguments.random or 1, arguments.workers or 1)
    finally:
        signal.signal(signal.SIGTERM, usual)
    summary.contradiction = bool(arguments.log) and any(trial.contradiction for trial in summary.trials)
    return summary


def _report(findings: Findings, arguments: Namespace) -> None:
    from pyreason.crosscheck.view import junit_xml, render

    if arguments.corpus and findings.outcome == "agree" and not arguments.json:
        print(f"Wrote {findings.amount()} to {arguments.corpus}.")
    else:
        show(findings, arguments.json, render, wrap=False)  # paths and log lines stay whole, to be copied
    if arguments.junit:
        name = arguments.sheet or " ".join(arguments.dimacs or ()) or arguments.log or "the whole run"
        write_whole(arguments.junit, junit_xml(findings, name))
