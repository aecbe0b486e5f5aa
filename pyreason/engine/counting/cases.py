"""A few pieces that each take one of many positions, split into disjoint cases in which only pairs are constrained.

"No two ships share a square" says which pairs of positions go together. "Some ship covers this square" does not, so it
is split, as in DPLL: the first ship covers it, or that one does not and the second does, and so on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.linear import System
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats, Indices, Truth, pack, unpack

_MOST_PIECES = 8
_MOST_POSITIONS = 1_000
_MOST_SPLITS = 5_000
_MOST_OPEN_ROWS = 500
_MOST_VOLUME = 400_000_000_000
MOST_PARTS = 5
_AT_ONCE = 1 << 22
_TRIAL = 256


class Cases:
    """Positions are numbered through all pieces. Raises OutOfBudgetError where there is no case, or too many."""

    def __init__(self, system: System) -> None:
        blocks = _pieces(system)
        self.pieces = len(blocks)
        rows = list(system.rows)
        # A gate that no cover describes is one more piece, with the positions true and false.
        while node := self._first_without_cover(blocks, system):
            blocks.append((node, -node))
            rows.append(system.definition(node))
            if len(blocks) > 3 * _MOST_PIECES:
                raise OutOfBudgetError("too many atoms hang on several pieces at once")
        shared = {node for node in system.gates if len(set(self.piece[self.covers[node]].tolist())) > 1}
        # A last row, which goes with everything, is for `count_cliques`.
        self._compatible = np.pad(self.piece[:, None] != self.piece, (0, 1), constant_values=True)
        np.fill_diagonal(self._compatible, True)
        sums = []
        for literals, weights, low, high in rows:
            for bound, sign in ((low, 1), (-high, -1)):
                amounts, bound = self._linear(literals, [sign * weight for weight in weights], bound)
                # A gate on several pieces is a sum only if they exclude each other, so its rows must not show that.
                if bound > 0 and not (shared.isdisjoint(map(abs, literals)) and self._is_pairwise(amounts, bound)):
                    sums.append([*amounts, bound])
        clashing = ~self._compatible[:-1, :-1] | np.eye(len(self.piece), dtype=np.bool_)
        if len(sums) > _MOST_OPEN_ROWS or not all(clashing[np.ix_(*[self.covers[n]] * 2)].all() for n in shared):
            raise OutOfBudgetError("too much hangs on several pieces at once")
        self._allowed = np.array([*self._split(np.array(sums, dtype=np.intp).reshape(-1, len(self.piece) + 1))])
        """[case, position]."""
        self._volumes = np.array([np.bincount(self.piece, case).prod() for case in self._allowed])
        self.volume = float(self._volumes.sum())
        """How many placements the cases hold, whether or not their positions go together."""
        if not 0 < self.volume <= _MOST_VOLUME:
            raise OutOfBudgetError("the pieces have too many ways to lie, or none")
        self.possible: Truth = np.logical_or.reduce(self._allowed)

    def _linear(self, literals: Sequence[int], weights: Sequence[int], bound: int) -> tuple[Indices, int]:
        """A lower bound on weighted literals, as one on what each position adds. Each piece's least amount is 0."""
        signed = np.sign(literals) * weights
        amounts = signed @ np.array([self.covers[abs(literal)] for literal in literals])
        least = np.minimum.reduceat(amounts, self._starts)
        return amounts - least[self.piece], bound - int(least.sum() + np.dot(np.less(literals, 0), weights))

    def _first_without_cover(self, blocks: list[tuple[int, ...]], system: System) -> int | None:
        self.piece = np.arange(len(blocks)).repeat(list(map(len, blocks)))
        """Of each position."""
        self._starts = np.flatnonzero(np.diff(self.piece, prepend=-1))
        self._owned = np.arange(len(blocks))[:, None] == self.piece
        self.covers = dict(zip(sum(blocks, ()), np.eye(len(self.piece), dtype=np.bool_), strict=True))
        """Each variable and gate is true just when some piece takes one of these positions. No two can."""
        for node, (bound, inputs, weights) in system.gates.items():
            if node not in self.covers:
                amounts, bound = self._linear(inputs, weights or (1,) * len(inputs), bound)
                if len(set(self.piece[amounts > 0].tolist())) > 1 and amounts[amounts > 0].min() < bound:
                    return node
                self.covers[node] = amounts >= bound if bound > 0 else self.piece == 0
        return None

    def _is_pairwise(self, amounts: Indices, bound: int) -> bool:
        """Rules out the pairs of positions that break it. That is all there is to it if any two shortfalls do."""
        best = np.maximum.reduceat(amounts, self._starts)
        short = best[self.piece] - amounts
        at = short.nonzero()[0]
        apart = self.piece[at, None] != self.piece[at]
        breaking = apart & (short[at, None] + short[at] > best.sum() - bound)
        self._compatible[np.ix_(at, at)] &= ~breaking
        alone_fits = short.max() <= best.sum() - bound
        return bool(alone_fits and (np.count_nonzero(best) <= 2 or (breaking == apart).all()))

    def _split(self, sums: Indices) -> Iterator[Truth]:
        """Each row of `sums` has an amount for each position, and then its bound."""
        partners = self._compatible[:-1, :-1].astype(np.float32)
        waiting = [(np.ones(len(self.piece), dtype=np.bool_), sums)]
        for _ in range(_MOST_SPLITS):
            if not waiting:
                return
            allowed, sums = waiting.pop()
            amounts = sums[:, :-1]
            before = ~allowed
            while allowed.any() and not np.array_equal(allowed, before):  # unit propagation and arc consistency
                best = np.maximum.reduceat(amounts * allowed, self._starts, axis=1)
                slack = best.sum(axis=1) - sums[:, -1]
                reaching = (best[:, self.piece] - amounts <= slack[:, None]).all(axis=0)
                before = allowed
                allowed = allowed & reaching & ((self._owned & allowed) @ partners).all(axis=0)
            if not allowed.any():
                continue
            worst = np.minimum.reduceat(np.where(allowed, amounts, best[:, self.piece]), self._starts, axis=1)
            is_open = worst.sum(axis=1) < sums[:, -1]
            sizes = np.bincount(self.piece, allowed)
            if is_open.any():
                undecided = (worst < best)[is_open]
                row = undecided.sum(axis=1).argmin()
                own = self._owned[undecided[row].argmax()]
                keys = amounts[is_open][row]
            elif np.count_nonzero(sizes > 1) > MOST_PARTS:
                own = self._owned[np.where(sizes > 1, sizes, np.inf).argmin()]
                keys = np.arange(len(allowed))
            else:
                yield allowed
                continue
            waiting += [(allowed & (~own | (keys == key)), sums[is_open]) for key in set(keys[own & allowed].tolist())]
        raise OutOfBudgetError("the constraints on three or more pieces make too many cases")

    def counts(self) -> Floats:
        """For each position, the placements with it."""
        parts = ([np.flatnonzero(own) for own in self._owned & case] for case in self._allowed)
        counts: Floats = np.sum([count_cliques(values, self._compatible) for values in parts], axis=0)[:-1]
        return counts

    def tried(self, count: int, random: np.random.Generator) -> Indices:
        """The placements among this many uniform draws from the cases, as [piece, placement] (rejection sampling)."""
        cases = random.choice(len(self._volumes), count, p=self._volumes / self.volume)
        drawn = []
        for own in self._owned:
            allowed = self._allowed & own
            sizes = allowed.sum(axis=1)
            drawn.append(allowed.nonzero()[1][(sizes.cumsum() - sizes)[cases] + random.integers(sizes[cases])])
        positions = np.array(drawn)
        for one, other in combinations(range(len(positions)), 2):
            positions = positions[:, self._compatible[positions[one], positions[other]]]
        return positions

    def placements(self, allowed: Truth | None = None) -> tuple[Indices, Indices]:
        """Every placement within each row of `allowed`, or else of all cases: (its row, [piece, placement])."""
        allowed = self._allowed if allowed is None else allowed
        rows = np.arange(len(allowed))
        positions = np.zeros((0, len(allowed)), dtype=np.intp)
        for own in sorted(map(np.flatnonzero, self._owned), key=lambda own: np.count_nonzero(allowed[:_TRIAL, own])):
            fitting = pack(allowed.take(own, axis=1))[rows]
            compatible = pack(self._compatible.take(own, axis=1))
            for earlier in positions:
                fitting &= compatible.take(earlier, axis=0)
            at, values = np.divmod(np.flatnonzero(unpack(fitting, len(own))), len(own))
            rows = rows[at]
            positions = np.vstack([positions[:, at], own[values]])
        in_a_case = np.bitwise_and.reduce(pack(self._allowed.T.copy())[positions]).any(axis=1)
        return rows[in_a_case], positions[:, in_a_case]


