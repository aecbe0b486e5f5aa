"""Clocks, the peak of memory, and the baseline that most benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import clingo
import psutil

from pyreason.engine.ground.grounding import fact_text, ground_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules, Source
from pyreason.model.log import Log


@dataclass(frozen=True)
class Figure:
    measure: str
    ours: float
    baseline: float
    aim: str = ""
    unit: str = "s"

    def __str__(self) -> str:
        ratio = self.ours / self.baseline
        shown = f"{ratio:.1f}x" if ratio >= 0.2 else f"1/{1 / ratio:.0f}"
        return f"| {self.measure} | {self._amount(self.ours)} | {self._amount(self.baseline)} | {shown} | {self.aim} |"

    def _amount(self, value: float) -> str:
        if self.unit == "s" and value < 1:
            return f"{value * 1000:.3g} ms"
        return f"{value:,.0f} {self.unit}" if value >= 100 else f"{value:.3g} {self.unit}"


def timed(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def process(*arguments: str) -> tuple[float, float]:
    """(seconds, peak MB) of a fresh Python with these arguments."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.002)
    if child.returncode:
        raise RuntimeError(f"python {' '.join(arguments)} ended with status {child.returncode}")
    return time.perf_counter() - start, peak / 2**20


def plain_program(log: Log) -> str:
    """The log's rules and facts, for clingo alone."""
    return f"{log.game.rules.text}{fact_text([*log.game.setup.facts, *log.facts()])}\n#show holds/2."


def plain_clingo_sheet(program: str) -> None:
    """Ground, then brave and cautious consequences. That gives the states, and no odds."""
    control = clingo.Control(["0", "--warn=none"])
    control.add(program)
    control.ground([("base", [])])
    for mode in ("brave", "cautious"):
        control.configuration.solve.enum_mode = mode
        control.solve(on_last=lambda model: model.symbols(shown=True))


def program_of(text: str) -> Program:
    """Grounded as it stands, with no game around it."""
    return ground_text(text, Rules((Source("the rules", text, shipped=False),)))
