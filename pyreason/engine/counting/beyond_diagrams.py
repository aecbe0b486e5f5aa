"""What no diagram can hold: screened on columns, listed by clingo, or sampled."""

from contextlib import suppress

from pyreason.engine.counting.sampling.methods import Samplers
from pyreason.engine.counting.sampling.staged import reason_in_stages
from pyreason.engine.counting.screening import Screen
from pyreason.engine.counting.table import list_worlds
from pyreason.engine.knowledge import Knowledge, listed
from pyreason.engine.linear import System, linearise
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.solver import OutOfBudgetError

_FEW_WORLDS = 3_000
_FEW_CONFLICTS = 5_000
# A shipped game must answer while the table waits. A user's own rules are worth a longer wait for exact odds.
_MOST_LISTED_IF_SHIPPED, _MOST_LISTED, _MOST_TABULATED = 30_000, 300_000, 1_500_000


def reason_without_diagram(
    program: Program, assumptions: list[int], system: System, setup: Setup | None
) -> Knowledge | None:
    screen = Screen(program, assumptions, system)
    with suppress(OutOfBudgetError):
        return reason_in_stages(program, assumptions, system, screen)
    with suppress(OutOfBudgetError):
        if screen.thorough:
            return listed(program, assumptions, screen.all_worlds())
    with suppress(OutOfBudgetError):
        if not screen.decisive and (worlds := list_worlds(program, assumptions, _FEW_WORLDS, _FEW_CONFLICTS)):
            return listed(program, assumptions, worlds)

    own_rules = setup is not None and not setup.rules.trusted
    most_listed = _MOST_LISTED if own_rules else _MOST_LISTED_IF_SHIPPED
    samplers = Samplers(program, assumptions, screen)
    may_tabulate = own_rules and 0 < samplers.about <= _MOST_TABULATED
    if setup and may_tabulate and _is_worth_a_table(setup) and (worlds := setup.narrowed(program, assumptions)):
        return listed(program, assumptions, worlds)
    with suppress(OutOfBudgetError):
        if samplers.about > most_listed:
            return samplers.on_columns()
    # There seem to be few worlds, or none, or the samplers cannot find them.
    if worlds := list_worlds(program, assumptions, 2 * most_listed):
        return listed(program, assumptions, worlds)
    return samplers.at_any_cost()


def _is_worth_a_table(setup: Setup) -> bool:
    header = setup.ground()
    system = linearise(header.circuit, (), header.world_atoms.values())
    return system is not None and 0 < Samplers(header, [], Screen(header, [], system)).about <= _MOST_TABULATED
