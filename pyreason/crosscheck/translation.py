"""Translates a ground program to a CNF whose solutions are its answer sets, for games with no CNF of their own.

It is Clark's completion, with disjunctions shifted into the body (Ben-Eliyahu and Dechter 1994), and each positive loop
unrolled into the steps of its least fixpoint. It reads aspif itself, so that it shares no code with the counters.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from pyreason.crosscheck.cnf import CellName, Formula, negated
from pyreason.errors import LogError
from pyreason.limits import check_size

_MOST_CLAUSES = 3_000_000
_EXTERNAL, _EDGE = "5", "8"
_FREE, _TRUE = 0, 1
Terms = Sequence[tuple[int, int]]
"""(literal, weight)."""


class UntranslatableError(LogError):
    def __init__(self, what: str) -> None:
        super().__init__(f"the rules cannot be translated for the SAT solver: they have {what}")


class _Rule(NamedTuple):
    choice: bool
    heads: Sequence[int]
    bound: int
    """The body holds when the weights of its true literals reach this."""
    body: Terms


def translate(aspif: str, cells: Mapping[CellName, int]) -> Formula:
    """`cells` has the program's literal for each cell."""
    return _Translation(_rules(aspif), cells)


def _rules(aspif: str) -> list[_Rule]:
    rules, externals = [], {}
    for kind, *rest in (line.split() for line in aspif.splitlines() if line[:2] in ("1 ", "5 ", "8 ")):
        numbers = list(map(int, rest))
        if kind == _EDGE:
            raise UntranslatableError("#edge")
        if kind == _EXTERNAL:
            externals[numbers[0]] = numbers[1]
            continue
        end = 2 + numbers[1]
        heads, (weighted, bound, *body) = list(dict.fromkeys(numbers[2:end])), numbers[end:]
        terms = list(zip(body[1::2], body[2::2], strict=True)) if weighted else [(literal, 1) for literal in body]
        rules.append(_Rule(bool(numbers[0]), heads, bound, terms))
    assumed = [_Rule(value == _FREE, [atom], 0, []) for atom, value in externals.items() if value in (_FREE, _TRUE)]
    # Whether such an atom is still external depends on how clingo simplifies its rules.
    if {rule.heads[0] for rule in assumed} & {head for rule in rules for head in rule.heads}:
        raise UntranslatableError("an #external, free or true, that a rule also derives")
    return rules + assumed


def _loops(rules: Sequence[_Rule]) -> dict[int, int]:
    """For each head: the number of its strongly connected component of positive dependencies."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = [(head, atom) for rule in rules for atom, _ in rule.body if atom > 0 for head in rule.heads]
    heads = {head for rule in rules for head in rule.heads}
    size = 1 + max([0, *heads, *(atom for _, atom in edges)])
    ends = [head for head, _ in edges], [atom for _, atom in edges]
    labels = connected_components(coo_array(([True] * len(edges), ends), (size, size)), connection="strong")[1]
    return {head: int(labels[head]) for head in heads}


class _Translation(Formula):
    """Every helper variable is defined both ways, so that it may be negated."""

    def __init__(self, rules: Sequence[_Rule], cells: Mapping[CellName, int]) -> None:
        super().__init__(cells, independent=False)
        self.begin("the ground program")
        [self._true] = self.fresh(1)
        self.any_of([self._true])
        loops = _loops(rules)
        facts = {rule.heads[0] for rule in rules if len(rule.heads) == 1 and not rule.choice and rule.bound <= 0}
        derived = sorted(loops.keys() - facts)
        self._atoms = dict.fromkeys(facts, self._true) | dict(zip(derived, self.fresh(len(derived)), strict=True))
        self._gates: dict[tuple[int, ...], int] = {}
        deriving: defaultdict[int, list[_Rule]] = defaultdict(list)
        for rule in rules:
            if not rule.choice:
                body = self._at_least(rule.bound, [(self.literal(each), weight) for each, weight in rule.body])
                self._require([-body, *map(self.literal, rule.heads)])
            for head in rule.heads:
                deriving[head].append(rule)
        for _, loop in groupby(sorted(derived, key=loops.__getitem__), loops.__getitem__):
            self._require_foundation({atom: deriving[atom] for atom in loop})
        for variable, literal in enumerate(map(self.literal, cells.values()), 1):
            self.add([[-variable, literal], [variable, -literal]])

    def literal(self, literal: int) -> int:
        variable = self._atoms.get(abs(literal), -self._true)
        return variable if literal > 0 else -variable

    def _require_foundation(self, loop: Mapping[int, Sequence[_Rule]]) -> None:
        """Each atom that holds is derived, in no more steps than its component has atoms. Most are alone in theirs."""
        founded = dict.fromkeys(loop, -self._true)
        for _ in range(len(loop) - 1):
            founded = {
                atom: self._all([self._atoms[atom], self._any(self._derives(rule, atom, founded) for rule in rules)])
                for atom, rules in loop.items()
            }
        for atom, rules in loop.items():
            self._require([-self._atoms[atom], *(self._derives(rule, atom, founded) for rule in rules)])

    def _derives(self, rule: _Rule, head: int, founded: Mapping[int, int]) -> int:
        """No other head holds, and the body does, with only those atoms of the loop that are derived so far."""
        others = [] if rule.choice else [other for other in rule.heads if other != head]
        if any(other in founded for other in others):
            raise UntranslatableError("a disjunction whose heads depend on each other, or recursion through a sum")
        terms = [(founded.get(each) or self.literal(each), weight) for each, weight in rule.body]
        return self._all([self._at_least(rule.bound, terms), *(-self.literal(other) for other in others)])

    def _at_least(self, bound: int, terms: Terms) -> int:
        """A literal for the sum, by a decision diagram (Eén and Sörensson 2006). No weight is negative in aspif."""
        bound -= sum(weight for literal, weight in terms if literal == self._true)
        terms = [(literal, weight) for literal, weight in terms if weight and abs(literal) != self._true]
        left = sum(weight for _, weight in terms)
        if not 0 < bound < left:
            return self._true if bound <= 0 else self._all(each for each, _ in terms) if bound == left else -self._true
        if all(weight >= bound for _, weight in terms):
            return self._any(literal for literal, _ in terms)
        needs, size = [{bound}], 0
        for _, weight in terms[:-1]:
            left -= weight
            needs.append({rest for need in needs[-1] for rest in (need, need - weight) if 0 < rest <= left})
            check_size(size := size + 6 * len(needs[-1]), _MOST_CLAUSES, "clauses in a translated program")
        met: dict[int, int] = {}
        for (literal, weight), layer in zip(reversed(terms), reversed(needs), strict=True):
            with_it = {need: self._true if need <= weight else met.get(need - weight, -self._true) for need in layer}
            met = {need: self._any([met.get(need, -self._true), self._all([literal, with_it[need]])]) for need in layer}
        return met[bound]

    def _any(self, literals: Iterable[int]) -> int:
        return -self._all(negated(literals))

    def _all(self, literals: Iterable[int]) -> int:
        inputs = tuple(sorted(set(literals) - {self._true}))
        if -self._true in inputs:
            return -self._true
        if len(inputs) < 2:
            return inputs[0] if inputs else self._true
        if inputs not in self._gates:
            [gate] = self.fresh(1)
            self._gates[inputs] = gate
            self._require([gate, *negated(inputs)])
            for literal in inputs:
                self._require([-gate, literal])
        return self._gates[inputs]

    def _require(self, clause: list[int]) -> None:
        if self._true not in clause:
            self.any_of(clause)
            check_size(len(self.groups[-1].clauses), _MOST_CLAUSES, "clauses in a translated program")
