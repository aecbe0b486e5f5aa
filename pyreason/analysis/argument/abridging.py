"""Shortening an argument that is too long to listen to."""

from collections.abc import Iterator, Sequence

from pyreason.analysis.argument.deduction import Deduction


def tree_of(root: Deduction) -> list[Deduction]:
    """A deduction, and all that it rests on."""
    found, queue = {root}, [root]
    for deduction in queue:
        for parent in (*deduction.premises, *(each for branch in deduction.branches for each in branch)):
            if parent not in found:
                found.add(parent)
                queue.append(parent)
    return queue


def abridge(root: Deduction) -> Iterator[None]:
    """Turn the longer half of the innermost cases into single steps, in place, once for each turn of the loop."""
    while nested := [each for each in tree_of(root)[1:] if each.branches]:
        innermost = [each for each in nested if not any(one.branches for one in _inside(each)[1:])]
        for deduction in sorted(innermost, key=lambda each: -each.cost)[: len(innermost) // 2 + 1]:
            _merge(deduction, _inside(deduction))
        yield


def condense(root: Deduction, stretches: int) -> None:
    """Turn a long run of plain deductions into about so many steps, in place, and keep the last one as it is."""
    longest = max(2, len(tree_of(root)) // stretches)
    milestones = set(root.premises) if len(root.premises) <= stretches else set()
    leading: dict[Deduction, dict[Deduction, None]] = {}
    for deduction in sorted(tree_of(root)[1:], key=lambda each: len(tree_of(each))):
        earlier = (each for premise in deduction.premises for each in leading[premise])
        leading[deduction] = dict.fromkeys((deduction, *earlier))
        if len(leading[deduction]) >= longest or deduction in milestones:
            if len(leading[deduction]) > 1:
                _merge(deduction, list(leading[deduction]))
            leading[deduction] = {}
    if not milestones:
        _merge(root, [root, *{each: None for premise in root.premises for each in leading[premise]}])


def _merge(deduction: Deduction, inside: Sequence[Deduction]) -> None:
    merged = set(inside)
    outside = (premise for each in inside for premise in each.premises if premise not in merged)
    deduction.premises = tuple(dict.fromkeys(outside))
    deduction.constraints = tuple(dict.fromkeys(one for each in inside for one in each.constraints))
    deduction.kind, deduction.branches = "search", ()


def _inside(root: Deduction) -> list[Deduction]:
    """It, and what hangs on the suppositions that it closes."""
    tree, hanging = tree_of(root), {root, *(branch.supposition for branch in root.branches)}

    def hangs(deduction: Deduction) -> bool:
        return not hanging.isdisjoint((*deduction.premises, *(branch.contradiction for branch in deduction.branches)))

    while more := [each for each in tree if each not in hanging and hangs(each)]:
        hanging.update(more)
    return [each for each in tree if each in hanging]
