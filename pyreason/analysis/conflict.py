"""Entries that cannot all be true: which ones, why, and what would put it right."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyreason.errors import LimitError
from pyreason.model.game import AddedMove
from pyreason.model.log import Log

if TYPE_CHECKING:
    from pyreason.analysis.argument.claims import ArgumentStep
    from pyreason.analysis.corrections import Correction
    from pyreason.analysis.slips import Slips


class Conflict:
    """The argument and the corrections are worked out when first read, and left out if the time runs out."""

    def __init__(self, log: Log) -> None:
        from pyreason.analysis.evidence import Evidence  # most logs never need these
        from pyreason.analysis.excerpts import Excerpts

        excerpts = Excerpts(log, None)
        self.log = log
        self._evidence = Evidence(excerpts)
        self.lines = self._evidence.lines
        """Entries that clash, and no longer do with any one left out. Empty when the header and the rules clash."""
        self.culprits = self._evidence.culprits()
        """Every entry whose removal alone ends the clash."""
        self.edits = excerpts.edits_behind(self.lines)
        """The user's own rules without which these entries would not clash."""
        needs_edits = any(isinstance(log.entry(line).event, AddedMove) for line in self.lines)
        self.fits_shipped_rules = (
            bool(self.edits) and not needs_edits and not excerpts.prove(excerpts.lines, excerpts.edits.shipped)
        )

    @cached_property
    def steps(self) -> Sequence["ArgumentStep"]:
        with suppress(LimitError):
            return () if self.illegal else self._evidence.steps(self.lines)
        return ()

    @cached_property
    def _slips(self) -> "Slips":
        from pyreason.analysis.slips import Slips

        return self.log.game.part(Slips)(self.log)

    @cached_property
    def illegal(self) -> str | None:
        return self._slips.illegal_move(self.lines)

    @cached_property
    def corrections(self) -> Sequence["Correction"]:
        """Single changes after which the whole log fits, likeliest first."""
        from pyreason.analysis.corrections import corrections_of

        return corrections_of(self._slips, self.lines, self.culprits, self.steps)

    @cached_property
    def hints(self) -> list[str]:
        with suppress(LimitError):
            return list(self._slips.hints())
        return []

    def to_dict(self) -> dict[str, Any]:
        return {
            "consistent": False,
            "conflict": self.lines,
            "culprits": self.culprits,
            "entries": self.log.quote(self.lines),
            "rules": [edit._asdict() for edit in self.edits],
            "steps": [step.text for step in self.steps],
            "argument": [step.to_dict(self.log.game) for step in self.steps],
            "corrections": [correction.to_dict() for correction in self.corrections],
            **({"illegal": self.illegal} if self.illegal else {}),
            **({"hints": self.hints} if self.hints else {}),
        }


def conflict_of(log: Log) -> Conflict:
    """The log must have no sheet."""
    return Conflict(log)
