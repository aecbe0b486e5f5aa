"""A program's `weight/3` factors, on columns."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.program import Program
from pyreason.engine.worlds import Worlds, unpack


class Weigher:
    def __init__(self, program: Program, assumptions: Sequence[int] = ()) -> None:
        factors = [(literal, factor) for literal, factor in program.weights if literal != TRUE]
        self._logs = [log(factor) for _, factor in factors]
        self._evaluator = Evaluator(program, [literal for literal, _ in factors], assumptions) if factors else None

    def log_weights(self, worlds: Worlds) -> NDArray[np.float64]:
        logs = np.zeros(worlds.size)
        if self._evaluator:
            for column, amount in zip(self._evaluator(worlds), self._logs, strict=True):
                if column.any():
                    logs += unpack(column, worlds.size) * amount
        return logs


def weigh(worlds: Worlds, program: Program, assumptions: Sequence[int] = ()) -> Worlds:
    """The worlds with the program's factors multiplied in."""
    if not worlds.size or all(literal == TRUE for literal, _ in program.weights):
        return worlds
    logs = Weigher(program, assumptions).log_weights(worlds)
    weights = np.exp(logs - logs.max())
    return replace(worlds, weights=weights if worlds.weights is None else weights * worlds.weights)
