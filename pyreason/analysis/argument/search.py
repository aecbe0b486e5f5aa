"""Finding an argument: deduction, whole clues and counting where they are enough, and otherwise cases."""

import math
from dataclasses import replace

from pyreason.analysis.argument.constraints import Constraint
from pyreason.analysis.argument.counting import counted
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, ProofState, Theory
from pyreason.analysis.argument.subtheories import Subtheories

_MOST_CASES = 5
_MOST_SPLITS = 10
_DEEPEST = 4
_UNFINISHED = 1000  # more than the cost of any case that has already failed
Splits = dict[tuple[int, ...], tuple[Constraint, ...]]
"""Literals of which one is true, with the constraint that says so. Two opposites need none."""


class Search:
    """For a `goal`, which is a literal or CONTRADICTION. There are `subtheories` where the rules have no words."""

    def __init__(self, theory: Theory, subtheories: Subtheories | None, goal: int) -> None:
        self._theory = theory
        self._subtheories = subtheories
        self._goal = goal
        self._state = ProofState(theory, one_entry=bool(subtheories))
        self._state.propagate(subtheories.singly(self._state) if subtheories else ())
        self.direct = self._settle(self._state, goal)
        """The shortest argument that takes one clue at a time and needs no cases, if there is one."""

    def argument(self, is_puzzle: bool) -> Deduction | None:
        """A puzzle takes two clues at a time where one gives nothing. Failing that, the goal's opposite is refuted."""
        state = self._state
        goal = self._goal
        effort = self._theory.effort
        found = self.direct
        while not found and is_puzzle and self._subtheories and (deduction := self._subtheories.in_pairs(state)):
            state.propagate([deduction])
            found = self._settle(state, goal)
        if found:
            return found
        for refute in (self._by_cases, self._forwards):
            self._theory.effort = effort
            if found := refute(state.supposing(-goal)):
                return _refuted(state, -goal, found) if goal else found
        return None

    def _settle(self, state: ProofState, goal: int = CONTRADICTION) -> Deduction | None:
        """Deduce and count until the goal is reached or nothing more follows."""
        while state.known.keys().isdisjoint([goal, CONTRADICTION]) and self._theory.effort > 0:
            by_clingo = self._subtheories.singly(state) if self._subtheories else []
            if not (found := by_clingo or counted(state)):
                break
            state.propagate(found)
        return state.known.get(goal)

    def _forwards(self, state: ProofState) -> Deduction | None:
        """Refute one supposition after another, the short ones first: what follows from them may spare the others."""
        while not (found := self._settle(state)):
            probes = self._probes(state, _splits(state))
            lemmas = [_refuted(state, each, end) for each in probes if (end := probes[each].contradiction)]
            if not lemmas:
                break
            lemmas.sort(key=lambda lemma: lemma.cost)
            for lemma in (each for each in lemmas if each.cost <= 1.5 * lemmas[0].cost):
                state.propagate([lemma])
        return found

    def _by_cases(self, state: ProofState, depth: int = _DEEPEST) -> Deduction | None:
        """Split where the least is left open, and argue each case in full."""
        if self._settle(state) or not depth:
            return state.contradiction
        splits = _splits(state)
        probes = self._probes(state, splits)
        splits |= {(cell, -cell): () for cell in probes if cell > 0}
        if not splits or self._theory.effort <= 0:
            return None
        ways = min(splits, key=lambda ways: sum(_length_left(probes[each]) for each in ways))
        cases = []
        for each in ways:
            if not (case := self._by_cases(probes[each], depth - 1)):
                return None
            cases.append(case)
        read = (sign * each for own in splits[ways] for each in own.threshold.literals for sign in (1, -1))
        cost = sum(case.cost + 1 for case in cases)
        found = state.deduce("cases", CONTRADICTION, splits[ways], filter(None, map(state.known.get, read)), cost)
        return replace(found, cases=tuple(cases))

    def _probes(self, state: ProofState, splits: Splits) -> dict[int, ProofState]:
        """What follows from each open literal: in full for those of the splits, and otherwise without counting."""
        theory = self._theory
        probes = {}
        ways = dict.fromkeys(each for own in splits for each in own)
        for literal in filter(state.is_open, {**ways, **theory.nodes.facts}):
            if theory.effort > 0 and (literal in theory.weakened or -literal in theory.weakened):
                theory.effort -= len(state.known) // 64 + 1
                probes[literal] = state.supposing(literal)
                if literal in ways:
                    self._settle(probes[literal])
        return probes


def _refuted(state: ProofState, literal: int, contradiction: Deduction) -> Deduction:
    return Deduction("refuted", -literal, (), (), contradiction.cost + 2, state.scope, (contradiction,))


def _splits(state: ProofState) -> Splits:
    """Constraints that leave few ways to be met. Those of entries come first among equals."""
    splits = []
    for constraint in state.theory.counts:
        literals, _, bound = constraint.threshold
        ways = tuple(filter(state.is_open, literals))
        if 1 < len(ways) <= _MOST_CASES and min(ways) > 0 and bound - len(state.known.keys() & literals) == 1:
            splits.append((ways, (constraint,)))
    return dict(sorted(splits, key=lambda split: (len(split[0]), not split[1][0].lines))[:_MOST_SPLITS])


def _length_left(state: ProofState) -> float:
    """A guess at the length of a case, by how much it leaves open."""
    if state.contradiction:
        return state.contradiction.cost + 1
    facts = state.theory.nodes.facts
    return _UNFINISHED * math.exp(12 * (1 - 2 * len(facts.keys() & state.known) / len(facts)))
