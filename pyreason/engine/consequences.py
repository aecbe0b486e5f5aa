"""A program goes in, and what clingo proves of some literals comes out: yes, no or open.

A literal is a brave consequence if some answer set has it, and a cautious one if all do, which is to say that its
negation is not a brave one.
"""

from collections.abc import Sequence
from typing import Literal

from pyreason.engine.circuit import TRUE
from pyreason.engine.program import Program
from pyreason.engine.solver import Solver

State = Literal["yes", "no", "open"]


def states(
    program: Program, literals: Sequence[int], assumptions: Sequence[int] = (), conflicts: int | None = None
) -> dict[int, State] | None:
    """None when there is no answer set. A search that runs out of `conflicts` leaves out what it did not settle."""
    negations = [-literal for literal in literals]
    brave, finished = Solver(program, [*literals, *negations]).brave(assumptions, conflicts)
    if brave is None:
        return None if finished else {}
    found: dict[int, State] = {}
    for literal in literals:
        if literal in brave and -literal in brave:
            found[literal] = "open"
        elif finished or literal == TRUE:  # which tells that there is an answer set
            found[literal] = "yes" if literal in brave else "no"
    return found
