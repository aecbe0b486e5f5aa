"""What every adviser is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyreason.errors import LogError
from pyreason.limits import check_whole
from pyreason.logs.words import percent

MOST_EFFORT = 5
SURE = 1 - 1e-12
NOTHING = 1e-9


@dataclass(frozen=True)
class Request:
    rooms: tuple[str, ...] | None = None
    roll: int | None = None
    key: bool = False
    top: int = 5
    effort: int = 2
    """How far the general adviser plans. 0 looks one move ahead, and each step up allows four times the work."""

    def __post_init__(self) -> None:
        check_whole("top", self.top)
        check_whole("effort", self.effort, 0, MOST_EFFORT)
        if self.roll is not None:
            check_whole("roll", self.roll)
        if not all(isinstance(room, str) for room in self.rooms or ()):
            raise LogError(f"rooms are given by their names, not as {self.rooms!r}")

    def refuse(self, reason: str, *options: str) -> None:
        """Raise LogError if any of these options was given. `reason` completes "--roll does not apply: ..."."""
        for option in options:
            if getattr(self, option) not in (None, False):
                raise LogError(f"--{option} does not apply: {reason}")


@dataclass(frozen=True)
class RankedMove:
    move: str
    """A log line without its answer."""
    score: float
    reason: str
    answers: Sequence[tuple[str, float]] = ()
    """The likeliest answers in words, with their odds."""
    p_win: float | None = None
    """Its odds of winning at once; None where the rules have neither `winning/1` nor `losing/1`."""
    p_lose: float | None = None
    error: float | None = None
    """Three standard errors of a score that comes from a sample."""
    rate: float = 0.0
    """Bits about the secret per unit of cost, by which the moves that a house rule adds are ranked among these."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """What else its place rests on: further keys of the JSON object."""

    def to_dict(self) -> dict[str, Any]:
        answers = [{"answer": answer, "p": p} for answer, p in self.answers]
        stakes = {} if self.p_win is None else {"p_win": self.p_win, "p_lose": self.p_lose}
        error = {} if self.error is None else {"error": self.error}
        plain = {"move": self.move, "score": self.score, "reason": self.reason, "answers": answers}
        return {**plain, **stakes, **error, **self.extras}


@dataclass(frozen=True)
class Advice:
    moves: Sequence[RankedMove]
    """Best first."""
    measure: str
    """What the score is, in words."""
    notes: Sequence[str] = ()
    """Advice that takes no turn, as sentences."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """The same for programs: further keys of the JSON object."""
    worded: Sequence[RankedMove] = ()
    """`moves` for people, where a rule file words them; JSON keeps the terms."""

    def to_dict(self) -> dict[str, Any]:
        moves = [move.to_dict() for move in self.moves]
        return {"moves": moves, "measure": self.measure, "notes": list(self.notes), **self.extras}


def chance(p: float) -> str:
    """Only certainty is "0%" or "100%"."""
    return percent(p) if NOTHING < p < SURE else f"{abs(p):.0%}"
