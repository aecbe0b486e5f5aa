"""Choosing the form for a program's worlds: table, diagram, listing, and last a sample."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pyreason.engine import diagram
from pyreason.engine.knowledge import Counted, Knowledge, Listed
from pyreason.engine.layers import by_blocks, by_rows
from pyreason.engine.linear import System, linearise
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.solver import OutOfBudgetError
from pyreason.engine.table import list_worlds
from pyreason.engine.worlds import Worlds

# Each layout gets a small budget of edges before either gets a large one.
_ATTEMPTS = ((by_blocks, 600_000), (by_rows, 600_000), (by_blocks, 12_000_000), (by_rows, 6_000_000))
_MOST_GATES = 400


def reason(
    program: Program, assumptions: Sequence[int] = (), watch: Iterable[int] = (), setup: Setup | None = None
) -> Knowledge | None:
    """None when no world fits. Given the `setup` that the program was grounded from, its table may be used."""
    if setup and setup.tabulate and (table := setup.table()) and (worlds := table.narrowed(program, assumptions)):
        return _listed(program, assumptions, worlds)
    watched = [*program.world_atoms.values(), *program.secret_atoms.values(), *watch]
    system = linearise(program.circuit, assumptions, watched + [literal for literal, _ in program.weights])
    if system is None:
        return None
    if is_countable(program, system):
        with suppress(OutOfBudgetError):
            found = count(system)
            return found and Counted(program, assumptions, found, system.meaning)
    worlds = list_worlds(program, assumptions)
    assert worlds
    return _listed(program, assumptions, worlds)


def _listed(program: Program, assumptions: Sequence[int], worlds: Worlds) -> Knowledge | None:
    return Listed(program, assumptions, worlds) if worlds.size else None


def is_countable(program: Program, system: System) -> bool:
    """Whether solutions and worlds match one to one: no positive loop, and no choice that a world leaves open."""
    told = {abs(system.meaning[literal]) for literal in program.world_atoms.values()}
    return program.circuit.tight and all(variable in told or variable in system.gates for variable in system.variables)


def count(system: System) -> diagram.Diagram | None:
    """None when there is no solution. Raises OutOfBudgetError when the diagram would be too large."""
    if len(system.gates) <= _MOST_GATES:
        for layout, most_edges in _ATTEMPTS:
            with suppress(OutOfBudgetError):
                return diagram.build(layout(system), most_edges)
    raise OutOfBudgetError
