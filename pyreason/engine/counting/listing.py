"""A program goes in, and its worlds come out as clingo lists them, unless there are too many to wait for."""

from collections.abc import Sequence
from random import Random

from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.worlds import Worlds
from pyreason.progress import progress

MOST_WORLDS = 3_000_000
_WITHOUT_AN_ESTIMATE = 10_000
_BRANCHES, _MARGIN = 24, 5


def list_worlds(
    program: Program, assumptions: Sequence[int] = (), most: int = MOST_WORLDS, conflicts: int | None = None
) -> Worlds | None:
    """Every world, unweighted, or None if there are more than `most`.

    Under a budget of `conflicts` it is also None if there seem to be far more, so that none of the wait is wasted.
    """
    first = most if conflicts is None else min(most, _WITHOUT_AN_ESTIMATE)
    with progress("Listing the worlds") as advance:
        truth = Solver(program).listing(assumptions, first + 1, conflicts, advance)
        if first < truth.shape[1] <= most:
            if _seems_over(most * _MARGIN, Solver(program), assumptions, conflicts):
                return None
            truth = Solver(program).listing(assumptions, most + 1, conflicts, advance)
    return Worlds.from_truth(list(program.world_atoms), truth) if truth.shape[1] <= most else None


def _seems_over(most: int, solver: Solver, assumptions: Sequence[int], conflicts: int | None) -> bool:
    """Stochastic enumeration (Rubinstein): follow a few branches of the tree of worlds, and see how fast they split."""
    solver.require(assumptions)
    branches, estimate, random = [list[int]()], 1.0, Random(0)
    for atom in dict.fromkeys(solver.shown):
        children = [[*branch, literal] for branch in branches for literal in (atom, -atom)]
        children = [child for child in children if solver.satisfiable(child, conflicts)]
        estimate *= len(children) / len(branches)
        if estimate > most:
            return True
        branches = random.sample(children, min(len(children), _BRANCHES))
    return False
