"""A program goes in, and what clingo proves of some literals comes out: yes, no or open.

A literal is a brave consequence if some answer set has it, and a cautious one if all do, which is to say that its
negation is not a brave one. So one search, for the literals and their negations, gives both.
"""

from collections.abc import Sequence
from itertools import count
from typing import Literal

import clingo

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import solver_errors

State = Literal["yes", "no", "open"]
_STATES: dict[tuple[bool, bool], State] = {(True, False): "yes", (False, True): "no", (True, True): "open"}

CONFLICTS = 2_000
"""A pigeonhole can take clingo minutes, and a counter a moment."""
_MOST_WORK = 4_000_000  # models times literals: clingo can need a model for each literal, which takes quadratic time


def states(program: Program, literals: Sequence[int], conflicts: int = CONFLICTS) -> dict[int, State] | None:
    """None when there is no answer set. A search that runs out of its budget leaves out what it did not settle."""
    # With its search for equivalent atoms, clingo 5.8 can lose answer sets of a disjunction, or add some on a loop.
    control = clingo.Control(["0", "--enum-mode=brave", f"--solve-limit={conflicts}", "--eq=0", "--warn=none"])
    brave: set[int] = set()
    work = count(0, len(literals))
    with solver_errors():
        control.add(program.showing([*literals, *(-literal for literal in literals)]))
        result = control.solve(
            on_model=lambda _: next(work) < _MOST_WORK,
            on_last=lambda model: brave.update(map(int, str(model).split())),
        )
    if result.unsatisfiable:
        return None
    found: dict[int, State] = {}
    for literal in literals:
        state = _STATES.get((literal in brave, -literal in brave))
        if state and (result.exhausted or state == "open" or literal == TRUE):
            found[literal] = state
    return found
