"""A campaign is many seeded trials. The first few that fail in each way are cut down and saved."""

import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, ClassVar, TypeVar

from pyreason.arena.workers import on_cores
from pyreason.crosscheck.findings import STRICT, CheckFindings, Standard
from pyreason.crosscheck.process import GAVE_UP, HANG, BreakdownError
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.games.rule_files import RuleOptions
from pyreason.progress import progress
from pyreason.views.terminal import plural

MOST_SAVED = 3
OUTCOMES = ("agree", "differ", "undecided", "skipped")
_COPY = "% A copy made by pyreason crosscheck, for the logs beside it.\n"
Part = TypeVar("Part")
Trials = Generator["CampaignTrial", None, None]


@dataclass
class CampaignTrial:
    """One position, or one game with the C solver."""

    number: int
    group: str
    """The row of the summary in which it is counted."""
    findings: CheckFindings
    log: Sequence[str] = ()
    style: str = "random"
    failure: str | None = None
    """What went wrong, other than a difference."""
    skipped: str | None = None
    """Why the solver would not take it."""
    symptoms: Counter[str] = field(default_factory=Counter)
    """The number of differences for each way in which it fails, if the plan tells those ways apart."""
    last_output: str = ""
    """What a solver that broke down printed last, such as a failed assertion."""
    asked: Any = None
    """What the solver was asked, in whatever form the plan needs to bring a fault about again."""
    attachments: dict[str, str | bytes] = field(default_factory=dict)
    """What is to be saved beside the log, by suffix."""
    files: list[str] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        if self.findings.differences or self.failure:
            return "differ"
        return "undecided" if self.findings.undecided else "skipped" if self.skipped else "agree"

    @property
    def faults(self) -> list[str]:
        return list(self.symptoms) or [self.outcome] * (self.outcome in ("differ", "undecided"))

    @property
    def cause(self) -> str | None:
        return self.failure or self.findings.undecided or self.skipped

    @contextmanager
    def recording(self) -> Iterator["CampaignTrial"]:
        """Record a breakdown of the solver, or a limit that is reached."""
        with self.findings.until_the_limit():
            try:
                yield self
            except BreakdownError as error:
                self.symptoms[error.symptom], self.last_output = 0, error.last_output
                if error.symptom in (HANG, GAVE_UP):
                    raise LimitError(error) from None
                self.failure = str(error)

    def row(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "group": self.group,
            "style": self.style,
            "outcome": self.outcome,
            "checked": self.findings.checked,
            "differences": len(self.findings.differences),
            "symptoms": list(self.symptoms),
            "cause": self.cause,
        }


