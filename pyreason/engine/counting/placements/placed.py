"""The worlds of a placement game: counted where a world shows every piece's position, and otherwise drawn."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.layers import Layer, Layout
from pyreason.engine.counting.linear import System
from pyreason.engine.counting.placements.cases import Cases, members
from pyreason.engine.counting.placements.sums import Sum, Sums
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Exact, Knowledge, Listed, Secrets
from pyreason.engine.sampling.sample import Sample
from pyreason.engine.sampling.sampled import Sampled
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Worlds, group, pack, unpack

_MOST_PIECES, _MOST_POSITIONS = 8, 1_000
_TRIAL, _LEAST_ACCEPTED = 4_096, 16
_MOST_TRIED = 1 << 18
_MOST_LISTED = 200_000
_WANTED = 90_000  # independent worlds: three standard errors are then 0.005
_BATCH, _MOST_DRAWS = 1 << 13, 1 << 20


class _Cover(NamedTuple):
    """A literal that is true, or else false, just when some piece takes one of these positions. No two can."""

    positions: list[int]
    """Numbered through all layers."""
    pieces: int
    negated: bool


def placed(program: Program, assumptions: Sequence[int], system: System) -> Knowledge:
    """Raises OutOfBudgetError for a program of another kind, and for one that seems to have no world."""
    placements = _Placements(program, assumptions, system)
    if placements.shown:
        return Placed(program, assumptions, placements)
    if placements.cases.volume <= _MOST_LISTED:
        worlds = placements.worlds(placements.cases.solutions())
        return Listed(program, assumptions, worlds.take(group(unpack(worlds.bits, worlds.size))[0]))
    if placements.about < 20 * _MOST_LISTED:
        raise OutOfBudgetError("a world does not show where each piece lies, and there are few enough to list")
    return Sampled(program, assumptions, placements.sample_of_distinct_worlds())


def _pieces(system: System) -> Layout:
    """Blocks of which exactly one variable is true, and that share out all variables.

    The positions that cover a square that was hit are such a block too, so those that nothing can replace come first.
    """
    free = set(system.variables) - system.gates
    blocks = [row.literals for row in system.rows if row.low == row.high == max(row.weights) == 1]
    layers: list[Layer] = []
    while len(layers) < _MOST_PIECES and (blocks := [block for block in blocks if free.issuperset(block)]):
        uses = Counter(variable for block in blocks for variable in block)
        best = min(blocks, key=lambda block: (min(map(uses.__getitem__, block)), -len(block)))
        free.difference_update(best)
        layers.append(Layer(best, len(best)))
    if free or not layers or any(layer.values > _MOST_POSITIONS for layer in layers):
        raise OutOfBudgetError("the choices are not those of a few pieces that each take one position")
    return Layout(layers, [])


class _Placements:
    def __init__(self, program: Program, assumptions: Sequence[int], system: System) -> None:
        if program.weights:
            raise OutOfBudgetError("it takes no weights")
        layout = _pieces(system)
        sums = Sums(program.circuit, layout, system.fixed)
        self.cases = Cases(sums.domains, [sums.of(each) for each in (*program.circuit.required, *assumptions)])
        self._starts = np.cumsum([0, *self.cases.sizes]).tolist()
        self.covers = {literal: self._cover(sums.of(literal).within(self.cases.domains)) for literal in system.meaning}
        self._atoms = {name: self.covers[literal] for name, literal in program.world_atoms.items()}
        accepted = self.cases.tried(_TRIAL, np.random.default_rng(0)).shape[1]
        if accepted < _LEAST_ACCEPTED:
            raise OutOfBudgetError("the pieces seldom fit together")
        self._acceptance = accepted / _TRIAL
        self.about = self._acceptance * self.cases.volume

    def _cover(self, literal: Sum) -> _Cover:
        for negated, (bound, amounts, nested) in enumerate((literal, literal.negated())):
            if bound > 0 and not nested and all(each >= bound for own in amounts.values() for each in own if each):
                sets = {layer: self.cases.domains[layer] & ~own[0] for layer, own in amounts.items()}
                if self.cases.exclusive(sets):
                    positions = [self._starts[layer] + value for layer in sets for value in members(sets[layer])]
                    return _Cover(positions, len(sets), bool(negated))
        raise OutOfBudgetError("some atom of the worlds hangs on two pieces at once")

    @property
    def shown(self) -> bool:
        """Whether a world's atoms tell apart all positions of every piece."""
        marks = defaultdict(list)
        for name, cover in self._atoms.items():
            for position in cover.positions if cover.pieces == 1 else ():
                marks[position].append(name)
        return all(
            len({tuple(marks[start + value]) for value in members(values)}) == values.bit_count()
            for start, values in zip(self._starts, self.cases.domains, strict=False)
        )

    def drawn(self, count: int, random: np.random.Generator) -> Choices:
        parts = [np.zeros((len(self.cases.sizes), 0), dtype=np.int16)]
        while (lacking := count - sum(part.shape[1] for part in parts)) > 0:
            parts.append(self.cases.tried(min(_MOST_TRIED, int(1.1 * lacking / self._acceptance)), random))
        return np.hstack(parts)[:, :count]

    def worlds(self, choices: Choices, complete: bool = True) -> Worlds:
        pairs = zip(choices, self.cases.sizes, strict=True)
        taken = np.vstack([pack(values == np.arange(size, dtype=np.int16)[:, None]) for values, size in pairs])
        rows = {name: row for row, name in enumerate(self._atoms)}
        worlds = Worlds(rows, np.empty((len(rows), taken.shape[1]), np.uint64), choices.shape[1], None, complete)
        for column, cover in zip(worlds.bits, self._atoms.values(), strict=True):
            np.bitwise_or.reduce(taken[cover.positions], out=column)
        worlds.bits[[cover.negated for cover in self._atoms.values()]] ^= worlds.everything()
        return worlds

    def sample_of_distinct_worlds(self) -> Sample:
        """Where several placements give one world, a draw is kept with a chance of one over their number."""
        random, parts, ways = np.random.default_rng(0), [], np.zeros(0)
        kept = np.zeros(0, dtype=np.intp)
        while len(kept) < _WANTED and len(ways) < _MOST_DRAWS:
            parts.append(self.worlds(self.drawn(_BATCH, random), complete=False))
            ways = np.concatenate([ways, self._ways(parts[-1])])
            kept = np.flatnonzero(random.random(len(ways)) * ways < ways.min())
        return Sample(Worlds.joined(parts).take(kept), 1.5 / sqrt(len(kept)))

    def _ways(self, worlds: Worlds) -> Floats:
        """How many placements give each. A piece can lie only where it covers nothing that is uncovered."""
        allowed = np.tile(worlds.everything(), (self._starts[-1], 1))
        for column, cover in zip(worlds.bits, self._atoms.values(), strict=True):
            allowed[cover.positions] &= ~column if cover.negated else column
        by_layer = np.split(unpack(allowed, worlds.size), self._starts[1:-1])
        at, choices = self.cases.solutions_within([own.T.copy() for own in by_layer])
        differing = np.bitwise_or.reduce(self.worlds(choices).bits ^ worlds.take(at).bits)
        return np.bincount(at, ~unpack(differing, len(at)), worlds.size).astype(np.float64)


