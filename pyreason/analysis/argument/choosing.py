"""Several irreducible sets of entries may prove one fact, and some make a far shorter argument than others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from pyreason.analysis.argument.case import Case
from pyreason.analysis.argument.claims import Fact, Step
from pyreason.analysis.edits import Edits
from pyreason.analysis.excerpts import Excerpts
from pyreason.engine.solving.cores import Prover
from pyreason.errors import LimitError

_SHORT = 15
_MOST_ENTRIES = 100
_MOST_OTHERS = 3


class Proof(NamedTuple):
    lines: Sequence[int]
    steps: Sequence[Step]

    @property
    def burden(self) -> tuple[bool, int]:
        """Any argument that is spelt out is better than one that must be taken on trust."""
        return any(step.kind == "search" for step in self.steps), len(self.steps)


def plainest(first: Proof, goal: Fact | None, excerpts: Excerpts, edits: Edits) -> Proof:
    best = first
    if (
        excerpts.log.game.built_in
        and first.lines
        and first.burden > (False, _SHORT)
        and len(excerpts.lines) <= _MOST_ENTRIES
    ):
        with suppress(LimitError):  # the first one will do
            for lines in islice(_other_sets(first.lines, goal, excerpts), _MOST_OTHERS):
                other = Proof(lines, Case(excerpts, excerpts.guarded(lines), goal, edits).steps())
                if not other.burden[0] and other.burden < best.burden:
                    best = other
                if best.burden <= (False, _SHORT):
                    break
    return best


def _other_sets(first: Sequence[int], goal: Fact | None, excerpts: Excerpts) -> Iterator[list[int]]:
    """Each does without one of the first lines, and leans to late entries, which tend to say things outright."""
    prover, found = Prover(excerpts.guarded(excerpts.lines)), []
    denial = excerpts.denial(goal, prover.program)
    for line in first:
        rest = excerpts.without(line)[::-1]
        if not prover.fits(rest, denial) and (lines := sorted(prover.irreducible(rest, denial))) not in found:
            found.append(lines)
            yield lines
