"""What a cross-check found: in one check, in one trial of a campaign, and in a whole campaign."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field, structs

from pyreason.crosscheck.cnf import DEPTHS, CellName
from pyreason.errors import LimitError
from pyreason.views.terminal import plural

CONSISTENT = "consistent"
CONTRADICTION = "contradiction"
INTERRUPTED = "the run was interrupted"
STYLES = ("random", "counting", "accusations", "full-hands", "unknown-hands", "contradiction")
"""The kinds of random position."""
_ARGUMENTS = (*DEPTHS, *(f"contradiction, {depth}" for depth in DEPTHS))
_SYMPTOMS: dict[object, str] = {
    ("unsound", CONTRADICTION): "finds a contradiction that is not there",
    ("missed", CONSISTENT): "overlooks a contradiction",
    "unsound": "marks a cell that does not follow",
    "missed": "leaves a proved cell open",
    "model": "gives a false model",
    "odds": "gives a wrong number",
    "advice": "departs from its own method",
    "internal": "a fault in pyreason",
}

Row = dict[str, Any]
Holdings = dict[str, list[str]]
"""A deal, as the items of each place."""
Case = Mapping[CellName, bool]
"""Some cells, each supposed to hold or not to hold."""
Denials = dict[object, list[Case]]
"""The cases that each answer to a question rules out."""


class Standard(NamedTuple):
    """What the other side is held to."""

    allow_missed: bool = False
    tolerance: float = 0.001
    advice: bool = False


STRICT = Standard()


class Difference(Struct):
    about: str
    ours: str | float
    theirs: str | float
    place: str | None = None
    item: str | None = None
    kind: Literal["", "unsound", "missed", "model", "odds", "advice", "internal"] = ""
    """docs/crosscheck.md says what each means. By default it is "missed" or "unsound", according to what they say."""
    file: str | None = None
    """Which of several files makes the claim."""
    line: int | None = None
    """Where their file makes the claim; with --every-turn, the last entry that was taken."""
    deal: Holdings | None = None
    """A deal that fits the log, and breaks their claim."""
    lines: dict[int, str] | None = None
    """With the header these entries prove our side, and with any one left out they do not."""
    their_deal: Holdings | None = None
    """A deal that they allow, and that does not fit the log."""
    variable: int | None = None
    model: list[int] | None = None
    """A solution of the CNF that breaks their claim."""
    note: str | None = None
    denies: Denials = {}
    """The proofs are made from these."""

    def __post_init__(self) -> None:
        self.kind = self.kind or ("missed" if self.theirs in ("open", CONSISTENT) else "unsound")

    @property
    def symptom(self) -> str:
        return f"{self.kind}: {_SYMPTOMS.get((self.kind, self.theirs), _SYMPTOMS[self.kind])}"

    def to_dict(self) -> Row:
        fields = structs.asdict(self) | {"lines": None if self.lines is None else list(self.lines), "denies": None}
        return {key: value for key, value in fields.items() if value is not None or key in ("place", "item")}


class Findings(Struct):
    theirs: str
    """Who is checked, as in "the SAT solver"."""
    standard: Standard = STRICT
    unit: str = "cell"
    """What `checked` counts."""
    checked: int = 0
    """The number of claims compared. A verdict counts as one where there is nothing else to compare."""
    positions: int = 0
    left_to_counts: int = 0
    """The positions at which clingo used up its conflicts, and the exact counts gave the rest of our states."""
    contradiction: bool = False
    """Both sides find that the log's entries contradict each other."""
    undecided: str | None = None
    """The limit that ended the check early."""
    failure: str | None = None
    """What went wrong other than a difference, such as a crash."""
    skipped: str | None = None
    """Why the solver would not take the position."""
    differences: list[Difference] = []
    notes: list[str] = []
    scope: set[str] = set()
    """What the check does not cover."""
    deductions: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """Where missed deductions are allowed: their number by depth of argument, and by whether they were found."""
    turns: list[Row] = []
    advice: list[Row] = []

    def add(self, difference: Difference) -> bool:
        """Record it, unless missed deductions are allowed. Return whether it counts."""
        if counts := not (difference.kind == "missed" and self.standard.allow_missed):
            self.differences.append(difference)
        return counts

    @contextmanager
    def until_the_limit(self) -> Iterator[None]:
        """Keep what was found before a limit was reached."""
        try:
            yield
        except LimitError as error:
            self.undecided = str(error)

    @property
    def outcome(self) -> str:
        if self.differences or self.failure:
            return "differ"
        return "undecided" if self.undecided else "skipped" if self.skipped else "agree"

    @property
    def missed(self) -> int:
        return sum(self.deductions[depth, False] for depth in _ARGUMENTS)

    def by_depth(self) -> Iterator[Row]:
        for depth in _ARGUMENTS:
            found = self.deductions[depth, True]
            if total := found + self.deductions[depth, False]:
                yield {"depth": depth, "deductions": total, "found": found, "share": found / total}

    def differing(self) -> int:
        """How many of the `amount` differ."""
        return len(self.differences)

    def amount(self) -> str:
        checked = plural(self.checked, self.unit)
        return f"{checked} at {self.positions:,} positions" if self.positions > 1 else checked

    def fields(self, *names: str) -> Row:
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> Row:
        result = {
            "agree": self.outcome == "agree",
            **self.fields("checked", "positions", "contradiction", "left_to_counts", "notes", "turns", "advice"),
            "differences": [difference.to_dict() for difference in self.differences],
            "undecided": bool(self.undecided),
            "scope": sorted(self.scope),
        }
        if total := self.deductions.total():
            result |= {"missed": self.missed, "share_found": 1 - self.missed / total, "by_depth": [*self.by_depth()]}
        return result


