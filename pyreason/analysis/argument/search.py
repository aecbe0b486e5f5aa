"""Finding an argument: straight deduction and counting where they are enough, suppositions and cases where not."""

from collections.abc import Sequence
from typing import NamedTuple

from pyreason.analysis.argument.constraints import Constraint
from pyreason.analysis.argument.counting import counted
from pyreason.analysis.argument.deduction import CONTRADICTION, Branch, Deduction, State, cost_of
from pyreason.limits import check_time

_MOST_CASES = 4
_MOST_SPLITS = 10
_DEEPEST = 3


class _Split(NamedTuple):
    """One of these literals is true: by a constraint and what is known, or because they are opposites."""

    literals: tuple[int, ...]
    constraints: tuple[Constraint, ...] = ()
    premises: tuple[Deduction, ...] = ()


class _Probe(NamedTuple):
    state: State
    supposition: Deduction

    @property
    def branch(self) -> Branch | None:
        contradiction = self.state.known.get(CONTRADICTION)
        return contradiction and Branch(self.supposition, contradiction)


def argue(state: State, goal: int) -> Deduction | None:
    """An argument for a literal or for CONTRADICTION; None if there is none within the theory's effort."""
    settle(state, goal)
    if goal == CONTRADICTION:
        return _refute(state, _DEEPEST)
    if direct := state.known.get(goal):
        return direct
    supposed, supposition = state.supposing(-goal)
    contradiction = _refute(supposed, _DEEPEST)
    return contradiction and _refuted(Branch(supposition, contradiction))


def settle(state: State, goal: int = CONTRADICTION) -> None:
    """Deduce and count until the goal is reached or nothing more follows."""
    state.propagate()
    while goal not in state.known and CONTRADICTION not in state.known and (found := counted(state)):
        check_time("explaining")
        for deduction in found:
            state.offer(deduction)
        state.propagate()


def _refuted(branch: Branch) -> Deduction:
    return Deduction("refuted", -branch.supposition.literal, cost=branch.contradiction.cost + 2, branches=(branch,))


def _cases(split: _Split, branches: Sequence[Branch]) -> Deduction:
    cost = cost_of(split.premises) + sum(branch.contradiction.cost + 1 for branch in branches)
    return Deduction("cases", CONTRADICTION, split.constraints, split.premises, cost, tuple(branches))


def _probe(state: State, literal: int, counting: bool) -> _Probe:
    check_time("explaining")
    state.theory.effort -= len(state.known) // 64 + 1
    probe = _Probe(*state.supposing(literal))
    if counting:
        settle(probe.state)
    else:
        probe.state.propagate()
    return probe


def _refute(state: State, depth: int) -> Deduction | None:
    while True:
        settle(state)
        if CONTRADICTION in state.known or state.theory.effort < 0:
            return state.known.get(CONTRADICTION)
        splits = _splits(state)
        literals = dict.fromkeys(literal for split in splits for literal in split.literals)
        probes = {literal: _probe(state, literal, counting=True) for literal in literals}
        if closed := _closed(splits, probes):
            return closed
        cells = [cell for cell in state.theory.nodes.cells if cell in state.theory.weakened and state.is_open(cell)]
        for literal in (sign * cell for cell in cells for sign in (1, -1)):
            if literal not in probes and state.theory.effort > 0:
                probes[literal] = _probe(state, literal, counting=False)
        splits += [_Split((cell, -cell)) for cell in cells if cell in probes and -cell in probes]
        if closed := _closed(splits, probes):
            return closed
        lemmas = [_refuted(branch) for probe in probes.values() if (branch := probe.branch)]
        if not lemmas:
            return _nested(state, splits, probes, depth - 1) if splits and depth > 1 else None
        # Short ones first: what follows from them may spare the long ones.
        shortest = min(lemma.cost for lemma in lemmas)
        for lemma in lemmas:
            if lemma.cost <= 1.5 * shortest:
                state.offer(lemma)


def _splits(state: State) -> list[_Split]:
    """Constraints that leave few ways to be met. Those of entries come first among equals."""
    splits, known = [], state.known
    for constraint in state.theory.counts:
        literals, _, bound = constraint.threshold
        ways = tuple(each for each in literals if state.is_open(each))
        if bound == 1 and 1 < len(ways) <= _MOST_CASES and not any(each in known for each in literals):
            splits.append(_Split(ways, (constraint,), tuple(known[-each] for each in literals if -each in known)))
    splits.sort(key=lambda split: (len(split.literals), not split.constraints[0].lines))
    return splits[:_MOST_SPLITS]


def _closed(splits: Sequence[_Split], probes: dict[int, _Probe]) -> Deduction | None:
    found = []
    for split in splits:
        branches = [branch for literal in split.literals if (branch := probes[literal].branch)]
        if len(branches) == len(split.literals):
            found.append(_cases(split, branches))
    return min(found, key=lambda deduction: deduction.cost, default=None)


def _nested(state: State, splits: Sequence[_Split], probes: dict[int, _Probe], depth: int) -> Deduction | None:
    """Split where the least is left open, and argue each case in full."""
    most = max(len(probe.state.known) for probe in probes.values())
    split = min(
        splits, key=lambda each: sum(1.1 ** min(500, most - len(probes[one].state.known)) for one in each.literals)
    )
    branches = []
    for literal in split.literals:
        contradiction = _refute(probes[literal].state, depth)
        if contradiction is None:
            return None
        branches.append(Branch(probes[literal].supposition, contradiction))
    return _cases(split, branches)
