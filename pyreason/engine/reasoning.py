"""A program goes in, and knowledge comes out: from the first backend that can count it, and checked by clingo."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from pyreason.engine.circuit import ANYTHING, TRUE
from pyreason.engine.counting.backends import BY_CLINGO, Backend, Problem, attempts
from pyreason.engine.counting.weighing import require_some_weight
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, counted_state
from pyreason.engine.setup import Setup
from pyreason.engine.solving import consequences
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError


def reason(
    program: Program,
    assumptions: Sequence[int] = (),
    watch: Iterable[int] = (),
    setup: Setup | None = None,
    exact: bool = False,
) -> Knowledge | None:
    """Count a program's worlds; None if it has none. Given its `setup`, the table of that header may be used.

    With `exact`, it raises OutOfBudgetError where it would have to sample.
    """
    problem = Problem(program, list(assumptions), list(watch), setup)
    knowledge = first_to_count(problem, attempts(problem, exact))
    if exact and knowledge and not knowledge.exact:
        raise OutOfBudgetError
    return knowledge


def first_to_count(problem: Problem, backends: Iterable[Backend]) -> Knowledge | None:
    declined = {}
    with suppress(NoWorldError):
        for name, attempt, understands in backends:
            try:
                # Few worlds are listed sooner than a large circuit is built, so only those that need it ask for it.
                if understands != ANYTHING and (foreign := problem.program.circuit.constructs - understands):
                    raise OutOfBudgetError(f"the rules have {' and '.join(sorted(foreign))}")
                knowledge = attempt(problem)
            except OutOfBudgetError as error:
                declined[name] = why = str(error) or "it would take too much work"
            else:
                require_some_weight(problem.program, problem.assumptions)
                declined.pop(name, None)
                knowledge.method, knowledge.declined = name, tuple(declined.items())
                return knowledge
        raise OutOfBudgetError(why)
    return None


class Checked(NamedTuple):
    knowledge: Knowledge
    by_clingo: bool
    """Whether clingo settled every state within its budget. The counts decided the others."""
    overruled: bool = False
    """Whether the first count differed from clingo, and was made again by clingo alone."""


def checked(
    program: Program,
    count: Callable[[], Knowledge | None],
    watch: Iterable[int] = (),
    count_first: bool = False,
) -> Checked | None:
    """Run `count` while a worker gets clingo's states for the cells and `watch`, and check one against the other.

    With `count_first` it waits for `count`, and has nothing to check if it was clingo that listed the worlds.
    """
    atoms, count = list(program.atoms("holds", 2).values()), cache(count)
    if count_first and (knowledge := count()) and knowledge.method == BY_CLINGO.name:
        return Checked(knowledge, by_clingo=True)
    literals = list(dict.fromkeys([TRUE, *atoms, *watch]))
    with sandbox.worker() as worker:
        states = worker.run("solving", consequences.states, Program(program.rules), literals, meanwhile=count)
    knowledge = count()
    if states is None or not (states or knowledge):
        return None
    if knowledge:
        knowledge.states |= states
        if _agree(knowledge, [atom for atom in atoms if atom in states]):
            return Checked(knowledge, len(states) == len(literals))
    if not (again := reason(program.for_clingo_alone())):
        return None
    again.states |= states
    return Checked(again, len(states) == len(literals), overruled=True)


def _agree(knowledge: Knowledge, atoms: Sequence[int]) -> bool:
    worlds, tallies = knowledge.worlds, knowledge.tally(atoms)
    found = (counted_state(tally.worlds or 0, worlds) if worlds else tally.state for tally in tallies)
    return all(state == knowledge.states[atom] for atom, state in zip(atoms, found, strict=True))
