"""A circuit's literals as thresholds on what each layer's value adds. A set of values is the bits of an integer."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pyreason.engine.circuit import NEVER, TRUE, Circuit
from pyreason.engine.counting.layers import Layout
from pyreason.engine.solving.solver import OutOfBudgetError

Domains = Sequence[int]
"""The values that are left to each layer."""

_DEEPEST = 100


class Sum(NamedTuple):
    """True when the layers' amounts and the weights of the true nested sums reach the bound."""

    bound: int
    amounts: Mapping[int, Mapping[int, int]]
    """By layer and amount: the values that add it. A layer's least amount is 0, and it has another."""
    nested: Sequence[tuple["Sum", int]] = ()

    @property
    def slack(self) -> int:
        """How far it may fall short of its most, and still be true."""
        return sum(map(max, self.amounts.values())) + sum(weight for _, weight in self.nested) - self.bound

    def negated(self) -> "Sum":
        amounts = {layer: {max(own) - each: own[each] for each in own} for layer, own in self.amounts.items()}
        return Sum(self.slack + 1, amounts, [(part.negated(), weight) for part, weight in self.nested])

    def within(self, domains: Domains) -> "Sum":
        amounts = {
            layer: {amount: left for amount, values in own.items() if (left := values & domains[layer])}
            for layer, own in self.amounts.items()
        }
        return _sum(self.bound, amounts, [(part.within(domains), weight) for part, weight in self.nested], domains)


def _sum(bound: int, amounts: dict[int, dict[int, int]], terms: Iterable[tuple[Sum, int]], domains: Domains) -> Sum:
    """Simplified: a constant has no amounts, and a sum over one layer has the amounts 0 and 1."""
    nested = []
    for part, weight in terms:
        if part.nested or len(part.amounts) > 1:
            nested.append((part, weight))
        elif part.amounts:
            ((layer, own),) = part.amounts.items()
            before = amounts.get(layer, {0: domains[layer]}).items()
            amounts[layer] = _merged((old + weight * new, values & own[new]) for old, values in before for new in own)
        elif part.bound <= 0:
            bound -= weight
    bound -= sum(map(min, amounts.values()))
    if bound <= 0:
        return Sum(0, {})
    capped = {at: _merged((min(each - min(own), bound), own[each]) for each in own) for at, own in amounts.items()}
    found = Sum(bound, {layer: own for layer, own in capped.items() if len(own) > 1}, nested)
    if found.slack < 0:
        return Sum(1, {})
    if len(found.amounts) + len(nested) > 1:
        return found
    if nested:
        return nested[0][0]
    return Sum(1, {at: _merged((each // bound, own[each]) for each in own) for at, own in found.amounts.items()})


def _merged(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    merged: dict[int, int] = defaultdict(int)
    for amount, values in pairs:
        if values:
            merged[amount] |= values
    return merged


class Sums:
    """Of a circuit's literals. Raises OutOfBudgetError for one that hangs on a variable that is not given."""

    def __init__(self, circuit: Circuit, layout: Layout, fixed: Iterable[int]) -> None:
        self._circuit = circuit
        self.domains = [(1 << layer.values) - 1 for layer in layout.layers]
        self._known = {literal: Sum(0, {}) for literal in (TRUE, *fixed)}
        for variable, (layer, value) in layout.places().items():
            self._known[variable] = Sum(1, {layer: {0: self.domains[layer] ^ 1 << value, 1: 1 << value}})

    def of(self, literal: int, depth: int = 0) -> Sum:
        known = self._known
        if literal not in known and -literal not in known:
            if abs(literal) in self._circuit.variables or depth > _DEEPEST:
                raise OutOfBudgetError("some constraint hangs on another choice, or on a long chain of rules")
            bound, inputs, weights = self._circuit.gates.get(abs(literal), NEVER)
            terms = zip([self.of(each, depth + 1) for each in inputs], weights or (1,) * len(inputs), strict=True)
            known[abs(literal)] = _sum(bound, {}, terms, self.domains)
        if literal not in known:
            known[literal] = known[-literal].negated()
        return known[literal]
