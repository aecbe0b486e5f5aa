"""Knowledge whose odds come from a sample. States stay exact: clingo settles what the sample shows only one way."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Secrets, Tally
from pyreason.engine.sampling.sample import Sample
from pyreason.engine.solving.solver import Solver
from pyreason.engine.worlds import Worlds, group, popcount, unpack
from pyreason.limits import MAX_SECRETS

_MOST_EXCLUDED = 1_000


class Sampled(Knowledge):
    """`witnesses` are further worlds, drawn without regard to their weights.

    A weighted sample seldom holds an unlikely world, and clingo is slow to find each one. They spare it most of that.
    """

    def __init__(
        self, program: Program, assumptions: Sequence[int], sample: Sample, witnesses: Worlds | None = None
    ) -> None:
        super().__init__(program, assumptions)
        self.worlds, self.witnesses = None, witnesses
        self.states |= {TRUE: "yes", FALSE: "no"}
        self.use(sample)

    def use(self, sample: Sample) -> None:
        self.sample, self.error, self.error_trusted = sample, sample.error, sample.trusted

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        evaluator, worlds = Evaluator(self.program, literals, self.assumptions), self.sample.worlds
        counts = popcount(evaluator(worlds))
        varied = (counts > 0) & (counts < worlds.size)
        if self.witnesses:
            further = popcount(evaluator(self.witnesses)) + counts
            varied = (further > 0) & (further < worlds.size + self.witnesses.size)
        self.states |= dict.fromkeys(compress(literals, varied), "open")
        if unsettled := [literal for literal in literals if literal not in self.states]:
            brave, cautious = Solver(self.program, unsettled).consequences(self.assumptions) or (set(), set())
            for literal in unsettled:
                self.states[literal] = "yes" if literal in cautious else "open" if literal in brave else "no"
        odds = (counts.clip(0.5, worlds.size - 0.5) / worlds.size).tolist()
        states = [self.states[literal] for literal in literals]
        return [
            Tally(state, p if state == "open" else float(state == "yes"), None)
            for state, p in zip(states, odds, strict=True)
        ]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self.sample.worlds.draw(most, np.random.default_rng(seed))

    def secrets(self) -> Secrets:
        if not self.witnesses:
            return self._sampled_secrets()
        atoms = list(self.program.secret_atoms.values())
        truth = unpack(Evaluator(self.program, atoms, self.assumptions)(self.witnesses), self.witnesses.size)
        seen = truth[:, group(truth)[0]].T.tolist()
        if len(seen) > _MOST_EXCLUDED:
            return self._sampled_secrets()
        solver = Solver(self.program, atoms)
        others = ([-atom if true else atom for atom, true in zip(atoms, secret, strict=True)] for secret in seen)
        solver.require([solver.define(1, differences) for differences in others])
        number = len(seen) + solver.listing(self.assumptions, MAX_SECRETS + 1).shape[1]
        return Secrets(number if number <= MAX_SECRETS else None, self._secrets_in(self.sample.worlds, 100)[1], False)
