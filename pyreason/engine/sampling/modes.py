"""Worlds that a blind draw would miss, found by clingo: those with many heavy weights, and those with a rare cell.

Such worlds can have most of the weight and yet be far too rare to be drawn by chance, and a sample cannot tell that it
missed them. So the sampler starts from them too, and checks its draws by them.
"""

from collections import defaultdict
from math import inf, log

import numpy as np
from clingo import HeuristicType

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.candidates import Candidates
from pyreason.engine.counting.layers import Choices
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError, Solver
from pyreason.engine.worlds import Worlds

MOST_REGIONS = 64
_HEAVY = 4.0
_CONFLICTS = 3_000
_SCATTERING = 60


class WorldFinder(Solver):
    """Gives clingo's worlds as the value of each layer."""

    def __init__(self, candidates: Candidates, random: np.random.Generator) -> None:
        program = candidates.program
        self._candidates = candidates
        self._random = random
        self._heavy = {literal: log(factor) for literal, factor in program.weights if factor > _HEAVY}
        self._cells = program.named("holds")
        if candidates.later:  # then the cells follow from the picks, and it is a rare opening that shows a region
            opening = candidates.diagram.layout.places
            source = program.circuit.source
            self._cells = {name: atom for name, atom in program.world_atoms.items() if source(atom) in opening}
        shown = [TRUE, *candidates.layout.places, *self._heavy, *self._cells.values()]
        super().__init__(program, dict.fromkeys(shown), ["--heuristic=Domain"])
        self._wishes: list[int] = []
        self._searches = 0

    def modes(self, count: int) -> Choices:
        """Randomised greedy MaxSAT: each search keeps each wish for a heavy weight that fits the earlier ones.

        Random wishes come last, so that the worlds are far apart. They are no fair sample.
        """
        true = self.model()
        if true is None:
            raise NoWorldError
        found = []
        uniform = self._random.uniform
        heavy = self._heavy
        closed = self._closed_families()
        usual = np.mean([*heavy.values()] or 1)
        turns = dict.fromkeys(sorted(heavy, key=lambda each: -heavy[each]), 0)
        for number in range(count):
            urges = {literal: amount * uniform(0.3, 1) for literal, amount in heavy.items()}
            urges |= {literal: usual * uniform(-2.5, 1) for literal in closed}
            if number % 2 and (rivals := sorted(true & heavy.keys())):
                # Lighter weights may together outweigh one that rules them out, so that one waits until last.
                urges[max(rivals, key=lambda literal: urges[literal] * uniform())] = -inf
            if heavy:  # the most neglected goes first
                urges[min(turns, key=turns.__getitem__)] = inf
            wishes = sorted(urges, key=urges.__getitem__, reverse=True)
            true = self._wished(wishes + self._whims(true))
            found.append(true)
            for literal in turns.keys() & {*true, *wishes[:1]}:
                turns[literal] += 1
        return self._choices(found)

    def _closed_families(self) -> list[int]:
        """Wishes that no later layer of some size is open. They make the worlds plain and varied."""
        families: dict[int, list[int]] = defaultdict(list)
        for depth, later in self._candidates.later.items():
            families[later.picks] += self._candidates.layout.layers[depth].variables
        return [-self.define(1, variables) for variables in families.values()]

    def _whims(self, last: set[int]) -> list[int]:
        variables = self._random.permutation(list(self._candidates.layout.places)).tolist()
        if self._candidates.later:  # without wishes to differ, clingo would meet a constraint the same way again
            return [-variable for variable in variables if variable in last][:4]
        return [variable * int(self._random.choice([1, -1])) for variable in variables[:_SCATTERING]]

    def rare(self, seen: Worlds) -> Choices:
        """Up to MOST_REGIONS worlds, each with a side of a cell that neither `seen` nor an earlier one has."""
        shares = dict(zip(seen.rows, seen.odds(seen.bits).tolist(), strict=True))
        found: list[set[int]] = []
        missing = [-atom if shares[name] else atom for name, atom in self._cells.items() if shares.get(name) in (0, 1)]
        while len(found) < MOST_REGIONS and (true := self._wished(missing[:_SCATTERING], self.define(1, missing))):
            found.append(true)
            missing = [literal for literal in missing if (abs(literal) in true) != (literal > 0)]
        return self._choices(found)

    def _wished(self, wishes: list[int], *required: int) -> set[int]:
        """Where all the wishes make the search too hard, it gives up the later ones. Empty if there is no world."""
        self._prefer(wishes)
        try:
            return self.model(required, _CONFLICTS if wishes else None) or set()
        except OutOfBudgetError:
            return self._wished(wishes[: len(wishes) // 4], *required)

    def _choices(self, models: list[set[int]]) -> Choices:
        layout = self._candidates.layout
        choices = layout.sizes.astype(np.int16).repeat(len(models), axis=1) - 1
        for values, true in zip(choices.T, models, strict=True):
            for depth, value in map(layout.places.__getitem__, true & layout.places.keys()):
                values[depth] = value
        return self._candidates.reopened(choices)

    def _prefer(self, wishes: list[int]) -> None:
        """clingo decides on these first, in this order, and so gives one up only where the earlier ones forbid it."""
        levels = dict.fromkeys(self._wishes, 0) | {wish: len(wishes) - rank for rank, wish in enumerate(wishes)}
        self._wishes = wishes
        self._searches += 1  # a later heuristic needs a higher priority to replace an earlier one
        with self._control.backend() as backend:
            for wish, level in levels.items():
                sign = wish // abs(wish) if level else 0
                backend.add_heuristic(abs(wish), HeuristicType.Level, level, self._searches, [])
                backend.add_heuristic(abs(wish), HeuristicType.Sign, sign, self._searches, [])