@dataclass(frozen=True)
class CampaignPlan(ABC):
    """What a campaign tries. Trial N of a seed is always the same one, whatever is tried before it."""

    seed: int
    options: RuleOptions
    seconds: float
    _: KW_ONLY
    standard: Standard = STRICT
    players: Sequence[int] = ()
    """The sizes of table; by default, all."""
    command: Sequence[str] = ()
    """The solver under test, if it is not our own."""
    folder: Path = Path("disagreements")

    theirs: ClassVar[str] = "the solver"
    unit: ClassVar[str] = "position"
    batch: ClassVar[int] = 8
    """The number of trials that a worker takes at a time."""

    def chance(self, number: int) -> Random:
        return Random(f"{self.seed}/{number}")

    def name(self, number: int) -> str:
        return f"{self.unit}-{self.seed}-{number}"

    def describe(self, count: int) -> str:
        return f"{plural(count, f'random {self.unit}')} (seed {self.seed})"

    @abstractmethod
    def trials(self, numbers: range) -> Trials: ...

    def shrunk(self, trial: CampaignTrial, fault: str, stem: Path) -> CampaignTrial:
        """The smallest trial that still shows the fault. Its files will be named `stem`, with their suffixes."""
        return trial

    def gives_up(self, failed: Sequence[CampaignTrial]) -> bool:
        """We stop at a hang, since each takes the whole time limit, and at a program that never gives a reply."""
        broken = [trial.number for trial in failed if trial.failure]
        return HANG in failed[-1].symptoms or (bool(self.command) and broken == [1, 2, 3])

    def rule_files(self) -> dict[str, str]:
        """The texts that saved logs need beside them, by their paths."""
        return {}

    def save(self, trial: CampaignTrial, stem: Path) -> None:
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in {".log": "".join(f"{line}\n" for line in trial.log), **trial.attachments}.items():
            if content:
                write_whole(Path(f"{stem}{suffix}"), content)
                trial.files.append(f"{stem}{suffix}")
        for name, text in self.rule_files().items():
            path = stem.parent / name
            if not path.exists() or path.read_bytes().startswith(_COPY.encode()):  # only a copy is ever replaced
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, _COPY + text)

    def cut_down(
        self, parts: Sequence[Part], attempt: Callable[[list[Part]], CampaignTrial], fault: str
    ) -> tuple[list[Part], list[str]]:
        """Drop lines or clauses until no single one can go and leave the fault. This is Zeller's delta debugging.

        It also returns a note if it had to stop before that.
        """
        kept, size, deadline = list(parts), len(parts), time.monotonic() + self.seconds
        while True:
            size, before = max(1, size // 2), len(kept)
            for start in reversed(range(0, before, size)):
                if fault in attempt(rest := kept[:start] + kept[start + size :]).faults:
                    kept = rest
                if time.monotonic() > deadline:
                    return kept, ["The time limit ended the cutting down; --time-limit raises it."]
            if size == 1 and len(kept) == before:
                return kept, []


class Campaign:
    def __init__(self, plan: CampaignPlan) -> None:
        self.plan = plan
        self.trials: list[CampaignTrial] = []
        self.failures: list[CampaignTrial] = []
        """The first few trials with each fault, cut down."""
        self.findings = CheckFindings(plan.theirs)
        """The sums over all trials. The differences are in `failures`."""
        self.interrupted = False

    def run(self, count: int, workers: int = 1) -> None:
        plan, numbers, seen = self.plan, range(1, count + 1), Counter[str]()
        trials = _until_it_gives_up(plan, plan.trials(numbers) if workers == 1 else _on_workers(plan, numbers, workers))
        try:
            with progress(f"Checking {plan.unit}s", count) as advance, closing(trials):
                for trial in trials:
                    self._count(trial)
                    seen.update(trial.faults)
                    for index, fault in enumerate(each for each in trial.faults if seen[each] <= MOST_SAVED):
                        name = plan.name(trial.number) + (f"-{index + 1}" if index else "")
                        self._keep(trial, fault, plan.folder / name)
                    advance(trial.number)
        except KeyboardInterrupt:  # what was found so far is still worth a report
            self.interrupted = True
        if len(self.trials) < count and not self.interrupted:
            failures = plural(sum(bool(trial.faults) for trial in self.trials), "failure")
            self.findings.notes.append(f"Stopped after {failures}, at {plan.unit} {len(self.trials)} of {count}.")
        if self.count("skipped") == count:
            self.findings.undecided = f"the solver skipped every {plan.unit}"

    def _count(self, trial: CampaignTrial) -> None:
        total, found = self.findings, trial.findings
        self.trials.append(trial)
        total.positions += 1
        total.checked += found.checked
        total.left_to_counts += found.left_to_counts
        total.deductions += found.deductions
        total.scope |= found.scope
        total.advice += ({self.plan.unit: trial.number} | row for row in found.advice)
        if trial.outcome == "undecided":
            total.undecided = total.undecided or trial.cause

    def _keep(self, trial: CampaignTrial, fault: str, stem: Path) -> None:
        self.failures.append(short := replace(self.plan.shrunk(trial, fault, stem), files=[]))
        try:
            self.plan.save(short, stem)
        except (OSError, LogError) as error:  # the report still has the log
            cause = getattr(error, "strerror", error)
            self.findings.notes.append(f"{stem} could not be saved: {cause}. --out names another folder.")

    def count(self, outcome: str) -> int:
        return sum(trial.outcome == outcome for trial in self.trials)

    def groups(self) -> dict[str, Counter[str]]:
        """For each group: how many trials had each outcome, and how much was checked."""
        groups: dict[str, Counter[str]] = defaultdict(lambda: Counter(dict.fromkeys(OUTCOMES, 0)))
        for trial in self.trials:
            groups[trial.group].update({trial.outcome: 1, "checked": trial.findings.checked})
        return groups

    def symptoms(self) -> list[dict[str, Any]]:
        trials, differences = Counter[str](), Counter[str]()
        for trial in self.trials:
            trials.update(trial.symptoms.keys())
            differences += trial.symptoms
        return [
            {"symptom": each, f"{self.plan.unit}s": trials[each], "differences": differences[each]} for each in trials
        ]

    def to_dict(self) -> dict[str, Any]:
        unit, undecided = self.plan.unit, bool(self.findings.undecided) or self.interrupted
        return self.findings.to_dict() | {
            "agree": not (self.count("differ") or undecided),
            "undecided": undecided,
            f"{unit}s": len(self.trials),
            "differences": [
                {unit: trial.number} | each.to_dict() for trial in self.failures for each in trial.findings.differences
            ],
            "seed": self.plan.seed,
            "groups": self.groups(),
            "failures": [
                trial.row() | {"files": trial.files, "log": trial.log, "notes": trial.findings.notes}
                for trial in self.failures
            ],
            "symptoms": self.symptoms(),
            "rows": [trial.row() for trial in self.trials],
        }


def _until_it_gives_up(plan: CampaignPlan, trials: Trials) -> Trials:
    failed: list[CampaignTrial] = []
    with closing(trials):
        for trial in trials:
            yield trial
            if trial.faults and plan.gives_up(failed := [*failed, trial]):
                return


def _on_workers(plan: CampaignPlan, numbers: range, workers: int) -> Trials:
    # Each worker gets one batch at a time, so that a campaign that stops early leaves no solver running.
    size = min(plan.batch, -(-len(numbers) // workers))
    jobs = [partial(_whole_batch, plan, numbers[start : start + size]) for start in range(0, len(numbers), size)]
    for start in range(0, len(jobs), workers):
        yield from chain(*on_cores(jobs[start : start + workers], workers))


def _whole_batch(plan: CampaignPlan, numbers: range) -> list[CampaignTrial]:
    return list(_until_it_gives_up(plan, plan.trials(numbers)))
