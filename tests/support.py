"""Paths, and clingo alone as an oracle."""

import json
from pathlib import Path

import clingo
import pytest

from benchmarks.measure import plain_program

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
CASES = ROOT.parent / "shared" / "cases"

needs_cases = pytest.mark.skipif(not CASES.is_dir(), reason="the outside cases are not beside this checkout")


def cases(folder):
    """For parametrize: each outside log with its known answer. There are none where ../shared is absent."""
    logs = sorted((CASES / folder).glob("*.log"))
    return [pytest.param(log, json.loads(log.with_suffix(".json").read_text("utf-8")), id=log.stem) for log in logs]


def plain_worlds(log):
    """Every world of a log, as a set of printed holds/2 and detail/1 atoms, with none of the engine involved."""
    control = clingo.Control(["0", "--warn=none", "--project=show"])
    control.add(f"{plain_program(log)} #show detail/1.")
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return [frozenset(map(str, model.symbols(shown=True))) for model in models]
