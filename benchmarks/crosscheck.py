"""A whole cross-check (clingo, the exact counts, the CNF and its backbone) beside plain clingo's sheet."""

from collections.abc import Iterator
from statistics import median

from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, plain_clingo_sheet, plain_program, timed
from pyreason.crosscheck.findings import Findings
from pyreason.crosscheck.judge import SAT_SOLVER, Judge
from pyreason.games.reading import read_log
from pyreason.model.log import Log


def check_log(log: Log) -> None:
    Judge(log, Findings(SAT_SOLVER)).glucose()


def run() -> Iterator[Figure]:
    logs = [read_log(random_game(seed, "ultimate-detective", 3 + seed % 4, turns=seed).text()) for seed in range(24)]
    baseline = median(timed(plain_clingo_sheet, plain_program(log)) for log in logs)
    yield Figure(
        "cross-check of an Ultimate Detective position, median", median(timed(check_log, log) for log in logs), baseline
    )
