"""Seeded campaigns: many random trials, of which the first few that fail are cut down and saved."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from pyreason.crosscheck.findings import Findings
from pyreason.files import write_whole
from pyreason.progress import progress

MOST_SAVED = 3


@dataclass
class Trial:
    """One random position, or one game with the C solver."""

    number: int
    group: str
    """Its row in the summary."""
    log: Sequence[str]
    findings: Findings
    failure: str | None = None
    """What went wrong, other than a difference."""
    transcript: str | None = None
    last_output: str = ""
    """Of a solver that broke down: what it printed after the last answer, such as a failed assertion."""
    files: list[Path] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        if self.findings.differences or self.failure:
            return "differ"
        return "undecided" if self.findings.undecided else "agree"

    def to_dict(self) -> dict[str, Any]:
        cause = self.failure or self.findings.undecided
        files = list(map(str, self.files))
        return {"number": self.number, "outcome": self.outcome, "cause": cause, "files": files, "log": list(self.log)}


class Plan(ABC):
    """What a campaign tries. Trial N of a seed is always the same one, whatever is tried before it."""

    theirs: ClassVar[str]
    unit: ClassVar[str]
    stops_early: ClassVar[bool] = False
    seed: int

    def chance(self, number: int) -> Random:
        return Random(f"{self.seed}/{number}")

    @abstractmethod
    def trial(self, number: int) -> Trial: ...

    @abstractmethod
    def shrunk(self, trial: Trial) -> Trial:
        """A trial that failed, with as short a log as shows it."""


@dataclass
class Campaign:
    theirs: str
    unit: str
    seed: int
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    """For each group: how many trials had each outcome, and how much was "checked"."""
    failures: list[Trial] = field(default_factory=list)
    """The first few of each outcome that is not agreement."""
    notes: list[str] = field(default_factory=list)
    interrupted: bool = False

    def total(self, *names: str) -> int:
        return sum(tally[name] for tally in self.tallies.values() for name in names)

    @property
    def agree(self) -> bool:
        return not (self.total("differ", "undecided") or self.interrupted)

    def to_dict(self) -> dict[str, Any]:
        names = ("agree", "differ", "undecided", "checked")
        return {
            "agree": self.agree,
            "checked": self.total("checked"),
            f"{self.unit}s": self.total("agree", "differ", "undecided"),
            "differences": [
                {self.unit: trial.number} | difference.to_dict()
                for trial in self.failures
                for difference in trial.findings.differences
            ],
            "undecided": bool(self.total("undecided")) or self.interrupted,
            "seed": self.seed,
            "groups": {group: {name: tally[name] for name in names} for group, tally in self.tallies.items()},
            "failures": [trial.to_dict() for trial in self.failures],
            "notes": self.notes,
        }


def run_campaign(plan: Plan, count: int, folder: Path, workers: int = 1) -> Campaign:
    campaign = Campaign(plan.theirs, plan.unit, plan.seed)
    try:
        _run(campaign, plan, count, folder, workers)
    except KeyboardInterrupt:  # what was found so far is still worth a report
        campaign.interrupted = True
    return campaign


def _run(campaign: Campaign, plan: Plan, count: int, folder: Path, workers: int) -> None:
    with progress(f"Checking {plan.unit}s", count) as advance:
        for trial in _trials(plan.trial, range(1, count + 1), workers):
            tally = campaign.tallies.setdefault(trial.group, Counter())
            tally.update({trial.outcome: 1, "checked": trial.findings.checked})
            if trial.outcome != "agree" and campaign.total(trial.outcome) <= MOST_SAVED:
                campaign.failures.append(plan.shrunk(trial))
                _save(campaign, campaign.failures[-1], folder / f"{plan.unit}-{plan.seed}-{trial.number}")
            advance(trial.number)
            if plan.stops_early and len(campaign.failures) == MOST_SAVED and trial.number < count:
                campaign.notes.append(f"Stopped after {MOST_SAVED} failures, at {plan.unit} {trial.number} of {count}.")
                break


def _trials(trial: Callable[[int], Trial], numbers: Iterable[int], workers: int) -> Iterator[Trial]:
    if workers == 1:
        yield from map(trial, numbers)
        return
    import joblib

    # A chunk at a time, so that a campaign that stops early leaves no solver running.
    with joblib.Parallel(workers) as parallel:
        rest = iter(numbers)
        while chunk := list(islice(rest, 8 * workers)):
            yield from parallel(map(joblib.delayed(trial), chunk))


def _save(campaign: Campaign, trial: Trial, stem: Path) -> None:
    contents = {".log": "\n".join([*trial.log, ""]) if trial.log else None, ".txt": trial.transcript}
    try:
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in contents.items():
            if content:
                write_whole(stem.with_suffix(suffix), content)
                trial.files.append(stem.with_suffix(suffix))
    except OSError as error:  # the report still has the log
        campaign.notes.append(f"{stem} could not be saved: {error.strerror}. --out names another folder.")
