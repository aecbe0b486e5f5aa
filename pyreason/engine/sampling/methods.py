"""Choosing a sampler for a program: importance sampling or Gibbs sampling on columns, and last clingo's chains."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.ground.program import Program
from pyreason.engine.sampling.block_gibbs import block_gibbs_sample
from pyreason.engine.sampling.gibbs import GibbsSampler
from pyreason.engine.sampling.importance import ImportanceSampler, with_missed_regions
from pyreason.engine.sampling.regions import Region
from pyreason.engine.sampling.sampled import Sampled
from pyreason.engine.solving.solver import OutOfBudgetError

_GOOD_ENOUGH = 0.02


class Samplers:
    """Each runs at most once."""

    def __init__(self, program: Program, assumptions: list[int], test: RejectionFilter, seed: int = 0) -> None:
        self._program, self._assumptions, self._filter, self._seed = program, assumptions, test, seed

    @property
    def about(self) -> float:
        """Roughly how many worlds there are, and perhaps far too few; 0 where no draw found one."""
        return self._importance.about if self._importance else 0.0

    def on_columns(self) -> Sampled:
        """The likelier way first, and the other too if that falls short. Raises OutOfBudgetError if both fail."""
        ways: list[Callable[[], Sampled | None]] = [lambda: self.by_importance, lambda: self.by_gibbs]
        found = []
        for way in ways if self._importance and self._importance.promising else ways[::-1]:
            if knowledge := way():
                found.append(knowledge)
                if knowledge.error_trusted and knowledge.error <= _GOOD_ENOUGH:
                    break
        if not found:
            raise OutOfBudgetError("too few of its draws meet every constraint")
        return min(found, key=lambda knowledge: (not knowledge.error_trusted, knowledge.error))

    def at_any_cost(self) -> Sampled:
        """Of a program that has a world."""
        with suppress(OutOfBudgetError):
            return self.on_columns()
        knowledge = Sampled(self._program, self._assumptions, block_gibbs_sample(self._program, self._assumptions))
        if Region.missed_by(knowledge).literals:
            knowledge.use(knowledge.sample._replace(trusted=False))
        return knowledge

    @cached_property
    def _importance(self) -> ImportanceSampler | None:
        with suppress(OutOfBudgetError):
            return ImportanceSampler(self._program, self._assumptions, self._filter, self._seed)
        return None

    @cached_property
    def by_importance(self) -> Sampled | None:
        with suppress(OutOfBudgetError):
            if self._importance and (sample := self._importance.sample()).trusted:
                return with_missed_regions(Sampled(self._program, self._assumptions, sample), self._filter)
        return None

    @cached_property
    def by_gibbs(self) -> Sampled | None:
        with suppress(OutOfBudgetError):
            if self._filter.decisive and not self._program.weights:
                sampler = GibbsSampler(self._filter, self._seed)
                knowledge = Sampled(self._program, self._assumptions, sampler.sample())
                if not sampler.leaves(Region.missed_by(knowledge)):
                    knowledge.use(knowledge.sample._replace(trusted=False))
                return knowledge
        return None
