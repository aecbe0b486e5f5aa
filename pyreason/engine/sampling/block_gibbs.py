"""The last resort: Markov chains that let clingo redraw part of a world at a time (block Gibbs sampling).

It works for any program, and is slow. Several chains start far apart, and their disagreement is the stated error.
"""

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.weighing import Weigher
from pyreason.engine.ground.program import Program
from pyreason.engine.sampling.sample import Sample, between_chains
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import parse
from pyreason.engine.worlds import Worlds
from pyreason.progress import progress

_CHAINS = 12
_WARM_UP = 60
_STEPS = 300
_MOST_IN_A_BLOCK = 64
_CONFLICTS = 10_000
_KEPT_A_STEP = 4


def block_gibbs_sample(program: Program, assumptions: list[int]) -> Sample:
    """Of a program that has a world."""
    sampler = _BlockGibbs(program, assumptions)
    chains = []
    with progress("Sampling", _CHAINS) as advance:
        for done in range(_CHAINS):
            chains.append(sampler.chain())
            advance(done + 1)
    totals = np.array([chain.sum(axis=1) for chain in chains], dtype=np.float64).T
    worlds = Worlds.from_truth(list(program.world_atoms), np.hstack(chains), complete=False)
    return Sample(worlds, *between_chains(totals, np.full(_CHAINS, float(chains[0].shape[1]))))


class _BlockGibbs:
    def __init__(self, program: Program, assumptions: list[int]) -> None:
        self._solver, self._weigher = Solver(program), Weigher(program, assumptions)
        self._solver.require(assumptions)
        self._names, self._atoms = list(program.world_atoms), np.array(list(program.world_atoms.values()))
        self._random = np.random.default_rng(0)
        # A block is every atom of some places, or of some items. It must not depend on the current world.
        arguments = [atom[1:] for name in self._names if isinstance(atom := parse(name), tuple)]
        self._groupings = [np.unique([repr(of[side]) for of in arguments], return_inverse=True)[1] for side in (0, -1)]
        self._sizes = [2.0, 2.0]

    def chain(self) -> NDArray[np.bool_]:
        world, kept = self._far_start(), []
        for step in range(_WARM_UP + _STEPS):
            side = step % 2
            groups = self._groupings[side]
            size = min(int(self._sizes[side] + self._random.random()), groups.max() + 1)
            held = ~np.isin(groups, self._random.choice(groups.max() + 1, size, replace=False))
            options = self._block(np.where(world, self._atoms, -self._atoms)[held].tolist())
            too_many = options.shape[1] == _MOST_IN_A_BLOCK
            if step < _WARM_UP:
                change = -0.5 if too_many else 0.25 if options.shape[1] < _MOST_IN_A_BLOCK / 10 else 0
                self._sizes[side] = min(max(1.0, self._sizes[side] + change), groups.max() + 1)
            # Every world of a block that is too large stays put, which keeps the chain reversible.
            drawn = self._draw(world[:, None] if too_many else options)
            world = drawn[:, 0]
            kept.append(drawn)
        return np.hstack(kept[_WARM_UP:])

    def _block(self, held: list[int]) -> NDArray[np.bool_]:
        try:  # with a budget it needs no thread, which would cost more than the search
            return self._solver.listing(held, _MOST_IN_A_BLOCK, _CONFLICTS)
        except OutOfBudgetError:
            return self._solver.listing(held, _MOST_IN_A_BLOCK)

    def _far_start(self) -> NDArray[np.bool_]:
        wishes: list[int] = []
        for atom in self._random.permutation(self._atoms)[:60].tolist():
            if self._solver.satisfiable([*wishes, atom]):
                wishes.append(atom)
        return self._solver.listing(wishes, 1)[:, 0]

    def _draw(self, options: NDArray[np.bool_]) -> NDArray[np.bool_]:
        logs = self._weigher.log_weights(Worlds.from_truth(self._names, options))
        odds = np.exp(logs - logs.max())
        return options[:, self._random.choice(len(odds), _KEPT_A_STEP, p=odds / odds.sum())]
