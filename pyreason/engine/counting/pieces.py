"""The worlds of a placement game such as Battleships: counted where a world shows every piece, and otherwise drawn."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import sqrt

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.counting.cases import Cases
from pyreason.engine.counting.linear import System
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Listed
from pyreason.engine.sampling.sampled import Sampled
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats, Indices, Truth, Worlds, group, pack, unpack

_TRIAL = 4_096
_LEAST_ACCEPTED = 16
_MOST_TRIED = 1 << 18
_MOST_LISTED = 200_000
_WANTED = 90_000  # independent worlds: three standard errors are then 0.005
_BATCH = 1 << 12
_MOST_DRAWS = 1 << 20


def placed(program: Program, system: System) -> Knowledge:
    """Raises OutOfBudgetError for a program of another kind, and for one that seems to have no world."""
    if program.weights:
        raise OutOfBudgetError("it takes no weights")
    knowledge = Placed(program, system)
    if knowledge.shows_every_piece():
        return knowledge
    if knowledge.about < _MOST_LISTED and (worlds := knowledge.columns(2 * _MOST_LISTED)).complete:
        return Listed(program, worlds.take(group(unpack(worlds.bits, worlds.size))[0]))
    if knowledge.about < 20 * _MOST_LISTED:
        raise OutOfBudgetError("a world does not show where each piece lies, and there are few enough to list")
    return knowledge.distinct_worlds()


class Placed(Knowledge):
    """Each placement is a world. Draws need no count, so that waits until it is asked for."""

    def __init__(self, program: Program, system: System) -> None:
        super().__init__(program)
        self._cases = Cases(system)
        self._meaning = system.meaning
        self._covers, self._negated = self._covering(list(program.world_atoms.values()))
        self._acceptance = self._cases.tried(_TRIAL, np.random.default_rng(0)).shape[1] / _TRIAL
        if self._acceptance * _TRIAL < _LEAST_ACCEPTED:
            raise OutOfBudgetError("the pieces seldom fit together")
        self.about = self._acceptance * self._cases.volume

    def _covering(self, literals: Sequence[int]) -> tuple[Truth, Truth]:
        """The positions that make each true, as [literal, position]; and whether they make it false instead."""
        meant = [self._meaning[literal] for literal in literals]
        covers = self._cases.covers
        truth = [self._cases.piece == 0 if abs(literal) == TRUE else covers[abs(literal)] for literal in meant]
        return np.array(truth, dtype=np.bool_).reshape(-1, len(self._cases.piece)), np.less(meant, 0)

    def shows_every_piece(self) -> bool:
        """Whether the atoms that hang on one piece alone tell all its positions apart."""
        covers = self._covers[:, self._cases.possible]
        piece = self._cases.piece[self._cases.possible]
        owns = (piece == each for each in range(self._cases.pieces))
        return all(len(group(covers[~covers[:, ~own].any(axis=1)][:, own])[0]) == own.sum() for own in owns)

    @property
    def exact(self) -> bool:
        return True

    @cached_property
    def _by_position(self) -> Floats:
        return self._cases.counts()

    @cached_property
    def worlds(self) -> int:  # type: ignore[override]
        return int(self._by_position[self._cases.piece == 0].sum())

    def _count(self, literals: Sequence[int]) -> Iterator[tuple[int, float]]:
        covers, negated = self._covering(literals)
        covered = covers @ self._by_position
        return (
            (int(count), count / self.worlds) for count in np.where(negated, self.worlds - covered, covered).tolist()
        )

    def _at_most(self, most: int) -> bool:
        return self.about < 4 * most and self.worlds <= most

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self._worlds(self._cases.placements()[1], True) if self._at_most(most) else self.draw(most, seed)

    def draw(self, count: int, seed: int = 0) -> Worlds:
        random = np.random.default_rng(seed)
        parts = [np.zeros((self._cases.piece[-1] + 1, 0), dtype=np.intp)]
        while (lacking := count - sum(part.shape[1] for part in parts)) > 0:
            parts.append(self._cases.tried(min(_MOST_TRIED, int(1.1 * lacking / self._acceptance)), random))
        return self._worlds(np.hstack(parts)[:, :count])

    def _worlds(self, positions: Indices, complete: bool = False) -> Worlds:
        taken = np.zeros((len(self._cases.piece), positions.shape[1]), dtype=np.bool_)
        np.put_along_axis(taken, positions, True, axis=0)
        packed = pack(taken)
        rows = {name: row for row, name in enumerate(self.program.world_atoms)}
        bits = np.array([np.bitwise_or.reduce(packed[cover]) for cover in self._covers])
        worlds = Worlds(rows, bits, positions.shape[1], None, complete)
        bits[self._negated] ^= worlds.everything()
        return worlds

    def distinct_worlds(self) -> Sampled:
        """Where several placements give one world, a draw is kept with a chance of one over their number."""
        random = np.random.default_rng(0)
        parts: list[Worlds] = []
        ways = np.zeros(0)
        kept = np.zeros(0, dtype=np.intp)
        while len(kept) < _WANTED and len(ways) < _MOST_DRAWS:
            worlds = self.draw(_BATCH, len(parts) + 1)
            parts.append(worlds)
            # A piece can lie only where it covers nothing that is uncovered.
            uncovered = self._negated == unpack(worlds.bits, worlds.size).T
            at, positions = self._cases.placements(uncovered.astype(np.float32) @ self._covers == 0)
            differing = np.bitwise_or.reduce(self._worlds(positions).bits ^ worlds.take(at).bits)
            ways = np.concatenate([ways, np.bincount(at, ~unpack(differing, len(at)), worlds.size)])
            kept = np.flatnonzero(random.random(len(ways)) * ways < ways.min())
        return Sampled(self.program, Worlds.joined(parts).take(kept), 1.5 / sqrt(len(kept)))
