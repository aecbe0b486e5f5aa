"""What a user's rules cost: a house rule against none, and an own game against plain clingo."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import Figure, plain_clingo_sheet, plain_program, process, timed
from pyreason.analysis.sheet import sheet_of
from pyreason.api import log_from_file
from pyreason.games.rule_files import RuleOptions
from pyreason.model.log import Log

_ROOT = Path(__file__).resolve().parent.parent
_CLUE, _HOUSE_RULE = _ROOT / "examples" / "clue.log", _ROOT / "examples" / "weapon-in-every-hand.lp"


def run() -> Iterator[Figure]:
    command = ("-m", "pyreason", "sheet", str(_CLUE))
    ruled, plain = (min(process(*command, *more)[0] for _ in range(5)) for more in (("--rules", str(_HOUSE_RULE)), ()))
    yield Figure("`pyreason sheet` as a whole process with a house rule, against without", ruled, plain)

    with TemporaryDirectory() as folder:
        chain, house = Path(folder, "chain.lp"), Path(folder, "house.lp")
        chain.write_text("{ a0(1) }.\n" + "".join(f"a{step + 1}(X) :- a{step}(X).\n" for step in range(10_000)))
        house.write_text("".join(f"armed{rule}(P) :- player(P), holds(P, rope).\n" for rule in range(100)))
        long, check = (
            min(process("-m", "pyreason", *each)[0] for _ in range(3))
            for each in (("sheet", str(chain)), ("rules", "check", str(house)))
        )
    yield Figure("`pyreason sheet` of 10,000 one-line rules and predicates, against a Clue sheet", long, plain, "8x")
    yield Figure("`pyreason rules check` of 100 house rules, against a Clue sheet", check, plain)

    log = log_from_file(str(_ROOT / "asp" / "examples" / "mastermind.log"), RuleOptions())
    ours, theirs = _typical(_fresh_sheet, log), _typical(plain_clingo_sheet, plain_program(log))
    yield Figure("A Mastermind sheet with exact odds, against plain clingo's states", ours, theirs)


def _fresh_sheet(log: Log) -> None:
    sheet = sheet_of(log.keeping(log.entries))
    assert sheet
    sheet.to_dict()


def _typical(job: Callable[..., object], *arguments: object) -> float:
    return median(timed(job, *arguments) for _ in range(21))
