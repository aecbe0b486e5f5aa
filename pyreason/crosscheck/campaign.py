"""Seeded campaigns: many random trials, of which the first few that fail in each way are cut down and saved."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from pyreason.arena.workers import on_cores
from pyreason.crosscheck.findings import STRICT, Findings, Shares, Standard
from pyreason.files import write_whole
from pyreason.games.rule_files import RuleOptions
from pyreason.progress import progress
from pyreason.views.terminal import plural

MOST_SAVED = 3
OUTCOMES = ("agree", "differ", "undecided", "skipped")
_COPY = "% A copy made by pyreason crosscheck, for the logs beside it.\n"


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
    style: str = "random"
    skipped: str | None = None
    """Why the solver would not take it."""
    symptoms: Counter[str] = field(default_factory=Counter)
    """The ways in which it fails, with the differences of each, where the plan tells them apart."""
    attachments: dict[str, str] = field(default_factory=dict)
    """What is saved beside the log, by suffix."""
    last_output: str = ""
    """Of a solver that broke down: what it printed after the last answer, such as a failed assertion."""
    requests: tuple[Sequence[str], int] = (), 0
    """All that its solver's process is ever sent, and how many of those it had been sent by the end of this trial."""
    reply: dict[str, Any] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        if self.findings.differences or self.failure:
            return "differ"
        return "undecided" if self.findings.undecided else "skipped" if self.skipped else "agree"

    def row(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "group": self.group,
            "style": self.style,
            "outcome": self.outcome,
            "checked": self.findings.checked,
            "differences": len(self.findings.differences),
            "symptoms": list(self.symptoms),
            "cause": self.failure or self.findings.undecided or self.skipped,
        }

    def to_dict(self) -> dict[str, Any]:
        return self.row() | {"files": list(map(str, self.files)), "log": list(self.log), "notes": self.findings.notes}


@dataclass(frozen=True)
class Plan(ABC):
    """What a campaign tries. Trial N of a seed is always the same one, whatever is tried before it."""

    seed: int
    options: RuleOptions
    seconds: float
    _: KW_ONLY
    standard: Standard = STRICT
    players: Sequence[int] = ()
    """The sizes of table; by default, all."""

    theirs: ClassVar[str]
    unit: ClassVar[str]
    batch: ClassVar[int] = 8
    """The trials that a worker takes at a time."""

    def chance(self, number: int) -> Random:
        return Random(f"{self.seed}/{number}")

    def name(self, number: int) -> str:
        return f"{self.unit}-{self.seed}-{number}"

    @abstractmethod
    def trial(self, number: int) -> Trial: ...

    def trials(self, numbers: range) -> Generator[Trial, None, None]:
        return (self.trial(number) for number in numbers)

    def shrunk(self, trial: Trial, symptom: str) -> Trial:
        """A trial that failed, with as short a log as shows it."""
        return trial

    def gives_up(self, campaign: "Campaign") -> bool:
        return False

    def rule_files(self) -> dict[str, str]:
        """The texts that saved logs need beside them, by their paths."""
        return {}


