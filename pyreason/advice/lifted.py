"""A catalogue of many moves that is grounded for one, whichever it may be."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from pyreason.advice.catalogue import AnswerAtom, Catalogue, answer_atoms, ending_literals
from pyreason.engine.evaluation import UndeterminedError
from pyreason.engine.lifting import THE_MOVE, PairEvaluator, lifted_program
from pyreason.engine.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term
from pyreason.engine.vocabulary import ANSWER, GOALS, PART
from pyreason.engine.worlds import Bits, Worlds


class LiftedCatalogue(Catalogue):
    def __init__(self, program: Program, moves: Sequence[Term]) -> None:
        self._atoms = list(answer_atoms(program, [THE_MOVE]))
        self._pairs = PairEvaluator(program, moves, [literal for *_, literal in self._atoms])
        self._endings = PairEvaluator(program, moves, ending_literals(program, [THE_MOVE]))
        super().__init__(program, moves)

    @classmethod
    def of(cls, setup: Setup, facts: Sequence[Term], moves: Sequence[Term]) -> Catalogue | None:
        """None where each move has to be grounded. The rules have no `chance/3`."""
        with suppress(UndeterminedError):
            program = lifted_program(setup, facts, moves, frozenset({ANSWER, PART, *GOALS}))
            return program and cls(program, moves)
        return None

    def _answer_atoms(self) -> Iterator[AnswerAtom]:
        return ((index, *atom[1:]) for index in range(len(self.moves)) for atom in self._atoms)

    def evaluate(self, worlds: Worlds) -> Bits:
        return np.vstack([np.zeros_like(worlds.everything()), self._pairs(worlds)])

    def endings(self, worlds: Worlds) -> Bits:
        columns = self._endings(worlds)
        return np.vstack([columns[0::2], columns[1::2]])

    def settled_in(self, worlds: Worlds) -> bool:
        return True

    def needs_clingo(self, worlds: Worlds) -> bool:
        return False
