"""Translates a ground program to a CNF whose solutions are its answer sets, for games with no CNF of their own.

It is Clark's completion, with disjunctions shifted into the body (Ben-Eliyahu and Dechter 1994), and each positive loop
unrolled into the steps of its least fixpoint. It reads aspif itself, so that it shares no code with the counters.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pyreason.crosscheck.cnf import CellName, Formula, negated
from pyreason.errors import LogError
from pyreason.limits import check_size

_MOST_CLAUSES = 3_000_000
_EXTERNAL = 5
_EDGE = 8
_FREE = 0
_TRUE = 1


class UntranslatableError(LogError):
    def __init__(self, what: str) -> None:
        super().__init__(f"the rules cannot be translated for the SAT solver: they have {what}")


class _Rule(NamedTuple):
    choice: bool
    heads: Sequence[int]
    bound: int
    """The body holds when the weights of its true literals reach this."""
    body: list[tuple[int, int]]
    """(literal, weight)."""


Loop = dict[int, list[_Rule]]
"""The atoms of a strongly connected component, each with the rules that derive it."""


def _rules(aspif: str) -> list[_Rule]:
    rules = []
    externals = {}
    for line in re.findall(r"(?m)^[158] .*", aspif):
        kind, *numbers = map(int, line.split())
        if kind == _EDGE:
            raise UntranslatableError("#edge")
        if kind == _EXTERNAL:
            externals[numbers[0]] = numbers[1]
            continue
        end = 2 + numbers[1]
        heads = list(dict.fromkeys(numbers[2:end]))
        weighted, bound, *body = numbers[end:]
        terms = list(zip(body[1::2], body[2::2], strict=True)) if weighted else [(literal, 1) for literal in body]
        rules.append(_Rule(bool(numbers[0]), heads, bound, terms))
    assumed = [_Rule(value == _FREE, [atom], 0, []) for atom, value in externals.items() if value in (_FREE, _TRUE)]
    # Whether such an atom is still external depends on how clingo simplifies its rules.
    if _heads(assumed) & _heads(rules):
        raise UntranslatableError("an #external, free or true, that a rule also derives")
    return rules + assumed


def _heads(rules: list[_Rule]) -> set[int]:
    return {head for rule in rules for head in rule.heads}


def _components(rules: list[_Rule]) -> Sequence[int]:
    """For each atom: the number of its strongly connected component of positive dependencies."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    heads = _heads(rules)
    edges = [(head, atom) for rule in rules for atom, _ in rule.body if atom in heads for head in rule.heads]
    starts, ends = zip(*edges, *((head, head) for head in [0, *heads]), strict=True)
    return list(connected_components(coo_array(([1] * len(ends), (starts, ends))), connection="strong")[1])


class Translation(Formula):
    """Every helper variable is defined both ways, so that it may be negated."""

    independent = False

    def __init__(self, aspif: str, cells: Mapping[CellName, int]) -> None:
        """`cells` has the program's literal for each cell."""
        super().__init__(cells)
        self.begin("the ground program")
        self._true = -self.false()
        rules = _rules(aspif)
        facts = {rule.heads[0] for rule in rules if len(rule.heads) == 1 and not rule.choice and rule.bound <= 0}
        self._atoms = {head: self._true if head in facts else self.fresh() for head in _heads(rules)}
        self._gates: dict[frozenset[int], int] = {}
        loop_of = _components(rules)
        loops = defaultdict[int, Loop](dict)
        for rule in rules:
            if not rule.choice:
                self._require([-self._body(rule, {}), *map(self.literal, rule.heads)])
            for head in set(rule.heads) - facts:
                loops[loop_of[head]].setdefault(head, []).append(rule)
        for loop in loops.values():
            self._require_foundation(loop)
        for variable, literal in enumerate(map(self.literal, cells.values()), 1):
            self.add([[-variable, literal], [variable, -literal]])

    def literal(self, literal: int) -> int:
        variable = self._atoms.get(abs(literal), -self._true)
        return variable if literal > 0 else -variable

    def _require_foundation(self, loop: Loop) -> None:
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
        return self._all([self._body(rule, founded), *negated(map(self.literal, others))])

    def _body(self, rule: _Rule, founded: Mapping[int, int]) -> int:
        """A literal for the sum, by a sequential weight counter. No weight is negative in aspif."""
        terms = [(founded.get(each) or self.literal(each), weight) for each, weight in rule.body if weight]
        bound = rule.bound
        left = sum(weight for _, weight in terms)
        if left == bound:
            return self._all(literal for literal, _ in terms)
        # For each total that may yet reach the bound: whether some of the true literals so far make it up.
        totals = {0: self._true}
        for literal, weight in terms:
            left -= weight
            before = totals
            totals = {total: made for total, made in before.items() if total + left >= bound}
            for total, made in before.items():
                higher = min(total + weight, bound)
                totals[higher] = self._any([totals.get(higher, -self._true), self._all([made, literal])])
        return self._any(made for total, made in totals.items() if total >= bound)

    def _any(self, literals: Iterable[int]) -> int:
        return -self._all(negated(literals))

    def _all(self, literals: Iterable[int]) -> int:
        inputs = frozenset(literals) - {self._true}
        if -self._true in inputs:
            return -self._true
        if len(inputs) < 2:
            return min(inputs, default=self._true)
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.fresh()
            self._require([gate, *negated(inputs)])
            self.add([[-gate, literal] for literal in inputs])
        return self._gates[inputs]

    def _require(self, clause: list[int]) -> None:
        if self._true not in clause:
            self.add([list(dict.fromkeys(clause))])
            check_size(len(self.clauses), _MOST_CLAUSES, "clauses in a translated program")
