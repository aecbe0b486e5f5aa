"""`--protocol dimacs`: its CPU time beside that of the SAT solver alone, and how soon it catches a planted fault."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import Figure
from pyreason.crosscheck.dimacs_protocol import DimacsProtocol
from pyreason.crosscheck.findings import Attempt
from pyreason.crosscheck.process import HANG
from pyreason.games.rule_files import RuleOptions

SOLVERS = ("cadical", "picosat", "minisat {cnf} {result}")
FAULTS = (
    "no-backtracking",
    "drops-first",
    "drops-middle",
    "drops-last",
    "wrong-literal",
    "gives-up",
    "gives-up-as-unsat",
)
DPLL = Path(__file__).parents[1] / "tests" / "crosscheck" / "dpll.py"
POSITIONS, SEEDS = 108, range(201, 206)


def trials(command: Sequence[str], seed: int) -> Iterator[Attempt]:
    return DimacsProtocol(RuleOptions(), time_limit=5, seed=seed, solver=command).trials(range(1, POSITIONS + 1))


def run() -> Iterator[Figure]:
    for solver in (each for each in SOLVERS if shutil.which(each.split()[0])):
        before = os.times()
        assert {trial.outcome for trial in trials(solver.split(), SEEDS[0])} == {"agree"}
        spent = [(now - then) / POSITIONS for now, then in zip(os.times()[:4], before, strict=False)]
        yield Figure(f"{solver}: CPU time of a position, beside the solver's share", sum(spent), sum(spent[2:]))
    for fault in FAULTS:
        command = [sys.executable, "-S", str(DPLL), fault]
        first = max(
            next(trial.number for trial in trials(command, seed) if set(trial.symptoms) - {HANG}) for seed in SEEDS
        )
        yield Figure(f"{fault}: first caught, at the worst of {len(SEEDS)} seeds", first, 20, "under 1x", "positions")
