"""Entries that cannot all be true: which ones, why, and what would put it right."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyreason.errors import LimitError
from pyreason.model.game import AddedMove
from pyreason.model.log import Log

if TYPE_CHECKING:
    from pyreason.analysis.argument.claims import Step
    from pyreason.analysis.corrections import Correction
    from pyreason.analysis.edits import Edit
    from pyreason.analysis.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Conflict:
    """The argument and the corrections are worked out when first read, and left out if the time runs out."""

    log: Log
    lines: list[int]
    """Entries that clash, and no longer do with any one left out. Empty when the header and the rules alone clash."""
    culprits: list[int]
    """Every entry whose removal alone ends the clash."""
    edits: Sequence["Edit"]
    """The user's own rules without which these entries would not clash."""
    fits_shipped_rules: bool
    """Whether the whole log would fit without any such rules."""
    _evidence: "Evidence"

    @cached_property
    def steps(self) -> Sequence["Step"]:
        with suppress(LimitError):
            return () if self.illegal else self._evidence.steps(self.lines)
        return ()

    @cached_property
    def illegal(self) -> str | None:
        from pyreason.analysis.slips import Slips

        return self.log.game.part(Slips)(self.log).illegal_move()

    @cached_property
    def corrections(self) -> Sequence["Correction"]:
        """Single changes after which the whole log fits, likeliest first."""
        from pyreason.analysis.corrections import corrections_of

        return corrections_of(self.log, self.lines, self.culprits, self.steps)

    @cached_property
    def hints(self) -> list[str]:
        from pyreason.analysis.slips import Slips

        with suppress(LimitError):
            return list(self.log.game.part(Slips)(self.log).hints())
        return []

    def to_dict(self) -> dict[str, Any]:
        return {
            "consistent": False,
            "conflict": self.lines,
            "culprits": self.culprits,
            "entries": [{"line": line, "text": self.log.entry(line).text} for line in self.lines],
            "rules": [edit.to_dict() for edit in self.edits],
            "steps": [step.text for step in self.steps],
            "argument": [step.to_dict(self.log.game) for step in self.steps],
            "corrections": [correction.to_dict() for correction in self.corrections],
            **({"illegal": self.illegal} if self.illegal else {}),
            **({"hints": self.hints} if self.hints else {}),
        }


def conflict_of(log: Log) -> Conflict:
    """Of a log that has no sheet."""
    from pyreason.analysis.evidence import Evidence  # most logs never need it
    from pyreason.analysis.excerpts import Excerpts

    evidence = Evidence(excerpts := Excerpts(log, None))
    edits = excerpts.edits_behind(lines := evidence.lines)
    unknown_to_them = any(isinstance(log.entry(line).event, AddedMove) for line in lines)
    fits_shipped_rules = (
        bool(edits) and not unknown_to_them and not excerpts.prove(excerpts.lines, excerpts.edits.standard)
    )
    return Conflict(log, lines, evidence.culprits(), edits, fits_shipped_rules, evidence)
