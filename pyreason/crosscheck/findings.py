"""What a cross-check found."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pyreason.crosscheck.cnf import DEPTHS, CellName
from pyreason.errors import LimitError

CONSISTENT, CONTRADICTION = "consistent", "contradiction"
_ARGUMENTS = (*DEPTHS, *(f"contradiction, {depth}" for depth in DEPTHS))

Kind = Literal["unsound", "missed", "model", "odds", "advice", "internal"]
"""The table in docs/crosscheck.md says what each means."""
Holdings = dict[str, list[str]]
"""A deal, as the items of each place."""


class Standard(NamedTuple):
    """What the other side is held to."""

    allow_missed: bool = False
    tolerance: float = 0.001
    advice: bool = False


STRICT = Standard()


@dataclass
class Difference:
    about: str
    ours: str | float
    theirs: str | float
    place: str | None = None
    item: str | None = None
    kind: Kind | None = None
    """By default it is "missed" or "unsound", according to what they say."""
    file: str | None = None
    """Which of several files makes the claim."""
    line: int | None = None
    """Where their file makes the claim; with --every-turn, the last entry that was taken."""
    deal: Holdings | None = None
    """A deal that fits the log, and breaks their claim."""
    lines: Mapping[int, str] | None = None
    """With the header these entries prove our side, and with any one left out they do not."""
    their_deal: Holdings | None = None
    """A deal that they allow, and that does not fit the log."""
    variable: int | None = None
    model: Sequence[int] | None = None
    """A solution of the CNF that breaks their claim."""
    note: str | None = None
    depth: str | None = None
    """How deep an argument a missed deduction needs."""

    def __post_init__(self) -> None:
        self.kind = self.kind or ("missed" if self.theirs in ("open", CONSISTENT) else "unsound")

    def to_dict(self) -> dict[str, Any]:
        given = {key: value for key, value in vars(self).items() if value is not None or key in ("place", "item")}
        return given if self.lines is None else given | {"lines": list(self.lines)}


def by_place(deal: Sequence[CellName]) -> Holdings:
    places: Holdings = {}
    for place, item in deal:
        places.setdefault(place, []).append(item)
    return places


@dataclass
class CheckFindings:
    theirs: str
    """Who is checked, as in "the SAT solver"."""
    standard: Standard = STRICT
    unit: str = "cell"
    proving: bool = True
    """Whether differences get their proofs, which are not needed while a position is cut down."""
    checked: int = 0
    """The number of units compared. A verdict counts as one where there is nothing else to compare."""
    positions: int = 0
    left_to_counts: int = 0
    """The positions at which clingo used up its conflicts, and the exact counts alone gave our states."""
    contradiction: bool = False
    """Both sides find that the log's entries contradict each other."""
    undecided: str | None = None
    """The limit that ended the check early."""
    differences: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scope: dict[str, None] = field(default_factory=dict)
    """Its keys say what the check does not cover, each once."""
    deductions: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """Where missed deductions are allowed: their number by depth of argument, and by whether they were found."""
    turns: list[dict[str, Any]] = field(default_factory=list)
    advice: list[dict[str, Any]] = field(default_factory=list)

    def add(self, difference: Difference) -> bool:
        """Record it, unless missed deductions are allowed. Return whether the caller should add its proof."""
        if difference.kind == "missed" and self.standard.allow_missed:
            return False
        self.differences.append(difference)
        return self.proving

    @contextmanager
    def until_the_limit(self) -> Iterator["CheckFindings"]:
        """Keep what was found before a limit was reached."""
        try:
            yield self
        except LimitError as error:
            self.undecided = str(error)

    @property
    def missed(self) -> int:
        return sum(count for (_, found), count in self.deductions.items() if not found)

    def by_depth(self) -> Iterator[dict[str, Any]]:
        for depth in _ARGUMENTS:
            found = self.deductions[depth, True]
            if total := found + self.deductions[depth, False]:
                yield {"depth": depth, "deductions": total, "found": found, "share": found / total}

    def to_dict(self) -> dict[str, Any]:
        result = {
            "agree": not (self.differences or self.undecided),
            "checked": self.checked,
            "positions": self.positions,
            "differences": [difference.to_dict() for difference in self.differences],
            "undecided": bool(self.undecided),
            "contradiction": self.contradiction,
            "left_to_counts": self.left_to_counts,
            "notes": self.notes,
            "scope": list(self.scope),
        }
        if total := self.deductions.total():
            result |= {"missed": self.missed, "share_found": 1 - self.missed / total, "by_depth": [*self.by_depth()]}
        return result | {name: rows for name, rows in (("turns", self.turns), ("advice", self.advice)) if rows}
