"""A campaign is many seeded trials. The first few that fail in each way are cut down and saved."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import ceil
from pathlib import Path
from random import Random
from typing import TypeVar

from pyreason.arena.workers import on_cores
from pyreason.crosscheck.findings import INTERRUPTED, STRICT, Attempt, Standard, Summary
from pyreason.crosscheck.process import GAVE_UP, HANG, BreakdownError
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import DEFAULT_SECONDS
from pyreason.model.log import Log
from pyreason.progress import progress

MOST_SAVED = 3
Part = TypeVar("Part")
Trials = Generator[Attempt, None, None]


@contextmanager
def recording(trial: Attempt) -> Iterator[Attempt]:
    """Record a breakdown of the solver, or a limit that is reached."""
    with trial.until_the_limit():
        try:
            yield trial
        except BreakdownError as error:
            trial.breakdown = error.symptom
            if error.last_words:
                trial.notes.append("\n  ".join(["The solver's last output:", *error.last_words]))
            if error.symptom in (HANG, GAVE_UP):
                raise LimitError(error) from None
            trial.failure = str(error)


@dataclass
class Campaign(ABC):
    """Trial N of a seed is always the same one, whatever is tried before it."""

    options: RuleOptions
    time_limit: float = DEFAULT_SECONDS
    standard: Standard = STRICT
    seed: int = 1
    players: Sequence[int] = ()
    """The sizes of table; by default, all."""
    solver: Sequence[str] = ()
    """The command of the solver under test, if it is not our own."""
    out: Path = Path("disagreements")
    given: Log | None = None
    """A position to take in place of random ones."""

    theirs = "the solver"
    unit = "position"
    batch = 8
    """The number of trials that a worker takes at a time."""

    @abstractmethod
    def trials(self, numbers: range) -> Trials: ...

    def chance(self, number: int) -> Random:
        return Random(f"{self.seed}/{number}")

    def shrunk(self, trial: Attempt, symptom: str) -> Attempt:
        """The smallest trial that still shows the symptom."""
        return trial

    def gives_up(self, trials: list[Attempt]) -> bool:
        """We stop at a hang, since each takes the whole time limit, and at a program that never gives a reply."""
        broken = [trial.number for trial in trials[:3] if trial.failure and self.solver]
        return trials[-1].breakdown == HANG or broken == [1, 2, 3]

    def run(self, count: int, workers: int = 1) -> Summary:
        if self.given:
            summary = Summary(self.theirs, unit=self.unit, origin=self.given.source)
        else:
            summary = Summary(self.theirs, unit=f"random {self.unit}", origin=f"seed {self.seed}")
        numbers = range(1, count + 1)
        saved: Counter[str] = Counter()
        trials = self._until_it_gives_up(self.trials(numbers) if workers == 1 else self._on_workers(numbers, workers))
        try:
            with progress(f"Checking {self.unit}s", count) as advance, closing(trials):
                for trial in trials:
                    summary.count(trial)
                    rarest = min(trial.symptoms, key=saved.__getitem__, default=None)
                    if rarest and saved[rarest] < MOST_SAVED:
                        saved[rarest] += 1
                        self._keep(self.shrunk(trial, rarest), summary)
                    advance(trial.number)
        except KeyboardInterrupt:  # what was found so far is still worth a report
            summary.undecided = INTERRUPTED
            return summary
        if summary.positions < count:
            summary.notes.append(f"Stopped at {summary.positions} of {count}, as the solver hangs or keeps failing.")
        elif all(trial.skipped for trial in summary.trials):
            summary.undecided = f"the solver skipped every {self.unit}"
        return summary

    def _until_it_gives_up(self, trials: Trials) -> Trials:
        done = []
        with closing(trials):
            for trial in trials:
                yield trial
                done.append(trial)
                if self.gives_up(done):
                    return

    def _on_workers(self, numbers: range, workers: int) -> Trials:
        # Each worker gets one batch at a time, so that a campaign that stops early leaves no solver running.
        size = min(self.batch, ceil(len(numbers) / workers))
        jobs = [partial(self._batch, numbers[start : start + size]) for start in range(0, len(numbers), size)]
        for start in range(0, len(jobs), workers):
            yield from chain(*on_cores(jobs[start : start + workers], workers))

    def _batch(self, numbers: range) -> list[Attempt]:
        return list(self._until_it_gives_up(self.trials(numbers)))

    def _keep(self, trial: Attempt, summary: Summary) -> None:
        summary.saved.append(trial)
        try:
            self.save(trial, self.out)
        except (OSError, LogError) as error:  # the report still has the log
            cause = getattr(error, "strerror", error)
            summary.notes.append(f"{self.out / trial.name} could not be saved: {cause}. --out names another folder.")

    def save(self, trial: Attempt, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for suffix, content in {".log": "\n".join([*trial.log, ""]), **trial.attachments}.items():
            if content:
                path = folder / (trial.name + suffix)
                write_whole(path, content)
                trial.files.append(str(path))

    def cut_down(self, parts: list[Part], fails: Callable[[list[Part]], bool], notes: list[str]) -> list[Part]:
        """Drop lines or clauses until the fault needs each one that is left. This is Zeller's delta debugging."""
        size = len(parts)
        deadline = time.monotonic() + self.time_limit
        while True:
            size = max(1, size // 2)
            before = len(parts)
            for start in reversed(range(0, before, size)):
                rest = parts[:start] + parts[start + size :]
                if fails(rest):
                    parts = rest
                if time.monotonic() > deadline:
                    notes.append("The time limit ended the cutting down; --time-limit raises it.")
                    return parts
            if size == 1 and len(parts) == before:
                return parts