class Placed(Exact):
    """Draws need no count, so it waits until it is asked for."""

    def __init__(self, program: Program, assumptions: Sequence[int], placements: _Placements) -> None:
        super().__init__(program, assumptions)
        self._placements = placements

    @property
    def exact(self) -> bool:
        return True

    @cached_property
    def _by_position(self) -> Floats:
        return np.concatenate(self._placements.cases.counts())

    @cached_property
    def worlds(self) -> int:  # type: ignore[override]
        return int(self._by_position[: self._placements.cases.sizes[0]].sum())

    def _count(self, literals: Sequence[int]) -> Iterator[tuple[int, float]]:
        for positions, _, negated in map(self._placements.covers.__getitem__, literals):
            covered = int(self._by_position[positions].sum())
            count = self.worlds - covered if negated else covered
            yield count, count / self.worlds

    def _at_most(self, most: int) -> bool:
        return self._placements.about < 4 * most and self.worlds <= most

    def columns(self, most: int, seed: int = 0) -> Worlds:
        if self._at_most(most):
            return self._placements.worlds(self._placements.cases.solutions())
        return self.draw(most, seed)

    def draw(self, count: int, seed: int = 0) -> Worlds:
        return self._placements.worlds(self._placements.drawn(count, np.random.default_rng(seed)), complete=False)

    def secrets(self) -> Secrets:
        if self._at_most(_MOST_LISTED):
            return Listed(self.program, self.assumptions, self.columns(_MOST_LISTED)).secrets()
        return self._sampled_secrets()
