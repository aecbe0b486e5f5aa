"""The likeliest few sets of chosen atoms that would make a literal true. They only guide a sampler."""

from collections.abc import Iterable, Mapping
from math import prod

from pyreason.engine.circuit import NEVER, TRUE, Circuit
from pyreason.engine.layers import Layout
from pyreason.engine.sampling.stages import Stages

Cause = frozenset[int]
"""Variables, all true. What must be false is left out: nearly every variable is."""

_KEPT = 6
_ALWAYS: list[Cause] = [frozenset()]


def _rivals(layout: Layout) -> dict[int, set[int]]:
    """For each variable, those that cannot be true beside it."""
    groups = [layer.variables for layer in layout.layers]
    groups += [row.literals for row in layout.rows if row.high == 1 and min(row.literals) > 0]
    rivals: dict[int, set[int]] = {}
    for group in groups:
        for variable in group:
            rivals.setdefault(variable, set()).update(each for each in group if each != variable)
    return rivals


class Causes:
    """A beam search through the circuit, which takes the variables to be independent, with these `chances`."""

    def __init__(self, circuit: Circuit, stages: Stages, chances: Mapping[int, float]) -> None:
        self._circuit, self._conditions, self._chances = circuit, stages.conditions, chances
        self._rivals = _rivals(stages.layout)
        self._known: dict[int, list[Cause]] = {}
        for literal in (TRUE, *stages.fixed):
            self._known[literal], self._known[-literal] = _ALWAYS, []

    def chance(self, cause: Cause) -> float:
        return prod(map(self._chances.__getitem__, cause))

    def fit(self, first: Cause, second: Cause) -> bool:
        return all(self._rivals[variable].isdisjoint(second) for variable in first)

    def of(self, literal: int) -> list[Cause]:
        """Likeliest first. No cause holds another."""
        found = self._known.get(literal)
        if found is None:
            found = self._known[literal] = self._search(literal)
        return found

    def _search(self, literal: int) -> list[Cause]:
        circuit = self._circuit
        if abs(literal) in circuit.variables:
            if literal < 0:
                return _ALWAYS
            return self._all([[frozenset({literal})], self.of(self._conditions.get(literal, TRUE))])
        bound, inputs, weights = circuit.gates.get(abs(literal), NEVER)
        total = sum(weights) if weights else len(inputs)
        if literal < 0:
            bound, inputs = total - bound + 1, tuple(-each for each in inputs)
        if bound <= 0 or bound > total:
            return _ALWAYS if bound <= 0 else []
        return self._all(map(self.of, inputs)) if bound == total else self._any(map(self.of, inputs))

    def _all(self, parts: Iterable[list[Cause]]) -> list[Cause]:
        found = _ALWAYS
        for part in parts:
            if found is _ALWAYS:
                found = part
            elif part is not _ALWAYS:
                found = self._best([one | other for one in found for other in part if self.fit(one, other)])
            if not found:
                break
        return found

    def _any(self, parts: Iterable[list[Cause]]) -> list[Cause]:
        found = []
        for part in parts:
            if part is _ALWAYS:
                return part
            found += part
        return self._best(found)

    def _best(self, causes: list[Cause]) -> list[Cause]:
        if len(causes) < 2:
            return causes
        kept: list[Cause] = []
        for cause in sorted(causes, key=self.chance, reverse=True):
            if not any(other <= cause for other in kept):
                kept.append(cause)
                if len(kept) == _KEPT:
                    break
        return kept