class Attempt(Findings, kw_only=True):
    """One trial of a campaign: a position, or a game with the C solver."""

    number: int
    name: str
    """Its files are named so."""
    group: str
    """Its game, or for the C solver the size of its table."""
    style: str = "random"
    log: list[str] = []
    breakdown: str | None = None
    """The symptom of a failure that is no difference."""
    asked: Any = None
    """What the solver was asked, in the form that its protocol needs to bring a fault about again."""
    attachments: dict[str, str | bytes] = {}
    """What is to be saved beside the log, by suffix."""
    files: list[str] = []

    @property
    def symptoms(self) -> list[str]:
        found = [*(each.symptom for each in self.differences), self.breakdown or (self.undecided and "undecided")]
        return list(dict.fromkeys(filter(None, found)))

    @property
    def cause(self) -> str | None:
        return self.failure or self.undecided or self.skipped

    def row(self) -> Row:
        fields = self.fields("number", "group", "style", "outcome", "checked", "symptoms", "cause")
        return fields | {"differences": len(self.differences)}


class Summary(Findings, kw_only=True):
    """The sums over the trials of a campaign. Its `unit` is what one trial is of, as in "random game"."""

    origin: str
    """The seed or the log that the trials come from."""
    trials: list[Attempt] = []
    saved: list[Attempt] = []
    """The first few trials with each symptom, cut down."""

    def count(self, trial: Attempt) -> None:
        self.trials.append(trial)
        self.positions += 1
        self.checked += trial.checked
        self.left_to_counts += trial.left_to_counts
        self.deductions += trial.deductions
        self.scope |= trial.scope
        self.advice += ({"game": trial.number} | row for row in trial.advice)
        if trial.outcome == "differ":
            self.failure = trial.name
        elif trial.undecided:
            self.undecided = trial.undecided

    def differing(self) -> int:
        return sum(trial.outcome == "differ" for trial in self.trials)

    def amount(self) -> str:
        return f"{plural(sum(not trial.skipped for trial in self.trials), self.unit)} ({self.origin})"

    def to_dict(self) -> Row:
        return super().to_dict() | {
            "differences": [
                {"number": trial.number} | each.to_dict() for trial in self.saved for each in trial.differences
            ],
            "failures": [trial.row() | trial.fields("files", "log", "notes") for trial in self.saved],
            "rows": [trial.row() for trial in self.trials],
        }
