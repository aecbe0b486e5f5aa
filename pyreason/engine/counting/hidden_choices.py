"""Choices that are no atoms of a world: those that its atoms force, and those that stay free of each other.

Rules often choose something else than `holds/2`, such as a word, and derive its letters. Unit propagation gets the word
back, in all the worlds at once. A column is a Python integer here, since gates are visited one at a time and numpy's
cost for each call would be most of the work.
"""

from collections import defaultdict
from collections.abc import Sequence, Set

from pyreason.engine.circuit import NEVER, TRUE, Circuit
from pyreason.engine.worlds import Bits, as_int, at_least


def forced_columns(circuit: Circuit, literals: Sequence[int], columns: Bits, everything: Bits) -> dict[int, int]:
    """Given the columns of `literals`: those of the variables that then have only one value in each world."""
    whole = as_int(everything)
    known: defaultdict[int, int] = defaultdict(int, dict.fromkeys((TRUE, *circuit.required), whole))
    for literal, column in zip(literals, map(as_int, columns), strict=True):
        known[literal] |= column
        known[-literal] |= whole & ~column
    gates = []
    for atom in sorted(circuit.below([*literals, *circuit.required]) - circuit.variables - {TRUE}):
        bound, inputs, weights = circuit.gates.get(atom, NEVER)
        weights = weights or (1,) * len(inputs)
        gates += [(atom, bound, inputs, weights), (-atom, sum(weights) - bound + 1, [-i for i in inputs], weights)]
    before = None
    while known != before and any(known[each] | known[-each] != whole for each in circuit.variables):
        before = known.copy()
        for gate in gates:
            _propagate(known, whole, *gate)
        gates.reverse()
    return {each: known[each] for each in sorted(circuit.variables) if known[each] | known[-each] == whole}


def _propagate(
    known: dict[int, int], whole: int, gate: int, bound: int, inputs: Sequence[int], weights: Sequence[int]
) -> None:
    """`known` has, for each literal, the worlds in which it is known to be true."""
    known[gate] |= at_least(bound, weights, whole, [known[each] for each in inputs])
    if not known[gate]:
        return
    lost = [known[-each] for each in inputs]
    spare = sum(weights) - bound
    needed = {weight: known[gate] & at_least(spare - weight + 1, weights, whole, lost) for weight in set(weights)}
    for each, weight, false in zip(inputs, weights, lost, strict=True):
        known[each] |= needed[weight] & ~false


def independent_groups(circuit: Circuit, literals: Sequence[int], variables: Set[int]) -> list[set[int]]:
    """These variables and the gates above them, as far as `literals` need any, in groups that share no atom."""
    group_of = {variable: {variable} for variable in sorted(variables & circuit.below(literals))}
    for atom in circuit.inputs_first(literals):
        if inputs := group_of.keys() & map(abs, circuit.gates.get(atom, NEVER)[1]):
            own = group_of[atom] = max(map(group_of.__getitem__, inputs), key=len)
            own.add(atom)
            for each in inputs:
                if (other := group_of[each]) is not own:
                    own |= other
                    group_of.update(dict.fromkeys(other, own))
    return list({id(group): group for group in group_of.values()}.values())