@dataclass
class Campaign:
    plan: Plan
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    """For each group: how many trials had each outcome, and how much was "checked"."""
    symptoms: dict[str, Counter[str]] = field(default_factory=dict)
    """For each: the "trials" that showed it, and their "differences"."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    failures: list[Trial] = field(default_factory=list)
    """The first few of each symptom, or where there are none, of each outcome."""
    shares: Shares = field(default_factory=Shares)
    advice: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scope: list[str] = field(default_factory=list)
    interrupted: bool = False

    def total(self, *names: str) -> int:
        return sum(tally[name] for tally in self.tallies.values() for name in names)

    @property
    def undecided(self) -> str | None:
        """The first reason."""
        if self.rows and self.total("skipped") == len(self.rows):
            return f"the solver skipped every {self.plan.unit}"
        return next((row["cause"] for row in self.rows if row["outcome"] == "undecided"), None)

    @property
    def agree(self) -> bool:
        return not (self.total("differ") or self.undecided or self.interrupted)

    def count(self, trial: Trial) -> None:
        self.rows.append(trial.row())
        self.tallies.setdefault(trial.group, Counter()).update({trial.outcome: 1, "checked": trial.findings.checked})
        for symptom, differences in trial.symptoms.items():
            self.symptoms.setdefault(symptom, Counter()).update(trials=1, differences=differences)
        self.shares.update(trial.findings.shares)
        self.advice += ({self.plan.unit: trial.number} | row for row in trial.findings.advice)
        self.scope += [note for note in trial.findings.scope if note not in self.scope]

    def to_dict(self) -> dict[str, Any]:
        unit, names = self.plan.unit, (*OUTCOMES, "checked")
        return {
            "agree": self.agree,
            "checked": self.total("checked"),
            f"{unit}s": len(self.rows),
            "differences": [
                {unit: trial.number} | difference.to_dict()
                for trial in self.failures
                for difference in trial.findings.differences
            ],
            "undecided": bool(self.undecided) or self.interrupted,
            "seed": self.plan.seed,
            "groups": {group: {name: tally[name] for name in names} for group, tally in self.tallies.items()},
            "failures": [trial.to_dict() for trial in self.failures],
            "notes": self.notes,
            "scope": self.scope,
            "symptoms": [
                {"symptom": symptom, f"{unit}s": tally["trials"], "differences": tally["differences"]}
                for symptom, tally in self.symptoms.items()
            ],
            **self.shares.to_dict(),
            **({"advice": self.advice} if self.advice else {}),
            "rows": self.rows,
        }


def run_campaign(plan: Plan, count: int, folder: Path, workers: int = 1) -> Campaign:
    campaign = Campaign(plan)
    try:
        _run(campaign, count, folder, workers)
    except KeyboardInterrupt:  # what was found so far is still worth a report
        campaign.interrupted = True
    return campaign


def _run(campaign: Campaign, count: int, folder: Path, workers: int) -> None:
    plan, numbers, saved = campaign.plan, range(1, count + 1), Counter[str]()
    trials = plan.trials(numbers) if workers == 1 else _on_workers(plan, numbers, workers)
    with progress(f"Checking {plan.unit}s", count) as advance, closing(trials):
        for trial in trials:
            campaign.count(trial)
            faults = list(trial.symptoms) or [trial.outcome] * (trial.outcome in ("differ", "undecided"))
            saved.update(faults)
            for index, symptom in enumerate(fault for fault in faults if saved[fault] <= MOST_SAVED):
                campaign.failures.append(plan.shrunk(trial, symptom))
                _save(campaign, campaign.failures[-1], folder, plan.name(trial.number) + f"-{index + 1}" * bool(index))
            advance(trial.number)
            if trial.number < count and plan.gives_up(campaign):
                failures = plural(campaign.total("differ", "undecided"), "failure")
                campaign.notes.append(f"Stopped after {failures}, at {plan.unit} {trial.number} of {count}.")
                break


def _on_workers(plan: Plan, numbers: range, workers: int) -> Generator[Trial, None, None]:
    # A batch each at a time, so that a campaign that stops early leaves no solver running.
    size = min(plan.batch, -(-len(numbers) // workers))
    batches = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    for start in range(0, len(batches), workers):
        jobs = (partial(_whole_batch, plan, batch) for batch in batches[start : start + workers])
        yield from chain(*on_cores(jobs, workers))


def _whole_batch(plan: Plan, numbers: range) -> list[Trial]:
    with closing(plan.trials(numbers)) as trials:
        return list(trials)


def _save(campaign: Campaign, trial: Trial, folder: Path, name: str) -> None:
    try:
        save(trial, folder, name)
        copy_rule_files(campaign.plan.rule_files(), folder)
    except OSError as error:  # the report still has the log
        campaign.notes.append(f"{folder / name} could not be saved: {error.strerror}. --out names another folder.")


def save(trial: Trial, folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, content in {".log": "\n".join([*trial.log, ""]) if trial.log else "", **trial.attachments}.items():
        if content:
            write_whole(folder / f"{name}{suffix}", content)
            trial.files.append(folder / f"{name}{suffix}")


def copy_rule_files(files: Mapping[str, str], folder: Path) -> None:
    """Only an earlier copy is ever replaced."""
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes().startswith(_COPY.encode()):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, _COPY + text)
