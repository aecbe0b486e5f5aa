"""Entries that cannot all be true."""

from dataclasses import dataclass
from typing import Any

from pyreason.engine.cores import Prover
from pyreason.games.log import Log


@dataclass(frozen=True, eq=False)
class Conflict:
    log: Log
    lines: list[int]
    """Entries that clash, and no longer do with any one left out. Empty when the header and the rules alone clash."""
    culprits: list[int]
    """Every entry whose removal alone ends the clash."""

    def to_dict(self) -> dict[str, Any]:
        quotes = [{"line": line, "text": self.log.entry(line).text} for line in self.lines]
        return {"consistent": False, "conflict": self.lines, "culprits": self.culprits, "entries": quotes}


def conflict_of(log: Log) -> Conflict:
    """Of a log that has no sheet."""
    prover = Prover(log.guarded_program)
    everything = [entry.line for entry in log.entries]
    lines = prover.irreducible(everything)
    # A culprit is in every clash, so it is in this one.
    culprits = [line for line in lines if prover.fits([other for other in everything if other != line])]
    return Conflict(log, lines, culprits)
