"""Constraints on a few layers, split into disjoint cases in which only constraints between two layers are left.

"No two ships share a square" says which pairs of values go together. "Some ship covers this square" does not, so it
is split, as in DPLL: the first ship covers it, or that one does not and the second does, and so on.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, permutations
from math import prod
from operator import or_

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.placements.cliques import MOST_PARTS, Compatible, count_cliques
from pyreason.engine.counting.placements.sums import Domains, Sum
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import pack
from pyreason.limits import check_time

Indices = NDArray[np.intp]

_MOST_SIMPLIFIED = 30_000
_MOST_VOLUME = 400_000_000_000
_FEW_VALUES = 32  # more hardly ever leave a value of another layer without a partner


def members(values: int) -> list[int]:
    found = []
    while values:
        found.append((values & -values).bit_length() - 1)
        values &= values - 1
    return found


def _as_truth(sets: Sequence[int], size: int) -> NDArray[np.bool_]:
    """[set, value]."""
    packed = np.frombuffer(b"".join(each.to_bytes(size // 8 + 1, "little") for each in sets), dtype=np.uint8)
    return np.unpackbits(packed.reshape(len(sets), -1), axis=1, count=size, bitorder="little").view(np.bool_)


class Cases:
    """Raises OutOfBudgetError where there are none, or too many."""

    def __init__(self, domains: Domains, constraints: list[Sum]) -> None:
        self.sizes, self.domains = [each.bit_length() for each in domains], list(domains)
        pairs = list(permutations(range(len(domains)), 2))
        self._partners = {(one, other): [domains[other]] * self.sizes[one] for one, other in pairs}
        """By pair of layers and value of the first: the values of the second that go with it."""
        self._work = 0
        left = self._propagate(self.domains, constraints)
        cases = [] if left is None else list(self._split(self.domains, [*filter(self._is_not_pairwise, left)]))
        self._volumes = np.array([prod(map(int.bit_count, case)) for case in cases], dtype=np.float64)
        self.volume = float(self._volumes.sum())
        """How many settings the cases hold, whether or not their values go together."""
        if not 0 < self.volume <= _MOST_VOLUME:
            raise OutOfBudgetError("the pieces have too many ways to lie, or none")
        self._allowed = [_as_truth(own, size) for own, size in zip(zip(*cases, strict=True), self.sizes, strict=True)]
        """For each layer: [case, value]."""
        self._compatible: Compatible = {pair: _as_truth(self._partners[pair], self.sizes[pair[1]]) for pair in pairs}

    def _propagate(self, domains: list[int], constraints: list[Sum]) -> list[Sum] | None:
        """Narrow the domains, by unit propagation and arc consistency. Returns the constraints that are still open."""
        while True:
            check_time("counting")
            before, pending, constraints = list(domains), list(constraints), []
            for constraint in pending:
                self._work += 1
                bound, amounts, nested = constraint = constraint.within(before)
                if (slack := constraint.slack) < 0:
                    return None
                for layer, own in amounts.items():
                    domains[layer] &= sum(values for amount, values in own.items() if max(own) - amount <= slack)
                if needed := [(part, weight) for part, weight in nested if weight > slack]:
                    others = [(part, weight) for part, weight in nested if weight <= slack]
                    pending += [Sum(bound - sum(weight for _, weight in needed), amounts, others)]
                    pending += [part for part, _ in needed]
                elif nested or len(amounts) > 1:
                    constraints.append(constraint)
            for (one, other), partners in self._partners.items():
                if domains[one].bit_count() <= _FEW_VALUES:
                    domains[other] &= reduce(or_, map(partners.__getitem__, members(domains[one])), 0)
            if not all(domains):
                return None
            if self._work > _MOST_SIMPLIFIED:
                raise OutOfBudgetError("the constraints on three or more pieces make too many cases")
            if domains == before:
                return constraints

    def _is_not_pairwise(self, constraint: Sum) -> bool:
        """Rules out the pairs of values that break it. That is all there is to it if any two shortfalls do."""
        slack, amounts = constraint.slack, constraint.amounts.items()
        short = [(at, max(own) - each, own[each]) for at, own in amounts for each in own if each < max(own)]
        pairwise = not constraint.nested
        for (one, first, values), (other, second, partners) in permutations(short, 2):
            if one != other and first + second > slack:
                for value in members(values):
                    self._partners[one, other][value] &= ~partners
            elif one != other and len(amounts) > 2:
                pairwise = False
        return not pairwise

    def _split(self, domains: Domains, constraints: list[Sum]) -> Iterator[Domains]:
        waiting = [(list(domains), constraints)]
        while waiting:
            domains, constraints = waiting.pop()
            self._work += 1
            if (left := self._propagate(domains, constraints)) is None:
                continue
            free = [layer for layer, values in enumerate(domains) if values.bit_count() > 1]
            if left:
                shortest = min(left, key=lambda each: len(each.amounts) + len(each.nested))
                while not shortest.amounts:
                    shortest = shortest.nested[0][0]
                layer, own = next(iter(shortest.amounts.items()))
                parts = list(own.values())
            elif len(free) > MOST_PARTS:
                layer = min(free, key=lambda layer: domains[layer].bit_count())
                parts = [1 << value for value in members(domains[layer])]
            else:
                yield domains
                continue
            waiting += [([*domains[:layer], part, *domains[layer + 1 :]], left) for part in parts]

    def exclusive(self, sets: dict[int, int]) -> bool:
        """Whether no two layers can both take a value of their set."""
        pairs = combinations(sets.items(), 2)
        return not any(
            self._partners[one, other][value] & partners
            for (one, values), (other, partners) in pairs
            for value in members(values)
        )

    def counts(self) -> list[NDArray[np.float64]]:
        """For each layer, the solutions with each value."""
        counts = [np.zeros(size) for size in self.sizes]
        for case in zip(*self._allowed, strict=True):
            check_time("counting")
            values = [np.flatnonzero(allowed) for allowed in case]
            for own, at, found in zip(counts, values, count_cliques(values, self._compatible), strict=True):
                own[at] += found
        return counts

    def tried(self, count: int, random: np.random.Generator) -> Choices:
        """The solutions among this many uniform draws from the cases (rejection sampling)."""
        cases = random.choice(len(self._volumes), count, p=self._volumes / self.volume)
        choices = np.empty((len(self.sizes), count), dtype=np.int16)
        for values, allowed in zip(choices, self._allowed, strict=True):
            sizes = allowed.sum(axis=1)
            values[:] = allowed.nonzero()[1][(sizes.cumsum() - sizes)[cases] + random.integers(sizes[cases])]
        for one, other in combinations(range(len(choices)), 2):
            choices = choices[:, self._compatible[one, other][choices[one], choices[other]]]
        return choices

    def solutions(self) -> Choices:
        return self._joined(self._allowed)[1]

    def solutions_within(self, allowed: Sequence[NDArray[np.bool_]]) -> tuple[Indices, Choices]:
        """For each layer, `allowed` is by [question, value]. Returns every solution of each, with its question."""
        questions, choices = self._joined(allowed)
        cases = [pack(own.T.copy())[values] for own, values in zip(self._allowed, choices, strict=True)]
        fitting = np.bitwise_and.reduce(cases).any(axis=1)
        return questions[fitting], choices[:, fitting]

    def _joined(self, allowed: Sequence[NDArray[np.bool_]]) -> tuple[Indices, Choices]:
        order = sorted(range(len(allowed)), key=lambda layer: np.count_nonzero(allowed[layer]))
        questions = np.arange(len(allowed[0]))
        choices = np.zeros((len(allowed), len(questions)), dtype=np.int16)
        for done, layer in enumerate(order):
            check_time("counting")
            fitting = allowed[layer][questions]
            for earlier in order[:done]:
                fitting &= self._compatible[earlier, layer][choices[earlier]]
            rows, values = np.divmod(np.flatnonzero(fitting), self.sizes[layer])
            questions, choices = questions[rows], choices[:, rows]
            choices[layer] = values
        return questions, choices
