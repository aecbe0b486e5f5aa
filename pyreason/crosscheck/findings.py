"""What a cross-check found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from pyreason.crosscheck.depth import ALL_DEPTHS
from pyreason.crosscheck.formula import CellName
from pyreason.errors import LimitError
from pyreason.model.log import Entry

Kind = Literal["unsound", "missed", "odds", "advice", "internal"]
"""They claim what does not follow; leave open what does; give a wrong number; or stray from their own method of
advice. Or clingo and our own exact counts disagree."""
Deal = Sequence[CellName]
"""The cells that hold in one world."""

CONSISTENT, CONTRADICTION = "consistent", "contradiction"


@dataclass(frozen=True)
class Standard:
    """What the other side is held to."""

    allow_missed: bool = False
    tolerance: float = 0.001
    advice: bool = False


STRICT = Standard()


def kind_of(theirs: str) -> Kind:
    """Of a claim that is not ours."""
    return "missed" if theirs in ("open", CONSISTENT) else "unsound"


@dataclass
class Difference:
    kind: Kind
    about: str
    """In words."""
    ours: str | float
    theirs: str | float
    place: str | None = None
    item: str | None = None
    line: int | None = None
    """Where their file makes the claim; with --every-turn, the last entry that was taken."""
    deal: Deal | None = None
    """It fits the log, and breaks their claim."""
    entries: Sequence[Entry[Any]] | None = None
    """With the header they prove ours, and with any one left out they do not."""
    their_deal: Deal | None = None
    """They allow it, and it does not fit the log."""
    variable: int | None = None
    model: Sequence[int] | None = None
    """A solution of their CNF file that breaks the claim."""
    note: str | None = None
    depth: str | None = None
    """Of the argument that a missed deduction needs."""

    def to_dict(self) -> dict[str, Any]:
        always = {name: getattr(self, name) for name in ("place", "item", "ours", "theirs", "kind", "about")}
        proof = {
            "line": self.line,
            "variable": self.variable,
            "lines": None if self.entries is None else [entry.line for entry in self.entries],
            "deal": None if self.deal is None else by_place(self.deal),
            "their_deal": None if self.their_deal is None else by_place(self.their_deal),
            "model": self.model,
            "note": self.note,
            "depth": self.depth,
        }
        return always | {name: value for name, value in proof.items() if value is not None}


def by_place(deal: Deal) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for place, item in deal:
        places.setdefault(place, []).append(item)
    return places


@dataclass
class Shares:
    """How many deductions there were to make, and how many were made, by the depth of their arguments."""

    deductions: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)

    def count(self, depth: str, found: bool) -> None:
        self.deductions[depth] += 1
        self.found[depth] += found

    def update(self, other: "Shares") -> None:
        self.deductions.update(other.deductions)
        self.found.update(other.found)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"depth": depth, "deductions": total, "found": self.found[depth], "share": self.found[depth] / total}
            for depth in ALL_DEPTHS
            if (total := self.deductions[depth])
        ]

    def to_dict(self) -> dict[str, Any]:
        """Keys for a report; none if nothing was counted."""
        total, found = self.deductions.total(), self.found.total()
        return {"missed": total - found, "share_found": found / total, "by_depth": self.rows()} if total else {}


@dataclass
class Findings:
    theirs: str
    """Who is checked, as in "the SAT solver"."""
    unit: str = "cell"
    checked: int = 0
    """In units. A verdict counts as one where there is nothing else to compare."""
    positions: int = 0
    differences: list[Difference] = field(default_factory=list)
    contradiction: bool = False
    """Both sides find that the log's entries contradict each other."""
    undecided: str | None = None
    """The limit that ended the check early."""
    notes: list[str] = field(default_factory=list)
    scope: list[str] = field(default_factory=list)
    """Notes on what the check does not cover. A campaign gives each once."""
    proving: bool = True
    """False where it matters only whether there are differences."""
    left_to_counts: int = 0
    """The positions at which clingo used up its conflicts, and the exact counts alone gave our states."""
    standard: Standard = STRICT
    shares: Shares = field(default_factory=Shares)
    """Counted where missed deductions are allowed."""
    turns: list[dict[str, Any]] = field(default_factory=list)
    """A row for each, where every turn is checked."""
    advice: list[dict[str, Any]] = field(default_factory=list)
    """A row for each recommendation that was checked."""

    def add(self, difference: Difference) -> bool:
        """Whether it now needs its proof."""
        if difference.kind == "missed" and self.standard.allow_missed:
            return False
        self.differences.append(difference)
        return self.proving

    @property
    def agree(self) -> bool:
        return not self.differences and not self.undecided

    @contextmanager
    def until_the_limit(self) -> Iterator["Findings"]:
        """Keeps what was found before a limit was reached."""
        try:
            yield self
        except LimitError as error:
            self.undecided = str(error)

    def to_dict(self) -> dict[str, Any]:
        return {
            "agree": self.agree,
            "checked": self.checked,
            "positions": self.positions,
            "differences": [difference.to_dict() for difference in self.differences],
            "undecided": self.undecided is not None,
            "contradiction": self.contradiction,
            "left_to_counts": self.left_to_counts,
            "notes": self.notes,
            "scope": self.scope,
            **self.shares.to_dict(),
            **{name: rows for name, rows in (("turns", self.turns), ("advice", self.advice)) if rows},
        }
