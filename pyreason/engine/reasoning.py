"""Choosing the form for a program's worlds: the first exact one that fits its budget, and last a sample."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pyreason.engine.counting import diagram
from pyreason.engine.counting.layers import by_blocks, by_rows
from pyreason.engine.knowledge import Counted, Knowledge, listed
from pyreason.engine.linear import System, linearise
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.solver import OutOfBudgetError

# Budgets in edges. Each layout gets a small one before either gets a large one, and many gates get no large one.
_SMALL = ((by_blocks, 600_000), (by_rows, 600_000))
_LARGE = ((by_blocks, 26_000_000), (by_rows, 6_000_000))
_MOST_GATES, _MOST_GATES_IF_LARGE = 400, 60


def reason(
    program: Program, assumptions: Sequence[int] = (), watch: Iterable[int] = (), setup: Setup | None = None
) -> Knowledge | None:
    """None when no world fits. Given the `setup` that the program was grounded from, its table may be used."""
    has_table = setup is not None and (setup.tabulate or (not setup.rules.trusted and setup.has_table()))
    if setup and has_table and (worlds := setup.narrowed(program, assumptions)):
        return listed(program, assumptions, worlds)
    watched = [*program.world_atoms.values(), *program.secret_atoms.values(), *watch]
    system = linearise(program.circuit, assumptions, watched + [literal for literal, _ in program.weights])
    if system is None:
        return None
    if _is_countable(program, system):
        with suppress(OutOfBudgetError):
            found = count(system)
            return Counted(program, assumptions, found, system.meaning) if found else None

    from pyreason.engine.counting.beyond_diagrams import reason_without_diagram  # the usual sheet never needs it

    return reason_without_diagram(program, list(assumptions), system, setup)


def _is_countable(program: Program, system: System) -> bool:
    """Whether solutions and worlds match one to one: no positive loop, and no choice that a world leaves open."""
    told = {abs(system.meaning[literal]) for literal in program.world_atoms.values()}
    return program.circuit.tight and all(variable in told or variable in system.gates for variable in system.variables)


def count(system: System) -> diagram.Diagram | None:
    """None when there is no solution. Raises OutOfBudgetError when the diagram would be too large."""
    gates = len(system.gates)
    for layout, most_edges in _SMALL * (gates <= _MOST_GATES) + _LARGE * (gates <= _MOST_GATES_IF_LARGE):
        with suppress(OutOfBudgetError):
            return diagram.build(layout(system), most_edges)
    raise OutOfBudgetError
