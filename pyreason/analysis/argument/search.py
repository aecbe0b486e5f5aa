"""Finding an argument: deduction, whole clues and counting where they are enough, and otherwise cases."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyreason.analysis.argument.constraints import Constraint
from pyreason.analysis.argument.counting import counted
from pyreason.analysis.argument.deduction import CONTRADICTION, Branch, Deduction, ProofState, cost_of

_MOST_CASES = 5
_MOST_SPLITS = 10
_MOST_LEMMAS = 4
_DEEPEST = 4
_SHORT = 8


class _Split(NamedTuple):
    """One of these literals is true: by a constraint and what is known, or because they are opposites."""

    literals: tuple[int, ...]
    constraints: tuple[Constraint, ...] = ()
    premises: tuple[Deduction, ...] = ()


def arguments(state: ProofState, goal: int) -> Iterator[Deduction]:
    """Arguments for a literal or CONTRADICTION: one that rules out cell after cell, and one by nested cases.

    Either may be missing, when it takes more than the theory's effort.
    """
    settle(state, goal)
    effort = state.theory.effort
    # A puzzle is solved forwards, fact by fact. Only if that fails is the goal's opposite supposed throughout.
    forwards = ProofState(state.theory, state)
    if found := state.known.get(goal) or (state.theory.subtheories and _prove(forwards, 1, True, goal)):
        yield found
        if not any(each.branches for each in found.tree()):
            return
    for lemmas in (True, False):
        state.theory.effort = effort
        supposed = state.supposing(-goal) if goal else ProofState(state.theory, state)
        if contradiction := _prove(supposed, _DEEPEST, lemmas):
            yield _refuted(Branch(supposed.supposition, contradiction)) if goal else contradiction
            if contradiction.cost < _SHORT:
                return


def settle(state: ProofState, goal: int = CONTRADICTION) -> None:
    """Deduce and count until the goal is reached or nothing more follows."""
    state.propagate()
    while (
        goal not in state.known
        and CONTRADICTION not in state.known
        and (found := state.by_subtheories() or counted(state))
    ):
        for deduction in found:
            state.offer(deduction)
        state.propagate()


def abridge(root: Deduction) -> bool:
    """Turn the longer half of the innermost cases into single steps, in place. False if there are none left."""
    nested = {each: _inside(each) for each in root.tree()[1:] if each.branches}
    innermost = [each for each, inside in nested.items() if not any(one.branches for one in inside[1:])]
    for deduction in sorted(innermost, key=lambda each: -each.cost)[: len(innermost) // 2 + 1]:
        inside = dict.fromkeys(nested[deduction])
        deduction.premises = tuple({one: None for each in inside for one in each.premises if one not in inside})
        deduction.constraints = tuple({one: None for each in inside for one in each.constraints})
        deduction.kind, deduction.branches = "search", ()
    return bool(nested)


def _inside(deduction: Deduction) -> list[Deduction]:
    """The deduction, and those below it that depend on the suppositions that it closes."""
    return deduction.tree(lambda each: (one for one in each.parents() if not one.supposing <= deduction.supposing))


def _refuted(branch: Branch) -> Deduction:
    return Deduction("refuted", -branch.supposition.literal, cost=branch.contradiction.cost + 2, branches=(branch,))


def _cases(split: _Split, branches: Sequence[Branch]) -> Deduction:
    cost = cost_of(split.premises) + sum(branch.contradiction.cost + 1 for branch in branches)
    return Deduction("cases", CONTRADICTION, split.constraints, split.premises, cost, tuple(branches))


def _probe(state: ProofState, literal: int, counting: bool) -> ProofState:
    state.theory.effort -= len(state.known) // 64 + 1
    probe = state.supposing(literal)
    if counting:
        settle(probe)
    else:
        probe.propagate()
    return probe


def _prove(state: ProofState, depth: int, with_lemmas: bool, goal: int = CONTRADICTION) -> Deduction | None:
    while True:
        settle(state, goal)
        if goal in state.known or state.theory.effort < 0:
            return state.known.get(goal)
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
        lemmas = [_refuted(branch) for probe in probes.values() if (branch := probe.failure)]
        if not (lemmas and with_lemmas):
            return _nested(state, splits, probes, depth - 1, with_lemmas) if splits and depth > 1 else None
        # Short ones first: what follows from them may spare the long ones.
        lemmas.sort(key=lambda lemma: len(_inside(lemma)) if goal else lemma.cost)
        for lemma in lemmas[:_MOST_LEMMAS] if goal else (each for each in lemmas if each.cost <= 1.5 * lemmas[0].cost):
            state.offer(lemma)
            if goal:
                settle(state, goal)


def _splits(state: ProofState) -> list[_Split]:
    """Constraints that leave few ways to be met. Those of entries come first among equals."""
    splits, known = [], state.known
    for constraint in state.theory.counts:
        literals, _, bound = constraint.threshold
        ways = tuple(each for each in literals if state.is_open(each))
        if 1 < len(ways) <= _MOST_CASES and min(ways) > 0 and bound - sum(each in known for each in literals) == 1:
            premises = tuple(known.get(each) or known[-each] for each in literals if each not in ways)
            splits.append(_Split(ways, (constraint,), premises))
    splits.sort(key=lambda split: (len(split.literals), not split.constraints[0].lines))
    return splits[:_MOST_SPLITS]


def _closed(splits: Sequence[_Split], probes: dict[int, ProofState]) -> Deduction | None:
    found = []
    for split in splits:
        branches = [branch for literal in split.literals if (branch := probes[literal].failure)]
        if len(branches) == len(split.literals):
            found.append(_cases(split, branches))
    return min(found, key=lambda deduction: deduction.cost, default=None)


def _nested(
    state: ProofState, splits: Sequence[_Split], probes: dict[int, ProofState], depth: int, with_lemmas: bool
) -> Deduction | None:
    """Split where the least is left open, and argue each case in full."""
    cells = len(state.theory.nodes.cells)

    def left(literal: int) -> float:
        """About the length of this case."""
        probe = probes[literal]
        if probe.failure:
            return probe.failure.contradiction.cost
        undecided = cells - sum(abs(each) in state.theory.nodes.cells for each in probe.known)
        return _SHORT * math.exp(12 * undecided / cells)

    split = min(splits, key=lambda each: sum(map(left, each.literals)))
    branches = []
    for literal in split.literals:
        contradiction = _prove(probes[literal], depth, with_lemmas)
        if contradiction is None:
            return None
        branches.append(Branch(probes[literal].supposition, contradiction))
    return _cases(split, branches)
