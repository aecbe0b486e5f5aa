"""What a cross-check found."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from pyreason.crosscheck.formula import CellName
from pyreason.errors import LimitError
from pyreason.games.log import Entry

Kind = Literal["unsound", "missed", "internal"]
"""They claim what does not follow; they leave open what does; or clingo and our own exact counts disagree."""
Deal = Sequence[CellName]
"""The cells that hold in one world."""

CONSISTENT, CONTRADICTION = "consistent", "contradiction"


def kind_of(theirs: str) -> Kind:
    """Of a claim that is not ours."""
    return "missed" if theirs in ("open", CONSISTENT) else "unsound"


@dataclass
class Difference:
    kind: Kind
    about: str
    """In words."""
    ours: str
    theirs: str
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
        }
        return always | {name: value for name, value in proof.items() if value is not None}


def by_place(deal: Deal) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for place, item in deal:
        places.setdefault(place, []).append(item)
    return places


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
    proving: bool = True
    """False where it matters only whether there are differences."""
    left_to_counts: int = 0
    """The positions at which clingo used up its conflicts, and the exact counts alone gave our states."""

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
        }
