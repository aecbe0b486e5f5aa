"""A program's `weight/3` factors, as logarithms, so that no product of them is too large or too small."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import show
from pyreason.engine.worlds import Worlds, unpack
from pyreason.errors import LogError

_NEGLIGIBLE = 42.0  # a factor of 1e-18


def log_factors(program: Program) -> list[tuple[int, float]]:
    """The logarithm of each `weight/3` factor. A factor of 0 rules no world out, so it becomes a tiny one.

    All the worlds that have one, however many and whatever their other factors, then weigh next to nothing.
    """
    factors = [(literal, factor) for literal, factor in program.weights if literal != TRUE]
    nothing = (
        -_NEGLIGIBLE - sum(abs(log(factor)) for _, factor in factors if factor) - len(program.world_atoms) * log(2)
    )
    return [(literal, log(factor) if factor else nothing) for literal, factor in factors]


def require_some_weight(program: Program, assumptions: Sequence[int] = ()) -> None:
    """Raise LogError if every world has a factor of 0. The program must have a world."""
    zeros = [literal for literal, factor in program.weights if not factor]
    if zeros and not (solver := Solver(program)).satisfiable([*assumptions, *(-literal for literal in zeros)]):
        weights = program.atoms("weight", 3).items()
        to_blame = [show(("weight", *of)) for of, literal in weights if of[1] == 0 and -literal in solver.core]
        raise LogError(
            "every world that fits weighs nothing, so there are no odds: each has a weight of 0"
            + (f", such as {to_blame[0]}" if to_blame else "")
        )


class Weigher:
    def __init__(self, program: Program, assumptions: Sequence[int] = ()) -> None:
        logs = log_factors(program)
        self._logs = [amount for _, amount in logs]
        self._evaluator = Evaluator(program, [literal for literal, _ in logs], assumptions) if logs else None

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
