"""Sampled knowledge with some further worlds, drawn without regard to their weights.

A weighted sample seldom holds an unlikely world, and clingo is slow to find each one. These spare it most of that.
"""

from collections.abc import Sequence

from pyreason.engine.counting.sampling.importance import Sample
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.knowledge import Sampled, Secrets, Tally
from pyreason.engine.program import Program
from pyreason.engine.solver import Solver
from pyreason.engine.worlds import Worlds, group, popcount, unpack
from pyreason.limits import MAX_SECRETS

_MOST_EXCLUDED = 1_000


class Witnessed(Sampled):
    def __init__(self, program: Program, assumptions: Sequence[int], sample: Sample, witnesses: Worlds) -> None:
        super().__init__(program, assumptions, *sample)
        self._witnesses = witnesses

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        if unknown := [literal for literal in literals if literal not in self._states]:
            counts = popcount(Evaluator(self.program, unknown, self.assumptions)(self._witnesses)).tolist()
            for literal, count in zip(unknown, counts, strict=True):
                if 0 < count < self._witnesses.size:
                    self._states[literal] = "open"
        return super().tally(literals)

    def secrets(self) -> Secrets:
        atoms = list(self.program.secret_atoms.values())
        truth = unpack(Evaluator(self.program, atoms, self.assumptions)(self._witnesses), self._witnesses.size)
        seen = truth[:, group(truth)[0]].T.tolist()
        if len(seen) > _MOST_EXCLUDED:
            return super().secrets()
        solver = Solver(self.program, atoms)
        others = ([-atom if true else atom for atom, true in zip(atoms, secret, strict=True)] for secret in seen)
        solver.require([solver.define(1, differences) for differences in others])
        number = len(seen) + solver.listing(self.assumptions, MAX_SECRETS + 1).shape[1]
        return Secrets(number if number <= MAX_SECRETS else None, self._secrets_in(self._sample, 100)[1], False)
