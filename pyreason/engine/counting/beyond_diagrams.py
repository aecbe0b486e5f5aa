"""What no diagram can hold: screened on columns, listed by clingo, or sampled."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from pyreason.engine.counting.sampling.chain import chain_sample
from pyreason.engine.counting.sampling.importance import Sample, Sampler
from pyreason.engine.counting.sampling.soft_walk import soft_walk_sample
from pyreason.engine.counting.sampling.staged import reason_in_stages
from pyreason.engine.counting.screening import Screen
from pyreason.engine.counting.table import list_worlds
from pyreason.engine.knowledge import Knowledge, Sampled, listed
from pyreason.engine.linear import System, linearise
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.solver import OutOfBudgetError

_GOOD_ENOUGH = 0.02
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
    walk = cache(partial(_soft_walk, program, screen))
    with suppress(OutOfBudgetError):
        sampler = Sampler(program, assumptions, screen)
        may_tabulate = own_rules and sampler.about <= _MOST_TABULATED
        if setup and may_tabulate and _is_worth_a_table(setup) and (worlds := setup.narrowed(program, assumptions)):
            return listed(program, assumptions, worlds)
        if sampler.about > most_listed:
            return Sampled(program, assumptions, *_best_sample(sampler, walk))
    # There seem to be few worlds, or none, or the sampler cannot find them.
    if worlds := list_worlds(program, assumptions, 2 * most_listed):
        return listed(program, assumptions, worlds)
    return Sampled(program, assumptions, *(walk() or chain_sample(program, assumptions)))


def _best_sample(sampler: Sampler, walk: Callable[[], Sample | None]) -> Sample:
    """The likelier way first, and the other too if that falls short."""

    def draw() -> Sample | None:
        with suppress(OutOfBudgetError):
            return sampler.sample()
        return None

    samples = []
    for way in (draw, walk) if sampler.promising else (walk, draw):
        if sample := way():
            samples.append(sample)
            if sample.error <= _GOOD_ENOUGH:
                break
    if not samples:
        raise OutOfBudgetError
    return min(samples, key=lambda sample: sample.error)


def _soft_walk(program: Program, screen: Screen) -> Sample | None:
    with suppress(OutOfBudgetError):
        if screen.decisive and not program.weights:
            return soft_walk_sample(screen)
    return None


def _is_worth_a_table(setup: Setup) -> bool:
    header = setup.ground()
    system = linearise(header.circuit, (), header.world_atoms.values())
    try:
        return system is not None and 0 < Sampler(header, [], Screen(header, [], system)).about <= _MOST_TABULATED
    except OutOfBudgetError:
        return False