def _pieces(system: System) -> list[tuple[int, ...]]:
    """Blocks of which exactly one variable is true, and that share out all variables.

    The positions that cover a square that was hit are such a block too, so those that nothing can replace come first.
    """
    free = set(system.variables)
    blocks = [row.literals for row in system.rows if row.low == row.high == max(row.weights) == 1]
    pieces: list[tuple[int, ...]] = []
    while len(pieces) < _MOST_PIECES and (blocks := [block for block in blocks if free.issuperset(block)]):
        uses = Counter(variable for block in blocks for variable in block)
        pieces.append(min(blocks, key=lambda block: (min(map(uses.__getitem__, block)), -len(block))))
        free.difference_update(pieces[-1])
    if free or not pieces or max(map(len, pieces)) > _MOST_POSITIONS:
        raise OutOfBudgetError("the choices are not those of a few pieces that each take one position")
    return pieces


def count_cliques(values: Sequence[Indices], compatible: Truth) -> Floats:
    """For each value, the cliques that hold it. `values` has those of each part, as rows of `compatible`.

    For the two largest parts, A and B, inclusion and exclusion turn the count into all pairs, less those that clash.
    The first is a product of two sums, and clashes are few. What is left of each is a count of triangles in the next
    three parts, which matrix products give.

    Any further part must have one value, which goes with all values of the others. The last row of `compatible` goes
    with everything, and stands in for the parts that are lacking.
    """
    a, b, e, d, c, *singles = sorted([*values, *[np.array([-1])] * MOST_PARTS], key=len, reverse=True)
    # Single floats are twice as fast, and exact while no sum over three parts passes 2**24.
    number: Any = np.float32 if len(a) * len(c) * len(d) < 2**24 else np.float64

    def partners(rows: Truth) -> tuple[NDArray[Any], NDArray[Any]]:
        """What goes with some rows of `compatible`, as [row, pair from C and D] and [row, value of E]."""
        in_c, in_d, in_e = (rows[:, part].astype(number) for part in (c, d, e))
        return (in_c[:, :, None] * in_d[:, None]).reshape(-1, len(c) * len(d)), in_e

    triangles = partners(compatible[e])[0].T * compatible[c][:, d].reshape(-1, 1)  # [pair, value of E]
    pairs_a, last_a = partners(compatible[a])
    pairs_b, last_b = partners(compatible[b])
    with_a = pairs_a.T @ last_a * triangles
    with_b = pairs_b.T @ last_b * triangles
    counts = np.zeros(len(compatible))
    cliques = with_a * with_b
    counts[a] = (pairs_a @ with_b * last_a).sum(axis=1, dtype=np.float64)
    counts[b] = (pairs_b @ with_a * last_b).sum(axis=1, dtype=np.float64)
    in_a, in_b = np.nonzero(~compatible[a][:, b])
    for clashes in np.array_split(np.column_stack([a[in_a], b[in_b]]), 1 + len(in_a) * len(triangles) // _AT_ONCE):
        pairs, last = partners(compatible[clashes].all(axis=1))
        cliques -= pairs.T @ last
        np.subtract.at(counts, clashes, (pairs @ triangles * last).sum(axis=1, dtype=np.float64, keepdims=True))
    cliques = (cliques * triangles).reshape(len(c), len(d), len(e))
    for part, others in ((c, (1, 2)), (d, (0, 2)), (e, (0, 1))):
        counts[part] = cliques.sum(axis=others, dtype=np.float64)
    counts[np.concatenate(singles)] = counts[a].sum()
    return counts
