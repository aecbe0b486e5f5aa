"""The choices that a world's atoms leave no freedom in, found by unit propagation in all the worlds at once.

Rules often choose something else than `holds/2`, such as a word, and derive its letters. Here a column is a Python
integer, since gates are visited one at a time and numpy's cost for each call would be most of the work.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pyreason.engine.circuit import NEVER, TRUE, Circuit
from pyreason.engine.worlds import Bits
from pyreason.limits import check_time


def forced_columns(circuit: Circuit, literals: Sequence[int], columns: Bits, everything: Bits) -> dict[int, Bits]:
    """Given the columns of `literals`: those of the variables that then have only one value in each world."""
    whole = _number(everything)
    known: defaultdict[int, int] = defaultdict(int, dict.fromkeys((TRUE, *circuit.required), whole))
    for literal, column in zip(literals, map(_number, columns), strict=True):
        known[literal] |= column
        known[-literal] |= whole & ~column
    gates = []
    for atom in sorted(circuit.below([*literals, *circuit.required]) - circuit.variables - {TRUE}):
        bound, inputs, weights = circuit.gates.get(atom, NEVER)
        weights = weights or (1,) * len(inputs)
        gates += [(atom, bound, inputs, weights), (-atom, sum(weights) - bound + 1, [-i for i in inputs], weights)]
    before = None
    while known != before and any(known[each] | known[-each] != whole for each in circuit.variables):
        check_time()
        before = known.copy()
        for gate in gates:
            _propagate(known, whole, *gate)
        gates.reverse()
    size = everything.nbytes
    settled = (each for each in sorted(circuit.variables) if known[each] | known[-each] == whole)
    return {each: np.frombuffer(known[each].to_bytes(size, "little"), dtype=np.uint64) for each in settled}


def _number(column: Bits) -> int:
    return int.from_bytes(column.tobytes(), "little")


def _propagate(
    known: dict[int, int], whole: int, gate: int, bound: int, inputs: Sequence[int], weights: Sequence[int]
) -> None:
    """`known` has, for each literal, the worlds in which it is known to be true."""
    known[gate] |= _at_least(bound, [known[each] for each in inputs], weights, whole)
    if not known[gate]:
        return
    lost, spare = [known[-each] for each in inputs], sum(weights) - bound
    needed = {weight: known[gate] & _at_least(spare - weight + 1, lost, weights, whole) for weight in set(weights)}
    for each, weight, false in zip(inputs, weights, lost, strict=True):
        known[each] |= needed[weight] & ~false


def _at_least(bound: int, columns: Sequence[int], weights: Sequence[int], whole: int) -> int:
    """The worlds in which the true columns weigh this much."""
    total = sum(weights)
    if 2 * bound > total + 1:  # counting the false ones takes fewer digits
        return whole ^ _at_least(total - bound + 1, [whole ^ column for column in columns], weights, whole)
    if bound <= 0:
        return whole
    width = (bound - 1).bit_length()
    digits, reached = [whole * ((2**width - bound) >> place & 1) for place in range(width)], 0
    for column, weight in zip(columns, weights, strict=True):
        for lowest in range(weight.bit_length()):
            carry = column * (weight >> lowest & 1)
            for place in range(lowest, width):
                digits[place], carry = digits[place] ^ carry, digits[place] & carry
            reached |= carry
    return reached
