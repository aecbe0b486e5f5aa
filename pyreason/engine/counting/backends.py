"""The ways to count, in the order in which they are tried. Each gives knowledge, or says why it declines."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pyreason.engine.constructs import ANYTHING, COMPLETION, FIXPOINT, RELAXATION, Construct
from pyreason.engine.counting import diagram, table
from pyreason.engine.counting.layers import by_blocks, by_rows
from pyreason.engine.counting.linear import System
from pyreason.engine.counting.listing import list_worlds
from pyreason.engine.counting.problem import Problem
from pyreason.engine.knowledge import Counted, Knowledge, Listed
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError, Solver
from pyreason.engine.worlds import Worlds

_FEW_EDGES, _MOST_EDGES_BY_ROWS = 600_000, 6_000_000
_MOST_GATES, _MOST_GATES_IF_LARGE = 400, 60
_FEW_WORLDS, _FEW_CONFLICTS = 3_000, 5_000


class Backend(NamedTuple):
    name: str
    understands: frozenset[Construct]
    """It is never given a program with any other."""
    reason: Callable[[Problem], Knowledge]
    """Raises NoWorldError for a contradiction, and OutOfBudgetError, with the reason, to decline."""
    exact: bool = True
    """False for one that always samples."""


def _known_table(problem: Problem) -> Knowledge:
    setup = problem.setup
    if not (setup and (setup.tabulate or (problem.budget.table and setup.has_table()))):
        raise OutOfBudgetError("the worlds of this header have not been listed")
    return _from_table(problem)


def _new_table(problem: Problem) -> Knowledge:
    setup, most = problem.setup, problem.budget.table
    if not (setup and most):
        raise OutOfBudgetError("it is kept for a user's own rules")
    with suppress(NoWorldError):
        if 0 < problem.samplers.about <= most and 0 < Problem(setup.ground(), []).samplers.about <= most:
            return _from_table(problem)
    raise OutOfBudgetError(f"the header does not seem to have under {most:,} worlds")


def _from_table(problem: Problem) -> Knowledge:
    worlds = problem.setup.narrowed(problem.program, problem.assumptions) if problem.setup else None
    if worlds is None:
        raise OutOfBudgetError("the header's worlds are too many to list, or the log does more than rule some out")
    return _listed(problem, worlds)


def _diagram(problem: Problem, large: bool) -> Knowledge:
    system = problem.system
    told = {abs(system.meaning[literal]) for literal in problem.program.world_atoms.values()}
    if not all(variable in told or variable in system.gates for variable in system.variables):
        raise OutOfBudgetError("some choice is no holds/2 or detail/1, so that one world could be counted twice")
    if found := diagram_of(system, problem.budget.edges, large):
        return Counted(problem.program, problem.assumptions, found, system.meaning)
    raise NoWorldError


def diagram_of(system: System, most_edges: int, large: bool) -> diagram.Diagram | None:
    """None when there is no solution."""
    most_gates = _MOST_GATES_IF_LARGE if large else _MOST_GATES
    edges = (most_edges, _MOST_EDGES_BY_ROWS) if large else (_FEW_EDGES, _FEW_EDGES)
    if len(system.gates) > most_gates:
        raise OutOfBudgetError(f"the constraints hang on {len(system.gates):,} derived atoms; it takes {most_gates}")
    for layout, most in zip((by_blocks, by_rows), edges, strict=True):
        with suppress(OutOfBudgetError):
            return diagram.build(layout(system), min(most, most_edges))
    raise OutOfBudgetError("too many constraints are half decided at once, so that it would be too wide")


def _placements(problem: Problem) -> Knowledge:
    from pyreason.engine.counting.placements.placed import placed

    return placed(problem.program, problem.assumptions, problem.system)


def _columns(problem: Problem) -> Knowledge:
    if not problem.filter.thorough:
        raise OutOfBudgetError("some constraint hangs on a choice that the worlds do not")
    return _listed(problem, problem.stages.all_worlds(problem.budget.candidates))


def _sampled_in_stages(problem: Problem) -> Knowledge:
    from pyreason.engine.sampling.staged import sampled_in_stages

    if not (problem.filter.decisive and problem.stages.staged):
        raise OutOfBudgetError("it is for weights, or choices that hang on earlier ones, with no hidden choice")
    return sampled_in_stages(problem.program, problem.assumptions, problem.stages)


def _few_by_clingo(problem: Problem) -> Knowledge:
    if problem.filter.decisive:
        raise OutOfBudgetError("a sampler can tell sooner how many worlds there are")
    return _by_clingo(replace(problem, budget=replace(problem.budget, conflicts=_FEW_CONFLICTS)), _FEW_WORLDS)


def _sampled_on_columns(problem: Problem) -> Knowledge:
    if problem.samplers.about <= problem.budget.worlds:
        raise OutOfBudgetError("there seem to be few worlds, or its draws find none")
    return problem.samplers.on_columns()


def _by_clingo(problem: Problem, most: int = 0) -> Knowledge:
    most = most or 2 * problem.budget.worlds  # the samplers' estimate is rough
    if worlds := list_worlds(problem.program, problem.assumptions, most, problem.budget.conflicts):
        return _listed(problem, worlds)
    raise OutOfBudgetError(f"there seem to be over {most:,} worlds")


def _sampled_at_any_cost(problem: Problem) -> Knowledge:
    if not Solver(problem.program).satisfiable(problem.assumptions):
        raise NoWorldError
    return problem.samplers.at_any_cost()


def _listed(problem: Problem, worlds: Worlds) -> Knowledge:
    if not worlds.size:
        raise NoWorldError
    return Listed(problem.program, problem.assumptions, worlds)


SMALL_DIAGRAM = Backend("a small decision diagram", COMPLETION, partial(_diagram, large=False))
BACKENDS = (
    Backend("a table of the header's worlds", table.UNDERSTANDS, _known_table),
    SMALL_DIAGRAM,
    Backend("placing pieces", COMPLETION, _placements),
    Backend("a large decision diagram", COMPLETION, partial(_diagram, large=True)),
    Backend("listing on columns", FIXPOINT, _columns),
    Backend("sampling in stages", COMPLETION, _sampled_in_stages, exact=False),
    Backend("a short listing by clingo", RELAXATION, _few_by_clingo),
    Backend("a new table of the header's worlds", table.UNDERSTANDS, _new_table),
    Backend("sampling on columns", RELAXATION, _sampled_on_columns, exact=False),
    Backend("listing by clingo", ANYTHING, _by_clingo),
    Backend("sampling by Markov chains", ANYTHING, _sampled_at_any_cost, exact=False),
)
